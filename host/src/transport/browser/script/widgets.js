// Tells which element stands for a widget that takes a value, and of what kind it is.
/* exported kindOf, fieldOf, isPicker, nameOfGroup, TYPED, NATIVE_FIELD, TOGGLE, ANY_FIELD, severalSeen */

/**
 * @typedef {object} Field
 * @property {HTMLElement} element
 * @property {"" | "choice" | "choices" | "tags" | "date" | "editor"} widget
 * @property {Element} surface what a user sees of it: the box around an input and its chips, or a file input's button
 * @property {HTMLInputElement} [twin] the hidden native field that holds its value for the form
 */

const NATIVE_FIELD = "input:not([type=submit], [type=button], [type=reset], [type=image]), select, textarea";
const TYPED =
  "textarea, input:is(:not([type]), [type=''], [type=text], [type=search], [type=email], [type=tel], [type=url])";
const TOGGLE = "[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch]";
const ANY_FIELD = `${NATIVE_FIELD}, ${TOGGLE}, [contenteditable=true], [role=combobox], [role=slider], [role=textbox], [aria-haspopup=listbox]`;
/** The widgets whose open list said that it takes several choices. @type {WeakSet<Element>} */
const severalSeen = new WeakSet();

/** A list with no roles: a box that holds the form's hidden field, and the values to put into it. @param {Element} element */
function isBareDropdown(element) {
  const first = element.firstElementChild;
  return (
    (first?.localName === "select" || (first?.localName === "input" && first.matches("[type=hidden]"))) &&
    !first.checkVisibility() &&
    element.matches("div:is([tabindex], :has(> input[tabindex])):has(> * > [data-value])")
  );
}

/** The text input through which a widget is operated, unless it is in the widget's list. @param {Element} element */
function inputWithin(element) {
  return [...element.querySelectorAll(TYPED)].find(
    (input) =>
      input.checkVisibility({ visibilityProperty: true }) &&
      !isTwin(input) &&
      !holds(element, floatingLayer(input.parentElement, element)),
  );
}

/** A date whose day, month and year are typed apart. @param {Element} element */
function segmentsOf(element) {
  const segments = element.matches("[role=group]") ? [...element.querySelectorAll("[role=spinbutton]:not(input)")] : [];
  return segments.length > 1 && segments.every((it) => it.closest("[role=group]") === element) ? segments : [];
}

/**
 * @param {Element} element @param {string} role
 * @param {boolean} inField whether it is a part of a field @param {boolean} inPopup whether it is in a field's open popup
 * @returns {"field" | "control" | "twin" | "part" | null} a part is a native field within a widget or its popup
 */
function kindOf(element, role, inField, inPopup) {
  if (!role && element.localName !== "div" && element.localName !== "body") return null;
  const kind = nativeKind(element, role);
  if (kind === "field" && isTwin(element)) return "twin";
  const isPart = inField || inPopup;
  if (kind === "field" && isPart)
    return element.matches(NATIVE_FIELD) && !(inPopup && element.matches(TOGGLE)) ? "part" : inPopup ? "control" : null;
  if (isPart) return kind;
  if (kind === "field" && (element.matches(NATIVE_FIELD) || role !== "combobox")) return kind;
  const opens = role === "combobox" || element.ariaHasPopup === "listbox" || isBareDropdown(element);
  if (opens && !element.matches("input"))
    return inputWithin(element) ? null : isAdornment(element) ? "control" : "field";
  if (role === "listbox") return isListOfItsOwn(element) ? "field" : null;
  if (role === "group") return segmentsOf(element).length ? "field" : null;
  const isEditor = element === document.body && document.designMode === "on";
  return isEditor || (role === "button" && opensCalendar(element) && !isAdornment(element)) ? "field" : kind;
}

/** Whether a button only opens the list or the calendar of the input beside it. @param {Element} button */
function isAdornment(button) {
  if (/\p{L}{2}|\d/u.test(button.textContent) || button.matches("[role=combobox]")) return false;
  const around = button.parentElement?.matches(":has(> input)")
    ? button.parentElement
    : button.parentElement?.parentElement;
  return Boolean(around && inputWithin(around));
}

/** @param {Element} list */
function isListOfItsOwn(list) {
  if (list.hasAttribute("aria-expanded")) return true;
  const id = CSS.escape(list.id);
  const root = /** @type {Document} */ (list.getRootNode());
  if (id && root.querySelector(`[aria-controls~="${id}"], [aria-owns~="${id}"]`)) return false;
  const floats = [list, list.parentElement].some((it) => it && isFloating(it) && !it.matches("dialog, [role=dialog]"));
  return !floats && !list.closest("[role=combobox]") && list.querySelector("[role=option]") !== null;
}

