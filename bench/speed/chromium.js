// Chromium with nothing on top of it, driven over a pipe.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import { scratch } from "../harness.js";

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

/** @typedef {(method: string, params?: object, sessionId?: string) => Promise<any>} Call */

/** @template T @param {string[]} flags @param {(call: Call, events: EventEmitter) => Promise<T>} use */
export async function withChromium(flags, use) {
  const profile = `--user-data-dir=${await mkdtemp(join(scratch, "profile-"))}`;
  const stdio = /** @type {const} */ (["ignore", "ignore", "ignore", "pipe", "pipe"]);
  const browser = spawn(CHROMIUM, [...FLAGS, ...flags, profile, "--remote-debugging-pipe"], { stdio: [...stdio] });
  const messages = new EventEmitter();
  let [unread, lastId] = ["", 0];
  browser.stdio[4]?.on("data", (data) => {
    const texts = (unread + data).split("\0");
    unread = texts.pop() ?? "";
    for (const { id, method, result, params } of texts.map((text) => JSON.parse(text)))
      messages.emit(`${id ?? method}`, result ?? params);
  });
  /** @type {Call} */
  const call = async (method, params, sessionId) => {
    const pipe = /** @type {import("node:stream").Writable} */ (browser.stdio[3]);
    pipe.write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`);
    return (await once(messages, `${lastId}`))[0];
  };
  // A signal would end only the script that some systems start it with.
  return use(call, messages).finally(() => Promise.race([once(browser, "exit"), call("Browser.close")]));
}
