// Skips the time in which a page only waits for its own timers and animations. They end in their usual order.
/* exported isAnimating, skipAhead, skipToUncover */

const LONGEST_ANIMATION = 1000;
/** Long enough for a toast to leave the control under it. */
const LONGEST_COVER = 5000;
const nativeClearTimeout = window.clearTimeout.bind(window);

/** Those that the page is not read before. */
function shortAnimations() {
  return document.getAnimations().filter((animation) => {
    const isShort = Number(animation.effect?.getComputedTiming().endTime) <= LONGEST_ANIMATION;
    // A colour that fades moves nothing and hides nothing.
    const isCosmetic = animation instanceof CSSTransition && /color|shadow|outline/.test(animation.transitionProperty);
    return animation.playState === "running" && isShort && !isCosmetic;
  });
}

function isAnimating() {
  return shortAnimations().length > 0;
}

/** @param {Animation} animation */
function timeLeftOf({ effect, currentTime, playbackRate }) {
  const end = playbackRate < 0 ? 0 : Number(effect?.getComputedTiming().endTime);
  return playbackRate ? (end - Number(currentTime)) / playbackRate : Infinity;
}

/**
 * Moves on to the next end of an animation or of one of the `awaited` timers, and says whether it has.
 * @param {number[]} awaited @param {boolean} skipsTimers
 */
function skipAhead(awaited, skipsTimers) {
  const animations = shortAnimations();
  const pending = [...scheduled].filter(([id]) => awaited.includes(id)).sort(([, a], [, b]) => a.dueAt - b.dueAt);
  const left = [...animations.map(timeLeftOf), ...pending.map(([, timer]) => timer.dueAt - timerTime())];
  const ms = Math.max(0, Math.min(...left));
  const due = pending.filter(([, timer]) => timer.dueAt - timerTime() < ms + FRAME_TIME);
  // A timer may be there to give the server time, for an answer or to finish a write.
  const polls = due.some(([, { kind = "" }]) => activity.polling.has(kind));
  const needsRealTime = !skipsTimers || activity.mayHaveWritten || polls;
  if (ms === Infinity || activity.calls.size > 0 || (due.length > 0 && needsRealTime)) return false;

  activity.skipped += ms;
  activity.changedAt = now();
  for (const animation of animations) {
    if (timeLeftOf(animation) < ms + FRAME_TIME) animation.finish();
    else animation.currentTime = Number(animation.currentTime) + ms * animation.playbackRate;
  }
  // Each in a task of its own, so that an error is the page's, and one can still cancel the next.
  for (const [id] of due) nativeSetTimeout(() => fireNow(id));
  return true;
}

/** An interval keeps its beat, and so ticks once more than it would have. @param {number} id */
function fireNow(id) {
  const timer = scheduled.get(id);
  if (!timer?.repeats) nativeClearTimeout(id);
  if (timer?.kind) activity.justSkipped.add(timer.kind);
  nativeSetTimeout(() => activity.justSkipped.clear());
  timer?.fire();
}

let coverEnd = 0;
/** By kind, the timers that were first seen under the cover. Later ones are a poll. @type {Map<unknown, number[]>} */
const coverTimers = new Map();

/**
 * Moves on towards the moment when what covers a control may go, and says whether there is hope of that.
 * @param {Element} cover @param {{isFirstTry: boolean, skipsTimers: boolean}} attempt
 */
function skipToUncover(cover, { isFirstTry, skipsTimers }) {
  if (isFirstTry) {
    coverEnd = timerTime() + LONGEST_COVER;
    coverTimers.clear();
  }
  const due = [...scheduled].filter(([, timer]) => !timer.repeats && timer.dueAt < coverEnd);
  for (const [kind, timers] of Map.groupBy(due, ([, timer]) => timer.kind)) {
    if (!coverTimers.has(kind))
      coverTimers.set(
        kind,
        timers.map(([id]) => id),
      );
  }
  const inTime = [...coverTimers.values()].flat().filter((id) => scheduled.has(id));
  const isAnimated = [...cover.getAnimations({ subtree: true }), ...shortAnimations()].some(
    (animation) => animation.playState === "running" && timerTime() + timeLeftOf(animation) < coverEnd,
  );
  // The pointer has yet to leave the cover, which may only stay for its sake.
  if (!isFirstTry) skipAhead(inTime, skipsTimers);
  return timerTime() < coverEnd && (inTime.length > 0 || isAnimated || activity.calls.size > 0);
}
