// One click with its reply over MCP, beside Playwright MCP.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { homedir } from "node:os";
import { join } from "node:path";
import { EXPLORE, inTurn, median, scratch, timed } from "../harness.js";
import { idlePage, withSite } from "./fixtures.js";
import { CHROMIUM } from "./chromium.js";
import { peer, row } from "./row.js";

/** @typedef {(name: string, input: Record<string, unknown>) => Promise<string>} Call */

/**
 * The median time of a click.
 * @param {string} command @param {string[]} args @param {(call: Call) => Promise<() => Promise<string>>} open
 */
async function timeOfAClick(command, args, open) {
  const client = new Client({ name: "benchmark", version: "1" });
  const env = { HOME: scratch, XDG_CACHE_HOME: join(homedir(), ".cache") };
  await client.connect(new StdioClientTransport({ command, args, env, cwd: scratch }));
  const click = await open(async (name, input) => {
    const reply = await client.callTool({ name, arguments: input });
    const [{ text }] = /** @type {{text: string}[]} */ (reply.content);
    if (reply.isError || text.includes("**Error")) throw new Error(text);
    return text;
  });
  const times = await inTurn(20, () => timed(click));
  await client.close();
  return median(times);
}

/** @param {string} url @param {boolean} screenshot */
function ours(url, screenshot) {
  return timeOfAClick(EXPLORE, ["mcp"], async (call) => {
    const session_id = (await call("start_exploration", {})).match(/[0-9a-f-]{36}/)?.[0];
    await call("explore_action", { session_id, browser_step: { goto: url } });
    return () => call("explore_action", { session_id, browser_step: { click: 'text="Pick BO"' }, screenshot });
  });
}

/** @param {string} url */
function playwright(url) {
  const flags = ["--headless", "--isolated", "--no-sandbox", "--executable-path", CHROMIUM];
  return timeOfAClick(peer("playwright-mcp"), flags, async (call) => {
    await call("browser_navigate", { url });
    const target = (await call("browser_snapshot", {})).match(/button "Pick BO" \[ref=(\w+)\]/)?.[1];
    return () => call("browser_click", { target });
  });
}

export function agent() {
  return withSite(
    () => idlePage(500),
    async (url) => {
      const theirs = await playwright(url);
      row("ms an MCP click", await ours(url, false), "Playwright MCP", theirs);
      row("ms an MCP click with a screenshot", await ours(url, true), "Playwright MCP, with none", theirs);
    },
  );
}
