- name: a field that the list shows and the edit form lacks
  rule: kept
  url: /rooms/new
  html: &blank <main><form method=post><input aria-label=Name name=name><input aria-label=Beds type=number name=beds><button>Save</button></form></main>
  actions:
    - &type
      do: fill
      target: input
      value: Hall zqbbbbccc
      html: &form <main><form method=post><input aria-label=Name name=name value="Hall zqbbbbccc"><input aria-label=Beds type=number name=beds value=4.5><button>Save</button></form></main>
    - &save
      do: click
      target: button
      url: /rooms
      html: &list <main><table><tr><th>Name<th>Beds<th>Actions<tr><td>Attic<td>2<td><button>Delete</button><tr><td>Porch<td>1<td><button>Delete</button><tr id=ours><td>Hall zqbbbbccc<td>4.5<td><button>Delete</button></table></main>
      requests: &saved [{url: /rooms, method: POST, status: 201, request_body: name=Hall zqbbbbccc}]
    - &reopen
      do: navigate
      url: /rooms/3/edit
      html: <main><form method=post><input aria-label=Name name=name value="Hall zqbbbbccc"><input aria-label=Beds type=number name=beds><button>Save</button></form></main>
  expectations: &kept [{kind: record-kept, since: 1, value: zqbbbbccc, extra: {opened: "0"}}]
  expect: ['The edit form does not hold the "Beds" that was saved']

- name: a field that a new record lacks
  rule: kept
  url: /rooms/new
  html: *blank
  actions: [*type, {do: click, target: button, url: /rooms, html: <p>Saved</p>, requests: *saved}, *reopen]
  expectations: *kept
  expect: ['"Beds" is not saved with a new record']

- name: a record that comes back in capitals and with a padded number
  url: /rooms/new
  html: *blank
  actions:
    - *type
    - *save
    - do: navigate
      url: /rooms/3/edit
      html: <main><form method=post><input aria-label=Name name=name value="HALL ZQBBBBCCC"><input aria-label=Beds type=number name=beds value=4.50><button>Save</button></form></main>
  expectations: *kept
  expect: []

- name: a save that was refused
  url: /rooms/new
  html: *blank
  actions: [*type, {do: click, target: button, requests: [{url: /rooms, method: POST, status: 422}]}, *reopen]
  expectations: *kept
  expect: []

- name: a fraction that is lost
  rule: kept-at-the-edges
  url: /rooms/new
  html: *blank
  actions:
    - *type
    - *save
    - do: navigate
      url: /rooms/3/edit
      html: <main><form method=post><input aria-label=Name name=name value="Hall zqbbbbccc"><input aria-label=Beds type=number name=beds value=4><button>Save</button></form></main>
  expectations: *kept
  expect: ['"Beds" loses its fraction']

- name: a column with another value
  rule: views-agree
  url: /rooms/new
  html: *blank
  actions:
    - *type
    - do: click
      target: button
      url: /rooms
      html: <main><table><tr><th>Name<th>Beds<tr><td>Attic<td>2<tr><td>Porch<td>1<tr><td>Hall zqbbbbccc<td>45</table></main>
      requests: *saved
  expectations: &shown [{kind: record-shown, since: 1, value: zqbbbbccc, extra: {opened: "0"}}]
  expect: [The list shows another "Beds"]

- name: a column with the value that was saved
  url: /rooms/new
  html: *blank
  actions: [*type, *save]
  expectations: *shown
  expect: []

- name: two rows for one save
  rule: made-once
  url: /rooms/new
  html: *blank
  actions:
    - *type
    - do: click
      target: button
      url: /rooms
      html: <main><table><tr><th>Name<th>Beds<tr><td>Attic<td>2<tr><td>Hall zqbbbbccc<td>4.5<tr><td>Hall zqbbbbccc<td>4.5</table></main>
      requests: *saved
  expectations: [{kind: record-listed, since: 1, value: zqbbbbccc, extra: {opened: "0"}}]
  expect: [One save makes two records]

