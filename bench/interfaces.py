"""Times what users wait for, and prints the medians as JSON.

python interfaces.py PURE_BINARY FULL_BINARY SMALL.jsonl LARGE.jsonl
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import httpx

import hearsay

SAMPLE = "sample/thread.json"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def command(*words: str) -> float:
    return seconds(lambda: subprocess.run(words, check=True, capture_output=True))


def predict(binary: str, model: str, path: str) -> float:
    return command(binary, "predict", path, "--model", model, "--json")


def bulk(binary: str, model: str, path: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return command(binary, "predict", path, "--model", model, "--parquet", "--out", folder)


def python(binary: str, model: str, path: str) -> float:
    return seconds(lambda: hearsay.predict(path, model=model, binary=binary))


def server(binary: str, model: str, path: str, *flags: str) -> float:
    """One request to a new server, after it has answered another."""
    words = [binary, "serve", "--addr", "127.0.0.1:0", "--model", model, *flags]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process, httpx.Client(timeout=600) as client:
        try:
            assert process.stderr
            address = next(line for line in process.stderr if "listening on" in line).split()[-1]

            def send(path: str) -> None:
                client.post(f"{address}/v1/predict", content=Path(path).read_bytes()).raise_for_status()

            send(SAMPLE)
            return seconds(lambda: send(path))
        finally:
            process.terminate()


def desk(binary: str, model: str, path: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return server(binary, model, path, "--desk", folder)


def median(times: int, timed: Callable[[], float]) -> float:
    """A median leaves out the first run's download, and its packing of the weights."""
    return statistics.median(timed() for _ in range(times))


def main(pure: str, full: str, small: str, large: str) -> None:
    cold = {model: partial(predict, pure, model, SAMPLE) for model in ("shipped", "fast", "multilingual")}
    cold["no_model"] = partial(command, pure, "--help")
    cold["shipped_with_libtorch"] = partial(predict, full, "shipped", SAMPLE)
    figures = {
        "cold_start_seconds": {name: median(11, timed) for name, timed in cold.items()},
        "interface_seconds": {
            f"{interface.__name__}_{model}_{size}": median(3, partial(interface, pure, model, path))
            for interface in (predict, bulk, python, server, desk)
            for model in ("shipped", "fast")
            for size, path in (("small", small), ("large", large))
        },
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
