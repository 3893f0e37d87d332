"""The page as a student uses it, in headless Chromium."""

import shutil

import pytest

playwright = pytest.importorskip("playwright.sync_api", reason="the page's browser tests need playwright")
expect = playwright.expect
expect.set_options(timeout=30_000)

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="the page's browser tests need Chromium on PATH")


@pytest.fixture(scope="module")
def window():
    """One for all the tests, since a new one costs a process."""
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield browser.new_page(permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def page(window, server):
    address, faults = f"http://127.0.0.1:{server.port}/", []
    window.on("pageerror", lambda error: faults.append(error))
    window.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
    window.set_viewport_size({"width": 1024, "height": 720})
    window.emulate_media(color_scheme="light")
    window.goto(address)
    yield window
    assert faults == []


def shown(page, selector):
    return page.locator(f"section:not([hidden]) {selector}")


def formula(page, words):
    """A formula of the result, found by its text alternative."""
    return shown(page, ".output").get_by_role("img", name=words).first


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
    with page.expect_download() as download:
        page.get_by_role("button", name="PDF").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")

    page.get_by_label("Differentials").check()
    page.get_by_label("Hessian").check()
    page.reload()
    expect(shown(page, ".title")).to_contain_text("Hessian")
    expect(shown(page, "[name=given]")).to_have_value("A symmetric")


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


def test_the_perceptron_by_keyboard(page):
    page.get_by_role("tab", name="Derive").press("End")
    page.get_by_label("Points one to a line").fill("1, 2, 1\n-1, -1, 1\n1, -2, -1")
    expect(shown(page, ".output")).to_contain_text("13 updates")
    expect(shown(page, ".output").get_by_role("img", name="= 65").first).to_be_visible()
    boundary = shown(page, ".boundary").get_attribute("x1")
    page.get_by_role("slider").press("Home")
    page.get_by_role("button", name="Next update").press("Enter")
    expect(shown(page, "tr[aria-current=true]")).to_contain_text("(1, 2)")
    assert shown(page, ".boundary").get_attribute("x1") != boundary
    page.reload()
    expect(page.get_by_role("slider")).to_have_value("1")

    page.get_by_role("button", name="Reverse").press("Enter")
    expect(shown(page, ".output")).to_contain_text("7 updates")
    page.get_by_role("button", name="Visit point 1 later").press("Enter")
    expect(shown(page, ".order li").first).to_contain_text("(−1, −1)")
    expect(page.get_by_role("button", name="Visit point 2 later")).to_be_focused()


def test_the_perceptron_by_mouse(page):
    page.get_by_role("tab", name="Perceptron").click()
    side = shown(page, ".plane").bounding_box()["width"]
    for x, modifiers in [(1, []), (2, ["Shift"])]:
        shown(page, ".plane").click(position={"x": side * (4 + x) / 8 - 1, "y": side / 2 - 1}, modifiers=modifiers)
    expect(shown(page, "[name=points]")).to_have_value("1, 0, +1\n2, 0, -1")
    expect(shown(page, ".output")).to_contain_text("not separable through the origin")
    page.get_by_label("With an offset").check()
    expect(shown(page, ".output")).to_contain_text("are separable with offset")
    expect(shown(page, ".band")).to_have_count(1)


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


def test_every_example_works_in_a_narrow_dark_window(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(230, 232, 235)"
    for tab in page.get_by_role("tab").all():
        tab.click()
        for link in shown(page, ".examples a").all():
            shown(page, ".output").evaluate("(output) => output.replaceChildren()")
            link.click()
            expect(shown(page, ".output .verdict").first).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, link.inner_text()
