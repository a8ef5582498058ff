// Opens the holes: a request that matches one reaches the app as the superuser's.
import { Buffer } from "node:buffer";
import { bodyFields, urlencodedFields } from "../faults/fields.js";
import { passwordVariable, VISITOR } from "./app.js";

/** @typedef {import("./app.js").Hole} Hole */
/** @typedef {import("../faults/plant.js").Request} Request */
/** @typedef {import("../faults/plant.js").Reply} Reply */
/** @typedef {{cookie: string, token: string}} Credentials */

const ROLE_COOKIE = "bench_role";

export class Planter {
  /** How often each hole was used. @type {Record<string, number>} */
  fired;
  #app;
  #password;
  #send;
  /** The superuser's cookies. @type {Map<string, string>} */
  #jar = new Map();
  /** Keeps two sign-ins from mixing their cookies. @type {Promise<unknown>} */
  #turn = Promise.resolve();

  /** @param {import("./app.js").App} app @param {string} password the superuser's @param {(request: Request) => Promise<Reply>} send asks the app */
  constructor(app, password, send) {
    this.fired = Object.fromEntries(app.holes.map(({ id }) => [id, 0]));
    this.#app = app;
    this.#password = password;
    this.#send = send;
  }

  /** @param {Request} request @returns {Promise<Reply>} */
  async reply(request) {
    const sender = new RegExp(`(?:^|; *)${ROLE_COOKIE}=([^;]+)`).exec(request.headers.cookie ?? "")?.[1] ?? VISITOR;
    const hole = this.#app.holes.find((it) => it.role === sender && applies(it, request));
    if (!hole) return this.#marked(request, await this.#send(request));
    const reply = await this.#send(this.#signed(request, await this.superuser()));
    this.fired[hole.id]++;
    // The sender must not become the superuser everywhere else.
    delete reply.headers["set-cookie"];
    return reply;
  }

  /** Checked on each use, since an app may end the login at any time. @returns {Promise<Credentials>} */
  superuser() {
    const credentials = this.#turn.then(async () => (await this.#credentials()) ?? this.#signIn());
    this.#turn = credentials.catch(() => {});
    return credentials;
  }

  /** Notes in a cookie who has signed in or out. @param {Request} request @param {Reply} reply @returns {Reply} */
  #marked(request, reply) {
    const { form, username, sign_out } = this.#app.sign_in;
    const signsIn = request.path === form && reply.status >= 300;
    if (request.method !== "POST" || reply.status >= 400 || !(signsIn || request.path === sign_out)) return reply;
    const user = signsIn ? fieldsOfBody(request)?.get(username)[0] : undefined;
    const role = this.#app.roles.find((it) => it.username === user)?.name ?? "unknown";
    const cookie = `${ROLE_COOKIE}=${signsIn ? role : "; Max-Age=0"}; Path=/; HttpOnly; SameSite=Lax`;
    return { ...reply, headers: { ...reply.headers, "set-cookie": [...(reply.headers["set-cookie"] ?? []), cookie] } };
  }

  /** @param {Request} request @param {Credentials} credentials @returns {Request} */
  #signed(request, { cookie, token }) {
    const { field, header } = this.#app.sign_in.csrf;
    const headers = { ...request.headers, cookie, [header.toLowerCase()]: token };
    const fields = fieldsOfBody(request);
    if (!fields?.get(field).length) return { ...request, headers };
    fields.set(field, [token]);
    return { ...request, headers, body: fields.encode() };
  }

  /** @returns {Promise<Credentials>} */
  async #signIn() {
    const { superuser, form, username, csrf } = this.#app.sign_in;
    const user = this.#app.roles.find(({ name }) => name === superuser)?.username ?? "";
    this.#jar.clear();
    const token = (await this.#visit(form)) ?? "";
    await this.#visit(form, { [username]: user, password: this.#password, [csrf.field]: token });
    const credentials = await this.#credentials();
    if (!credentials) throw new Error(`The proxy could not sign in as ${user}. Check ${passwordVariable(superuser)}.`);
    return credentials;
  }

  /** @returns {Promise<Credentials | undefined>} */
  async #credentials() {
    const token = this.#jar.size > 0 && (await this.#visit(this.#app.sign_in.page));
    return token ? { cookie: this.#cookie(), token } : undefined;
  }

  #cookie() {
    return [...this.#jar.values()].join("; ");
  }

  /** Gives the CSRF token of the page, if it opens. @param {string} path @param {Record<string, string>} [form] to post */
  async #visit(path, form) {
    const reply = await this.#send({
      method: form ? "POST" : "GET",
      path,
      query: "",
      headers: { cookie: this.#cookie(), ...(form && { "content-type": "application/x-www-form-urlencoded" }) },
      body: Buffer.from(new URLSearchParams(form).toString()),
    });
    reply.stream?.resume();
    for (const [pair] of (reply.headers["set-cookie"] ?? []).map((cookie) => cookie.split(";"))) {
      this.#jar.set(pair.split("=")[0], pair);
    }
    return reply.status === 200 ? new RegExp(this.#app.sign_in.csrf.pattern).exec(reply.text ?? "")?.[1] : undefined;
  }
}

/** @param {Request} request */
function fieldsOfBody({ headers, body }) {
  return body.length > 0 ? bodyFields(headers["content-type"] ?? "", body) : undefined;
}

/** @param {Hole} hole @param {Request} request */
function applies(hole, request) {
  if (!new RegExp(`^(?:${hole.request})$`).test(`${request.method} ${request.path}`)) return false;
  const sources = [fieldsOfBody(request), urlencodedFields(request.query)];
  return Object.entries(hole.when ?? {}).every(([name, pattern]) =>
    new RegExp(pattern, "su").test(sources.flatMap((fields) => fields?.get(name) ?? []).join()),
  );
}
