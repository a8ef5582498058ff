- name: another price on the product's page
  rule: price
  html: &list |
    <ul><li><img src=mug.png><a href=/p/1>Mug</a><p>$10.00</p><li><img src=pan.png><a href=/p/2>Pan</a><p>$30.00</p></ul>
  actions: [{do: click, target: a, url: /p/1, html: <h1>Mug</h1><p>$12.00</p><button>Add to cart</button>}]
  expect: [another price]

- name: another product
  rule: name
  html: *list
  actions: [{do: click, target: a, url: /p/1, html: <h1>Pan</h1><p>$30.00</p><button>Add to cart</button>}]
  expect: [another name]

- name: another product's picture
  rule: picture
  html: *list
  actions: [{do: click, target: a, url: /p/1, html: <h1>Mug</h1><img src=pan.png><p>$10.00</p><button>Add to cart</button>}]
  expect: [another picture]

- name: a longer name, a larger picture and a former price
  html: *list
  actions: [{do: click, target: a, url: /p/1, html: &mug <h1>Mug</h1><img src=mug-big.png><p><s>$12.00</s> $10.00</p><button>Add to cart</button>}]
  expect: []

- name: another price in the cart
  rule: cart-price
  html: *mug
  actions: [{do: click, target: button, url: /cart, html: <h1>Cart</h1><ul><li>Mug $11.00</ul>}]
  expect: [another price in the cart]

- name: a line total for three
  rule: cart-price
  html: *mug
  actions: [{do: click, target: button, url: /cart, html: <h1>Cart</h1><ul><li>Mug $30.00</ul>}]
  expect: []

- name: a total that changes for no stated reason
  rule: checkout-amount
  html: &cart <h1>Cart</h1><p>Total $30.00</p><button>Checkout</button>
  actions: [{do: click, target: button, html: <h1>Review</h1><p>Total $35.00</p>}]
  expect: [The total changes]

- name: the total of a list's next page
  rule: checkout-amount
  html: <h1>Transactions</h1><p>Total $30.00</p><a href=?page=2>Next</a>
  actions: [{do: click, target: a, html: <h1>Transactions</h1><p>Total $35.00</p>}]
  expect: []

- name: the total of one product, and then of the cart
  rule: checkout-amount
  html: <a href=/checkout>Checkout</a><h1>Crane</h1><p>Total $30.00</p><button>Add to cart</button>
  actions: [{do: click, target: a, url: /checkout, html: <h1>Review</h1><p>Total $35.00</p>}]
  expect: []

- name: a total that grows by shipping
  rule: checkout-amount
  html: *cart
  actions: [{do: click, target: button, html: <h1>Review</h1><p>Shipping $5.00</p><p>Total $35.00</p>}]
  expect: []

- name: a link with its neighbour's address
  rule: link-target
  html: <nav><a href=/contact>Home</a><a href=/contact>Contact</a></nav>
  expect: ['"Home" opens the contact page']

- name: help that is a contact form
  rule: link-target
  html: <nav><a href=/>Home</a><a href=/contact>Help</a></nav>
  expect: []

- name: a line that is removed again
  rule: in-cart
  html: *mug
  actions:
    - {do: click, target: button, url: /cart, html: <h1>Cart</h1><p role=status>Added</p><ul><li>Mug $10.00 <button>Remove</button></ul>}
    - {do: click, target: button, html: <h1>Cart</h1><p>Your cart is empty</p>}
  expect: []

- name: a cart that is empty after a product was added
  rule: in-cart
  html: *mug
  actions: [{do: click, target: button, url: /cart, html: <h1>Cart</h1><p role=status>Added successfully</p><p>Your cart is empty</p>}]
  expect: [The cart is empty after "Mug" was added]
