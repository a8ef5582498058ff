import { html } from "../dom.js";

/**
 * A page that has nothing to show but an explanation and a way back.
 * @param {string} title
 * @param {string} explanation
 * @param {import("../dom.js").Content} [extra]
 * @returns {import("../router.js").Page}
 */
export function notice(title, explanation, extra = "") {
  const content = html`
    <section class="notice">
      <h1>${title}</h1>
      <p class="muted">${explanation}</p>
      ${extra}
      <a class="button" href="/">Browse products</a>
    </section>
  `;
  return { title, content };
}

export const notFound = () => notice("Page not found", "There is nothing at this address.");
export const forbidden = () => notice("Access denied", "This page is for shop administrators.");

/** @param {import("../dom.js").Content} [extra] */
export const emptyCart = (extra) =>
  notice("Your cart is empty", "Anything you add will be waiting for you here.", extra);

/** @param {string} reason */
export const failed = (reason) => notice("This page did not load", reason);
