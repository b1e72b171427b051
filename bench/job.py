"""The work that `make bench` gives its peers, and how they lay it out."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from typing import TypedDict, TypeVar

import torch
import transformers
from torch import Tensor

T = TypeVar("T")


class Segment(TypedDict):
    Tokens: list[int]
    Position: int
    Sees: list[int] | None


class Row(TypedDict):
    Segments: list[Segment]
    Classes: dict[str, int]  # by segment


class Pair(TypedDict):
    Context: str
    Target: str
    Class: int


class Job(TypedDict):
    Backbone: str
    Revision: str
    Threads: int
    Layers: int
    Rank: int
    Epochs: int
    Batch: int
    Rows: list[Row]
    DevRows: list[Row]
    Train: list[Pair]
    Dev: list[Pair]


Task = Callable[[], tuple[float, float]]  # does a piece; returns its work and the whole job's


def chunks(items: Sequence[T], size: int) -> list[list[T]]:
    return [list(items[first : first + size]) for first in range(0, len(items), size)]


def endless(items: Sequence[T]) -> Iterator[T]:
    return cycle(random.sample(items, len(items)))


def tokens(rows: list[Row]) -> int:
    return sum(len(segment["Tokens"]) for row in rows for segment in row["Segments"])


def lay_out(rows: list[Row]) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
    """Token ids, positions, the tree mask, the pooling matrix and the classes."""
    longest = max(tokens([row]) for row in rows)
    ids, positions = torch.ones(len(rows), longest, dtype=torch.long), torch.ones(len(rows), longest, dtype=torch.long)
    mask, pools, classes = torch.eye(longest, dtype=torch.bool).repeat(len(rows), 1, 1, 1), [], []
    for r, row in enumerate(rows):
        spans: list[slice] = []
        for i, segment in enumerate(row["Segments"]):
            start, length = spans[-1].stop if spans else 0, len(segment["Tokens"])
            spans.append(slice(start, start + length))
            ids[r, spans[i]], positions[r, spans[i]] = (
                torch.tensor(segment["Tokens"]),
                torch.arange(length) + segment["Position"] + 2,
            )
            for seen in [*(segment["Sees"] or []), i]:
                mask[r, 0, spans[i], spans[seen]] = True
            if str(i) in row["Classes"]:
                pools.append(torch.zeros(len(rows), longest))
                pools[-1][r, spans[i]] = 1 / length
                classes.append(row["Classes"][str(i)])
    return ids, positions, mask, torch.stack(pools).flatten(1), torch.tensor(classes)


def over_rows(job: Job, predict: Callable[[list[Row]], object]) -> Task:
    """Predicts dev's rows, sorted to spare padding, in the size of batch that proves fastest. Work is real tokens."""
    groups = chunks(sorted(job["DevRows"], key=lambda row: tokens([row])), 8)

    def seconds(rows: list[Row], size: int) -> float:
        started = time.perf_counter()
        for some in chunks(rows, size):
            predict(some)
        return time.perf_counter() - started

    _, size = min((seconds(groups[len(groups) // 2], size), size) for size in 2 * [1, 4, 8])
    ahead, whole = endless(groups), tokens(job["DevRows"])

    def task() -> tuple[float, float]:
        seconds(rows := next(ahead), size)
        return tokens(rows), whole

    return task


def over_pairs(
    job: Job, pairs: list[Pair], work: Callable[[dict[str, Tensor]], object], *, times: int = 1, sort: bool = False
) -> Task:
    """Goes so many times over pairs, 16 to a batch. Work is counted in padded tokens."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(job["Backbone"], revision=job["Revision"])
    if sort:
        pairs = sorted(pairs, key=lambda pair: len(pair["Context"]) + len(pair["Target"]))
    batches = []
    for some in chunks(pairs, 16):
        contexts, targets = [p["Context"] for p in some], [p["Target"] for p in some]
        encoded = tokenizer(contexts, targets, padding=True, truncation=True, max_length=256, return_tensors="pt")
        batches.append({**encoded, "labels": torch.tensor([p["Class"] for p in some])})
    ahead, whole = endless(batches), times * sum(batch["input_ids"].numel() for batch in batches)

    def task() -> tuple[float, float]:
        work(batch := next(ahead))
        return batch["input_ids"].numel(), whole

    return task
