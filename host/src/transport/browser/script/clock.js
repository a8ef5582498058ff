// Lets time pass at once. The browser's own virtual time would freeze timers and hang navigation.
/* exported ageClock */

let clockOffset = 0;
let isClockShimmed = false;

function shimDate() {
  const RealDate = Date;
  const realNow = Date.now;
  RealDate.now = () => realNow() + clockOffset;
  window.Date = new Proxy(RealDate, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length ? args : [RealDate.now()], newTarget),
    apply: () => new RealDate(RealDate.now()).toString(),
  });
}

/** Moves the date on, and fires once each timer that would have fired meanwhile. @param {number} milliseconds */
function ageClock(milliseconds) {
  if (!isClockShimmed) shimDate();
  isClockShimmed = true;
  clockOffset += milliseconds;
  for (const [id, { delay, fire, repeats }] of [...scheduled]) {
    if (delay > milliseconds) continue;
    if (!repeats) clearTimeout(id);
    nativeSetTimeout(fire);
  }
}
