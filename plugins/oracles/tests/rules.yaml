- name: an invariant that is broken
  settings: &counter
    rules: [{name: the counter is right, always: "number('.count') == count('li:not(.done)')"}]
  html: <ul><li>a<li>b<li class=done>c</ul> <p class=count>3 items left</p>
  expect: ["Broken rule: the counter is right"]

- name: an invariant that holds, since hidden rows do not count
  settings: *counter
  html: <ul><li>a<li hidden>b</ul> <p class=count>1 item left</p>
  expect: []

- name: a page without the element
  settings: *counter
  html: <ul><li>a</ul>
  expect: []

- name: a rule for other pages, or under another condition
  settings:
    rules:
      - {name: elsewhere, where: /admin/**, always: "false"}
      - {name: signed in, when: "identity == 'as'", always: "false"}
  expect: []

- name: before and after an action
  settings:
    rules:
      - {name: adding adds one, after: click .add, always: "count('li') == before.count('li') + 1"}
      - {name: other clicks, after: click .other, always: "false"}
  html: <ul><li>a</ul> <button class=add>Add</button>
  actions: [{do: click, target: .add}]
  expect: [adding adds one]

- name: amounts, to the cent
  settings:
    rules: [{name: sums, always: "near(sum('.line'), number('.total')) && text('.total') != \"count('x')\""}]
  html: <p class=line>0,10 €<p class=line>0,20 €<p class=total>0,30 €
  expect: []

- name: API responses
  settings:
    rules:
      - {name: stock is not negative, response: GET /api/products, always: "body.items.all(it, it.stock + 1 > 0)"}
      - {name: there is a total, response: GET /api/products, always: "body.total >= 0"}
      - {name: it succeeds, response: /api/**, always: "status == 200"}
  requests: [{url: /api/products, status: 200, response_body: '{"items": [{"stock": 3}, {"stock": -1}]}'}]
  expect: [stock is not negative, there is a total]
