- name: a route that is only read
  contract: {openapi: 3.0.0, paths: {/notes: {get: {}}}}
  operation: {method: GET, route: /notes, url: /notes, source: contract}
  expect: [send POST instead, send DELETE instead]
  expect_no: [send GET]
