# `expect` lists parts of the summaries of probes. In place of `html`, `recording: FILE` takes a page from a real run.
- name: it clicks links and buttons, but stays signed in
  html: <button>Show more</button> <a href="/logout">Sign out</a> <footer><a href="/terms">Terms</a></footer>
  expect: [click "Show more", click "Terms"]
  expect_no: [Sign out]
