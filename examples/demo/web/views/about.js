import { html } from "../dom.js";
import { isOn } from "../switches.js";

/** @type {import("../router.js").View} */
export function aboutView() {
  const content = html`
    <section class="hero">
      <div>
        <h1>About Nook &amp; Ledge</h1>
        <p>
          We keep a short list of everyday things, made from wood, clay, glass and steel, and meant to be used for
          years.
        </p>
        <a class="button" href="/">Browse products</a>
      </div>
      <img
        src="/assets/images/${isOn("broken-image") ? "shelves" : "shelf"}.svg"
        alt="A shelf with books, a plant and a mug under a lamp"
        width="420"
        height="240"
      />
    </section>
    <h2>A shop for testing</h2>
    <p class="${isOn("mobile-overflow") ? "fixed-width" : ""}">
      The brand, its products and its customers are invented. Orders last only as long as the shop is running.
    </p>
  `;
  return { title: "About", content, mount: isOn("about-exception") ? revealTeam : undefined };
}

/**
 * The page has no team section. The timer keeps the error from stopping the router.
 * @param {HTMLElement} root
 */
function revealTeam(root) {
  const team = /** @type {HTMLElement} */ (root.querySelector(".team"));
  setTimeout(() => team.classList.add("revealed"));
}
