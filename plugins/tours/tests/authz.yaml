- name: a page with a link to what is ours
  identity: as
  html: <a href=/orders>Orders</a><a href=/about>About</a>
  expect: [ask as each identity, open "Orders"]
  expect_no: [About]

- name: an operation
  identity: as
  operation: {method: GET, route: "/orders/{id}", url: /orders/7}
  expect: [ask as each identity, ask for the next id]

- name: an entry with a padlock
  html: <ul><li><i class=icon-lock></i><a href=/a/diary>Diary</a><li><i class=icon-book></i><a href=/a/blog>Blog</a></ul>
  expect: [open "Diary"]
  expect_no: [Blog]
