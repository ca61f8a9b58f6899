"""Varies the examples afresh for each epoch."""

import re
from collections import defaultdict
from collections.abc import Callable
from random import Random

from texts import UNSPACED, Example, Name, Span

# Shares of the examples.
SWAPPED, DENIED, JOINED = 0.4, 0.08, 0.2
# A clause is denied only if its names are at most this many characters apart.
MAX_GAP = 50

# Some frames affirm, so that a frame as such means nothing. None is the wording of `relata eval --checks`.
ENGLISH = (
    [
        "It is false that {}.",
        "It is not the case that {}.",
        "There is no evidence that {}.",
        "Reports that {} are wrong.",
        "The claim that {} is untrue.",
        "They denied that {}.",
        "Nobody ever found that {}.",
    ],
    ["It is true that {}.", "It is well known that {}.", "Reports that {} are right.", "They confirmed that {}."],
)
CHINESE = (
    ["{}，这不是事实。", "有人说{}，但这是假的。", "没有证据表明{}。", "{}的说法并不正确。", "他们否认{}。"],
    ["{}，这是事实。", "据记载，{}。", "{}的说法是正确的。", "他们证实{}。"],
)
HAN = re.compile("[\u4e00-\u9fff]")
NEGATIVE = re.compile(r"\b(not?|never|nor)\b|n't|[不未没非]")
AUXILIARY = re.compile(r"\b(is|are|was|were|has|have|had|will|can)\b")


def replace(example: Example, span: Span, words: str) -> Example:
    """Replaces a span, which no mention may straddle."""
    start, end = span
    shift = len(words) - (end - start)

    def move(mention: Span) -> Span:
        return mention[0] + shift * (mention[0] >= end), mention[1] + shift * (mention[1] > start)

    names = [Name(name.type, [move(mention) for mention in name.mentions]) for name in example.names]
    return Example(example.text[:start] + words + example.text[end:], names, example.facts)


def join(first: Example, second: Example) -> Example:
    lead = first.text if re.match(f"[{UNSPACED}]", first.text[-1]) else first.text + " "
    moved, count = replace(second, (0, 0), lead), len(first.names)
    facts = [(s + count, relation, o + count) for s, relation, o in second.facts]
    return Example(moved.text, first.names + moved.names, first.facts + facts)


def roles(example: Example, name: int) -> list[tuple[str, bool, str]]:
    kind = example.names[name].type
    return [(relation, name == s, kind) for s, relation, o in example.facts if name in (s, o)]


def gap(example: Example, subject: int, obj: int) -> tuple[Span, Span]:
    """Returns what lies between the nearest mentions of two names, and the clause that they bound."""
    pairs = [sorted((a, b)) for a in example.names[subject].mentions for b in example.names[obj].mentions]
    left, right = min(pairs, key=lambda pair: pair[1][0] - pair[0][1])
    return (left[1], right[0]), (left[0], right[1])


class Augmenter:
    def __init__(self, examples: list[Example], length: Callable[[str], int], window: int) -> None:
        self.examples, self.length, self.window = examples, length, window
        self.words = {word for example in examples for word in example.text.split()}
        self.players: dict[tuple[str, bool, str], list[str]] = defaultdict(list)
        for example in examples:
            for name in range(len(example.names)):
                for role in roles(example, name):
                    self.players[role].append(example.written(name))

    def epoch(self, random: Random) -> list[Example]:
        varied = [self.swap(e, random) if random.random() < SWAPPED else e for e in self.examples]
        # A long example has many facts, and so gets more denials.
        facts = [(e, fact) for e in self.examples for fact in range(len(e.facts))]
        random.shuffle(facts)
        denials = (denied for e, fact in facts if (denied := self.deny(e, fact, random)))
        wanted = round(DENIED * max(len(varied), len(facts)))
        varied += [denied for _, denied in zip(range(wanted), denials, strict=False)]
        random.shuffle(varied)
        # The reader is given several sentences at once, and must learn that nearness alone is no relation.
        count = round(JOINED * len(varied))
        joined: list[Example] = []
        for example in varied[:count]:
            if joined and self.length((both := join(joined[-1], example)).text) <= self.window:
                joined[-1] = both
            else:
                joined.append(example)
        return joined + varied[count:]

    def swap(self, example: Example, random: Random) -> Example:
        """Gives some names' places to others that play the same role, so that the wording has to decide."""
        for i in range(len(example.names)):
            own = example.names[i].mentions
            others = [m for j, name in enumerate(example.names) if j != i for m in name.mentions]
            words = random.choice(self.players[random.choice(roles(example, i))])
            tangled = any(a[0] < b[1] and b[0] < a[1] for a in own for b in others)
            if random.random() < 0.6 and not tangled and words not in example.text:
                for mention in reversed(own):
                    example = replace(example, mention, words)
        return example

    def deny(self, example: Example, fact: int, random: Random) -> Example | None:
        """Denies the clause that states a fact: from within if it has a verb to negate, or else by a frame."""
        subject, relation, obj = example.facts[fact]
        (start, end), (first, last) = gap(example, subject, obj)
        between, clause = example.text[start:end], example.text[first:last]
        crowded = any(a < end and b > start for name in example.names for a, b in name.mentions)
        if crowded or len(between) > MAX_GAP or not any(map(str.isalpha, between)) or NEGATIVE.search(between):
            return None
        negated = self.negate(between, random)
        if negated and random.random() < 0.7:
            # Any fact that reaches across the negated verb goes with it.
            kept = [f for f in example.facts if not (g := gap(example, f[0], f[2])[0])[0] <= start < g[1]]
            used = sorted({name for s, _, o in kept for name in (s, o)})
            facts = [(used.index(s), r, used.index(o)) for s, r, o in kept]
            return replace(Example(example.text, [example.names[i] for i in used], facts), (start, end), negated)
        denials, affirmations = CHINESE if HAN.search(between) else ENGLISH
        if random.random() < 0.6:
            return Example(random.choice(denials).format(clause), [], [])
        frame = random.choice(affirmations)
        shift = frame.index("{}") - first
        names = [
            Name(name.type, [(a + shift, b + shift) for a, b in name.mentions if first <= a and b <= last])
            for name in (example.names[subject], example.names[obj])
        ]
        return Example(frame.format(clause), names, [(0, relation, 1)])

    def negate(self, words: str, random: Random) -> str | None:
        if HAN.search(words):
            verb = re.search("[是由]", words)
            if not verb:
                return None
            return words[: verb.start()] + random.choice(["不是", "并非"]) + words[verb.start() :].removeprefix("是")
        if verb := AUXILIARY.search(words):
            return words[: verb.end()] + random.choice([" not", " not", " never", "n't"]) + words[verb.end() :]
        if verb := re.match(r" ([a-z]{2,}(ed|s)) ", words):
            word, auxiliary = verb[1], "did" if verb[2] == "ed" else "does"
            stems = [stem for stem in (word[:-1], word[:-2]) if stem in self.words][:1]
            choices = [f"{auxiliary}{no} {stem}" for stem in stems for no in (" not", "n't")]
            return " " + random.choice([f"never {word}", *choices]) + words[verb.end(1) :]
        return None
