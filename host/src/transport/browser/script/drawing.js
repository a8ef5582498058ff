// Waits by the page's own pace. A widget opens, moves and closes over several frames, and a busy machine draws them late.
/* exported until, letDraw, untilStill */

/** In milliseconds, on a machine that keeps up. */
const FRAME_TIME = 16;
/** A document that is out of sight is not drawn at all. */
const LATEST_FRAME = 500;
const MOST_AWAITED_FRAMES = 8;
/** A library may let two frames pass between the stages of a transition. */
const STILL_FRAMES = 3;
const LONGEST_TRANSITION = 2000;
const nativeRequestFrame = window.requestAnimationFrame.bind(window);

/** @returns {Promise<boolean>} whether one was drawn */
function nextFrame() {
  return new Promise((resolve) => {
    nativeRequestFrame(() => resolve(true));
    pause(LATEST_FRAME).then(() => resolve(false));
  });
}

/** Waits for the time, and for the frames that belong in it. @param {number} ms */
async function letDraw(ms) {
  const time = pause(ms);
  for (let left = Math.min(MOST_AWAITED_FRAMES, ms / FRAME_TIME); left > 0 && (await nextFrame());) left--;
  await time;
}

/** @template T @param {() => T} read @param {number} ms @returns {Promise<T>} the first that is truthy, or the last */
async function until(read, ms) {
  let [result, isOver] = [read(), ms === 0];
  if (!result) letDraw(ms).then(() => (isOver = true));
  for (; !result && !isOver && runsScripts(); result = read()) await pause(10);
  return result;
}

/** Waits until some frames in a row have brought no change, so that no popup is half open or half closed. */
async function untilStill() {
  const end = now() + LONGEST_TRANSITION;
  for (let still = 0; still < STILL_FRAMES && now() < end;) {
    const { changedAt } = activity;
    if (!(await nextFrame())) return;
    skipAhead([...timers.keys()], false);
    still = activity.changedAt === changedAt && !isAnimating() ? still + 1 : 0;
  }
}
