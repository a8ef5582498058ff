- name: a form that makes a record
  html: <form method=post><input aria-label=Title><button>Send</button></form>
  expect: [double-click "Send", reload after]

- name: adding to the cart, which may be done twice
  html: <form><input aria-label=Note><button>Add to cart</button></form>
  expect: []
