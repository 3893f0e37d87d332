"""A whole homework on the page, in headless Chromium."""

import json

import pytest

from tests.novikoff.page.browser import PHONE, expect, formula, saved_pdf, shown, tab

WORK = r"""# Problème 1

Let $A, B \in \mathbb{R}^{n \times n}$. Then $(A + B)^T = A^T + B^T$, and so

$$(A B)^T = A^T B^T$$
"""


def drop(page, name, content):
    script = """([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
    }"""
    page.dispatch_event("header", "drop", {"dataTransfer": page.evaluate_handle(script, [name, list(content)])})


@pytest.mark.slow
def test_a_dropped_file_is_marked_on_a_phone_with_its_error_first(page):
    sent = []
    page.set_viewport_size(PHONE)
    page.on("request", lambda request: sent.append(f"{request.url} {request.post_data}"))
    drop(page, "Ada week 3.md", WORK.encode("utf-16"))
    expect(shown(page, ".verdict.wrong")).to_contain_text("Judged 2 of 2 claims")
    expect(shown(page, "[name=text]")).to_have_value(WORK)
    expect(shown(page, ".output h3").first).to_have_text("Errors")
    expect(shown(page, ".output h3 + p").first).to_contain_text("Line 5:")
    expect(shown(page, ".output h3 + p").first).to_be_in_viewport()
    expect(shown(page, ".steps > .proved .label")).to_have_text("(3)")
    expect(shown(page, ".steps > .wrong .label")).to_have_text("(5)")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert saved_pdf(page) == "Ada-week-3-check.pdf"
    assert any("api/homework" in request for request in sent)
    assert not any("Ada" in request for request in sent)
    assert page.url.endswith("#tab=homework")


@pytest.mark.slow
def test_a_notebook_with_pictures_is_chosen_by_keyboard_and_outlives_a_reload(page, tmp_path):
    picture = {"output_type": "display_data", "metadata": {}, "data": {"image/png": "AAAA" * 50_000}}
    cells = [{"cell_type": "code", "source": "", "outputs": [picture]}, {"cell_type": "markdown", "source": WORK}]
    (path := tmp_path / "work.ipynb").write_text(json.dumps({"nbformat": 4, "cells": cells}, indent=1))
    page.get_by_role("tab", name="Derive").focus()
    with page.expect_file_chooser() as chooser:
        for key in ["ArrowRight", "ArrowRight", "Tab", "Enter"]:
            page.keyboard.press(key)
    chooser.value.set_files(path)
    expect(shown(page, ".output h3 + p").first).to_contain_text("(cell 2)")
    expect(page.get_by_role("group", name="The report")).to_be_focused()
    page.reload()
    expect(shown(page, ".steps > .wrong")).to_have_count(1)


@pytest.mark.slow
def test_pasted_text_is_checked_under_hypotheses_and_no_drop_loses_it(page):
    tab(page, "Homework")
    text = r"Hence $\nabla_x x^T A x = 2 A x$."
    page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    shown(page, "[name=text]").press("Control+V")
    expect(shown(page, ".verdict:not(.proved)")).to_be_visible()
    shown(page, "[name=given]").fill("A symmetric")
    expect(shown(page, ".verdict.proved")).to_be_visible()
    for name, content, words in [
        ("a.pdf", b"%PDF", "Use its source"),
        ("a.tex", b"\0\1\0", "not text"),
        ("a.md", b"", "empty"),
    ]:
        drop(page, name, content)
        expect(shown(page, ".refusal")).to_contain_text(words)
    drop(page, "a.tex", rb"$x^T y = y^T x$")
    expect(formula(page, "yᵀ x")).to_be_visible()
    page.go_back()
    expect(shown(page, "[name=text]")).to_have_value(text)
