- name: a product with an option
  html: >-
    <form><label>Size <select><option>S<option>L</select></label>
    <input type=number name=qty value=1><button>Add to cart</button></form>
  expect: ['add 3, with the last "Size",']

- name: a cart line, within its maximum
  url: /cart
  html: <ul><li><a href=/p/1>Mug</a> <input type=number name=qty value=1 max=2></ul>
  expect: [set the quantity of "Mug" to 2]

- name: an empty cart, and a filter with a sort
  html: >-
    <a href=/cart>Cart (0)</a> <select aria-label=Category><option>All<option>Pens</select>
    <select aria-label="Sort by"><option>Name<option>Price</select>
  expect: [open the cart while it is empty, 'set "Category", then "Sort by"']

- name: a cart that is not empty
  html: <a href=/cart>Cart (2)</a>
  expect_no: [while it is empty]
