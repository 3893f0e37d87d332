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
