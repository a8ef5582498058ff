- name: a form
  html: <form><input aria-label=Title><button>Save</button></form>
  expect: [submit it offline]

- name: a step of a flow, with a full cart
  url: /checkout
  html: <a href=/cart>Cart 2</a><form><input aria-label=Street><button>Continue</button></form>
  expect: [reload and go back, reload with a full cart]
