"""Finding things on the page. A module that imports this is skipped where no browser can be driven."""

import shutil

import pytest

playwright = pytest.importorskip("playwright.sync_api", reason="the page's browser tests need playwright")
expect = playwright.expect
expect.set_options(timeout=60_000)

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
if CHROMIUM is None:
    pytest.skip("the page's browser tests need Chromium on PATH", allow_module_level=True)

PHONE = {"width": 360, "height": 700}


def shown(page, selector):
    return page.locator(f"section:not([hidden]) {selector}")


def formula(page, words):
    """A formula of the result, found by its text alternative."""
    return shown(page, ".output").get_by_role("img", name=words).first


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def saved_pdf(page):
    """The name under which the PDF is offered."""
    with page.expect_download() as download:
        page.get_by_role("button", name="PDF").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
    return download.value.suggested_filename
