"""The training loop, which continues from its last checkpoint."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from augment import Augmenter
from batches import Batcher
from job import Refusal, report
from model import Reader
from torch import nn

ENCODER_RATE, HEAD_RATE, LAYER_DECAY, WARM_UP = 6e-5, 2.5e-4, 0.9, 0.06
CHECKPOINT_SECONDS = 180


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_tokens: int


def prepare(model: Reader) -> tuple[torch.optim.Optimizer, list[nn.Module]]:
    """Returns the optimiser, and the modules that it trains.

    The embeddings stay as they are: the texts have few of their words, and a step is much quicker without them.
    """
    depth = getattr(model.encoder.config, "num_hidden_layers", 0)
    layers = next((m for m in model.encoder.modules() if isinstance(m, nn.ModuleList) and len(m) == depth), None)
    if layers is None:
        raise Refusal("the encoder is not a stack of layers as BERT is; choose another with --encoder")
    # A shallow encoder has fewer layers to change, so each changes faster.
    rate = ENCODER_RATE * max(1, 12 / depth) ** 0.5
    rates = {layer: rate * LAYER_DECAY**i for i, layer in enumerate(reversed(layers))}
    rates |= dict.fromkeys([model.spans, model.pairs, model.types], HEAD_RATE)
    model.requires_grad_(False)
    groups = [{"params": list(m.requires_grad_().parameters()), "peak": peak} for m, peak in rates.items()]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True), [*rates, model.dropout]


def fit(
    model: Reader,
    batcher: Batcher,
    augmenter: Augmenter,
    schedule: Schedule,
    checkpoint: Path,
    held_out_f1: Callable[[], float],
) -> None:
    optimiser, trained = prepare(model)
    weights = {name: p for name, p in model.named_parameters() if p.requires_grad}
    first_epoch = first_step = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        model.load_state_dict(state["weights"], strict=False)
        optimiser.load_state_dict(state["optimiser"])
        first_epoch, first_step = state["next"]
        del state
        report("resume", epoch=min(first_epoch + 1, schedule.epochs), epochs=schedule.epochs)

    def save(epoch: int, step: int) -> float:
        partial = checkpoint.with_suffix(".part")
        torch.save({"weights": weights, "optimiser": optimiser.state_dict(), "next": (epoch, step)}, partial)
        partial.replace(checkpoint)
        return time.monotonic()

    saved = time.monotonic()
    for epoch in range(first_epoch, schedule.epochs):
        # Everything random is seeded by its place in the run, so a resumed run ends as an unbroken one would.
        random = Random(epoch)
        batches = batcher.group(augmenter.epoch(random), schedule.batch_tokens, random)
        for module in trained:
            module.train()
        for step in range(first_step if epoch == first_epoch else 0, len(batches)):
            torch.manual_seed(epoch << 32 | step)
            done = (epoch + (step + 0.5) / len(batches)) / schedule.epochs
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            loss = batcher.loss(model, batches[step]) * (40 / schedule.batch_tokens)  # for a sentence
            loss.backward()
            nn.utils.clip_grad_norm_(weights.values(), 1.0, error_if_nonfinite=True, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            report("step", epoch=epoch + 1, epochs=schedule.epochs, done=done, loss=loss.item())
            if time.monotonic() - saved > CHECKPOINT_SECONDS:
                saved = save(epoch, step + 1)
        model.eval()
        saved = save(epoch + 1, 0)
        report("epoch", epoch=epoch + 1, epochs=schedule.epochs, f1=held_out_f1())
