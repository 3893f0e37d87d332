"""`novikoff serve`."""

from __future__ import annotations

import click


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 is any free port.")
@click.option("--no-browser", is_flag=True, help="Print the address and do not open it.")
def command(port: int, no_browser: bool) -> None:
    """Open a local page to derive, check and run the perceptron."""
    import signal
    import threading
    import webbrowser

    from novikoff.page.server import LOOPBACK, open_server

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the workers inherit this, so Ctrl-C cannot break their start
    with open_server(port) as server:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        address = f"http://{LOOPBACK}:{server.port}/"
        click.echo(f"The page is at {address} (Ctrl-C stops it)")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
