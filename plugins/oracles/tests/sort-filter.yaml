- name: prices that fall when they should rise
  rule: order
  html: &falling |
    <select aria-label=Sort><option>Price: low to high<option>Price: high to low<option>Name (A - Z)</select>
    <ul><li>Pan $30<li>mug $20<li>Cup $10</ul>
  actions: [{do: select, target: select, value: "Price: low to high"}]
  expect: [does not sort the list that way]

- name: prices that fall when they should
  rule: order
  html: *falling
  actions: [{do: select, target: select, value: "Price: high to low"}]
  expect: []

- name: a longer list of best sellers beside the sorted one
  rule: order
  html: |
    <select aria-label=Sort><option>Price: low to high</select><ul><li>Cup $10<li>Mug $20<li>Pan $30</ul>
    <aside><ul><li>Saw $9<li>Axe $4<li>Awl $7<li>Pen $2</ul></aside>
  actions: [{do: select, target: select, value: "Price: low to high"}]
  expect: []

- name: an entry that may be pinned to the top
  rule: order
  html: "<select aria-label=Sort><option>Price ascending</select><ul><li>Pan $30<li>Cup $10<li>Mug $20<li>Pot $40</ul>"
  actions: [{do: select, target: select, value: Price ascending}]
  expect: [does not sort]
  strength_below: 0.7

- name: names in reverse
  rule: order
  html: *falling
  actions: [{do: select, target: select, value: Name (A - Z)}]
  expect: [does not sort]

- name: a choice that waits for its button
  rule: order
  html: <form><select aria-label=Sort><option>Price ascending</select><button>Apply</button></form><ul><li>A $3<li>B $2<li>C $1</ul>
  actions: [{do: select, target: select, value: Price ascending}]
  expect: []

- name: a column against its header
  rule: column
  html: <table><thead><tr><th aria-sort=ascending><button>Age</button><tbody><tr><td>30<tr><td>20<tr><td>10</table>
  actions: [{do: click, target: button}]
  expect: [is not sorted as its header says]

- name: a filter that lets another kind through
  rule: category
  html: <select aria-label=Category><option>Tools<option>Toys</select><ul><li>Saw<p>Tools<li>Ball<p>Toys<li>Kite<p>Toys</ul>
  actions:
    - do: select
      target: select
      value: Tools
      html: <select aria-label=Category><option selected>Tools<option>Toys</select><ul><li>Saw<p>Tools<li>Ball<p>Toys</ul>
  expect: [lets an entry of "Toys" through]

- name: a done entry under Active
  rule: state
  html: <ul><li><input type=checkbox checked>Milk</ul><p>0 items left</p><footer><a href="#/active">Active</a></footer>
  actions: [{do: click, target: a}]
  expect: [lists an entry that is done]

- name: a price limit that is not kept
  rule: price-limit
  html: <h2>Price</h2><span role=slider onclick aria-valuenow=100></span><ul><li>Pan $30<li>Cup $10</ul>
  actions: [{do: press, target: span, value: Home, html: <h2>Price</h2><span role=slider onclick aria-valuenow=15></span><ul><li>Pan $30<li>Cup $10</ul>}]
  expect: [leaves dearer entries]

- name: a leak in a list that is as long as the one before
  rule: category
  html: <select aria-label=Category><option selected>Tools<option>Toys</select><ul><li>Saw<p>Tools<li>Ball<p>Toys</ul>
  actions: [{do: select, target: select, value: Tools}]
  expect: [lets an entry of "Toys" through]

- name: a sort that is wrong once its form is submitted
  rule: order
  html: &form |
    <form><select aria-label=Sort><option>Newest<option>Price ascending</select><button>Go</button></form>
    <ul><li>Pan $30<li>Mug $20<li>Cup $10</ul>
  actions: [&choose {do: select, target: select, value: Price ascending}, {do: click, target: button}]
  expect: [does not sort]

- name: a sort that is right once its form is submitted
  rule: order
  html: *form
  actions: [*choose, {do: click, target: button, html: "<ul><li>Cup $10<li>Mug $20<li>Pan $30</ul>"}]
  expect: []

- name: a column as its header says
  rule: column
  html: <table><thead><tr><th aria-sort=descending><button>Age</button><tbody><tr><td>30<tr><td>20<tr><td>10</table>
  actions: [{do: click, target: button}]
  expect: []

- name: an open entry under Active
  rule: state
  html: <ul><li><input type=checkbox>Milk</ul><p>1 item left</p><footer><a href="#/active">Active</a></footer>
  actions: [{do: click, target: a}]
  expect: []

