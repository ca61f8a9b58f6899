"""Multiplies by a model's frozen weights in 8 bits, which takes a CPU with VNNI a third of the time.

Rounding adds noise to the losses and gradients. The weights that are saved are never rounded.
"""

import torch

# A few columns of a language model's activations are far larger than the rest, which they would round to zero.
OUTLIERS = 32


def rounded(matrix):
    """Returns the rows as 8-bit integers, and each row's scale. It overwrites the matrix."""
    scale = torch.maximum(matrix.amax(1, keepdim=True), -matrix.amin(1, keepdim=True)).clamp_min_(1e-30) / 127
    return matrix.div_(scale).round_().to(torch.int8), scale


def product(rows, weights):
    """Returns rows @ weights, of which the weights are integers. It overwrites the rows."""
    large = rows[::8].abs().mean(0).topk(min(OUTLIERS, rows.shape[1])).indices
    exact = rows[:, large]
    integers, scale = rounded(rows.index_fill_(1, large, 0))
    return torch._int_mm(integers, weights).float().mul_(scale).addmm_(exact, weights[large].float())


class Multiply(torch.autograd.Function):
    @staticmethod
    def forward(context, rows, weights, transposed, scale):
        context.weights, context.scale = weights, scale
        return product(rows.clone(), transposed).mul_(scale)

    @staticmethod
    def backward(context, gradient):
        return product(gradient * context.scale, context.weights), None, None, None


def replace_forward(layer):
    base, down, up = layer.base_layer, layer.lora_A["default"], layer.lora_B["default"]
    weights, scale = rounded(base.weight.to(torch.float32, copy=True))
    constants = weights, weights.t().contiguous(), scale.t()

    def forward(x):
        rows = x.flatten(0, -2)
        y = Multiply.apply(rows, *constants).addmm_(down(rows) * layer.scaling["default"], up.weight.t())
        return (y if base.bias is None else y + base.bias).unflatten(0, x.shape[:-1])

    layer.forward = forward


def speed_up(model):
    """Prepares a peft LoRA model. Its frozen matrices stay as they were loaded, and all else becomes 32-bit."""
    layers = [layer for layer in model.modules() if isinstance(getattr(layer, "base_layer", None), torch.nn.Linear)]
    frozen = {layer.base_layer.weight for layer in layers}
    for weight in set(model.parameters()) - frozen:
        weight.data = weight.data.float()
    for layer in layers:
        replace_forward(layer)
