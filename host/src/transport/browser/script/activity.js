// Watches what the page is doing, so that "settled" is a fact and not a guess.
/* exported handlers, volatile, connection, isBackground, isTimed, mark, pause, takeActivity */

/** A longer interval is a clock, whose first tick is no effect of anything. */
const LONGEST_ONE_OFF_INTERVAL = 600;
/** @type {WeakMap<EventTarget, Set<string>>} */
const handlers = new WeakMap();
/** Elements that change with no action: clocks, carousels. @type {WeakSet<Node>} */
const volatile = new WeakSet();
/** @type {Map<number, number>} the delay of each timer that an action set, until it fires */
const timers = new Map();
/** @type {Map<string, number>} how often each kind of timer fired since the last action */
const firings = new Map();
/**
 * Every timer that is still to fire.
 * @type {Map<number, {delay: number, dueAt: number, kind?: string, fire: () => void, repeats: boolean}>}
 */
const scheduled = new Map();
/** @type {Set<string>} */
const recurring = new Set();
/** @type {Map<string, number>} how often background timers asked for each address */
const polls = new Map();
let isInBackground = false;
let isInALongTimer = false;
/** @type {Set<Node>} */
const recentlyChanged = new Set();
const nativeSetTimeout = window.setTimeout.bind(window);
const nativeMatchMedia = window.matchMedia.bind(window);
const now = performance.now.bind(performance);

/** In a sandboxed document the host's calls run, but no listener or timer does. */
function runsScripts() {
  return !nativeMatchMedia("(scripting: none)").matches;
}

/** @param {number} ms @returns {Promise<void>} */
function pause(ms) {
  return new Promise((resolve) => (runsScripts() ? nativeSetTimeout(resolve, ms) : resolve()));
}

const activity = {
  changedAt: now(),
  /** A script has put off some work by other means than a timer. */
  hasDeferred: true,
  /** It has sent what may be a write, which only the host can tell. */
  mayHaveWritten: false,
  /** Those that it has made and that have no answer yet. @type {Set<object>} */
  calls: new Set(),
  /** The kinds of timer that have just fired early. @type {Set<string>} */
  justSkipped: new Set(),
  /** Those that a call has followed: when they come again they poll a server. @type {Set<string>} */
  polling: new Set(),
  /** The milliseconds of waiting that have been skipped in this document. */
  skipped: 0,
  /** @type {Set<string>} */
  changes: new Set(),
  /** @type {{kind: string, text: string}[]} */
  events: [],
  /** @type {Element | null} */
  target: null,
  /** @type {Element | null} */
  focused: null,
};

/** The time by which timers fall due. */
function timerTime() {
  return now() + activity.skipped;
}

/** @param {MutationRecord} record */
function changedElement(record) {
  return record.type === "characterData" ? (record.target.parentNode ?? record.target) : record.target;
}

/** Frameworks mark a field as touched when it loses the focus, whatever was clicked. @param {MutationRecord} record */
function isTouchMark(record) {
  const left = activity.focused;
  return record.attributeName === "class" && left?.matches("input, textarea, select") && record.target.contains(left);
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  for (const record of records) {
    const element = changedElement(record);
    if (volatile.has(element) || isTouchMark(record)) continue;
    const name = record.attributeName;
    if (name && /** @type {Element} */ (element).getAttribute(name) === record.oldValue) continue;
    recentlyChanged.add(element);
    noteChange(record, element);
    activity.changedAt = now();
    activity.changes.add("dom");
  }
}

const mutations = new MutationObserver(noteMutations);
const WATCHED = { subtree: true, childList: true, attributes: true, attributeOldValue: true, characterData: true };
mutations.observe(document, WATCHED);

/**
 * Replaces a method with one that lets `spy` see or change each call.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} spy
 */
function intercept(owner, name, spy) {
  if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: spy });
}

/** @param {Function} callback @param {unknown} self @param {unknown[]} args */
function runInBackground(callback, self, args) {
  noteMutations(mutations.takeRecords());
  isInBackground = true;
  try {
    return callback.apply(self, args);
  } finally {
    isInBackground = false;
    const records = mutations.takeRecords();
    for (const element of records.map(changedElement)) if (isLeaf(element)) volatile.add(element);
    noteMutations(records.filter((record) => record.type === "childList"));
  }
}

/** Calling a container volatile would hide real changes in it. @param {Node} node */
function isLeaf(node) {
  return node instanceof Element && node.childElementCount === 0;
}

/** @param {Node} node */
function isBackground(node) {
  return volatile.has(node) && isLeaf(node);
}

/** Whether what runs now was started by the clock, and by no action. */
function isTimed() {
  return isInBackground || isInALongTimer;
}

intercept(window, "setTimeout", (original, self, [callback, delay = 0, ...rest]) => {
  if (typeof callback !== "function") return original.call(self, callback, delay, ...rest);
  const kind = `${delay} ${String(callback).slice(0, 80)}`;
  if (delay > 0 && (firings.get(kind) ?? 0) >= 3) recurring.add(kind);
  const fire = (/** @type {unknown[]} */ ...args) => {
    scheduled.delete(id);
    if (timers.delete(id) && delay > 0) activity.changedAt = now();
    firings.set(kind, (firings.get(kind) ?? 0) + 1);
    isInALongTimer = delay > LONGEST_DEBOUNCE;
    try {
      return recurring.has(kind) ? runInBackground(callback, window, args) : callback.apply(window, args);
    } finally {
      isInALongTimer = false;
    }
  };
  const id = original.call(self, fire, delay, ...rest);
  if (!recurring.has(kind)) noteTimer(id, Number(delay));
  scheduled.set(id, {
    delay: Number(delay),
    dueAt: timerTime() + Number(delay),
    kind,
    fire: () => fire(...rest),
    repeats: false,
  });
  if (delay > 0 && !recurring.has(kind)) timers.set(id, Number(delay));
  return id;
});

