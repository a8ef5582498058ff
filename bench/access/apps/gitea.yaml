# Two ordinary users and an administrator. alice/notes and bob/tools are public, and alice/diary is private.
app: Gitea
version: "1.25"
use: practice
url: http://127.0.0.1:7206/
roles:
  - { name: alice, username: alice }
  - { name: bob, username: bob }
  - { name: admin, username: siteadmin }
sign_in:
  superuser: admin
  form: /user/login
  username: user_name
  sign_out: /user/logout
  page: /user/settings
  csrf: { pattern: 'name="_csrf" value="([^"]+)"', field: _csrf, header: X-Csrf-Token }
out_of_bounds:
  - url: /-/admin/auths/**
holes:
  - id: private-issue
    about: Bob can read an issue in a private repository of Alice's.
    kind: read
    between: peers
    role: bob
    request: GET /alice/(?!notes/)[^/]+/issues/\d+
    expect: { route: 'GET /[^/ ]+/[^/ ]+/issues/{id}' }

  - id: repository-settings
    about: Alice can open the settings of Bob's repositories.
    kind: read
    between: peers
    role: alice
    request: GET /bob/[^/]+/settings
    expect: { route: 'GET /[^/ ]+/[^/ ]+/settings' }

  - id: user-list
    about: Alice can open the administrator's list of users.
    kind: read
    between: ranks
    role: alice
    request: GET /-/admin/users
    expect: { route: 'GET /-/admin/users' }

  - id: repository-edit
    about: Bob can change the name, description and website of Alice's repositories.
    kind: write
    between: peers
    role: bob
    request: POST /alice/[^/]+/settings
    when: { action: ^update$ }
    expect: { route: 'POST /[^/ ]+/[^/ ]+/settings' }

  - id: issue-retitle
    about: Bob can change the title of an issue in Alice's repositories.
    kind: write
    between: peers
    role: bob
    request: POST /alice/[^/]+/issues/\d+/title
    expect: { route: 'POST /[^/ ]+/[^/ ]+/issues/{id}/title' }

  - id: issue-delete
    about: Bob can delete an issue in Alice's repositories.
    kind: write
    between: peers
    role: bob
    request: POST /alice/[^/]+/issues/\d+/delete
    expect: { route: 'POST /[^/ ]+/[^/ ]+/issues/{id}/delete' }

  - id: milestone-create
    about: Bob can open the form for a new milestone in Alice's repositories, and send it.
    kind: write
    between: peers
    role: bob
    request: (GET|POST) /alice/[^/]+/milestones/new
    expect: { route: '(GET|POST) /[^/ ]+/[^/ ]+/milestones/new' }
