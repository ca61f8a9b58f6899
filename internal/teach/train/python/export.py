"""Writes a reader as ONNX, and quantises it."""

from pathlib import Path

import onnx
import onnxruntime
import torch
from measure import Run
from model import Reader
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor

INPUTS, OUTPUTS = ["input_ids", "attention_mask"], ["logits", "triples"]


def export(model: Reader, sample: tuple[Tensor, Tensor], path: Path) -> None:
    axes = {name: {0: "batch", 1: "tokens"} for name in INPUTS} | {name: {0: "batch"} for name in OUTPUTS}
    model.encoder.set_attn_implementation("eager")
    torch.onnx.export(
        model, sample, path, input_names=INPUTS, output_names=OUTPUTS, dynamic_axes=axes, opset_version=17, dynamo=False
    )


def quantise(source: Path, target: Path) -> None:
    graph = onnx.load(source)
    nodes = [node.name for node in graph.graph.node if node.name.startswith("/encoder/")]
    quantize_dynamic(graph, target, ["MatMul", "Gather"], per_channel=True, reduce_range=True, nodes_to_quantize=nodes)


def runner(path: Path) -> Run:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def run(ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        logits, triples = session.run(OUTPUTS, dict(zip(INPUTS, (ids.numpy(), mask.numpy()), strict=True)))
        return torch.from_numpy(logits), torch.from_numpy(triples)

    return run
