// Roles and accessible names.
/* exported roleOf, nameOf, collapse, tidy */

/** @type {Record<string, string>} */
const TAG_ROLES = {
  article: "article",
  aside: "complementary",
  button: "button",
  dialog: "dialog",
  form: "form",
  h1: "heading",
  h2: "heading",
  h3: "heading",
  h4: "heading",
  h5: "heading",
  h6: "heading",
  img: "img",
  li: "listitem",
  main: "main",
  nav: "navigation",
  ol: "list",
  option: "option",
  select: "combobox",
  summary: "button",
  table: "table",
  td: "cell",
  textarea: "textbox",
  th: "columnheader",
  tr: "row",
  ul: "list",
};

/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button",
  checkbox: "checkbox",
  image: "button",
  number: "spinbutton",
  radio: "radio",
  range: "slider",
  reset: "button",
  search: "searchbox",
  submit: "button",
};

/** @param {string} text */
function collapse(text) {
  return text.replace(/[ \t\r\n]+/g, " ");
}

/** @param {string | null | undefined} text */
function tidy(text) {
  return collapse((text ?? "").replace(/[\u200b\ufeff]/g, "")).trim();
}

/** @param {Element} element */
function roleOf(element) {
  const explicit = element.getAttribute("role")?.split(" ")[0];
  const tag = element.localName;
  if (explicit) return explicit;
  if (tag === "a") return element.hasAttribute("href") ? "link" : "";
  if (element instanceof HTMLInputElement) return INPUT_ROLES[element.type] ?? "textbox";
  if (tag === "header" || tag === "footer") {
    const isOfThePage = !element.parentElement?.closest("article, aside, dialog, main, nav, section");
    return !isOfThePage ? "" : tag === "header" ? "banner" : "contentinfo";
  }
  return element.matches("[contenteditable]:not([contenteditable=false])") ? "textbox" : (TAG_ROLES[tag] ?? "");
}

/** Stands for an element as if it were a button, which is named by its content. @param {Element} element */
function asButton(element) {
  const getAttribute = (/** @type {string} */ name) => (name === "role" ? "button" : element.getAttribute(name));
  return new Proxy(element, {
    get(target, key) {
      const member = Reflect.get(target, key);
      return key === "getAttribute" ? getAttribute : typeof member === "function" ? member.bind(target) : member;
    },
  });
}

/** A control that shows only on hover has the name that it will have then. @param {Element} element @param {boolean} fromContent */
function accessibleName(element, fromContent) {
  const root = fromContent && !element.matches("a[href]:not([role]), button:not([role])") ? asButton(element) : element;
  const isVeiled = getComputedStyle(element).visibility === "hidden";
  /** @param {Element} part */
  const shownStyleOf = (part) => ({
    getPropertyValue: (/** @type {string} */ property) =>
      part === root || (isVeiled && property === "visibility") ? "" : getComputedStyle(part).getPropertyValue(property),
  });
  return accessibility.computeAccessibleName(root, {
    getComputedStyle: shownStyleOf,
    // The glyph of an icon font is no word.
    computedStyleSupportsPseudoElements: false,
    hidden: element.matches("[hidden], [aria-hidden=true]"),
  });
}

/** @param {Element} element @param {boolean} fromContent whether its text names it, whatever its role */
function nameOf(element, fromContent) {
  // Most links of a large page hold only text, and the full computation takes ten times as long.
  const isPlain =
    fromContent &&
    !element.firstElementChild &&
    !element.matches("[aria-label], [aria-labelledby], button[id], label *");
  const name =
    (isPlain && element.textContent.trim()) ||
    accessibleName(element, fromContent) ||
    element.getAttribute("placeholder");
  return collapse(name ?? "")
    .trim()
    .slice(0, 120)
    .toWellFormed();
}
