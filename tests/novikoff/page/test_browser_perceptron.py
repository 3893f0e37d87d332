"""The Perceptron tab, in headless Chromium."""

import pytest

from tests.novikoff.page.browser import PHONE, expect, shown, tab


def with_points(page, text):
    tab(page, "Perceptron")
    shown(page, "[name=points]").fill(text)
    expect(shown(page, ".order li")).to_have_count(len(text.splitlines()))


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_double_click_removes_one_point(page):
    with_points(page, "1, 0, +1\n2, 0, +1\n3, 0, +1\n4, 0, +1")
    page.get_by_role("button", name="Remove point 1").click()
    expect(shown(page, ".order li")).to_have_count(3)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(shown(page, "[name=points]")).to_have_value("2, 0, +1\n3, 0, +1\n4, 0, +1")
    # Both are pressed before the list is drawn again.
    shown(page, "[data-action=remove]").evaluate_all("(all) => all.slice(0, 2).forEach((button) => button.click())")
    expect(shown(page, "[name=points]")).to_have_value("4, 0, +1")


@pytest.mark.slow
def test_taps_do_not_move_the_plane_on_a_phone(page):
    page.set_viewport_size(PHONE)
    tab(page, "Perceptron")
    box = shown(page, ".plane").bounding_box()
    for k in range(1, 8):
        page.touchscreen.tap(box["x"] + 35 * k, box["y"] + 60)
        expect(shown(page, ".order li")).to_have_count(k)
        assert shown(page, ".plane").bounding_box() == box


@pytest.mark.slow
def test_points_far_from_the_origin_fill_the_plane_and_the_table_fits(page):
    page.set_viewport_size({"width": 1280, "height": 800})
    tab(page, "Perceptron")
    page.get_by_label("With an offset").check()
    with_points(page, "170.5, 65.2, +1\n182.1, 80.4, -1\n165.3, 58.7, +1\n158.9, 61.5, +1\n175.2, 85.1, -1")
    across = [point.bounding_box()["x"] for point in shown(page, ".point").all()]
    side = shown(page, ".plane").bounding_box()["width"]
    assert max(across) - min(across) > side / 2
    assert shown(page, ".trace").evaluate("(trace) => trace.scrollWidth <= trace.clientWidth")
    shown(page, ".plane").click()
    expect(shown(page, ".order li").nth(5)).to_contain_text("(170, 72.5)")


@pytest.mark.slow
def test_a_click_is_never_ignored_in_silence(page):
    tab(page, "Perceptron")
    shown(page, "[name=points]").fill("1, 2, +1\n1, x, -1")
    expect(shown(page, ".output .problem")).to_be_visible()
    shown(page, ".plane").click()
    expect(shown(page, ".refusal")).to_contain_text("Correct the points")
    shown(page, "[name=points]").fill("1, 2, +1\n1, 3, -1")
    shown(page, ".plane").click()  # before the text has been read
    expect(shown(page, "[name=points]")).to_have_value("1, 2, +1\n1, 3, -1\n0, 0, +1")
    expect(shown(page, ".refusal")).to_be_hidden()
