# The charter of `explore demo`. To run it yourself, start `explore demo --serve --port 7200` and set EXPLORE_PASSWORD.
goal: Buy something, and find bugs in the amounts along the way
target: http://127.0.0.1:7200/
scope: [product page, cart, checkout, shipping, payment, order confirmation]
oracles:
  - "Amounts add up: price × quantity = line total, and subtotal + shipping − discount = total"
  - Normal use logs no console error
out_of_bounds:
  - Stay out of the admin area
  - Do not change or delete other customers' data
test_account: customer@example.test
max_steps: 25
