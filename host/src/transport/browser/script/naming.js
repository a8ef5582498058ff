// Roles and accessible names.
/* exported roleOf, nameOf, collapse */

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

/** The text that a screen reader would say for a node. @param {Node} node @returns {string} */
function spoken(node) {
  if (!(node instanceof Element)) return node.nodeType === Node.TEXT_NODE ? (node.nodeValue ?? "") : "";
  if (node.matches("[aria-hidden=true], [hidden], script, style, select, textarea")) return "";
  const own = node.getAttribute("aria-label") ?? node.getAttribute("alt");
  if (own) return ` ${own} `;
  const { display } = getComputedStyle(node);
  if (display === "none") return "";
  return display === "inline" ? spokenContent(node) : ` ${spokenContent(node)} `;
}

/** @param {Element} element */
function spokenContent(element) {
  const parts = element instanceof HTMLSlotElement ? element.assignedNodes({ flatten: true }) : element.childNodes;
  return [...parts].map(spoken).join("");
}

/** @param {Element} element @param {boolean} fromContent */
function nameOf(element, fromContent) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const field = /** @type {HTMLInputElement} */ (element);
  const sources = [
    () =>
      element
        .getAttribute("aria-labelledby")
        ?.split(" ")
        .map((id) => root.getElementById(id)?.textContent)
        .join(" "),
    () => element.getAttribute("aria-label"),
    () => [...(field.labels ?? [])].map(spokenContent).join(" "),
    () => element.getAttribute("alt"),
    () => element.matches("input:is([type=submit], [type=button], [type=reset])") && (field.value || field.type),
    () => fromContent && spokenContent(element),
    () => element.getAttribute("title"),
    () => element.getAttribute("placeholder"),
  ];
  for (const source of sources) {
    const name = collapse(source() || "").trim();
    if (name) return name.slice(0, 120).toWellFormed();
  }
  return "";
}
