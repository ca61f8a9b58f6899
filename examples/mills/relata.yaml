# Paths are relative to this file. docs/settings.md lists every key.
schema: schema.yaml
samples: samples.jsonl
guidelines: guidelines.md

geo:
  gazetteer: places.csv

extract:
  # One call a chunk suits a small local model. With a strong one, remove these two lines.
  strategy: direct
  concurrency: 1
