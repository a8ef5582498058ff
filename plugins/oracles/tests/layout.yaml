- name: buttons that overlap
  rule: overlap
  html: <div><button rect="0 0 100 40">Buy</button><button rect="60 0 100 40">Keep</button></div>
  expect: ['"Keep" overlaps "Buy"']

- name: a shared border, and a button that is placed over another
  rule: overlap
  html: <div><button rect="0 0 100 40">A</button><button rect="99 0 100 40">B</button><button rect="99 0 20 20" style="position:absolute">×</button></div>
  expect: []

- name: text that is cut off
  rule: clipped
  html: <p rect="0 0 40 20" style="clipped:true">A long title</p>
  expect: [is cut off]

- name: one card with its picture hidden
  rule: siblings
  html: <ul><li><img>Mug<li><img>Pan<li><img hidden>Cup<li><img>Pot</ul>
  expect: [picture is unlike]

# The page of a case is always as wide as a desktop, so these two are recordings of an empty page at 375 px.
- name: a page that is wider than a phone
  rule: overflow
  recording: recordings/wider-than-a-phone.json.zst
  expect: [wider than a phone's screen]

- name: a page that fits a phone
  rule: overflow
  recording: recordings/fits-a-phone.json.zst
  expect: []

- name: text that fits
  rule: clipped
  html: <p rect="0 0 90 20">A long title</p>
  expect: []

- name: cards that all show their picture
  rule: siblings
  html: <ul><li><img>Mug<li><img>Pan<li><img>Cup<li><img>Pot</ul>
  expect: []
