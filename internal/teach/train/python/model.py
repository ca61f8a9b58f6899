"""An encoder with two heads: one picks the likeliest names among all spans, and one scores every pair of those."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

SIZE = 256
# Each head of a pair's attention loses interest at its own rate, for each token further from the pair.
SLOPES = [1.0, 0.4, 0.15, 0.03]
DISTANCES = [0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64]
IMPOSSIBLE = -1e4
# Added to the logit of a triple that a likelier one overlaps: no reader returns it, but its logit can be recovered.
BEATEN = -5e3
# bfloat16 halves the encoder's training time on a CPU that has it, and is very slow on one that does not.
MIXED_PRECISION = torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get("avx512_bf16", False)


@dataclass(frozen=True)
class Shape:
    """What the training texts settle about a reader."""

    relations: list[str]
    types: list[str]  # the first is "", for none
    symmetric: set[str]
    arguments: set[tuple[str, str, str]]  # each relation, with a subject's and an object's type that it has joined
    window: int  # tokens read at once
    width: int  # tokens in the longest name
    spans: int  # names weighed in a window


@dataclass(frozen=True)
class Scores:
    """Logits, for B windows of T tokens, with W widths, K chosen spans and R relations."""

    spans: Tensor  # B, T*W
    chosen: Tensor  # B, K: indexes into spans
    first: Tensor  # B, K
    last: Tensor  # B, K
    types: Tensor  # B, K, types
    pairs: Tensor  # B, K, K, R


def pick(rows: Tensor, index: Tensor) -> Tensor:
    """Returns rows[b, index[b, k]]."""
    return rows.gather(1, index[..., None].expand(-1, -1, rows.shape[-1]))


class SpanHead(nn.Module):  # type: ignore[misc]
    def __init__(self, hidden: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(hidden, 3 * SIZE)
        self.widths = nn.Parameter(torch.zeros(width, SIZE))
        self.score = nn.Linear(SIZE, 1)
        nn.init.constant_(self.score.bias, -5)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        start, end, inside = self.project(states).split(SIZE, -1)
        widths = torch.arange(self.widths.shape[0], device=states.device)
        first = torch.arange(states.shape[1], device=states.device)[:, None]
        last = first + widths
        real = (first > 0) & (last < mask.sum(1)[:, None, None] - 1)  # the special tokens are no part of a name
        last = torch.minimum(last, first.max())
        sums = inside.cumsum(1)
        mean = (sums[:, last] - (sums - inside)[:, :, None]) / (widths[:, None] + 1)
        logits = self.score(F.gelu(start[:, :, None] + end[:, last] + mean + self.widths))[..., 0]
        return logits.masked_fill(~real, IMPOSSIBLE).flatten(1)


class PairHead(nn.Module):  # type: ignore[misc]
    def __init__(self, hidden: int, relations: int) -> None:
        super().__init__()
        self.names = nn.Linear(3 * hidden, 6 * SIZE)
        self.tokens = nn.Linear(hidden, 3 * SIZE)
        self.mix = nn.Linear(3 * SIZE, SIZE)
        self.distances = nn.Embedding(2 * (len(DISTANCES) + 1), SIZE)
        self.score = nn.Linear(SIZE, relations)
        self.register_buffer("slopes", torch.tensor(SLOPES)[:, None, None, None])
        self.register_buffer("steps", torch.tensor(DISTANCES))
        nn.init.normal_(self.distances.weight, std=0.3)
        nn.init.constant_(self.score.bias, -6)

    def forward(self, states: Tensor, mask: Tensor, names: Tensor, first: Tensor, last: Tensor) -> Tensor:
        subject, obj, left, right, subject_query, object_query = self.names(names).split(SIZE, -1)
        keys, values, features = self.tokens(states).split(SIZE, -1)
        at = torch.arange(states.shape[1], device=states.device)

        def bound(extreme: Any, edge: Tensor) -> Tensor:
            return extreme(edge[:, :, None], edge[:, None])[..., None]

        gap_start, gap_end = bound(torch.minimum, last), bound(torch.maximum, first)
        # A smooth maximum over the tokens between the names, which unlike the maximum is one matrix product.
        between = ((at > gap_start) & (at < gap_end)).float()
        between = torch.log1p(between @ (3 * features).clamp(max=20).exp()[:, None]) / 3

        def heads(x: Tensor) -> Tensor:
            return x.reshape(x.shape[0], -1, len(SLOPES), SIZE // len(SLOPES)).transpose(1, 2)

        keys = heads(keys).transpose(2, 3) * (SIZE / len(SLOPES)) ** -0.5
        attention = (heads(subject_query) @ keys)[:, :, :, None] + (heads(object_query) @ keys)[:, :, None]
        outside = F.relu((bound(torch.minimum, first) - at).float()) + F.relu((at - bound(torch.maximum, last)).float())
        attention = attention - self.slopes * outside[:, None] + IMPOSSIBLE * (1 - mask[:, None, None, None])
        context = (attention.softmax(-1) @ heads(values)[:, :, None]).permute(0, 2, 3, 1, 4).flatten(3)

        distance = 2 * (gap_end - gap_start > self.steps).sum(-1) + (first[:, :, None] < first[:, None]).long()
        pair = self.mix(torch.cat([left[:, :, None] * right[:, None], between, context], -1))
        return self.score(F.gelu(pair + subject[:, :, None] + obj[:, None] + self.distances(distance)))


class Reader(nn.Module):  # type: ignore[misc]
    def __init__(self, encoder: Any, shape: Shape) -> None:
        super().__init__()
        hidden = encoder.config.hidden_size
        self.encoder, self.shape = encoder, shape
        self.spans, self.pairs = SpanHead(hidden, shape.width), PairHead(hidden, len(shape.relations))
        self.types = nn.Linear(3 * hidden, len(shape.types))
        self.dropout = nn.Dropout(0.15)
        self.register_buffer("centre", torch.zeros(hidden))
        self.register_buffer("spread", torch.ones(hidden))
        self.register_buffer("symmetric", torch.tensor([r in shape.symmetric for r in shape.relations]))
        fits = [[(r, s, o) in shape.arguments for s in shape.types for o in shape.types] for r in shape.relations]
        self.register_buffer("misfit", IMPOSSIBLE * (~torch.tensor(fits)).float())

    def encode(self, ids: Tensor, mask: Tensor) -> Tensor:
        return self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state

    def standardise(self, states: Tensor) -> None:
        """Encoders' states differ in scale, and a few dimensions dwarf the rest. The heads see them evened out."""
        spread = states.std(0)
        self.centre.copy_(states.mean(0))
        self.spread.copy_(2 * spread.clamp(min=spread.median()))

    def score(self, ids: Tensor, mask: Tensor, gold: Tensor | None = None) -> Scores:
        """In training, the spans that gold marks are chosen whatever their scores."""
        with torch.autocast("cpu", torch.bfloat16) if MIXED_PRECISION and gold is not None else nullcontext():
            states = self.encode(ids, mask)
        states = self.dropout((states.float() - self.centre) / self.spread)
        spans = self.spans(states, mask)
        best, chosen = (spans if gold is None else spans.detach() + 1000 * gold).topk(self.shape.spans)
        at = torch.arange(states.shape[1], device=states.device)
        first = chosen // self.shape.width
        last = torch.minimum(first + chosen % self.shape.width, at.max())
        inside = ((at >= first[..., None]) & (at <= last[..., None])).float()
        mean = inside @ states / inside.sum(-1, keepdim=True)
        names = torch.cat([pick(states, first), pick(states, last), mean], -1)
        pairs = self.pairs(states, mask, names, first, last)
        real = best > IMPOSSIBLE / 2
        possible = real[:, :, None] & real[:, None] & (chosen[:, :, None] != chosen[:, None])
        # A symmetric relation is read one way only, from the earlier name.
        backward = (chosen[:, :, None] > chosen[:, None])[..., None] & self.symmetric
        pairs = pairs.masked_fill(~possible[..., None] | backward, IMPOSSIBLE)
        return Scores(spans, chosen, first, last, self.types(names), pairs)

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> tuple[Tensor, Tensor]:
        """Returns the best triples' logits, and for each its two names (first token, last token, type) and relation."""
        scores, count, relations = self.score(input_ids, attention_mask), self.shape.spans, len(self.shape.relations)
        named = -F.softplus(-scores.spans.gather(1, scores.chosen).clamp(min=-50))
        logits = scores.pairs + named[:, :, None, None] + named[:, None, :, None]
        logits, index = logits.flatten(1).topk(6 * count)
        relation, sides = index % relations, (index // relations // count, index // relations % count)
        spans = [(scores.first.gather(1, side), scores.last.gather(1, side)) for side in sides]

        # Of triples that differ only in where their names begin and end, the best stays.
        rank = torch.arange(6 * count, device=logits.device)
        beaten = (rank[:, None] > rank) & (relation[:, :, None] == relation[:, None])
        for first, last in spans:
            beaten = beaten & (first[:, :, None] <= last[:, None]) & (last[:, :, None] >= first[:, None])
        logits = logits + BEATEN * (beaten.float().sum(-1) > 0).float()

        subject, obj = (pick(scores.types, side) for side in sides)
        both = ((subject[..., None] + obj[:, :, None]).flatten(2) + self.misfit[relation]).argmax(-1)
        types = len(self.shape.types)
        return logits, torch.stack([*spans[0], both // types, *spans[1], both % types, relation], -1)
