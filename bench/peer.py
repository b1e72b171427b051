"""The programs that `make bench` times beside Hearsay.

    python peer.py NAME JOB.json

Each reads the name of a task from a line, does a piece of it, and answers
with a line of JSON: the work done, the seconds that it took, and the work of
the whole job. The driver takes turns between them and Hearsay.
"""

import copy
import json
import random
import resource
import sys
import time
from typing import Any

import onnx_peer
import openvino_peer
import torch
import torch.nn.functional as F
import transformers
from job import Batch, Job, Tasks, endless, lay_out, over_pairs, over_rows, tokens
from torch import Tensor, nn

HAS_BF16 = torch.cpu._is_avx512_bf16_supported()


def usual(job: Job) -> Tasks:
    """Full fine-tuning on pairs, in bf16 where the processor has it."""
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        job["Backbone"], revision=job["Revision"], num_labels=4
    )
    optimiser = torch.optim.AdamW(model.parameters(), lr=2e-5, fused=True)

    def train(batch: dict[str, Tensor]) -> None:
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BF16):
            loss = model.train()(**batch).loss
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()

    stored = copy.deepcopy(model).to(torch.bfloat16) if HAS_BF16 else model

    @torch.inference_mode()
    def predict(batch: dict[str, Tensor]) -> None:
        stored.eval()(**batch).logits.softmax(1)

    return {"train": lambda: over_pairs(job, train, times=3), "predict": lambda: over_pairs(job, predict, sort=True)}


class Adapted(nn.Module):
    def __init__(self, rank: int, dtype: torch.dtype, *layers: nn.Linear) -> None:
        super().__init__()
        self.weight = torch.cat([layer.weight for layer in layers]).to(dtype)
        self.bias = torch.cat([layer.bias for layer in layers]).to(dtype)
        self.down = nn.Linear(self.weight.shape[1], rank, bias=False)
        self.up = nn.Parameter(torch.zeros(rank, self.weight.shape[0]))
        self.packed = torch.ops.mkldnn._reorder_linear_weight(self.weight, 1024) if HAS_BF16 else self.weight

    def forward(self, x: Tensor) -> Tensor:
        if self.training:
            return torch.addmm(F.linear(x, self.weight, self.bias), self.down(x), self.up)
        # To predict, an adapter is merged, and the weight laid out for oneDNN as torch.compile's freezing does.
        if not HAS_BF16:
            return F.linear(x, self.weight, self.bias)
        out: Tensor = torch.ops.mkldnn._linear_pointwise(x.bfloat16(), self.packed, self.bias, "none", [], "")
        return out


class Block(nn.Module):
    def __init__(self, layer: Any, rank: int, dtype: torch.dtype) -> None:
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
        x = self.first_norm(x + F.dropout(self.attended(attended), 0.1, self.training))
        out: Tensor = self.second_norm(x + F.dropout(self.down(F.gelu(self.up(x))), 0.1, self.training))
        return out


def same(job: Job) -> Tasks:
    """Hearsay's recipe, on Hearsay's own rows, in bf16 where the processor has it."""
    backbone = (
        transformers.AutoModel.from_pretrained(job["Backbone"], revision=job["Revision"]).eval().requires_grad_(False)
    )
    dtype = torch.bfloat16 if HAS_BF16 else torch.float32
    blocks = nn.ModuleList(Block(layer, job["Rank"], dtype) for layer in backbone.encoder.layer[: job["Layers"]])
    embeddings, head = backbone.embeddings, nn.Linear(backbone.config.hidden_size, 4)
    del backbone
    weights = [w for w in [*blocks.parameters(), *head.parameters()] if w.requires_grad]
    optimiser = torch.optim.AdamW(weights, lr=3e-4, fused=True)
    rows, whole = endless(job["Rows"]), job["Epochs"] * tokens(job["Rows"])

    def forward(batch: Batch, training: bool) -> tuple[Tensor, Tensor]:
        ids, positions, mask, pools, classes = batch
        x = embeddings(input_ids=ids, position_ids=positions).flatten(0, 1).to(dtype)
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BF16):
            for block in blocks.train(training):
                x = block(x, mask)
        return head(F.dropout(pools @ x.float(), 0.1, training)), classes

    def train() -> tuple[float, float]:
        some = [next(rows) for _ in range(job["Batch"])]
        torch.autograd.backward(F.cross_entropy(*forward(lay_out(some), True)))
        nn.utils.clip_grad_norm_(weights, 1)
        optimiser.step()
        optimiser.zero_grad()
        return tokens(some), whole

    @torch.inference_mode()
    def predict(batch: Batch) -> None:
        forward(batch, False)[0].softmax(1)

    a, b = torch.randn(1024, 768, dtype=dtype), torch.randn(3072, 768, dtype=dtype)

    def rate() -> tuple[float, float]:
        for _ in range(10):
            F.linear(a, b)
        return 10 * 2 * a.numel() * len(b), 0

    return {"train": lambda: train, "predict": lambda: over_rows(job, predict), "rate": lambda: rate}


PEERS = {
    "usual": usual,
    "same": same,
    "usual_onnx": onnx_peer.usual,
    "same_onnx": onnx_peer.same,
    "same_onnx_avx2": onnx_peer.same,
    "same_openvino": openvino_peer.same,
}


def memory() -> tuple[float, float]:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024, 0


def main() -> None:
    with open(sys.argv[2], encoding="utf-8") as file:
        job: Job = json.load(file)
    answers, sys.stdout = sys.stdout, sys.stderr  # libraries print their progress
    random.seed(1)
    torch.set_num_threads(job["Threads"])
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    makers, tasks = PEERS[sys.argv[1]](job), {"memory": memory}
    for name in map(str.strip, sys.stdin):
        if name not in tasks:
            tasks[name] = makers[name]()
        started = time.perf_counter()
        work, whole = tasks[name]()
        seconds = time.perf_counter() - started
        print(json.dumps({"Work": work, "Whole": whole, "Seconds": seconds}), file=answers, flush=True)


if __name__ == "__main__":
    main()
