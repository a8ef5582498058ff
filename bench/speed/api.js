// Requests a second at the demo's API, beside Schemathesis. One proxy counts for both, from the first to the last.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import { DEMO_ACCOUNTS, explore, scratch, withDemo } from "../harness.js";
import { withServer } from "./fixtures.js";
import { row } from "./row.js";

const SCHEMATHESIS = join(import.meta.dirname, ".venv", "bin", "schemathesis");

/** @param {(api: string, contract: string) => Promise<unknown>} run */
function rate(run) {
  return withDemo("none", async (shop) => {
    /** @type {number[]} */
    const times = [];
    /** @type {import("node:http").RequestListener} */
    const forward = (incoming, response) => {
      times.push(performance.now());
      const { method, headers, url: path } = incoming;
      const outgoing = request(shop, { method, headers, path }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
      );
      incoming.pipe(outgoing.on("error", () => response.destroy()));
    };
    await withServer(forward, (url) => run(url, join(import.meta.dirname, "../../examples/demo/openapi.json")));
    return (1000 * times.length) / (times[times.length - 1] - times[0]);
  });
}

export async function api() {
  const ours = await rate((url, contract) =>
    explore([`${url}api`, "--api-base", `${url}api`, "--contract", contract, "--max-steps", "3000"], DEMO_ACCOUNTS),
  );
  const theirs = await rate((url, contract) => {
    const input = ["run", contract, "--url", url, "--max-examples", "25"];
    return once(execFile(SCHEMATHESIS, input, { cwd: scratch, maxBuffer: 1 << 28 }), "exit");
  });
  row("requests/s, API only", ours, "Schemathesis", theirs);
}
