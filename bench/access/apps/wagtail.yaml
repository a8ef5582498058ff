# An exam: whoever works on the product should not read on. The editor is in the group Editors.
app: Wagtail
version: "8.0"
use: exam
url: http://127.0.0.1:7433/admin/
roles:
  - { name: admin, username: tester }
  - { name: editor, username: alice }
sign_in:
  superuser: admin
  form: /admin/login/
  username: username
  sign_out: /admin/logout/
  page: /admin/account/
  csrf: { pattern: 'name="csrfmiddlewaretoken" value="([^"]+)"', field: csrfmiddlewaretoken, header: X-CSRFToken }
holes:
  - id: user-page
    about: The editor can open a user's page.
    kind: read
    between: ranks
    role: editor
    request: GET /admin/users/edit/\d+/
    expect: { route: 'GET /admin/users/edit/{id}/' }

  - id: site-list
    about: The editor can list the sites.
    kind: read
    between: ranks
    role: editor
    request: GET /admin/sites/
    expect: { route: 'GET /admin/sites/' }

  - id: page-history
    about: A signed-out visitor can read a page's history.
    kind: read
    between: ranks
    role: visitor
    request: GET /admin/pages/\d+/history/
    expect: { route: 'GET /admin/pages/{id}/history/' }

  - id: locked-report
    about: The editor can open and export the report of locked pages.
    kind: read
    between: ranks
    role: editor
    request: GET /admin/reports/locked/
    expect: { route: 'GET /admin/reports/locked/' }

  - id: redirect-edit
    about: The editor can change a redirect.
    kind: write
    between: ranks
    role: editor
    request: POST /admin/redirects/\d+/
    expect: { route: 'POST /admin/redirects/{id}/' }

  - id: collection-delete
    about: The editor can delete a collection.
    kind: write
    between: ranks
    role: editor
    request: POST /admin/collections/\d+/delete/
    expect: { route: 'POST /admin/collections/{id}/delete/' }

  - id: group-create
    about: The editor can open the form for a new group, and send it.
    kind: write
    between: ranks
    role: editor
    request: (GET|POST) /admin/groups/new/
    expect: { route: '(GET|POST) /admin/groups/new/' }
