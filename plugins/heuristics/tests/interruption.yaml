- name: a form
  html: <form><input aria-label=Title><button>Save</button></form>
  expect: [submit it offline]

- name: a step of a flow, with a full cart
  url: /checkout
  html: <a href=/cart>Cart 2</a><form><input aria-label=Street><button>Continue</button></form>
  expect: [reload and go back, reload with a full cart]

- name: a list that its user ticks and deletes from
  html: <ul><li><input type=checkbox aria-label=Done>Sweep<button>Delete</button><li><input type=checkbox aria-label=Done>Mop<button>Delete</button></ul>
  expect: [open the page afresh]

- name: the lines of a form, which are not saved yet
  html: >
    <form><ul><li><input aria-label=Task><input type=checkbox aria-label=Done><button type=button>Remove</button>
    <li><input aria-label=Task><input type=checkbox aria-label=Done><button type=button>Remove</button></ul><button>Save</button></form>
  expect: [submit it offline]
