// What a field shows as its value.
/* exported shownValue, shownParts, isPrompt, gist */

/** Text that asks for a choice and is none. Only a widget that marks it in no other way is judged by this. */
const PROMPT =
  /^(please )?(select|choose|pick)\b|^[-–—\s]+$|^[-–—]{2}|(\.\.\.|…)$|^请?选择|選択して|^(bitte|auswählen|seleccion|sélectionn|choisi)/i;

/** @param {string} text */
function isPrompt(text) {
  return PROMPT.test(text);
}

/** What is left of a text when a field has trimmed or masked it. @param {string} text */
function gist(text) {
  return text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
}

/** @param {Element} element */
function isPlaceholder(element) {
  const isMarked = (/** @type {string} */ name) => /^[\w-]*placeholder(-?(root|inner))?$/i.test(name);
  return [element.getAttribute("id") ?? "", ...element.classList].some(isMarked);
}

/** The texts that are drawn within an element. @param {Element} element @param {(part: Element) => boolean} isLeftOut @returns {string[]} */
function textsWithin(element, isLeftOut) {
  return drawnChildren(element).flatMap((child) => {
    if (!(child instanceof Element)) return child.nodeType === Node.TEXT_NODE ? (child.nodeValue ?? "") : [];
    const { display, visibility } = getComputedStyle(child);
    if (display === "none" || visibility === "hidden" || isPlaceholder(child) || isLeftOut(child)) return [];
    const texts = textsWithin(child, isLeftOut);
    return display === "inline" && child.localName !== "br" ? texts : ["\n", ...texts, "\n"];
  });
}

/** @param {Element} element @param {(part: Element) => boolean} isLeftOut */
function linesWithin(element, isLeftOut) {
  const texts = textsWithin(element, isLeftOut).map((text) => (text === "\n" ? text : collapse(text)));
  return texts.join("").split("\n").map(tidy).filter(Boolean);
}

/** What a list or its box shows as chosen: one text, or one for each chip. @param {Field} field */
function shownParts({ element, surface, twin }) {
  if (element.matches("[role=listbox]:not([aria-expanded])")) {
    const chosen = element.querySelectorAll("[role=option]:is([aria-selected=true], [aria-checked=true])");
    return [...chosen].map((option) => tidy(option.textContent));
  }
  const isEmpty = twin?.value === "" && (twin.localName === "select" || surface.contains(twin));
  if (isEmpty || element.matches("[data-placeholder='']:not(:read-write)") || surface.matches(TYPED)) return [];
  const noValue =
    "[aria-hidden=true], [aria-live]:not([role=alert]), [role=img], [data-placeholder=''], button[aria-label], legend, label, select, i";
  const lists = controlledBy(element);
  const isList = (/** @type {Element} */ part) =>
    lists.some((list) => list === part) || (isFloating(part) && !(isInView(part) && isFloatingLabel(part, surface)));
  const isLeftOut = (/** @type {Element} */ part) => part.matches(noValue) || isList(part);
  const parts = linesWithin(surface, isLeftOut).map((line) => line.replace(/^[×✕✖]\s*|\s*[×✕✖▾▼⌄]$/g, ""));
  return parts.filter((part) => part && (Boolean(twin?.value) || !isPrompt(part)));
}

/** @param {Field} field */
function editorText({ element, surface }) {
  const lines = linesWithin(
    surface,
    (part) => surface === element && part.matches("[aria-hidden=true], [data-slate-placeholder]"),
  );
  // An editor that draws its own text also draws the numbers of its lines.
  return (surface === element ? lines : lines.filter((line) => !/^\d+$/.test(line))).join("\n");
}

/** @param {Field} field @returns {string | undefined} */
function shownValue(field) {
  const { element, widget } = field;
  const { value } = /** @type {HTMLInputElement} */ (element);
  if (element.matches(`${TOGGLE}, [type=hidden]`)) return undefined;
  if (holdsPassword(element)) return value && "***";
  if (widget === "editor") return editorText(field);
  if (element.matches(NATIVE_FIELD)) {
    // A mask shows its blanks while the pointer is on it.
    if (value)
      return /^[\W_]*__[\W_]*$/.test(value) && element.matches("input:is(:hover, :focus)") ? "" : String(value);
    return /^(choices?|tags)$/.test(widget) ? shownParts(field).join(", ") : "";
  }
  if (element.matches("[role=slider], [role=spinbutton]")) return element.ariaValueNow ?? tidy(element.textContent);
  if (widget !== "date") return shownParts(field).join(", ");
  const segments = segmentsOf(element);
  if (segments.length)
    return segments.every((it) => /\d|^[AP]M$/i.test(tidy(it.textContent)))
      ? field.twin?.value || tidy(element.textContent)
      : "";
  const text = linesWithin(element, () => false).join(" ");
  return /\d/.test(text) ? text : "";
}
