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
    """Two tables, which join on ``thread_id``. Ids are strings, and text is as its author wrote it.

    ``posts`` has a row a post:

    - ``thread_id``, ``id``, ``parent_id``: its thread, itself, and the post that it answers; a source answers none.
    - ``depth``: 0 for the source, 1 for a direct reply, and so on.
    - ``author``, ``time``, ``text``, ``likes``, ``url``: as the input gave them. Times are in UTC.
    - ``stance``: the likeliest class.
    - ``p_support``, ``p_deny``, ``p_query``, ``p_comment``: the probability of each class, or of your own.
    - ``basis``: what a support or a denial rests on: witness, source, reason or none.
    - Then come your frame's own columns. One whose name is taken, such as your own stance, ends in "_input".

    ``threads`` has a row a thread:

    - ``thread_id``, ``platform``, ``event``: as the input gave them.
    - ``text``: the source's, and ``restated``: the claim in your own words, if you gave it.
    - ``veracity``: true, false or unverified. It is a reading of the crowd, and no fact check.
    - ``leaning``, ``confidence``: the likelier of true and false, and how sure that is; below 0.5 is unverified.
    - ``p_true``, ``p_false``, ``p_unverified``: the probability of each verdict.
    - ``replies``, and ``missing_replies``: how many more the platform counts.
    - ``skipped_rows``, ``orphans``: how many bad rows were left out, and how many replies answer an absent post.
    - ``n_support``, ``n_deny``, ``n_query``, ``n_comment``: the replies by their likeliest class. These counts
      understate rare classes, so take a share to report from ``hearsay.shares``.
    - ``declined``: why the thread got no verdict.
    - ``claim``: whether the source makes a claim that could be checked.
    - ``summary``: the two sides in words.
    - ``language``, ``model``, ``model_version``: the thread's language, and the model that read it.
    - ``reasons``: a list of what moved the verdict.
    - ``evidence``: a dict of the strongest denials and supports, witnesses, open questions, links and copies.
    - ``warnings``, ``caveat``: what to show with the verdict.
    - ``story``, ``story_verdict``, ``story_threads``, ``story_claim``: with ``stories``, the story that the thread
      belongs to, its verdict, how many threads it has, and its claim.
    - ``fact_check``, ``fact_check_by``, ``fact_check_rating``, ``fact_check_date``, ``fact_check_url``: with
      ``fact_checks``, the claim, publisher, rating, date and address of the best match.
    - ``fact_check_disagrees``: whether a match goes against the verdict; ``fact_checks``: a list of all matches.
    """

    posts: pd.DataFrame
    threads: pd.DataFrame


def to_frames(readings: Iterable[Reading]) -> Result:
    posts, threads = _Table(), _Table()
    stances: dict[str, None] = {}  # as ordered sets
    verdicts: dict[str, None] = {}
    matches: dict[str, str] = {}
    kept: dict[str, str] = {}
    for reading in readings:
        matches |= (_STORY if "story" in reading else {}) | (_CHECKS if "fact_checks" in reading else {})
        stances |= dict.fromkeys(_stances(reading))
        verdicts |= dict.fromkeys(reading.get("probabilities", ()))
        for post in reading["posts"]:
            kept |= dict.fromkeys(post.get("columns", ()), "string")
            posts.add(_post_row(reading["id"], post))
        threads.add(_thread_row(reading) | _match_row(reading))
    classes = list(stances) or _STANCES
    counts = dict.fromkeys(["replies", *(f"n_{name}" for name in classes)], "int64")
    of_posts = _POST_HEAD | {f"p_{name}": "float64" for name in classes} | _POST_TAIL
    return Result(
        posts.frame(of_posts | {name: dtype for name, dtype in kept.items() if name not in of_posts}),
        threads.frame(
            _THREAD_HEAD | matches | {f"p_{name}": "float64" for name in verdicts} | counts | _THREAD_TAIL,
        ),
    )


def _stances(reading: Reading) -> list[str]:
    classes: list[str] = reading.get("classes") or _STANCES
    return classes


def _post_row(thread_id: str, post: dict[str, Any]) -> dict[str, object]:
    row: dict[str, object] = post.get("columns", {}) | {name: post.get(name) for name in _POST_HEAD | _POST_TAIL}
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
