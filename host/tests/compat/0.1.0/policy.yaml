oracles: {spelling: off}
known_false_positives:
  - {oracle: dead-control, match: quantity, reason: the stepper is being replaced}
