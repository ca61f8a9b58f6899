# Paths are relative to this file. docs/settings.md lists every key.
schema: schema.yaml
samples: samples.jsonl
guidelines: guidelines.md

geo:
  gazetteer: places.csv
