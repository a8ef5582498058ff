- name: a right cart
  html: >-
    <h1>Cart</h1><table><tr><th>Item<th>Price<th>Qty<th>Total
    <tr><td>Mug<td>$10.00<td>2<td>$20.00
    <tr><td>Pen<td>$1.99<td>3<td>$5.97</table>
    <dl><dt>Subtotal<dd>$25.97<dt>Shipping<dd>$5.00<dt>Discount<dd>−$2.00<dt>Total<dd>$28.97</dl>
  expect: []

- name: a wrong line total is one finding, since the subtotal is right
  rule: line-total
  html: >-
    <h1>Cart</h1><table><tr><th>Item<th>Price<th>Qty<th>Total
    <tr><td>Mug<td>$10.00<td><input type=number value=2><td>$00.00</table>
    <dl><dt>Subtotal<dd>$20.00</dl>
  expect: ["A line total shows $00.00 instead of $20.00"]

- name: a line that ignores its quantity, in euros
  rule: line-total
  html: >-
    <h1>Cart</h1><table><tr><th>Item<th>Price<th>Qty<th>Total
    <tr><td>Tisch<td>1.200,00 €<td>2<td>1.200,00 €</table>
  expect: ["instead of 2400.00 €"]

- name: a line in Japanese
  rule: line-total
  html: >-
    <h1>Cart</h1><table><tr><th>商品<th>単価<th>数量<th>小計
    <tr><td>湯のみ<td>1,200円<td>3<td>2,400円</table>
  expect: ["instead of 3600 円"]

- name: a line of divs with a stepper
  rule: line-total
  html: >-
    <h1>Cart</h1><ul><li><b>Pack</b><div><button>−</button><span>2</span><button>+</button></div><div>$5.00</div><div>$15.00</div><button>Remove</button></ul>
  expect: ["shows $15.00 instead of $10.00"]

- name: a line in a language that the lexicon lacks, beside one that adds up
  rule: line-total
  html: >-
    <ul><li><div>Becher</div><div>4,00 €</div><input type=number value=3><div>16,00 €</div>
    <li><div>Teller</div><div>6,00 €</div><input type=number value=2><div>12,00 €</div></ul>
  expect: ["instead of 12.00 €"]

- name: a formula in a booking
  rule: line-total
  html: >-
    <div><div>$210.00 × 2 nights</div><div>$630.00</div></div>
  expect: ["instead of $420.00"]

- name: a wrong subtotal
  rule: subtotal
  html: >-
    <h1>Cart</h1><table><tr><th>Item<th>Price<th>Qty<th>Total
    <tr><td>Mug<td>$10.00<td>2<td>$20.00</table>
    <dl><dt>Subtotal<dd>$25.00</dl>
  expect: ["The subtotal of $25.00"]

- name: shipping left out of the total
  rule: total
  html: >-
    <dl><dt>Subtotal<dd>$20.00<dt>Shipping<dd>$5.00<dt>Total<dd>$20.00</dl>
  expect: ["The total of $20.00"]

- name: a discount that is shown but not applied
  rule: total
  html: >-
    <dl><dt>Subtotal<dd>$20.00<dt>Shipping<dd>Free<dt>Discount (10%)<dd>$2.00<dt>Total<dd>$20.00</dl>
  expect: ["The total of $20.00"]

- name: tax may be included
  rule: total
  html: >-
    <dl><dt>Subtotal<dd>$20.00<dt>VAT<dd>$3.33<dt>Total<dd>$20.00</dl>
  expect: []

- name: rounding
  rule: line-total
  html: >-
    <h1>Cart</h1><table><tr><th>Item<th>Price<th>Qty<th>Total
    <tr><td>Tea<td>$0.33<td>3<td>$1.00</table>
  expect: []

- name: a struck-out old price
  rule: line-total
  html: >-
    <h1>Cart</h1><table><tr><th>Item<th>Price<th>Qty<th>Total
    <tr><td>Mug<td><s>$12.00</s> $10.00<td>2<td>$20.00</table>
  expect: []

- name: a second factor
  rule: line-total
  html: >-
    <h1>Cart</h1><table><tr><th>Item<th>Price<th>Qty<th>Total
    <tr><td>Room, 3 nights<td>$100.00<td>2<td>$600.00</table>
  expect: []

- name: an offer
  rule: line-total
  html: >-
    <h1>Cart</h1><table><tr><th>Item<th>Price<th>Qty<th>Total
    <tr><td>Socks, buy one get one free<td>$10.00<td>2<td>$10.00</table>
  expect: []

