// The least that a start and a step can cost in Chromium.
import { once } from "node:events";
import { inTurn, median, timed } from "../harness.js";
import { withChromium } from "./chromium.js";

const SNAPSHOT = `JSON.stringify([...document.body.querySelectorAll("*")].map((it) => [
  it.localName, it.firstChild?.nodeValue, [...it.attributes].map(({ name, value }) => [name, value]),
  it.getBoundingClientRect().toJSON(), getComputedStyle(it).display]))`;
export const WAITS = {
  "two frames": "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))",
  "50 ms of quiet": "new Promise((done) => setTimeout(done, 50))",
};

/** Starts Chromium and loads a page. @template T @param {string} url @param {(call: import("./chromium.js").Call) => Promise<T>} use */
function withPage(url, use) {
  return withChromium([], async (callBrowser, events) => {
    const { targetId } = await callBrowser("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await callBrowser("Target.attachToTarget", { targetId, flatten: true });
    /** @type {import("./chromium.js").Call} */
    const call = (method, params) => callBrowser(method, params, sessionId);
    await call("Page.enable");
    await call("Emulation.setDeviceMetricsOverride", { width: 1280, height: 720, deviceScaleFactor: 1, mobile: false });
    await Promise.all([once(events, "Page.loadEventFired"), call("Page.navigate", { url })]);
    return use(call);
  });
}

/** From starting Chromium to the page's load event. @param {string} url */
export function timeToLoad(url) {
  const start = performance.now();
  return withPage(url, async () => performance.now() - start);
}

/** The median time to click the first button, wait and read every element. @param {string} url @param {string} wait */
export function timeOfAStep(url, wait) {
  return withPage(url, async (call) => {
    const evaluate = async (/** @type {string} */ expression) =>
      (await call("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true })).result.value;
    const box = await evaluate(`document.querySelector("button").getBoundingClientRect().toJSON()`);
    const click = { x: box.x + 5, y: box.y + 5, button: "left", clickCount: 1 };
    const step = async () => {
      for (const type of ["mousePressed", "mouseReleased"]) await call("Input.dispatchMouseEvent", { type, ...click });
      JSON.parse(await evaluate(`${wait}.then(() => ${SNAPSHOT})`));
    };
    return median(await inTurn(40, () => timed(step)));
  });
}
