- name: a stepper and an Add to cart button
  html: <h1>Mug</h1><div><button>−</button><input type=number value=1><button>+</button></div><button>Add to cart</button>
  expect: ['click "+", then "−"', "add to the cart, then remove"]

- name: a list with one input
  html: <input placeholder="What needs doing?"> <ul><li><input type=checkbox aria-label=Done>Milk <button>×</button></ul>
  expect: [then delete it, toggle "Done" twice, remove "Milk]

- name: a search box, and a checkbox that is part of a form
  html: <input type=search> <form><label>Agree <input type=checkbox></label><button>Save</button></form>
  expect: []
