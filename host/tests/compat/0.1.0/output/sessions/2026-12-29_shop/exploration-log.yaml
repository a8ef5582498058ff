format: 1
charter: shop.yaml
project: null
target: http://127.0.0.1:47310/products/1
goal: Find bugs in the cart's amounts and in the products' API
seed: 1
started: 2026-12-29T20:20:53+00:00
policy: policy.yaml
writes: own
plugins:
- id: feature
  version: 0.1.0
  origin: built-in
  sha256: db9912693fa43acbb7dad07b9015d67d5262b7f1c0a0022689d46f129dc11550
- id: data
  version: 0.1.0
  origin: built-in
  sha256: db9912693fa43acbb7dad07b9015d67d5262b7f1c0a0022689d46f129dc11550
- id: error
  version: 0.1.0
  origin: built-in
  sha256: db9912693fa43acbb7dad07b9015d67d5262b7f1c0a0022689d46f129dc11550
- id: configuration
  version: 0.1.0
  origin: built-in
  sha256: db9912693fa43acbb7dad07b9015d67d5262b7f1c0a0022689d46f129dc11550
- id: money
  version: 0.1.0
  origin: built-in
  sha256: db9912693fa43acbb7dad07b9015d67d5262b7f1c0a0022689d46f129dc11550
- id: back-alley
  version: 0.1.0
  origin: built-in
  sha256: db9912693fa43acbb7dad07b9015d67d5262b7f1c0a0022689d46f129dc11550
- id: contract
  version: 0.1.0
  origin: built-in
  sha256: db9912693fa43acbb7dad07b9015d67d5262b7f1c0a0022689d46f129dc11550
- id: authz
  version: 0.1.0
  origin: built-in
  sha256: db9912693fa43acbb7dad07b9015d67d5262b7f1c0a0022689d46f129dc11550
- id: inverse
  version: 0.1.0
  origin: built-in
  sha256: 2fa5b99f2e2656afb1cee2c1550a2b1694fe4210e623c6d6e08b09ab4172e345
- id: illegal-transition
  version: 0.1.0
  origin: built-in
  sha256: 2fa5b99f2e2656afb1cee2c1550a2b1694fe4210e623c6d6e08b09ab4172e345
- id: state-combination
  version: 0.1.0
  origin: built-in
  sha256: 2fa5b99f2e2656afb1cee2c1550a2b1694fe4210e623c6d6e08b09ab4172e345
- id: repeat
  version: 0.1.0
  origin: built-in
  sha256: 2fa5b99f2e2656afb1cee2c1550a2b1694fe4210e623c6d6e08b09ab4172e345
- id: privilege
  version: 0.1.0
  origin: built-in
  sha256: 2fa5b99f2e2656afb1cee2c1550a2b1694fe4210e623c6d6e08b09ab4172e345
- id: staleness
  version: 0.1.0
  origin: built-in
  sha256: 2fa5b99f2e2656afb1cee2c1550a2b1694fe4210e623c6d6e08b09ab4172e345
- id: interruption
  version: 0.1.0
  origin: built-in
  sha256: 2fa5b99f2e2656afb1cee2c1550a2b1694fe4210e623c6d6e08b09ab4172e345
- id: api-method
  version: 0.1.0
  origin: built-in
  sha256: 2fa5b99f2e2656afb1cee2c1550a2b1694fe4210e623c6d6e08b09ab4172e345
- id: api-foreign-access
  version: 0.1.0
  origin: built-in
  sha256: 2fa5b99f2e2656afb1cee2c1550a2b1694fe4210e623c6d6e08b09ab4172e345
- id: api-fields
  version: 0.1.0
  origin: built-in
  sha256: 2fa5b99f2e2656afb1cee2c1550a2b1694fe4210e623c6d6e08b09ab4172e345
- id: api-types
  version: 0.1.0
  origin: built-in
  sha256: 2fa5b99f2e2656afb1cee2c1550a2b1694fe4210e623c6d6e08b09ab4172e345
- id: api-overexposure
  version: 0.1.0
  origin: built-in
  sha256: 2fa5b99f2e2656afb1cee2c1550a2b1694fe4210e623c6d6e08b09ab4172e345
- id: api-token-lifecycle
  version: 0.1.0
  origin: built-in
  sha256: 2fa5b99f2e2656afb1cee2c1550a2b1694fe4210e623c6d6e08b09ab4172e345
