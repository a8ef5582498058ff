- name: a coupon field is probed, in any language of the lexicon
  html: <form><label>クーポンコード <input></label><button>適用</button></form>
  expect: [apply one coupon twice]

- name: other fields are not
  html: <form><label>Gift message <input></label><button>Apply</button></form>
  expect: []
