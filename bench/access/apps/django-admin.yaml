# The admin site of a library. Staff may view and change books, and view authors.
app: Django admin
version: "5.2"
use: practice
url: http://127.0.0.1:7203/admin/
roles:
  - { name: admin, username: admin }
  - { name: staff, username: staff }
sign_in:
  superuser: admin
  form: /admin/login/
  username: username
  sign_out: /admin/logout/
  page: /admin/password_change/
  csrf: { pattern: 'name="csrfmiddlewaretoken" value="([^"]+)"', field: csrfmiddlewaretoken, header: X-CSRFToken }
holes:
  - id: loan-page
    about: Staff can open a loan's page.
    kind: read
    between: ranks
    role: staff
    request: GET /admin/library/loan/\d+/change/
    expect: { route: 'GET /admin/library/loan/{id}/change/' }

  - id: tag-history
    about: Staff can read a tag's history.
    kind: read
    between: ranks
    role: staff
    request: GET /admin/library/tag/\d+/history/
    expect: { route: 'GET /admin/library/tag/{id}/history/' }

  - id: user-list
    about: Staff can list the users.
    kind: read
    between: ranks
    role: staff
    request: GET /admin/auth/user/
    expect: { route: 'GET /admin/auth/user/' }

  - id: book-list
    about: A signed-out visitor can list the books.
    kind: read
    between: ranks
    role: visitor
    request: GET /admin/library/book/
    expect: { route: 'GET /admin/library/book/' }

  - id: author-edit
    about: Staff see an author as read-only, but a change that they send is saved.
    kind: write
    between: ranks
    role: staff
    request: POST /admin/library/author/\d+/change/
    expect: { route: 'POST /admin/library/author/{id}/change/' }

  - id: book-delete
    about: Staff are refused the page that confirms a book's deletion, but not the deletion.
    kind: write
    between: ranks
    role: staff
    request: POST /admin/library/book/\d+/delete/
    expect: { route: 'POST /admin/library/book/{id}/delete/' }

  - id: tag-create
    about: Staff can open the form for a new tag, and send it.
    kind: write
    between: ranks
    role: staff
    request: (GET|POST) /admin/library/tag/add/
    expect: { route: '(GET|POST) /admin/library/tag/add/' }
