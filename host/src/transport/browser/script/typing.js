// Puts a text or a number into a field, and ticks a box.
/* exported fill, toggle, typeOver */

const UNTYPEABLE = /^(date|datetime-local|month|week|time|color|range)$/;
/** No mask is longer. */
const MOST_KEYS = 64;

/** @param {Element} element @param {string} text */
async function typeOver(element, text) {
  focusOn(element, true);
  await (text ? insertText(text) : pressKeys("Delete"));
}

/** @param {Element} element @param {string} text */
async function typeKeyByKey(element, text) {
  focusOn(element, true);
  await pressKeys("Backspace");
  // A mask puts its caret in place a moment later.
  await letDraw(20);
  await pressKeys(...text);
}

/** @param {HTMLInputElement} input @param {string} text @returns {Promise<Outcome>} */
async function fillInput(input, text) {
  const before = input.value;
  await typeOver(input, text);
  // A box for one digit of a code passes the focus on.
  const isIn = () =>
    gist(input.value).includes(gist(text)) || input.value.length === input.maxLength || !hasFocus(input);
  const isOdd = text.length > MOST_KEYS || /[^ -~]/.test(text) || input.type === "number";
  if (isOdd || typeof input.value !== "string" || (await until(isIn, 60))) return {};
  const inserted = input.value;
  await typeKeyByKey(input, text);
  if (await until(isIn, 60)) return { byWidget: true };
  // A field that drops the characters that it does not want has done its job.
  const mayBeFiltered =
    /\D/.test(text) &&
    (input.matches("[type=tel], [inputmode], [pattern]") ||
      /[^a-z ]/i.test(text) ||
      /_|\d/.test(input.value + input.placeholder + before));
  const isUntouched = input.value === before && inserted === before && !gist(before).startsWith(gist(text).slice(0, 1));
  if (isUntouched && !mayBeFiltered && !(await takesDigit(input)))
    throw new Failure("it took neither the text nor its keys");
  return { byWidget: input.value !== inserted };
}

/** Whether a field that took no letters is one for digits. @param {HTMLInputElement} input */
async function takesDigit(input) {
  const before = input.value;
  await pressKeys("1");
  if (input.value === before) return false;
  await pressKeys("Backspace");
  return true;
}

/** @param {Field} field @param {string} text */
async function fillEditor(field, text) {
  const { element, surface } = field;
  const before = editorText(field);
  const isIn = () => (text ? gist(editorText(field)).includes(gist(text).slice(0, 40)) : !gist(editorText(field)));
  const paste = async () => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  };
  for (const enter of [() => insertText(text), paste]) {
    focusOn(element, false);
    if (!hasFocus(surface)) await clickOn(surface);
    // An editor keeps a selection of its own, which follows the keys and not the DOM.
    if (editorText(field)) {
      await pressKeys(navigator.platform.startsWith("Mac") ? "Meta+a" : "Control+a");
      if (element.isContentEditable && getSelection()?.isCollapsed) focusOn(element, true);
      await letDraw(20);
      await pressKeys("Backspace");
    }
    await letDraw(20);
    if (text) await enter();
    if ((await until(isIn, 300)) || !element.isConnected || editorText(field) !== before)
      return { byWidget: surface !== element };
  }
  throw new Failure("the editor took neither typed nor pasted text");
}

/** @param {Field} field @param {string} text */
async function addTag(field, text) {
  const input = /** @type {HTMLInputElement} */ (field.element);
  const pending = () => input.value ?? tidy(input.textContent);
  if (!text) return {};
  await typeOver(input, text);
  for (const key of ["Enter", ","]) {
    await pressKeys(key);
    if (await until(() => !pending() || !input.isConnected, 150)) break;
    if (key === ",") await pressKeys("Backspace");
  }
  await closePopup(field);
  return { byWidget: true };
}

/** Keeps the text if the field does, and else picks an option. @param {Field} field @param {string} text */
async function fillChoice(field, text) {
  const input = /** @type {HTMLInputElement} */ (field.element);
  if (!input.matches(TYPED) || input.readOnly || input.ariaReadOnly === "true") return choose(field, text);
  if (!text && !input.value) return {};
  const parts = shownParts(field).join();
  await typeOver(input, text);
  await rest();
  if (!input.isConnected) return {};
  const exact = text && bestMatch(optionsOf(field), text, false);
  if (exact) {
    await pickFrom(field, [exact]);
    await closePopup(field);
    return { byWidget: true };
  }
  const matches = Boolean(bestMatch(optionsOf(field), text, true));
  // One that makes entries of its own takes them by Enter, but with an option in sight that key could pick it.
  const mayTakeEntries = field.widget === "choices" || (field.surface !== input && input.form !== null);
  if (text && mayTakeEntries && !optionsOf(field).length) await pressKeys("Enter");
  input.blur();
  await closePopup(field);
  await rest();
  const isKept = input.value
    ? gist(text).startsWith(gist(input.value).slice(0, 40))
    : shownParts(field).join() !== parts;
  if (!text || isKept) return { byWidget: !input.value };
  return choose(field, matches ? text : "");
}

