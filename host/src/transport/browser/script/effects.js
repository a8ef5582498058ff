// The effects of an action that come late: a save after a pause in the typing, and what a server's message draws.
/* exported noteTimer, isJustTyped, isDebouncing, noteChange, hasDrawnAMessage, forgetEffects */

/** A timer that is set this soon after an input, and fires within the longest debounce, waits for the typing to end. */
const TIME_TO_DEBOUNCE = 150;
const LONGEST_DEBOUNCE = 3500;
/** What changes this soon after a message was read is that message's doing. */
const TIME_TO_DRAW = 100;
/** An element that messages have changed this often, with no control operated, is a ticker. */
const TICKS = 3;

/** @type {Set<number>} */
const debounces = new Set();
/** @type {WeakMap<Node, {count: number, by: number}>} */
let ticks = new WeakMap();
let typedAt = -Infinity;
let heardAt = -Infinity;
let drawnAt = -Infinity;

for (const type of ["beforeinput", "input", "keyup"]) {
  const isTyping = (/** @type {any} */ event) => event.type !== "keyup" || event.key?.length === 1;
  addEventListener(type, (event) => isTyping(event) && (typedAt = now()), true);
}

// However a page listens to a socket or a stream, it reads `data`.
const readData = /** @type {Function} */ (Object.getOwnPropertyDescriptor(MessageEvent.prototype, "data")?.get);
Object.defineProperty(MessageEvent.prototype, "data", {
  get() {
    if (this.target instanceof WebSocket || this.target instanceof EventSource) heardAt = now();
    return readData.call(this);
  },
});

/** @param {number} id @param {number} delay */
function noteTimer(id, delay) {
  if (now() - typedAt < TIME_TO_DEBOUNCE && delay <= LONGEST_DEBOUNCE && !isInBackground) debounces.add(id);
}

function isJustTyped() {
  return now() - typedAt < TIME_TO_DEBOUNCE && activity.target?.matches(TYPED);
}

function isDebouncing() {
  for (const id of debounces) if (!scheduled.has(id)) debounces.delete(id);
  return debounces.size > 0;
}

/** @param {MutationRecord} record @param {Node} element */
function noteChange(record, element) {
  if (now() - heardAt > TIME_TO_DRAW) return;
  if ([...record.addedNodes].some((node) => node instanceof Element)) drawnAt = now();
  const { count = 0, by } = ticks.get(element) ?? {};
  if (by === heardAt || !isLeaf(element)) return;
  ticks.set(element, { count: count + 1, by: heardAt });
  if (count + 1 >= TICKS && !activity.target) volatile.add(element);
}

/** Whether a message has added to the page since the last action, and nothing there says that more is on its way. */
function hasDrawnAMessage() {
  const isBusy = () =>
    [...document.querySelectorAll("[aria-busy=true], [role=progressbar], progress")].some((it) => it.checkVisibility());
  return drawnAt > -Infinity && !isBusy();
}

function forgetEffects() {
  typedAt = drawnAt = -Infinity;
  ticks = new WeakMap();
}
