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

function isAnimating() {
  return document.getAnimations().some((animation) => {
    const timing = animation.effect?.getComputedTiming();
    const isShort = Number(timing?.endTime) <= 1000;
    // A colour that fades moves nothing and hides nothing.
    const isCosmetic = animation instanceof CSSTransition && /color|shadow|outline/.test(animation.transitionProperty);
    return animation.playState === "running" && isShort && !isCosmetic;
  });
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
 * @param {number} stillMs @param {number} horizonMs @param {number} limitMs @param {boolean} awaitsDebounces
 * @returns {Promise<boolean>} whether the page has drawn a message from its server
 */
async function quiet(stillMs, horizonMs, limitMs, awaitsDebounces) {
  if (!runsScripts()) return false;
  const start = now();
  const needed = () => (!awaitsDebounces && isPlainEntry() ? LEAST_WAIT : stillMs);
  /** @param {number} ms @param {number} leastPause */
  const isStillFor = async (ms, leastPause) => {
    const wait = Math.max(activity.changedAt, start) + ms - now();
    await pause(Math.ceil(Math.max(wait, leastPause)));
    const horizon = isTargetBusy() ? Math.max(horizonMs, LONGEST_WORK) : horizonMs;
    const isWaiting = [...timers.values()].some((delay) => delay <= horizon) || (awaitsDebounces && isDebouncing());
    return now() - activity.changedAt >= ms && !isWaiting && !isAnimating();
  };
  for (;;) {
    recentlyChanged.clear();
    reading = undefined;
    // The reading is timed to end with the wait.
    const isPromising = await isStillFor(Math.max(LEAST_WAIT, needed() - readingTime), LEAST_WAIT);
    if (isPromising) read();
    if (await isStillFor(needed(), 1)) break;
    if (now() - start > limitMs) {
      recentlyChanged.forEach((node) => volatile.add(node));
      break;
    }
  }
  return hasDrawnAMessage();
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
