format: 1
id: F-001
title: A line total shows $00.00 instead of $136.00
status: fail
oracle: arithmetic
oracle_detail: unit price × quantity = line total
where: http://127.0.0.1:47310/cart
expected: $68.00 × 2 = $136.00
actual: $00.00
facts:
- the line reads "Task Lamp $68.00 $00.00 Remove", at quantity 2
evidence:
- output/evidence/20261229-shop/F-001-before.png
- output/evidence/20261229-shop/F-001-after.png
- output/evidence/20261229-shop/console.log
- output/evidence/20261229-shop/network.log
confidence: 0.99
factors:
- name: strength of the oracle's evidence
  value: 0.95
- name: the oracle is named by the charter or the policy
  value: 0.2
- name: held at rest, and showed again in 2 replay(s)
  value: 0.02
verdict: bug
category: product-bug
area: calculation
fingerprint: 2b5b11c8f5ef2d43
new: true
occurrences: 3
step: 2
reproduced: 3/3
identity: as
symptom:
  kind: text
  value: $00.00
  target:
    role: cell
    tag: td
    hint: class=number
    within: Task Lamp
    nth: 2
repro:
- do: navigate
  value: http://127.0.0.1:47310/products/1
- do: click
  target:
    role: button
    name: Add to cart
    tag: button
    hint: class=button
- do: click
  target:
    role: link
    name: Cart 2
    tag: a
- do: click
  target:
    role: button
    name: Remove Task Lamp
    tag: button
    hint: class=text-button
    within: Task Lamp
setup:
- do: navigate
  value: http://127.0.0.1:47310/products/1
- do: fill
  target:
    role: spinbutton
    name: Quantity
    tag: input
    hint: name=quantity
  value: '2'
probe:
  lens: inverse
  intent: use
  identity: as
  actions: 3
  expectations:
  - kind: removed
    description: an entry that is removed leaves its list
    since: 2
    at: 3
    target: null
    value: Task Lamp
    extra: []
session: output/sessions/2026-12-29_shop
charter: shop.yaml
