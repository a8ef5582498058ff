# Part of the TodoMVC specification as rules. The selectors fit both the older ids and the newer classes.
#   explore http://localhost:8080/ --policy examples/policies/todo-list.yaml
oracles:
  rules: fail

rules:
  - name: the counter equals the open items
    when: "!url.endsWith('/completed')"
    always: >-
      number('#todo-count, .todo-count') == count(':is(#todo-list, .todo-list) > li:not(.completed)')

  - name: the Active filter shows every open item
    after: click a[href$='/active']
    always: >-
      count(':is(#todo-list, .todo-list) > li') == before.number('#todo-count, .todo-count')

  - name: the Completed filter shows every completed item
    after: click a[href$='/completed']
    when: "before.count(':is(#filters, .filters) li:first-child .selected') == 1"
    always: >-
      texts(':is(#todo-list, .todo-list) > li label') ==
      before.texts(':is(#todo-list, .todo-list) > li.completed label')

  - name: a filter changes no data
    after: click :is(#filters, .filters) a
    always: "number('#todo-count, .todo-count') == before.number('#todo-count, .todo-count')"
