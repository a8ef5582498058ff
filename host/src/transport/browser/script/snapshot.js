// The page as a flat list of elements in document order.
/* exported capturePage, storageDigests, elementWithHandle, holdsPassword */

/**
 * @typedef {object} Captured
 * @property {number} handle
 * @property {number} [parent]
 * @property {string} tag
 * @property {number} states
 * @property {[string, string][]} attributes
 * @property {string} [role]
 * @property {string} [name]
 * @property {string} [text] the text before its first child element
 * @property {string} [tail] the text after it, up to its next sibling element
 * @property {string} [value]
 * @property {string} [href]
 * @property {number[]} [rect]
 * @property {number} [style]
 */

/**
 * What an element inherits from those around it.
 * @typedef {{index?: number, shown: boolean, onHover: boolean, inControl: boolean, pointer: boolean, fixed: boolean,
 *   struck: boolean, inField: boolean, inPopup: boolean, backdrop: Backdrop}} Surroundings
 */

const MOST_ELEMENTS = 15000;
/** Past that limit only long lists are cut at first, so that a dialog or a footer after them is still read. */
const RESERVE = 2000;
const SHORT_LIST = 50;
/** Past these, nameless fields are the cells of a large table. */
const MOST_CAPTIONS = 150;
const DEEPEST = 200;
const LONGEST_TEXT = 2000;
const SKIPPED = /^(script|style|noscript|template|link|meta|head)$/;
/** These are the host's to set, whatever the page means by them. */
const HOST_ATTRIBUTES = /^(style|widget|caption|chosen|drags|drops)$/;
const OPAQUE = /^(svg|textarea|iframe)$/;

const documentId = `${performance.timeOrigin}`;

/** @type {WeakMap<Element, number>} */
const handles = new WeakMap();
/** @type {Map<number, Element>} */
let captured = new Map();
let nextHandle = 0;

/** @param {number} handle */
function elementWithHandle(handle) {
  return captured.get(handle);
}

