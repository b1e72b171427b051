"""Readings that the binary has saved."""

import json
from collections.abc import Iterator
from pathlib import Path

from hearsay._errors import HearsayError
from hearsay._frames import Reading


def read_saved(path: Path) -> Iterator[Reading]:
    """Yield the readings of a file of JSON Lines, or of a folder of such parts."""
    path = path.expanduser()
    try:
        files, wanted = _parts(path) if path.is_dir() else ([path], None)
        found = 0
        for file in files:
            with file.open("rb") as lines:
                for number, line in enumerate(lines, 1):
                    if line.strip():
                        found += 1
                        yield _reading(line, f"{file}: line {number}")
        if wanted is not None and found != wanted:
            raise HearsayError(f"{path} holds {found} threads, not {wanted}; the command that began it mends it")
    except OSError as error:
        raise HearsayError(f"{error.filename}: {error.strerror}") from error


def _parts(folder: Path) -> tuple[list[Path], int]:
    """Return the parts of a folder, and the number of threads that they should hold."""
    manifest = folder / "_job.json"
    if any(folder.glob("part-*.parquet")):
        raise HearsayError(f"{folder} holds parquet parts, which pandas.read_parquet reads")
    try:
        job = json.loads(manifest.read_bytes())
        ending, wanted, threads = job["format"], sum(job["parts"]), job["thread_count"]
    except (ValueError, KeyError, TypeError) as error:
        raise HearsayError(f"{manifest} is damaged") from error
    if ending != "jsonl":
        raise HearsayError(f"{folder} holds {ending} parts, which pandas.read_{ending} reads")
    parts = sorted(folder.glob("part-*[0-9].jsonl"))
    if len(parts) != wanted:
        raise HearsayError(f"{folder} holds {len(parts)} parts, not {wanted}; the command that began it finishes it")
    return parts, threads


def _reading(line: bytes, place: str) -> Reading:
    try:
        reading = json.loads(line)
    except ValueError:
        reading = None
    if not isinstance(reading, dict) or not reading.keys() >= {"id", "veracity", "posts"}:
        raise HearsayError(f"{place} is not as `pipeline predict --json` writes it")
    return reading
