- name: a wrong type
  rule: value
  contract: &contract
    openapi: 3.0.0
    paths:
      /books/{id}:
        get:
          responses:
            "200":
              content:
                application/json:
                  schema:
                    type: object
                    required: [title]
                    properties: {title: {type: string}, pages: {type: integer}, isbn: {type: string, nullable: true}}
  requests: [{url: /books/1, status: 200, response_body: '{"title":"A","pages":"12"}'}]
  expect: [at /pages]

- name: a missing field
  rule: required
  contract: *contract
  requests: [{url: /books/1, status: 200, response_body: '{"pages":12}'}]
  expect: [differs from its contract]

- name: a further field, when nobody asks about those
  rule: undeclared
  contract: *contract
  requests: &further [{url: /books/1, status: 200, response_body: '{"title":"A","cost":3}'}]
  expect: []

- name: a further field, when a lens asks
  rule: undeclared
  contract: *contract
  requests: *further
  expectations: [{kind: only-declared}]
  expect: [differs from its contract]

- name: no contract
  requests: [{url: /books/1, status: 200, response_body: '{"pages":"12"}'}]
  expect: []

- name: a null that the contract does not allow
  rule: nullable
  contract: *contract
  requests: [{url: /books/1, status: 200, response_body: '{"title":"A","pages":null}'}]
  strength_below: 0.5
  expect: [at /pages]

- name: every field as declared, and a null that is allowed
  contract: *contract
  requests: [{url: /books/1, status: 200, response_body: '{"title":"A","pages":12,"isbn":null}'}]
  expect: []
