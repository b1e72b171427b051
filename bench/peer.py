"""The two PyTorch programs that `make bench` times beside Hearsay.

    python peer.py usual|same JOB.json

Each reads one word a line (train, predict, rate, memory), does that once, and
answers with a line of JSON: the work done, the seconds that it took, and the
work of the whole job. The driver takes turns between them and Hearsay.
"""

import json
import random
import resource
import sys
import time
from collections.abc import Callable, Iterator
from itertools import cycle
from typing import TypedDict

import torch
import torch.nn.functional as F
import transformers
from torch import Tensor, nn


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
    Train: list[Pair]
    Dev: list[Pair]


Task = Callable[[], tuple[float, float]]  # does a piece; returns its work and the whole job's


def usual(job: Job) -> dict[str, Task]:
    """Full fine-tuning in fp32 on pairs, 16 to a batch. Work is counted in padded tokens."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(job["Backbone"], revision=job["Revision"])
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        job["Backbone"], revision=job["Revision"], num_labels=4
    )
    optimiser = torch.optim.AdamW(model.parameters(), lr=2e-5, fused=True)

    def batches(pairs: list[Pair]) -> tuple[Iterator[dict[str, Tensor]], int]:
        made = []
        for first in range(0, len(pairs), 16):
            some = pairs[first : first + 16]
            encoded = tokenizer(
                [p["Context"] for p in some],
                [p["Target"] for p in some],
                padding=True,
                truncation=True,
                max_length=256,
                return_tensors="pt",
            )
            made.append({**encoded, "labels": torch.tensor([p["Class"] for p in some])})
        return cycle(random.sample(made, len(made))), sum(batch["input_ids"].numel() for batch in made)

    training, epoch_tokens = batches(random.sample(job["Train"], len(job["Train"])))
    scoring, dev_tokens = batches(job["Dev"])

    def train() -> tuple[float, float]:
        batch = next(training)
        model.train()(**batch).loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        return batch["input_ids"].numel(), 3 * epoch_tokens

    @torch.inference_mode()
    def predict() -> tuple[float, float]:
        batch = next(scoring)
        model.eval()(**batch).logits.softmax(1)
        return batch["input_ids"].numel(), dev_tokens

    return {"train": train, "predict": predict}


class Adapted(nn.Module):
    def __init__(self, rank: int, dtype: torch.dtype, *layers: nn.Linear) -> None:
        super().__init__()
        self.weight = torch.cat([layer.weight for layer in layers]).to(dtype)
        self.bias = torch.cat([layer.bias for layer in layers]).to(dtype)
        self.down = nn.Linear(self.weight.shape[1], rank, bias=False)
        self.up = nn.Parameter(torch.zeros(rank, self.weight.shape[0]))

    def forward(self, x: Tensor) -> Tensor:
        return torch.addmm(F.linear(x, self.weight, self.bias), self.down(x), self.up)


class Block(nn.Module):
    def __init__(self, layer: nn.Module, rank: int, dtype: torch.dtype) -> None:
        super().__init__()
        own = layer.attention.self
        self.heads = own.num_attention_heads
        self.qkv = Adapted(rank, dtype, own.query, own.key, own.value)
        self.attended = Adapted(rank, dtype, layer.attention.output.dense)
        self.up, self.down = Adapted(rank, dtype, layer.intermediate.dense), Adapted(rank, dtype, layer.output.dense)
        self.first_norm, self.second_norm = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        q, k, v = self.qkv(x).view(mask.shape[0], mask.shape[2], 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        attended = F.scaled_dot_product_attention(q, k, v, mask).transpose(1, 2).reshape(x.shape)
        x = self.first_norm(x + F.dropout(self.attended(attended), 0.1))
        return self.second_norm(x + F.dropout(self.down(F.gelu(self.up(x))), 0.1))


def lay_out(rows: list[Row]) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
    """Token ids, positions, the tree mask, the pooling matrix and the classes."""
    longest = max(sum(len(segment["Tokens"]) for segment in row["Segments"]) for row in rows)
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


def same(job: Job) -> dict[str, Task]:
    """Hearsay's default recipe, on Hearsay's own rows. Work is counted in real tokens."""
    has_bf16 = torch.cpu._is_avx512_bf16_supported()
    backbone = (
        transformers.AutoModel.from_pretrained(job["Backbone"], revision=job["Revision"]).eval().requires_grad_(False)
    )
    dtype = torch.bfloat16 if has_bf16 else torch.float32
    blocks = nn.ModuleList(Block(layer, job["Rank"], dtype) for layer in backbone.encoder.layer[: job["Layers"]])
    embeddings, head = backbone.embeddings, nn.Linear(backbone.config.hidden_size, 4)
    del backbone
    weights = [w for w in [*blocks.parameters(), *head.parameters()] if w.requires_grad]
    optimiser = torch.optim.AdamW(weights, lr=3e-4, fused=True)
    rows = cycle(random.sample(job["Rows"], len(job["Rows"])))

    def tokens(some: list[Row]) -> int:
        return sum(len(segment["Tokens"]) for row in some for segment in row["Segments"])

    whole = job["Epochs"] * tokens(job["Rows"])

    def train() -> tuple[float, float]:
        some = [next(rows) for _ in range(job["Batch"])]
        ids, positions, mask, pools, classes = lay_out(some)
        x = embeddings(input_ids=ids, position_ids=positions).flatten(0, 1)
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bf16):
            for block in blocks:
                x = block(x, mask)
        F.cross_entropy(head(F.dropout(pools @ x.float(), 0.1)), classes).backward()
        nn.utils.clip_grad_norm_(weights, 1)
        optimiser.step()
        optimiser.zero_grad()
        return tokens(some), whole

    a, b = torch.randn(1024, 768, dtype=dtype), torch.randn(3072, 768, dtype=dtype)

    def rate() -> tuple[float, float]:
        for _ in range(10):
            F.linear(a, b)
        return 10 * 2 * a.numel() * len(b), 0

    return {"train": train, "rate": rate}


def main() -> None:
    with open(sys.argv[2], encoding="utf-8") as file:
        job: Job = json.load(file)
    random.seed(1)
    torch.set_num_threads(job["Threads"])
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    tasks = {"usual": usual, "same": same}[sys.argv[1]](job)
    tasks["memory"] = lambda: (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024, 0)
    for line in sys.stdin:
        started = time.perf_counter()
        work, whole = tasks[line.strip()]()
        print(json.dumps({"Work": work, "Whole": whole, "Seconds": time.perf_counter() - started}), flush=True)


if __name__ == "__main__":
    main()