- name: an edit of the name that changes the number
  rule: nothing-else-moves
  url: /rooms/3/edit
  html: *form
  actions:
    - do: fill
      target: input
      value: Hall zqbbbbddd
      html: &renamed <main><form method=post><input aria-label=Name name=name value="Hall zqbbbbddd"><input aria-label=Beds type=number name=beds value=4.5><button>Save</button><button type=button>Cancel</button></form></main>
    - {do: click, target: button, url: /rooms/3, html: <h1>Hall zqbbbbddd</h1>, requests: [{url: /rooms/3, method: PUT, status: 200, request_body: zqbbbbddd}]}
    - do: navigate
      url: /rooms/3/edit
      html: <main><form method=post><input aria-label=Name name=name value="Hall zqbbbbddd"><input aria-label=Beds type=number name=beds value=1><button>Save</button></form></main>
  expectations: [{kind: record-kept, since: 1, value: zqbbbbccc zqbbbbddd, extra: {opened: "0", steady: "name\tbeds"}}]
  expect: [An edit of "Name" also changes "Beds"]

- name: an edit that is cancelled and shows in the list
  rule: refused-means-unchanged
  url: /rooms/3/edit
  html: *form
  actions:
    - &rename {do: fill, target: input, value: Hall zqbbbbddd, html: *renamed}
    - do: click
      target: button[type=button]
      url: /rooms
      html: <main><table><tr><th>Name<th>Beds<tr><td>Attic<td>2<tr><td>Porch<td>1<tr><td>Hall zqbbbbddd<td>4.5</table></main>
  expectations: &unchanged [{kind: record-unchanged, since: 1, value: zqbbbbccc zqbbbbddd, extra: {opened: "0", how: cancelled}}]
  expect: [An edit that is cancelled changes the record]

- name: a form that keeps a draft
  url: /rooms/3/edit
  html: *form
  actions: [*rename, {do: click, target: "button[type=button]", url: /rooms, html: *list}, {do: navigate, url: /rooms/3/edit, html: *renamed}]
  expectations: *unchanged
  expect: []

- name: a delete that leaves the row
  rule: gone
  url: /rooms
  html: *list
  actions: [{do: click, target: "#ours button", requests: [{url: /rooms/3, method: DELETE, status: 204}]}, {do: reload}]
  expectations: &gone [{kind: record-gone, value: zqbbbbccc, extra: {deleted: "1"}}]
  expect: [A deleted record is still listed]

- name: a link that only asks whether to delete, while the page that it leaves sends a write
  url: /rooms
  html: &linked <main><table><tr><th>Name<th>Actions<tr><td>Attic<td><a href=/rooms/1/delete>Delete</a><tr id=ours><td>Hall zqbbbbccc<td><a href=/rooms/3/delete>Delete</a></table></main>
  actions:
    - do: click
      target: "#ours a"
      url: /rooms/3/delete
      html: <main><p>Are you sure?</p><form method=post><button>Delete</button></form></main>
      requests: [{url: /presence, method: POST, status: 200}]
    - {do: navigate, url: /rooms, html: *linked}
  expectations: *gone
  expect: []

- name: a delete that the server refuses
  url: /rooms
  html: *list
  actions: [{do: click, target: "#ours button", requests: [{url: /rooms/3, method: DELETE, status: 409}]}, {do: reload}]
  expectations: *gone
  expect: []

- name: a delete that takes the row above too
  rule: gone
  url: /rooms
  html: *list
  actions:
    - do: click
      target: "#ours button"
      html: <main><table><tr><th>Name<th>Beds<th>Actions<tr><td>Attic<td>2<td><button>Delete</button></table></main>
      requests: [{url: /rooms/3, method: DELETE, status: 204}]
  expectations: *gone
  expect: [takes another with it]

- name: a search that finds nothing
  rule: found
  url: /rooms
  html: <main><form role=search><input type=search name=q aria-label=Search></form><table><tr><th>Name<th>Beds<tr><td>Attic<td>2<tr><td>Porch<td>1<tr><td>Hall zqbbbbccc<td>4.5</table></main>
  actions: [{do: press, target: input, value: Enter, url: "?q=zqbbbbccc", html: <main><p>No rooms.</p></main>}]
  expectations: [{kind: record-found, value: zqbbbbccc zqbbbbccc}]
  expect: [does not find a record by its name]

- name: a search for what is added to a record, and not for the record
  url: /floors
  html: <main><input type=search aria-label="Search rooms…"><ul><li>Attic <button>Add room</button><li>Cellar <button>Add room</button><li>Hall zqbbbbccc <button>Add room</button></ul></main>
  actions: [{do: press, target: input, value: Enter, html: <main><p>No rooms.</p></main>}]
  expectations: [{kind: record-found, value: zqbbbbccc zqbbbbccc}]
  expect: []

