# As an ordinary user who has a repository with a first commit and a few issues.
app: Gitea
version: "1.25"
use: practice
url: http://127.0.0.1:7206/
faults:
  - id: repository-description-lost
    about: A new repository has no description.
    law: kept
    request: POST /repo/create
    change: [{ field: description, if: ., drop: true }]
    expect: { route: '/repo/create|:\d+/[^/]+/[^/]+(/settings)?$', field: description }

  - id: repository-website-ignored
    about: A change of a repository's website is confirmed, but not saved.
    law: kept
    request: POST /[^/]+/[^/]+/settings
    when: { action: ^update$ }
    change: [{ field: website, ignore: true }]
    expect: { route: '/settings|:\d+/[^/]+/[^/]+$', field: website }

  - id: issue-text-cut
    about: A new issue's text is cut after 255 characters.
    law: kept-at-the-edges
    request: POST /[^/]+/[^/]+/issues/new
    change: [{ field: content, truncate: 255 }]
    expect: { route: /issues, field: content|comment|description }

  - id: issue-title-escaped-twice
    about: After an edit, an & in an issue's title reads "&amp;".
    law: kept-at-the-edges
    request: POST /[^/]+/[^/]+/issues/\d+/title
    change: [{ field: title, replace: ["&", "&amp;"] }]
    expect: { route: /issues, field: title }

  - id: comment-made-twice
    about: A comment on an issue is posted twice.
    law: made-once
    request: POST /[^/]+/[^/]+/issues/\d+/comments
    when: { content: \S, status: ^$ }
    copy: []
    expect: { route: /issues/\d+ }

  - id: issue-search-ignored
    about: A search in a repository's issues lists all of them.
    law: found
    request: GET /[^/]+/[^/]+/issues
    change: [{ field: q, if: ., drop: true }]
    expect: { route: '/[^/]+/[^/]+/issues' }

  - id: issue-oldest-first-ignored
    about: Sorting a repository's issues by "Oldest" puts the newest first.
    law: ordered
    request: GET /[^/]+/[^/]+/issues
    change: [{ field: sort, if: ^oldest$, drop: true }]
    expect: { route: /issues }

  - id: milestone-date-early
    about: A new milestone is due a day earlier than was entered.
    law: kept
    request: POST /[^/]+/[^/]+/milestones/new
    change: [{ field: deadline, add: -1 }]
    expect: { route: /milestone, field: due|deadline }

  - id: milestone-description-not-cleared
    about: A milestone's description cannot be cleared.
    law: kept-at-the-edges
    request: POST /[^/]+/[^/]+/milestones/\d+/edit
    change: [{ field: content, if: ^$, ignore: true }]
    expect: { route: /milestone, field: description|content }

  - id: milestone-search-finds-nothing
    about: A search in a repository's milestones finds none.
    law: found
    request: GET /[^/]+/[^/]+/milestones
    change: [{ field: q, replace: ["(.)$", "$1\u200b"] }]
    expect: { route: /milestones }

  - id: label-edit-resets-colour
    about: Any edit of a label turns it grey.
    law: nothing-else-moves
    request: POST /[^/]+/[^/]+/labels/edit
    change: [{ field: color, set: "#cccccc" }]
    expect: { route: /labels, field: colou?r }

  - id: label-delete-swallowed
    about: Deleting a label is confirmed, but it stays.
    law: gone
    request: POST (/[^/]+/[^/]+/labels)/delete
    answer:
      status: 200
      json: { redirect: $1 }
      notice:
        after: <div class="issue-navbar tw-mb-4">
        html: <div class="ui positive message flash-message flash-success"><p>The label has been deleted.</p></div>
    expect: { route: /labels }

  - id: project-made-twice
    about: One save makes two projects.
    law: made-once
    request: POST /[^/]+/[^/]+/projects/new
    copy: []
    expect: { route: /projects }

  - id: project-rename-ignored
    about: Renaming a project is confirmed, but it keeps its title.
    law: kept
    request: POST /[^/]+/[^/]+/projects/\d+/edit
    change: [{ field: title, if: \S, ignore: true }]
    expect: { route: /projects, field: title }

  - id: release-tick-lost
    about: A new release that is marked as a pre-release comes out as stable.
    law: kept
    request: POST /[^/]+/[^/]+/releases/new
    change: [{ field: prerelease, drop: true }]
    expect: { route: /releases, field: pre-?release }

  - id: wiki-text-loses-script
    about: Characters outside Latin-1 in a wiki page's text become question marks.
    law: kept-at-the-edges
    request: POST /[^/]+/[^/]+/wiki(/.*)?
    change: [{ field: content, replace: ['[^\x00-\xff]', "?"] }]
    expect: { route: /wiki }
