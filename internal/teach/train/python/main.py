"""Trains a reader: main.py FOLDER, where FOLDER/training/job.json is the job. Progress goes out as JSON Lines."""

import hashlib
import json
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers
from augment import Augmenter
from batches import Batcher
from export import export, quantise, runner, smooth
from fit import Schedule, fit
from job import Job, Refusal, read_job, report
from measure import Measure, measure
from model import Reader, Shape
from texts import Example, count_tokens, label, token_span, windows
from tokenizers import Tokenizer
from torch import Tensor

FORMAT = 1
# Quantising may cost this much expected F1 on the held-out texts.
QUANTISING_LOSS = 0.01


def load(name: str, tokenizer_file: Path) -> tuple[Any, Batcher]:
    try:
        pretrained = transformers.AutoTokenizer.from_pretrained(name)
        encoder = transformers.AutoModel.from_pretrained(name, dtype=torch.float32)
    except (OSError, ValueError) as error:
        raise Refusal(f"cannot load the encoder {name}: {error}") from error
    tokenizer = Tokenizer.from_str(pretrained.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    if pretrained.pad_token_id is None or tokenizer.encode("a").special_tokens_mask != [1, 0, 1]:
        raise Refusal(f"{name} is not an encoder of BERT's or RoBERTa's kind; choose another with --encoder")
    tokenizer.save(str(tokenizer_file), pretty=False)
    tokenizer.encode_special_tokens = True
    return encoder, Batcher(tokenizer, pretrained.pad_token_id)


def nearly_all(values: list[int], least: int, most: int) -> int:
    """Returns the 99th percentile, within limits."""
    return min(max(sorted(values)[len(values) * 99 // 100], least), most)


def study(job: Job, tokenizer: Any) -> tuple[list[Example], Shape]:
    window = nearly_all([count_tokens(tokenizer, "".join(text.sentences)) for text in job.training], 64, 256)
    examples = [label(w, text.triples) for text in job.training for w in windows(tokenizer, text, window)]
    arguments = {(r, e.names[s].type, e.names[o].type) for e in examples for s, r, o in e.facts}
    if not arguments:
        raise Refusal("no training text has both names of any of its triples within a few sentences")
    arguments |= {(r, o, s) for r, s, o in arguments if r in job.symmetric}
    mentions = [(tokenizer.encode(e.text).offsets, [m for name in e.names for m in name.mentions]) for e in examples]
    spans = [token_span(offsets, mention) for offsets, some in mentions for mention in some]
    return examples, Shape(
        relations=sorted({relation for relation, _, _ in arguments}),
        types=sorted({"", *(name.type for e in examples for name in e.names)}),
        symmetric=job.symmetric,
        arguments=arguments,
        window=window,
        width=nearly_all([last - first + 4 for first, last in filter(None, spans)], 16, 32),
        spans=nearly_all([2 * len(some) + 6 for _, some in mentions], 16, 40),
    )


def plan(job: Job, tokens: int) -> Schedule:
    """More text needs fewer passes, and bears larger batches."""
    epochs = job.epochs or min(max(round(10 * (36_000 / tokens) ** 0.5), 3), 30)
    return Schedule(epochs, batch_tokens=min(max(tokens // 800, 200), 2000))


def write_manifest(folder: Path, job: Job, shape: Shape, pad_id: int, kept: Measure, **more: object) -> None:
    digest = hashlib.sha256(repr(kept).encode())
    for name in ("model.onnx", "tokenizer.json"):
        digest.update((folder / name).read_bytes())
    manifest = {
        "format": FORMAT,
        "id": digest.hexdigest(),
        "recipe": job.recipe,
        "encoder": job.encoder,
        "window": shape.window,
        "pad_id": pad_id,
        "relations": shape.relations,
        "types": shape.types,
        "calibration": {"scale": kept.scale, "shift": kept.shift},
        "threshold": kept.threshold,
        "held_out": asdict(kept.score),
        **more,
        "schema": job.schema,
    }
    draft = folder / "training" / "reader.json"
    draft.write_text(json.dumps(manifest, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")
    draft.replace(folder / "reader.json")


def train(folder: Path) -> None:
    work = folder / "training"
    job = read_job(work / "job.json")
    torch.manual_seed(0)
    encoder, batcher = load(job.encoder, folder / "tokenizer.json")
    examples, shape = study(job, batcher.tokenizer)
    length = partial(count_tokens, batcher.tokenizer)
    schedule = plan(job, sum(length(example.text) for example in examples))
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    device = accelerator or torch.device("cpu")
    report("start", device=device.type, epochs=schedule.epochs)

    model = Reader(encoder, shape).to(device).eval()
    sample = batcher.pad([batcher.tokenizer.encode(e.text) for e in examples[:: 1 + len(examples) // 16]])
    with torch.no_grad():
        ids, mask = (tensor.to(device) for tensor in sample)
        model.standardise(model.encode(ids, mask)[mask.bool()])

    def run(ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        with torch.no_grad():
            logits, triples = model(ids.to(device), mask.to(device))
        return logits, triples

    held_out = partial(measure, batcher=batcher, shape=shape, texts=job.held_out)
    augmenter = Augmenter(examples, length, shape.window)
    fit(model, batcher, augmenter, schedule, work / "checkpoint.pt", lambda: held_out(run).score.f1)

    report("export")
    whole, small = work / "float32.onnx", work / "int8.onnx"
    smooth(model.cpu(), *sample)
    export(model, batcher.pad([batcher.tokenizer.encode(text) for text in ("a", "a b c d")]), whole)
    kept = exact = held_out(runner(whole))
    for wholly in (True, False):
        quantise(whole, small, wholly)
        rounded = held_out(runner(small))
        if exact.expected_f1(rounded) >= exact.expected_f1(exact) - QUANTISING_LOSS:
            kept = rounded
            break
    quantised = kept is not exact
    (small if quantised else whole).replace(folder / "model.onnx")
    write_manifest(
        folder, job, shape, batcher.pad_id, kept, epochs=schedule.epochs, quantised=quantised, float_f1=exact.score.f1
    )


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        train(Path(sys.argv[1]))
    except Refusal as refusal:
        report("refusal", message=str(refusal))
        sys.exit(1)
