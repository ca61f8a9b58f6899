"""Records what Hugging Face's tokenizers library makes of some texts, for the Go test to match.

    python record.py [--whole] TEXTS.json FOLDER NAME=tokenizer.json ...

It writes NAME.tokenizer.json and NAME.want.jsonl into the folder. Without --whole, the vocabulary is first cut down to
what could bear on the texts.
"""

import argparse
import json
from itertools import accumulate
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer


def load(spec: dict[str, Any]) -> Tokenizer:
    tokenizer = Tokenizer.from_str(json.dumps({**spec, "truncation": None, "padding": None}))
    tokenizer.encode_special_tokens = True
    return tokenizer


def shrink(spec: dict[str, Any], texts: list[str]) -> None:
    """Keeps the tokens that are part of some word, so that the wrong choices are all still there to be made."""
    tokenizer, model = load(spec), spec["model"]
    normal = [tokenizer.normalizer.normalize_str(text) if tokenizer.normalizer else text for text in texts]
    words = "\n".join(word for text in normal for word, _ in tokenizer.pre_tokenizer.pre_tokenize_str(text))
    special = [token["content"] for token in spec["added_tokens"]]

    def needed(token: str) -> bool:
        return token in special or token.removeprefix("##") in words or ("merges" in model and len(token) == 1)

    if isinstance(model["vocab"], list):
        # The least likely piece sets the score of an unknown character.
        rarest = min(model["vocab"], key=lambda entry: entry[1])
        model["vocab"] = [entry for entry in model["vocab"] if needed(entry[0]) or entry == rarest]
    else:
        model["vocab"] = {token: number for token, number in model["vocab"].items() if needed(token)}
    if "merges" in model:
        model["merges"] = [pair for pair in model["merges"] if "".join(pair).replace(" ", "") in model["vocab"]]


def record(tokenizer: Tokenizer, text: str) -> str:
    at = [0, *accumulate(len(character.encode()) for character in text)]
    encoding = tokenizer.encode(text)
    offsets = [[at[start], at[end]] for start, end in encoding.offsets[1:-1]]
    return json.dumps({"text": text, "input": encoding.ids, "offsets": offsets}, separators=(",", ":")) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whole", action="store_true")
    parser.add_argument("texts", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("tokenizers", nargs="+")
    options = parser.parse_args()
    texts = json.loads(options.texts.read_bytes())
    for argument in options.tokenizers:
        name, path = argument.split("=", 1)
        spec = json.loads(Path(path).read_bytes())
        if not options.whole:
            shrink(spec, texts)
        tokenizer = load(spec)
        (options.folder / f"{name}.tokenizer.json").write_text(json.dumps(spec, separators=(",", ":")) + "\n")
        (options.folder / f"{name}.want.jsonl").write_text("".join(record(tokenizer, text) for text in texts))


if __name__ == "__main__":
    main()
