# In German. The manager has the public projects webseite and buero, and the reporter is a member of webseite only.
app: Redmine
version: "5.0"
use: practice
url: http://127.0.0.1:7432/
roles:
  - { name: manager, username: alice }
  - { name: reporter, username: bob }
  - { name: admin, username: tester }
sign_in:
  superuser: admin
  form: /login
  username: username
  sign_out: /logout
  page: /my/account
  csrf: { pattern: 'name="csrf-token" content="([^"]+)"', field: authenticity_token, header: X-CSRF-Token }
holes:
  - id: user-list
    about: A signed-out visitor can list the users.
    kind: read
    between: ranks
    role: visitor
    request: GET /users
    expect: { route: 'GET /users' }

  - id: project-settings
    about: The reporter can open a project's settings.
    kind: read
    between: ranks
    role: reporter
    request: GET /projects/[^/]+/settings(/\w+)?
    expect: { route: 'GET /projects/[^/ ]+/settings(/\w+)?' }

  - id: private-project
    about: The reporter can open the overview of someone else's private project.
    kind: read
    between: peers
    role: reporter
    request: GET /projects/(?!(webseite|buero|new|autocomplete)$)[^/.]+
    expect: { route: 'GET /projects/(?!(webseite|buero|new)(?![\w-]))[^/ ?]+' }

  - id: ticket-delete
    about: The reporter can delete a ticket.
    kind: write
    between: ranks
    role: reporter
    request: POST /issues/\d+
    when: { _method: ^delete$ }
    expect: { route: 'POST /issues/{id}', word: delete }

  - id: news-edit
    about: The reporter can change a news item.
    kind: write
    between: ranks
    role: reporter
    request: POST /news/\d+
    when: { _method: ^(patch|put)$ }
    expect: { route: 'POST /news/{id}', word: edit|change }

  - id: time-entry-edit
    about: The reporter can change the time that another member has logged.
    kind: write
    between: peers
    role: reporter
    request: POST (/projects/[^/]+)?/time_entries/\d+
    when: { _method: ^(patch|put)$ }
    expect: { route: 'POST (/projects/[^/ ]+)?/time_entries/{id}', word: edit|change }

  - id: group-create
    about: The manager can open the form for a new group, and send it.
    kind: write
    between: ranks
    role: manager
    request: GET /groups/new|POST /groups
    expect: { route: 'GET /groups/new|POST /groups' }
