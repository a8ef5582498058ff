- name: one slip and two
  rule: typo
  html: <h1>Shipping adress</h1><h2>Your order details today</h2><button>Contiune</button><label>Qauntitiy please</label>
  expect: ['"adress"', '"contiune"', '"qauntitiy"']

- name: names, jargon and a user's text
  rule: typo
  html: <h1>Your webhooks settings page</h1><h2>Order with PayPal from Sortly today</h2><p>my adress</p>
  expect: []

- name: another language
  rule: typo
  html: <h1>Kontakt</h1><button>Produkt suchen</button><label>Adresse eingeben</label>
  expect: []
