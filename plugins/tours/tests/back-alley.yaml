- name: a collapsed menu, a filter and a footer
  html: |
    <button aria-expanded=false>More</button><select aria-label=Category><option>All<option>Mugs<option>Pans</select>
    <a href=/news>News</a><footer><a href=/terms>Terms</a></footer>
  expect: [open "More", choose "Pans", open "Terms"]
  expect_no: [News]