- name: a price limit that is kept
  rule: price-limit
  html: <h2>Price</h2><span role=slider onclick aria-valuenow=100></span><ul><li>Pan $30<li>Cup $10<li>Mug $12</ul>
  actions: [{do: press, target: span, value: Home, html: <h2>Price</h2><span role=slider onclick aria-valuenow=15></span><ul><li>Cup $10<li>Mug $12</ul>}]
  expect: []

- name: a filter that lets only its kind through
  rule: category
  html: <select aria-label=Category><option selected>Tools<option>Toys</select><ul><li>Saw<p>Tools<li>Axe<p>Tools</ul>
  actions: [{do: select, target: select, value: Tools}]
  expect: []

- name: a filter that loses a match
  rule: filter-keeps
  html: >-
    <select aria-label=Art><option selected>All<option>Dog</select><ul><li><h3>Bella</h3><p>Dog</p><li><h3>Misty</h3><p>Cat</p><li><h3>Rocky</h3><p>Dog</p><li><h3>Kiwi</h3><p>Bird</p></ul>
  actions:
    - do: select
      target: "select"
      value: "Dog"
      html: >-
        <select aria-label=Art><option>All<option selected>Dog</select><ul><li><h3>Bella</h3><p>Dog</p></ul>
  expect: ["drops an entry that is \"Dog\""]

- name: a filter that keeps its matches
  rule: filter-keeps
  html: >-
    <select aria-label=Art><option selected>All<option>Dog</select><ul><li><h3>Bella</h3><p>Dog</p><li><h3>Misty</h3><p>Cat</p><li><h3>Rocky</h3><p>Dog</p><li><h3>Kiwi</h3><p>Bird</p></ul>
  actions:
    - do: select
      target: "select"
      value: "Dog"
      html: >-
        <select aria-label=Art><option>All<option selected>Dog</select><ul><li><h3>Bella</h3><p>Dog</p><li><h3>Rocky</h3><p>Dog</p></ul>
  expect: []

- name: a match on the next page
  rule: filter-keeps
  html: >-
    <select aria-label=Art><option selected>All<option>Dog</select><ul><li><h3>Bella</h3><p>Dog</p><li><h3>Misty</h3><p>Cat</p><li><h3>Rocky</h3><p>Dog</p><li><h3>Kiwi</h3><p>Bird</p></ul>
  actions:
    - do: select
      target: "select"
      value: "Dog"
      html: >-
        <select aria-label=Art><option>All<option selected>Dog</select><ul><li><h3>Bella</h3><p>Dog</p></ul><a href="?page=2">Next</a>
  expect: []

- name: a filter that changes nothing
  rule: filter-narrows
  html: >-
    <select aria-label=Art><option selected>All<option>Dog</select><ul><li><h3>Bella</h3><p>Dog</p><li><h3>Misty</h3><p>Cat</p><li><h3>Rocky</h3><p>Dog</p><li><h3>Kiwi</h3><p>Bird</p></ul>
  actions:
    - do: select
      target: "select"
      value: "Dog"
      html: >-
        <select aria-label=Art><option>All<option selected>Dog</select><ul><li><h3>Bella</h3><p>Dog</p><li><h3>Misty</h3><p>Cat</p><li><h3>Rocky</h3><p>Dog</p><li><h3>Kiwi</h3><p>Bird</p></ul><p>Filtered</p>
  expect: ["The filter \"Dog\" changes nothing"]
  strength_below: 0.7

- name: a filter that keeps an entry with another of its values
  rule: filter-narrows
  html: >-
    <div><button>All</button><button id=dog>Dog</button><button>Cat</button><button>Bird</button></div><ul><li><h3>Bella</h3><p>Dog</p><li><h3>Misty</h3><p>Cat</p><li><h3>Rocky</h3><p>Dog</p><li><h3>Kiwi</h3><p>Bird</p></ul>
  actions:
    - do: click
      target: "#dog"
      html: >-
        <div><button>All</button><button id=dog>Dog</button><button>Cat</button><button>Bird</button></div><ul><li><h3>Bella</h3><p>Dog</p><li><h3>Misty</h3><p>Cat</p><li><h3>Rocky</h3><p>Dog</p></ul>
  expect: ["keeps an entry that is \"Cat\""]

