"""Readings made into tables."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

# A line of `pipeline predict --json`.
Reading: TypeAlias = dict[str, Any]

_STANCES = ["support", "deny", "query", "comment"]

# A column has its type whether or not the input fills it. What is unknown is missing, not "".
_POST_HEAD = {
    "thread_id": "string",
    "id": "string",
    "parent_id": "string",
    "depth": "int64",
    "author": "string",
    "time": "datetime64[us, UTC]",
    "text": "string",
    "stance": "string",
}
_POST_TAIL = {"basis": "string", "likes": "Int64", "url": "string"}
_THREAD_HEAD = {
    "thread_id": "string",
    "platform": "string",
    "event": "string",
    "text": "string",
    "veracity": "string",
    "leaning": "string",
    "confidence": "float64",
}
_THREAD_TAIL = {
    "missing_replies": "int64",
    "skipped_rows": "int64",
    "orphans": "int64",
    "declined": "string",
    "claim": "boolean",
    "restated": "string",
    "summary": "string",
    "language": "string",
    "model": "string",
    "model_version": "string",
    "warnings": "string",
    "reasons": "object",
    "evidence": "object",
    "caveat": "string",
}
# These are there only where stories, or fact-checks, were asked for.
_STORY = {"story": "string", "story_verdict": "string", "story_threads": "Int64", "story_claim": "string"}
_CHECK_FIELDS = {
    "fact_check": "claim",
    "fact_check_by": "publisher",
    "fact_check_rating": "rating",
    "fact_check_date": "date",
    "fact_check_url": "url",
}
_CHECKS = dict.fromkeys(_CHECK_FIELDS, "string") | {"fact_check_disagrees": "boolean", "fact_checks": "object"}


class Result(NamedTuple):
    """Two tables, which join on ``thread_id``. Ids are strings, and text is as its author wrote it."""

    posts: pd.DataFrame
    """A row a post: ``id``, ``parent_id``, ``text``, ``stance``, each stance's probability as ``p_deny``, and more."""

    threads: pd.DataFrame
    """A row a thread: its source's ``text``, ``veracity``, ``confidence``, ``replies``, their stances as ``n_deny``,
    why it was ``declined`` a verdict, its ``evidence``, and the ``caveat`` to show with the verdict."""


def to_frames(readings: Iterable[Reading]) -> Result:
    posts, threads = _Table(), _Table()
    stances: dict[str, None] = {}  # as ordered sets
    verdicts: dict[str, None] = {}
    matches: dict[str, str] = {}
    for reading in readings:
        matches |= (_STORY if "story" in reading else {}) | (_CHECKS if "fact_checks" in reading else {})
        stances |= dict.fromkeys(_stances(reading))
        verdicts |= dict.fromkeys(reading.get("probabilities", ()))
        for post in reading["posts"]:
            posts.add(_post_row(reading["id"], post))
        threads.add(_thread_row(reading) | _match_row(reading))
    classes = list(stances) or _STANCES
    counts = dict.fromkeys(["replies", *(f"n_{name}" for name in classes)], "int64")
    return Result(
        posts.frame(_POST_HEAD | {f"p_{name}": "float64" for name in classes} | _POST_TAIL),
        threads.frame(
            _THREAD_HEAD | matches | {f"p_{name}": "float64" for name in verdicts} | counts | _THREAD_TAIL,
        ),
    )


def _stances(reading: Reading) -> list[str]:
    classes: list[str] = reading.get("classes") or _STANCES
    return classes


def _post_row(thread_id: str, post: dict[str, Any]) -> dict[str, object]:
    row = {name: post.get(name) for name in _POST_HEAD | _POST_TAIL}
    row |= {"thread_id": thread_id, "parent_id": post["parent"] or None}
    return row | {f"p_{name}": p for name, p in post["probabilities"].items()}


def _thread_row(reading: Reading) -> dict[str, object]:
    replies = Counter(post["stance"] for post in reading["posts"] if post["parent"])
    source = next((post["text"] for post in reading["posts"] if not post["parent"]), None)
    coverage = reading.get("coverage", {"read": 0, "total": 0})
    row = {name: reading.get(name) for name in _THREAD_HEAD | _THREAD_TAIL}
    row |= {
        "thread_id": reading["id"],
        "text": source or reading.get("restated"),
        "leaning": reading.get("leaning") or None,
        "replies": replies.total(),
        "missing_replies": coverage["total"] - coverage["read"],
        "skipped_rows": coverage.get("skipped", 0),
        "orphans": coverage.get("orphans", 0),
        "warnings": " ".join(reading.get("warnings", ())) or None,
        "reasons": reading.get("reasons", []),
        "evidence": reading.get("evidence", {}),
    }
    row |= {f"p_{name}": p for name, p in reading.get("probabilities", {}).items()}
    return row | {f"n_{name}": replies[name] for name in _stances(reading)}


def _match_row(reading: Reading) -> dict[str, object]:
    row: dict[str, object] = {}
    if story := reading.get("story_verdict"):
        row = {"story": reading["story"], "story_verdict": story["veracity"]}
        row |= {"story_threads": story["threads"], "story_claim": story["claim"]}
    if checks := reading.get("fact_checks"):
        row |= {column: checks[0].get(field) for column, field in _CHECK_FIELDS.items()}
        row["fact_check_disagrees"] = any(check.get("disagrees") for check in checks)
    return row | {"fact_checks": checks}


class _Table:
    """Rows kept by column, which for a million posts takes far less memory than a dict each."""

    def __init__(self) -> None:
        self._rows = 0
        self._columns: defaultdict[str, list[Any]] = defaultdict(lambda: [None] * self._rows)

    def add(self, row: dict[str, object]) -> None:
        for name in row.keys() | self._columns.keys():
            self._columns[name].append(row.get(name))
        self._rows += 1

    def frame(self, types: dict[str, str]) -> pd.DataFrame:
        return pd.DataFrame({name: _series(self._columns[name], dtype) for name, dtype in types.items()})


def _series(values: list[Any], dtype: str) -> "pd.Series[Any]":
    if dtype.startswith("datetime"):
        return pd.to_datetime(pd.Series(values, dtype=object), utc=True, format="ISO8601").dt.as_unit("us")
    return pd.Series(values, dtype=dtype)
