- name: a write
  identity: as
  operation: {method: POST, route: /notes, url: /notes, source: contract, body: {title: a}, parameters: [{name: title, place: body, required: true, value: a}]}
  expect: [the wrong Content-Type]

- name: the login, where odd input could lock an account
  identity: as
  operation: {method: POST, route: /login, url: /login, source: contract, body: {password: a}, parameters: [{name: password, place: body, value: a}]}
  expect: []
