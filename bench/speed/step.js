// One step and the start, beside Chromium alone.
import { explore, inTurn, median, stepsOf } from "../harness.js";
import { idlePage, withSite } from "./fixtures.js";
import { WAITS, timeOfAStep, timeToLoad } from "./floor.js";
import { row } from "./row.js";

export async function step() {
  for (const elements of [500, 5000]) {
    await withSite(
      () => idlePage(elements),
      async (url) => {
        const steps = await stepsOf(await explore([url, "--max-steps", "40"]));
        const timed = steps.slice(0, -1).map((it, index) => ({ ...it, ms: steps[index + 1].at_ms - it.at_ms }));
        const clicks = timed.filter(({ performed }) => performed.length === 1 && performed[0].startsWith("click"));
        const [whole, plugins] = [median(clicks.map((it) => it.ms)), median(clicks.map((it) => it.plugins_ms))];
        for (const [name, wait] of Object.entries(WAITS)) {
          row(`ms a step, ${elements} elements`, whole, `floor, waiting for ${name}`, await timeOfAStep(url, wait));
        }
        row(`ms in plugins, ${elements} elements`, plugins, "the whole step", whole);
      },
    );
  }
}

export async function start() {
  let actedAt = 0;
  const html = (/** @type {string} */ path) => {
    if (path === "/acted") actedAt ||= performance.now();
    return idlePage(500);
  };
  await withSite(html, async (url) => {
    const toFirstAction = async () => {
      const startedAt = performance.now();
      actedAt = 0;
      await explore([`${url}start`, "--max-steps", "1"]);
      return actedAt - startedAt;
    };
    const pairs = await inTurn(5, async () => [await toFirstAction(), await timeToLoad(url)]);
    const [ours, floor] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
    row("ms to the first action", ours, "starting Chromium and loading the page", floor);
  });
}
