import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";
import Inputmask from "inputmask";
import "../shared/jquery.js";
import "fomantic-ui-css/components/dropdown.js";
import "fomantic-ui-css/components/transition.js";
import "fomantic-ui-css/components/dropdown.css";
import "fomantic-ui-css/components/transition.css";
import select2 from "select2";
import "select2/dist/css/select2.css";
import TomSelect from "tom-select";
import "tom-select/dist/css/tom-select.css";
import { FRUITS, isoDay, keep } from "../shared/state.js";

const $ = window.jQuery;
const options = `<option></option>${FRUITS.map((it) => `<option>${it}</option>`).join("")}`;
const items = FRUITS.map((it) => `<div class=item data-value=${it.toLowerCase()}>${it}</div>`).join("");
const dropdown = (kind, name) => `<div class="ui ${kind} selection dropdown"><input type=hidden name=${name}>
  <i class="dropdown icon"></i><div class="default text">Nothing yet</div><div class=menu>${items}</div></div>`;

$("main").html(`<form onsubmit="localStorage.submitted = 'yes'; return false" novalidate style="width: 400px">
  <div id=due><label>Due <input name=due></label></div>
  <div id=start><label>Start <input name=start></label></div>
  <div id=phone><label>Phone <input name=phone></label></div>
  <div id=two><label for=fruit>Fruit</label> <select id=fruit name=two required style="width: 200px">${options}</select></div>
  <div id=tom><label for=snack>Snack</label> <select id=snack name=tom>${options}</select></div>
  <div id=plain><label>Juice</label> ${dropdown("", "plain")}</div>
  <div id=search><label>Jam</label> ${dropdown("search", "search")}</div>
  <div id=several><label>Basket</label> ${dropdown("multiple", "several")}</div>
  <button id=save>Save</button></form>`);

const keepDay = (name) => (dates) => keep(name, isoDay(dates[0]));
const inFebruary = (_dates, _text, picker) => picker.jumpToDate(new Date(2027, 1));
flatpickr("#due input", { onChange: keepDay("due"), onReady: inFebruary });
flatpickr("#start input", { onChange: keepDay("start"), onReady: inFebruary, allowInput: true, dateFormat: "d/m/Y" });
Inputmask("(999) 999-9999", { oncomplete: () => keep("phone", $("#phone input").val()) }).mask("[name=phone]");
select2(window, $);
$("#fruit").select2({ placeholder: "Nothing yet" });
new TomSelect("#snack");
$(".ui.dropdown").dropdown();
$("select, [type=hidden]").on("change", ({ target }) => keep(target.name, target.value));
