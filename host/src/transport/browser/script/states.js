// What can be seen and operated.
/* exported STATE, isShown, hoverSelector, findOverlay, isCovered, nativeKind, isScripted,
   listensTo, controlStates, elementAt */

/** The bits of `States` in the host. */
const STATE = {
  visible: 1,
  control: 2,
  field: 4,
  disabled: 8,
  readOnly: 16,
  required: 32,
  checked: 64,
  selected: 128,
  expanded: 256,
  focused: 512,
  invalid: 1024,
  covered: 2048,
  onHover: 4096,
  doubleClick: 8192,
  volatile: 16384,
  broken: 32768,
  inline: 65536,
  struckOut: 131072,
};

const CONTROL_ROLES = /^(button|link|tab|menuitem\w*|option|treeitem)$/;
const FIELD_ROLES = /^(checkbox|radio|switch|slider|spinbutton|combobox|textbox|searchbox)$/;

/** @param {Element} element @param {Style} style @param {DOMRect} box @param {{x: number, y: number}} scroll */
function isShown(element, style, box, scroll) {
  if (style.display === "contents") return true;
  const labels = element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type) && element.labels;
  if (labels && [...labels].some((label) => label.checkVisibility())) return true;
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  // A restyled checkbox is often a transparent input over its picture.
  if (style.opacity === "0" && element.localName !== "input") return false;
  if (style.overflow !== "visible" && (box.width <= 1 || box.height <= 1) && element !== document.body) return false;
  if (style.position === "fixed") return box.right >= 0 && box.left < innerWidth && box.top <= innerHeight;
  return style.position !== "absolute" || (box.right + scroll.x >= 0 && box.bottom + scroll.y >= 0);
}

/** A selector for what style sheets reveal on hover, without the `:hover`. It is empty if they reveal nothing. */
function hoverSelector() {
  /** @param {CSSRule} rule @returns {string[]} */
  const revealed = (rule) => {
    if (!(rule instanceof CSSStyleRule))
      return rule instanceof CSSGroupingRule ? [...rule.cssRules].flatMap(revealed) : [];
    if (!/:hover[^,]*[ >+~][^ ,]/.test(rule.selectorText)) return [];
    const { display, visibility, opacity } = rule.style;
    const shows = (display && display !== "none") || visibility === "visible" || Number(opacity) > 0;
    return shows ? [rule.selectorText.replaceAll(":hover", ":is(*)")] : [];
  };
  const selectors = [...document.styleSheets].flatMap((sheet) => {
    try {
      if (!hoverCache.has(sheet)) hoverCache.set(sheet, [...sheet.cssRules].flatMap(revealed));
    } catch {
      // A sheet from another origin cannot be read.
    }
    return hoverCache.get(sheet) ?? [];
  });
  return selectors.join();
}

/** @type {WeakMap<CSSStyleSheet, string[]>} */
const hoverCache = new WeakMap();

/** @param {number} x @param {number} y */
function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
  return hit;
}

/** A modal dialog, or the fixed layer that fills the window. */
function findOverlay() {
  let layer = elementAt(2, innerHeight / 2);
  while (layer && getComputedStyle(layer).position !== "fixed") layer = layer.parentElement;
  const box = layer?.getBoundingClientRect();
  const fillsWindow = box && box.width >= innerWidth * 0.9 && box.height >= innerHeight * 0.9;
  return document.querySelector("dialog:modal") ?? (fillsWindow ? layer : null);
}

/** @param {Element} control @param {DOMRect} box @param {Element | null} overlay @param {boolean} isFixed */
function isCovered(control, box, overlay, isFixed) {
  if (control.closest("[inert]")) return true;
  // A modal menu turns the pointer off for the rest of the page.
  const isPointerOff = document.body.style.pointerEvents === "none" && !control.matches(":disabled");
  if (isPointerOff && getComputedStyle(control).pointerEvents === "none") return true;
  if (!overlay || overlay.contains(control)) return false;
  if (!isFixed) return true;
  const hit = elementAt(box.x + box.width / 2, box.y + box.height / 2);
  return overlay.contains(hit);
}

/** @param {Element} element @param {string} role @returns {"field" | "control" | null} */
function nativeKind(element, role) {
  if (element.matches("input:is([type=submit], [type=button], [type=reset], [type=image])")) return "control";
  if (element.matches("input, select, textarea, [contenteditable]:not([contenteditable=false])")) return "field";
  if (FIELD_ROLES.test(role)) return "field";
  const isControl = element.matches("a[href], button") || (CONTROL_ROLES.test(role) && element.localName !== "option");
  return isControl ? "control" : null;
}

/** @param {Element} element @param {string} type @param {string} reactProp */
function listensTo(element, type, reactProp) {
  const untyped = /** @type {Record<string, any>} */ (element);
  const props = Object.keys(element).find((key) => key.startsWith("__reactProps"));
  return Boolean(handlers.get(element)?.has(type) || untyped[`on${type}`] || (props && untyped[props]?.[reactProp]));
}

/**
 * Whether a script or its looks make a plain element a control.
 * @param {Element} element @param {boolean} startsPointer @param {boolean} holdsControls
 */
function isScripted(element, startsPointer, holdsControls) {
  if (element.matches("html, body, form, option") || /** @type {HTMLLabelElement} */ (element).control) return false;
  const listens = listensTo(element, "click", "onClick");
  return holdsControls ? listens && startsPointer : listens || startsPointer || element.matches("a[class*=btn]");
}

/** @param {Element} element */
function controlStates(element) {
  const field = /** @type {HTMLInputElement} */ (element);
  const isCurrent = "[aria-selected=true], [aria-current]:not([aria-current=false]), :not(input).active, .selected";
  return (
    (element.matches(":disabled, [aria-disabled=true], .disabled, .disabled > a") ? STATE.disabled : 0) |
    (field.readOnly || element.ariaReadOnly === "true" ? STATE.readOnly : 0) |
    (element.matches("[required], [aria-required=true]") ? STATE.required : 0) |
    (element.matches("input:checked, [aria-checked=true], [aria-pressed=true]") ? STATE.checked : 0) |
    (element.matches(`option:checked, li.active > a, ${isCurrent}`) ? STATE.selected : 0) |
    (element.matches("[aria-expanded=true], details[open] > summary") ? STATE.expanded : 0) |
    (element.matches(":focus") ? STATE.focused : 0) |
    (element.matches(":user-invalid, [aria-invalid=true]") ? STATE.invalid : 0)
  );
}
