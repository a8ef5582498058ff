- name: a message that stays
  rule: spinner
  html: <p rect="0 0 100 20">Loading…</p>
  expect: [never finishes loading]

- name: one below the fold, a bar of progress, and a loading dock
  rule: spinner
  html: <p rect="0 2000 100 20">Loading…</p><div role=progressbar aria-valuenow=3 rect="0 0 99 9"></div><p rect="0 0 99 20">Loading dock</p>
  expect: []

- name: one whose request the bounds stopped
  rule: spinner
  html: <p rect="0 0 100 20">Loading…</p>
  requests: [{url: "https://cdn.test/data", blocked: true}]
  expect: []

- name: a frozen page
  rule: frozen
  events: [{kind: frozen, text: a script held the page}]
  expect: [freezes]

- name: a page that answers
  rule: frozen
  html: <p>Mugs</p>
  events: [{kind: console-warning, text: A handler took 80 ms}]
  expect: []

- name: a click that empties the page
  rule: blank
  html: >-
    <h1>New trip</h1><button>Next</button>
  actions:
    - do: click
      target: "button"
      html: >-
        <div id=root></div>
  expect: ["\"Next\" leaves the page blank"]

- name: a click that shows only a picture
  rule: blank
  html: >-
    <h1>New trip</h1><button>Map</button>
  actions:
    - do: click
      target: "button"
      html: >-
        <canvas></canvas>
  expect: []

- name: a blank page whose error is reported
  rule: blank
  html: >-
    <h1>New trip</h1><button>Next</button>
  actions:
    - do: click
      target: "button"
      events: [{kind: exception, text: TypeError}]
      html: >-
        <div id=root></div>
  expect: []

- name: a bar that shows how much is done
  rule: spinner
  html: <div><p>2 of 5 done</p><div role=progressbar rect="10 10 300 8"></div></div>
  expect: []
