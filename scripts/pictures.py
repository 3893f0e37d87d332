"""Make the pictures of a derivation and of the local page in docs/images. The second needs Chromium on PATH."""

from __future__ import annotations

import shutil
import threading
from pathlib import Path

from playwright.sync_api import sync_playwright

import novikoff as nk
from novikoff.documents.typeset import typeset
from novikoff.files import write_whole
from novikoff.page.server import LOOPBACK, open_server

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def derivation() -> bytes:
    found = nk.derive("x^T A x", wrt="x", given="A symmetric", method="components")
    return typeset(found.document(), "png")


def page() -> bytes:
    with open_server(0) as server, sync_playwright() as driver:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1300, "height": 700}, device_scale_factor=1.25)
        tab.goto(f"http://{LOOPBACK}:{server.port}/")
        tab.get_by_role("link", name="Squared error").click()
        tab.wait_for_selector(".verdict")
        tab.wait_for_selector(".reading .document")
        picture = tab.screenshot(full_page=True, animations="disabled")
        server.shutdown()
    return picture


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    write_whole(IMAGES / "derivation.png", derivation())
    write_whole(IMAGES / "page.png", page())
