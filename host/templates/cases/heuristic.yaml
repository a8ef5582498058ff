# `expect` lists parts of the summaries of probes. In place of `html`, `recording: FILE` takes a page from a real run.
- name: it reloads any page
  url: /orders
  html: <h1>Your orders</h1>
  expect: [reload the page]

# A live case runs the script in a browser. There, `expect` lists parts of the titles of findings.
- name: a heading that a reload changes is found
  live: page.html
  expect: [a reload shows the same page]
