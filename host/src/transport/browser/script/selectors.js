// Evaluates an agent's selector, which the host has read into parts.
/* exported select, readLocation */

/** @typedef {{text: string, extent: string, ignoresCase: boolean}} Wording */
/** @typedef {Document | Element | ShadowRoot} Root */
/** @typedef {{kind: string, of: any}} Part */

/** Through open shadow roots. @param {Root} root @param {string} css @returns {Element[]} */
function descendants(root, css) {
  const hosts = [root, ...root.querySelectorAll("*")];
  const shadows = hosts.flatMap((host) => (host instanceof Element && host.shadowRoot) || []);
  return [...root.querySelectorAll(css), ...shadows.flatMap((shadow) => descendants(shadow, css))];
}

/** @param {Root} root @param {[string, string]} step a combinator and a compound selector @returns {Element[]} */
function onward(root, [combinator, css]) {
  if (combinator === " ") return descendants(root, css);
  const element = root instanceof Element ? root : document.documentElement;
  const siblings = [...(element.parentNode?.children ?? [])];
  const later = siblings.slice(siblings.indexOf(element) + 1);
  /** @type {Record<string, Element[]>} */
  const related = {
    "=": [element],
    ">": [...element.children, ...(element.shadowRoot?.children ?? [])],
    "+": later.slice(0, 1),
    "~": later,
  };
  return related[combinator].filter((it) => it.matches(css));
}

/** @param {string | null} said @param {Wording} wording */
function says(said, { text, extent, ignoresCase }) {
  if (extent === "pattern") return new RegExp(text, ignoresCase ? "i" : "").test(said ?? "");
  const plain = (/** @type {string} */ it) => tidy(it.replaceAll("\u00a0", " "));
  const [found, wanted] = [said ?? "", text].map((it) => plain(ignoresCase ? it.toLowerCase() : it));
  if (extent === "start") return found.startsWith(wanted);
  if (extent === "end") return found.endsWith(wanted);
  return extent === "part" ? found.includes(wanted) : found === wanted;
}

/** Without scripts and styles, and with its shadow root's. @param {Node} node @returns {string} */
function wholeText(node) {
  if (node instanceof Text) return node.data;
  if (node instanceof HTMLInputElement) return /^(submit|button)$/.test(node.type) ? node.value : "";
  if (node instanceof Element && /^(script|style|noscript|head|title)$/.test(node.localName)) return "";
  const shadow = (node instanceof Element && node.shadowRoot) || [];
  return [...node.childNodes]
    .concat(/** @type {any} */ (shadow))
    .map(wholeText)
    .join("");
}

/** @param {Element} element @param {Wording} wording */
function hasOwnText(element, wording) {
  if (!says(wholeText(element), wording.extent === "own" ? { ...wording, extent: "part" } : wording)) return false;
  if (wording.extent !== "own" || element instanceof HTMLInputElement) {
    const children = [...element.children, ...(element.shadowRoot?.children ?? [])];
    return says(wholeText(element), wording) && !children.some((child) => says(wholeText(child), wording));
  }
  // A framework may write one text as several nodes, with comments between them.
  const texts = [...element.childNodes].map((it) => (it instanceof Text ? it.data : it instanceof Element ? "\0" : ""));
  return texts
    .join("")
    .split("\0")
    .some((text) => says(text, wording));
}

/** @param {Element} element @returns {boolean} */
function isOnShow(element) {
  if (getComputedStyle(element).display === "contents") return [...element.children].some(isOnShow);
  const { width, height } = element.getBoundingClientRect();
  return element.checkVisibility({ visibilityProperty: true }) && width > 0 && height > 0;
}

