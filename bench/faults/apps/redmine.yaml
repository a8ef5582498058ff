# In German, as an administrator, with the default data and projects of four tickets each.
app: Redmine
version: "5.0"
use: practice
url: http://127.0.0.1:7432/
faults:
  - id: ticket-priority-lost
    about: A new ticket gets the default priority, whichever was chosen.
    law: kept
    request: POST (/projects/[^/]+)?/issues
    change: [{ field: "issue[priority_id]", if: ^(?!2$), drop: true }]
    expect: { route: /issues, field: priorit }

  - id: ticket-estimate-loses-fraction
    about: A new ticket's estimate loses its fraction of an hour.
    law: kept-at-the-edges
    request: POST (/projects/[^/]+)?/issues
    change: [{ field: "issue[estimated_hours]", if: '[.,:]\d*[1-9]', replace: ['[.,:]\d+$', ""] }]
    expect: { route: /issues, field: geschätzt|estimated }

  - id: ticket-description-not-cleared
    about: A ticket's description cannot be cleared.
    law: kept-at-the-edges
    request: POST /issues/\d+
    change: [{ field: "issue[description]", if: ^$, drop: true }]
    expect: { route: /issues, field: beschreibung|description }

  - id: ticket-due-date-drifts
    about: Each save of a ticket moves its due date a day on.
    law: nothing-else-moves
    request: POST /issues/\d+
    change: [{ field: "issue[due_date]", add: 1 }]
    expect: { route: /issues, field: abgabedatum|due.date }

  - id: ticket-subject-order
    about: Sorted by subject, the ticket that belongs first comes last.
    law: ordered
    request: GET (/projects/[^/]+)?/issues
    when: { sort: ^subject }
    response: ['(<tr id="issue-\d+".*?</tr>)(.*<tr id="issue-\d+".*?</tr>)', $2$1]
    expect: { route: /issues, field: thema|subject }

  - id: ticket-count-stuck
    about: The count under a project's tickets says 4, however many there are.
    law: paged
    request: GET /projects/[^/]+/issues
    response: ['(<span class="items">\(\d+-\d+/)\d+', $014]
    expect: { route: /issues, rules: [arithmetic/counter] }

  - id: search-finds-nothing
    about: The search finds nothing.
    law: found
    request: GET (/projects/[^/]+)?/search
    change: [{ field: q, replace: ["(.)$", "$1\u200b"] }]
    expect: { route: /search }

  - id: time-entry-made-twice
    about: One save books the time twice.
    law: made-once
    request: POST (/projects/[^/]+|/issues/\d+)?/time_entries
    copy: []
    expect: { route: /time_entries }

  - id: time-entry-comment-loses-script
    about: Editing a time entry turns characters outside Latin-1 in its comment into question marks.
    law: kept-at-the-edges
    request: POST /time_entries/\d+
    change: [{ field: "time_entry[comments]", replace: ['[^\x00-\xff]', "?"] }]
    expect: { route: /time_entries, field: kommentar|comments }

  - id: news-fields-swapped
    about: A news item's summary and description change places when it is made.
    law: kept
    request: POST (/projects/[^/]+)?/news
    when: { "news[summary]": \S, "news[description]": "^.{1,255}$" }
    change: [{ field: "news[summary]", swap: "news[description]" }]
    expect: { route: /news, field: zusammenfassung|beschreibung|summary|description }

  - id: news-delete-swallowed
    about: Deleting a news item is confirmed, but it stays.
    law: gone
    request: POST /news/\d+
    when: { _method: ^delete$ }
    answer:
      status: 302
      location: /news
      notice:
        after: <div id="content">
        html: <div class="flash notice" id="flash_notice">Erfolgreich gelöscht.</div>
    expect: { route: /news }

  - id: version-date-ignored
    about: A change of a version's date is confirmed, but not saved.
    law: kept
    request: POST /versions/\d+
    change: [{ field: "version[effective_date]", drop: true }]
    expect: { route: /versions|/roadmap, field: datum|effective.date }

  - id: version-refusal-saves
    about: An edit that is refused for its blank name still saves the version's description.
    law: refused-means-unchanged
    request: POST /versions/\d+
    when: { _method: ^p, "version[name]": ^\s*$ }
    copy: [{ field: "version[name]", drop: true }]
    expect: { route: /versions|/roadmap }

  - id: project-untick-ignored
    about: A public project cannot be made private.
    law: kept-at-the-edges
    request: POST /projects/[^/]+
    change: [{ field: "project[is_public]", if: ^0$, drop: true }]
    expect: { route: /projects, field: öffentlich|is.public }

  - id: project-homepage-lost
    about: A new project has no homepage.
    law: kept
    request: POST /projects
    change: [{ field: "project[homepage]", if: ., drop: true }]
    expect: { route: /projects, field: homepage }

  - id: document-title-loses-quotes
    about: A new document's title loses & < > ' and ".
    law: kept-at-the-edges
    request: POST /projects/[^/]+/documents
    change: [{ field: "document[title]", replace: ['[&<>''"]', ""] }]
    expect: { route: /documents, field: titel|title }

  - id: category-blank-name-crashes
    about: A ticket category whose name is only spaces gives a server error instead of a message.
    law: sensible
    request: POST /projects/[^/]+/issue_categories
    when: { "issue_category[name]": ^\s+$ }
    answer: { status: 500, text: <h1>Internal error</h1> }
    expect: { route: /issue_categories }