- name: a search for records that have something else added to them
  rule: found
  url: /floors
  html: <main><input type=search aria-label="Search floors…"><ul><li>Attic <button>Add room</button><li>Cellar <button>Add room</button><li>Hall zqbbbbccc <button>Add room</button></ul></main>
  actions: [{do: press, target: input, value: Enter, html: <main><p>No floors.</p></main>}]
  expectations: [{kind: record-found, value: zqbbbbccc zqbbbbccc}]
  expect: [does not find a record by its name]

- name: numbers that are sorted as texts
  rule: ordered
  url: /rooms
  html: <table><tr><th><a href=?o=1>Beds</a><th>Name<tr><td>9<td>A<tr><td>10<td>B<tr><td>2<td>C<tr><td>30<td>D</table>
  actions:
    - {do: click, target: a, url: "?o=1", html: <table><tr><th><a href=?o=2>Beds</a><th>Name<tr><td>10<td>B<tr><td>2<td>C<tr><td>30<td>D<tr><td>9<td>A</table>}
    - {do: click, target: a, url: "?o=2", html: <table><tr><th><a href=?o=1>Beds</a><th>Name<tr><td>9<td>A<tr><td>30<td>D<tr><td>2<td>C<tr><td>10<td>B</table>}
  expectations: &ordered [{kind: list-ordered, value: Beds, extra: {column: "0"}}]
  expect: [The column "Beds" is not in order]

- name: numbers that are sorted as texts, where only one of the first pages shows it
  rule: ordered
  url: /rooms
  html: <table><tr><th><a href=?o=1>Beds</a><th>Name<tr><td>400<td>R400<tr><td>120<td>R120<tr><td>800<td>R800<tr><td>300<td>R300<tr><td>500<td>R500<tr><td>110<td>R110</table>
  actions:
    - {do: click, target: a, url: "?o=1", html: <table><tr><th><a href=?o=2>Beds</a><th>Name<tr><td>110<td>R110<tr><td>120<td>R120<tr><td>130<td>R130<tr><td>140<td>R140<tr><td>150<td>R150<tr><td>160<td>R160</table>}
    - {do: click, target: a, url: "?o=2", html: <table><tr><th><a href=?o=1>Beds</a><th>Name<tr><td>990<td>R990<tr><td>800<td>R800<tr><td>75<td>R75<tr><td>700<td>R700<tr><td>60<td>R60<tr><td>500<td>R500</table>}
  expectations: *ordered
  expect: [The column "Beds" is not in order]

- name: a second click that switches the order off
  rule: ordered
  url: /rooms
  html: <table><tr><th><a href=?o=1>Beds</a><th>Name<tr><td>400<td>R400<tr><td>120<td>R120<tr><td>800<td>R800<tr><td>300<td>R300<tr><td>500<td>R500<tr><td>110<td>R110</table>
  actions:
    - {do: click, target: a, url: "?o=1", html: <table><tr><th><a href=?o=2>Beds</a><th>Name<tr><td>110<td>R110<tr><td>120<td>R120<tr><td>130<td>R130<tr><td>140<td>R140<tr><td>150<td>R150<tr><td>160<td>R160</table>}
    - {do: click, target: a, url: "?o=2", html: <table><tr><th><a href=?o=1>Beds</a><th>Name<tr><td>990<td>R990<tr><td>75<td>R75<tr><td>800<td>R800<tr><td>700<td>R700<tr><td>60<td>R60<tr><td>500<td>R500</table>}
  expectations: *ordered
  expect: []

- name: states that are sorted by their rank
  url: /rooms
  html: <table><tr><th><a href=?o=1>Beds</a><th>Name<tr><td>Many<td>A<tr><td>One<td>B<tr><td>Few<td>C</table>
  actions:
    - {do: click, target: a, url: "?o=1", html: <table><tr><th><a href=?o=2>Beds</a><th>Name<tr><td>One<td>B<tr><td>Few<td>C<tr><td>Many<td>A</table>}
    - {do: click, target: a, url: "?o=2", html: <table><tr><th><a href=?o=1>Beds</a><th>Name<tr><td>Many<td>A<tr><td>Few<td>C<tr><td>One<td>B</table>}
  expectations: *ordered
  expect: []

- name: a second page that starts with the last entry of the first
  rule: paged
  url: /rooms
  html: <table><tr><td>Attic<td>2<tr><td>Hall<td>4<tr><td>Loft<td>1</table><a rel=next href=?p=2>2</a>
  actions: [{do: click, target: a, url: "?p=2", html: <table><tr><td>Loft<td>1<tr><td>Porch<td>4<tr><td>Shed<td>1</table>}]
  expectations: [{kind: list-paged}]
  expect: [Two pages of a list have the same entry]

