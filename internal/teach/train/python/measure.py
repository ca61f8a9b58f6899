"""Reads the held-out texts, and fits confidence and the threshold to the result."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field

import torch
from batches import Batcher
from job import Text
from model import BEATEN, IMPOSSIBLE, Shape
from texts import windows
from torch import Tensor
from torch.nn import functional as F

Run = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]
Key = tuple[int, str, str, str]


@dataclass(frozen=True)
class Score:
    texts: int
    gold: int
    predicted: int
    correct: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Measure:
    """Confidence is sigmoid(scale * logit + shift)."""

    scale: float
    shift: float
    threshold: float
    score: Score
    kept: set[Key] = field(repr=False)
    confidences: dict[Key, float] = field(repr=False)  # of every candidate, beaten ones too

    def expected_f1(self, reader: "Measure") -> float:
        """Scores a reader's triples with this one's confidences in place of the labels.

        On a few texts, chance moves F1 by more than quantising does. Here a triple on the threshold costs nothing
        either way, nor does a near tie over where a name ends, and one that is plainly right or wrong counts in full.
        """
        right = math.fsum(self.confidences.get(k, 0) for k in reader.kept)
        return 2 * right / max(1, len(reader.kept) + self.score.gold)


def plain(name: str) -> str:
    """Drops case and the spacing around punctuation, as `relata eval` does."""
    return re.sub(r" (?=\W)|(?<=\W) ", "", name.strip().lower())


def measure(run: Run, batcher: Batcher, shape: Shape, texts: list[Text]) -> Measure:
    def key(text: int, subject: str, relation: str, obj: str) -> Key:
        names = [plain(subject), plain(obj)]
        subject, obj = sorted(names) if relation in shape.symmetric else names
        return text, subject, relation, obj

    tokenizer, found, beaten = batcher.tokenizer, dict[Key, float](), dict[Key, float]()
    parts = [
        (i, w, tokenizer.encode(w)) for i, text in enumerate(texts) for w in windows(tokenizer, text, shape.window)
    ]
    parts.sort(key=lambda part: len(part[2].ids))
    for start in range(0, len(parts), 4):
        batch = parts[start : start + 4]
        logits, triples = run(*batcher.pad([encoding for _, _, encoding in batch]))
        for (i, words, encoding), scores, rows in zip(batch, logits.tolist(), triples.tolist(), strict=True):
            offsets = encoding.offsets
            for logit, row in zip(scores, rows, strict=True):
                subject, obj = (words[offsets[row[at]][0] : offsets[row[at + 1]][1]] for at in (0, 3))
                if logit > (IMPOSSIBLE + BEATEN) / 2 and plain(subject) != plain(obj):
                    k = key(i, subject, shape.relations[row[6]], obj)
                    best, own = (found, logit) if logit > BEATEN / 2 else (beaten, logit - BEATEN)
                    best[k] = max(own, best.get(k, own))
    gold = {key(i, t.subject, t.predicate, t.object) for i, text in enumerate(texts) for t in text.triples}
    # The long tail of hopeless candidates would bend the fit where it matters.
    ranked = sorted(((logit, k in gold) for k, logit in found.items()), reverse=True)[: 3 * len(gold)]
    scale, shift = calibrate(ranked)

    def score(threshold: float) -> Score:
        kept = [right for logit, right in ranked if scale * logit + shift >= math.log(threshold / (1 - threshold))]
        right, given, wanted = sum(kept), len(kept), len(gold)
        shares = right / max(1, given), right / max(1, wanted), 2 * right / max(1, given + wanted)
        return Score(len(texts), wanted, given, right, *shares)

    # With calibrated confidence, F1 peaks at a threshold of half its value, which is steadier than a search.
    threshold = max(0.25, score(0.35).f1 / 2)
    every = beaten | found
    confidences = dict(zip(every, torch.sigmoid(scale * torch.tensor([*every.values()]) + shift).tolist(), strict=True))
    kept = {k for k in found if confidences[k] >= threshold}
    return Measure(scale, shift, threshold, score(threshold), kept, confidences)


def calibrate(ranked: list[tuple[float, bool]]) -> tuple[float, float]:
    """Platt scaling. A weak prior keeps it sane when the texts are few."""
    logits, right = torch.tensor(ranked, dtype=torch.float64).reshape(-1, 2).T
    line = torch.zeros(2, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([line], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        fitted = line[0].exp() * logits + line[1]
        total = F.binary_cross_entropy_with_logits(fitted, right, reduction="sum") + line.square().sum() / 10
        total.backward()
        return total

    optimiser.step(loss)
    return math.exp(line[0].item()), line[1].item()
