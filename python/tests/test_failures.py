import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest

import hearsay


def test_the_message_is_the_binarys(frame, tmp_path, capsys):
    with pytest.raises(hearsay.HearsayError, match=r"^stat --absent\.json: no such file or directory$"):
        hearsay.predict("--absent.json")
    with pytest.raises(hearsay.HearsayError, match="no-run"):
        hearsay.predict(frame, model=tmp_path / "no-run")
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (None, "found no program"),
        ("no program", "does not start"),
        ("#!/bin/sh\nkill -9 $$", "ended with signal 9$"),
        ("#!/bin/sh\necho 'no libtorch.so' >&2; exit 127", "ended with status 127: no libtorch.so$"),
    ],
)
def test_a_binary_that_does_not_work(frame, tmp_path, script, message):
    binary = tmp_path / "pipeline"
    if script:
        binary.write_text(script)
        binary.chmod(0o755)
    with pytest.raises(hearsay.HearsayError, match=message):
        hearsay.predict(frame, binary=binary)


def test_arguments_that_make_no_sense(frame, server):
    for data, message in (([], "no input"), (frame[:0], "empty"), (pd.concat([frame, frame.text], axis=1), '"text"')):
        with pytest.raises(hearsay.HearsayError, match=message):
            hearsay.predict(data)
    for data in (frame.to_dict(), frame.to_dict("records"), None):
        with pytest.raises(TypeError, match="must be a DataFrame"):
            hearsay.predict(data)
    with pytest.raises(ValueError, match="its own model"):
        hearsay.predict(frame, server=server, model="runs/a")


def test_what_a_server_cannot_take(server, frame, tmp_path):
    with pytest.raises(hearsay.HearsayError, match="Is a directory"):
        hearsay.predict(tmp_path, server=server)
    with pytest.raises(hearsay.HearsayError, match="not as Hearsay does"):
        hearsay.predict(frame, server=server + "/elsewhere")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(hearsay.HearsayError, match="no answer from 127.0.0.1"):
            hearsay.predict(frame, server=f"127.0.0.1:{deaf.getsockname()[1]}")


def test_a_busy_server_is_asked_again(frame):
    answers = [(429, b'{"error": "busy"}'), (200, b'{"threads": []}')]

    class Busy(BaseHTTPRequestHandler):
        def do_POST(self):
            assert b"The old bridge" in self.rfile.read(int(self.headers["Content-Length"]))
            status, body = answers.pop(0)
            self.send_response(status)
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Busy) as busy:
        threading.Thread(target=busy.serve_forever, daemon=True).start()
        posts = hearsay.predict(frame, server=f"127.0.0.1:{busy.server_port}").posts
        busy.shutdown()
    assert (answers, len(posts), posts.id.dtype) == ([], 0, "string")


def test_read_refuses_what_is_no_result(sample, tmp_path):
    for path, message in ((sample, "line 1 is not as"), (tmp_path, "_job.json: No such"), (tmp_path / "x", "No such")):
        with pytest.raises(hearsay.HearsayError, match=message):
            hearsay.read(path)
