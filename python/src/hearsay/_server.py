"""Predicting with a server."""

import os
import re
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import httpx

from hearsay._errors import HearsayError
from hearsay._frames import Reading
from hearsay._inputs import Options

_LINK = re.compile(r"(https?|at)://")
_TRIES = 10  # while the server's queue is full
# An answer may wait for the model without limit.
_TIMEOUT = httpx.Timeout(60, read=None)


def predict(server: str, secret: str | None, paths: list[str], options: Options) -> tuple[list[Reading], list[str]]:
    """Return the readings, and the remarks on the input."""
    url = (server if "://" in server else f"http://{server}").rstrip("/") + "/v1/predict"
    secret = (secret or os.environ.get("HEARSAY_SECRET", "")).strip()
    headers = {"Authorization": f"Bearer {secret}"} if secret else {}
    try:
        response = _post(url, headers, paths, options)
        for _ in range(_TRIES - 1):
            wait = response.headers.get("Retry-After", "")
            if response.status_code != httpx.codes.TOO_MANY_REQUESTS or not wait.isdecimal():
                break
            time.sleep(int(wait))
            response = _post(url, headers, paths, options)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise HearsayError(f"no answer from {server}: {error}") from error
    if response.status_code == httpx.codes.UNAUTHORIZED and not secret:
        raise HearsayError(f"{server} asks for its secret: give secret=, or set HEARSAY_SECRET")
    try:
        answer = response.json()
    except ValueError:
        answer = None
    if not isinstance(answer, dict) or not answer.keys() & {"error", "threads"}:
        raise HearsayError(f"{url} answers {response.status_code} {response.reason_phrase}, and not as Hearsay does")
    if "error" in answer:
        raise HearsayError(answer["error"])
    for note in answer.get("notes", ()):
        print("note:", note, file=sys.stderr)
    remarks = list(answer.get("warnings", ()))
    for field, word in (("repairs", "repaired"), ("skipped", "skipped")):
        if counts := answer.get(field):
            remarks.append(f"{word}: " + "; ".join(f"{reason}: {count}" for reason, count in sorted(counts.items())))
    return answer["threads"], remarks


def _post(url: str, headers: dict[str, str], paths: list[str], options: Options) -> httpx.Response:
    parts: list[tuple[str, tuple[str | None, IO[bytes] | str]]] = []
    with ExitStack() as files:
        for path in paths:
            if _LINK.match(path):
                if len(paths) > 1:
                    raise HearsayError("a server takes a link only by itself")
                parts.append(("text", (None, path)))
                continue
            try:
                parts.append(("file", (Path(path).name, files.enter_context(open(path, "rb")))))
            except OSError as error:
                raise HearsayError(f"{path}: {error.strerror}") from error
        return httpx.post(url, headers=headers, data=options.given(), files=parts, timeout=_TIMEOUT)