- name: a negative number that is taken, which the app may mean
  rule: sensible
  url: /rooms/new
  html: *blank
  actions:
    - do: fill
      target: input
      html: <main><form method=post><input aria-label=Name name=name value="Hall zqbbbbccc"><input aria-label=Beds type=number name=beds value=-3><button>Save</button></form></main>
    - *save
  expectations: [{kind: record-sensible, since: 1, extra: {opened: "0", class: a negative amount, keys: beds}}]
  expect: [The form takes a negative amount in "Beds"]
  strength_below: 0.5

- name: hours that come back without their minutes
  rule: kept-at-the-edges
  url: /rooms/new
  html: *blank
  actions:
    - *type
    - *save
    - do: navigate
      url: /rooms/3/edit
      html: <main><form method=post><input aria-label=Name name=name value="Hall zqbbbbccc"><input aria-label=Beds name=beds value=4:00><button>Save</button></form></main>
  expectations: *kept
  expect: ['"Beds" loses its fraction']

- name: hours that come back with their minutes
  url: /rooms/new
  html: *blank
  actions:
    - *type
    - *save
    - do: navigate
      url: /rooms/3/edit
      html: <main><form method=post><input aria-label=Name name=name value="Hall zqbbbbccc"><input aria-label=Beds name=beds value=4:30><button>Save</button></form></main>
  expectations: *kept
  expect: []

- name: a range that ends past its count
  rule: paged
  url: /rooms/new
  html: *blank
  actions:
    - *type
    - do: click
      target: button
      url: /rooms
      requests: *saved
      html: <main><table><tr><th>Name<th>Beds<tr><td>Attic<td>2<tr><td>Porch<td>1<tr><td>Hall zqbbbbccc<td>4.5</table><p>1–3 of 2</p></main>
  expectations: [{kind: record-listed, since: 1, value: zqbbbbccc, extra: {opened: "0"}}]
  expect: [counts fewer entries than it shows]

- name: the same order for the oldest and the newest
  rule: ordered
  url: /rooms
  html: *list
  actions: [{do: navigate, url: "?sort=oldest", html: *list}, {do: navigate, url: "?sort=newest", html: *list}]
  expectations: &by-age [{kind: record-ordered, since: 0, value: zqbbbbccc, extra: {oldest: "1"}}]
  expect: [the same order with the oldest first]

- name: a new record that is last among the oldest and first among the newest
  url: /rooms
  html: *list
  actions:
    - {do: navigate, url: "?sort=oldest", html: *list}
    - do: navigate
      url: "?sort=newest"
      html: <main><table><tr><th>Name<th>Beds<tr><td>Hall zqbbbbccc<td>4.5<tr><td>Porch<td>1<tr><td>Attic<td>2</table></main>
  expectations: *by-age
  expect: []

- name: a record that a visit to another page loses
  rule: made-once
  url: /rooms
  html: *list
  actions:
    - {do: click, target: "#ours td", url: /rooms/3, html: <p>No such room</p>}
    - do: back
      url: /rooms
      html: <main><table><tr><th>Name<th>Beds<th>Actions<tr><td>Attic<td>2<td><button>Delete</button><tr><td>Porch<td>1<td><button>Delete</button></table></main>
  expectations: [{kind: record-stays, since: 0, value: zqbbbbccc}]
  expect: [gone after a visit to another page]

- name: an edit form that is blank
  rule: views-agree
  url: /rooms
  html: &editable <main><ul><li>Attic <button>Edit</button><li id=row>Porch <button>Edit</button></ul></main>
  actions:
    - do: click
      target: "#row button"
      html: <dialog open><form><input aria-label=Title><input aria-label=Floor><button>Save</button></form></dialog>
  expectations: &opened [{kind: record-opened, since: 0, target: "#row"}]
  expect: [The form that edits a record is blank]

- name: the edit button on the page of a record of ours
  url: /rooms/3
  html: <main><h1>Hall zqbbbbccc</h1><ul><li>Watch <button>Copy</button><li id=row>Log time <button>Edit</button></ul></main>
  actions:
    - do: click
      target: "#row button"
      html: <main><h1>Hall zqbbbbccc</h1><form><input aria-label=Title value="Hall zqbbbbccc"><input aria-label=Floor><button>Save</button></form></main>
  expectations: *opened
  expect: []

