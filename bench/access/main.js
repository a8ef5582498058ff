// Explores a running app through a proxy that plants access-control holes, and prints which of them were convicted.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, open, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { parse, stringify } from "yaml";
import { startProxy } from "../faults/proxy.js";
import { findingsOf } from "../faults/score.js";
import { EXPLORE, scratch } from "../harness.js";
import { loadApp, passwordVariable } from "./app.js";
import { Planter } from "./plant.js";
import { report, score } from "./score.js";

/** @typedef {import("./app.js").App} App */

const USAGE = `Usage: EXPLORE=BINARY node bench/access/main.js APP [OPTIONS]

APP names a file in bench/access/apps, or is the path of one. The app must be running.
The password of each of its roles comes from EXPLORE_<ROLE>_PASSWORD.

  --port N           the proxy's port, which is fixed so that fingerprints are too [default: 7191]
  --clean            plant nothing
  --seed N           [default: 1]
  --time-limit TIME  [default: 3m]
  --output DIR       the folder for the charter and the results [default: a temporary one]
  --serve            only run the proxy, to look at the holes in a browser
  --verbose          name the holes and the unexplained fails of an exam app`;

function readArguments() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      port: { type: "string", default: "7191" },
      clean: { type: "boolean", default: false },
      seed: { type: "string", default: "1" },
      "time-limit": { type: "string", default: "3m" },
      output: { type: "string", default: scratch },
      serve: { type: "boolean" },
      verbose: { type: "boolean", default: false },
      help: { type: "boolean" },
    },
  });
  if (values.help || positionals.length !== 1) throw new Error(USAGE);
  return { ...values, app: positionals[0] };
}

/** @param {App} app @param {string} port */
async function proxyOfRunningApp(app, port) {
  const answer = await fetch(app.url, { redirect: "manual" }).catch(() => {
    throw new Error(`Nothing answers at ${app.url}. Start the app.`);
  });
  await answer.body?.cancel();
  const password = process.env[passwordVariable(app.sign_in.superuser)] ?? "";
  /** @type {Planter | undefined} */
  let planter;
  const proxy = await startProxy(app.url, (send) => (planter = new Planter(app, password, send)), Number(port)).catch(
    (error) => {
      throw error.code === "EADDRINUSE" ? new Error(`Port ${port} is in use. Pick another with --port.`) : error;
    },
  );
  // A wrong password would otherwise look like holes that were missed.
  await planter?.superuser().catch((error) => {
    proxy.close();
    throw error;
  });
  return proxy;
}

/** @param {App} app @param {string} target */
function charterOf({ roles, out_of_bounds }, target) {
  const accounts = roles.map(({ name, username }) => [name, { username, password: `env:${passwordVariable(name)}` }]);
  return stringify({ target, auth_context: Object.fromEntries(accounts), out_of_bounds });
}

/** What it prints on the way goes to a file, since that would give an exam's holes away. @param {string} charter @param {ReturnType<typeof readArguments>} options @returns {Promise<string>} the folder of the results */
async function runExplore(charter, { output, seed, "time-limit": timeLimit }) {
  const [file, progress] = [join(output, "charter.yaml"), join(output, "progress.log")];
  await mkdir(output, { recursive: true });
  await writeFile(file, charter);
  const limits = ["--time-limit", timeLimit, "--max-steps", "100000"];
  const input = [file, "--tour", "authz", "--fresh", "--json", "--seed", seed, ...limits, "--output", output];
  const log = await open(progress, "a");
  const child = spawn(EXPLORE, input, { stdio: ["ignore", "pipe", log.fd] });
  const [printed, [code]] = await Promise.all([child.stdout ? text(child.stdout) : "", once(child, "close")]).finally(
    () => log.close(),
  );
  const session = printed ? JSON.parse(printed).session : undefined;
  if (!session) throw new Error(`explore exited with ${code} and no results. See ${progress}.`);
  return session;
}

async function main() {
  const options = readArguments();
  const loaded = await loadApp(options.app);
  const app = options.clean ? { ...loaded, holes: [] } : loaded;
  const needed = options.serve ? [app.sign_in.superuser] : app.roles.map(({ name }) => name);
  const missing = needed.map(passwordVariable).filter((variable) => !process.env[variable]);
  if (missing.length > 0) throw new Error(`${app.app} needs a password in ${missing.join(" and ")}.`);
  const proxy = await proxyOfRunningApp(app, options.port);
  if (options.serve) return console.log(`${app.app} with ${app.holes.length} holes is at ${proxy.url}`);

  const session = await runExplore(charterOf(app, proxy.url), options).finally(proxy.close);
  const log = parse(await readFile(join(session, "exploration-log.yaml"), "utf8"));
  const ending = `${log.steps?.length ?? 0} steps, stopped by ${log.stop_reason?.kind ?? "a kill"}`;
  console.log(`${app.app} ${app.version} (${app.use}), ${app.holes.length} holes, seed ${options.seed}: ${ending}.\n`);
  const scored = score(app.holes, await findingsOf(session), proxy.fired);
  console.log(report(scored, app.use !== "exam" || options.verbose));
  console.log(`\nThe results are in ${session}.`);
  if (["blocked", "error"].includes(log.stop_reason?.kind)) throw new Error(`No verdict: ${log.stop_reason.detail}`);
}

await main().catch((error) => {
  console.error(error.message);
  process.exitCode = 2;
});