/** @param {Field} field @param {string} text */
async function slide({ element }, text) {
  const sliders = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(`[role=${element.role}]`)]);
  const position = sliders().indexOf(element);
  // A page may draw its slider anew after each step.
  const read = () => {
    if (!element.isConnected) element = sliders()[position] ?? element;
    return Number(element.ariaValueNow);
  };
  const [least, most] = [element.ariaValueMin ?? -Infinity, element.ariaValueMax ?? Infinity].map(Number);
  const wanted = Math.min(most, Math.max(least, Number(text)));
  if (!text.trim() || Number.isNaN(wanted)) throw new Failure("it takes only a number");
  const start = read();
  /** @param {string} key @param {number} times @returns {Promise<number>} how far it went */
  const press = async (key, times) => {
    const from = read();
    for (let left = times, last = NaN; left > 0 && read() !== last; left--) {
      last = read();
      element.focus();
      if (hasFocus(element)) await pressKeys(key);
      await until(() => read() !== last, 100);
    }
    return Math.abs(read() - from);
  };
  if (wanted !== start && (wanted === least || wanted === most)) await press(wanted === least ? "Home" : "End", 1);
  for (const [down, up] of [
    ["PageDown", "PageUp"],
    ["ArrowDown", "ArrowUp"],
    ["ArrowLeft", "ArrowRight"],
  ]) {
    const key = () => (wanted > read() ? up : down);
    const isFar = Math.abs(wanted - read()) > (most - least) / 10;
    if (wanted === read() || (up === "PageUp" && !isFar)) continue;
    const step = await press(key(), 1);
    const times = step && Math.min(200, Math.round(Math.abs(wanted - read()) / step));
    if (times) await press(key(), times);
    if (step && up === "ArrowUp") return { byWidget: true, value: String(read()) };
  }
  if (read() === start && start !== wanted) throw new Failure("it does not move by the arrow keys");
  return { byWidget: true, value: String(read()) };
}

/** @param {Field} field @param {Order} order @returns {Promise<Outcome>} */
async function fill(field, { value: text, staysOpen }) {
  const input = /** @type {HTMLInputElement} */ (field.element);
  if (input instanceof HTMLSelectElement) return chooseNatively(input, text);
  if (input instanceof HTMLInputElement && UNTYPEABLE.test(input.type)) {
    input.focus();
    // React hides a plain assignment from its own change handler.
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set?.call(input, text);
    announceChange(input);
    return {};
  }
  noteTyping(input);
  if (field.widget === "date") return fillDate(field, text);
  if (field.widget === "editor") return fillEditor(field, text);
  if (input.matches("[role=slider], [role=spinbutton]") && !input.matches(":read-write")) return slide(field, text);
  if (!(staysOpen && input.matches(":read-write"))) {
    if (field.widget === "tags") return addTag(field, text);
    if (field.widget) return fillChoice(field, text);
  }
  const outcome = await fillInput(input, text);
  if (!staysOpen && ISO_DATE.test(text) && monthsOf(field).length) return fillDate(field, text);
  return outcome;
}

/** @param {HTMLElement} element @param {boolean} isWanted */
async function toggle(element, isWanted) {
  const isDone = () => !element.isConnected || Boolean(controlStates(element) & STATE.checked) === isWanted;
  if (!isWanted && element.matches("[role=radio]"))
    throw new Failure("a radio button is cleared only by checking another");
  const requests = operation.requests;
  const label = labelsOf(element).find((it) => it.matches("label"));
  const ways = [
    async () => (await clickOn(element)) || (label && clickOn(label)),
    async () => (element.focus(), hasFocus(element) && pressKeys("Space")),
  ];
  for (const way of ways) {
    await way();
    if (await until(isDone, 60)) return;
    await rest();
    // It may have asked a question, or been set back by the server. A second try would then do it twice.
    const hasAnswered = [...operation.changed].some((it) => !it.contains(element) && !element.contains(it));
    if (isDone() || operation.requests > requests || hasAnswered) return;
  }
  throw new Failure("it changes neither by a click nor by the space bar");
}