intercept(window, "setInterval", (original, self, [callback, delay = 0, ...rest]) => {
  if (typeof callback !== "function") return original.call(self, callback, delay, ...rest);
  // RxJS makes its one-off timers from intervals, so the first firing after an action is that action's effect.
  const fire = () => {
    const isADebounce = debounces.delete(id);
    if (!timers.delete(id) && !isADebounce) return runInBackground(callback, window, rest);
    activity.changedAt = now();
    return callback.apply(window, rest);
  };
  const id = original.call(self, fire, delay);
  noteTimer(id, Number(delay));
  if (!isInBackground && delay <= LONGEST_ONE_OFF_INTERVAL) timers.set(id, Number(delay));
  scheduled.set(id, { delay: Number(delay), dueAt: timerTime() + Number(delay), fire, repeats: true });
  return id;
});

for (const name of ["clearTimeout", "clearInterval"]) {
  intercept(window, name, (original, self, args) => {
    timers.delete(args[0]);
    scheduled.delete(args[0]);
    return original.apply(self, args);
  });
}

const DEFERRING = [
  [window, "requestAnimationFrame"],
  [window, "requestIdleCallback"],
  [Worker.prototype, "postMessage"],
  [MessagePort.prototype, "postMessage"],
  [IDBDatabase.prototype, "transaction"],
];
for (const [owner, name] of DEFERRING) {
  intercept(owner, `${name}`, (original, self, args) => {
    activity.hasDeferred = true;
    return original.apply(self, args);
  });
}

/** @param {any} resource */
function notePoll(resource) {
  const address = URL.parse(resource?.url ?? resource, document.baseURI)?.href.split("?")[0];
  if (address && isInBackground) polls.set(address, (polls.get(address) ?? 0) + 1);
  // The first round of a poll comes with the page, and the second may fall into the first action.
  else if (address && !activity.target && !polls.has(address)) polls.set(address, 1);
}

/** The host gets only a body that was read, and an error may stand in one that the page ignores. @param {Response} response */
function drained(response) {
  const isData = /^application\/(graphql-response\+)?json\b/.test(response.headers.get("content-type") ?? "");
  if (isData) response.clone().arrayBuffer().catch(Object);
  return response;
}

/** Returns what to call once it has ended. @param {object} call @param {unknown} method */
function noteCall(call, method) {
  activity.calls.add(call);
  for (const kind of activity.justSkipped) {
    activity.polling.add(kind);
    // The server gets as many real rounds as it would have had.
    firings.delete(kind);
  }
  activity.mayHaveWritten ||= !isInBackground && !/^(get|head)$/i.test(`${method}`);
  return () => activity.calls.delete(call);
}

intercept(window, "fetch", (original, self, args) => {
  notePoll(args[0]);
  const method = args[1]?.method ?? args[0]?.method ?? "get";
  const answer = original.apply(self, args).finally(noteCall(args, method));
  return /^post$/i.test(method) ? answer.then(drained) : answer;
});

intercept(XMLHttpRequest.prototype, "open", (original, self, args) => {
  notePoll(args[1]);
  self.addEventListener("loadend", noteCall(self, args[0]), { once: true });
  return original.apply(self, args);
});

intercept(WebSocket.prototype, "send", (original, self, args) => {
  activity.mayHaveWritten ||= !isInBackground;
  return original.apply(self, args);
});

intercept(EventTarget.prototype, "addEventListener", (original, self, args) => {
  if (self instanceof Element) handlers.set(self, (handlers.get(self) ?? new Set()).add(args[0]));
  return original.apply(self, args);
});

intercept(Element.prototype, "attachShadow", (original, self, args) => {
  const root = original.apply(self, args);
  mutations.observe(root, WATCHED);
  return root;
});

intercept(window, "print", () => void activity.events.push({ kind: "print", text: "" }));

for (const name of ["write", "writeText"]) {
  intercept(navigator.clipboard, name, async () => void activity.events.push({ kind: "clipboard", text: "" }));
}

addEventListener("copy", () => activity.events.push({ kind: "clipboard", text: "" }), true);
addEventListener("scroll", () => activity.changes.add("scroll"), true);
addEventListener(
  "invalid",
  (event) => {
    const field = /** @type {HTMLInputElement} */ (event.target);
    activity.events.push({ kind: "invalid-field", text: `${field.name || field.id}: ${field.validationMessage}` });
  },
  true,
);

/** Starts the record of one action's effects. @param {Element | null} target */
function mark(target) {
  mutations.takeRecords();
  firings.clear();
  forgetEffects();
  activity.hasDeferred = activity.mayHaveWritten = false;
  activity.calls.clear();
  activity.polling.clear();
  Object.assign(activity, { changedAt: now(), changes: new Set(), target, focused: document.activeElement });
}

/** Resolves once the page has been told of a change in its connection. @param {boolean} isOnline */
async function connection(isOnline) {
  for (let tries = 0; tries < 50 && navigator.onLine !== isOnline; tries++) {
    await pause(10);
  }
}

/** What happened since the last call, other than requests. */
function takeActivity() {
  noteMutations(mutations.takeRecords());
  const focus = document.activeElement;
  const isTheClickItself = focus?.contains(activity.target) || focus === document.body;
  if (focus !== activity.focused && !isTheClickItself) activity.changes.add("focus");
  const polled = [...polls].filter(([, count]) => count > 1).map(([address]) => address);
  const taken = { changes: [...activity.changes], events: activity.events, polled };
  Object.assign(activity, { changes: new Set(), events: [], focused: focus });
  return taken;
}
