"""The tests drive the real binary, with a model that trains in a moment and needs no download."""

import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
BINARY = os.environ.setdefault("HEARSAY_BINARY", str(ROOT / "bin" / "pipeline"))
os.environ |= {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1", "no_proxy": "127.0.0.1"}


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    run = tmp_path_factory.mktemp("model") / "run"
    subprocess.run([BINARY, "run", "--task=A", "--data=sample", "--recipe=bag", f"--out={run}"], check=True)
    return run


@pytest.fixture(scope="session")
def server(model):
    command = [BINARY, "serve", f"--model={model}", "--addr=127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield next(line for line in process.stderr if line.startswith("listening on")).split()[-1]
        finally:
            process.terminate()


@pytest.fixture(params=["model", "server"])
def via(request):
    """The arguments that choose the binary, and then those that choose the server."""
    return {request.param: request.getfixturevalue(request.param)}


@pytest.fixture
def sample():
    """Invented threads."""
    return ROOT / "sample" / "threads.jsonl"


@pytest.fixture
def frame():
    """An invented thread."""
    return pd.DataFrame(
        {
            "thread_id": ["007"] * 4,
            "id": ["1234567890123456789", "002", "NA1", "1e5"],
            "parent_id": [None, "1234567890123456789", "002", "1234567890123456789"],
            "text": ["The old bridge is closed", "@ann is it?", '\'=1+1, "no"\r\n\x1b[0m \u2028 é 🙂', "NA"],
        }
    )
