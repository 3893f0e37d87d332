"""The page as a student uses it, in headless Chromium."""

import re

import pytest

from tests.novikoff.page.browser import PHONE, expect, formula, saved_pdf, shown, tab


@pytest.mark.slow
def test_deriving(page):
    shown(page, "[name=formula]").fill("x^T (A x")
    expect(shown(page, ".reading mark")).to_have_text("(")
    shown(page, "[name=formula]").fill("x^T A x")
    shown(page, "[name=wrt]").fill("x")
    expect(shown(page, ".reading")).to_contain_text("matrix")
    expect(formula(page, "= (A + Aᵀ) x")).to_be_visible()
    expect(shown(page, ".verdict")).to_contain_text("Proved")

    shown(page, "[name=given]").fill("A symmetric")
    page.get_by_label("By entries").check()
    expect(formula(page, "∑")).to_be_visible()
    for button, start in [("LaTeX", r"\begin{alignat*}"), ("Markdown", r"\begin{aligned}"), ("NumPy", "def gradient(")]:
        page.get_by_role("button", name=f"Copy {button}").click()
        assert start in page.evaluate("navigator.clipboard.readText()")
    assert saved_pdf(page) == "gradient-x-T-A-x.pdf"

    page.get_by_label("Differentials").check()
    page.get_by_label("Hessian").check()
    page.reload()
    expect(shown(page, ".title")).to_contain_text("Hessian")
    expect(shown(page, "[name=given]")).to_have_value("A symmetric")


@pytest.mark.slow
def test_checking(page):
    page.get_by_role("tab", name="Check").click()
    page.get_by_label("Question").fill("grad_x(x^T A x)")
    page.get_by_label("Your answer").fill("2 A x")
    expect(shown(page, ".verdict.wrong").first).to_contain_text("symmetric")
    page.get_by_label("Your answer").fill("<b>x</b>")
    expect(shown(page, ".problem pre")).to_have_text("<b>x</b>")
    page.get_by_role("link", name="A worked solution with a slip").click()
    expect(shown(page, ".steps > .wrong")).to_have_count(1)
    expect(shown(page, ".steps > .proved")).to_have_count(2)


@pytest.mark.slow
def test_a_worked_solution_is_marked_by_its_own_lines(page):
    tab(page, "Check")
    page.get_by_role("radio", name="Steps").check()
    rows = [
        r"\nabla_w L = \nabla_w (\|Xw-y\|^2 + \lambda \|w\|^2)",
        r"= 2 X^T (X w - y) + 2 \lambda w = 2 (X^T X + \lambda I) w - 2 X^T y",
        "",
        r"(X^T X + \lambda I) w = X^T y",
        r"w^* = (X^T X - \lambda I)^{-1} X^T y",
    ]
    page.get_by_label("Your steps").fill("\n".join(rows))
    expect(shown(page, ".verdict").last).to_have_text("Wrong: Line 5 is wrong.")
    expect(shown(page, ".steps .label")).to_have_text(["(1)", "(2)", "(4)", "(5)"])
    expect(shown(page, ".steps > .wrong .label")).to_have_text("(5)")
    expect(formula(page, "ill-shaped")).to_have_count(0)


@pytest.mark.slow
def test_a_proof_holds_only_under_its_hypothesis(page):
    tab(page, "Check")
    page.get_by_role("radio", name="A proof").check()
    box = page.get_by_label("Your theorem")
    box.fill(box.get_attribute("placeholder"))
    expect(shown(page, ".verdict.proved")).to_be_visible()
    box.fill(box.input_value().replace("x > 0", "x < 0"))
    expect(shown(page, ".verdict.wrong").first).to_be_visible()


