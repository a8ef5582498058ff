// The app's own code that runs during a visit: lines of a Python server, or functions of the page's scripts.
import { execFileSync, execSync } from "node:child_process";
import { mkdtemp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import { scratch } from "../harness.js";
import { withChromium } from "./chromium.js";

const DEBUGGING_PORT = 7189;
/** A page that closes takes its counts with it. */
const POLL_MS = 500;

/** @typedef {{url: string, up: string, down: string}} App the commands that start it with fresh data, and stop it */
/** @typedef {(browserUrl?: string) => Promise<unknown>} Visit */

/** @template T @param {App} app @param {NodeJS.ProcessEnv} variables @param {() => Promise<T>} use */
function withApp({ up, down }, variables, use) {
  execSync(up, { env: { ...process.env, ...variables }, stdio: ["ignore", 2, 2] });
  return use().finally(() => execSync(down));
}

/** @param {App} app @param {string} python the app's own, with coverage.py 7.13 or later @param {string[]} packages @param {Visit} visit */
export async function linesOf(app, python, packages, visit) {
  const folder = await mkdtemp(join(scratch, "coverage-"));
  const [settings, report] = [join(folder, "settings.ini"), join(folder, "report.json")];
  const run = [`data_file = ${join(folder, "data")}`, `source_pkgs = ${packages}`, "parallel = true", "sigterm = true"];
  await writeFile(settings, ["[run]", ...run].join("\n"));
  await withApp(app, { COVERAGE_PROCESS_START: settings }, visit);
  for (const command of [["combine"], ["json", "--ignore-errors", "-o", report]])
    execFileSync(python, ["-m", "coverage", ...command, "--rcfile", settings], { stdio: "ignore" });
  /** @type {{files: Record<string, {executed_lines: number[]}>}} */
  const { files } = JSON.parse(await readFile(report, "utf8"));
  return new Set(Object.entries(files).flatMap(([file, it]) => it.executed_lines.map((line) => `${file}:${line}`)));
}

/** @param {App} app @param {Visit} visit */
export function functionsOf(app, visit) {
  /** @type {Set<string>} */
  const reached = new Set();
  /** @type {Set<string>} */
  const pages = new Set();
  /** @param {import("./chromium.js").Call} call @param {import("node:events").EventEmitter} events */
  async function watch(call, events) {
    events.on("Target.attachedToTarget", async ({ sessionId }) => {
      await call("Profiler.enable", {}, sessionId);
      await call("Profiler.startPreciseCoverage", {}, sessionId);
      pages.add(sessionId);
    });
    events.on("Target.detachedFromTarget", ({ sessionId }) => pages.delete(sessionId));
    /** @param {string} page */
    const take = async (page) => {
      const scripts = (await call("Profiler.takePreciseCoverage", {}, page))?.result ?? [];
      for (const { url, functions } of scripts) {
        if (!url.startsWith(new URL(app.url).origin)) continue;
        for (const { ranges } of functions) if (ranges[0].count > 0) reached.add(`${url}:${ranges[0].startOffset}`);
      }
    };
    const toPages = { autoAttach: true, waitForDebuggerOnStart: false, flatten: true, filter: [{ type: "page" }] };
    await call("Target.setAutoAttach", toPages);
    const poll = setInterval(() => pages.forEach(take), POLL_MS);
    await visit(`http://127.0.0.1:${DEBUGGING_PORT}`).finally(() => clearInterval(poll));
    return reached;
  }
  return withApp(app, {}, () => withChromium([`--remote-debugging-port=${DEBUGGING_PORT}`], watch));
}
