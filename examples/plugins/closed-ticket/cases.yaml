- name: it starts at a form that adds a record
  id: closed-ticket
  html: <h1>Add ticket</h1><form><label>Subject <input></label><button>Save</button></form>
  expect: [close a new record]

- name: a closed ticket that can still be edited is convicted
  id: closed-ticket
  live: {run: BUG=1 ../../.venv/bin/python ../../helpdesk.py}
  url: /desk/admin/ticket/add/
  charter: &charter
    max_steps: 1
    auth_context: {as: {username: agent, password: agent-pass-2026}}
  expect: [A closed record can still be edited]

- name: one that cannot is not
  id: closed-ticket
  live: {run: ../../.venv/bin/python ../../helpdesk.py}
  url: /desk/admin/ticket/add/
  charter: *charter
  expect: []
