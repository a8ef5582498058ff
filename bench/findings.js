// Prints how many of the demo's bugs are found, and what is said of apps that have none.
// Usage: node bench/findings.js EXPLORE [CHARTER...]; the charters' apps must be running. SEEDS=1,2,3 by default.
import { execFile, spawn } from "node:child_process";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { PLANTED } from "./planted.js";

/** @typedef {{title: string, status: string, reproduced: string, repro: unknown[], also?: {title: string}[], probe: {lens: string}}} Finding */

const [explore, ...charters] = process.argv.slice(2);
const seeds = (process.env.SEEDS ?? "1,2,3").split(",");
const output = await mkdtemp(join(tmpdir(), "explore-bench-"));
const env = {
  ...process.env,
  EXPLORE_USERNAME: "customer@example.test",
  EXPLORE_PASSWORD: "customer-pass-1",
  EXPLORE_OTHER_USERNAME: "other@example.test",
  EXPLORE_OTHER_PASSWORD: "other-pass-2",
};
/** @type {Finding[]} */
const convictions = [];

/** @param {string[]} input @param {NodeJS.ProcessEnv} env @returns {Promise<any>} */
function json(input, env = process.env) {
  return new Promise((resolve, reject) => {
    execFile(explore, [...input, "--json"], { env, maxBuffer: 1 << 28 }, (error, text) =>
      text ? resolve(JSON.parse(text)) : reject(error),
    );
  });
}

/** @param {string[]} input @param {string} seed @param {NodeJS.ProcessEnv} [env] @returns {Promise<Finding[]>} */
async function findings(input, seed, env) {
  /** @type {{findings: Finding[]}} */
  const run = await json([...input, "--seed", seed, "--fresh", "--output", output], env);
  convictions.push(...run.findings.filter((it) => it.status === "fail"));
  return run.findings;
}

/** With every lens. @param {string[]} bugs @param {string} seed */
async function exploreDemo(bugs, seed) {
  const shop = spawn(explore, ["demo", "--serve", "--bugs", bugs.join(",") || "none"]);
  const { value: greeting = "" } = await createInterface(shop.stderr)[Symbol.asyncIterator]().next();
  /** @type {{id: string, kind: string}[]} */
  const plugins = await json(["plugin", "list"]);
  const lenses = plugins.filter(({ kind }) => kind !== "oracle").flatMap(({ id, kind }) => [`--${kind}`, id]);
  const charter = [join(import.meta.dirname, "demo.yaml"), "--url", greeting.replace(/.* /, "")];
  return findings([...charter, ...lenses], seed, env).finally(() => shop.kill());
}

/** One bug can hide another, so those that are missed get another run with the rest switched off. @param {string} seed */
async function missedInEachRun(seed) {
  const missed = [Object.keys(PLANTED)];
  for (let run = 0; run < 3 && missed[run].length > 0 && missed[run].length !== missed[run - 1]?.length; run++) {
    const found = await exploreDemo(missed[run], seed);
    const said = found.flatMap((it) => [it, ...(it.also ?? [])].map(({ title }) => `${title} ${it.probe.lens}`));
    missed.push(missed[run].filter((bug) => !said.some((text) => PLANTED[bug].test(text))));
  }
  return missed.slice(1);
}

/** @param {string} app @param {string} seed @param {Finding[]} found */
function printCounts(app, seed, found) {
  const fails = found.filter((it) => it.status === "fail");
  console.log(`| ${app} | ${seed} | ${fails.length} fail, ${found.length - fails.length} other |`);
}

console.log("| app | seed | result |\n|---|---|---|");
for (const seed of charters.length ? [] : seeds) {
  const [missed, total] = [await missedInEachRun(seed), Object.keys(PLANTED).length];
  const counts = missed.map((bugs) => total - bugs.length).join(", then ");
  console.log(`| demo | ${seed} | ${counts} of ${total}; missed: ${missed.at(-1)?.join(", ") || "none"} |`);
  printCounts("clean twin", seed, await exploreDemo([], seed));
}
for (const charter of charters) {
  for (const seed of seeds) printCounts(charter, seed, await findings([charter, "--time-limit", "3m"], seed));
}
const lengths = convictions.map((it) => it.repro.length).sort((first, second) => first - second);
const replayed = convictions.filter((it) => /^([2-9])\/\1$/.test(it.reproduced)).length;
console.log(
  `\n${replayed} of ${lengths.length} convictions replayed, in a median of ${lengths[lengths.length >> 1] ?? 0} actions.`,
);
console.log(`The sessions are in ${output}.`);
