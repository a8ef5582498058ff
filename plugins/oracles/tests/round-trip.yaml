- name: a saved value that is gone after a reload
  rule: saved
  html: &form <input aria-label=City value=Oslo><button>Save</button>
  actions:
    - &fill {do: fill, target: input, value: Bergen, html: &filled <input aria-label=City value=Bergen><button>Save</button>}
    - &save
      do: click
      target: button
      html: <input aria-label=City value=Bergen><button>Save</button><p role=status>Saved successfully</p>
      requests: [{url: /me, method: PUT, status: 200, request_body: city=Bergen}]
    - &reload {do: reload, html: *form}
  expectations: &saved [{kind: saved, since: 1, target: input}]
  expect: ['"City" loses what was saved']

- name: a value that is listed now, above a field that is empty again
  rule: saved
  html: *form
  actions: [*fill, *save, {do: reload, html: <p>Bergen</p><input aria-label=City><button>Save</button>}]
  expectations: *saved
  expect: []

- name: a renamed record, whose old address gives a blank form
  rule: saved
  url: /cities/edit?name=Oslo
  html: *form
  actions: [*fill, *save, {do: reload, html: <input aria-label=City><button>Save</button>}]
  expectations: *saved
  expect: []

- name: a save that was refused
  rule: saved
  html: *form
  actions: [*fill, {do: click, target: button, requests: [{url: /me, method: PUT, status: 422, request_body: city=Bergen}]}, *reload]
  expectations: *saved
  expect: []

- name: text that lands in another field
  rule: typed
  html: <input aria-label=First><input aria-label=Last>
  actions: [{do: fill, target: input, value: Sample, html: <input aria-label=First><input aria-label=Last value=Sample>}]
  expect: [lands in "Last"]

- name: labels that are swapped
  rule: labels
  html: <input aria-label=Country name=city><input aria-label=City name=country>
  expect: [are swapped]

- name: markup that is drawn
  rule: literal
  html: *form
  actions: [{do: click, target: button, html: <h1>Hello <u onclick=0>sample</u></h1>}]
  expectations: [{kind: literal, target: input}]
  expect: [is drawn as HTML]

- name: a name that is refused, by name
  rule: accepted
  html: &name <input aria-label="First name" name=first_name value=Jörg><button>Save</button>
  actions: [{do: click, target: button, requests: [{url: /me, method: PUT, status: 422, response_body: '{"first_name":["bad"]}'}]}]
  expectations: &accepted [{kind: accepted, target: input, value: Jörg}]
  expect: [refuses "Jörg"]

- name: a refusal of another field
  rule: accepted
  html: *name
  actions: [{do: click, target: button, requests: [{url: /me, method: PUT, status: 422, response_body: '{"phone":["bad"]}'}]}]
  expectations: *accepted
  expect: []

- name: a field that the API confirms and does not keep
  rule: stored
  operation: {method: PUT, route: /me, url: /me}
  actions:
    - {do: request, requests: [{url: /me, method: PUT, status: 200, request_body: &new '{"age":3,"city":"Bergen"}', response_body: *new}]}
    - {do: request, requests: [{url: /me, status: 200, response_body: '{"age":"3.0","city":"Oslo"}'}]}
  expectations: [{kind: stored, since: 1}]
  expect: [does not keep "city"]

- name: text that stays in its field
  rule: typed
  html: *form
  actions: [*fill]
  expect: []

- name: labels that fit their fields
  rule: labels
  html: <input aria-label=City name=city><input aria-label=Country name=country>
  expect: []

- name: markup that stays text
  rule: literal
  html: *form
  actions: [{do: click, target: button, html: <h1>Hello &lt;u onclick=0&gt;sample&lt;/u&gt;</h1>}]
  expectations: [{kind: literal, target: input}]
  expect: []

- name: a record that the API keeps
  rule: stored
  operation: {method: PUT, route: /me, url: /me}
  actions:
    - {do: request, requests: [{url: /me, method: PUT, status: 200, request_body: *new, response_body: *new}]}
    - {do: request, requests: [{url: /me, status: 200, response_body: '{"age":"3.0","city":"Bergen"}'}]}
  expectations: [{kind: stored, since: 1}]
  expect: []
