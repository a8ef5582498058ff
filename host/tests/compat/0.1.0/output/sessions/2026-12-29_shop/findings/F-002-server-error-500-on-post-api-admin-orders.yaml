format: 1
id: F-002
title: Server error 500 on POST /api/admin/orders
status: fail
oracle: http-error
oracle_detail: the app's own requests succeed
where: http://127.0.0.1:47310/api/admin/orders
expected: a successful response
actual: POST /api/admin/orders 500
facts:
- POST http://127.0.0.1:47310/api/admin/orders answered 500
evidence:
- output/evidence/20261229-shop/requests.jsonl
- output/evidence/20261229-shop/repro.sh
confidence: 0.99
factors:
- name: strength of the oracle's evidence
  value: 0.9
- name: the oracle is named by the charter or the policy
  value: 0.2
- name: held at rest, and showed again in 2 replay(s)
  value: 0.02
verdict: bug
category: product-bug
area: server-error
fingerprint: 5713798377560af3
new: true
occurrences: 1
step: 8
reproduced: 3/3
identity: as
symptom:
  kind: request
  value: POST /api/admin/orders 500
  target: null
repro:
- do: request
  request:
    method: GET
    url: http://127.0.0.1:47310/api/admin/orders
    as: as
- do: request
  request:
    method: POST
    url: http://127.0.0.1:47310/api/admin/orders
    as: as
    body: '{}'
probe:
  lens: api-method
  intent: provoke
  identity: as
  actions: 2
  expectations:
  - kind: rejected
    description: POST is not in the contract
    since: 0
    at: null
    target: null
    value: ''
    extra:
    - - basis
      - convention
  operation:
    method: GET
    route: /api/admin/orders
    source: contract
    secured: true
    url: http://127.0.0.1:47310/api/admin/orders
    body: null
    guessed: false
    parameters: []
    proven: false
session: output/sessions/2026-12-29_shop
charter: shop.yaml
