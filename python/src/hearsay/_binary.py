"""Running the binary."""

import codecs
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeAlias

from hearsay._errors import HearsayError
from hearsay._inputs import StrPath

# A flag's value. What is None, False or empty is not given, and a list repeats the flag.
Flag: TypeAlias = StrPath | bool | int | Sequence[StrPath] | None

_FAILURE = "pipeline: "
_REMARKS = ("warning: ", "repaired: ", "skipped: ")
_QUIET_SECONDS = 1  # work that is shorter shows no bar


def find(binary: StrPath | None) -> str:
    """Return the binary that was asked for, or else the wheel's own, or else the one on PATH."""
    own = Path(__file__).with_name("bin") / ("pipeline.exe" if os.name == "nt" else "pipeline")
    name = os.path.expanduser(binary or os.environ.get("HEARSAY_BINARY") or (own if own.exists() else "pipeline"))
    if found := shutil.which(name):
        return found
    raise HearsayError(f"found no program {name}: install a wheel that holds it, or give binary=PATH or server=URL")


@contextmanager
def run(
    binary: StrPath | None, command: str, flags: Mapping[str, Flag], paths: Sequence[str], remarks: list[str]
) -> Iterator[IO[bytes]]:
    """Yield what a command printed, and add its remarks on the input to the list."""
    arguments = [find(binary), command]
    for name, value in flags.items():
        for one in value if isinstance(value, Sequence) and not isinstance(value, str) else [value]:
            if one is not None and one is not False and one != "":
                arguments.append(f"--{name.replace('_', '-')}={'true' if one is True else one}")
    with tempfile.TemporaryFile() as results:
        _follow([*arguments, "--", *paths], results, remarks)
        results.seek(0)
        yield results


def _follow(command: list[str], results: IO[bytes], remarks: list[str]) -> None:
    """Pass progress on as it comes, and keep the remarks."""
    redraws = "ipykernel" in sys.modules or sys.stderr.isatty()
    environment = os.environ | {"HEARSAY_BARS": "1" if redraws else ""}
    try:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=results, stderr=subprocess.PIPE, env=environment
        )
    except OSError as error:
        raise HearsayError(f"{command[0]} does not start: {error.strerror}") from error
    last, started = "", time.monotonic()
    with process:
        try:
            for piece in _pieces(process):
                if not piece.endswith("\n"):  # a bar, or the blanks that clear it
                    if time.monotonic() - started > _QUIET_SECONDS:
                        print(piece, end="\r", file=sys.stderr, flush=True)
                elif (last := piece.rstrip()).startswith(_REMARKS):
                    remarks.append(last.removeprefix("warning: "))
                elif not last.startswith(_FAILURE):
                    print(last, file=sys.stderr, flush=True)
        except BaseException:  # a notebook's interrupt does not reach the child
            process.kill()
            raise
    if process.returncode == 0:
        return
    if last.startswith(_FAILURE):
        raise HearsayError(last.removeprefix(_FAILURE))
    how = f"signal {-process.returncode}" if process.returncode < 0 else f"status {process.returncode}"
    raise HearsayError(f"{command[0]} ended with {how}" + (f": {last}" if last else ""))


def _pieces(process: "subprocess.Popen[bytes]") -> Iterator[str]:
    """Yield each line with its end, and each drawing of a bar, which a carriage return ends, without it."""
    assert process.stderr is not None
    decoder, rest = codecs.getincrementaldecoder("utf-8")("replace"), ""
    while chunk := os.read(process.stderr.fileno(), 4096):
        *pieces, rest = re.split(r"(?<=\n)|\r", rest + decoder.decode(chunk))
        yield from filter(None, pieces)
    if rest:
        yield rest + "\n"
