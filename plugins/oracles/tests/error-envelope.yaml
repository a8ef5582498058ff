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
