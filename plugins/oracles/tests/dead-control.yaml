- name: a button that does nothing
  rule: has-effect
  html: <button>Export</button>
  actions: [{do: click, target: button}]
  expect: ['"Export" does nothing']

- name: a request is an effect
  rule: has-effect
  html: <button>Export</button>
  actions: [{do: click, target: button, requests: [{url: /export, status: 200}]}]
  expect: []

- name: a step down from 2
  rule: has-effect
  html: <div><button id=down>−</button><input type=number value=2><button>+</button></div>
  actions: [{do: click, target: "#down"}]
  expect: ['"−" does nothing']

- name: a stepper at its limits
  rule: has-effect
  html: <div><button id=down>−</button><input type=number value=1 max=1><button id=up>+</button></div>
  actions: [{do: click, target: "#down"}, {do: click, target: "#up"}]
  expect: []

- name: the open tab, and a reset with nothing to reset
  rule: has-effect
  html: <button id=tab aria-current>Details</button> <button id=reset>Reset</button>
  actions: [{do: click, target: "#tab"}, {do: click, target: "#reset"}]
  expect: []

- name: a success and nothing else
  rule: confirmed
  html: >-
    <h1>Report</h1><button>Export</button>
  actions:
    - do: click
      target: "button"
      html: >-
        <h1>Report</h1><button>Export</button><div role=status>Exported successfully</div>
  expect: ["\"Export\" reports success and does nothing"]
  strength_below: 0.5

- name: a success and a download
  rule: confirmed
  html: >-
    <h1>Report</h1><button>Export</button>
  actions:
    - do: click
      target: "button"
      events: [{kind: download, text: report.csv}]
      html: >-
        <h1>Report</h1><button>Export</button><div role=status>Exported successfully</div>
  expect: []

- name: a success and a change to the page
  rule: confirmed
  html: >-
    <h1>Report</h1><button>Export</button>
  actions:
    - do: click
      target: "button"
      html: >-
        <h1>Report</h1><button>Export</button><ul><li>report.csv</ul><div role=status>Exported successfully</div>
  expect: []