/** @param {Root} root @param {string} path */
function alongPath(root, path) {
  const relative = root instanceof Element && path.startsWith("/") ? `.${path}` : path;
  const found = document.evaluate(relative, root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
  return nodes.filter((node) => node instanceof Element);
}

/** As ARIA spells it. @param {Element} element @param {string} state */
function ariaState(element, state) {
  /** @type {Record<string, unknown>} */
  const native = {
    checked: element.matches("input:indeterminate:not([type=radio])") ? "mixed" : element.matches("input:checked"),
    selected: element.matches("option:checked"),
    disabled: element.matches(":disabled, [aria-disabled=true] *"),
    level: /^h([1-6])$/.exec(element.localName)?.[1],
  };
  return String(native[state] || (element.getAttribute(`aria-${state}`) ?? (state === "expanded" ? "" : false)));
}

/** The page's own reading knows fewer roles. @param {Element} element */
function ariaRole(element) {
  if (element.hasAttribute("role")) return roleOf(element);
  if (element.matches("select[multiple], select[size]:not([size='1'])")) return "listbox";
  return element.matches("input[list]") ? "combobox" : accessibility.getRole(element);
}

/** @param {Element} element @param {{role: string, name: Wording | null, states: [string, string][]}} wanted */
function hasRole(element, { role, name, states }) {
  if (roleOf(element) !== role && ariaRole(element) !== role) return false;
  const shown = element.closest("select") ?? element;
  const isHidden = !shown.checkVisibility({ visibilityProperty: true }) || element.closest("[aria-hidden=true]");
  const holds = (/** @type {[string, string]} */ [state, value]) =>
    state === "include-hidden" || ariaState(element, state) === value;
  return (
    (!isHidden || states.some(([state, value]) => state === "include-hidden" && value === "true")) &&
    states.every(holds) &&
    (!name || says(nameOf(element, kindOf(element, role, false, false) !== "field"), name))
  );
}

/** @param {Element} element @param {Wording} wording */
function hasLabel(element, wording) {
  const isLabelled =
    element.matches("[aria-label], [aria-labelledby]") || /** @type {HTMLInputElement} */ (element).labels?.length;
  return Boolean(isLabelled) && says(nameOf(element, false), wording);
}

/** @param {Root[]} found @param {Part} part @returns {Root[]} */
function narrow(found, { kind, of }) {
  const elements = found.filter((it) => it instanceof Element);
  const inside = () => found.flatMap((root) => descendants(root, "*"));
  const among = (/** @type {Root[]} */ all) => Set.prototype.has.bind(new Set(all));
  const follow = (/** @type {Part[]} */ parts, /** @type {Root[]} */ from) => parts.reduce(narrow, from);
  const inOrder = (/** @type {Root[]} */ all) => (all.length > 1 ? descendants(document, "*").filter(among(all)) : all);
  /** @type {Record<string, () => Root[]>} */
  const engines = {
    css: () => inOrder(found.flatMap((root) => onward(root, of))),
    any: () => inOrder(of.flatMap((/** @type {Part[]} */ parts) => follow(parts, found))),
    xpath: () => found.flatMap((root) => alongPath(root, of)),
    text: () => [...elements, ...inside()].filter((it) => hasOwnText(it, of)),
    label: () => inside().filter((it) => hasLabel(it, of)),
    attribute: () => inside().filter((it) => it.hasAttribute(of[0]) && says(it.getAttribute(of[0]), of[1])),
    role: () => inside().filter((it) => hasRole(it, of)),
    ownText: () => elements.filter((it) => hasOwnText(it, of)),
    hasText: () => elements.filter((it) => says(wholeText(it), of)),
    has: () => elements.filter((it) => follow(of, [it]).length > 0),
    is: () => elements.filter(among(follow(of, [document]))),
    not: () => [...new Set(elements).difference(new Set(narrow(found, of)))],
    visible: () => elements.filter((it) => isOnShow(it) === of),
    nth: () => elements.slice(of, of + 1 || undefined),
  };
  return [...new Set(engines[kind]())];
}

/** How many elements match, and what the first is like. @param {Part[]} parts */
function select(parts) {
  const matches = /** @type {Element[]} */ (parts.reduce(narrow, [document]));
  const [first] = matches;
  // A twin that is hidden, as in a menu for phones, is not the one that is meant.
  const operable = matches.find(isOnShow) ?? first;
  const handle = operable && handles.get(operable.closest("svg") ?? operable);
  return {
    count: matches.length,
    handle,
    visible: Boolean(first && isOnShow(first)),
    text: first?.textContent.toWellFormed() ?? "",
    attributes: Object.fromEntries(first ? attributesOf(first) : []),
  };
}

/** @param {string} key of the local storage */
function readLocation(key) {
  return { url: location.href, title: document.title.toWellFormed(), stored: key ? localStorage.getItem(key) : null };
}
