// Runs explore or Bombadil until a time limit, and nothing else, ends it.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import { explore, scratch } from "../harness.js";
import { CHROMIUM } from "./chromium.js";
import { peer } from "./row.js";

/** @param {string} limit @param {string} url @param {string[]} [flags] */
export async function exploreUntil(limit, url, flags = []) {
  const charter = join(scratch, "unbounded.yaml");
  await writeFile(charter, "max_steps: 100000\nmax_idle_steps: 100000");
  return explore([charter, "--url", url, "--time-limit", limit, ...flags]);
}

/** Returns the folder of its trace. @param {string} limit @param {string[]} input */
export async function runBombadil(limit, input) {
  const output = await mkdtemp(join(scratch, "bombadil-"));
  const flags = ["--width", "1280", "--height", "720", "--output-path", output, "--time-limit", limit];
  const options = { env: { ...process.env, CHROME: CHROMIUM }, maxBuffer: 1 << 28 };
  await once(execFile(peer("bombadil"), ["browser", ...input, ...flags], options), "exit");
  return output;
}
