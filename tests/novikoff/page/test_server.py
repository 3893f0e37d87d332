import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest

from novikoff.page import jobs
from novikoff.page.server import MAX_REQUEST, make_app
from novikoff.page.workers import Crashed, TooSlow, Workers
from tests.novikoff.page.stand_in import stand_in


def fetch(port, path="/", body=None, **headers):
    body = json.dumps(body) if isinstance(body, dict | list) else body
    with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json"} | headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_it_listens_on_loopback_only(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"


@pytest.mark.slow
def test_its_own_page_is_answered(server):
    own = f"localhost:{server.port}"
    status, body = fetch(server.port, "/api/derive", {"formula": "x^T x"}, Host=own, Origin=f"http://{own}")
    assert (status, json.loads(body)["status"]) == (200, "proved")


@pytest.mark.parametrize(
    "headers",
    [{"Host": "other.test"}, {"Host": "localhost:1"}, {"Origin": "http://other.test"}, {"Origin": "null"}],
    ids=str,
)
def test_a_foreign_host_or_origin_is_refused(server, headers):
    assert fetch(server.port, **headers)[0] == 403
    assert fetch(server.port, "/api/derive", {"formula": "x^T x"}, **headers)[0] == 403


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/server.py", None, 404),
        ("/../server.py", None, 404),
        ("/api/test", {"formula": "x"}, 404),
        ("/api/read", ["x"], 400),
        ("/api/read", {"formula": 1}, 400),
        ("/api/read", "{", 400),
        ("/api/read", "[" * 5000, 400),
        ("/api/read", {"formula": "x" * MAX_REQUEST}, 413),
    ],
    ids=range(8),
)
def test_a_bad_request_gets_a_message(server, path, body, status):
    code, reply = fetch(server.port, path, body)
    assert (code, bool(json.loads(reply)["error"]["cause"])) == (status, True)


def test_only_json_is_taken(server):
    assert fetch(server.port, "/api/read", {"formula": "x"}, **{"Content-Type": "text/plain"})[0] == 415


def test_a_field_is_never_a_path_or_code(tmp_path):
    data, trace = tmp_path / "points.csv", tmp_path / "ran"
    data.write_text("1,2,1\n-1,-1,-1\n")
    assert "states" in jobs.answer("perceptron", {"points": data.read_text()})
    assert "error" in jobs.answer("perceptron", {"points": str(data)})
    assert "error" in jobs.answer("derive", {"formula": f"open({str(trace)!r}, 'w')"})
    assert not trace.exists()


def test_a_port_in_use_gets_a_message(server):
    command = [sys.executable, "-m", "novikoff", "serve", "--no-browser", "--port", str(server.port)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2
    assert done.stderr.startswith(f"error: cannot listen on port {server.port}: it is already in use\n")


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_the_command_serves_until_it_is_stopped():
    command = [sys.executable, "-m", "novikoff", "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            port = int(process.stdout.readline().split(":")[2].split("/")[0])
            assert "<title>novikoff</title>" in fetch(port)[1]
        finally:
            process.send_signal(signal.SIGTERM)
        # The workers share these pipes, so they close only once every worker has gone too.
        assert process.communicate(timeout=60) == ("", "")
    assert process.returncode == 0


@pytest.mark.parametrize(("field", "error"), [("started", TooSlow), ("crash", Crashed)])
def test_a_worker_that_hangs_or_dies_is_replaced(tmp_path, field, error):
    with closing(Workers(stand_in, os.getpid, count=1, seconds=60)) as workers:
        workers.seconds = 0.2 if error is TooSlow else 60
        with pytest.raises(error):
            workers.run("derive", {field: str(tmp_path / "started")})
        workers.seconds = 60
        assert workers.run("read", {}) == {"job": "read"}


@pytest.mark.slow
def test_a_slow_job_holds_up_no_other_and_gives_way_to_a_newer_one(tmp_path):
    with closing(Workers(stand_in, os.getpid, count=2, seconds=60)) as workers, ThreadPoolExecutor() as threads:
        app = make_app(workers, 80)

        def post(**fields):
            return app.test_client().post("/api/derive", json=fields).status_code

        slow = threads.submit(post, channel="a", started=str(tmp_path / "started"))
        while not (tmp_path / "started").exists() and not slow.done():
            time.sleep(0.02)
        assert (post(channel="b"), slow.done()) == (200, False)
        assert (post(channel="a"), slow.result()) == (200, 409)
