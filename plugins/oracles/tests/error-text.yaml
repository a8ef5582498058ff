- name: raw values in lines
  rule: raw-value
  html: "<p>Total: $NaN</p><p>Hello, undefined</p><p>[object Object]</p><p>{{ user.name }}</p><p>$0.30000000000000004</p>"
  expect: [NaN, undefined, object Object, user.name, "0.300"]

- name: errors in a field and among options
  rule: error-as-value
  html: '<input aria-label=City value="City not found"><select><option>Error 101: no subject</select>'
  expect: [City not found, Error 101]

- name: a stack trace
  rule: stack-trace
  html: "<p>TypeError: x at Cart.total (/app/cart.js:12:5)</p>"
  expect: [TypeError]

- name: such text as content
  html: |
    <p>Reading a field of undefined is the most common mistake in scripts</p>
    <pre>undefined</pre><p>Use <code>NaN</code></p><p>Allow null</p><p>$1,000000</p><h1>Page not found</h1>
  expect: []

- name: a title that a user wrote
  rule: raw-value
  html: "<h1>Crash: undefined</h1>"
  requests: [{url: /issues/1, status: 200, response_body: '{"title":"Crash: undefined"}'}]
  expect: []

- name: an error for a valid action
  rule: valid-action
  html: <button>Add</button>
  actions: [{do: click, target: button, html: &sorry <button>Add</button><p role=alert>Something went wrong</p>}]
  expect: [answers with "Something went wrong"]

- name: an error for a request that failed
  rule: valid-action
  html: <button>Add</button>
  actions: [{do: click, target: button, html: *sorry, requests: [{url: /stock, status: 500}]}]
  expect: []

- name: a date that could not be formatted
  rule: raw-value
  html: <dl><dt>Ordered<dd>Invalid date</dl>
  expect: [Invalid date]

- name: a date that a form objects to
  rule: raw-value
  html: <input aria-label=Birthday><p class=error>Invalid date</p>
  expect: []

- name: a stack trace that is quoted
  rule: stack-trace
  html: "<pre>TypeError: x at Cart.total (/app/cart.js:12:5)</pre>"
  expect: []

- name: ordinary values in a field and among options
  rule: error-as-value
  html: <input aria-label=City value=Oslo><select><option>Error report</select>
  expect: []
