- name: a search and a filter above a list
  html: >-
    <input type=search aria-label=Search><select aria-label=Kind><option>All<option>Dog</select>
    <ul><li>Bella, Dog<li>Misty, Cat</ul>
  expect: [search in "Search", try the options of "Kind"]

- name: a search within a form that saves
  html: >-
    <form><input aria-label=Title><input aria-label=Filter><ul><li>Bella<li>Misty</ul><button>Save</button></form>
  expect: []

- name: a search with no list
  html: <input type=search aria-label=Search>
  expect: []
