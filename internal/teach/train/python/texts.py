"""Cuts texts into windows, and finds their triples' names in them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from job import Text, Triple

Span = tuple[int, int]  # characters; the end is exclusive
Fact = tuple[int, str, int]  # two indexes of names, and the relation between them

MAX_TOKENS = 512
# Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean, in which a name need not end where a word does.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff\uac00-\ud7af\uf900-\uffef\U00020000-\U0003ffff"
LETTER = f"[^\\W{UNSPACED}]"
INSIDE_WORD = re.compile(f"(?<={LETTER})(?={LETTER})")


@dataclass(frozen=True)
class Name:
    type: str
    mentions: list[Span]


@dataclass(frozen=True)
class Example:
    text: str
    names: list[Name]
    facts: list[Fact]

    def written(self, name: int) -> str:
        start, end = self.names[name].mentions[0]
        return self.text[start:end]


def count_tokens(tokenizer: Any, text: str) -> int:
    return len(tokenizer.encode(text).ids)


def windows(tokenizer: Any, text: Text, size: int) -> Iterator[str]:
    """Yields runs of sentences that fit in size tokens and overlap by one, as the reader in Go takes them."""

    def run(first: int, last: int) -> str:
        return "".join(text.sentences[first : last + 1]).strip()

    def fits(first: int, last: int) -> bool:
        return last < len(text.sentences) and count_tokens(tokenizer, run(first, last)) <= size

    first = 0
    while first < len(text.sentences):
        last = first
        while fits(first, last + 1):
            last += 1
        yield from pieces(tokenizer, run(first, last))
        first = last if last > first and fits(last, last + 1) else last + 1


def pieces(tokenizer: Any, text: str) -> list[str]:
    """Cuts a sentence that no encoder could take whole. A piece may gain a few tokens at its cut ends."""
    offsets = tokenizer.encode(text).offsets
    if len(offsets) <= MAX_TOKENS:
        return [text]
    cuts = [start for start, _ in offsets[1 : -1 : MAX_TOKENS - 16]]
    return [text[start:end].strip() for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def find(text: str, name: str) -> list[Span]:
    """Returns a name's places: whole words as spelt, or else in any case, or else within words."""
    exact = [m.span() for m in re.finditer(re.escape(name), text)]

    def whole(spans: list[Span]) -> list[Span]:
        return [span for span in spans if not any(INSIDE_WORD.match(text, edge) for edge in span)]

    return whole(exact) or whole([m.span() for m in re.finditer(re.escape(name), text, re.IGNORECASE)]) or exact


def label(text: str, triples: list[Triple]) -> Example:
    """Keeps the triples whose two names the text has."""
    places = {name: find(text, name) for t in triples for name in (t.subject, t.object)}
    triples = [t for t in triples if places[t.subject] and places[t.object] and t.subject != t.object]
    types = {name: kind for t in triples for name, kind in ((t.subject, t.subject_type), (t.object, t.object_type))}
    spans = [span for name in types for span in places[name]]

    def free(span: Span) -> bool:
        return not any(other != span and other[0] <= span[0] and span[1] <= other[1] for other in spans)

    index = {name: i for i, name in enumerate(types)}
    names = [Name(kind, list(filter(free, places[name])) or places[name]) for name, kind in types.items()]
    return Example(text, names, sorted({(index[t.subject], t.predicate, index[t.object]) for t in triples}))


def token_span(offsets: list[Span], span: Span) -> Span | None:
    """Returns the first and the last token that a span touches."""
    touched = [i for i, (start, end) in enumerate(offsets) if start < span[1] and end > span[0]]
    return (touched[0], touched[-1]) if touched else None
