- name: a list
  html: <ul><li><a href=/p/1>Mug</a> $10<li><a href=/p/2>Pan</a> $30</ul>
  expect: [open "Pan"]
  expect_no: [Mug]

- name: a product with options
  html: <select aria-label=Size><option>Small $1<option>Large $5</select><input aria-label=Quantity value=1><button>Add to cart</button>
  expect: [take 7, the costly option of "Size"]
