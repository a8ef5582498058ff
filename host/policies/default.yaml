# The charter's oracles convict. With none named, each oracle's own default level holds.
min_confidence: 0.7
