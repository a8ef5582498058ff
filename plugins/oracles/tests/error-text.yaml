- name: raw values in lines
  rule: raw-value
  html: "<p>Total: $NaN</p><p>Hello, undefined</p><p>[object Object]</p><p>{{ user.name }}</p><p>$0.30000000000000004</p>"
  expect: [NaN, undefined, object Object, user.name, "0.300"]

- name: placeholders on a page that is about templates
  html: "<h1>Mail templates</h1><p>{{ user.name }}</p><p>Sent: undefined</p>"
  expect: [undefined]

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

- name: an overlay with a stack over the page
  rule: error-overlay
  html: |
    <h1 rect="8 8 600 30">Depot</h1>
    <div rect="0 0 1280 720"><h2>Runtime Error</h2><p>TypeError: total is not a function</p>
    <p>at Cart (src/cart.js:12:5)</p><a href="https://docs.example/errors">Help</a></div>
  expect: ['An error overlay covers the page: "TypeError: total is not a function"']

- name: an overlay with a source frame over an app that did not start
  rule: error-overlay
  html: |
    <div id=root></div>
    <section rect="0 0 1265 720"><b>Unexpected token</b><pre>11 | const a = 1 > 12 | return (; 13 | }</pre></section>
  expect: [Unexpected token]

- name: an overlay that comes with an exception
  rule: error-overlay
  html: <button rect="8 8 60 30">Sum</button>
  actions:
    - do: click
      target: button
      events: [{kind: exception, text: "Error: no rows"}]
      html: &layer |
        <p rect="8 8 60 30">Sums</p><div rect="0 0 1280 720"><p>Error: no rows</p><pre>app/sum.tsx (4:9) @ Sum</pre></div>
  expect: ["Error: no rows"]

- name: a dialog with a stack that the user opened
  rule: error-overlay
  html: <button rect="8 8 60 30">Details</button>
  actions: [{do: click, target: button, html: *layer}]
  expect: []

- name: a log viewer that fills the window
  rule: error-overlay
  html: |
    <div id=toasts></div>
    <div rect="0 0 1280 720"><a href=/issues>Issues</a><h1>TypeError</h1><pre>at Cart (src/cart.js:12:5)</pre></div>
  expect: []

- name: a notice that covers the page and has no stack
  rule: error-overlay
  html: <h1 rect="8 8 600 30">Depot</h1><div rect="0 0 1280 720">Payments may fail at shop.example from 10:30</div>
  expect: []

- name: a message in a field for which the server gave a value
  rule: error-as-value
  requests: [{url: /me, status: 200, response_body: '{"first": "Ada", "last": "King", "city": "Oslo"}'}]
  html: >-
    <input name=first aria-label=First value=Ada><input name=last aria-label=Last value=King><input name=city aria-label=City value="City not found">
  expect: ["City not found"]

- name: a message that the server has stored
  rule: error-as-value
  requests: [{url: /me, status: 200, response_body: '{"first": "Ada", "last": "King", "city": "City not found"}'}]
  html: >-
    <input name=first aria-label=First value=Ada><input name=last aria-label=Last value=King><input name=city aria-label=City value="City not found">
  expect: ["City not found"]
  strength_below: 0.7

- name: a link after which the page has only an error message
  rule: error-page
  html: &models <nav><a href=/>Home</a></nav><main><h1>Models</h1><a id=one href=/models/7>Churn</a></main>
  actions:
    - &failing
      do: click
      target: "#one"
      url: /models/7
      html: <nav><a href=/>Home</a></nav><main><h3>Error</h3><p>An error occurred while rendering this component.</p></main>
  expect: ['shows only "An error occurred']

- name: an error message that a failed request explains
  rule: error-page
  html: *models
  actions: [{<<: *failing, requests: [{url: /api/models/7, status: 503}]}]
  expect: []

- name: a page that lists an error among other things
  rule: error-page
  html: *models
  actions:
    - {<<: *failing, html: <main><h1>Churn</h1><p>Run 1<p>Run 2<p>Run 3<p>An error occurred in run 4</main>}
  expect: []
