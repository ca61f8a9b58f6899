relations:
  runs: {single: true}
  is in: {}
  supplies: {}
  founded: {object: date}
