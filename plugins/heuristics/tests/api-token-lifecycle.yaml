- name: someone's record
  identity: as
  operation: {method: GET, route: "/orders/{id}", url: /orders/7, source: contract, secured: true, proven: true}
  expect: [never issued]

- name: the login, where odd input could lock an account
  identity: as
  operation: {method: POST, route: /login, url: /login, source: contract, body: {password: a}, parameters: [{name: password, place: body, value: a}]}
  expect: []
