- name: a record's form
  url: /notes/7
  html: <form><input type=email aria-label=Email><button>Save</button><button type=button>Cancel</button></form><a href=/login>Sign in</a>
  expect: [with the id 987654321, malformed, then cancel, an account that does not exist]
