"""ONNX Runtime with int8 weights, as a peer.

The graph is written in the fused operators that its transformer optimiser aims at, since that optimiser does not
know a tree mask. Quantisation is dynamic, which its manual advises for transformers.
"""

import tempfile
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
import torch
from job import Batch, Job, Tasks, frozen, lay_out, over_pairs, over_rows
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor


def graph(backbone: Any, layers: int, mask_shape: list[str]) -> onnx.ModelProto:
    """The first layers of a BERT, from embedded tokens and a mask to the last vectors."""
    nodes: list[onnx.NodeProto] = []
    weights: list[TensorProto] = []

    def apply(operator: str, *inputs: str | Tensor, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if isinstance(value, Tensor):
                weights.append(numpy_helper.from_array(value.contiguous().numpy(), f"weight{len(weights)}"))
            names.append(value if isinstance(value, str) else weights[-1].name)
        out, domain = f"node{len(nodes)}", "" if operator == "MatMul" else "com.microsoft"
        nodes.append(helper.make_node(operator, names, [out], out, domain=domain, **attributes))
        return out

    def output(layer: Any, x: str, residual: str) -> str:
        norm, product = layer.LayerNorm, apply("MatMul", x, layer.dense.weight.T)
        inputs = product, residual, norm.weight, norm.bias, layer.dense.bias
        return apply("SkipLayerNormalization", *inputs, epsilon=norm.eps)

    x = "x"
    for layer in backbone.encoder.layer[:layers]:
        own, up = layer.attention.self, layer.intermediate.dense
        qkv = own.query, own.key, own.value
        weight, bias = torch.cat([part.weight for part in qkv]).T, torch.cat([part.bias for part in qkv])
        attended = apply("Attention", x, weight, bias, "mask", num_heads=own.num_attention_heads)
        x = output(layer.attention.output, attended, x)
        x = output(layer.output, apply("BiasGelu", apply("MatMul", x, up.weight.T), up.bias), x)
    shape = ["rows", "tokens", backbone.config.hidden_size]
    value = helper.make_tensor_value_info
    inputs = [value("x", TensorProto.FLOAT, shape), value("mask", TensorProto.INT32, mask_shape)]
    return helper.make_model(
        helper.make_graph(nodes, "encoder", inputs, [value(x, TensorProto.FLOAT, shape)], weights),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )


class Encoder:
    def __init__(self, model: onnx.ModelProto, threads: int, *, quantised: bool = True) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.onnx")
            if quantised:
                extra = {"DefaultTensorType": TensorProto.FLOAT}
                quantize_dynamic(model, path, weight_type=QuantType.QInt8, extra_options=extra)
            else:
                onnx.save(model, path)
            self.session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def __call__(self, x: Tensor, mask: Tensor) -> Tensor:
        return torch.from_numpy(self.session.run(None, {"x": x.numpy(), "mask": mask.int().numpy()})[0])


def same(job: Job) -> Tasks:
    """Hearsay's network, on Hearsay's own rows."""
    (backbone, head), tree = frozen(job), ["rows", "tokens", "tokens"]
    ids, positions, mask, _, _ = lay_out(job["Rows"][:1])
    x = backbone.embeddings(input_ids=ids, position_ids=positions)
    want = backbone.encoder.layer[0](x, torch.where(mask, 0, -torch.inf))
    got = Encoder(graph(backbone, 1, tree), job["Threads"], quantised=False)(x, mask[:, 0])
    torch.testing.assert_close(got, want, atol=1e-3, rtol=1e-3)  # the graph is the network
    encoder = Encoder(graph(backbone, job["Layers"], tree), job["Threads"])

    def predict(batch: Batch) -> Tensor:
        x = encoder(backbone.embeddings(input_ids=batch.ids, position_ids=batch.positions), batch.mask[:, 0])
        return torch.softmax(head(batch.pools @ x.flatten(0, 1)), 1)

    return {"predict": lambda: over_rows(job, predict)}


def usual(job: Job) -> Tasks:
    """All the backbone's layers, on padded pairs."""
    backbone, head = frozen(job)
    encoder = Encoder(graph(backbone, backbone.config.num_hidden_layers, ["rows", "tokens"]), job["Threads"])

    def predict(batch: dict[str, Tensor]) -> Tensor:
        x = encoder(backbone.embeddings(input_ids=batch["input_ids"]), batch["attention_mask"])
        return torch.softmax(head(x[:, 0]), 1)

    return {"predict": lambda: over_pairs(job, predict, sort=True)}
