- name: an error with status 200
  rule: matches-body
  requests: [{url: /api/orders/9, status: 200, response_body: '{"error":"no such order"}'}]
  expect: [reports an error with status 200]

- name: a right refusal, an answer to a question, GraphQL and a 429
  rule: matches-body
  requests:
    - {url: /api/orders/9, status: 404, response_body: '{"error":"no such order"}'}
    - {url: /api/coupons/x, status: 200, response_body: '{"valid":false}'}
    - {url: /graphql, method: POST, status: 200, response_body: '{"errors":[{"message":"no"}]}'}
    - {url: /api/orders, status: 429, response_body: '{"success":true}'}
  expect: []

- name: a wrong request that is taken, and one that is refused
  rule: rejected
  operation: {method: POST, route: /api/notes, url: /api/notes}
  actions:
    - {do: request, requests: [{url: /api/notes, method: POST, status: 201, response_body: '{"id":1}'}]}
    - {do: request, requests: [{url: /api/notes, method: POST, status: 422}]}
  expectations:
    - {kind: rejected, at: 1, description: a title is required}
    - {kind: rejected, at: 2, description: a body is required}
  expect: [although a title is required]

- name: a 200 for a record that does not exist
  rule: not-found
  operation: &note {method: GET, route: "/api/notes/{id}", url: /api/notes/9}
  actions: [{do: request, requests: [{url: /api/notes/9, status: 200, response_body: '{}'}]}]
  expectations: [{kind: absent}]
  expect: [for a record that does not exist]

- name: a 404 for a record that does not exist
  rule: not-found
  operation: *note
  actions: [{do: request, requests: [{url: /api/notes/9, status: 404}]}]
  expectations: [{kind: absent}]
  expect: []

- name: a 401 for a session that works elsewhere
  rule: forbidden
  identity: as
  contract: &secured
    openapi: 3.0.0
    components: {securitySchemes: {token: {type: http, scheme: bearer}}}
    paths:
      /api/notes: {get: {security: [{token: []}], responses: {"200": {description: the notes}}}}
      /api/reports: {get: {security: [{token: []}], responses: {"200": {description: the reports}}}}
  requests: [{url: /api/notes, status: 200}, {url: /api/reports, status: 401}]
  expect: [answers a signed-in user with 401]

- name: a 403 for a missing right
  rule: forbidden
  identity: as
  contract: *secured
  requests: [{url: /api/notes, status: 200}, {url: /api/reports, status: 403}]
  expect: []
