- name: a value that is not restored
  rule: restored
  html: <input aria-label=Count value=2>
  actions: [{do: click, target: input, html: <input aria-label=Count value=3>}]
  expectations: [{kind: restored, target: input, description: the count returns}]
  expect: [the count returns]

- name: a value that is restored
  rule: restored
  html: <input aria-label=Count value=2>
  actions: [{do: click, target: input}]
  expectations: [{kind: restored, target: input}]
  expect: []

- name: a row that stays
  rule: removed
  html: &list <ul><li>Mug <button>Remove</button></ul>
  actions: [{do: click, target: button}]
  expectations: [{kind: removed, value: Mug, description: the row goes}]
  expect: [the row goes]

- name: a row that comes back as a suggestion
  rule: removed
  html: *list
  actions: [{do: click, target: button, html: <ul><li>Mug <button>Add to cart</button></ul>}]
  expectations: [{kind: removed, value: Mug}]
  expect: []

- name: a row that waits for an undo
  rule: removed
  html: *list
  actions: [{do: click, target: button, html: <ul><li>Mug <button>Remove</button></ul><p>Deleting. Undo?</p>}]
  expectations: [{kind: removed, value: Mug}]
  expect: []

- name: a row whose removal a popover asks about
  rule: removed
  html: *list
  actions: [{do: click, target: button, html: <ul><li>Mug <button>Remove</button></ul><button>Yes</button>}]
  expectations: [{kind: removed, value: Mug}]
  expect: []

- name: a row that the app says it must keep
  rule: removed
  html: *list
  actions: [{do: click, target: button, html: <ul><li>Mug <button>Remove</button></ul><p>It cannot be removed</p>}]
  expectations: [{kind: removed, value: Mug}]
  expect: []

- name: text that should show
  rule: shows
  html: <p>Old</p>
  actions: [{do: reload}]
  expectations: [{kind: shows, value: New, description: new text shows}]
  expect: [new text shows]

- name: text that should go
  rule: hides
  html: <p>Old</p>
  actions: [{do: reload}]
  expectations: [{kind: hides, value: Old, description: old text goes}]
  expect: [old text goes]

- name: text that should change
  rule: changed
  html: <p>Old</p>
  actions: [{do: reload}]
  expectations: [{kind: changed, target: p, description: the text changes}]
  expect: [the text changes]

- name: a step that is left with a required field empty
  rule: refused
  html: &step <input aria-label=Street required><button>Continue</button>
  actions: [{do: click, target: button, html: <h2>Payment</h2>}]
  expectations: &refused [{kind: refused, target: input, description: a street is needed}]
  expect: [a street is needed]

- name: a step that objects
  rule: refused
  html: *step
  actions: [{do: click, target: button, html: <p class=error>A street is required</p>}]
  expectations: *refused
  expect: []

- name: a quantity of 0 that the server turns into 1
  rule: refused
  html: <input name=quantity value=0><button>Add</button>
  actions: [{do: click, target: button, requests: [{url: /cart, method: POST, status: 200, response_body: '{"quantity":1}'}]}]
  expectations: [{kind: refused, target: input, value: "0"}]
  expect: []

- name: a double click that makes two records
  rule: once
  html: *step
  actions:
    - do: double-click
      target: button
      requests: [&made {url: /notes, method: POST, status: 201, response_body: '{"id":1}'}, {<<: *made, response_body: '{"id":2}'}]
  expectations: &once [{kind: once, description: it counts once}]
  expect: [it counts once]

- name: a double click that gets one record twice
  rule: once
  html: *step
  actions: [{do: double-click, target: button, requests: [*made, *made]}]
  expectations: *once
  expect: []

- name: a cancel that saves
  rule: unwritten
  html: *step
  actions:
    - {do: fill, target: input, value: Main Street}
    - {do: click, target: button, requests: [{<<: *made, request_body: street=Main+Street}]}
  expectations: [{kind: unwritten, description: nothing is saved}]
  expect: [nothing is saved]

- name: a row whose twin was being edited
  rule: removed
  html: <ul><li>Mug <button>Remove</button><li><input value=Mug></ul>
  actions: [{do: click, target: button, html: *list}]
  expectations: [{kind: removed, value: Mug}]
  expect: []

- name: text that shows, goes and changes
  html: <p>Old</p>
  actions: [{do: reload, html: <p>New</p>}]
  expectations: [{kind: shows, value: New}, {kind: hides, value: Old}, {kind: changed, target: p}]
  expect: []

- name: a cancel that sends nothing
  rule: unwritten
  html: *step
  actions: [{do: fill, target: input, value: Main Street}, {do: click, target: button}]
  expectations: [{kind: unwritten}]
  expect: []

- name: a second booking is taken
  rule: exclusive
  expectations: [{kind: exclusive, description: a slot is booked once, value: "09:00"}]
  html: >-
    <input type=time aria-label=From><button>Book</button>
  actions:
    - do: click
      target: "button"
      html: >-
        <input type=time aria-label=From><button>Book</button><p role=status>Booked successfully</p>
  expect: ["a slot is booked once"]
  strength_below: 0.5

- name: a second booking is refused
  rule: exclusive
  expectations: [{kind: exclusive, description: a slot is booked once, value: "09:00"}]
  html: >-
    <input type=time aria-label=From><button>Book</button>
  actions:
    - do: click
      target: "button"
      html: >-
        <input type=time aria-label=From><button>Book</button><p role=alert class=error>Schon vergeben</p>
  expect: []

- name: a refusal that closes the form
  rule: exclusive
  expectations: [{kind: exclusive, description: a slot is booked once, value: "09:00"}]
  html: >-
    <input type=time aria-label=From><button>Book</button>
  actions:
    - do: click
      target: "button"
      html: >-
        <p role=status>Schon vergeben</p>
  expect: []

- name: the slot is refused, and a part of it is taken
  rule: exclusive
  expectations:
    - {kind: exclusive, description: a slot is booked once, at: 1}
    - {kind: exclusive, description: a part is booked once}
  html: >-
    <input type=time aria-label=From><button>Book</button>
  actions:
    - do: click
      target: "button"
      html: >-
        <input type=time aria-label=From><button>Book</button><p role=alert class=error>Schon vergeben</p>
    - do: fill
      target: "input"
      value: "09:30"
    - do: click
      target: "button"
      html: >-
        <input type=time aria-label=From><button>Book</button><p role=status>Booked successfully</p>
  expect: ["a part is booked once"]
