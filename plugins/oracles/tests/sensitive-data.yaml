- name: a password in a record, and a hash under any name
  rule: no-secrets
  requests:
    - {url: /me, status: 200, response_body: '{"id":1,"password":"***"}'}
    - {url: /team, status: 200, response_body: '[{"digest":"$2y$10$abcdefgh"}]'}
  expect: [returns "password", returns "digest"]

- name: translations, a blanked value and a refusal
  rule: no-secrets
  requests:
    - {url: /en.json, status: 200, response_body: '{"id":"ID","email":"Email","password":"***"}'}
    - {url: /me, status: 200, response_body: '{"id":1,"password":"********"}'}
    - {url: /me, status: 422, response_body: '{"id":1,"password":"too short"}'}
  expect: []
