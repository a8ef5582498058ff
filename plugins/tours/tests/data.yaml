- name: a number and a text
  html: <form><input type=number aria-label=Age><input aria-label=Title><button>Save</button></form>
  expect: [empty, zero, negative, huge, fractional, non-numeric, long, Unicode, markup]

- name: a login
  html: <form><input aria-label=Username><input type=password aria-label=Password><button>Sign in</button></form>
  expect: []
