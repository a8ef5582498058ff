// Prints how many of the demo's bugs are found, and what is said of apps that have none.
// Usage: EXPLORE=BINARY node bench/findings.js [CHARTER...]; the charters' apps must be running. SEEDS=1,2,3 by default.
import process from "node:process";
import { explore, exploreDemo, median, plantedIn, scratch } from "./harness.js";
import { PLANTED } from "./planted.js";

/** @typedef {import("./harness.js").Finding} Finding */

const charters = process.argv.slice(2);
const seeds = (process.env.SEEDS ?? "1,2,3").split(",");
/** @type {Finding[]} */
const convictions = [];

/** @param {import("./harness.js").Run} run */
function findingsOf({ findings }) {
  convictions.push(...findings.filter((it) => it.status === "fail"));
  return findings;
}

/** One bug can hide another, so those that are missed get another run with the rest switched off. @param {string} seed */
async function missedInEachRun(seed) {
  const missed = [Object.keys(PLANTED)];
  for (let run = 0; run < 3 && missed[run].length > 0 && missed[run].length !== missed[run - 1]?.length; run++) {
    const found = plantedIn(findingsOf(await exploreDemo(missed[run].join(), ["--seed", seed])));
    missed.push(missed[run].filter((bug) => !found.includes(bug)));
  }
  return missed.slice(1);
}

/** @param {string} app @param {string} seed @param {import("./harness.js").Run} run */
function printCounts(app, seed, run) {
  const fails = findingsOf(run).filter((it) => it.status === "fail");
  console.log(`| ${app} | ${seed} | ${fails.length} fail, ${run.findings.length - fails.length} other |`);
}

console.log("| app | seed | result |\n|---|---|---|");
for (const seed of charters.length ? [] : seeds) {
  const [missed, total] = [await missedInEachRun(seed), Object.keys(PLANTED).length];
  const counts = missed.map((bugs) => total - bugs.length).join(", then ");
  console.log(`| demo | ${seed} | ${counts} of ${total}; missed: ${missed.at(-1)?.join(", ") || "none"} |`);
  printCounts("clean twin", seed, await exploreDemo("none", ["--seed", seed]));
}
for (const charter of charters) {
  for (const seed of seeds) printCounts(charter, seed, await explore([charter, "--time-limit", "3m", "--seed", seed]));
}
const lengths = convictions.map((it) => it.repro.length);
const replayed = convictions.filter((it) => /^([2-9])\/\1$/.test(it.reproduced)).length;
console.log(`\n${replayed} of ${lengths.length} convictions replayed, in a median of ${median(lengths) ?? 0} actions.`);
console.log(`The sessions are in ${scratch}.`);
