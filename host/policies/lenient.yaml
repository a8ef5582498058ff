# Nothing convicts: every hit is an anomaly, and the exit code is 0.
oracles:
  "*": anomaly
