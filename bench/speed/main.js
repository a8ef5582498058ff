// Runs explore beside its peers and the browser's floor, and prints the ratios.
// Usage: EXPLORE=BINARY node bench/speed/main.js [URL...]; the apps must be running. PARTS=step,api picks some parts.
import process from "node:process";
import { scratch } from "../harness.js";
import { agent } from "./agent.js";
import { axe } from "./axe.js";
import { api } from "./api.js";
import { endurance } from "./endurance.js";
import { pace } from "./pace.js";
import { report } from "./report.js";
import { shards } from "./shards.js";
import { start, step } from "./step.js";

const urls = process.argv.slice(2);
const parts = { step, start, agent, api, pace: () => pace(urls), axe: () => axe(urls), report, endurance, shards };

console.log("| figure | explore | beside | | ratio |\n|---|---|---|---|---|");
for (const [name, measure] of Object.entries(parts)) {
  if (process.env.PARTS?.split(",").includes(name) ?? true) await measure();
}
console.log(`\nThe sessions are in ${scratch}.`);