- name: a net price and a gross total
  rule: line-total
  html: >-
    <h1>Cart</h1><table><tr><th>Item<th>Price (excl. VAT)<th>Qty<th>Total (incl. VAT)
    <tr><td>Mug<td>£10.00<td>2<td>£24.00</table>
  expect: []

- name: a typed quantity that waits for its Update button
  rule: line-total
  html: >-
    <h1>Cart</h1><table><tr><th>Item<th>Price<th>Qty<th>Total
    <tr><td>Mug<td>$10.00<td><form><select name=qty><option>5</select><button>Update</button></form><td>$20.00</table>
  expect: []

- name: a charge in a sentence
  rule: total
  html: >-
    <dl><dt>Subtotal<dd>$20.00<dt>Shipping from Berlin<dd>$5.00 (arrives in 3-5 business days)<dt>Total<dd>$25.00</dl>
  expect: []

- name: a threshold is no charge
  rule: total
  html: >-
    <dl><dt>Subtotal<dd>$20.00<dt>Shipping<dd>$5.00</dl><p>Free shipping over $50.00</p><dl><dt>Total<dd>$25.00</dl>
  expect: []

- name: a second kind of total
  rule: total
  html: >-
    <dl><dt>Subtotal<dd>$80.00<dt>Shipping<dd>$5.00<dt>Total<dd>$85.00<dt>Total paid<dd>$0.00</dl>
  expect: []

- name: a shipping option that is not chosen
  rule: total
  html: >-
    <dl><dt>Subtotal<dd>$20.00</dl><p><label><input type=radio> Home delivery $9.00</label></p><dl><dt>Total<dd>$20.00</dl>
  expect: []

- name: points that are no money
  rule: total
  html: >-
    <dl><dt>小計<dd>3,000円<dt>送料<dd>500円<dt>ポイント利用<dd>-200pt<dt>合計<dd>3,300円</dl>
  expect: []

- name: a product page is no cart line
  rule: line-total
  html: >-
    <h1>Mug</h1><div><p>$12.00 $10.00</p><input type=number name=quantity value=1><button>Add to cart</button></div>
  expect: []

- name: a counter that is one too high
  rule: counter
  html: <p>4 products</p><ul><li>Mug<li>Pan<li>Cup</ul>
  expect: [The counter "4 products"]

- name: a counter for all pages
  rule: counter
  html: <p>4 products</p><ul><li>Mug<li>Pan<li>Cup</ul><a href="?page=2">Next</a>
  expect: []

- name: a lone card that counts what it leads to
  rule: counter
  html: <ul><li>Wood<li>Clay<li>Glass</ul><a href=/makers/1><h3>Oak and Ash</h3><p>2 products</p></a>
  expect: []

- name: open entries that are miscounted
  rule: counter
  html: <ul><li><input type=checkbox checked>Milk<li><input type=checkbox>Tea</ul><p>2 items left</p>
  expect: [The counter "2 items left"]

- name: open entries that a filter hides
  rule: counter
  html: <ul><li><input type=checkbox checked>Milk</ul><p>2 items left</p>
  expect: []

- name: a quantity of 0 that the app does not take
  rule: line-total
  intent: provoke
  html: <table><tr><th>Price<th>Qty<th>Total<tr><td>$2.00<td><input value=1><td>$2.00</table>
  actions: [{do: fill, target: input, value: "0", html: <table><tr><th>Price<th>Qty<th>Total<tr><td>$2.00<td><input value=0><td>$2.00</table>}]
  expect: []

- name: a total before tax that holds the shipping
  rule: subtotal
  html: >-
    <h1>Cart</h1><table><tr><th>Item<th>Price<th>Qty<th>Total<tr><td>Mug<td>$10.00<td>2<td>$20.00</table>
    <dl><dt>Shipping<dd>$5.00<dt>Total before tax<dd>$25.00<dt>Tax<dd>$2.00<dt>Order total<dd>$27.00</dl>
  expect: []

- name: a badge that counts neither lines nor pieces
  rule: cart-badge
  url: /cart
  html: <header><a href=/cart>Cart (5)</a></header><main><h1>Cart</h1><ul><li>Mug <input type=number name=quantity value=2><li>Pan <input type=number name=quantity value=1></ul></main>
  expect: [The counter "Cart (5)"]

- name: a badge that counts pieces
  rule: cart-badge
  url: /cart
  html: <header><a href=/cart>Cart (3)</a></header><main><h1>Cart</h1><ul><li>Mug <input type=number name=quantity value=2><li>Pan <input type=number name=quantity value=1></ul></main>
  expect: []