- name: an edit form that shows the old values as hints
  url: /rooms
  html: *editable
  actions:
    - do: click
      target: "#row button"
      html: <dialog open><form><input aria-label=Title placeholder=Porch><input aria-label=Floor><button>Save</button></form></dialog>
  expectations: *opened
  expect: []

- name: a search that minds the case
  rule: found
  url: /rooms
  html: &searchable <main><form role=search><input type=search name=q aria-label=Search></form><table><tr><th>Name<th>Beds<tr><td>Attic<td>2<tr><td>Porch<td>1<tr><td>Hall zqbbbbccc<td>4.5</table></main>
  actions:
    - &hit {do: navigate, url: "?q=zqbbbbccc", html: <main><table><tr><th>Name<th>Beds<tr><td>Hall zqbbbbccc<td>4.5</table></main>}
    - {do: navigate, url: "?q=ZQBBBBCCC", html: <main><p>No rooms.</p></main>}
  expectations: &in-capitals [{kind: record-found, at: 1, value: zqbbbbccc zqbbbbccc, extra: {in-capitals: "2"}}]
  expect: [only in the case that it was typed in]

- name: a search whose index was only late
  url: /rooms
  html: *searchable
  actions: [*hit, *hit]
  expectations: *in-capitals
  expect: []

- name: a delete after which the list is searched
  url: /rooms
  html: <main><form role=search><input type=search name=q aria-label=Search></form><table><tr><th>Name<th>Beds<th>Actions<tr><td>Attic<td>2<td><button>Delete</button><tr><td>Porch<td>1<td><button>Delete</button><tr id=ours><td>Hall zqbbbbccc<td>4.5<td><button>Delete</button></table></main>
  actions:
    - do: click
      target: "#ours button"
      html: <main><form role=search><input type=search name=q aria-label=Search value=zqbbbbccc></form><p>No rooms.</p></main>
      requests: [{url: /rooms/3, method: DELETE, status: 204}]
  expectations: *gone
  expect: []

- name: an order from a select that sorts amounts as texts
  rule: ordered
  url: /rooms
  html: <select aria-label="Sort by"><option>Name<option>Rate</select><table><tr><th>Name<th>Rate<tr><td>Attic<td>90<tr><td>Hall<td>120<tr><td>Loft<td>45<tr><td>Porch<td>300</table>
  actions:
    - {do: navigate, url: "?sort=rate", html: <select aria-label="Sort by"><option>Name<option selected>Rate</select><table><tr><th>Name<th>Rate<tr><td>Hall<td>120<tr><td>Porch<td>300<tr><td>Loft<td>45<tr><td>Attic<td>90</table>}
  expectations: [{kind: list-ordered, value: Rate, extra: {column: "1", option: Rate}}]
  expect: ['The column "Rate" is not in the order "Rate"']

- name: a count of results that a search does not move
  rule: paged
  url: /rooms
  html: <main><p>4 results</p><table><tr><td>Attic<td>2<tr><td>Hall<td>4<tr><td>Loft<td>1<tr><td>Porch<td>3</table></main>
  actions: [{do: navigate, url: "?q=t", html: <main><p>4 results</p><table><tr><td>Attic<td>2<tr><td>Loft<td>1</table></main>}]
  expectations: &counted [{kind: list-counted, value: t, extra: {last: "0", search: "1"}}]
  expect: [takes no notice of a search]

- name: a count of all records, which a search need not move
  url: /rooms
  html: <main><p>4 rooms</p><table><tr><td>Attic<td>2<tr><td>Hall<td>4<tr><td>Loft<td>1<tr><td>Porch<td>3</table></main>
  actions: [{do: navigate, url: "?q=t", html: <main><p>4 rooms</p><table><tr><td>Attic<td>2<tr><td>Loft<td>1</table></main>}]
  expectations: *counted
  expect: []

- name: a count that gives both the results and all records
  url: /rooms
  html: <main><p>Results 4 of 4</p><table><tr><td>Attic<td>2<tr><td>Hall<td>4<tr><td>Loft<td>1<tr><td>Porch<td>3</table></main>
  actions: [{do: navigate, url: "?q=t", html: <main><p>Results 2 of 4</p><table><tr><td>Attic<td>2<tr><td>Loft<td>1</table></main>}]
  expectations: *counted
  expect: []

