// Prepares real input: finds a point that hits the target, or says why there is none.
/* exported aim, aimThrough, announceChange, focusField, dropFocus, outline */

/**
 * @typedef {{outcome: "at", x: number, y: number, reveals?: boolean}
 *   | {outcome: "covered", by: string, mayPass: boolean}
 *   | {outcome: "gone" | "outOfReach"}} Aim
 */

/** @param {Element} outer @param {Node | null} inner */
function holds(outer, inner) {
  while (inner && inner !== outer) {
    inner = /** @type {Element} */ (inner).assignedSlot ?? inner.parentNode ?? /** @type {ShadowRoot} */ (inner).host;
  }
  return inner === outer;
}

/** @param {Element} element */
function hitPoint(element) {
  const boxes = [element, ...element.children].flatMap((part) => [...part.getClientRects()]);
  for (const box of boxes.filter(({ width, height }) => width > 1 && height > 1)) {
    for (const [across, down] of [
      [0.5, 0.5],
      [0.15, 0.5],
      [0.85, 0.5],
      [0.5, 0.15],
      [0.5, 0.85],
    ]) {
      const point = { x: box.x + box.width * across, y: box.y + box.height * down };
      const hit = elementAt(point.x, point.y);
      const otherControl = hit?.closest("a[href], button, input, select");
      if (
        holds(element, hit) &&
        !(otherControl && otherControl !== element && holds(element, otherControl) && element.localName !== "label")
      )
        return point;
    }
  }
  return null;
}

/** @param {Element} element */
async function reach(element) {
  const point = hitPoint(element);
  if (point) return point;
  element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  // Scroll events fire with the next frame, and must not count as the action's effect.
  await new Promise((resolve) => {
    requestAnimationFrame(resolve);
    // A frame that is out of sight is not drawn.
    pause(100).then(resolve);
  });
  return hitPoint(element);
}

/** @param {number} handle @param {{isFirstTry: boolean, skipsTimers: boolean}} attempt @returns {Promise<Aim>} */
async function aim(handle, attempt) {
  const element = elementWithHandle(handle);
  if (!element?.isConnected) return { outcome: "gone" };
  const { labels } = /** @type {HTMLInputElement} */ (element);
  const isField = kindOf(element, roleOf(element), false, false) === "field";
  const surfaces = new Set([element, ...(labels ?? []), isField ? fieldOf(element).surface : element]);
  for (const surface of [...surfaces].filter((it) => it.checkVisibility({ visibilityProperty: true }))) {
    const point = await reach(surface);
    if (!point) continue;
    // The explorer has one tab, so a link that would open another opens here.
    if (element.matches("a[target=_blank]")) element.removeAttribute("target");
    mark(element);
    return { outcome: "at", ...point };
  }
  let shown = element;
  while (shown.parentElement && !shown.checkVisibility({ visibilityProperty: true })) shown = shown.parentElement;
  const container = shown === element ? null : await reach(shown);
  if (container) return { outcome: "at", ...container, reveals: true };
  const box = element.getBoundingClientRect();
  const cover = elementAt(box.x + box.width / 2, box.y + box.height / 2);
  if (!cover) return { outcome: "outOfReach" };
  const layer = layerOf(cover);
  const mayPass = layer !== null && skipToUncover(layer, attempt);
  if (await closeSuggestions(element)) return aim(handle, attempt);
  return { outcome: "covered", by: `<${cover.localName}> "${nameOf(cover, true).slice(0, 40)}"`, mayPass };
}

/**
 * The outermost element around it that lies over the page, as a toast or a loading mask does.
 * @param {Element | null} cover @returns {Element | null}
 */
function layerOf(cover) {
  if (!cover || cover === document.body) return null;
  return layerOf(cover.parentElement) ?? (/fixed|absolute/.test(getComputedStyle(cover).position) ? cover : null);
}

/**
 * Turns a point within a frame into one within this document, scrolling the frame's element until it is hit.
 * @param {number} handle @param {{x: number, y: number}} inner @returns {Promise<Aim>}
 */
async function aimThrough(handle, inner) {
  const frame = /** @type {Element} */ (elementWithHandle(handle));
  const locate = () => {
    const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
    const x = box.x + frame.clientLeft + parseFloat(style.paddingLeft) + inner.x;
    return { ...inner, x, y: box.y + frame.clientTop + parseFloat(style.paddingTop) + inner.y };
  };
  const isHit = () => elementAt(locate().x, locate().y) === frame;
  if (!isHit()) {
    frame.scrollIntoView({ block: "nearest", behavior: "instant" });
    scrollBy({ top: locate().y - innerHeight / 2, behavior: "instant" });
    await letDraw(50);
  }
  mark(frame);
  return isHit()
    ? { ...locate(), outcome: "at" }
    : { outcome: "covered", by: "something over its frame", mayPass: false };
}

/** @param {Element} field */
function announceChange(field) {
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** Focuses an element, selecting a field's text if it is to be replaced. @param {number} handle @param {boolean} selectAll */
function focusField(handle, selectAll) {
  focusOn(/** @type {Element} */ (elementWithHandle(handle)), selectAll);
}

/** @param {Element} element @param {boolean} selectAll */
function focusOn(element, selectAll) {
  const field = /** @type {HTMLInputElement} */ (element);
  field.focus();
  // Keys must not go to whatever else has the focus.
  if (!hasFocus(field)) dropFocus();
  if (selectAll && field.select) field.select();
  else if (selectAll) getSelection()?.selectAllChildren(field);
}

/** @param {Element} element */
function hasFocus(element) {
  return element.matches(":focus-within") || element === document.activeElement;
}

function dropFocus() {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (focused instanceof HTMLElement) focused.blur();
}

/** @type {Animation | undefined} */
let highlight;

/** Outlines an element for a screenshot, without changing the DOM. @param {number | null} handle */
function outline(handle) {
  highlight?.cancel();
  const element = handle === null ? undefined : elementWithHandle(handle);
  element?.scrollIntoView({ block: "center", behavior: "instant" });
  highlight = element?.animate({ outline: "3px solid #e11d48", outlineOffset: "2px" }, { fill: "forwards" });
}
