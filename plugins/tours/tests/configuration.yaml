- name: signed in, with one account
  identity: as
  html: <h1>Shop</h1>
  expect: [on a phone, with decimal commas, in Japanese, signed out]
  expect_no: [other user]
