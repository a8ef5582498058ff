// Runs explore beside its peers and the browser's floor, and prints the ratios.
// Usage: EXPLORE=BINARY node bench/speed/main.js [URL...]; the apps must be running. PARTS=step,api picks some parts.
import process from "node:process";
import { scratch } from "../harness.js";
import { agent } from "./agent.js";
import { api } from "./api.js";
import { endurance } from "./endurance.js";
import { pace } from "./pace.js";
import { shards } from "./shards.js";
import { start, step } from "./step.js";

const parts = { step, start, agent, api, pace: () => pace(process.argv.slice(2)), endurance, shards };

console.log("| figure | explore | beside | | ratio |\n|---|---|---|---|---|");
for (const [name, measure] of Object.entries(parts)) {
  if (process.env.PARTS?.split(",").includes(name) ?? true) await measure();
}
console.log(`\nThe sessions are in ${scratch}.`);
