- name: an exception
  rule: uncaught
  events: [{kind: exception, text: "TypeError: x is undefined\n at app.js:3"}]
  expect: ["Uncaught error: TypeError: x is undefined"]

- name: a logged error
  rule: logged
  events: [{kind: console-error, text: Cart failed}]
  expect: ["Console error: Cart failed"]

- name: warnings and the browser's own noise
  events: [{kind: console-warning, text: Deprecated}, {kind: exception, text: ResizeObserver loop completed}]
  expect: []

- name: the consequence of a request that the bounds stopped
  rule: uncaught
  requests: [{method: POST, url: "https://stats.example/hit", blocked: true}]
  events: [{kind: exception, text: "TypeError: Failed to fetch"}]
  expect: []

- name: an error that the step provoked
  rule: logged
  intent: provoke
  events: [{kind: console-error, text: Invalid input}]
  expect: []

- name: a logged refusal of our input
  rule: logged
  requests: [{method: POST, url: /coupon, status: 422}]
  events: [{kind: console-error, text: Request failed with status code 422}]
  expect: []

- name: a later call of a library that its host did not send
  rule: uncaught
  html: <button>Pay</button>
  actions:
    - {do: reload, requests: [{url: "https://cdn.example/pay.js", kind: script, failure: net::ERR_NAME_NOT_RESOLVED}]}
    - {do: click, target: button, events: [{kind: exception, text: "ReferenceError: Pay is not defined"}]}
  expect: [Pay is not defined]
  strength_below: 0.5
