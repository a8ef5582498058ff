- name: a PUT that adds
  rule: same-answer
  operation: &put {method: PUT, route: "/lines/{id}", url: /lines/1}
  actions:
    - {do: request, requests: [{url: /lines/1, method: PUT, status: 200, response_body: '{"quantity":2}'}]}
    - {do: request, requests: [{url: /lines/1, method: PUT, status: 200, response_body: '{"quantity":4}'}]}
  expectations: &same [{kind: same-answer, since: 1}]
  expect: [gives another "quantity"]

- name: a time and an order that differ
  rule: same-answer
  operation: *put
  actions:
    - {do: request, requests: [{url: /lines/1, status: 200, response_body: '{"updated":1,"tags":["a","b"]}'}]}
    - {do: request, requests: [{url: /lines/1, status: 200, response_body: '{"updated":2,"tags":["b","a"]}'}]}
  expectations: *same
  expect: []

- name: two records with one id
  rule: distinct-ids
  operation: &post {method: POST, route: /notes, url: /notes}
  actions:
    - {do: request, requests: [{url: /notes, method: POST, status: 201, response_body: '{"id":1}'}]}
    - do: request
      requests: &racing
        - {url: /notes, method: POST, status: 201, request_body: a, response_body: '{"id":2}'}
        - {url: /notes, method: POST, status: 201, request_body: b, response_body: '{"id":2}'}
  expectations: [{kind: distinct}]
  expect: [gives one id to two records]

- name: the id of their container
  rule: distinct-ids
  operation: *post
  actions:
    - {do: request, requests: [{url: /notes, method: POST, status: 201, response_body: '{"id":2}'}]}
    - {do: request, requests: *racing}
  expectations: [{kind: distinct}]
  expect: []
