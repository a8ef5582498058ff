# `expect` lists parts of the summaries of probes. In place of `html`, `recording: FILE` takes a page from a real run.
- name: it reloads any page
  url: /orders
  html: <h1>Your orders</h1>
  expect: [reload the page]
