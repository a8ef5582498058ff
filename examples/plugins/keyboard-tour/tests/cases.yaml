- name: links, buttons and scripted controls get Enter, and switches get Space
  id: keyboard-tour
  html: >
    <a href="/help">Help</a> <button>Save</button> <span onclick="more()">Show more</span>
    <div role="switch" tabindex="0" onclick="flip()">Dark mode</div>
  expect: [Enter on "Help", Enter on "Save", Enter on "Show more", Space on "Dark mode"]

- name: fields, disabled controls, tabs and signing out are left alone
  id: keyboard-tour
  html: <input> <button disabled>Save</button> <div role="tab">Reviews</div> <a href="/logout">Sign out</a>
  expect: []

- name: a clickable card is served by the link in it
  id: keyboard-tour
  html: <div onclick="open()" aria-label="Card"><a href="/lamp">Lamp</a></div>
  expect: [Enter on "Lamp"]
  expect_no: [Card]

- name: a control that only a click can reach is reported
  id: keyboard-access
  html: <span onclick="more()">Show more</span>
  actions:
    - {do: press, target: span, value: Enter}
    - {do: click, target: span, html: <p>Made of oak.</p>}
  expectations: [{kind: works-by-key, target: span}]
  expect: ['"Show more" cannot take the focus']

- name: so is one that takes the focus and ignores the key
  id: keyboard-access
  html: <div role="button" tabindex="0">Next</div>
  actions:
    - {do: press, target: div, value: Enter}
    - {do: click, target: div, url: /page/2}
  expectations: [{kind: works-by-key, target: div}]
  expect: ['"Next" ignores Enter']

- name: a control that answers the key is not
  id: keyboard-access
  html: <button>Show more</button>
  actions: [{do: press, target: button, value: Enter, html: <p>Made of oak.</p>}]
  expectations: [{kind: works-by-key, target: button}]
  expect: []

- name: nor is one that ignores the click too
  id: keyboard-access
  html: <span onclick="more()">Show more</span>
  actions:
    - {do: press, target: span, value: Enter}
    - {do: click, target: span}
  expectations: [{kind: works-by-key, target: span}]
  expect: []
