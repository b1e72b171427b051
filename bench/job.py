"""The work that `make bench` gives its peers, and how they lay it out."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from typing import Any, NamedTuple, TypedDict, TypeVar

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
    Pairs: list[Pair]


class Batch(NamedTuple):
    ids: Tensor
    positions: Tensor
    mask: Tensor  # [rows, 1, tokens, tokens], which follows the tree
    pools: Tensor  # [targets, rows × tokens]
    classes: Tensor


Task = Callable[[], tuple[float, float]]  # does a piece; returns its work and the whole job's
Tasks = dict[str, Callable[[], Task]]  # each is made when it is first asked for


def chunks(items: Sequence[T], size: int) -> list[list[T]]:
    return [list(items[first : first + size]) for first in range(0, len(items), size)]


def endless(items: Sequence[T]) -> Iterator[T]:
    return cycle(random.sample(items, len(items)))


def tokens(rows: list[Row]) -> int:
    return sum(len(segment["Tokens"]) for row in rows for segment in row["Segments"])


def lay_out(rows: list[Row]) -> Batch:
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
    return Batch(ids, positions, mask, torch.stack(pools).flatten(1), torch.tensor(classes))


def over_rows(job: Job, predict: Callable[[Batch], object]) -> Task:
    """Predicts the rows, sorted to spare padding, in the size of batch that proves fastest. Work is real tokens."""
    groups = chunks(sorted(job["Rows"], key=lambda row: tokens([row])), 8)

    def batches(rows: list[Row], size: int) -> list[Batch]:
        return [lay_out(some) for some in chunks(rows, size)]

    def seconds(some: list[Batch]) -> float:
        started = time.perf_counter()
        for batch in some:
            predict(batch)
        return time.perf_counter() - started

    _, size = min((seconds(batches(groups[len(groups) // 2], size)), size) for size in 2 * [1, 2, 4, 8])
    ahead, whole = endless([(batches(rows, size), tokens(rows)) for rows in groups]), tokens(job["Rows"])

    def task() -> tuple[float, float]:
        some, work = next(ahead)
        seconds(some)
        return work, whole

    return task


def over_pairs(job: Job, work: Callable[[dict[str, Tensor]], object], *, times: int = 1, sort: bool = False) -> Task:
    """Goes so many times over the pairs, 16 to a batch. Work is counted in padded tokens."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(job["Backbone"], revision=job["Revision"])
    pairs = random.sample(job["Pairs"], len(job["Pairs"]))
    if sort:
        pairs.sort(key=lambda pair: len(pair["Context"]) + len(pair["Target"]))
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


def frozen(job: Job) -> tuple[Any, torch.nn.Linear]:
    """The backbone and a head, for a runtime other than PyTorch."""
    torch.set_num_threads(1)  # it only embeds and pools, and its idle threads would spin beside the runtime's
    torch.set_grad_enabled(False)
    backbone = transformers.AutoModel.from_pretrained(job["Backbone"], revision=job["Revision"]).eval()
    return backbone.requires_grad_(False), torch.nn.Linear(backbone.config.hidden_size, 4)
