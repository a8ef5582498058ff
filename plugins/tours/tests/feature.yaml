- name: links, buttons and forms, but never signing out or in
  html: >-
    <a href=/help>Help</a> <a href=/bye>Log out</a> <button>Show more</button>
    <form><label>Email <input></label><label>Password <input type=password></label><button>Sign in</button></form>
    <form><label>Subject <input></label><button>Send</button></form>
  expect: [open "Help", click "Show more", fill in Subject and submit with "Send"]
  expect_no: [Log out, Sign in, Password]

- name: a stored record is edited
  html: <form><label>Title <input value=Atlas></label><input type=submit value=Save></form>
  expect: [change "Title" from "Atlas" and save]

- name: fields and a scripted button with no form around them
  html: <div><input placeholder=City><input placeholder=Phone><div onclick=go()>Continue</div></div>
  expect: ['fill in City, Phone and submit with "Continue"']

- name: a search uses a word of the list
  html: <input type=search aria-label=Search> <ul><li><a href=/1>Winter River</a><li><a href=/2>Lost Atlas</a></ul>
  expect: [search for "Winter"]

- name: the headings of an empty table are no words of the list
  html: <input type=search aria-label=Search> <table><tr><th><a href=?o=1>Name</a><th><a href=?o=2>Fuel</a><th><a href=?o=3>Mileage</a></table>
  expect: [search for "sample"]

- name: a plain Add beside a price buys
  html: <ul><li><h3>Pack</h3> $5.00 <button>Add</button></ul>
  expect: [add "Pack" to the cart]
