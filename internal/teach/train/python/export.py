"""Writes a reader as ONNX, and quantises it."""

from pathlib import Path

import onnx
import onnxruntime
import torch
from measure import Run
from model import Reader
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

INPUTS, OUTPUTS = ["input_ids", "attention_mask"], ["logits", "triples"]


def smooth(model: Reader, ids: Tensor, mask: Tensor) -> None:
    """Moves a part of each large input channel into the weights (SmoothQuant, Xiao et al., 2023).

    That changes no product, but a few huge channels then no longer use up the range of 8 bits.
    """
    peaks: dict[nn.Linear, Tensor] = {}

    def note(layer: nn.Linear, inputs: tuple[Tensor]) -> None:
        peaks[layer] = inputs[0].abs().flatten(0, -2).amax(0)

    hooks = [m.register_forward_pre_hook(note) for m in model.encoder.modules() if isinstance(m, nn.Linear)]
    with torch.no_grad():
        model.encode(ids, mask)
        for hook in hooks:
            hook.remove()
        for layer, peak in peaks.items():
            # A channel that was quiet in the sample may not stay so, and is not amplified.
            scale = (peak / peak.median()).clamp(min=1).sqrt()
            layer.weight *= scale
            layer.register_forward_pre_hook(lambda _, inputs, by=1 / scale: inputs[0] * by)


def export(model: Reader, sample: tuple[Tensor, Tensor], path: Path) -> None:
    axes = {name: {0: "batch", 1: "tokens"} for name in INPUTS} | {name: {0: "batch"} for name in OUTPUTS}
    model.encoder.set_attn_implementation("eager")
    torch.onnx.export(
        model, sample, path, input_names=INPUTS, output_names=OUTPUTS, dynamic_axes=axes, opset_version=17, dynamo=False
    )


def quantise(source: Path, target: Path, wholly: bool) -> None:
    """Rounds the encoder's weights. Unless wholly, it spares each layer's narrowing product, which rounds worst."""
    graph = onnx.load(source)
    narrowing = {w.name for w in graph.graph.initializer if len(w.dims) == 2 and w.dims[0] > w.dims[1]}
    spared = {node.name for node in graph.graph.node if node.op_type == "MatMul" and node.input[1] in narrowing}
    nodes = [n.name for n in graph.graph.node if n.name.startswith("/encoder/") and (wholly or n.name not in spared)]
    # Without reduce_range, sums overflow on CPUs that lack VNNI.
    quantize_dynamic(graph, target, ["MatMul", "Gather"], per_channel=True, reduce_range=True, nodes_to_quantize=nodes)


def runner(path: Path) -> Run:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def run(ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        logits, triples = session.run(OUTPUTS, dict(zip(INPUTS, (ids.numpy(), mask.numpy()), strict=True)))
        return torch.from_numpy(logits), torch.from_numpy(triples)

    return run
