"""What Go asks for, and how it is told of progress."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any


class Refusal(Exception):
    """A failure whose message is enough for the user."""


@dataclass(frozen=True)
class Triple:
    subject: str
    predicate: str
    object: str
    subject_type: str = ""
    object_type: str = ""


@dataclass(frozen=True)
class Text:
    """A labelled text. Its sentences keep the space that follows them."""

    sentences: list[str]
    triples: list[Triple]


@dataclass(frozen=True)
class Job:
    recipe: str
    encoder: str
    epochs: int  # 0 leaves it to the trainer
    schema: dict[str, Any]
    training: list[Text]
    held_out: list[Text]

    @property
    def symmetric(self) -> set[str]:
        return {relation["name"] for relation in self.schema["relations"] if relation.get("symmetric")}


def read_job(path: Path) -> Job:
    fields = json.loads(path.read_text(encoding="utf-8"))
    for part in ("training", "held_out"):
        fields[part] = [Text(text["sentences"], [Triple(**t) for t in text["triples"]]) for text in fields[part]]
    return Job(**fields)


def report(stage: str, **fields: object) -> None:
    print(json.dumps({"stage": stage, **fields}), flush=True)
