// Waits for the page's end state, and uses the wait to read the page.
/* exported quiet, snapshot */

/** The page gets this long to react before it is read. */
const LEAST_WAIT = 8;
/** A reading is stale this long after it was made, whatever happened. */
const SHELF_LIFE = 50;
/** How long a timer may be that a busy button waits for. */
const LONGEST_WORK = 2500;
/** These change what a reading holds, with no mutation. */
const STIRRING = [
  "load",
  "error",
  "input",
  "focusin",
  "focusout",
  "scroll",
  "resize",
  "transitionrun",
  "animationstart",
];

/** @type {{page: ReturnType<typeof capturePage>, startedAt: number, endedAt: number} | undefined} */
let reading;
let readingTime = 0;

for (const type of STIRRING) {
  // The load of an image does not reach the window.
  for (const target of [window, document]) target.addEventListener(type, () => (reading = undefined), true);
}

function read() {
  const startedAt = now();
  reading = { page: capturePage(), startedAt, endedAt: now() };
  readingTime = reading.endedAt - startedAt;
  return reading;
}

/** Whether the button that was pressed has turned itself off, or says that it is at work. */
function isTargetBusy() {
  const button = activity.target?.isConnected ? activity.target.closest("button, [type=submit]") : null;
  return Boolean(button?.matches(":disabled, [aria-busy=true]") || /(…|\.{3})\s*$/.test(button?.textContent ?? ""));
}

/** Whether text was typed into a field, and no script has made anything of it or asked for a later turn. */
function isPlainEntry() {
  return isJustTyped() && !activity.changes.has("dom") && !activity.hasDeferred;
}

/**
 * Resolves once the DOM has been still for `stillMs`, with no short animation and no timer of up to `horizonMs`
 * pending. Whatever is still changing after `limitMs` is taken for background noise.
 * @param {{stillMs: number, horizonMs: number, limitMs: number, awaitsDebounces: boolean, skipsTimers: boolean}} wait
 * @returns {Promise<"settled" | "drawn" | "asks">} "drawn" if it has also drawn a message from its server, and "asks" if
 *   the host is to say again whether timers may be skipped
 */
async function quiet({ stillMs, horizonMs, limitMs, awaitsDebounces, skipsTimers }) {
  if (!runsScripts()) return "settled";
  activity.mayHaveWritten &&= activity.calls.size > 0;
  const [start, end] = [now(), timerTime() + limitMs];
  const needed = () => (!awaitsDebounces && isPlainEntry() ? LEAST_WAIT : stillMs);
  const awaited = () => {
    const horizon = isTargetBusy() ? Math.max(horizonMs, LONGEST_WORK) : horizonMs;
    const short = [...timers].filter(([, delay]) => delay <= horizon).map(([id]) => id);
    return awaitsDebounces && isDebouncing() ? [...short, ...debounces] : short;
  };
  const isWaiting = () => awaited().length > 0 || isAnimating();
  /** @param {number} ms @param {number} leastPause */
  const isStillFor = async (ms, leastPause) => {
    const wait = Math.max(activity.changedAt, start) + ms - now();
    await pause(Math.ceil(Math.max(wait, leastPause)));
    return now() - activity.changedAt >= ms;
  };
  const hasSettled = async () => {
    if (isWaiting()) {
      const isStill = await isStillFor(LEAST_WAIT, LEAST_WAIT);
      const wasAnimating = isAnimating();
      // An animation tells of its end with the next frame.
      if (isStill && skipAhead(awaited(), skipsTimers) && wasAnimating) await nextFrame();
      return false;
    }
    // The reading is timed to end with the wait.
    const isPromising = await isStillFor(Math.max(LEAST_WAIT, needed() - readingTime), LEAST_WAIT);
    if (isWaiting()) return false;
    if (isPromising) read();
    return (await isStillFor(needed(), 1)) && !isWaiting();
  };
  for (;;) {
    recentlyChanged.clear();
    reading = undefined;
    if (await hasSettled()) break;
    if (skipsTimers && activity.mayHaveWritten && activity.calls.size === 0 && awaited().length > 0) return "asks";
    if (timerTime() > end) {
      recentlyChanged.forEach((node) => volatile.add(node));
      break;
    }
  }
  return hasDrawnAMessage() ? "drawn" : "settled";
}

/** One JSON string, which crosses the wire much faster than an object. */
function snapshot() {
  const happened = takeActivity();
  const holds = reading && reading.startedAt > activity.changedAt && now() - reading.endedAt < SHELF_LIFE;
  const { page } = holds && reading ? reading : read();
  reading = undefined;
  return JSON.stringify({
    ...page,
    url: location.href,
    title: document.title.toWellFormed(),
    storage: storageDigests(),
    ...happened,
    events: [...happened.events, ...page.events],
  });
}
