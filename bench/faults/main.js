// Explores a running app through a proxy that plants faults, and prints which of them were convicted.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, open, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { parse } from "yaml";
import { EXPLORE, scratch } from "../harness.js";
import { loadApp } from "./app.js";
import { differences, snapshot } from "./database.js";
import { startProxy } from "./proxy.js";
import { REPLAYED, report } from "./report.js";
import { entriesOf, findingsOf, score, timeToHalf } from "./score.js";

/** @typedef {import("./report.js").Measured} Measured */
/** @typedef {import("./proxy.js").Proxy} Proxy */
/** @typedef {ReturnType<typeof readArguments>} Options */

const USAGE = `Usage: EXPLORE=BINARY node bench/faults/main.js APP [OPTIONS] [-- MORE FLAGS FOR EXPLORE]

APP names a file in bench/faults/apps, or is the path of one. The app must be running.
Its account comes from EXPLORE_USERNAME and EXPLORE_PASSWORD.

  --url URL          where the app runs; a bare origin keeps the file's path [default: the file's url]
  --port N           the proxy's port, which is fixed so that fingerprints are too [default: 7190]
  --set N            which set of faults to plant [default: 1]
  --clean            plant nothing
  --base SESSION     compare with a run on the unchanged app, and score the regressions and changes
  --seed N           [default: 1]
  --time-limit TIME  [default: 5m]
  --output DIR       the folder for the session [default: a temporary one]
  --database FILE    the app's SQLite file, to compare before and after
  --no-replay        do not replay each fail after the run
  --session DIR      score a stored session instead of exploring
  --replay           with --session: replay its fails now, such as on fresh data
  --serve            only run the proxy, to look at the faults in a browser
  --verbose          name the faults of an exam app`;

function readArguments() {
  const all = process.argv.slice(2);
  const end = all.includes("--") ? all.indexOf("--") : all.length;
  const { values, positionals } = parseArgs({
    args: all.slice(0, end),
    allowPositionals: true,
    options: {
      url: { type: "string" },
      set: { type: "string", default: "1" },
      clean: { type: "boolean", default: false },
      base: { type: "string" },
      seed: { type: "string", default: "1" },
      "time-limit": { type: "string", default: "5m" },
      output: { type: "string", default: scratch },
      database: { type: "string" },
      "no-replay": { type: "boolean" },
      session: { type: "string" },
      replay: { type: "boolean" },
      serve: { type: "boolean" },
      port: { type: "string", default: "7190" },
      verbose: { type: "boolean", default: false },
      help: { type: "boolean" },
    },
  });
  if (values.help || positionals.length !== 1) throw new Error(USAGE);
  return { ...values, app: positionals[0], more: all.slice(end + 1) };
}

/** What it prints on the way goes to a file, since that would give an exam's faults away. @param {string[]} input @param {string} output */
async function runExplore(input, output) {
  await mkdir(output, { recursive: true });
  const log = await open(join(output, "progress.log"), "a");
  const child = spawn(EXPLORE, input, { stdio: ["ignore", "pipe", log.fd] });
  const [printed, [code]] = await Promise.all([child.stdout ? text(child.stdout) : "", once(child, "close")]).finally(
    () => log.close(),
  );
  return { printed, code };
}

/** @param {Proxy} proxy @param {Options} options */
async function measure(proxy, { base, database, output, seed, "time-limit": timeLimit, more }) {
  const before = database ? await snapshot(database) : {};
  const steps = more.some((flag) => flag.startsWith("--max-steps")) ? [] : ["--max-steps", "100000"];
  const flags = ["--fresh", "--json", "--seed", seed, "--time-limit", timeLimit, "--output", output, ...steps];
  const command = base ? ["compare", "--base", base] : [];
  const { printed, code } = await runExplore([...command, proxy.url, ...flags, ...more], output);
  /** @type {string | undefined} */
  const session = printed ? JSON.parse(printed).session : undefined;
  if (!session) throw new Error(`explore exited with ${code} and no session. See ${join(output, "progress.log")}.`);
  return {
    session,
    fired: { ...proxy.fired },
    database: database ? differences(before, await snapshot(database)) : undefined,
  };
}