@pytest.mark.slow
def test_back_returns_to_the_tab_before_and_no_text_is_lost(page):
    typed = [("Derive", "formula"), ("Check", "answer"), ("Homework", "text"), ("Perceptron", "points")]
    for name, box in typed:
        tab(page, name)
        shown(page, f"[name={box}]").fill(f"{box} 1")
    page.reload()
    tab(page, "Derive")
    shown(page, "[name=formula]").fill("formula 2")
    for _, box in typed[::-1]:
        page.go_back()
        expect(shown(page, f"[name={box}]")).to_have_value("formula 2" if box == "formula" else f"{box} 1")
    page.go_back()
    assert page.url == "about:blank"
    page.go_forward()
    expect(shown(page, "[name=formula]")).to_have_value("formula 2")
    page.go_forward()
    expect(shown(page, "[name=answer]")).to_have_value("answer 1")

    page.get_by_role("link", name="A right answer").click()
    expect(shown(page, "[name=answer]")).to_have_value("2 Y^T Y c - 2 Y^T b")
    page.go_back()
    expect(shown(page, "[name=answer]")).to_have_value("answer 1")


@pytest.mark.slow
def test_messages_speak_of_the_page(page):
    box, problem = shown(page, "[name=formula]"), shown(page, ".problem")
    box.fill(r"\|Xw-y\|^2")
    expect(problem).to_contain_text("Name one under “With respect to”.")
    box.fill(r"L(w) = \|Xw-y\|^2")
    expect(formula(page, "= 2 Xᵀ (X w − y)")).to_be_visible()
    box.fill(r"\|(Xw-y\|^2")
    expect(problem.locator("mark")).to_have_text("(")
    tab(page, "Perceptron")
    shown(page, "[name=points]").fill("1, 2, 5\n2, 1, 6\n3, 3, 7")
    expect(problem).to_contain_text("one of two labels")
    shown(page, "[name=points]").fill("1, 2, 1\n" * 201)
    expect(problem.locator("code")).to_have_text("novikoff perceptron FILE")


@pytest.mark.slow
def test_a_maximum_under_constraints(page):
    shown(page, "[name=formula]").fill("a b")
    shown(page, "[name=wrt]").fill("a, b")
    expect(page.get_by_label("Subject to")).to_be_hidden()
    page.get_by_label("Maximiser").check()
    shown(page, "[name=formula]").fill("log(a) + log(b)")
    page.get_by_label("Subject to").fill("a + 2 b = 12\n")
    expect(formula(page, "b = 3")).to_be_visible()
    expect(shown(page, ".verdict.proved")).to_contain_text("global maximum")


@pytest.mark.slow
def test_a_late_reply_never_overwrites_a_newer_one(page):
    # The first reply is held back in the page, where aborting its request can no longer stop it.
    page.evaluate("""() => {
        const send = window.fetch;
        window.fetch = async (url, options) => {
            if (url !== "api/derive" || window.release) return send(url, options);
            const reply = await (await send(url, options)).json();
            await new Promise((resolve) => (window.release = resolve));
            return { json: () => reply };
        };
    }""")
    shown(page, "[name=formula]").fill("x^T x")
    page.wait_for_function("() => Boolean(window.release)")
    shown(page, "[name=formula]").fill("5 x^T x")
    expect(formula(page, "= 10 x")).to_be_visible()
    page.evaluate("() => { window.release(); return new Promise((resolve) => setTimeout(resolve)); }")
    assert formula(page, "= 10 x").is_visible()


@pytest.mark.slow
def test_every_example_works_in_a_narrow_dark_window(page):
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(230, 232, 235)"
    for button in page.get_by_role("tab").all():
        button.click()
        for link in shown(page, ".examples a").all():
            shown(page, ".output").evaluate("(output) => output.replaceChildren()")
            link.click()
            expect(shown(page, ".output .verdict").first).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, link.inner_text()
            assert not re.search("`|--[a-z]|<text>", shown(page, ".output").inner_text())
            is_faulty = re.search("slip|taken as|XOR", link.inner_text())
            assert is_faulty or shown(page, ".verdict:not(.proved)").count() == 0, link.inner_text()
