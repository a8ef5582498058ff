import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { startProxy } from "./proxy.js";

/** @typedef {import("./app.js").Fault} Fault */

const FORM = '<main><input name="mail" value="o&#x27;n@example.test"><textarea\n\tname="note">\na &amp; b</textarea>';

/** An app that notes what it is sent, behind a proxy with one fault. @param {import("node:test").TestContext} context @param {Partial<Fault>} fault */
async function planted(context, fault) {
  /** @type {{url?: string, headers: import("node:http").IncomingHttpHeaders, body: Buffer}[]} */
  const seen = [];
  const app = createServer(async (request, response) => {
    seen.push({ url: request.url, headers: request.headers, body: await buffer(request) });
    const self = `http://${request.headers.host}/`;
    response.writeHead(200, {
      "content-type": "text/html",
      "content-encoding": "gzip",
      location: self,
      "set-cookie": ["a=1; Domain=app.test", "b=2"],
    });
    response.end(gzipSync(`${FORM}<a href="${self}?next=${encodeURIComponent(self)}">`));
  }).listen(0, "127.0.0.1");
  await once(app, "listening");
  const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (app.address()).port}`;
  const base = { id: "it", about: "", law: "kept", request: "POST /notes", expect: { route: "" } };
  const proxy = await startProxy(origin, [{ ...base, ...fault }]);
  context.after(() => {
    proxy.close();
    app.close();
  });
  /** @param {string} path @param {string} form */
  const post = (path, form) =>
    fetch(proxy.url + path, { method: "POST", body: new URLSearchParams(form), redirect: "manual" });
  return { ...proxy, origin, seen, post, bodies: () => seen.map(({ body }) => body.toString()) };
}

/** @type {[import("./changes.js").Change, string, string][]} */
const CHANGES = [
  [{ field: "a", drop: true }, "a=1&b=2", "b=2"],
  [{ field: "a", if: "^0$", drop: true }, "a=1", "a=1"],
  [{ field: "tick", set: "on" }, "a=1", "a=1&tick=on"],
  [{ field: "a", replace: ["[^\\x00-\\xff]", "?"] }, "a=é😀", "a=%C3%A9%3F"],
  [{ field: "row-*", truncate: 2 }, "row-0=abc&row-1=def&b=ghi", "row-0=ab&row-1=de&b=ghi"],
  [{ field: "a", add: -1 }, "a=2024-03-01", "a=2024-02-29"],
  [{ field: "a", add: 1 }, "a=1.50", "a=2.50"],
  [{ field: "a", add: 1 }, "a=", "a="],
  [{ field: "a", first: true }, "a=1&a=2&b=3", "a=1&b=3"],
  [{ field: "a", swap: "b" }, "a=1&b=2", "a=2&b=1"],
  [{ field: "mail", if: "^$", ignore: true }, "mail=", "mail=o%27n%40example.test"],
  [{ field: "note", ignore: true }, "note=new", "note=a+%26+b"],
];
for (const [change, sent, arrives] of CHANGES) {
  test(`${JSON.stringify(change)} turns ${sent} into ${arrives}`, async (context) => {
    const { post, bodies, fired } = await planted(context, { change: [change] });
    await post("notes", sent);
    assert.equal(bodies().at(-1), arrives);
    assert.equal(fired.it, sent === arrives ? 0 : 1);
  });
}

test("a multipart field changes, and the file beside it does not", async (context) => {
  const { url, seen } = await planted(context, { change: [{ field: "title", truncate: 1 }] });
  const [body, bytes] = [new FormData(), Uint8Array.of(255, 0, 13, 10, 13, 10, 200)];
  body.append("title", "日本");
  body.append("file", new Blob([bytes]), "a.bin");
  await fetch(`${url}notes`, { method: "POST", body });
  const headers = { "content-type": seen[0].headers["content-type"] ?? "" };
  const form = await new Response(new Uint8Array(seen[0].body), { headers }).formData();
  assert.equal(form.get("title"), "日");
  assert.deepEqual(Buffer.from(await /** @type {Blob} */ (form.get("file")).arrayBuffer()), Buffer.from(bytes));
});

test("a JSON field keeps its type", async (context) => {
  const { url, bodies } = await planted(context, { change: [{ field: "lines.*.count", add: 1 }] });
  const headers = { "content-type": "application/json" };
  await fetch(`${url}notes`, { method: "POST", headers, body: '{"lines":[{"count":1}],"note":null}' });
  assert.deepEqual(bodies(), ['{"lines":[{"count":2}],"note":null}']);
});

test("a list's parameter changes only on the route and under the condition", async (context) => {
  const fault = { request: "GET /notes", when: { sort: "^a$" }, change: [{ field: "page", add: 1 }] };
  const { url, seen } = await planted(context, fault);
  for (const path of ["notes?sort=a&page=2", "notes?page=2", "notes/1?sort=a&page=2"]) await fetch(url + path);
  assert.deepEqual(
    seen.map((it) => it.url),
    ["/notes?sort=a&page=3", "/notes?page=2", "/notes/1?sort=a&page=2"],
  );
});

test("a copy goes first", async (context) => {
  const { post, bodies } = await planted(context, { copy: [{ field: "name", drop: true }] });
  await post("notes", "name=&a=1");
  assert.deepEqual(bodies(), ["a=1", "name=&a=1"]);
});

test("a swallowed write never arrives, and is confirmed once", async (context) => {
  const answer = { status: 302, location: "$1", notice: { after: "<main>", html: "Deleted" } };
  const { url, post, seen } = await planted(context, { request: "POST (/\\w+)/delete", answer });
  assert.equal((await post("notes/delete", "a=1")).headers.get("location"), "/notes");
  assert.equal(seen.length, 0);
  assert.match(await (await fetch(url)).text(), /<main>Deleted</);
  assert.doesNotMatch(await (await fetch(url)).text(), /Deleted/);
});

test("each side sees only its own address, also in a compressed page", async (context) => {
  const { url, origin, seen } = await planted(context, { response: ["<main>", "<body>"] });
  const headers = { origin: new URL(url).origin, referer: url, cookie: "a=1" };
  const answer = await fetch(`${url}notes`, { method: "POST", headers, body: new URLSearchParams({ back: url }) });
  const { origin: from, referer, host, cookie } = seen[0].headers;
  assert.deepEqual([from, referer, `http://${host}`, cookie], [origin, `${origin}/`, origin, "a=1"]);
  assert.equal(seen[0].body.toString(), `back=${encodeURIComponent(`${origin}/`)}`);
  assert.equal(answer.headers.get("location"), url);
  assert.deepEqual(answer.headers.getSetCookie(), ["a=1", "b=2"]);
  const link = `<a href="${url}?next=${encodeURIComponent(url)}">`;
  assert.equal(await answer.text(), FORM.replace("<main>", "<body>") + link);
});
