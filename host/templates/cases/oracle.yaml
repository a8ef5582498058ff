# `expect` lists parts of the titles of verdicts. In place of `html`, `recording: FILE` takes a step from a real run.
- name: placeholder text is reported
  url: /about
  html: <h1>About us</h1> <p>Lorem ipsum dolor sit amet.</p>
  expect: [Placeholder text on /about]

- name: real text is not
  html: <h1>About us</h1> <p>We make lamps.</p>
  expect: []

- name: the phrase is a setting
  settings: {phrase: coming soon}
  html: <p>Coming soon</p>
  expect: [Placeholder text]
