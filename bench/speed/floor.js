// Chromium with nothing on top of it, driven over a pipe: the least that a start and a step can cost.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import { inTurn, median, scratch, timed } from "../harness.js";

export const CHROMIUM = process.env.EXPLORE_BROWSER ?? "/usr/bin/chromium";
const FLAGS = [
  "--headless",
  "--no-sandbox",
  "--disable-gpu",
  "--no-first-run",
  "--no-startup-window",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-extensions",
  "--disable-features=InitialWebUI,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,WebUIOmniboxAimPopup,WebUIOmniboxPopup,WebUIReloadButton",
];
const SNAPSHOT = `JSON.stringify([...document.body.querySelectorAll("*")].map((it) => [
  it.localName, it.firstChild?.nodeValue, [...it.attributes].map(({ name, value }) => [name, value]),
  it.getBoundingClientRect().toJSON(), getComputedStyle(it).display]))`;
export const WAITS = {
  "two frames": "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))",
  "50 ms of quiet": "new Promise((done) => setTimeout(done, 50))",
};

/** @typedef {(method: string, params?: object) => Promise<any>} Call */

/** Starts Chromium and loads a page. @template T @param {string} url @param {(call: Call) => Promise<T>} use */
async function withPage(url, use) {
  const profile = `--user-data-dir=${await mkdtemp(join(scratch, "profile-"))}`;
  const stdio = /** @type {const} */ (["ignore", "ignore", "ignore", "pipe", "pipe"]);
  const browser = spawn(CHROMIUM, [...FLAGS, profile, "--remote-debugging-pipe"], { stdio: [...stdio] });
  const messages = new EventEmitter();
  let [unread, lastId] = ["", 0];
  /** @type {string | undefined} */
  let sessionId = undefined;
  browser.stdio[4]?.on("data", (data) => {
    const texts = (unread + data).split("\0");
    unread = texts.pop() ?? "";
    for (const { id, method, result } of texts.map((text) => JSON.parse(text)))
      messages.emit(`${id ?? method}`, result);
  });
  /** @type {Call} */
  const call = async (method, params) => {
    const pipe = /** @type {import("node:stream").Writable} */ (browser.stdio[3]);
    pipe.write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`);
    return (await once(messages, `${lastId}`))[0];
  };
  const { targetId } = await call("Target.createTarget", { url: "about:blank" });
  ({ sessionId } = await call("Target.attachToTarget", { targetId, flatten: true }));
  await call("Page.enable");
  await call("Emulation.setDeviceMetricsOverride", { width: 1280, height: 720, deviceScaleFactor: 1, mobile: false });
  await Promise.all([once(messages, "Page.loadEventFired"), call("Page.navigate", { url })]);
  const result = await use(call);
  await Promise.all([once(browser, "exit"), browser.kill()]);
  return result;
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
