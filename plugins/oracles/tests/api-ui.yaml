- name: success for a failed request
  rule: false-success
  html: &form <button>Save</button>
  actions: [{do: click, target: button, html: &thanks <p role=status>Saved successfully</p>, requests: [{url: /me, method: PUT, status: 401}]}]
  expect: [although PUT /me failed]

- name: success, where only a side request failed
  rule: false-success
  html: *form
  actions: [{do: click, target: button, html: *thanks, requests: [&saved {url: /me, method: PUT, status: 200, response_body: "{}"}, {url: /log, method: POST, status: 500}]}]
  expect: []

- name: a refusal of what was done already
  rule: false-success
  html: *form
  actions: [{do: click, target: button, html: <p role=status>Already added</p>, requests: [{url: /me, method: PUT, status: 409}]}]
  expect: []

- name: an error for a request that succeeded
  rule: false-error
  html: *form
  actions: [{do: click, target: button, html: <p role=alert>Something went wrong</p>, requests: [*saved]}]
  expect: [although PUT /me succeeded]

- name: the second click of two, on a form that is empty again
  rule: false-error
  html: *form
  actions: [{do: double-click, target: button, html: <p role=alert>This field is required</p>, requests: [{<<: *saved, status: 201}]}]
  expect: []

- name: a refusal that came with a 200
  rule: false-error
  html: *form
  actions: [{do: click, target: button, html: <p role=alert>Invalid code</p>, requests: [{<<: *saved, response_body: '{"message":"Invalid code"}'}]}]
  expect: []

- name: a failure in silence
  rule: silent-failure
  html: *form
  actions: [{do: click, target: button, requests: [{url: /me, method: PUT, status: 400}]}]
  expect: [the page says nothing]

- name: swapped values
  rule: swapped-values
  html: <dl><dt>City<dd>Norway<dt>Country<dd>Oslo</dl>
  requests: &address [{url: /me, status: 200, response_body: '{"billing_city":"Oslo","billing_country":"Norway"}'}]
  expect: ['"City" and "Country" are swapped']

- name: a value that is only written otherwise
  rule: swapped-values
  html: <dl><dt>City<dd>Oslo<dt>Country<dd>NO</dl>
  requests: *address
  expect: []

- name: a failure that the page reports
  rule: silent-failure
  html: *form
  actions: [{do: click, target: button, html: <p role=alert>Saving failed</p>, requests: [{url: /me, method: PUT, status: 400}]}]
  expect: []
