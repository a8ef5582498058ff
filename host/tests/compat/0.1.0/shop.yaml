goal: Find bugs in the cart's amounts and in the products' API
target: http://127.0.0.1:47310/products/1
api_base: /api
contract: /api/openapi.json
scope: [product page, cart]
heuristics: [inverse, api-method]
oracles: [arithmetic, http-error]
out_of_bounds: [{url: /checkout}]
auth_context:
  as: {username: env:EXPLORE_USERNAME, password: env:EXPLORE_PASSWORD}
max_steps: 8
