// The visible words that label a field, where the markup does not tie them to it.
/* exported labelsOf, captionOf, captionText, hasStar */

const LONGEST_CAPTION = 80;
/** In pixels, above the field. */
const FURTHEST_CAPTION = 70;
const FURTHEST_WRAPPER = 12;
const STAR = /(^|[\s(（:：])[*＊]([\s)）:：]|$)|^[*＊][^*＊]+$|^[^*＊]+[*＊]\s*[:：]?$/;

/** Those that name it. @param {Element} element @returns {Element[]} */
function labelsOf(element) {
  const named = [...(element.ariaLabelledByElements ?? [])].filter((it) => !element.contains(it));
  const { labels } = /** @type {HTMLInputElement} */ (element);
  return named.length ? named : [...(labels ?? [])];
}

/** Without what a field inside it shows. @param {Node} caption */
function captionText(caption) {
  const isElement = caption.nodeType === Node.ELEMENT_NODE;
  const element = /** @type {Element} */ (caption);
  const isSimple = !isElement || !element.firstElementChild || element.ownerDocument !== document;
  return isSimple ? tidy(caption.textContent) : linesWithin(element, (part) => part.matches(ANY_FIELD)).join(" ");
}

/** @param {Node} label */
function hasStar(label) {
  const isDrawn = (/** @type {string} */ side) =>
    label instanceof HTMLLabelElement && /^"\s*\*\s*"/.test(getComputedStyle(label, side).content);
  return (
    (/[*＊]/.test(label.textContent ?? "") && STAR.test(captionText(label))) ||
    isDrawn("::before") ||
    isDrawn("::after")
  );
}

/**
 * The nearest words to one side of an element, among its siblings.
 * @param {Element} element @param {"previousSibling" | "nextSibling"} side
 * @returns {Node | null | undefined} null if something else comes first, so that words further off are not its own
 */
function wordsBeside(element, side) {
  let passed = 0;
  for (let node = element[side]; node && passed++ < 8; node = node[side]) {
    const hasWords = /\p{L}/u.test(node.textContent ?? "");
    if (node.nodeType === Node.TEXT_NODE && hasWords) return node;
    const sibling = /** @type {Element} */ (node);
    if (node.nodeType !== Node.ELEMENT_NODE || !isInView(sibling) || isTwin(sibling)) continue;
    const fields = [sibling, ...sibling.querySelectorAll(ANY_FIELD)].filter((it) => it.matches(ANY_FIELD));
    if (fields.some(isInView) || sibling.matches("h1, h2, hr, nav, header, :has(h1, h2)")) return null;
    const label = sibling.matches("label") ? sibling : sibling.querySelector("label");
    if (label) return /** @type {HTMLLabelElement} */ (label).control?.checkVisibility() ? null : label;
    // An editor's toolbar lies between it and its label.
    const isOperated = sibling.matches("a, button, [role=button], [role=alert], :has(button, [role=button])");
    if (hasWords && !isOperated && !isPlaceholder(sibling)) return sibling;
  }
  return undefined;
}

/** @param {Node} caption @param {Element} part */
function isCloseTo(caption, part) {
  const range = part.ownerDocument.createRange();
  range.selectNode(caption);
  const [words, box] = [range.getBoundingClientRect(), part.getBoundingClientRect()];
  // A block of several texts is some other part of the page.
  const isBlock =
    caption instanceof Element && !caption.matches("label") && linesWithin(caption, () => false).length > 2;
  return !isBlock && box.top - words.bottom < FURTHEST_CAPTION && captionText(caption).length <= LONGEST_CAPTION;
}

/** @param {Field} field @returns {Node | null} */
function captionOf({ element, surface, twin }) {
  const ofTheTwin = [...(twin?.labels ?? [])].find(isInView);
  if (ofTheTwin) return ofTheTwin;
  const start = element === document.body ? frameElement : element.matches("[type=range]") ? element : surface;
  if (!start) return null;
  const wrappers = wrappersOf(element === document.body ? start : element, FURTHEST_WRAPPER).filter(
    (it) => it !== start && it.contains(start),
  );
  const isFree = (/** @type {HTMLLabelElement} */ it) => isInView(it) && !it.control?.checkVisibility();
  for (const part of [start, ...wrappers]) {
    // A floating label comes after its field, and so do the words of a checkbox.
    const own =
      part === start
        ? undefined
        : [part, ...part.children].find((it) => it.matches("label") && isFree(/** @type {HTMLLabelElement} */ (it)));
    const after = element.matches(TOGGLE) ? wordsBeside(part, "nextSibling") : undefined;
    const caption = own ?? after ?? wordsBeside(part, "previousSibling");
    if (caption && isCloseTo(caption, part)) return caption;
    if (caption !== undefined) break;
  }
  return element.matches("[type=file]") && surface !== element ? surface : null;
}
