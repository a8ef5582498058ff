// What an agent does before it writes a QA plan, scripted with the official MCP client.
// Usage: EXPLORE_USERNAME=… EXPLORE_PASSWORD=… node sign-in.js LOGIN_URL PROFILE_URL
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import process from "node:process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [loginUrl, profileUrl] = process.argv.slice(2);
const env = /** @type {Record<string, string>} */ (process.env);
const command = env.EXPLORE ?? "explore";
const environment = { username: env.EXPLORE_USERNAME, password: env.EXPLORE_PASSWORD };

const client = new Client({ name: "sign-in", version: "1" });
await client.connect(new StdioClientTransport({ command, args: ["mcp"], env }));

/** @param {string} name @param {Record<string, unknown>} input */
async function call(name, input) {
  const result = await client.callTool({ name, arguments: input });
  const [{ text }] = /** @type {{text: string}[]} */ (result.content);
  assert(!result.isError && !/^\*\*(Error|\[FAIL)/m.test(text), text);
  return text;
}

/** @param {string} text @param {RegExp} pattern */
function captured(text, pattern) {
  return text.match(pattern)?.[1] ?? assert.fail(`no ${pattern} in ${text}`);
}

async function start() {
  return captured(await call("start_exploration", { environment }), /Session ID:\*\* (\S+)/);
}

let session_id = await start();
const login = await call("explore_action", { session_id, browser_step: { goto: loginUrl } });
const nameField = captured(login, /<input type="(?:text|email)".* selector='(.*)'>/);
const passwordField = captured(login, /<input type="password".* selector='(.*)'>/);
console.log(`The login fields are ${nameField} and ${passwordField}`);

const signingIn = [
  { type: { selector: nameField, text: "{{username}}" } },
  { type: { selector: passwordField, text: "{{password}}" } },
  { press: { selector: passwordField, key: "Enter" } },
];
await call("explore_action", { session_id, browser_steps: signingIn });
await call("explore_action", {
  session_id,
  browser_assertion: { type: "element_not_visible", selector: passwordField },
});

const profile = await call("explore_action", { session_id, browser_step: { goto: profileUrl }, selector: "form" });
const onTheProfile = { type: "element_visible", selector: captured(profile, /<input .*value=.* selector='(.*)'>/) };
console.log(`The profile form begins with ${onTheProfile.selector}`);
await call("end_exploration", { session_id });

const log = await call("get_exploration_log", { session_id });
const steps = JSON.parse(captured(log, /```json\n(\[\n[^]*\n\])\n```/));
session_id = await start();
await call("explore_action", { session_id, browser_steps: steps });
await call("explore_action", { session_id, browser_assertion: onTheProfile });

const step = { step_key: "profile", action: "browser", config: { steps }, assertions: [onTheProfile] };
const scenario = { name: "A user signs in", requires: Object.keys(environment), steps: [step] };
console.log(await call("save_qa_plan", { qa_plan_id: "sign-in", name: "Sign in", scenarios: [scenario] }));
await client.close();

const variables = Object.entries(environment).flatMap(([name, value]) => ["--var", `${name}=${value}`]);
execFileSync(command, ["run", "sign-in", ...variables], { stdio: "inherit" });
