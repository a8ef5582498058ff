// Pages of a known size, served on loopback.
import { once } from "node:events";
import { createServer } from "node:http";

const ELEMENTS_IN_A_CARD = 10;
const BUTTONS = 60;

/** Digits would make path memory take two names for one, and small letters would be misspelt. @param {number} number */
function word(number) {
  return [...number.toString(21)].map((digit) => "BCDFGHJKLMNPQRSTVWXYZ"[parseInt(digit, 21)] + "O").join("");
}

/** @param {number} count @param {(index: number) => string} html */
function repeat(count, html) {
  return Array.from({ length: count }, (_, index) => html(index)).join("");
}

/** Each button changes one line, and nothing else happens. The first action is reported. @param {string} body */
function page(body) {
  const script = `for (const type of location.pathname === "/start" ? ["click", "scroll"] : [])
      addEventListener(type, () => fetch("/acted"), { once: true });
    addEventListener("click", ({ target }) => {
      document.querySelector("output").textContent = target.textContent + " was chosen";
    })`;
  return `<!doctype html><html lang=en><title>Tiles</title><link rel=icon href="data:,">
    <main><h1>Tiles</h1><p><output>None was chosen</output></p>${body}</main><script>${script}</script>`;
}

/** @param {number} elements */
export function idlePage(elements) {
  const card = (/** @type {number} */ index) => `<li><article><h2>Tile ${word(index)}</h2>
    <p>Made of <b>clay</b> and <i>sand</i></p><div><span>$${index + 1}.50</span><span> each</span></div>
    <button>Show</button></article></li>`;
  const buttons = repeat(BUTTONS, (index) => `<button>Pick ${word(index)}</button>`);
  return page(`<div>${buttons}</div><ul>${repeat((elements - BUTTONS) / ELEMENTS_IN_A_CARD, card)}</ul>`);
}

/** Every page links to three more that no other does. */
export function endlessSite() {
  let rooms = 0;
  /** @type {Map<string, string>} */
  const pages = new Map();
  const link = () => `<a href="/room-${word(++rooms)}">Room ${word(rooms)}</a> `;
  return (/** @type {string} */ path) => {
    const buttons = (/** @type {number} */ index) => `<button>Pick ${word(rooms * 20 + index)}</button>`;
    if (!pages.has(path)) pages.set(path, page(`<div>${repeat(20, buttons)}</div><p>${repeat(3, link)}</p>`));
    return pages.get(path) ?? "";
  };
}

/** @template T @param {import("node:http").RequestListener} answer @param {(url: string) => Promise<T>} use */
export async function withServer(answer, use) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return use(`http://127.0.0.1:${port}/`).finally(() => server.close().closeAllConnections());
}

/** @template T @param {(path: string) => string} html @param {(url: string) => Promise<T>} use */
export function withSite(html, use) {
  return withServer(({ url = "" }, response) => response.setHeader("content-type", "text/html").end(html(url)), use);
}
