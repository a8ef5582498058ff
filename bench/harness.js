// What the benchmarks share: the binary under test, a scratch folder and the demo shop.
import { execFile, spawn } from "node:child_process";
import { mkdtemp, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { parse } from "yaml";
import { PLANTED } from "./planted.js";

/** @typedef {{title: string, status: string, fingerprint: string, reproduced: string, repro: unknown[], also?: {title: string}[], probe: {lens: string}}} Finding */
/** @typedef {{where: string, ends_at: string, key: string, performed: string[], at_ms: number, support_ms: number, recheck_ms: number, plugins_ms: number}} Step */
/** @typedef {{session: string, evidence: string, findings: Finding[]}} Run */

export const EXPLORE = process.env.EXPLORE ?? "explore";
export const scratch = await mkdtemp(join(tmpdir(), "explore-bench-"));
export const DEMO_ACCOUNTS = {
  EXPLORE_USERNAME: "customer@example.test",
  EXPLORE_PASSWORD: "customer-pass-1",
  EXPLORE_OTHER_USERNAME: "other@example.test",
  EXPLORE_OTHER_PASSWORD: "other-pass-2",
};

/** @param {string[]} input @param {NodeJS.ProcessEnv} [variables] @returns {Promise<any>} */
export function json(input, variables) {
  const options = { env: { ...process.env, ...variables }, maxBuffer: 1 << 28 };
  return new Promise((resolve, reject) => {
    execFile(EXPLORE, [...input, "--json"], options, (error, text) =>
      text ? resolve(JSON.parse(text)) : reject(error),
    );
  });
}

/** A run that knows of no earlier one. @param {string[]} input @param {NodeJS.ProcessEnv} [variables] @returns {Promise<Run>} */
export function explore(input, variables) {
  return json([...input, "--fresh", "--output", scratch], variables);
}

/** @param {{session: string}} run @returns {Promise<Step[]>} */
export async function stepsOf({ session }) {
  return parse(await readFile(join(session, "exploration-log.yaml"), "utf8")).steps;
}

/** @template T @param {string} bugs @param {(url: string) => Promise<T>} use @returns {Promise<T>} */
export async function withDemo(bugs, use) {
  const shop = spawn(EXPLORE, ["demo", "--serve", "--bugs", bugs]);
  const { value: greeting = "" } = await createInterface(shop.stderr)[Symbol.asyncIterator]().next();
  return use(greeting.replace(/.* /, "")).finally(() => shop.kill());
}

/** With every lens, on a shop of its own. @param {string} bugs @param {string[]} flags */
export async function exploreDemo(bugs, flags) {
  /** @type {{id: string, kind: string}[]} */
  const plugins = await json(["plugin", "list"]);
  const lenses = plugins.filter(({ kind }) => kind !== "oracle").flatMap(({ id, kind }) => [`--${kind}`, id]);
  const charter = join(import.meta.dirname, "demo.yaml");
  return withDemo(bugs, (url) => explore([charter, "--url", url, ...lenses, ...flags], DEMO_ACCOUNTS));
}

/** The ids of the demo's bugs that some findings are about. @param {Finding[]} findings */
export function plantedIn(findings) {
  const said = findings.flatMap((it) => [it, ...(it.also ?? [])].map(({ title }) => `${title} ${it.probe.lens}`));
  return Object.keys(PLANTED).filter((bug) => said.some((text) => PLANTED[bug].test(text)));
}

/** @param {number[]} values */
export function median(values) {
  return values.toSorted((first, second) => first - second)[values.length >> 1];
}

/** @param {number[]} values */
export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/** @template T @param {number} times @param {(index: number) => Promise<T>} measure @returns {Promise<T[]>} */
export async function inTurn(times, measure) {
  const results = [];
  for (let index = 0; index < times; index++) results.push(await measure(index));
  return results;
}

/** In milliseconds. @param {() => Promise<unknown>} work */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
