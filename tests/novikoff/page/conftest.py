import threading
from unittest.mock import patch

import pytest

from novikoff.page.server import open_server


@pytest.fixture(scope="package")
def server():
    """The page's server, on a free port of the loopback address."""
    with patch("novikoff.page.server._WORKERS", 2), open_server(0) as running:
        thread = threading.Thread(target=running.serve_forever, args=[0.05])
        thread.start()
        yield running
        running.shutdown()
        thread.join()


@pytest.fixture(scope="package")
def window():
    """One for all the tests, since a new one costs a process."""
    from tests.novikoff.page.browser import CHROMIUM, playwright

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield browser.new_page(permissions=["clipboard-read", "clipboard-write"], has_touch=True)


@pytest.fixture
def page(window, server):
    address, faults = f"http://127.0.0.1:{server.port}/", []
    window.goto("about:blank")  # the same address again would be a reload, which keeps the tabs' text
    window.on("pageerror", lambda error: faults.append(error))
    window.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
    window.set_viewport_size({"width": 1024, "height": 720})
    window.emulate_media(color_scheme="light")
    window.goto(address)
    yield window
    assert faults == []
