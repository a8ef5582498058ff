- name: an order
  identity: as
  url: /orders/7
  html: <h1>Order 7</h1><button>Sign out</button>
  expect: [ask as each identity, ask for the next id, "sign out, then go back"]

- name: a product
  identity: as
  url: /products/7
  html: <h1>Mug</h1>
  expect: []
