// Blacks out texts and fields for a screenshot, without changing the DOM.
/* exported shownTexts, cover, uncover */

const COVER = "explore-cover";
/** @type {(Text | HTMLElement)[]} */
let textHolders = [];
/** @type {(() => void)[]} */
let undoCovers = [];

/** Through open shadow roots. @param {Node} node @param {(Text | HTMLElement)[]} found */
function collectTextHolders(node, found) {
  if (node instanceof Text) found.push(node);
  else if (node instanceof HTMLElement && /^(input|textarea|select)$/.test(node.localName)) found.push(node);
  else if (!(node instanceof Element && SKIPPED.test(node.localName))) {
    if (node instanceof Element && node.shadowRoot) collectTextHolders(node.shadowRoot, found);
    for (let child = node.firstChild; child; child = child.nextSibling) collectTextHolders(child, found);
  }
  return found;
}

/** @param {Text | HTMLElement} holder */
function textShownBy(holder) {
  if (holder instanceof Text) return holder.data;
  if (holder instanceof HTMLSelectElement) return holder.textContent;
  const field = /** @type {HTMLInputElement} */ (holder);
  return /^(password|hidden)$/.test(field.type) ? "" : field.value || field.placeholder;
}

/** In document order. */
function shownTexts() {
  textHolders = collectTextHolders(document, []);
  return textHolders.map((holder) => textShownBy(holder).toWellFormed());
}

/** Also covers a password that its field now shows. @param {number[]} positions in the latest `shownTexts` */
function cover(positions) {
  const revealed = textHolders.filter((it) => it instanceof Element && holdsPassword(it) && textShownBy(it));
  const covered = [...positions.map((position) => textHolders[position]), ...revealed];
  const marks = new Highlight();
  for (const holder of covered) {
    if (holder instanceof Text) {
      const range = new Range();
      range.selectNodeContents(holder);
      marks.add(range);
    }
    // A highlight does not reach into a field, nor surely into a drawing.
    const box = holder instanceof Text ? holder.parentElement?.closest("svg text") : holder;
    const blackout = box?.animate({ filter: "brightness(0)", backgroundColor: "#000" }, { fill: "forwards" });
    undoCovers.push(() => blackout?.cancel());
  }
  if (marks.size === 0) return;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`::highlight(${COVER}) { color: #000; background-color: #000; text-shadow: none }`);
  for (const root of new Set(covered.map((holder) => /** @type {Document | ShadowRoot} */ (holder.getRootNode())))) {
    root.adoptedStyleSheets?.push(sheet);
    undoCovers.push(() => (root.adoptedStyleSheets = root.adoptedStyleSheets?.filter((it) => it !== sheet)));
  }
  CSS.highlights.set(COVER, marks);
  undoCovers.push(() => CSS.highlights.delete(COVER));
}

function uncover() {
  undoCovers.forEach((undo) => undo());
  [undoCovers, textHolders] = [[], []];
}
