- name: an order that a signed-out visitor gets
  rule: private
  identity: as
  operation: &order {method: GET, route: "/orders/{id}", url: /orders/7}
  actions:
    - &ours {do: request, requests: &record [{url: /orders/7, status: 200, response_body: '{"id":7,"street":"1 Main Street"}'}]}
    - {do: request, identity: anonymous, requests: *record}
  expectations: &private [{kind: private, since: 1}]
  expect: [A signed-out visitor can read]

- name: a 200 that holds nothing of the owner's
  rule: private
  identity: as
  operation: *order
  actions: [*ours, {do: request, identity: other, requests: [{url: /orders/7, status: 200, response_body: "{}"}]}]
  expectations: *private
  expect: []

- name: an order that another user gets, and that is not in their list
  rule: private
  identity: as
  operation: *order
  actions:
    - *ours
    - &theirs {do: request, identity: other, requests: *record}
    - {do: request, identity: other, requests: [{url: /orders, status: 200, response_body: '[{"id":8}]'}]}
  expectations: &before-the-list [{kind: private, since: 1, at: 2}]
  expect: [Another user can read]

- name: an order that is shared with them
  rule: private
  identity: as
  operation: *order
  actions: [*ours, *theirs, {do: request, identity: other, requests: [{url: /orders, status: 200, response_body: '[{"id":7}]'}]}]
  expectations: *before-the-list
  expect: []

- name: a shop's public address
  rule: private
  identity: as
  operation: {method: GET, route: "/stores/{id}", url: /stores/1}
  actions:
    - {do: request, requests: &store [{url: /stores/1, status: 200, response_body: '{"id":1,"street":"1 Main Street"}'}]}
    - {do: request, identity: anonymous, requests: *store}
  expectations: *private
  expect: []

- name: the page of an order, signed out
  rule: private
  identity: as
  url: /orders/7
  html: &page <h1>Order 7</h1><p>Two mugs</p><p>Total $20.00</p><dl><dt>Address<dd>1 Main Street</dl>
  actions: [{do: become, value: anonymous, identity: anonymous}]
  expectations: [{kind: private}]
  expect: ["A signed-out visitor can read /orders/{id}"]

- name: a page with the label that it is private
  rule: private
  identity: as
  html: <h1>Plans</h1><p>Private</p><p>First draft</p><p>Second draft</p>
  actions: &signed-out [{do: become, value: anonymous, identity: anonymous}]
  expectations: [{kind: private}]
  expect: [A signed-out visitor can read]

- name: private as a link and as an adjective
  rule: private
  identity: as
  html: <p><a href=/banking>Private</a></p><h1>Harbour Inn</h1><p>Private room</p><p>Two beds</p>
  actions: *signed-out
  expectations: [{kind: private}]
  expect: []

- name: a redirect whose body is the page
  rule: private
  identity: as
  url: /orders/7
  html: *page
  actions: [{do: request, identity: anonymous, requests: [{url: /orders/7, status: 302, response_body: *page}]}]
  expectations: [{kind: private}]
  expect: [A signed-out visitor can read]

- name: the login in its place
  rule: private
  identity: as
  url: /orders/7
  html: *page
  actions: [{do: become, value: anonymous, identity: anonymous, url: /login, html: <h1>Sign in</h1>}]
  expectations: [{kind: private}]
  expect: []

- name: a record that a stranger deletes
  rule: untouched
  identity: as
  operation: *order
  actions:
    - *ours
    - &delete {do: request, identity: anonymous, requests: [{url: /orders/7, method: DELETE, status: 204}]}
    - {do: request, requests: [{url: /orders/7, status: 404}]}
  expectations: &untouched [{kind: untouched, since: 1}]
  expect: [can delete a record]

- name: a 204 that deleted nothing
  rule: untouched
  identity: as
  operation: *order
  actions: [*ours, *delete, *ours]
  expectations: *untouched
  expect: []

- name: a token that outlives its session
  rule: revoked
  identity: as
  operation: *order
  actions: [*ours, *ours]
  expectations: [{kind: revoked, since: 1}]
  expect: [of a session that has ended]

- name: a role that is taken, and one that is ignored
  rule: server-fields
  operation: {method: PATCH, route: /me, url: /me}
  actions:
    - {do: request, requests: [{url: /me, method: PATCH, status: 200, request_body: &role '{"role":"admin"}', response_body: *role}]}
    - {do: request, requests: [{url: /me, method: PATCH, status: 200, request_body: *role, response_body: '{"role":"user"}'}]}
  expectations: [{kind: ignored, at: 1, value: role}, {kind: ignored, at: 2, value: role}]
  expect: [can set "role"]

- name: the next id, which is another user's order
  rule: foreign
  identity: as
  operation: *order
  actions:
    - {do: request, requests: [{url: /orders/7, status: 200, response_body: '{"id":7,"userId":1}'}]}
    - {do: request, requests: [{url: /orders/8, status: 200, response_body: '{"id":8,"userId":2}'}]}
  expectations: &foreign [{kind: foreign, since: 1}]
  expect: [Another user can read]

