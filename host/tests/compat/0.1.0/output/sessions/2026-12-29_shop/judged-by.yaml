format: 1
name: shop
started_ms: 1798575653803
charter:
  target: http://127.0.0.1:47310/products/1
  oracles:
  - arithmetic
  - http-error
  tours: []
  heuristics:
  - inverse
  - api-method
  endpoints: []
  lexicon: {}
  api_base: http://127.0.0.1:47310/api
  contract: /api/openapi.json
  origins: []
  out_of_bounds:
  - url: /checkout
  writes: null
  insecure: false
usernames:
  as: customer@example.test
policy_name: policy.yaml
policy:
  oracles:
    spelling: off
  known_false_positives:
  - oracle: dead-control
    match: quantity
    reason: the stepper is being replaced
plugins: []
