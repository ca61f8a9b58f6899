"""Writes a tiny BERT with random weights: encoder.py FOLDER WORD..."""

import sys

import torch
from transformers import BertConfig, BertModel, BertTokenizer

folder, *words = sys.argv[1:]
vocabulary = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])
BertTokenizer(vocab={word: i for i, word in enumerate(vocabulary)}, do_lower_case=False).save_pretrained(folder)
torch.manual_seed(0)
sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
BertModel(BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(folder)
