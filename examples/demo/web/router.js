import { api, ApiError } from "./api.js";
import { fill, find, focusHeading } from "./dom.js";
import { showHeader } from "./header.js";
import { announce } from "./status.js";
import { failed, forbidden, notFound } from "./views/notices.js";

/**
 * @typedef {{ title: string, content: import("./dom.js").Markup, mount?: (root: HTMLElement) => void }} Page
 * @typedef {Page | { redirect: string }} Outcome
 * @typedef {{ id: number, query: URLSearchParams, user: import("./api.js").User | null }} Visit
 * @typedef {Visit & { user: import("./api.js").User }} SignedInVisit
 * @typedef {(visit: Visit) => Outcome | Promise<Outcome>} View Loads its data first, then returns the whole page.
 */

/** @type {[RegExp, View][]} */
let routes = [];
let latestVisit = 0;

/** @param {typeof routes} table A pattern's first group becomes the visit's `id`. */
export function startRouter(table) {
  routes = table;
  document.addEventListener("click", followLink);
  addEventListener("popstate", show);
  show();
}

/**
 * @param {string} url
 * @param {{ replace?: boolean, state?: object }} [options]
 */
export async function navigate(url, { replace = false, state } = {}) {
  const isCurrent = new URL(url, location.href).href === location.href;
  history[replace || isCurrent ? "replaceState" : "pushState"](state, "", url);
  await show();
  scrollTo(0, 0);
}

/** @type {(view: (visit: SignedInVisit) => Outcome | Promise<Outcome>) => View} */
export const signedIn = (view) => (visit) =>
  visit.user ? view({ ...visit, user: visit.user }) : { redirect: `/login?next=${location.pathname}` };

/** @type {(view: View) => View} */
export const adminOnly = (view) => signedIn((visit) => (visit.user.role === "admin" ? view(visit) : forbidden()));

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (link?.origin !== location.origin || opensElsewhere) return;
  event.preventDefault();
  navigate(link.href);
}

/** Leaves the old page up until the new one is complete, so nothing flickers. */
async function show() {
  const visit = ++latestVisit;
  const { session, outcome } = await load();
  if (visit !== latestVisit) return;
  if ("redirect" in outcome) return navigate(outcome.redirect, { replace: true });

  // A fresh root takes the old page's listeners away with it.
  const root = document.createElement("div");
  fill(root, outcome.content);
  find(document, "#view", HTMLElement).replaceChildren(root);
  document.title = `${outcome.title} · Nook & Ledge`;
  if (session) showHeader(session);
  announce("");
  outcome.mount?.(root);
  if (visit > 1) focusHeading(root);
}

async function load() {
  const { pathname, searchParams: query } = new URL(location.href);
  const route = routes.find(([pattern]) => pattern.test(pathname));
  let session;
  try {
    session = await api.session();
    if (!route) return { session, outcome: notFound() };
    const [pattern, view] = route;
    return { session, outcome: await view({ id: Number(pattern.exec(pathname)?.[1]), query, user: session.user }) };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return { session, outcome: error.status === 404 ? notFound() : failed(error.message) };
  }
}
