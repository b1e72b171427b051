import subprocess

import pytest
from conftest import BINARY

import hearsay


def test_a_shared_server_takes_its_secret(model, frame, monkeypatch):
    command = [BINARY, "serve", f"--model={model}", "--addr=127.0.0.1:0", "--sign-in"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            server = next(line for line in process.stderr if line.startswith("listening on")).split()[-1]
            secret = next(process.stderr).split()[-1]
            for given, message in ((None, "asks for its secret"), ("wrong", "the secret is wrong")):
                with pytest.raises(hearsay.HearsayError, match=message):
                    hearsay.predict(frame, server=server, secret=given)
            assert len(hearsay.predict(frame, server=server, secret=secret).posts) == len(frame)
            monkeypatch.setenv("HEARSAY_SECRET", secret)
            assert len(hearsay.predict(frame, server=server).posts) == len(frame)
        finally:
            process.terminate()
