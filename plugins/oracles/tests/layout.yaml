- name: buttons that overlap
  html: <div><button rect="0 0 100 40">Buy</button><button rect="60 0 100 40">Keep</button></div>
  expect: ['"Keep" overlaps "Buy"']

- name: a shared border, and a button that is placed over another
  html: <div><button rect="0 0 100 40">A</button><button rect="99 0 100 40">B</button><button rect="99 0 20 20" style="position:absolute">×</button></div>
  expect: []

- name: text that is cut off
  html: <p rect="0 0 40 20" style="clipped:true">A long title</p>
  expect: [is cut off]

- name: one card with its picture hidden
  html: <ul><li><img>Mug<li><img>Pan<li><img hidden>Cup<li><img>Pot</ul>
  expect: [picture is unlike]
