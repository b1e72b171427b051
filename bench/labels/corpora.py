"""The threads of people-labelled corpora that the shipped model did not learn from."""

import csv
import json
import os
import zlib
from pathlib import Path
from typing import Any, TypeAlias

ROOT = Path(__file__).resolve().parents[2]
PIPELINE = os.environ.get("HEARSAY_BINARY", str(ROOT / "bin" / "pipeline"))

Thread: TypeAlias = dict[str, Any]  # a line of Hearsay's JSON Lines
Post: TypeAlias = dict[str, Any]


def _rows(table: str, corpus: str) -> list[dict[str, str]]:
    with (ROOT / "data" / table).open() as file:
        return [row for row in csv.DictReader(file, delimiter="\t") if row["corpus"] == corpus]


def unseen(folder: Path, corpus: str) -> tuple[list[Thread], list[Thread]]:
    """Return threads to draw labels from, and threads to score."""
    threads = [json.loads(line) for line in (folder / f"{corpus}.jsonl").open()]
    parts = {row["thread_id"]: row["part"] for row in _rows("set-aside.tsv", corpus)}
    if not parts:
        learnt = {row["thread_id"] for row in _rows("model-labelled.tsv", corpus)}
        ids = {thread["id"] for thread in threads} - learnt
        parts = {name: "fit" if zlib.crc32(name.encode()) % 3 else "test" for name in ids}
    return [t for t in threads if parts.get(t["id"]) == "fit"], [t for t in threads if parts.get(t["id"]) == "test"]


def labelled_replies(threads: list[Thread]) -> list[tuple[Thread, Post]]:
    return [(thread, post) for thread in threads for post in thread["posts"][1:] if post.get("stance")]


def with_replies(replies: list[tuple[Thread, Post]]) -> list[Thread]:
    """Return the threads of these replies, with no other reply. The corpora are flat."""
    threads: dict[str, Thread] = {}
    for thread, reply in replies:
        threads.setdefault(thread["id"], {"id": thread["id"], "posts": thread["posts"][:1]})["posts"].append(reply)
    return list(threads.values())


def write(path: Path, threads: list[Thread], prefix: str = "") -> None:
    with path.open("w") as file:
        for thread in threads:
            posts = [
                post | {"stance": prefix + post["stance"]} if "stance" in post else post for post in thread["posts"]
            ]
            print(json.dumps(thread | {"posts": posts}), file=file)