- name: a badge in the place of the value
  rule: filter-narrows
  html: >-
    <select aria-label=Art><option selected>All<option>Dog<option>Cat<option>Bird</select><ul><li><h3>Bella</h3><p>Dog</p><li><h3>Misty</h3><p>Adopted</p><li><h3>Rocky</h3><p>Dog</p><li><h3>Kiwi</h3><p>Bird</p></ul>
  actions:
    - do: select
      target: "select"
      value: "Dog"
      html: >-
        <select aria-label=Art><option>All<option selected>Dog<option>Cat<option>Bird</select><ul><li><h3>Bella</h3><p>Dog</p><li><h3>Misty</h3><p>Adopted</p><li><h3>Rocky</h3><p>Dog</p></ul>
  expect: []

- name: a choice for a new entry is no filter
  rule: filter-narrows
  html: >-
    <select aria-label=Art><option selected>Fish<option>Dog</select><ul><li><h3>Bella</h3><p>Dog</p><li><h3>Misty</h3><p>Cat</p><li><h3>Rocky</h3><p>Dog</p><li><h3>Kiwi</h3><p>Bird</p></ul>
  actions:
    - do: select
      target: "select"
      value: "Dog"
      html: >-
        <select aria-label=Art><option>Fish<option selected>Dog</select><ul><li><h3>Bella</h3><p>Dog</p><li><h3>Misty</h3><p>Cat</p><li><h3>Rocky</h3><p>Dog</p><li><h3>Kiwi</h3><p>Bird</p></ul><p>Chosen</p>
  expect: []

- name: a search that misses a title
  rule: search-finds
  expectations: [{kind: search-finds, target: input, value: Rocky}]
  html: >-
    <input type=search aria-label=Search value=""><ul><li><a href=/Bella>Bella</a><li><a href=/Misty>Misty</a><li><a href=/Rocky>Rocky</a></ul>
  actions:
    - do: fill
      target: "input"
      value: "Rocky"
      html: >-
        <input type=search aria-label=Search value="Rocky"><ul></ul>
  expect: ["does not find \"Rocky\""]
  strength_below: 0.7

- name: a search that finds a title
  rule: search-finds
  expectations: [{kind: search-finds, target: input, value: Rocky}]
  html: >-
    <input type=search aria-label=Search value=""><ul><li><a href=/Bella>Bella</a><li><a href=/Misty>Misty</a><li><a href=/Rocky>Rocky</a></ul>
  actions:
    - do: fill
      target: "input"
      value: "Rocky"
      html: >-
        <input type=search aria-label=Search value="Rocky"><ul><li><a href=/Rocky>Rocky</a></ul>
  expect: []

- name: a search that is ignored
  rule: search-narrows
  expectations: [{kind: search-narrows, target: input, value: xjv}]
  html: >-
    <input type=search aria-label=Search value=""><ul><li><a href=/Bella>Bella</a><li><a href=/Misty>Misty</a><li><a href=/Rocky>Rocky</a></ul>
  actions:
    - do: fill
      target: "input"
      value: "xjv"
      html: >-
        <input type=search aria-label=Search value="xjv"><ul><li><a href=/Bella>Bella</a><li><a href=/Misty>Misty</a><li><a href=/Rocky>Rocky</a></ul>
  expect: ["does not narrow the list"]

- name: a search of another list, which is empty
  rule: search-narrows
  expectations: [{kind: search-narrows, target: input, value: xjv}]
  html: >-
    <input type=search aria-label=Search value=""><p>Nothing here yet</p><ul><li><a href=/Bella>Bella</a><li><a href=/Misty>Misty</a><li><a href=/Rocky>Rocky</a></ul>
  actions:
    - do: fill
      target: "input"
      value: "xjv"
      html: >-
        <input type=search aria-label=Search value="xjv"><p>Nothing here yet</p><ul><li><a href=/Bella>Bella</a><li><a href=/Misty>Misty</a><li><a href=/Rocky>Rocky</a></ul>
  expect: ["does not narrow the list"]
  strength_below: 0.5

- name: a search that says it found nothing
  rule: search-narrows
  expectations: [{kind: search-narrows, target: input, value: xjv}]
  html: >-
    <input type=search aria-label=Search value=""><ul><li><a href=/Bella>Bella</a><li><a href=/Misty>Misty</a><li><a href=/Rocky>Rocky</a></ul>
  actions:
    - do: fill
      target: "input"
      value: "xjv"
      html: >-
        <input type=search aria-label=Search value="xjv"><p>Nichts gefunden</p><ul><li><a href=/Bella>Bella</a><li><a href=/Misty>Misty</a><li><a href=/Rocky>Rocky</a></ul>
  expect: []
