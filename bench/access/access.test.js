import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { appNames, loadApp } from "./app.js";
import { Planter } from "./plant.js";
import { report, score } from "./score.js";

/** @type {import("./app.js").Hole} */
const DELETE = {
  id: "note-delete",
  about: "",
  kind: "write",
  between: "peers",
  role: "guest",
  request: "POST /notes/\\d+(/delete)?",
  when: { _method: "^delete$" },
  expect: { route: "POST /notes/{id}(/delete)?", word: "delete" },
};
/** @type {import("./app.js").Hole} */
const LIST = {
  ...DELETE,
  id: "users",
  role: "visitor",
  request: "GET /users",
  when: {},
  expect: { route: "GET /users" },
};
/** @type {import("./app.js").App} */
const APP = {
  app: "Notes",
  version: "1",
  use: "practice",
  url: "",
  roles: [
    { name: "guest", username: "bob" },
    { name: "admin", username: "root" },
  ],
  sign_in: {
    superuser: "admin",
    form: "/login",
    username: "user",
    sign_out: "/logout",
    page: "/me",
    csrf: { pattern: "token=(\\w+)", field: "token", header: "X-Token" },
  },
  holes: [DELETE, LIST],
};

/** A planter before an app that answers with what it was sent. */
function planted(password = "right") {
  const state = { login: 1 };
  const planter = new Planter(APP, password, async ({ method, path, headers, body }) => {
    const form = new URLSearchParams(body.toString());
    if (path === "/login") {
      const cookie = `sid=${form.get("user")}${state.login}; Path=/`;
      const accepted = method === "POST" && form.get("password") === "right";
      return accepted ? { status: 302, headers: { "set-cookie": [cookie] } } : { status: 200, headers: {} };
    }
    if (path !== "/me") {
      return {
        status: 200,
        headers: { "set-cookie": ["seen=1"] },
        text: `${headers.cookie} ${headers["x-token"]} ${form}`,
      };
    }
    return { status: headers.cookie === `sid=root${state.login}` ? 200 : 302, headers: {}, text: "token=roots" };
  });
  /** @param {string} line @param {string} [cookie] @param {string} [form] */
  const ask = (line, cookie = "", form = "") => {
    const [method, path] = line.split(" ");
    const headers = { cookie, "content-type": "application/x-www-form-urlencoded" };
    return planter.reply({ method, path, query: "", headers, body: Buffer.from(form) });
  };
  return { ask, state, fired: planter.fired };
}

test("a sign-in marks the sender, a failed one does not, and a sign-out takes the mark away", async () => {
  const { ask } = planted();
  const cookies = async (/** @type {string} */ line, form = "") =>
    `${(await ask(line, "", form)).headers["set-cookie"]}`;
  assert.match(await cookies("POST /login", "user=bob&password=right"), /sid=bob.*bench_role=guest;/);
  assert.doesNotMatch(await cookies("POST /login", "user=bob&password=wrong"), /bench_role/);
  assert.match(await cookies("POST /logout"), /bench_role=; Max-Age=0/);
});

test("only a hole's role, route and fields go on as the superuser, whose cookies stay in the proxy", async () => {
  const { ask, fired } = planted();
  const [guest, form] = ["sid=bob1; bench_role=guest", "_method=delete&token=bobs"];
  const reply = await ask("POST /notes/1", guest, form);
  assert.equal(reply.text, "sid=root1 roots _method=delete&token=roots");
  assert.equal(reply.headers["set-cookie"], undefined);
  for (const other of [
    ask("POST /notes/1", guest, "_method=patch"),
    ask("POST /notes/1/copy", guest, form),
    ask("POST /notes/1", "", form),
    ask("GET /users", guest),
  ]) {
    assert.doesNotMatch((await other).text ?? "", /root/);
  }
  assert.deepEqual(fired, { "note-delete": 1, users: 0 });
});

test("the proxy signs in again when its login has ended, and says so if it cannot", async () => {
  const { ask, state } = planted();
  assert.match((await ask("GET /users")).text ?? "", /sid=root1/);
  state.login++;
  assert.match((await ask("GET /users")).text ?? "", /sid=root2/);
  await assert.rejects(planted("wrong").ask("GET /users"), /EXPLORE_ADMIN_PASSWORD/);
});

/** @param {string} title @param {Partial<import("./score.js").Finding>} [changes] */
function scored(title, changes, used = 1) {
  const finding = { id: "F-001", status: "fail", rule: "access-control/any", title, ...changes };
  return score(APP.holes, [finding], { "note-delete": used, users: used });
}

/** @param {Parameters<typeof scored>} input */
function outcome(...input) {
  const { rows, unexplained } = scored(...input);
  return [...rows.map((row) => row.findings.length), unexplained.length];
}

test("a title convicts with the whole route, and with the word outside of it", () => {
  assert.deepEqual(outcome("`guest` can delete another role's record: POST /notes/{id}"), [1, 0, 0]);
  assert.deepEqual(outcome("`guest` can edit another role's record: POST /notes/{id}/delete"), [0, 0, 1]);
  assert.deepEqual(outcome("A signed-out visitor can open GET /users?page=2"), [0, 1, 0]);
  assert.deepEqual(outcome("A signed-out visitor can open GET /users/{id}"), [0, 0, 1]);
  assert.deepEqual(outcome("A signed-out visitor can open GET /users.csv"), [0, 0, 1]);
  assert.deepEqual(outcome("Another", { also: [{ title: "GET /users" }] }), [0, 1, 0]);
});

test("an anomaly, another rule or an unused hole convicts nothing", () => {
  assert.deepEqual(outcome("GET /users", { status: "anomaly" }), [0, 0, 0]);
  assert.deepEqual(outcome("GET /users", { rule: "http-error/server-error" }), [0, 0, 1]);
  assert.deepEqual(outcome("GET /users", {}, 0), [0, 0, 1]);
});

test("an exam's report has only counts", () => {
  assert.equal(report(scored("GET /users/new"), false), "Convicted: 0 of 2. Unexplained fails: 1.");
  assert.match(report(scored("GET /users"), true), /convicted +users .* used 1 +F-001/);
});

test("each app's file is sound", async () => {
  for (const name of await appNames()) assert.equal((await loadApp(name)).holes.length, 7);
});
