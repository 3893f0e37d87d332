"""The page's server. It listens on loopback, answers only its own page, and leaves all computing to the workers."""

from __future__ import annotations

import errno
import os
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from itertools import count
from typing import Any

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from novikoff.documents.html import stylesheet
from novikoff.page import jobs
from novikoff.page.workers import Crashed, TooSlow, Unwanted, Workers
from outcomes.errors import InputError

LOOPBACK = "127.0.0.1"
MAX_REQUEST = 10_000_000  # bytes; a notebook brings its pictures along
SECONDS = 120.0  # that one job may run

_WORKERS = 3  # one to read while one derives, and one to spare while another restarts
_CHANNELS = 1000  # whose newest request is remembered
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def make_app(workers: Workers, port: int) -> Flask:
    """The routes: the page's own files, all read beforehand, and one route for each job."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST
    hosts = [f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")]
    folder = files("novikoff.page").joinpath("static")
    assets = {file.name: file.read_bytes() for file in folder.iterdir() if file.name.rpartition(".")[2] in _TYPES}
    assets["document.css"] = stylesheet().encode()
    tickets = count()
    newest: dict[str, int] = {}

    @app.before_request
    def refuse_strangers() -> None:
        host = request.headers.get("Host", "")
        if host not in hosts or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, f"This server answers only its own page, at http://{hosts[0]}/")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[Response, int]:
        too_large = f"The page takes at most {MAX_REQUEST // 10**6} MB at once. The command line takes more."
        return jsonify(error={"cause": too_large if error.code == 413 else error.description}), error.code or 500

    @app.get("/")
    @app.get("/<name>")
    def asset(name: str = "index.html") -> Response:
        if name not in assets:
            abort(404)
        return Response(assets[name], mimetype=_TYPES[name.rpartition(".")[2]])

    @app.post("/api/<name>")
    def job(name: str) -> Response:
        if name not in jobs.JOBS:
            abort(404)
        try:
            fields = request.get_json()
        except RecursionError:
            fields = None
        if not isinstance(fields, dict) or not all(isinstance(value, str) for value in fields.values()):
            abort(400, "A request is a JSON object of strings.")
        # Each part of each open page is a channel, on which only the newest request matters.
        ticket = next(tickets)
        channel = fields.get("channel", str(ticket))[:100]
        if len(newest) > _CHANNELS:
            newest.clear()
        newest[channel] = ticket
        try:
            return jsonify(workers.run(name, fields, wanted=lambda: newest.get(channel, ticket) == ticket))
        except Unwanted:
            abort(409, "A newer request took this one's place.")
        except TooSlow:
            abort(503, f"This took more than {workers.seconds:g} seconds. The command line has no such limit.")
        except Crashed:
            abort(500, "The calculation stopped with no result.")

    return app


class _Handler(WSGIRequestHandler):
    timeout = 10  # seconds that a client may leave a request half sent

    def log(self, type: str, message: str, *args: Any) -> None:
        """A line for each keystroke would bury the address that the terminal shows."""


@contextmanager
def open_server(port: int, seconds: float = SECONDS) -> Iterator[BaseWSGIServer]:
    """A server that is listening, ready for `serve_forever`. Port 0 is any free one."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = "it is already in use" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0).lower()
        hint = "Choose another with --port, or let --port 0 find a free one."
        raise InputError(f"cannot listen on port {port}: {cause}", hint=hint) from None
    with listener, closing(Workers(jobs.answer, jobs.warm_up, _WORKERS, seconds)) as workers:
        port = listener.getsockname()[1]
        app = make_app(workers, port)
        with make_server(LOOPBACK, port, app, threaded=True, request_handler=_Handler, fd=listener.fileno()) as server:
            yield server