- name: a badge that counts lines
  rule: cart-badge
  url: /cart
  html: <header><a href=/cart>Cart (2)</a></header><main><h1>Cart</h1><ul><li>Mug <input type=number name=quantity value=2><li>Pan <input type=number name=quantity value=1></ul></main>
  expect: []

- name: a goal and what is saved for it are no product
  rule: line-total
  html: >-
    <h1>Goals</h1><ul><li><b>Trip</b><div>$1,200 / $3,000</div><input type=number value=1200><button>Delete</button><li><b>Car</b><div>$400 / $9,000</div><input type=number value=400><button>Delete</button></ul>
  expect: []

- name: a cost, a price and a stock are no product
  rule: line-total
  html: >-
    <ul><li><b>Mug</b><div>$4.00</div><div>$9.00</div><div>Qty: 12</div><li><b>Pan</b><div>$11.00</div><div>$25.00</div><div>Qty: 3</div></ul>
  expect: []

- name: a column that is no product in any row
  rule: line-total
  html: >-
    <table><tr><th>Share<th>Price<th>Quantity<th>Total gain<tr><td>North<td>$10.00<td>4<td>$3.10<tr><td>South<td>$7.00<td>9<td>$12.45</table>
  expect: []

- name: a line that added up before its count changed
  rule: line-total
  html: >-
    <ul><li><div>Becher</div><div>4,00 €</div><input type=number value=2><div>8,00 €</div></ul>
  actions:
    - do: fill
      target: "input"
      value: "3"
      html: >-
        <ul><li><div>Becher</div><div>4,00 €</div><input type=number value=3><div>8,00 €</div></ul>
  expect: ["instead of 12.00 €"]

- name: a caption that misses a deletion
  rule: count-follows
  html: >-
    <h2>Einkauf (3)</h2><ul><li>Milk <button>Delete</button><li>Tea <button>Delete</button><li>Salt <button>Delete</button></ul>
  actions:
    - do: click
      target: "li button"
      html: >-
        <h2>Einkauf (3)</h2><ul><li>Tea <button>Delete</button><li>Salt <button>Delete</button></ul>
  expect: ["The count \"Einkauf (3)\""]

- name: a caption that counts an addition twice
  rule: count-follows
  html: >-
    <input aria-label=Title><button id=add>Add</button><h2>Einkauf (2)</h2><ul><li>Milk <button>Delete</button><li>Tea <button>Delete</button></ul>
  actions:
    - do: fill
      target: "input"
      value: "Rice"
    - do: click
      target: "#add"
      html: >-
        <input aria-label=Title><button id=add>Add</button><h2>Einkauf (4)</h2><ul><li>Milk <button>Delete</button><li>Tea <button>Delete</button><li>Rice <button>Delete</button></ul>
  expect: ["The count \"Einkauf (4)\""]

- name: a caption that follows
  rule: count-follows
  html: >-
    <h2>Einkauf (3)</h2><ul><li>Milk <button>Delete</button><li>Tea <button>Delete</button><li>Salt <button>Delete</button></ul>
  actions:
    - do: click
      target: "li button"
      html: >-
        <h2>Einkauf (2)</h2><ul><li>Tea <button>Delete</button><li>Salt <button>Delete</button></ul>
  expect: []

- name: a number elsewhere may agree by chance
  rule: count-follows
  html: >-
    <input aria-label=Title><button id=add>Add</button><h2>Week 3</h2><ul><li>Milk <button>Delete</button><li>Tea <button>Delete</button><li>Salt <button>Delete</button></ul>
  actions:
    - do: fill
      target: "input"
      value: "Rice"
    - do: click
      target: "#add"
      html: >-
        <input aria-label=Title><button id=add>Add</button><h2>Week 3</h2><ul><li>Milk <button>Delete</button><li>Tea <button>Delete</button><li>Salt <button>Delete</button><li>Rice <button>Delete</button></ul>
  expect: ["Week 3"]
  strength_below: 0.5

- name: a total that a filter leaves alone
  rule: count-follows
  html: >-
    <button id=open>Open</button><h2>Einkauf (3)</h2><ul><li>Milk <button>Delete</button><li>Tea <button>Delete</button><li>Salt <button>Delete</button></ul>
  actions:
    - do: click
      target: "#open"
      html: >-
        <button id=open>Open</button><h2>Einkauf (3)</h2><ul><li>Tea <button>Delete</button><li>Salt <button>Delete</button></ul>
  expect: []

