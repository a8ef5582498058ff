- name: a blank form, with the doubtful values that its fields allow
  html: >
    <main><form method=post><label>Guest <input name=guest required></label>
    <label>From <input type=date name=from></label><label>To <input type=date name=to></label><button>Save</button></form></main>
  expect: [make a record with "Guest", a reversed range in "From", a duplicate]
  expect_no: [negative, malformed]

- name: a form that holds a stored record
  html: <main><form method=post><label>Guest <input name=guest value="Ann Lee"></label><button>Save</button></form></main>
  expect: []

- name: a search and a login make no record
  html: >
    <main><form role=search><input type=search name=q aria-label=Search></form>
    <form method=post><label>Name <input name=name></label><label>Password <input type=password name=p></label><button>Sign in</button></form></main>
  expect: []

- name: the way to a form
  html: <main><a href=/rooms/new>New room</a></main>
  expect: [open "New room"]

- name: a table with a pager
  url: /rooms
  html: >
    <main><table><thead><tr><th><a href="?sort=name">Name</a><th>Floor</thead>
    <tr><td>Hall<td>1<tr><td>Attic<td>3<tr><td>Porch<td>0</table><a rel=next href="?page=2">2</a></main>
  expect: [sort by each column, page through the list]

- name: a form that only asks, in words that are not known
  html: <main><form method=get><label>Gruppe <input name=name></label><label>Ort <input name=ort></label><button>Los</button></form></main>
  expect: []

- name: the buttons of a text editor open no form
  html: <main><form method=post><div role=toolbar><button type=button>Add heading</button></div><textarea aria-label=Text>Old words</textarea><button>Save</button></form></main>
  expect: []

- name: a list whose entries can be edited
  html: <main><ul><li>Attic <button>Edit</button><li>Porch <button>Edit</button></ul></main>
  expect: [open the form that edits an entry]

- name: the first step of a form that has several
  html: <main><form><label>Guest <input name=guest required></label><button>Next</button></form></main>
  expect: [make a record with "Guest"]
  expect_no: [duplicate]

- name: a new record that starts with a name
  url: /notes/new
  html: <main><form method=post><label>Title <input name=title value=Untitled></label><button>Save</button></form></main>
  expect: [make a record with "Title"]

- name: a closed menu of the app
  html: <nav><button aria-expanded=false>Stock</button></nav><main><button aria-expanded=false>Details</button></main>
  expect: [open "Stock"]
  expect_no: [Details]

- name: a button that adds a line to a form
  html: <main><form method=post><input aria-label=Name value=Editors><button type=button>Add a permission</button><button>Save</button></form></main>
  expect: []

- name: a record whose address has a UUID
  url: /board
  html: >
    <main><table><tr><td><a href=/rooms/0b1f6c1e-52aa-4a3e-9d57-3c1f0e6b7a11>Hall</a><td>1
    <tr><td><a href=/rooms/7c2e9a40-11bb-4f0d-8a66-90d2e5c4b322>Attic</a><td>3
    <tr><td><a href=/rooms/e4d3b2a1-33cc-4c9b-b775-1a2b3c4d5e33>Porch</a><td>0</table></main>
  expect: [open "Hall"]

- name: the tabs of a record, and not those of a form
  html: >
    <main><div role=tablist><button role=tab aria-selected=true>Overview</button><button role=tab>Bookings</button></div>
    <form><div role=tablist><button type=button role=tab>Advanced</button></div></form></main>
  expect: [open "Bookings"]
  expect_no: [Overview, Advanced]
