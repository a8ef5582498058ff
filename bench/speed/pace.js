// Actions a second, beside Bombadil. Both run signed out, and are timed from their first action to their last.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import { explore, scratch, stepsOf, withDemo } from "../harness.js";
import { CHROMIUM } from "./floor.js";
import { peer, row } from "./row.js";

const LIMIT = ["--time-limit", "60s"];

/** Two actions are the same if they do the same to the same thing at one address. @param {string[]} actions @param {number} ms */
function rates(actions, ms) {
  return { all: (1000 * actions.length) / ms, distinct: (1000 * new Set(actions).size) / ms };
}

/** Only the probes' own actions in the browser count; getting back and rechecking only cost time. @param {string} url */
async function ours(url) {
  const charter = join(scratch, "pace.yaml");
  await writeFile(charter, "max_steps: 3000\nmax_idle_steps: 3000");
  const steps = await stepsOf(await explore([charter, "--url", url, ...LIMIT]));
  const actions = steps.slice(0, -1).flatMap((step) => {
    const inTheBrowser = step.performed.filter((action) => !/^[A-Z]+ /.test(action));
    return inTheBrowser.map((action) => `${step.where} ${action.replace(/^(fill .*) with .*/, "$1")}`);
  });
  return rates(actions, steps[steps.length - 1].at_ms - steps[0].at_ms);
}

/** @param {string} url */
async function bombadil(url) {
  const output = await mkdtemp(join(scratch, "bombadil-"));
  const flags = ["--headless", "--no-sandbox", "--width", "1280", "--height", "720", "--output-path", output, ...LIMIT];
  const options = { env: { ...process.env, CHROME: CHROMIUM }, maxBuffer: 1 << 28 };
  await once(execFile(peer("bombadil"), ["browser", "test", url, ...flags], options), "exit");
  const lines = (await readFile(join(output, "trace.jsonl"), "utf8")).trim().split("\n");
  const trace = lines.map((line) => JSON.parse(line));
  const actions = trace.slice(1).map(({ action }, index) => {
    const [kind, details] = typeof action === "string" ? [action] : Object.entries(action ?? { Wait: {} })[0];
    return `${trace[index].state.url} ${kind} ${JSON.stringify(details?.fingerprint ?? details?.code)}`;
  });
  return rates(actions, (trace[trace.length - 1].timestamp - trace[0].timestamp) / 1000);
}

/** @param {string[]} urls apps beside the demo */
export async function pace(urls) {
  for (const url of [undefined, ...urls]) {
    const run = (/** @type {typeof ours} */ tool) => (url ? tool(url) : withDemo("none", tool));
    const [one, other] = [await run(ours), await run(bombadil)];
    row(`actions/s, ${url ?? "demo"}`, one.all, "Bombadil", other.all);
    row(`distinct actions/s, ${url ?? "demo"}`, one.distinct, "Bombadil", other.distinct);
  }
}
