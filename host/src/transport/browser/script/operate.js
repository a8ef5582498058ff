// Gives a widget a value. A script cannot make real input, so an operation asks the host for one gesture at a time.
/* exported operate, proceed, pressKeys, insertText, clickOn, mayChoose, rest, operation, Failure */

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{do: "click" | "move" | "down" | "up", at: Point} | {do: "keys", keys: string[]} | {do: "insert", text: string}
 *   | {do: "ask", option: string} | {do: "rest"} | {do: "fail", reason: string} | ({do: "finish"} & Outcome)} Gesture
 * @typedef {{byWidget?: boolean, value?: string}} Outcome whether it took more than typing, and the value if that is another
 * @typedef {{refusal?: string | null, requests: number}} Answer with how many requests the page has made so far
 * @typedef {{verb: string, value: string, to?: number, staysOpen?: boolean, file?: GivenFile, requests: number}} Order
 */

/** Its message says why the value did not go in. */
class Failure extends Error {}

const operation = {
  /** @type {((gesture: Gesture) => void) | undefined} */
  tellHost: undefined,
  /** @type {((answer: Answer) => void) | undefined} */
  resume: undefined,
  /** The kinds of event that the page is kept from for now. @type {Set<string>} */
  withheld: new Set(),
  /** What was added or changed since it began, among which a popup with no role is found. @type {Set<Element>} */
  changed: new Set(),
  requests: 0,
  /** When the host last answered. An operation that it has given up on must not hold back the page's events. */
  heardAt: 0,
};
const ABANDONED_AFTER = 15000;

const changeWatcher = new MutationObserver((records) => {
  for (const node of records.flatMap((record) => [record.target, ...record.addedNodes])) {
    if (node instanceof Element && operation.changed.size < 2000) operation.changed.add(node);
  }
});

// These come before any listener of the page's. Filling a field never submits its form or closes its dialog.
for (const type of ["submit", "keypress", "cancel", "click"]) {
  addEventListener(
    type,
    (event) => {
      if (!operation.tellHost || now() - operation.heardAt > ABANDONED_AFTER) return;
      const isByAButton = event instanceof SubmitEvent && event.submitter && operation.withheld.has("submitter");
      if (!operation.withheld.has(type) && !isByAButton) return;
      event.preventDefault();
      // The widget may listen for the key itself.
      if (type !== "keypress") event.stopImmediatePropagation();
    },
    true,
  );
}

/** @param {Gesture} gesture @returns {Promise<Answer>} */
function gesture(gesture) {
  return new Promise((resolve) => {
    operation.resume = resolve;
    operation.tellHost?.(gesture);
  });
}

/** @param {string[]} keys */
async function pressKeys(...keys) {
  const withheld = keys.includes("Enter") ? ["keypress", "submit"] : keys.includes("Escape") ? ["cancel"] : [];
  withheld.forEach((type) => operation.withheld.add(type));
  await gesture({ do: "keys", keys });
  withheld.forEach((type) => operation.withheld.delete(type));
}

/** Inserts the text at once but for its last character, whose key events some fields wait for. @param {string} text */
async function insertText(text) {
  await gesture({ do: "insert", text });
}

/** Waits until the page's requests, timers and animations are over. */
async function rest() {
  await gesture({ do: "rest" });
  await untilStill();
}

/** Returns why the bounds forbid an option, if they do. @param {string} option */
async function mayChoose(option) {
  return (await gesture({ do: "ask", option })).refusal;
}

/** Clicks an element once it has stopped moving, and nothing that lies over it. @param {Element} element */
async function clickOn(element) {
  if (!hitPoint(element)) element.scrollIntoView({ block: "nearest", behavior: "instant" });
  const isMoving = () => document.getAnimations().some((it) => moves(it, element));
  for (let tries = 0; tries < 3 && element.isConnected; tries++) {
    if (isMoving()) skipAhead([...timers.keys()], false);
    await until(() => !isMoving(), 600);
    const at = (await until(() => hitPoint(element), tries ? 150 : 50)) ?? (await reach(element));
    if (!at) continue;
    await gesture({ do: "move", at });
    // It may have begun to move while the pointer was on its way.
    if ((tries === 0 && isMoving()) || !holds(element, elementAt(at.x, at.y))) continue;
    operation.withheld.add("submitter");
    await gesture({ do: "click", at });
    operation.withheld.delete("submitter");
    return true;
  }
  return false;
}

/** @param {Animation} animation @param {Element} element */
function moves(animation, element) {
  const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
  const isCosmetic =
    animation instanceof CSSTransition && /color|shadow|outline|opacity/.test(animation.transitionProperty);
  const isShort = Number(effect?.getComputedTiming().endTime) <= 1000;
  // A library may hold an animation at its start until the popup is in place.
  const isDue = animation.playState === "running" || (animation.playState === "paused" && !animation.currentTime);
  return isDue && isShort && !isCosmetic && effect?.target?.contains(element);
}

/** An agent may name the box around a widget. @param {Element} element */
function fieldAt(element) {
  const isField = (/** @type {Element} */ it) => kindOf(it, roleOf(it), false, false) === "field";
  const inner = isField(element)
    ? [element]
    : [...element.querySelectorAll(ANY_FIELD)].filter((it) => isField(it) && it.checkVisibility());
  return inner.length === 1 ? fieldOf(inner[0]) : null;
}

/** @param {Element} element @param {Order} order @returns {Promise<Outcome | void>} */
async function carryOut(element, order) {
  if (order.verb === "drag") return drag(element, /** @type {Element} */ (elementWithHandle(order.to ?? -1)));
  if (order.verb === "upload") return upload(element, order.value, order.file);
  if (order.verb.endsWith("check")) return toggle(/** @type {HTMLElement} */ (element), order.verb === "check");
  const field = fieldAt(element);
  if (field?.widget) {
    // The popup of the action before may still be closing, and would pass for this field's open one.
    await untilStill();
    operation.changed.clear();
  }
  if (order.verb === "fill")
    return fill(field ?? { element: /** @type {HTMLElement} */ (element), widget: "", surface: element }, order);
  if (field?.element instanceof HTMLSelectElement) return chooseNatively(field.element, order.value);
  if (!field?.widget.startsWith("choice")) throw new Failure("it has no options to choose from");
  return choose(field, order.value);
}

/** Begins an operation, and gives its first gesture. @param {number} handle @param {Order} order @returns {Promise<Gesture>} */
function operate(handle, order) {
  const element = elementWithHandle(handle);
  Object.assign(operation, { withheld: new Set(), changed: new Set(), requests: order.requests, heardAt: now() });
  changeWatcher.observe(document, { subtree: true, childList: true, attributes: true });
  /** @param {Gesture} last */
  const end = (last) => {
    changeWatcher.disconnect();
    operation.tellHost?.(last);
    Object.assign(operation, { tellHost: undefined, resume: undefined, changed: new Set() });
  };
  return new Promise((resolve) => {
    operation.tellHost = resolve;
    if (!element?.isConnected) return end({ do: "fail", reason: "it left the page" });
    carryOut(element, order).then(
      (outcome) => end({ do: "finish", ...outcome }),
      (error) => end({ do: "fail", reason: error instanceof Failure ? error.message : String(error) }),
    );
  });
}

/** Gives the next gesture. A new document has none, since the last one led away. @param {Answer} answer @returns {Promise<Gesture>} */
function proceed(answer) {
  return new Promise((resolve) => {
    if (!operation.resume) return resolve({ do: "finish" });
    Object.assign(operation, { tellHost: resolve, requests: answer.requests, heardAt: now() });
    operation.resume(answer);
  });
}