- name: a count that never agreed
  rule: count-follows
  html: >-
    <h2>Einkauf (40)</h2><ul><li>Milk <button>Delete</button><li>Tea <button>Delete</button><li>Salt <button>Delete</button></ul>
  actions:
    - do: click
      target: "li button"
      html: >-
        <h2>Einkauf (40)</h2><ul><li>Tea <button>Delete</button><li>Salt <button>Delete</button></ul>
  expect: []

- name: a footer that misses a deletion
  rule: sum-follows
  html: >-
    <table><tr><td>Rent<td>$500<td><button>Delete</button><tr><td>Food<td>$120<td><button>Delete</button><tr><td>Bus<td>$30<td><button>Delete</button><tfoot><tr><td>Summe $650</table>
  actions:
    - do: click
      target: "td button"
      html: >-
        <table><tr><td>Food<td>$120<td><button>Delete</button><tr><td>Bus<td>$30<td><button>Delete</button><tfoot><tr><td>Summe $650</table>
  expect: ["The sum \"Summe $650\""]

- name: a sum of hours that misses an edit
  rule: sum-follows
  html: >-
    <table><tr><td>Design<td>12 h<td><button>Delete</button><tr><td>Build<td>30 h<td><button>Delete</button><tr><td>Test<td>5 h<td><button>Delete</button><tfoot><tr><td>Summe 47 h</table>
  actions:
    - do: click
      target: "td"
      html: >-
        <table><tr><td>Design<td>14 h<td><button>Delete</button><tr><td>Build<td>30 h<td><button>Delete</button><tr><td>Test<td>5 h<td><button>Delete</button><tfoot><tr><td>Summe 47 h</table>
  expect: ["The sum \"Summe 47 h\""]

- name: a footer that follows
  rule: sum-follows
  html: >-
    <table><tr><td>Rent<td>$500<td><button>Delete</button><tr><td>Food<td>$120<td><button>Delete</button><tr><td>Bus<td>$30<td><button>Delete</button><tfoot><tr><td>Summe $650</table>
  actions:
    - do: click
      target: "td button"
      html: >-
        <table><tr><td>Food<td>$120<td><button>Delete</button><tr><td>Bus<td>$30<td><button>Delete</button><tfoot><tr><td>Summe $150</table>
  expect: []

- name: a budget that was spent in full
  rule: sum-follows
  html: >-
    <p>Budget $650</p><table><tr><td>Rent<td>$500<td><button>Delete</button><tr><td>Food<td>$120<td><button>Delete</button><tr><td>Bus<td>$30<td><button>Delete</button></table>
  actions:
    - do: click
      target: "td button"
      html: >-
        <p>Budget $650</p><table><tr><td>Food<td>$120<td><button>Delete</button><tr><td>Bus<td>$30<td><button>Delete</button></table>
  expect: ["Budget $650"]
  strength_below: 0.5

- name: a footer that still adds up the rows that a filter has dropped
  rule: sum-follows
  html: >-
    <a href="?kind=daily">Daily</a><table><tr><td>Rent<td>$500<tr><td>Food<td>$120<tr><td>Bus<td>$30<tfoot><tr><td>Summe $650</table>
  actions: [{do: click, target: a, html: <table><tr><td>Food<td>$120<tr><td>Bus<td>$30<tfoot><tr><td>Summe $650</table>}]
  expect: ["The sum \"Summe $650\""]

- name: a figure above a filtered list may be about all of it
  html: >-
    <p>Spent $650</p><a href="?kind=daily">Daily</a><table><tr><td>Rent<td>$500<tr><td>Food<td>$120<tr><td>Bus<td>$30</table>
  actions: [{do: click, target: a, html: <p>Spent $650</p><table><tr><td>Food<td>$120<tr><td>Bus<td>$30</table>}]
  expect: []

- name: a total that leaves out the last payment
  rule: column-total
  html: >-
    <main><table><tr><th>Memo<th>Amount<tr><td>May<td>£20.00<tr><td>June<td>£25.00<tr><td>July<td>£17.00</table>
    <p>Total paid: £45.00</p></main>
  expect: [leaves out the last entry]

- name: a total of all payments
  html: >-
    <main><table><tr><th>Memo<th>Amount<tr><td>May<td>£20.00<tr><td>June<td>£25.00<tr><td>July<td>£17.00</table>
    <p>Total paid: £62.00</p></main>
  expect: []
