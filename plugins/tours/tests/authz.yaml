- name: a page with a link to what is ours
  identity: as
  html: <a href=/orders>Orders</a><a href=/about>About</a>
  expect: [ask as each identity, open "Orders"]
  expect_no: [About]

- name: an operation
  identity: as
  operation: {method: GET, route: "/orders/{id}", url: /orders/7}
  expect: [ask as each identity, ask for the next id]
