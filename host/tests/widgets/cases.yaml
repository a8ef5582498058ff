# For each page: its fields as an agent is shown them, and steps with the state that the page must then hold.
# A field is `LABEL | WIDGET | VALUE`, with a star if it is required. A step acts `at` a selector, or else on the field
# within the element whose id is the name of its state.
react-select:
  fields: [Fruit* | choice |, Basket | choice |, Snack | choice |, Owner | choice |, Topic | choice |]
  steps:
    - { select: Cherry, single: cherry }
    - { select: "", single: apple }
    - { select: Fig, fails: it has no option "Fig", single: apple }
    - { select: "", several: apple }
    - { select: "", several: "apple,banana" }
    - { select: Banana, fixed: banana }
    - { select: Bob, remote: Bob }
    - { select: "", remote: Ann }
    - { fill: Kiwi, made: Kiwi }
    - { fill: Kiwi, logs: select "Banana", single: banana }
  then: [Fruit* | choice | Banana, "Basket | choices | Apple, Banana", Snack | choice | Banana, Owner | choice | Ann, Topic | choice | Kiwi]
mui:
  fields: [Fruit* | choice |, Basket | choices |, Snack | choice |, Salad | choice |, Topics | choice |, Ripe | |, Size | | 10, Due | date |]
  steps:
    - { select: "", single: Apple }
    - { select: Cherry, several: Cherry }
    - { select: "", several: "Cherry,Apple" }
    - { select: Banana, complete: Banana }
    - { select: "", complete: Apple }
    - { select: Cherry, chips: Cherry }
    - { select: "", chips: "Cherry,Apple" }
    - { fill: Kiwi, free: Kiwi }
    - { check: true, ripe: "true" }
    - { fill: "42", size: "42" }
    - { fill: 2027-04-15, due: 2027-04-15 }
  then: [Fruit* | choice | Apple, "Basket | choices | Apple, Cherry", Snack | choice | Apple, "Salad | choices | Cherry, Apple", Topics | choices | Kiwi, Ripe | |, Size | | 42, Due | date | 04/15/2027]
radix:
  fields: [Fruit* | choice |, City* | choice |, Snack | choice |, Due | date |, Terms* | |, Ripe | |, Bag | |, Box | |, Size | | 10]
  steps:
    - { select: "", logs: select "Banana", single: Banana }
    - { select: City 150, long: City 150 }
    - { select: "", command: Apple }
    - { select: Cherry, command: Cherry }
    - { select: Cherry, command: Cherry }
    - { fill: 2027-04-15, due: 2027-04-15 }
    - { fill: 2027-04-17, logs: with "2027-04-19", due: 2027-04-19 }
    - { check: true, terms: "true" }
    - { check: false, ripe: "false" }
    - { check: true, at: "[aria-label=Box]", pack: Box }
    - { fill: "42", size: "42" }
  then: [Fruit* | choice | Banana, City* | choice | City 150, Snack | choice | Cherry, Due | date | Mon Apr 19 2027, Terms* | |, Ripe | |, Bag | |, Box | |, Size | | 42]
antd:
  fields: [Fruit* | choice |, Basket | choices |, City | choice |, Topics | choices |, Due | date |, Start | date |, Ripe | |, Size | | 10, Scan | |]
  steps:
    - { select: Cherry, single: cherry }
    - { select: "", several: apple }
    - { select: Cherry, several: "apple,cherry" }
    - { select: City 40, long: City 40 }
    - { fill: Kiwi, free: Kiwi }
    - { fill: 2027-04-15, due: 2027-04-15 }
    - { fill: 2027-04-15, start: 2027-04-15 }
    - { check: true, ripe: "true" }
    - { fill: "42", size: "42" }
    - { upload: scan.txt, at: "#scan button", scan: scan.txt }
  then: [Fruit* | choice | Cherry, "Basket | choices | Apple, Cherry", City | choice | City 40, Topics | choices | Kiwi, Due | date | 2027-04-15, Start | date | 15.04.2027, Ripe | |, Size | | 42, Scan | |]
editors:
  fields: [Story | editor |, Script | editor |, Body | editor |]
  steps:
    - { fill: A first text, quill: A first text }
    - { fill: Another, quill: Another }
    - { fill: let a = 1, code: let a = 1 }
    - { fill: let b = 2, code: let b = 2 }
    - { fill: A first text, draft: A first text }
    - { fill: Another, draft: Another }
    - { fill: In a frame, frame: iframe, at: body, framed: In a frame }
  then: [Story | editor | Another, Script | editor | let b = 2, Body | editor | Another]
classic:
  fields: [Due | date |, Start | date |, Phone | |, Fruit* | choice |, Snack | choice |, Juice | choice |, Jam | choice |, Basket | choices |]
  steps:
    - { fill: 2027-04-15, due: 2027-04-15 }
    - { fill: 2027-04-15, start: 2027-04-15 }
    - { fill: "2025550143", phone: (202) 555-0143 }
    - { select: Cherry, two: Cherry }
    - { select: "", tom: Apple }
    - { select: Banana, at: "#plain .dropdown", plain: banana }
    - { select: Cherry, at: "#search .dropdown", search: cherry }
    - { select: "", at: "#several .dropdown", several: apple }
    - { select: "", at: "#several .dropdown", several: "apple,banana" }
  then: [Due | date | 2027-04-15, Start | date | 15/04/2027, Phone | | (202) 555-0143, Fruit* | choice | Cherry, Snack | choice | Apple, Juice | choice | Banana, Jam | choice | Cherry, "Basket | choices | Apple, Banana"]
boards:
  fields: []
  steps:
    - { drag: "#done", at: "#card", kit: done }
    - { drag: "#Cherry", at: "#Apple", order: "Banana,Cherry,Apple" }
    - { drag: "#shelf", at: "#note", shelf: note }
    - { drag: "#Cherry", at: "#save", fails: it cannot be dragged, submitted: "no" }
  then: []
handmade:
  fields: [Pin* | |, Code | |, Stuck | |, Fruit | |, Basket | | Apple, Account | choice |, Topics | tags |, Snack | choice |, Ripe | |, Dead | |, Choose a scan | |]
  steps:
    - { fill: "4711", at: "#pin", pin: "4711" }
    - { fill: abcdef, at: "#short", short: abc }
    - { fill: abcdef, at: "#stuck", fails: it took neither the text nor its keys, submitted: "no" }
    - { select: "", at: "#natives", natives: "Apple,Banana" }
    - { select: Banana, at: "#native", native: Banana }
    - { select: "", at: "#native", native: Choose }
    - { fill: Assets:Kiwi, at: "#account", account: Assets:Kiwi }
    - { fill: red, at: "#tags", tags: red }
    - { fill: blue, at: "#tags", tags: "red,blue" }
    - { select: Cherry, at: "#list", list: Cherry }
    - { check: true, at: "#box", box: "true" }
    - { check: true, at: "#dead", fails: it changes neither by a click nor by the space bar, submitted: "no" }
    - { upload: scan.txt, at: "#scan", scan: scan.txt }
    - { upload: scan.txt, at: "#import", import: scan.txt }
    - { upload: scan.txt, at: "#zone", zone: scan.txt }
  then: [Pin* | | 4711, Code | | abc, Stuck | |, Fruit | |, Basket | | Apple, Account | choice | Assets:Kiwi, "Topics | tags | red, blue", Snack | choice | Cherry, Ripe | |, Dead | |, Choose a scan | | C:\fakepath\scan.txt]
