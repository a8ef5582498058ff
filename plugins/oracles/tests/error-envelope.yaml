- name: one shape with nothing in common
  rule: one-shape
  requests:
    - {url: /api/a, status: 404, response_body: '{"error":"x"}'}
    - {url: /api/b, status: 422, response_body: '{"error":"x"}'}
    - {url: /api/c, status: 404, response_body: '{"msg":"x"}'}
  expect: [different shapes]

- name: an optional field
  rule: one-shape
  requests:
    - {url: /api/a, status: 404, response_body: '{"error":"x"}'}
    - {url: /api/b, status: 422, response_body: '{"error":"x","fields":["title"]}'}
  expect: []

- name: a resolver's error with no code among those that have one
  rule: coded
  requests:
    - method: POST
      url: /graphql
      status: 200
      request_body: '{"query":"{ me { id } }"}'
      response_body: '{"errors":[{"message":"No","path":["me"],"extensions":{"code":"FORBIDDEN"}}]}'
    - &thrown
      method: POST
      url: /graphql
      status: 200
      request_body: '{"query":"{ rooms { id } }"}'
      response_body: '{"errors":[{"message":"pool is closed","path":["rooms"]}]}'
  expect: [rooms fails with no error code]

- name: an API whose errors have no codes
  rule: coded
  requests: [*thrown]
  expect: []
