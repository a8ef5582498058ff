- name: a server error
  rule: server-error
  requests: [{method: POST, url: /api/orders/12, status: 500}]
  expect: ["Server error 500 on POST /api/orders/{id}"]

- name: a broken link
  rule: broken-link
  html: <a href="/gone">Guide</a>
  actions: [{do: click, target: a, url: /gone, requests: [{url: /gone, kind: document, status: 404}]}]
  expect: [Broken link "Guide"]

- name: a missing script
  rule: missing-file
  requests: [{url: /app.js, kind: script, status: 404}]
  expect: [Missing script /app.js]

- name: refusals, look-ups, a missing favicon and other hosts
  requests:
    - {url: /api/me, status: 401}
    - {method: POST, url: /api/coupon, status: 422}
    - {url: /api/users/sample, status: 404}
    - {url: /api/search, status: 429}
    - {url: /favicon.ico, kind: image, status: 404}
    - {url: "https://cdn.example/x.js", kind: script, status: 500}
  expect: []

- name: a "not found" page with status 200
  rule: not-found-page
  html: <a href="/#/saws">Saws</a>
  actions: [{do: click, target: a, url: "/#/saws", html: <h1>Page not found</h1>}]
  expect: [Broken link "Saws"]

- name: an article about such pages
  rule: not-found-page
  html: <a href="/blog/1">Page not found</a>
  actions: [{do: click, target: a, url: /blog/1, html: <h1>Page not found</h1>}]
  expect: []

- name: a link that a script sends as a write, to a record that is gone
  rule: not-found-page
  intent: provoke
  html: <a href="/notes/7" data-method="delete">Delete</a>
  actions: [{do: click, target: a, html: <h1>Not found</h1>, requests: [{method: POST, url: /notes/7, status: 404}]}]
  expect: []

- name: an outage
  rule: outage
  requests: [{url: /api/a, status: 503}]
  expect: [The server is unavailable]

- name: a method that the server does not allow
  rule: wrong-method
  requests: [{method: PUT, url: /api/me, status: 405}]
  expect: [which the server does not allow]

- name: a wrong method that the step provoked
  rule: wrong-method
  intent: provoke
  requests: [{method: PUT, url: /api/me, status: 405}]
  expect: []

- name: a save to an address that does not exist
  rule: missing-endpoint
  requests: [{method: PATCH, url: /api/me, status: 404}]
  expect: [which does not exist]

- name: a link that works
  rule: broken-link
  html: <a href="/guide">Guide</a>
  actions: [{do: click, target: a, url: /guide, requests: [{url: /guide, kind: document, status: 200}]}]
  expect: []

- name: a 501 that the step provoked
  rule: server-error
  intent: provoke
  requests: [{method: TRACE, url: /api/me, status: 501}]
  expect: []

- name: a refused connection
  rule: outage
  requests: [{url: /api/a, failure: net::ERR_CONNECTION_REFUSED}]
  expect: [The server is unavailable]

- name: a request that leaving the page cut short
  rule: outage
  requests: [{url: /api/a, failure: net::ERR_ABORTED}]
  expect: []

- name: a picture that is answered with HTML
  rule: broken-image
  html: <img src=/mug.png broken>
  requests: [{url: /mug.png, kind: image, status: 200, response_headers: [[content-type, text/html]]}]
  expect: [Missing image /mug.png]

- name: a picture that loads
  rule: broken-image
  html: <img src=/mug.png>
  requests: [{url: /mug.png, kind: image, status: 200, response_headers: [[content-type, image/png]]}]
  expect: []

- name: redirects that go round
  rule: redirect-loop
  requests:
    - {url: /old, kind: document, status: 301}
    - {url: /home, kind: document, status: 302}
    - {url: /login, kind: document, status: 302}
    - {url: /home, kind: document, status: 302}
    - {url: /login, kind: document, failure: net::ERR_TOO_MANY_REDIRECTS}
  expect: [Redirect loop at /home]

- name: redirects that end, and a loop at another host
  rule: redirect-loop
  requests:
    - {url: /old, kind: document, status: 301}
    - {url: /new, kind: document, status: 200}
    - {url: "https://ads.example/pixel", kind: image, failure: net::ERR_TOO_MANY_REDIRECTS}
  expect: []
