// A reverse proxy on loopback. The app sees only its own address, and the browser only the proxy's.
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { brotliDecompressSync, unzipSync } from "node:zlib";
import { Planter } from "./plant.js";

/** @typedef {import("./plant.js").Request} Request */
/** @typedef {import("./plant.js").Reply} Reply */
/** @typedef {import("./plant.js").Headers} Headers */
/** @typedef {(send: (request: Request) => Promise<Reply>) => Pick<Planter, "reply" | "fired">} Planting */
/** @typedef {{url: string, fired: Record<string, number>, close: () => void}} Proxy */

const HOP_BY_HOP = ["connection", "keep-alive", "transfer-encoding", "expect"];
const PAGE_OR_DATA = /^(text\/(html|plain)|application\/(\S+\+)?(json|xml))\b/i;

/** @param {string} url of the app @param {import("./app.js").Fault[] | Planting} faults or what makes another planter @param {number} [port] @returns {Promise<Proxy>} */
export async function startProxy(url, faults, port = 0) {
  const app = new URL(url);
  if (app.protocol !== "http:") throw new Error(`The proxy speaks only plain HTTP. Give an http:// URL, not ${url}.`);
  const server = createServer().listen(port, "127.0.0.1");
  await once(server, "listening");
  const host = `127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  const [inward, outward] = [moving(host, app.host), moving(app.host, host)];
  const ask = (/** @type {Request} */ request) => send(app, request);
  const planter = Array.isArray(faults) ? new Planter(faults, ask) : faults(ask);

  server.on("request", async (incoming, outgoing) => {
    try {
      const [path, query = ""] = inward(incoming.url ?? "/").split(/\?(.*)/s);
      const body = Buffer.from(inward((await buffer(incoming)).toString("latin1")), "latin1");
      const headers = movedHeaders(incoming.headers, inward);
      const reply = await planter.reply({ method: incoming.method ?? "GET", path, query, headers, body });
      outgoing.statusCode = reply.status;
      for (const [name, value = ""] of Object.entries(movedHeaders(reply.headers, outward))) {
        outgoing.setHeader(name, name === "set-cookie" ? [value].flat().map(withoutDomain) : value);
      }
      if (reply.stream) {
        outgoing.flushHeaders();
        pipeline(reply.stream, outgoing, () => {});
      } else outgoing.end(outward(reply.text ?? ""));
    } catch (error) {
      outgoing.writeHead(502, { "content-type": "text/plain" }).end(`The proxy got no answer from ${url}: ${error}`);
    }
  });

  /** @type {Set<import("node:stream").Duplex>} */
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  server.on("upgrade", (incoming, socket, head) => {
    const lines = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    const tunnel = connect(Number(app.port || 80), app.hostname);
    tunnel.write(inward(`${incoming.method} ${incoming.url} HTTP/1.1\r\n${lines.join("")}\r\n`));
    tunnel.write(head);
    pipeline(socket, tunnel, socket, () => {});
  });

  return {
    url: `http://${host}${app.pathname}${app.search}`,
    fired: planter.fired,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** @param {URL} app @param {Request} request @returns {Promise<Reply>} */
async function send(app, { method, path, query, headers, body }) {
  const length = body.length > 0 || "content-length" in headers ? { "content-length": body.length } : {};
  const outgoing = httpRequest(app, {
    method,
    path: query ? `${path}?${query}` : path,
    headers: { ...headers, ...length, "accept-encoding": "identity" },
    // A kept connection that the app closes would turn into a 502 that the app never gave.
    agent: false,
  });
  // An app may answer and hang up before it has read the body.
  outgoing.on("error", () => {}).end(body);
  const [incoming] = /** @type {[import("node:http").IncomingMessage]} */ (await once(outgoing, "response"));
  const reply = { status: incoming.statusCode ?? 502, headers: { ...incoming.headers } };
  const { "content-type": type = "", "content-encoding": encoding, "content-disposition": download } = reply.headers;
  const isText = PAGE_OR_DATA.test(type) && !/charset=(?!"?utf-?8)/i.test(type) && !download;
  if (!isText || method === "HEAD") return { ...reply, stream: incoming };
  let bytes = await buffer(incoming);
  if (encoding === "br" && bytes.length > 0) bytes = brotliDecompressSync(bytes);
  else if (/gzip|deflate/.test(encoding ?? "") && bytes.length > 0) bytes = unzipSync(bytes);
  delete reply.headers["content-encoding"];
  delete reply.headers["content-length"];
  return { ...reply, text: bytes.toString() };
}

/** Replaces one host and port by another, also where percent-encoded. @param {string} from @param {string} to */
function moving(from, to) {
  const pattern = new RegExp(`${from.replace(/[.[\]]/g, "\\$&").replace(/:(?=\d+$)/, "(?::|%3A)")}(?!\\d)`, "gi");
  /** @param {string} text */
  return (text) => text.replace(pattern, (found) => (found.includes("%") ? encodeURIComponent(to) : to));
}

/** Cookies stay as they are, since they may be signed. @param {Headers} headers @param {(text: string) => string} move @returns {Headers} */
function movedHeaders(headers, move) {
  return Object.fromEntries(
    Object.entries(headers)
      .filter(([name]) => !HOP_BY_HOP.includes(name))
      .map(([name, value]) => [name, typeof value === "string" && name !== "cookie" ? move(value) : value]),
  );
}

/** @param {string} cookie */
function withoutDomain(cookie) {
  return cookie.replace(/;\s*domain=[^;]*/i, "");
}
