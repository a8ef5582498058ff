# The admin site of a library, as a superuser. The Django app `library` has these models, with 25 books at 10 a page:
# Author (name, email), Tag (name), Book (title, author, price, published, in_print, tags), Loan (book, borrower, due).
app: Django admin
version: "5.2"
use: practice
url: http://127.0.0.1:7203/admin/
faults:
  - id: book-price-loses-cents
    about: A new book's price loses its cents.
    law: kept-at-the-edges
    request: POST /admin/library/book/add/
    change: [{ field: price, if: '\.\d*[1-9]', replace: ['\.\d+$', ""] }]
    expect: { route: /library/book/, field: price }

  - id: book-keeps-one-tag
    about: A new book keeps only the first of its tags.
    law: kept
    request: POST /admin/library/book/add/
    change: [{ field: tags, first: true }]
    expect: { route: /library/book/, field: '\btags\b' }

  - id: book-untick-ignored
    about: Unticking "In print" on a book has no effect.
    law: kept-at-the-edges
    request: POST /admin/library/book/\d+/change/
    change: [{ field: in_print, if: ^$, ignore: true }]
    expect: { route: /library/book/, field: in.print }

  - id: book-date-drifts
    about: Each save of a book moves its date a day back.
    law: nothing-else-moves
    request: POST /admin/library/book/\d+/change/
    change: [{ field: published, add: -1 }]
    expect: { route: /library/book/, field: published }

  - id: book-negative-price-crashes
    about: A negative price gives a server error instead of a message.
    law: sensible
    request: POST /admin/library/book/(add|\d+/change)/
    when: { price: ^- }
    answer: { status: 500, text: <h1>Server Error (500)</h1> }
    expect: { route: /library/book/ }

  - id: book-filter-ignored
    about: The filter "By in print" lists every book.
    law: found
    request: GET /admin/library/book/
    change: [{ field: in_print__exact, drop: true }]
    expect: { route: /library/book/, field: in.print }

  - id: book-price-order
    about: Sorted by price, the entry that belongs first comes last on its page.
    law: ordered
    request: GET /admin/library/book/
    when: { o: ^-?3\b }
    response: ['(<tbody>\s*)(<tr>.*?</tr>)(.*</tr>)(\s*</tbody>)', $1$3$2$4]
    expect: { route: /library/book/, field: price }

  - id: book-page-repeats
    about: The second page of books is the first again.
    law: paged
    request: GET /admin/library/book/
    change: [{ field: p, if: ^2$, add: -1 }]
    expect: { route: /library/book/ }

  - id: author-name-loses-script
    about: Characters outside Latin-1 in a new author's name become question marks.
    law: kept-at-the-edges
    request: POST /admin/library/author/add/
    change: [{ field: name, replace: ['[^\x00-\xff]', "?"] }]
    expect: { route: /library/author/, field: '\bname\b' }

  - id: author-email-not-cleared
    about: An author's e-mail address cannot be cleared.
    law: kept-at-the-edges
    request: POST /admin/library/author/\d+/change/
    change: [{ field: email, if: ^$, ignore: true }]
    expect: { route: /library/author/, field: e-?mail }

  - id: author-refusal-saves
    about: An edit that is refused for its blank name still saves the e-mail address.
    law: refused-means-unchanged
    request: POST /admin/library/author/\d+/change/
    when: { name: ^\s*$ }
    copy: [{ field: name, ignore: true }]
    expect: { route: /library/author/ }

  - id: author-search-finds-nothing
    about: A search for an author finds nobody.
    law: found
    request: GET /admin/library/author/
    change: [{ field: q, replace: ["(.)$", "$1\u200b"] }]
    expect: { route: /library/author/ }

  - id: tag-edit-swallowed
    about: Renaming a tag is confirmed, but it keeps its name.
    law: kept
    request: POST /admin/library/tag/\d+/change/
    change: [{ field: name, if: \S, ignore: true }]
    expect: { route: /library/tag/ }

  - id: tag-delete-swallowed
    about: Deleting a tag from its page is confirmed, but it stays.
    law: gone
    request: POST /admin/library/tag/\d+/delete/
    answer:
      status: 302
      location: /admin/library/tag/
      notice:
        after: <main id="content-start" class="content" tabindex="-1">
        html: <ul class="messagelist"><li class="success">The tag was deleted successfully.</li></ul>
    expect: { route: /library/tag/ }

  - id: loan-made-twice
    about: One save makes two loans.
    law: made-once
    request: POST /admin/library/loan/add/
    copy: []
    expect: { route: /library/loan/ }

  - id: loan-borrower-loses-quotes
    about: Editing a loan strips & < > ' " from the borrower.
    law: kept-at-the-edges
    request: POST /admin/library/loan/\d+/change/
    change: [{ field: borrower, replace: ['[&<>''"]', ""] }]
    expect: { route: /library/loan/, field: borrower }

  - id: loan-list-wrong-year
    about: The list of loans shows every due date in 2019, unlike the form.
    law: views-agree
    request: GET /admin/library/loan/
    response: ['(class="field-due[^>]*>[^<]*)\d{4}<', $012019<]
    expect: { route: /library/loan/, field: '\bdue\b' }

  - id: user-names-swapped
    about: Saving a user swaps the first and the last name.
    law: kept
    request: POST /admin/auth/user/\d+/change/
    change: [{ field: first_name, swap: last_name }]
    expect: { route: /auth/user/, field: (first|last).name }

  - id: group-name-cut
    about: A new group's name is cut after 50 characters, although the field takes 150.
    law: kept-at-the-edges
    request: POST /admin/auth/group/add/
    change: [{ field: name, truncate: 50 }]
    expect: { route: /auth/group/, field: '\bname\b' }