/** The children as they are drawn: through open shadow roots and slots. @param {Element} element */
function drawnChildren(element) {
  if (OPAQUE.test(element.localName)) return [];
  if (element instanceof HTMLSlotElement && element.assignedNodes().length) return element.assignedNodes();
  // Walking the siblings is several times faster than iterating over `childNodes`.
  const children = [];
  for (let child = (element.shadowRoot ?? element).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** @type {WeakSet<Element>} */
const passwordFields = new WeakSet();

/** It still does once a "show" button has made it a text field. @param {Element} element */
function holdsPassword(element) {
  if (element instanceof HTMLInputElement && element.type === "password") passwordFields.add(element);
  return passwordFields.has(element);
}

/** @param {Element} element @returns {[string, string][]} */
function attributesOf(element) {
  const isSecret = element instanceof HTMLInputElement && (holdsPassword(element) || element.type === "hidden");
  const kept = element
    .getAttributeNames()
    .filter((name) => !HOST_ATTRIBUTES.test(name) && !(isSecret && name === "value"));
  return kept.map((name) => [name, (element.getAttribute(name) ?? "").slice(0, 300).toWellFormed()]);
}

/** Adds an attribute that the element lacks. @param {Captured} node @param {string} name @param {string | null | undefined} value */
function supply(node, name, value) {
  if (!value || node.attributes.some(([key, own]) => key === name && own)) return;
  node.attributes = [...node.attributes.filter(([key]) => key !== name), [name, value.slice(0, 300).toWellFormed()]];
}

/** Where a window is in the tree of frames, which even another origin may ask. @param {Window | null} frame @returns {string} */
function positionOf(frame) {
  if (!frame || frame === frame.parent) return "";
  const siblings = Array.from({ length: frame.parent.length }, (_, index) => frame.parent[index]);
  return `${positionOf(frame.parent)}/${siblings.indexOf(frame)}`;
}

/** @param {number} pixels */
function rounded(pixels) {
  return Math.round(pixels) | 0;
}

class Capture {
  /** @type {Captured[]} */
  nodes = [];
  /** @type {Map<string, number>} */
  styles = new Map();
  /** What was left out, in words. @type {Set<string>} */
  cuts = new Set();
  overlay = findOverlay();
  hovers = hoverSelector();
  scroll = { x: scrollX, y: scrollY };
  popups = openPopups();
  captionsSought = 0;

  /**
   * @param {Element} element @param {Surroundings} around @param {number} depth
   * @returns {boolean} whether it is or holds a control
   */
  visit(element, around, depth) {
    let handle = handles.get(element);
    if (handle === undefined) handles.set(element, (handle = nextHandle++));
    captured.set(handle, element);
    const role = roleOf(element);
    /** @type {Captured} */
    const node = {
      handle,
      parent: around.index,
      tag: element.localName,
      role,
      states: 0,
      attributes: attributesOf(element),
    };
    const inPopup = around.inPopup || this.popups.includes(element);
    const kind = kindOf(element, role, around.inField, inPopup);
    const field = kind === "field" ? fieldOf(element) : null;
    const { shown, onHover, pointer, fixed, struck, backdrop } = around;
    const [inControl, inField] = [around.inControl || kind !== null, around.inField || kind === "field"];
    const index = this.nodes.push(node) - 1;
    const within = { index, shown, onHover, inControl, pointer, fixed, struck, inField, inPopup, backdrop };
    const style = around.shown || around.onHover ? styleOf(element) : null;
    let box = style && this.measure(element, style, node, within);
    if (field && !within.shown) box = this.measureSurface(field, node, within) ?? box;
    if (kind === "twin") node.states &= ~STATE.visible;
    if (kind === "twin" || kind === "part") return false;
    const holdsControls = this.visitChildren(element, node, within, depth);

    const isReachable = within.shown || within.onHover;
    if (isReachable && !holdsControls && listensTo(element, "dblclick", "onDoubleClick"))
      node.states |= STATE.doubleClick;
    const isScriptedControl = () => isScripted(element, within.pointer && !around.pointer, holdsControls);
    // A menu item that only wraps a link is operated through that link.
    const isWrapper = holdsControls && /^(menuitem|tab|treeitem)$/.test(role ?? "") && !element.matches("a, button");
    const isControl =
      (kind !== null && !isWrapper) ||
      (isReachable && !around.inControl && !isWrapper && (node.states & STATE.doubleClick || isScriptedControl()));
    if (field) this.describeField(field, node);
    else if (isControl) this.describeControl(element, node);
    if (within.shown) this.describeDragging(element, node);
    if (isControl && box && within.shown && isCovered(element, box, this.overlay, within.fixed))
      node.states |= STATE.covered;
    if (node.tag === "option")
      Object.assign(node, {
        name: collapse(/** @type {HTMLOptionElement} */ (element).label),
        value: /** @type {HTMLOptionElement} */ (element).value.slice(0, LONGEST_TEXT).toWellFormed(),
        states: controlStates(element),
      });
    if (element instanceof HTMLIFrameElement)
      node.attributes.push(["frame-position", positionOf(element.contentWindow)]);
    if (element instanceof HTMLImageElement) this.describeImage(element, node);
    if (role === "heading" && within.shown) node.name = nameOf(element, true);
    if (isBackground(element)) node.states |= STATE.volatile;
    if (style && within.shown && (isControl || node.text?.trim() || depth === 0))
      node.style = this.styleIndex(looksOf(element, style, within.backdrop) + (depth === 0 ? pageLooks() : ""));
    return Boolean(isControl && isReachable) || holdsControls;
  }

  /** @param {Element} element @param {Style} style @param {Captured} node @param {Surroundings} within */
  measure(element, style, node, within) {
    const box = element.getBoundingClientRect();
    const isHidden = !isShown(element, style, box, this.scroll);
    if (within.shown && this.hovers && element.matches(this.hovers)) within.onHover = true;
    else if (within.onHover && style.display === "none") within.onHover = false;
    within.shown &&= !isHidden;
    if (within.shown) within.backdrop = backdropOf(style, within.backdrop);
    within.pointer = style.cursor === "pointer";
    within.fixed ||= style.position === "fixed";
    within.struck ||= style.computed.textDecorationLine.includes("line-through");
    node.states |= within.shown ? STATE.visible : 0;
    node.states |= within.onHover ? STATE.onHover : 0;
    node.states |= style.display === "inline" && node.tag !== "br" ? STATE.inline : 0;
    node.states |= within.struck ? STATE.struckOut : 0;
    if (within.shown)
      node.rect = [
        rounded(box.x + this.scroll.x),
        rounded(box.y + this.scroll.y),
        rounded(box.width),
        rounded(box.height),
      ];
    return box;
  }

  /** @param {Element} element @param {Captured} node @param {Surroundings} within @param {number} depth */
  visitChildren(element, node, within, depth) {
    let holdsControls = false;
    /** @type {Captured | undefined} */
    let previous;
    let position = 0;
    for (const child of drawnChildren(element)) {
      if (child.nodeType === Node.TEXT_NODE) {
        const whole = collapse(child.nodeValue ?? "");
        if (whole.length > LONGEST_TEXT && within.shown) this.cuts.add(`a text was cut at ${LONGEST_TEXT} characters`);
        const text = whole.slice(0, LONGEST_TEXT).toWellFormed();
        if (previous) previous.tail = (previous.tail ?? "") + text;
        else node.text = (node.text ?? "") + text;
      } else if (child instanceof Element && !SKIPPED.test(child.localName)) {
        const isFull = this.nodes.length >= MOST_ELEMENTS + (++position <= SHORT_LIST ? RESERVE : 0);
        if (isFull || depth >= DEEPEST) {
          const limit = isFull ? `past the first ${MOST_ELEMENTS}` : `more than ${DEEPEST} levels deep`;
          this.cuts.add(`the page's elements ${limit} were not read`);
          break;
        }
        const index = this.nodes.length;
        holdsControls = this.visit(child, within, depth + 1) || holdsControls;
        previous = this.nodes[index];
      }
    }
    return holdsControls;
  }

  /** A field may be out of sight behind what stands for it. @param {Field} field @param {Captured} node @param {Surroundings} within */
  measureSurface({ element, surface }, node, within) {
    const parent = this.nodes[node.parent ?? 0];
    const isInSight = parent.states & STATE.visible || this.nodes[parent.parent ?? 0].states & STATE.visible;
    const takesInput = element.matches("[type=file]") || element.checkVisibility({ visibilityProperty: true });
    if (surface === element || !takesInput || !isInSight || !isInView(surface)) return null;
    within.shown = true;
    return this.measure(surface, styleOf(surface), node, within);
  }

  /** @param {Field} field @param {Captured} node */
  describeField(field, node) {
    const { element, widget, twin } = field;
    node.states |= STATE.control | STATE.field | controlStates(element);
    node.value = shownValue(field)?.slice(0, LONGEST_TEXT).toWellFormed();
    if (isPicker(field)) node.states &= ~STATE.readOnly;
    const group = node.role === "radio" ? element.closest("[role=radiogroup]") : null;
    supply(node, "widget", widget);
    supply(node, "name", twin?.name || (group && nameOfGroup(group)));
    // What it shows is then no text that it holds.
    if (node.value && element instanceof HTMLInputElement && !element.value) supply(node, "chosen", "true");
    if (!(node.states & (STATE.visible | STATE.onHover))) return;
    node.name = nameOf(element, false);
    const labels = labelsOf(element);
    const isNamed = labels.length || element.ariaLabel || (node.name && element.matches(TOGGLE));
    const caption = isNamed || this.captionsSought++ >= MOST_CAPTIONS ? null : captionOf(field);
    if (caption) supply(node, "caption", captionText(caption));
    const isStarred = [...labels, caption].some((label) => label && hasStar(label)) || STAR.test(node.name);
    if (isStarred || twin?.required || group?.ariaRequired === "true") node.states |= STATE.required;
  }

  /** @param {Element} element @param {Captured} node */
  describeDragging(element, node) {
    if (takesDrops(element)) supply(node, "drops", "true");
    if (!canBeDragged(element)) return;
    supply(node, "drags", "true");
    // It is found again by its words, wherever it has been moved to.
    node.name ??= nameOf(element, true);
  }

  /** @param {Element} element @param {Captured} node */
  describeControl(element, node) {
    node.states |= STATE.control | controlStates(element);
    const isEmpty = !(element.shadowRoot ?? element).firstElementChild && !element.matches(TYPED);
    if (node.rect && (node.rect[2] === 0 || node.rect[3] === 0) && isEmpty) node.states &= ~STATE.visible;
    if (node.states & (STATE.visible | STATE.onHover)) node.name = nameOf(element, !element.matches(NATIVE_FIELD));
    const isScriptHook = /^(#!?$|javascript:|$)/.test(element.getAttribute("href") ?? "");
    if (element instanceof HTMLAnchorElement && !isScriptHook) node.href = element.href;
  }

  /** @param {HTMLImageElement} image @param {Captured} node */
  describeImage(image, node) {
    node.name = nameOf(image, false);
    if (image.complete && image.currentSrc && image.naturalWidth === 0) node.states |= STATE.broken;
  }

  /** @param {string} key */
  styleIndex(key) {
    if (!this.styles.has(key)) this.styles.set(key, this.styles.size);
    return this.styles.get(key);
  }
}

/** Each stored key with a digest of its value, which may be a secret. @returns {[string, number][]} */
function storageDigests() {
  /** @param {string} text */
  const digest = (text) =>
    [...text.slice(-4000)].reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) >>> 0, text.length);
  try {
    const entries = [...Object.entries(localStorage), ...Object.entries(sessionStorage)];
    return entries.sort().map(([key, value]) => [key, digest(value)]);
  } catch {
    // An error page or a sandboxed document has no storage.
    return [];
  }
}

function capturePage() {
  captured = new Map();
  forgetCalendars();
  const capture = new Capture();
  const top = { shown: true, onHover: false, inControl: false, pointer: false, fixed: false, struck: false };
  if (document.body)
    capture.visit(document.body, { ...top, inField: false, inPopup: false, backdrop: canvasColour() }, 0);
  if (document.body) supply(capture.nodes[0], "lang", document.documentElement.lang);
  return {
    document: documentId,
    frame_position: positionOf(window),
    viewport: [innerWidth, innerHeight],
    nodes: capture.nodes,
    styles: [...capture.styles.keys()],
    events: [...capture.cuts].map((text) => ({ kind: "cut", text })),
  };
}
