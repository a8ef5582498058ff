// How many of a contract's operations answer with success in two minutes, for explore or for Schemathesis.
//   node bench/speed/operations.js explore|schemathesis API_URL CONTRACT_URL [FLAGS…]
// Both sign in with EXPLORE_USERNAME and EXPLORE_PASSWORD, and one proxy counts for both. Start each on fresh data.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { request } from "node:http";
import { join } from "node:path";
import process from "node:process";
import { scratch } from "../harness.js";
import { withServer } from "./fixtures.js";

const SECONDS = 120;
const [tool, api, contractUrl, ...flags] = process.argv.slice(2);
const base = new URL(api).pathname.replace(/\/$/, "");
const contract = /** @type {{paths: Record<string, object>}} */ (await (await fetch(contractUrl)).json());
const operations = Object.entries(contract.paths)
  .flatMap(([path, item]) => Object.keys(item).map((method) => ({ method: method.toUpperCase(), path })))
  .map((it) => ({
    ...it,
    pattern: new RegExp(`^${base}${it.path.replaceAll(".", "\\.").replace(/\{.*?\}/g, "[^/]+")}$`),
  }))
  // The most literal path that fits is the one that is meant.
  .sort((a, b) => b.path.replace(/\{.*?\}/g, "").length - a.path.replace(/\{.*?\}/g, "").length);

/** @type {Set<string>} */
const answered = new Set();
/** @type {import("node:http").RequestListener} */
function forward(incoming, response) {
  const { method, headers, url: path = "" } = incoming;
  const operation = operations.find((it) => it.method === method && it.pattern.test(path.split("?")[0]));
  const outgoing = request(api, { method, headers, path }, (answer) => {
    if (operation && String(answer.statusCode).startsWith("2")) answered.add(`${method} ${operation.path}`);
    answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
  });
  incoming.pipe(outgoing.on("error", () => response.destroy()));
}

const file = join(scratch, "contract.json");
await writeFile(file, JSON.stringify(contract));
await withServer(forward, async (proxy) => {
  const { EXPLORE = "explore", EXPLORE_USERNAME, EXPLORE_PASSWORD } = process.env;
  const url = new URL(base, proxy).href;
  const [program, ...input] =
    tool === "explore"
      ? [EXPLORE, url, "--api-base", url, "--contract", file, "--time-limit", `${SECONDS}s`, "--max-steps", "100000"]
      : [
          process.env.SCHEMATHESIS ?? tool,
          "run",
          file,
          "--url",
          url,
          "--auth",
          `${EXPLORE_USERNAME}:${EXPLORE_PASSWORD}`,
        ];
  const child = spawn(program, [...input, ...flags], {
    cwd: scratch,
    stdio: ["ignore", 2, 2],
    timeout: SECONDS * 1000 + 5000,
  });
  await once(child, "exit");
});
console.log([...answered].sort().join("\n"));
console.log(`${tool}: ${answered.size} of ${operations.length} operations answered with a 2xx`);
