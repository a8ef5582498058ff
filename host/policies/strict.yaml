# Every oracle convicts, whatever the charter names.
oracles:
  "*": fail
min_confidence: 0.7
