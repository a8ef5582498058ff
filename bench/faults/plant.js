// Carries out the faults that apply to one request.
import { Buffer } from "node:buffer";
import { applyChanges } from "./changes.js";
import { bodyFields, urlencodedFields } from "./fields.js";

/** @typedef {import("./app.js").Fault} Fault */
/** @typedef {import("node:http").IncomingHttpHeaders} Headers */
/** @typedef {{method: string, path: string, query: string, headers: Headers, body: Buffer}} Request */
/** Pages and data come as `text`, and the rest as a `stream`. @typedef {{status: number, headers: Headers, text?: string, stream?: import("node:stream").Readable}} Reply */

export class Planter {
  /** How often each fault made a difference. @type {Record<string, number>} */
  fired;
  #faults;
  #send;
  /** The confirmation of a swallowed write, which waits for the next page. @type {import("./app.js").Notice | undefined} */
  #notice;

  /** @param {Fault[]} faults @param {(request: Request) => Promise<Reply>} send asks the app */
  constructor(faults, send) {
    this.fired = Object.fromEntries(faults.map(({ id }) => [id, 0]));
    this.#faults = faults;
    this.#send = send;
  }

  /** @param {Request} request @returns {Promise<Reply>} */
  async reply(request) {
    const faults = this.#faults.filter((fault) => applies(fault, request));
    const swallowing = faults.find((fault) => fault.answer);
    if (swallowing?.answer) {
      this.fired[swallowing.id]++;
      this.#notice = swallowing.answer.notice;
      return madeUp(swallowing.answer, swallowing.request, request);
    }
    for (const { id, change } of faults) {
      const changed = change && (await this.#changed(request, change));
      if (changed) this.fired[id]++;
      request = changed ?? request;
    }
    for (const { id, copy } of faults) {
      if (!copy) continue;
      (await this.#send((await this.#changed(request, copy)) ?? request)).stream?.resume();
      this.fired[id]++;
    }
    const reply = await this.#send(request);
    for (const { id, response } of faults) {
      const text = response ? reply.text?.replace(new RegExp(response[0], "gsu"), response[1]) : reply.text;
      if (text !== reply.text) this.fired[id]++;
      reply.text = text;
    }
    if (this.#notice && reply.text?.includes(this.#notice.after)) {
      reply.text = reply.text.replace(this.#notice.after, `$&${this.#notice.html}`);
      this.#notice = undefined;
    }
    return reply;
  }

  /** @param {Request} request @param {import("./changes.js").Change[]} changes @returns {Promise<Request | undefined>} */
  async #changed(request, changes) {
    const body = fieldsOfBody(request);
    const fields = body ?? urlencodedFields(request.query);
    if (!(await applyChanges(changes, fields, () => this.#storedForm(request)))) return undefined;
    return body ? { ...request, body: fields.encode() } : { ...request, query: fields.encode().toString() };
  }

  /** A form that posts to its own address shows the stored values there. @param {Request} request */
  async #storedForm({ path, query, headers: { host, cookie = "" } }) {
    const reply = await this.#send({ method: "GET", path, query, headers: { host, cookie }, body: Buffer.of() });
    reply.stream?.resume();
    return reply.text ?? "";
  }
}

/** @param {Request} request */
function fieldsOfBody({ headers, body }) {
  return body.length > 0 ? bodyFields(headers["content-type"] ?? "", body) : undefined;
}

/** @param {string} pattern */
function whole(pattern) {
  return new RegExp(`^(?:${pattern})$`);
}

/** @param {Fault} fault @param {Request} request */
function applies(fault, request) {
  if (!whole(fault.request).test(`${request.method} ${request.path}`)) return false;
  const sources = [fieldsOfBody(request), urlencodedFields(request.query)];
  return Object.entries(fault.when ?? {}).every(([name, pattern]) =>
    new RegExp(pattern, "su").test(sources.flatMap((fields) => fields?.get(name) ?? []).join()),
  );
}

/** `$1` in an answer is a group of the fault's `request`. @param {import("./app.js").Answer} answer @param {string} pattern @param {Request} request @returns {Reply} */
function madeUp({ status, location, json, text = "" }, pattern, { method, path }) {
  /** @param {string} template */
  const filled = (template) => `${method} ${path}`.replace(whole(pattern), template);
  const type = json === undefined ? "text/html; charset=utf-8" : "application/json";
  return {
    status,
    headers: { "content-type": type, ...(location && { location: filled(location) }) },
    text: filled(json === undefined ? text : JSON.stringify(json)),
  };
}