/** @param {import("./score.js").Finding[]} findings @param {Proxy} proxy @param {string} output */
async function replayFails(findings, proxy, output) {
  /** @type {Record<string, string>} */
  const outcomes = {};
  for (const { id, file } of findings.filter(({ status }) => status === "fail")) {
    const { code } = await runExplore(["replay", file, "--url", proxy.url], output);
    outcomes[id] = ["did not show", REPLAYED][code] ?? `could not be played (exit ${code})`;
  }
  return outcomes;
}

/** @param {Options} options @returns {Promise<Measured>} */
async function measuredEarlier({ session, set, clean }) {
  const file = join(session ?? "", "faults.json");
  return session && existsSync(file) ? JSON.parse(await readFile(file, "utf8")) : { set: Number(set), clean };
}

/** @param {string} url @param {import("./app.js").Fault[]} faults @param {string} port */
async function proxyOfRunningApp(url, faults, port) {
  const answer = await fetch(url, { redirect: "manual" }).catch(() => {
    throw new Error(`Nothing answers at ${url}. Start the app, or give its address with --url.`);
  });
  await answer.body?.cancel();
  return startProxy(url, faults, Number(port)).catch((error) => {
    throw error.code === "EADDRINUSE" ? new Error(`Port ${port} is in use. Pick another with --port.`) : error;
  });
}

async function main() {
  const options = readArguments();
  const app = await loadApp(options.app);
  const given = new URL(options.url ?? app.url);
  const url = given.pathname === "/" ? new URL(new URL(app.url).pathname, given).href : given.href;
  const measured = await measuredEarlier(options);
  const faults = measured.clean ? [] : app.faults.filter(({ set = 1 }) => set === measured.set);
  if (!measured.clean && faults.length === 0) throw new Error(`${options.app} has no set ${options.set}. Try --set 1.`);
  if (options.serve) {
    const proxy = await proxyOfRunningApp(url, faults, options.port);
    return console.log(`${app.app} with ${faults.length} faults is at ${proxy.url}`);
  }

  let session = options.session ?? "";
  if (!session || options.replay) {
    const proxy = await proxyOfRunningApp(url, faults, options.port);
    const save = () => writeFile(join(session, "faults.json"), JSON.stringify(measured, null, 2));
    try {
      if (!session) {
        ({ session, fired: measured.fired, database: measured.database } = await measure(proxy, options));
        await save();
      }
      if (!options["no-replay"]) measured.replays = await replayFails(await findingsOf(session), proxy, options.output);
      await save();
    } finally {
      proxy.close();
    }
  }

  const log = parse(await readFile(join(session, "exploration-log.yaml"), "utf8"));
  const planted = measured.clean ? "no faults" : `set ${measured.set}`;
  const ending = `${log.steps?.length ?? 0} steps, stopped by ${log.stop_reason?.kind ?? "a kill"}`;
  console.log(`${app.app} ${app.version} (${app.use}), ${planted}, seed ${log.seed}: ${ending}.\n`);
  const scored = score(faults, await entriesOf(session), measured.fired);
  console.log(report(scored, measured, app.use !== "exam" || options.verbose));
  const half = timeToHalf(scored, log.steps ?? []);
  if (half !== undefined) console.log(`\nHalf of the faults were found within ${Math.round(half / 1000)} s.`);
  console.log(`\nThe session is ${session}.`);
  if (["blocked", "error"].includes(log.stop_reason?.kind)) throw new Error(`No verdict: ${log.stop_reason.detail}`);
}

await main().catch((error) => {
  console.error(error.message);
  process.exitCode = 2;
});
