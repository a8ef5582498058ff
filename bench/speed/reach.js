// How much of an app's own code explore and Bombadil reach in two minutes, beyond what starting and signing in reach.
//   node bench/speed/reach.js URL --up COMMAND --down COMMAND [--python PATH --package NAME…]
// With --python it counts the server's lines, and otherwise the functions of the page's scripts.
// Bombadil is random and explore is not, so Bombadil runs three times and its median counts.
// Both tools sign in with EXPLORE_USERNAME and EXPLORE_PASSWORD.
import process from "node:process";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { startProxy } from "../faults/proxy.js";
import { inTurn, median } from "../harness.js";
import { CHROMIUM } from "./chromium.js";
import { functionsOf, linesOf } from "./coverage.js";
import { row } from "./row.js";
import { exploreUntil, runBombadil } from "./tools.js";

const LIMIT = "2m";
const RUNS_OF_BOMBADIL = 3;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    up: { type: "string", default: "" },
    down: { type: "string", default: "" },
    python: { type: "string" },
    package: { type: "string", multiple: true, default: [] },
  },
});
const app = { ...values, url: positionals[0] };
const { EXPLORE_USERNAME, EXPLORE_PASSWORD } = process.env;

/** Returns the session's cookies. @param {string} [browserUrl] */
async function signIn(browserUrl) {
  const browser = await (browserUrl
    ? chromium.connectOverCDP(browserUrl)
    : chromium.launch({ executablePath: CHROMIUM }));
  const page = await browser.newPage();
  await page.goto(app.url);
  if (EXPLORE_USERNAME && EXPLORE_PASSWORD) {
    await page.getByRole("textbox").first().fill(EXPLORE_USERNAME);
    await page.locator("[type=password]").fill(EXPLORE_PASSWORD);
    await page.keyboard.press("Enter");
  }
  await page.waitForTimeout(5000);
  const cookies = await page.context().cookies();
  await browser.close();
  return cookies;
}

/** Bombadil cannot sign in again, so it does not get to sign out. @type {import("../faults/proxy.js").Planting} */
const keepingTheSession = (send) => ({
  fired: {},
  reply: async (request) => (/log-?out/i.test(request.path) ? { status: 204, headers: {}, text: "" } : send(request)),
});

/** @param {string} [browserUrl] */
async function bombadil(browserUrl) {
  const cookies = EXPLORE_USERNAME ? await signIn() : [];
  const proxy = cookies.length > 0 ? await startProxy(app.url, keepingTheSession) : undefined;
  // Rewritten scripts would have other functions than the app's.
  const command = browserUrl
    ? ["test-external", "--remote-debugger", browserUrl, "--create-target", "--instrument-javascript", "inline"]
    : ["test", "--headless", "--no-sandbox"];
  const session = cookies.flatMap(({ name, value }) => ["--cookie", `${name}=${value}; Path=/`]);
  await runBombadil(LIMIT, [...command, proxy?.url ?? app.url, ...session]).finally(() => proxy?.close());
}

/** @param {import("./coverage.js").Visit} visit */
const reachedBy = (visit) => (app.python ? linesOf(app, app.python, app.package, visit) : functionsOf(app, visit));
const atTheStart = await reachedBy(signIn);
/** @param {import("./coverage.js").Visit} visit */
const gainOf = async (visit) => [...(await reachedBy(visit))].filter((it) => !atTheStart.has(it)).length;

const ours = await gainOf((browserUrl) =>
  exploreUntil(LIMIT, app.url, browserUrl ? ["--browser-url", browserUrl] : []),
);
const theirs = await inTurn(RUNS_OF_BOMBADIL, () => gainOf(bombadil));
const counted = app.python ? "server lines" : "script functions";
row(`${counted} reached, ${app.url}`, ours, `Bombadil, the median of ${theirs.join(", ")}`, median(theirs));
