"""Writes, in the current folder, the files that scripts/recall derives from a multi-hop set."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def read(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def write(name: str, rows: Iterable[Row]) -> None:
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def sample(text: str, triples: list[list[str]]) -> Row:
    whole = [triple for triple in triples if len(triple) == 3 and all(str(part).strip() for part in triple)]
    facts = [
        {"subject": str(s), "subject_type": "Thing", "predicate": str(p), "object": str(o), "object_type": "Thing"}
        for s, p, o in whole
    ]
    return {"text": text, "spo_list": facts}


def main(data: Path) -> None:
    texts = {row["id"]: row["text"] for row in read(data / "passages.jsonl")}
    write("untitled.jsonl", ({"id": key, "text": text.split("\n\n", 1)[-1]} for key, text in texts.items()))
    # Without their answers, the questions are only searched for.
    questions = read(data / "questions.jsonl")
    write("questions.jsonl", ({"question": q["question"], "documents": q["documents"]} for q in questions))
    if (recorded := data / "recorded-triples.jsonl").exists():
        write("samples.jsonl", (sample(texts[row["id"]], row["triples"]) for row in read(recorded)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
