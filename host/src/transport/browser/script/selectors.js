// Evaluates an agent's selector, which the host has read into parts.
/* exported select, readLocation */

/** @typedef {{text: string, exact: boolean}} Wording */
/** @typedef {Document | Element | ShadowRoot} Root */

/** Through open shadow roots. @param {Root} root @param {string} css @returns {Element[]} */
function descendants(root, css) {
  const hosts = [root, ...root.querySelectorAll("*")];
  const shadows = hosts.flatMap((host) => (host instanceof Element && host.shadowRoot) || []);
  return [...root.querySelectorAll(css), ...shadows.flatMap((shadow) => descendants(shadow, css))];
}

/** CSS that may begin with a combinator. @param {Root} root @param {string} css @returns {Element[]} */
function onward(root, css) {
  if (!(root instanceof Element) || !/^[>+~]/.test(css)) return descendants(root, css);
  const position = [...(root.parentElement?.children ?? [])].indexOf(root) + 1;
  return [...(root.parentElement?.querySelectorAll(`:scope > :nth-child(${position}) ${css}`) ?? [])];
}

/** @param {string | null} said @param {Wording} wording */
function says(said, { text, exact }) {
  const [found, wanted] = [said ?? "", text].map((it) => collapse(it).trim());
  return exact ? found === wanted : found.toLowerCase().includes(wanted.toLowerCase());
}

/** @param {Element} element @param {Wording} wording */
function hasText(element, wording) {
  if (SKIPPED.test(element.localName) || element.localName === "title") return false;
  const isButton = element instanceof HTMLInputElement && /^(submit|button)$/.test(element.type);
  return says(isButton ? element.value : element.textContent, wording);
}

/** @param {Element} element @param {Wording} wording */
function hasOwnText(element, wording) {
  const passesItOn = [...element.children].some((child) => says(child.textContent, wording));
  return hasText(element, wording) && !passesItOn;
}

/** @param {Element} element */
function isOnShow(element) {
  return element.checkVisibility({ visibilityProperty: true }) && element.getClientRects().length > 0;
}

/** @param {Root} root @param {string} path */
function alongPath(root, path) {
  const relative = root instanceof Element && path.startsWith("/") ? `.${path}` : path;
  const found = document.evaluate(relative, root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
  return nodes.filter((node) => node instanceof Element);
}

/** @param {Element} element @param {[string, Wording | null]} wanted */
function hasRole(element, [role, name]) {
  if (roleOf(element) !== role || !isOnShow(element)) return false;
  return !name || says(nameOf(element, kindOf(element, role, false, false) !== "field"), name);
}

/** @param {Element} element @param {Wording} wording */
function hasLabel(element, wording) {
  const isLabelled =
    element.matches("[aria-label], [aria-labelledby]") || /** @type {HTMLInputElement} */ (element).labels?.length;
  return Boolean(isLabelled) && says(nameOf(element, false), wording);
}

/** @param {Root[]} found @param {{kind: string, of: any}} part @returns {Root[]} */
function narrow(found, { kind, of }) {
  const elements = found.filter((it) => it instanceof Element);
  const inside = () => found.flatMap((root) => descendants(root, "*"));
  /** @type {Record<string, () => Root[]>} */
  const engines = {
    css: () => found.flatMap((root) => onward(root, of)),
    is: () => elements.filter((it) => it.matches(of)),
    xpath: () => found.flatMap((root) => alongPath(root, of)),
    text: () => [...elements, ...inside()].filter((it) => hasOwnText(it, of)),
    ownText: () => elements.filter((it) => hasOwnText(it, of)),
    hasText: () => elements.filter((it) => hasText(it, of)),
    label: () => inside().filter((it) => hasLabel(it, of)),
    role: () => inside().filter((it) => hasRole(it, of)),
    visible: () => elements.filter((it) => isOnShow(it) === of),
    nth: () => elements.slice(of, of + 1 || undefined),
  };
  return [...new Set(engines[kind]())];
}

/** How many elements match, and what the first is like. @param {{kind: string, of: any}[][]} chains */
function select(chains) {
  const matches = /** @type {Element[]} */ ([...new Set(chains.flatMap((chain) => chain.reduce(narrow, [document])))]);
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
