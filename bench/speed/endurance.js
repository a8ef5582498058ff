// Time, memory and disk at step 10,000 beside step 1,000, on a site with no end. Reads /proc, so it needs Linux.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { mkdtemp, readdir } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { EXPLORE, json, scratch, stepsOf } from "../harness.js";
import { endlessSite, withSite } from "./fixtures.js";
import { row } from "./row.js";

const [EARLY, LATE, WINDOW] = [1000, 10_000, 200];

/** In MB. @param {number | undefined} pid @param {string} output */
function usage(pid, output) {
  const memory = Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1]) / 1024;
  return { memory, disk: parseInt(execFileSync("du", ["-sb", output], { encoding: "utf8" })) / 2 ** 20 };
}

export function endurance() {
  return withSite(endlessSite(), async (url) => {
    // Compiling the plugins takes more memory than a run does, and that peak would hide any growth.
    await json(["plugin", "list"]);
    const output = await mkdtemp(join(scratch, "endurance-"));
    const flags = ["--max-steps", `${LATE + 10}`, "--output", output];
    const run = spawn(EXPLORE, [url, ...flags], { stdio: ["ignore", "ignore", "pipe"] });
    /** @type {ReturnType<typeof usage>[]} */
    const readings = [];
    createInterface(run.stderr).on("line", (line) => {
      if ([EARLY, LATE].includes(Number(line.match(/^step (\d+)/)?.[1]))) readings.push(usage(run.pid, output));
    });
    await once(run, "exit");
    const [session] = await readdir(join(output, "sessions"));
    const steps = await stepsOf({ session: join(output, "sessions", session) });
    const time = (/** @type {number} */ step) => (steps[step].at_ms - steps[step - WINDOW].at_ms) / WINDOW;
    row(`ms a step, at step ${LATE}`, time(LATE), `at step ${EARLY}`, time(EARLY));
    row(`MB of the host at its peak, by step ${LATE}`, readings[1].memory, `by step ${EARLY}`, readings[0].memory);
    row(`MB on disk, by step ${LATE}`, readings[1].disk, `by step ${EARLY}`, readings[0].disk);
  });
}
