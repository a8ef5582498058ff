import { api, ignoring } from "../api.js";
import { find, html } from "../dom.js";
import { field, onSubmit } from "../forms.js";
import { email, line, text } from "../rules.js";
import { announce, statusRegion } from "../status.js";
import { isOn } from "../switches.js";

// With the footer's link wrong, nothing else would lead to the help page.
const helpLink = html`<p>See also the <a href="/help">common questions</a>.</p>`;

/** @type {import("../router.js").View} */
export function contactView({ user }) {
  const content = html`
    <div class="narrow">
      <h1>Contact us</h1>
      <p class="muted">Ask about a product or an order.</p>
      <form class="panel">
        ${field({ name: "name", label: "Name", value: user?.name, autocomplete: "name" })}
        ${field({ name: "email", label: "Email", value: user?.email, type: "email", autocomplete: "email" })}
        ${field({ name: "message", label: "Message", type: "textarea" })}
        <button class="button" type="submit">Send message</button>
        ${statusRegion}
      </form>
      ${openingHours()} ${isOn("wrong-link") ? helpLink : ""}
    </div>
  `;
  return { title: "Contact us", content, mount };
}

function openingHours() {
  return isOn("endless-spinner")
    ? html`<p class="spinner muted" role="progressbar" aria-label="Loading opening hours">Loading opening hours…</p>`
    : html`<p class="muted">Opening hours: Monday to Friday, 9:00 to 17:00.</p>`;
}

/** @param {HTMLElement} root */
function mount(root) {
  const form = find(root, "form", HTMLFormElement);

  /** @param {import("../api.js").Values} message */
  async function send(message) {
    const request = api.sendMessage(message);
    await (isOn("offline-success") ? request.catch(ignoring(0)) : request);
    form.reset();
    announce("Thank you. Your message has been sent.", form);
  }
  onSubmit(form, { name: line, email, message: text(2000) }, send, { allowOverlap: isOn("double-message") });
}