- id: api-headers
  version: 0.1.0
  origin: built-in
  sha256: 2fa5b99f2e2656afb1cee2c1550a2b1694fe4210e623c6d6e08b09ab4172e345
- id: api-ordering
  version: 0.1.0
  origin: built-in
  sha256: 2fa5b99f2e2656afb1cee2c1550a2b1694fe4210e623c6d6e08b09ab4172e345
- id: access-control
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: content-type
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: contract
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: error-envelope
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: idempotency
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: pagination
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: sensitive-data
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: status-semantics
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: api-ui
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: arithmetic
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: console-error
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: cross-view
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: dead-control
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: error-text
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: http-error
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: accessibility
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: layout
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: spelling
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: round-trip
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: rules
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: sort-filter
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: stuck
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
- id: user-expectation
  version: 0.1.0
  origin: built-in
  sha256: ccdc4e8fdce4dac626bc62bc0a3e90feb42344e2cf211ce95b433a70127ca1ec
steps:
- n: 1
  where: http://127.0.0.1:47310/products/1
  ends_at: http://127.0.0.1:47310/products/1
  identity: as
  lens: inverse
  assumption: what is added can be undone
  why: on /products/1 ("Task Lamp"), a count of 1 has a button for each direction
  action: click "Increase quantity", then "Decrease quantity"
  key: /products/{id} as | inverse | spinbutton "Quantity" | up-down
  observed: the same text as before
  actions: 3
  performed:
  - fill spinbutton "Quantity" with "2"
  - click button "Increase quantity"
  - click button "Decrease quantity"
  at_ms: 10800
  support_ms: 0
  recheck_ms: 0
  plugins_ms: 3553.9
  leads_to: []
  support:
  - signed in as `as`
- n: 2
  where: http://127.0.0.1:47310/products/1
  ends_at: http://127.0.0.1:47310/cart
  identity: as
  lens: inverse
  assumption: what is added can be undone
  why: on /products/1 ("Task Lamp"), "Add to cart" puts something in the cart, so the cart should let it go again
  action: add to the cart, then remove that line
  key: /products/{id} as | inverse | button "Add to cart" | add-remove
  observed: now at /cart ("Your cart is empty"); POST /api/cart/items → 200; DELETE /api/cart/items/1 → 200
  actions: 3
  performed:
  - click button "Add to cart"
  - click link "Cart 2"
  - click button "Remove Task Lamp"
  at_ms: 12567
  support_ms: 0
  recheck_ms: 11906
  plugins_ms: 1931.4
  leads_to:
  - F-001
  support:
  - replayed 5 action(s) in a fresh context
- n: 3
  where: http://127.0.0.1:47310/products/1
  ends_at: http://127.0.0.1:47310/cart
  identity: as
  lens: feature
  assumption: every feature works when it is used as intended
  why: on /products/1 ("Task Lamp"), "Add to cart" starts a purchase of "Task Lamp"
  action: add "Task Lamp" to the cart and open the cart
  key: /products/1 as | feature | button "Add to cart" | buy
  observed: now at /cart ("Your cart"); POST /api/cart/items → 200
  actions: 2
  performed:
  - click button "Add to cart"
  - click link "Cart 1"
  at_ms: 30512
  support_ms: 2322
  recheck_ms: 0
  plugins_ms: 1523.4
  leads_to:
  - F-001
  support:
  - went back to /products/1
- n: 4
  where: http://127.0.0.1:47310/cart
  ends_at: http://127.0.0.1:47310/cart
  identity: as
  lens: inverse
  assumption: what is added can be undone
  why: on /cart ("Your cart"), "Task Lamp" is listed with "Remove Task Lamp"
  action: remove "Task Lamp"
  key: /cart as | inverse | button "Remove Task Lamp" | delete
  observed: the page now shows "0 | Removed Task Lamp from your cart. | Your cart is empty"; DELETE /api/cart/items/1 → 200
  actions: 1
  performed:
  - click button "Remove Task Lamp"
  at_ms: 33214
  support_ms: 0
  recheck_ms: 0
  plugins_ms: 623.3
  leads_to: []
