import { fill, find, html } from "./dom.js";

const nav = find(document, "#main-nav", HTMLElement);

/** @param {import("./api.js").Session} session */
export function showHeader({ user, cartCount }) {
  const accountLinks = user
    ? [
        link("/orders", "Orders"),
        link("/account", "Account"),
        html`<button class="sign-out" type="button">Sign out</button>`,
      ]
    : link("/login", "Sign in");
  fill(
    nav,
    html`
      ${link("/", "Shop")} ${user?.role === "admin" ? link("/admin", "Admin") : ""} ${accountLinks}
      ${link("/cart", html`Cart <span class="badge">${cartCount}</span>`)}
    `,
  );
}

/** @param {number} count */
export function showCartCount(count) {
  fill(find(nav, ".badge", HTMLElement), count);
}

/** @param {() => unknown} signOut */
export function onSignOut(signOut) {
  nav.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.matches(".sign-out")) signOut();
  });
}

/**
 * @param {string} path
 * @param {import("./dom.js").Content} label
 */
function link(path, label) {
  return html`<a href="${path}" ${path === location.pathname ? html`aria-current="page"` : ""}>${label}</a>`;
}
