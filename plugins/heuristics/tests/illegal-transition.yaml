- name: a required field, and the end of a flow
  html: <form><input aria-label=Street required><button>Continue</button></form><button>Place order</button>
  expect: [with nothing filled in, "go back, and place it again"]

- name: a search
  html: <form><input type=search required><button>Search</button></form>
  expect: []
