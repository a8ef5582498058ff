- name: no label, no name, no alt text
  html: <input name=q><input placeholder=Email><button></button><img src=a.png>
  expect: ['"q" has no label', '"Email" has no label', has no name, no alt text]

- name: all of them in order
  html: <label>Email <input placeholder=Email></label><button aria-label=Close></button><img src=a.png alt=""><a href=/ aria-hidden=true></a>
  expect: []

- name: grey on white, small and large
  html: |
    <p rect="0 0 90 20" style="color:rgb(140, 140, 140);backdrop:rgb(255, 255, 255);font-size:14px">Small</p>
    <p rect="0 0 90 40" style="color:rgb(141, 141, 141);backdrop:rgb(255, 255, 255);font-size:32px">Large</p>
  expect: ['"Small" has too little contrast']

- name: a tab order against the page, and choices with no group
  html: |
    <input aria-label=A tabindex=2><input aria-label=B tabindex=1>
    <input type=radio name=size aria-label=S><input type=radio name=size aria-label=M><input type=radio name=size aria-label=L>
  expect: [tab order, not grouped]