- n: 5
  where: http://127.0.0.1:47310/cart
  ends_at: http://127.0.0.1:47310/cart
  identity: as
  lens: feature
  assumption: every feature works when it is used as intended
  why: on /cart ("Your cart"), the form of "Coupon code" has 1 empty field(s) and was not submitted yet
  action: fill in Coupon code and submit with "Apply"
  key: /cart as | feature | button "Apply" | from Coupon code
  observed: 'the page now shows "That coupon code is not valid. Check it and try again."; POST /api/cart/coupon → 422; stopped early: the form did not accept "sample-uhwc" for "Coupon code"'
  actions: 2
  performed:
  - fill textbox "Coupon code" with "sample-uhwc"
  - click button "Apply"
  at_ms: 39036
  support_ms: 4775
  recheck_ms: 0
  plugins_ms: 880.5
  leads_to:
  - F-001
  support:
  - went back to /cart
  - set its data up again, in 1 leg(s)
- n: 6
  where: http://127.0.0.1:47310/cart
  ends_at: http://127.0.0.1:47310/orders
  identity: as
  lens: feature
  assumption: every feature works when it is used as intended
  why: on /cart ("Your cart"), the link "Orders" leads to /orders, which no step has opened
  action: open "Orders" (/orders)
  key: '* as | feature | /orders'
  observed: now at /orders ("Your orders")
  actions: 1
  performed:
  - click link "Orders"
  at_ms: 40629
  support_ms: 0
  recheck_ms: 0
  plugins_ms: 546.6
  leads_to: []
- n: 7
  where: http://127.0.0.1:47310/orders
  ends_at: http://127.0.0.1:47310/orders/1001
  identity: as
  lens: feature
  assumption: every feature works when it is used as intended
  why: 'on /orders ("Your orders"), the link "Order #1001" leads to /orders/1001, which no step has opened'
  action: 'open "Order #1001" (/orders/1001)'
  key: '* as | feature | /orders/1001'
  observed: 'now at /orders/1001 ("Order #1001")'
  actions: 1
  performed:
  - 'click link "Order #1001"'
  at_ms: 41904
  support_ms: 0
  recheck_ms: 0
  plugins_ms: 758.4
  leads_to: []
- n: 8
  where: http://127.0.0.1:47310/api/admin/orders
  identity: as
  lens: api-method
  assumption: clients use the documented method
  why: at GET /api/admin/orders (contract), it is not known to take POST
  action: 'send POST instead: GET /api/admin/orders'
  key: /api/admin/orders as | api-method | operation "GET /api/admin/orders" | POST
  observed: GET /api/admin/orders → 403; POST /api/admin/orders → 500
  actions: 2
  performed:
  - GET http://127.0.0.1:47310/api/admin/orders as `as`
  - POST http://127.0.0.1:47310/api/admin/orders as `as` with {}
  at_ms: 43622
  support_ms: 0
  recheck_ms: 5891
  plugins_ms: 477.3
  leads_to:
  - F-002
  support:
  - replayed 2 action(s) from another session
dropped_hypotheses:
- what: '"Increase quantity" does nothing (expected clicking "Increase quantity" has an effect)'
  why_dropped: 'the policy lists it as a known false positive: the stepper is being replaced'
  cause: known-false-positive
  category: known-issue
  oracle: dead-control
  step: 1
  fingerprint: 32fb0ac2f416b74e
- what: '"Decrease quantity" does nothing (expected clicking "Decrease quantity" has an effect)'
  why_dropped: 'the policy lists it as a known false positive: the stepper is being replaced'
  cause: known-false-positive
  category: known-issue
  oracle: dead-control
  step: 1
  fingerprint: 7c15d57d4826e83c
stop_reason:
  kind: max-steps
  detail: all 8 steps were used
coverage:
- kind: scope
  item: product page
  status: done
  detail: reached at the start, at /products/1
- kind: scope
  item: cart
  status: done
  detail: reached in step 2, at /cart
- kind: oracle
  item: arithmetic
  status: done
  detail: arithmetic checked 4 step(s)
- kind: oracle
  item: http-error
  status: done
  detail: http-error checked 9 step(s)
- kind: lens
  item: feature
  status: partial
  detail: 4 step(s), 9 left
- kind: lens
  item: inverse
  status: done
  detail: 3 step(s), none left
- kind: lens
  item: api-method
  status: partial
  detail: 1 step(s), 6 left
