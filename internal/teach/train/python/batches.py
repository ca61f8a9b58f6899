"""Turns examples into tensors, and scores into a loss."""

from dataclasses import dataclass
from random import Random
from typing import Any

import torch
from model import IMPOSSIBLE, Reader
from texts import MAX_TOKENS, Example, count_tokens, token_span
from torch import Tensor
from torch.nn import functional as F


@dataclass(frozen=True)
class Batcher:
    tokenizer: Any
    pad_id: int

    def pad(self, encodings: list[Any]) -> tuple[Tensor, Tensor]:
        """Returns the ids and the attention mask."""
        lengths = torch.tensor([len(e.ids) for e in encodings])
        longest = int(lengths.max())
        ids = torch.tensor([e.ids + [self.pad_id] * (longest - len(e.ids)) for e in encodings])
        return ids, (torch.arange(longest) < lengths[:, None]).long()

    def group(self, examples: list[Example], tokens: int, random: Random) -> list[list[Example]]:
        """Makes batches of about so many tokens, each from examples of one length, so that little is padding."""
        sized = [(count_tokens(self.tokenizer, example.text), example) for example in examples]
        sized.sort(key=lambda pair: pair[0] * random.uniform(0.97, 1.03))
        groups: list[list[Example]] = [[]]
        for length, example in sized:
            if length > MAX_TOKENS:
                continue  # a swapped name has made it too long
            if groups[-1] and (len(groups[-1]) + 0.5) * length > tokens:
                groups.append([])
            groups[-1].append(example)
        random.shuffle(groups)
        return groups

    def loss(self, model: Reader, batch: list[Example]) -> Tensor:
        shape, device = model.shape, model.centre.device
        encodings = [self.tokenizer.encode(example.text) for example in batch]
        ids, mask = (tensor.to(device) for tensor in self.pad(encodings))
        # For every span, the name that it mentions and that name's type; -1 for none.
        labels = torch.full((2, len(batch), ids.shape[1] * shape.width), -1)
        for row, (example, encoding) in enumerate(zip(batch, encodings, strict=True)):
            for i, name in enumerate(example.names):
                for first, last in filter(None, (token_span(encoding.offsets, m) for m in name.mentions)):
                    if last - first < shape.width:
                        kind = shape.types.index(name.type) or -1
                        labels[:, row, first * shape.width + last - first] = torch.tensor([i, kind])
        names, types = labels.to(device)
        gold = (names >= 0).float()
        scores = model.score(ids, mask, gold)
        names, types = names.gather(1, scores.chosen), types.gather(1, scores.chosen)
        loss = F.binary_cross_entropy_with_logits(scores.spans, gold, reduction="sum")
        loss = loss + 0.5 * F.cross_entropy(scores.types.transpose(1, 2), types, ignore_index=-1, reduction="sum")

        # The labels do not say which mentions of its names state a fact, so any pair of them may.
        stated = torch.zeros_like(scores.pairs, dtype=torch.bool)
        for row, example in enumerate(batch):
            for subject, predicate, obj in example.facts:
                relation = shape.relations.index(predicate)
                logits = scores.pairs[row, :, :, relation]
                places = (names[row, :, None] == subject) & (names[row] == obj)
                places = (places | places.T if predicate in shape.symmetric else places) & (logits > IMPOSSIBLE)
                if places.any():
                    stated[row, :, :, relation] |= places
                    loss = loss + 2 * F.softplus(-logits[places].logsumexp(0))
        return loss + F.softplus(scores.pairs.masked_fill(stated, IMPOSSIBLE)).sum()
