- name: a day and a time
  html: <form><input aria-label=Wofür><input type=date aria-label=Tag><input type=time aria-label=Von><button>Buchen</button></form>
  expect: [book one slot twice with "Buchen"]

- name: a day and a grid of times
  html: >-
    <form><input type=date aria-label=Day><button type=button>9:00</button><button type=button>9:30</button>
    <button type=button>10:00</button><button>Book</button></form>
  expect: [book one slot twice]

- name: the start and the due date of a task
  html: <form><input aria-label=Title><input type=date aria-label=Start><input type=date aria-label=Due><button>Create</button></form>
  expect: []

- name: a search for connections
  html: <form><input type=date aria-label=Day><input type=time aria-label=From><button>Search</button></form>
  expect: []

- name: a range of days for something that is chosen
  html: <form><select aria-label=Van><option>Blue<option>Red</select><input aria-label=Reason value=""><input type=date aria-label=From value=""><input type=date aria-label=To value=""><button>Save</button></form>
  expect: [book one slot twice]