- kind: probe
  item: fill in Coupon code and submit with "Apply"
  status: partial
  detail: 'step 5 stopped early: the form did not accept "sample-uhwc" for "Coupon code"'
- kind: bound
  item: 'needs authorisation: writes: own sends a direct write only to make a record, or to change one of this run''s'
  status: blocked
  detail: '21 probe(s) not tried: send POST instead: GET /api/openapi.json; send PUT instead: GET /api/openapi.json; send POST instead: GET /api/session; send PUT instead: GET /api/session; send PUT instead: GET /api/products'
- kind: bound
  item: 'needs authorisation: writes: own deletes only what this run made'
  status: blocked
  detail: '15 probe(s) not tried: send DELETE instead: GET /api/openapi.json; send DELETE instead: GET /api/session; send DELETE instead: GET /api/products; send DELETE instead: GET /api/products/{id}; send DELETE instead: GET /api/cart'
- kind: bound
  item: 'out of bounds (url: /checkout)'
  status: blocked
  detail: '1 probe(s) not tried: open "Proceed to checkout" (/checkout)'
- kind: endpoint
  item: GET /api/openapi.json
  status: blocked
  detail: 'needs authorisation: writes: own sends a direct write only to make a record, or to change one of this run''s (source: contract)'
- kind: endpoint
  item: POST /api/login
  status: not-reached
  detail: 'no request was sent (source: contract)'
- kind: endpoint
  item: POST /api/logout
  status: not-reached
  detail: 'no request was sent (source: contract)'
- kind: endpoint
  item: GET /api/session
  status: partial
  detail: 'only the pages called it, and it answered 200 (source: contract)'
- kind: endpoint
  item: GET /api/products
  status: partial
  detail: 'only the pages called it, and it answered 200 (source: contract)'
- kind: endpoint
  item: GET /api/products/{id}
  status: partial
  detail: 'only the pages called it, and it answered 200 (source: contract)'
- kind: endpoint
  item: GET /api/cart
  status: partial
  detail: 'only the pages called it, and it answered 200 (source: contract)'
- kind: endpoint
  item: POST /api/cart/items
  status: partial
  detail: 'only the pages called it, and it answered 200 (source: contract)'
- kind: endpoint
  item: PATCH /api/cart/items/{id}
  status: not-reached
  detail: 'no request was sent (source: contract)'
- kind: endpoint
  item: DELETE /api/cart/items/{id}
  status: partial
  detail: 'only the pages called it, and it answered 200 (source: contract)'
- kind: endpoint
  item: POST /api/cart/coupon
  status: partial
  detail: 'only the pages called it, and it answered 422 (source: contract)'
- kind: endpoint
  item: DELETE /api/cart/coupon
  status: not-reached
  detail: 'no request was sent (source: contract)'
- kind: endpoint
  item: GET /api/orders
  status: partial
  detail: 'only the pages called it, and it answered 200 (source: contract)'
- kind: endpoint
  item: POST /api/orders
  status: not-reached
  detail: 'no request was sent (source: contract)'
- kind: endpoint
  item: GET /api/orders/{id}
  status: partial
  detail: 'only the pages called it, and it answered 200 (source: contract)'
- kind: endpoint
  item: GET /api/users/{id}
  status: blocked
  detail: 'needs authorisation: writes: own sends a direct write only to make a record, or to change one of this run''s (source: contract)'
- kind: endpoint
  item: PATCH /api/users/{id}
  status: not-reached
  detail: 'no request was sent (source: contract)'
- kind: endpoint
  item: POST /api/messages
  status: blocked
  detail: 'needs authorisation: writes: own sends a direct write only to make a record, or to change one of this run''s (source: contract)'
- kind: endpoint
  item: GET /api/admin/orders
  status: done
  detail: '1 direct request(s), answered 403 (source: contract)'
- kind: endpoint
  item: GET /api/admin/messages
  status: blocked
  detail: 'needs authorisation: writes: own sends a direct write only to make a record, or to change one of this run''s (source: contract)'
- kind: endpoint
  item: PATCH /api/admin/products/{id}
  status: not-reached
  detail: 'no request was sent (source: contract)'
- kind: endpoint
  item: POST /api/reset
  status: blocked
  detail: 'needs authorisation: writes: own deletes only what this run made (source: contract)'
