- name: a value that is not restored
  html: <input aria-label=Count value=2>
  actions: [{do: click, target: input, html: <input aria-label=Count value=3>}]
  expectations: [{kind: restored, target: input, description: the count returns}]
  expect: [the count returns]

- name: a value that is restored
  html: <input aria-label=Count value=2>
  actions: [{do: click, target: input}]
  expectations: [{kind: restored, target: input}]
  expect: []

- name: a row that stays
  html: &list <ul><li>Mug <button>Remove</button></ul>
  actions: [{do: click, target: button}]
  expectations: [{kind: removed, value: Mug, description: the row goes}]
  expect: [the row goes]

- name: a row that comes back as a suggestion
  html: *list
  actions: [{do: click, target: button, html: <ul><li>Mug <button>Add to cart</button></ul>}]
  expectations: [{kind: removed, value: Mug}]
  expect: []

- name: a row that waits for an undo
  html: *list
  actions: [{do: click, target: button, html: <ul><li>Mug <button>Remove</button></ul><p>Deleting. Undo?</p>}]
  expectations: [{kind: removed, value: Mug}]
  expect: []

- name: text that should show, go or change
  html: <p>Old</p>
  actions: [{do: reload}]
  expectations:
    - {kind: shows, value: New, description: new text shows}
    - {kind: hides, value: Old, description: old text goes}
    - {kind: changed, target: p, description: the text changes}
  expect: [new text shows, old text goes, the text changes]
