"""OpenVINO with static int8 quantisation by NNCF, as its manual advises for transformers."""

import sys
from typing import Any

import torch
from job import Batch, Job, Tasks, frozen, lay_out, over_rows
from torch import Tensor, nn


class Layers(nn.Module):
    def __init__(self, layers: nn.ModuleList) -> None:
        super().__init__()
        self.layers = layers

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        for layer in self.layers:
            x = layer(x, mask)
        return x


def same(job: Job) -> Tasks:
    """Hearsay's network, on Hearsay's own rows."""
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # or both would report their use to Intel
    import nncf
    import openvino

    backbone, head = frozen(job)

    def inputs(batch: Batch) -> tuple[Tensor, Tensor]:
        return backbone.embeddings(input_ids=batch.ids, position_ids=batch.positions), torch.where(batch.mask, 0, -1e4)

    def arrays(batch: Batch) -> list[Any]:
        return [tensor.numpy() for tensor in inputs(batch)]

    examples = [lay_out([row]) for row in job["Rows"][:2]]  # only speed is compared, so a rough calibration will do
    shapes = [[-1, -1, backbone.config.hidden_size], [-1, 1, -1, -1]]
    layers = Layers(backbone.encoder.layer[: job["Layers"]])
    model = openvino.convert_model(layers, example_input=inputs(examples[0]), input=shapes)
    calibration = nncf.Dataset(examples, arrays)
    model = nncf.quantize(model, calibration, model_type=nncf.ModelType.TRANSFORMER, subset_size=len(examples))
    encoder = openvino.compile_model(model, "CPU", {"INFERENCE_NUM_THREADS": job["Threads"]})

    def predict(batch: Batch) -> Tensor:
        x = torch.from_numpy(encoder(arrays(batch))[0])
        return torch.softmax(head(batch.pools @ x.flatten(0, 1)), 1)

    return {"predict": lambda: over_rows(job, predict)}