- name: a count that follows a search, and has a record that is not listed
  rule: paged
  url: /rooms
  html: <main><p>5 Zimmer</p><table><tr><td>Attic<td>2<tr><td>Hall<td>4<tr><td>Loft<td>1<tr><td>Porch<td>3</table></main>
  actions: [{do: navigate, url: "?q=t", html: <main><p>2 Zimmer</p><table><tr><td>Attic<td>2<tr><td>Loft<td>1</table></main>}]
  expectations: *counted
  expect: [do not add up to its count]

- name: a button in a row that changes nothing
  rule: kept
  url: /chores
  html: &open <main><ul><li>Sweep <button>Done</button><li>Dust <button>Done</button><li id=ours>Mop zqbbbbccc <button>Done</button></ul></main>
  actions: [{do: click, target: "#ours button", requests: &marked [{url: /chores/3/done, method: POST, status: 204}]}, {do: reload}]
  expectations: [{kind: record-switched, value: zqbbbbccc, extra: {button: Done}}]
  expect: ['"Done" is taken, and leaves its record as it was']

- name: a state that an edit undoes
  rule: nothing-else-moves
  url: /chores
  html: *open
  actions:
    - do: click
      target: "#ours button"
      requests: *marked
      html: <main><ul><li>Sweep <button>Done</button><li>Dust <button>Done</button><li id=ours>Mop zqbbbbccc <button>Reopen</button></ul></main>
    - {do: reload, html: *open}
  expectations:
    - {kind: record-switched, at: 1, value: zqbbbbccc, extra: {button: Done}}
    - {kind: record-switched, since: 1, value: zqbbbbccc, extra: {button: Done, unswitched: "0"}}
  expect: ['An edit undoes "Done"']

- name: a count that follows a delete, and is one too high
  rule: paged
  url: /rooms
  html: <main><p>4 rooms</p><ul><li>Attic <button>Delete</button><li>Porch <button>Delete</button><li id=ours>Hall zqbbbbccc <button>Delete</button></ul></main>
  actions:
    - do: click
      target: "#ours button"
      html: <main><p>3 rooms</p><ul><li>Attic <button>Delete</button><li>Porch <button>Delete</button></ul></main>
      requests: [{url: /rooms/3, method: DELETE, status: 204}]
  expectations: *gone
  expect: [The count of a list is one off]

- name: a count that follows a delete, and is right
  url: /rooms
  html: <main><p>3 rooms</p><ul><li>Attic <button>Delete</button><li>Porch <button>Delete</button><li id=ours>Hall zqbbbbccc <button>Delete</button></ul></main>
  actions:
    - do: click
      target: "#ours button"
      html: <main><p>2 rooms</p><ul><li>Attic <button>Delete</button><li>Porch <button>Delete</button></ul></main>
      requests: [{url: /rooms/3, method: DELETE, status: 204}]
  expectations: *gone
  expect: []

- name: a deleted page that is still at its address
  rule: gone
  url: /wiki/zqbbbbccc
  html: &wiki-page <main><h1>zqbbbbccc zqbbbbddd</h1><button>Delete</button></main>
  actions:
    - &wiki-delete {do: click, target: button, url: /wiki, html: <h1>Wiki</h1>, requests: [{url: /wiki/zqbbbbccc, method: DELETE, status: 204}]}
    - {do: navigate, url: /wiki/zqbbbbccc, html: *wiki-page}
  expectations: &wiki-gone [{kind: record-gone, value: zqbbbbddd zqbbbbccc, extra: {deleted: "1", address: ""}}]
  expect: [A deleted record is still at its address]

- name: a deleted page whose address only repeats its name
  url: /wiki/zqbbbbccc
  html: *wiki-page
  actions: [*wiki-delete, {do: navigate, url: /wiki/zqbbbbccc, html: <main><h1>zqbbbbccc</h1></main>}]
  expectations: *wiki-gone
  expect: []

- name: a list that has a deleted record only at that record's own address
  url: /rooms/3
  html: *list
  actions:
    - {do: click, target: "#ours button", url: /rooms/1, html: <h1>Attic</h1>, requests: [{url: /rooms/3, method: DELETE, status: 204}]}
    - {do: navigate, url: /rooms/3, html: *list}
  expectations: *gone
  expect: []

- name: a form for a new version that leaves a field empty
  url: /rooms/new
  html: *blank
  actions:
    - *type
    - {do: click, target: button, url: /rooms/3, html: <h1>Hall zqbbbbccc</h1><button>Create version</button>, requests: *saved}
    - {<<: *reopen, do: click, target: button}
  expectations: *kept
  expect: []
