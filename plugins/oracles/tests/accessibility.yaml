- name: fields with no label, or only a placeholder
  rule: label
  html: <input name=q><input placeholder=Email>
  expect: ['"q" has no label', '"Email" has no label']

- name: a button with no name
  rule: name
  html: <button></button>
  expect: [has no name]

- name: a picture with no alt text
  rule: alt-text
  html: <img src=a.png>
  expect: [no alt text]

- name: a picture that was opened by itself
  url: http://app.test/a.png
  html: <img src=http://app.test/a.png>
  expect: []

- name: all of them in order
  html: <label>Email <input placeholder=Email></label><button aria-label=Close></button><img src=a.png alt=""><a href=/ aria-hidden=true></a>
  expect: []

- name: grey on white, small and large
  rule: contrast
  html: |
    <p rect="0 0 90 20" style="color:rgb(140, 140, 140);backdrop:rgb(255, 255, 255);font-size:14px">Small</p>
    <p rect="0 0 90 40" style="color:rgb(141, 141, 141);backdrop:rgb(255, 255, 255);font-size:32px">Large</p>
  expect: ['"Small" has too little contrast']

- name: a tab order against the page
  rule: tab-order
  html: <input aria-label=A tabindex=2><input aria-label=B tabindex=1>
  expect: [tab order]

- name: choices with no group
  rule: grouping
  html: <input type=radio name=size aria-label=S><input type=radio name=size aria-label=M><input type=radio name=size aria-label=L>
  expect: [not grouped]

- name: a tab order that follows the page
  rule: tab-order
  html: <input aria-label=A tabindex=1><input aria-label=B tabindex=2>
  expect: []

- name: choices in a fieldset
  rule: grouping
  html: <fieldset><input type=radio name=size aria-label=S><input type=radio name=size aria-label=M><input type=radio name=size aria-label=L></fieldset>
  expect: []

- name: black on white
  rule: contrast
  html: <p rect="0 0 90 20" style="color:rgb(0, 0, 0);backdrop:rgb(255, 255, 255);font-size:14px">Small</p>
  expect: []
