// The parts of a widget: what is seen of it, and the hidden native field behind it.
/* exported hasWord, twinOf, boxAround, surfaceOfFileInput, drawnEditorAround */

/** A widget's parts are never further apart than this. */
const DEEPEST_PART = 5;

/** @param {Element} element */
function isInView(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 2 && height > 2 && element.checkVisibility({ visibilityProperty: true });
}

/** Whether its id or a class has a word. A utility class such as `disabled:opacity-50` says nothing. @param {Element} element @param {RegExp} word */
function hasWord(element, word) {
  const names = [element.id, ...element.classList].filter((name) => typeof name === "string" && !/[:[]/.test(name));
  return names.some((name) => name.split(/[-_]+|(?<=[a-z])(?=[A-Z])/).some((part) => word.test(part)));
}

/** Those around an element that hold no other field, nearest first. @param {Element} element */
function wrappersOf(element, most = DEEPEST_PART) {
  const wrappers = [];
  const isOther = (/** @type {Element} */ it) =>
    !it.contains(element) && !element.contains(it) && isInView(it) && !isTwin(it);
  for (let outer = element.parentElement; outer && wrappers.length < most; outer = outer.parentElement) {
    if (outer.matches("form, body, main, dialog, [role=dialog], tr") || outer.childElementCount > 50) break;
    if ([...outer.querySelectorAll(ANY_FIELD)].some(isOther)) break;
    wrappers.push(outer);
  }
  return wrappers;
}

/** Whether a native field is kept from users, since a widget stands for it. @param {Element} element */
function isTwin(element) {
  if (!element.matches("[aria-hidden=true], [tabindex='-1']") || !element.matches(NATIVE_FIELD)) return false;
  if (element.matches("[type=file], [role=combobox]")) return false;
  // A restyled checkbox in a row or behind a label may be all there is.
  const beside = [element.previousElementSibling, element.nextElementSibling, element.parentElement];
  if (element.matches(TOGGLE) && !beside.some((it) => it?.matches(TOGGLE) && !it.matches("input"))) return false;
  const { opacity, clip, clipPath } = getComputedStyle(element);
  return !isInView(element) || opacity === "0" || clip !== "auto" || clipPath !== "none";
}

/** @param {Element} element @returns {HTMLInputElement | undefined} */
function twinOf(element) {
  const isOne = (/** @type {Element | null} */ it) =>
    it !== element &&
    it?.matches(NATIVE_FIELD) &&
    it.matches(TOGGLE) === element.matches(TOGGLE) &&
    !it.matches("[type=file]") &&
    (isTwin(it) || !it.checkVisibility());
  const wrappers = element.matches(TOGGLE) ? [] : wrappersOf(element);
  // Among other fields, a hidden input may as well be a token or a record's id.
  const beside = [element, ...wrappers].flatMap((it) => [it.nextElementSibling, it.previousElementSibling]);
  const near = [...element.querySelectorAll(NATIVE_FIELD), ...wrappers.flatMap((it) => [...it.children])];
  const twins = [...near, ...beside.filter((it) => !it?.matches("[type=hidden]"))].filter(isOne);
  return /** @type {HTMLInputElement} */ (twins.find((it) => it?.matches("[name], [required]")) ?? twins[0]);
}

/** @param {Element} element */
function hasFrame(element) {
  const style = getComputedStyle(element);
  return parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== "none";
}

/** What looks like the field, where its input is only the place of the caret. @param {Element} input */
function boxAround(input) {
  if (hasFrame(input) && isInView(input)) return input;
  const labels = labelsOf(input);
  const wrappers = wrappersOf(input)
    .slice(0, 3)
    .filter((it) => !it.querySelector("label") && !labels.some((label) => it.contains(label)));
  const isOperated = (/** @type {Element} */ it) => /text|pointer/.test(getComputedStyle(it).cursor);
  return wrappers.find(hasFrame) ?? wrappers.findLast(isOperated) ?? input;
}

/** The label, the drop zone or the button that opens a hidden file input. @param {HTMLInputElement} input */
function surfaceOfFileInput(input) {
  if (isInView(input)) return input;
  const isOperated = (/** @type {Element} */ it) =>
    it.matches("button:not([type=submit]), [role=button]") || listensTo(it, "click", "onClick") || takesDrops(it);
  const own =
    input.parentElement?.childElementCount === 1 && !isInView(input.parentElement) ? input.parentElement : input;
  const beside = [own.nextElementSibling, own.previousElementSibling].filter((it) => it !== null);
  const near = [own.parentElement, ...beside, ...beside.flatMap((it) => [...it.children].slice(0, 5))];
  const isAtTheEnd = own.parentElement === document.body && !own.nextElementSibling?.matches("button");
  const openers = isAtTheEnd ? beside.filter((it) => it.matches("button")) : near.filter((it) => it && isOperated(it));
  return [...(input.labels ?? []), ...openers].find((it) => it && isInView(it)) ?? input;
}

/** A code editor may draw its text itself, and take keys in a tiny text area. @param {Element} element */
function drawnEditorAround(element) {
  const isTiny = !isInView(element) || element.parentElement?.clientHeight === 0 || element.clientWidth < 20;
  if (!isTiny || !element.checkVisibility() || element.matches("[aria-hidden=true]")) return undefined;
  return wrappersOf(element).find(
    (it) => isInView(it) && it.clientHeight > 20 && getComputedStyle(it).overflow !== "visible",
  );
}
