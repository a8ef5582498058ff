- name: a form and a list, signed in
  identity: as
  html: <form><input aria-label=Title><button>Save</button></form><ul><li>Mug <button>Remove</button></ul>
  expect: [a day later, after the session has expired, in another tab]

- name: no session to expire
  html: <form><input aria-label=Title><button>Save</button></form>
  expect_no: [session]
