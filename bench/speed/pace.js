// Actions a second, beside Bombadil. Both run signed out, and are timed from their first action to their last.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { stepsOf, sum, withDemo } from "../harness.js";
import { row } from "./row.js";
import { exploreUntil, runBombadil } from "./tools.js";

const LIMIT = "60s";

/** Two actions are the same if they do the same to the same thing at one address. @param {string[]} actions @param {number} ms */
function rates(actions, ms) {
  return { all: (1000 * actions.length) / ms, distinct: (1000 * new Set(actions).size) / ms };
}

/** Only the probes' own actions in the browser count; getting back and rechecking only cost time. @param {string} url */
async function ours(url) {
  const steps = await stepsOf(await exploreUntil(LIMIT, url));
  const actions = steps.slice(0, -1).flatMap((step) => {
    const inTheBrowser = step.performed.filter((action) => !/^[A-Z]+ /.test(action));
    return inTheBrowser.map((action) => `${step.where} ${action.replace(/^(fill .*) with .*/, "$1")}`);
  });
  const ms = steps[steps.length - 1].at_ms - steps[0].at_ms;
  return { ...rates(actions, ms), ms, gettingBack: sum(steps.slice(1).map((it) => it.support_ms)) };
}

/** @param {string} url */
async function bombadil(url) {
  const output = await runBombadil(LIMIT, ["test", url, "--headless", "--no-sandbox"]);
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
    /** @template T @param {(url: string) => Promise<T>} tool */
    const run = (tool) => (url ? tool(url) : withDemo("none", tool));
    const [one, other] = [await run(ours), await run(bombadil)];
    row(`actions/s, ${url ?? "demo"}`, one.all, "Bombadil", other.all);
    row(`distinct actions/s, ${url ?? "demo"}`, one.distinct, "Bombadil", other.distinct);
    row(`s of getting back, ${url ?? "demo"}`, one.gettingBack / 1000, "the whole run", one.ms / 1000);
  }
}
