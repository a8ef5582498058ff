# An exam: do not read this file while you work on what explore finds.
#
# Wagtail's project template with a page type `home.Article` (date, intro, image, body), as a superuser.
# The page editor saves by itself, so a fault of a new page is also planted in its edits.
app: Wagtail
version: "8.0"
use: exam
url: http://127.0.0.1:7433/admin/
faults:
  - id: page-date-early
    about: An article's date is saved a day early.
    law: kept
    request: &save-page POST /admin/pages/(add/[^/]+/[^/]+/\d+|\d+/edit)/
    change: [{ field: date, add: -1 }]
    expect: { route: /admin/pages/, field: '\bdate\b' }

  - id: page-intro-not-cleared
    about: An article's intro cannot be cleared.
    law: kept-at-the-edges
    request: POST /admin/pages/\d+/edit/
    change: [{ field: intro, if: ^$, ignore: true }]
    expect: { route: /admin/pages/, field: intro }

  - id: page-body-loses-script
    about: Characters outside Latin-1 in an article's body become question marks.
    law: kept-at-the-edges
    request: *save-page
    change: [{ field: body, replace: ['[^\x00-\xff]', "?"] }]
    expect: { route: /admin/pages/, field: body }

  - id: page-menu-tick-lost
    about: A page's "Show in menus" is never saved.
    law: kept
    request: *save-page
    change: [{ field: show_in_menus, drop: true }]
    expect: { route: /admin/pages/, field: show.in.menus }

  - id: page-title-order
    about: Sorted by title, the page that belongs first comes last.
    law: ordered
    request: GET /admin/pages/\d+/(results/)?
    when: { ordering: ^-?title$ }
    response: ['(<tbody>\s*)(<tr\b.*?</tr>)(.*?)(</tbody>)', $1$3$2$4]
    expect: { route: /admin/pages/, field: title }

  - id: redirect-untick-ignored
    about: A new redirect is permanent although that was unticked.
    law: kept-at-the-edges
    request: POST /admin/redirects/add/
    change: [{ field: is_permanent, set: "on" }]
    expect: { route: /redirects/, field: permanent }

  - id: redirect-target-ignored
    about: A change of a redirect's URL is confirmed, but not saved.
    law: kept
    request: POST /admin/redirects/\d+/
    change: [{ field: redirect_link, ignore: true }]
    expect: { route: /redirects/, field: any URL|redirect_link }

  - id: redirect-search-ignored
    about: A search in the redirects lists all of them.
    law: found
    request: GET /admin/redirects/(results/)?
    change: [{ field: q, if: ., drop: true }]
    expect: { route: /redirects/ }

  - id: redirect-delete-swallowed
    about: Deleting a redirect is confirmed, but it stays.
    law: gone
    request: POST /admin/redirects/\d+/delete/
    answer:
      status: 302
      location: /admin/redirects/
      notice: { after: <ul data-w-messages-target="container">, html: <li class="success">Redirect deleted.</li> }
    expect: { route: /redirects/ }

  - id: user-names-swapped
    about: A new user's first and last name are swapped.
    law: kept
    request: POST /admin/users/new/
    change: [{ field: first_name, swap: last_name }]
    expect: { route: /users/, field: (first|last).name }

  - id: user-edit-drops-groups
    about: Any edit of a user takes them out of their groups.
    law: nothing-else-moves
    request: POST /admin/users/edit/\d+/
    change: [{ field: groups, drop: true }]
    expect: { route: /users/, field: groups|editors|moderators }

  - id: user-search-finds-nothing
    about: A search in the users finds nobody.
    law: found
    request: GET /admin/users/(results/)?
    change: [{ field: q, replace: ["(.)$", "$1\u200b"] }]
    expect: { route: /users/ }

  - id: group-name-loses-quotes
    about: Editing a group strips & < > ' " from its name.
    law: kept-at-the-edges
    request: POST /admin/groups/edit/\d+/
    change: [{ field: name, replace: ['[&<>''"]', ""] }]
    expect: { route: /groups/, field: '\bname\b' }

  - id: collection-made-twice
    about: One save makes two collections.
    law: made-once
    request: POST /admin/collections/add/
    copy: []
    expect: { route: /collections/ }

  - id: task-name-cut
    about: A new workflow task's name is cut after 60 characters, although the field takes 255.
    law: kept-at-the-edges
    request: POST /admin/workflows/tasks/add/[^/]+/[^/]+/
    change: [{ field: name, truncate: 60 }]
    expect: { route: /workflows/tasks/, field: '\bname\b' }

  - id: image-description-lost
    about: An image's description is never saved.
    law: kept
    request: POST /admin/images/(multiple/(create_from_uploaded_image/)?)?\d+/
    change: [{ field: "*description", set: "" }]
    expect: { route: /images/, field: description }
