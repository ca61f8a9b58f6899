"""Writes the reader beside this file, whose graph follows a rule in place of training. It needs onnx and tokenizers."""

import json
from pathlib import Path

import numpy as np
from onnx import numpy_helper, parser, save
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

FOLDER = Path(__file__).parent / "reader"
NAMES = ["orlo", "tarn", "zoe", "ilse", "甲", "乙"]
# Each verb's relation and logit.
VERBS = {"supplies": (0, 3.0), "供": (0, 3.0), "serves": (0, 1.0), "visits": (0, -2.0), "owns": (1, 2.0)}
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *NAMES, *VERBS]

# Each token is a candidate: its subject is the last name before it, and its object the token after it.
GRAPH = """
<ir_version: 8, opset_import: ["": 17]>
rule (int64[b, n] input_ids, int64[b, n] attention_mask)
  => (float[b, n] logits, int64[b, n, 7] triples, float[b, n, d] last_hidden_state)
  <int64 zero = {0}, int64 one = {1}, int64[1] axis1 = {1}, int64[1] axis2 = {2}, float unused = {-1000}> {
  at = CumSum<exclusive = 1>(attention_mask, one)
  named = Gather(is_name, input_ids)
  places = Mul(at, named)
  columns = Unsqueeze(places, axis1)
  rows = Unsqueeze(at, axis2)
  before = Less(columns, rows)
  earlier = Where(before, columns, zero)
  subject = ReduceMax<axes = [2]>(earlier)
  object = Add(rows, one)
  kind = Sub(rows, rows)
  relations = Gather(relation_of, input_ids)
  relation = Unsqueeze(relations, axis2)
  triples = Concat<axis = 2>(subject, subject, kind, object, object, kind, relation)
  position = Squeeze(subject, axis2)
  found = Greater(position, zero)
  scores = Gather(logit_of, input_ids)
  logits = Where(found, scores, unused)
  last_hidden_state = Gather(state_of, input_ids)
}
"""


def write_model() -> None:
    model = parser.parse_model(GRAPH)
    # Verbs of one relation have one state, so that the model can stand in for an embedding model too.
    states = np.zeros((len(WORDS), 3), np.float32)
    for number, word in enumerate(WORDS):
        states[number, VERBS[word][0] if word in VERBS else 2] = 1 if word in VERBS else 0.001
    tables = {
        "is_name": np.array([word in NAMES for word in WORDS], np.int64),
        "relation_of": np.array([VERBS.get(word, (0, 0))[0] for word in WORDS], np.int64),
        "logit_of": np.array([VERBS.get(word, (0, -1000))[1] for word in WORDS], np.float32),
        "state_of": states,
    }
    model.graph.initializer.extend(numpy_helper.from_array(table, name) for name, table in tables.items())
    save(model, FOLDER / "model.onnx")


def write_tokenizer() -> None:
    tokenizer = Tokenizer(models.WordPiece({word: number for number, word in enumerate(WORDS)}))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.save(str(FOLDER / "tokenizer.json"), pretty=False)


def write_manifest() -> None:
    relations = ["supplies", "owns"]
    manifest = {"format": 1, "encoder": "rule", "id": "rule", "window": 16, "pad_id": 0, "threshold": 0.5}
    manifest |= {"relations": relations, "types": [""], "calibration": {"scale": 0.5, "shift": 0.25}}
    manifest |= {"schema": {"relations": [{"name": name} for name in relations]}}
    (FOLDER / "reader.json").write_text(json.dumps(manifest) + "\n")


if __name__ == "__main__":
    write_model()
    write_tokenizer()
    write_manifest()