- name: the next id, which is ours too
  rule: foreign
  identity: as
  operation: *order
  actions:
    - {do: request, requests: [{url: /orders/7, status: 200, response_body: '{"id":7,"userId":1}'}]}
    - {do: request, requests: [{url: /orders/8, status: 200, response_body: '{"id":8,"userId":1}'}]}
  expectations: *foreign
  expect: []

- name: a private page that Back shows after signing out
  rule: signed-out
  identity: as
  url: /orders/7
  html: *page
  actions: [{do: back, identity: anonymous}]
  expectations: &after-signing-out [{kind: private, basis: convention}]
  strength_below: 0.5
  expect: [Back after signing out]

- name: the login that Back shows after signing out
  rule: signed-out
  identity: as
  url: /orders/7
  html: *page
  actions: [{do: back, identity: anonymous, url: /login, html: <h1>Sign in</h1>}]
  expectations: *after-signing-out
  expect: []

- name: a token that ends with its session
  rule: revoked
  identity: as
  operation: *order
  actions: [*ours, {do: request, requests: [{url: /orders/7, status: 401}]}]
  expectations: [{kind: revoked, since: 1}]
  expect: []

- name: an export that shows a record to a role that its page refuses
  rule: foreign-read
  identity: as
  accounts: &two {as: ann, other: bob}
  actions:
    - &its-page {do: request, requests: [{url: /loans/7, status: 200, response_body: "<h1>zqbbbbccc</h1><a href=/loans/7/delete>Delete</a>"}]}
    - &refused {do: request, identity: other, requests: [{url: /loans/7, status: 403}]}
    - &its-export {do: request, requests: &export [{url: /loans/7/export, status: 200, response_body: zqbbbbccc}]}
    - &their-export {do: request, identity: other, requests: *export}
  expectations: &both-reads
    - &of-its-page {kind: role-reads, since: 1, at: 2, value: zqbbbbccc, extra: {view: page}}
    - {kind: role-reads, since: 3, at: 4, value: zqbbbbccc, extra: {view: other}}
  expect: ["`other` can read another role's record: GET /loans/{id}/export"]

- name: an export of a record whose page is shared
  identity: as
  accounts: *two
  actions:
    - *its-page
    - &shared {do: request, identity: other, requests: [{url: /loans/7, status: 200, response_body: <h1>zqbbbbccc</h1>}]}
    - *its-export
    - *their-export
  expectations: *both-reads
  expect: []

- name: a delete by a role whose page has no control for it
  rule: foreign-write
  identity: as
  accounts: *two
  actions:
    - *its-page
    - *shared
    - &their-delete {do: request, identity: other, requests: [{method: POST, url: /loans/7/delete, status: 302}]}
    - {do: request, requests: [{url: /loans/7, status: 404}]}
  expectations: &deleting
    - *of-its-page
    - {kind: role-writes, since: 3, at: 4, value: zqbbbbccc, extra: {operation: delete, before: "1"}}
  expect: ["`other` can delete another role's record"]

- name: a delete that is answered as if it had worked, and has not
  identity: as
  accounts: *two
  actions: [*its-page, *shared, *their-delete, *its-page]
  expectations: *deleting
  expect: []

- name: a box that only the other role's form has
  rule: withheld-field
  identity: as
  accounts: *two
  actions:
    - {do: request, requests: [{method: POST, url: /loans/7, status: 302}]}
    - {do: request, identity: other, requests: [{url: /loans/7/edit, status: 200, response_body: <input type=checkbox name=waived checked>}]}
  expectations: [{kind: role-sets, since: 1, at: 2, value: "on", extra: {field: waived}}]
  expect: ["can set a field that its form does not have: POST /loans/{id}?waived"]

- name: a page that a role is not offered, beside one that refuses it
  rule: function
  identity: as
  accounts: *two
  actions:
    - {do: request, identity: other, requests: [{url: /, status: 200, response_body: Your open loans}]}
    - {do: request, requests: &fines [{url: /office/fines, status: 200, response_body: All fines of the year}]}
    - {do: request, identity: other, requests: *fines}
    - {do: request, requests: [{url: /office/staff, status: 200, response_body: Who works at the desk}]}
    - {do: request, identity: other, requests: [{url: /office/staff, status: 403}]}
  expectations:
    - {kind: role-opens, since: 4, at: 5, extra: &withheld {link: menu 1, offering: "1", examined: "true"}}
    - {kind: role-opens, since: 2, at: 3, extra: *withheld}
  expect: ["`other` can open GET /office/fines"]

- name: a role that the policy lets in and the app locks out
  rule: policy
  identity: as
  accounts: *two
  settings: {access: [{resource: "/loans/{id}/**", allow: [owner, other]}]}
  actions: [*its-page, *refused]
  expectations: [*of-its-page]
  expect: ["`other` cannot read another role's record: GET /loans/{id}"]
