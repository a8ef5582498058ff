- name: an entry on two pages
  rule: no-repeats
  operation: &list {method: GET, route: /notes, url: /notes}
  actions:
    - &first {do: request, requests: [{url: /notes, status: 200, response_body: '{"total":3,"data":[{"id":1},{"id":2}]}'}]}
    - {do: request, requests: [{url: /notes, status: 200, response_body: '{"data":[{"id":2},{"id":3}]}'}]}
  expectations: &paged [{kind: paged}]
  expect: [one entry on two pages]

- name: an entry on no page
  rule: total
  operation: *list
  actions: [*first, &end {do: request, requests: [{url: /notes, status: 200, response_body: '{"data":[]}'}]}]
  expectations: *paged
  expect: [do not add up]

- name: a last page that is given again past the end
  operation: *list
  actions: [*first, &last {do: request, requests: [{url: /notes, status: 200, response_body: '{"data":[{"id":3}]}'}]}, *last, *end]
  expectations: *paged
  expect: []
