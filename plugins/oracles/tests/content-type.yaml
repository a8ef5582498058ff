- name: JSON as HTML, and HTML as JSON
  rule: matches-body
  requests:
    - {url: /api/a, status: 200, response_headers: [[content-type, text/html]], response_body: '{"a":1}'}
    - {url: /api/b, status: 200, response_headers: [[content-type, application/json]], response_body: <html>}
  expect: [sends JSON as text/html, sends markup as application/json]

- name: a stored file as plain text, and a vendor type
  rule: matches-body
  requests:
    - {url: /raw/package.json, status: 200, response_headers: [[content-type, text/plain]], response_body: '{"a":1}'}
    - {url: /api/b, status: 200, response_headers: [[content-type, application/hal+json]], response_body: '{"a":1}'}
  expect: []
