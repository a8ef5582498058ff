import { FRUITS, keep } from "../shared/state.js";

const find = (selector) => document.querySelector(selector);
const options = (names) => names.map((it) => `<li role=option>${it}</li>`).join("");

find("main").innerHTML = `<dialog><form onsubmit="localStorage.submitted = 'yes'; return false" novalidate>
  <table><tr><td>Pin *<td><input id=pin placeholder=1234></table>
  <p><label>Code <input id=short maxlength=3></label> <label>Stuck <input id=stuck oninput="this.value = ''"></label>
  <p><label>Fruit <select id=native><option value="">Choose<option disabled>Fig<option>Apple<option>Banana</select></label>
  <p><label>Basket <select id=natives multiple><option selected>Apple<option>Banana</select></label>
  <div><label>Account <input id=account role=combobox aria-controls=accounts></label>
    <ul id=accounts role=listbox hidden style="position: absolute; background: white; margin: 0"></ul></div>
  <div><label>Topics</label><div class=tags-input style="border: 1px solid"><input id=tags style="border: 0"></div></div>
  <ul id=list role=listbox aria-label=Snack tabindex=0>${options(FRUITS)}</ul>
  <div id=box role=checkbox aria-checked=false tabindex=0>Ripe</div>
  <div id=dead role=switch aria-checked=false tabindex=0>Dead</div>
  <div><input type=file id=scan hidden><button type=button onclick="scan.click()">Choose a scan</button></div>
  <p><button type=button id=import>Import</button>
  <div id=zone ondragover="return false">Drop here</div>
  <button id=save>Save</button></form></dialog>`;
find("dialog").showModal();

let digits = "";
find("#pin").oninput = ({ target }) => (target.value = digits);
find("#pin").onkeydown = (event) => {
  digits = /^\d$/.test(event.key) ? digits + event.key : "";
  event.preventDefault();
  keep("pin", (event.target.value = digits));
};
find("#short").oninput = ({ target }) => keep("short", target.value);
for (const select of document.querySelectorAll("select")) {
  select.onchange = () => keep(select.id, String([...select.selectedOptions].map((it) => it.label)));
}

const [account, accounts] = [find("#account"), find("#accounts")];
account.oninput = () => {
  keep("account", account.value);
  accounts.innerHTML = options(FRUITS.map((it) => `Assets:${it}`));
  accounts.hidden = false;
};
account.onblur = () => (accounts.hidden = true);

find("#tags").onkeydown = ({ key, target }) => {
  if (key !== "Enter") return;
  target.before(Object.assign(document.createElement("div"), { textContent: target.value }));
  target.value = "";
  keep("tags", String([...target.parentElement.querySelectorAll("div")].map((it) => it.textContent)));
};
find("#list").onclick = ({ target }) => {
  for (const option of target.parentElement.children) option.ariaSelected = option === target;
  keep("list", target.textContent);
};
find("#box").onkeydown = ({ key, target }) => key === " " && keep("box", (target.ariaChecked = "true"));

const keepFile = (name, [file]) => keep(name, file.name);
find("#scan").onchange = ({ target }) => keepFile("scan", target.files);
find("#import").onclick = () => {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = () => keepFile("import", input.files);
  input.click();
};
find("#zone").ondrop = (event) => keepFile("zone", event.dataTransfer.files);
