- name: a server error
  requests: [{method: POST, url: /api/orders/12, status: 500}]
  expect: ["Server error 500 on POST /api/orders/{id}"]

- name: a broken link
  html: <a href="/gone">Guide</a>
  actions: [{do: click, target: a, url: /gone, requests: [{url: /gone, kind: document, status: 404}]}]
  expect: [Broken link "Guide"]

- name: a missing script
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
  html: <a href="/#/saws">Saws</a>
  actions: [{do: click, target: a, url: "/#/saws", html: <h1>Page not found</h1>}]
  expect: [Broken link "Saws"]

- name: an article about such pages
  html: <a href="/blog/1">Page not found</a>
  actions: [{do: click, target: a, url: /blog/1, html: <h1>Page not found</h1>}]
  expect: []

- name: an outage
  requests: [{url: /api/a, status: 503}]
  expect: [The server is unavailable]