/** @param {Element} element @param {Element} surface @param {HTMLInputElement | undefined} twin */
function takesSeveral(element, surface, twin) {
  const isSaid = [element, ...controlledBy(element)].some((it) => it.ariaMultiSelectable === "true");
  const parts = [element, surface, surface.parentElement ?? surface, ...surface.querySelectorAll("div, span, ul")];
  const isNamedSo = parts.slice(0, 12).some((it) => hasWord(it, /^(multi|multiple|multiselect|chip)$/i));
  return isSaid || isNamedSo || severalSeen.has(element) || Boolean(twin?.multiple || twin?.name.endsWith("[]"));
}

/** An input that is merely named "Tags" takes them as one text. @param {Element} input @param {Element} surface */
function takesTags(input, surface) {
  const TAG = /^(tag|chip|token|keyword)(s|it|ify|sinput|field)?$/i;
  const prompt = input.getAttribute("placeholder") ?? "";
  if (/\b(press|hit|then|and|with) (enter|return)\b|回车|Enter ?(キー|で)|↵|⏎/i.test(prompt))
    return /\b(tag|label|keyword|skill)s?\b|标签|タグ/i.test(`${prompt} ${nameOf(input, false)}`) || surface !== input;
  const isMarked = (/** @type {Element} */ it) => it !== input && hasWord(it, TAG);
  return surface !== input && [surface, ...surface.children].some(isMarked);
}

/** @param {Element} target one whose kind is "field" @returns {Field} */
function fieldOf(target) {
  const element = /** @type {HTMLInputElement} */ (target);
  const isNative = element.matches(NATIVE_FIELD);
  if (element.matches(TOGGLE))
    return { element, widget: "", surface: element, twin: isNative ? undefined : twinOf(element) };
  if (element.matches("input[type=file]")) return { element, widget: "", surface: surfaceOfFileInput(element) };
  if (element.matches("input[type=range]")) return { element, widget: "", surface: element.parentElement ?? element };
  if (isNative && !element.matches(TYPED)) return { element, widget: "", surface: element };
  /** @param {Field["widget"]} widget @param {Element} surface @returns {Field} */
  const custom = (widget, surface) => {
    const twin = twinOf(element === document.body ? (frameElement ?? element) : element);
    return {
      element,
      widget: widget === "choice" && takesSeveral(element, surface, twin) ? "choices" : widget,
      surface,
      twin,
    };
  };
  if (element.matches("[role=slider], [role=spinbutton]")) return custom("", element);
  if (element.isContentEditable) {
    const box = element.parentElement ?? element;
    return element.localName === "span" && takesTags(element, box) ? custom("tags", box) : custom("editor", element);
  }
  const drawn =
    element.matches("textarea:not([role=combobox], [role=searchbox]), [role=textbox]:not(input)") &&
    drawnEditorAround(element);
  if (drawn && !element.closest("[role=combobox]")) return custom("editor", drawn);
  if (element.matches("[role=textbox]:not(input, textarea)")) return custom("editor", element);
  if (!isNative) return custom(segmentsOf(element).length || opensCalendar(element) ? "date" : "choice", element);
  const parent = element.parentElement;
  const outer =
    parent?.closest("[role=combobox], [aria-haspopup=listbox]") ?? (parent && isBareDropdown(parent) ? parent : null);
  const isChoice =
    outer ||
    element.matches("[role=combobox], [aria-haspopup=listbox], [aria-autocomplete=list], [aria-autocomplete=both]");
  if (element.localName === "textarea" && !isChoice) return { element, widget: "", surface: element };
  const surface = outer ?? boxAround(element);
  if (takesDate(element, Boolean(isChoice))) return custom("date", surface);
  if (isChoice) return custom("choice", surface);
  return takesTags(element, surface) ? custom("tags", surface) : { element, widget: "", surface: element };
}

/** Whether it takes its value from a popup, so that being read-only stops only typing. @param {Field} field */
function isPicker({ element, widget }) {
  const isLocked = element.ariaReadOnly === "true" && !element.matches("input");
  return (
    !isLocked &&
    (widget.startsWith("choice") || (widget === "date" && (!element.matches("input") || isOpenedByUse(element))))
  );
}

/** What radios with no name have in common. @param {Element} group */
function nameOfGroup(group) {
  const position = () => [...document.querySelectorAll("[role=radiogroup]")].indexOf(group) + 1;
  return group.getAttribute("name") || nameOf(group, false) || `radiogroup-${position()}`;
}
