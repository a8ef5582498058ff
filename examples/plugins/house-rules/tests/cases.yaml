- name: a page in the house style is not reported
  html: <title>Lamps</title> <h1>Lamps</h1> <p>Send us an email.</p> <a href="/care">Read here how to clean them</a>
  expect: []

- name: a forbidden word is reported once, in any case, with its replacement
  html: <title>Contact</title> <h1>Contact</h1> <p>E-mail us.</p> <p>We answer every E-MAIL.</p>
  expect: ['"e-mail" is used in place of "email"']

- name: the policy's words replace the defaults, and match whole words only
  settings: {words: {basket: cart, log: sign}}
  html: <title>Shop</title> <h1>Your basket</h1> <p>E-mail us for a catalog.</p>
  expect: ['"basket" is used in place of "cart"']

- name: a word is found in text that has no spaces
  settings: {words: {下さい: ください}}
  html: <title>注文</title> <h1>注文</h1> <p>住所を入力して下さい。</p>
  expect: [ください]

- name: a vague link is reported, unless its accessible name says more
  html: >
    <title>Help</title> <h1>Help</h1>
    <a href="/returns">Click here!</a> <a href="/terms" aria-label="Terms of sale">here</a>
  expect: [A link is named "click here"]

- name: a page needs a title and an h1
  url: /about
  html: <h2>About us</h2>
  expect: [/about has no title, /about has no h1]

- name: a second h1 is reported
  html: <title>Shop</title> <h1>Lamps</h1> <h1>Shelves</h1>
  expect: [more than one h1]

- name: unless it is hidden or in a dialog
  html: <title>Shop</title> <h1>Lamps</h1> <h1 hidden>Shelves</h1> <dialog open><h1>Sizes</h1></dialog>
  expect: []

- name: each rule can be switched off
  settings: {words: {}, vague-links: [], title: false, one-h1: false}
  html: <p>E-mail us <a href="/contact">here</a>.</p>
  expect: []
