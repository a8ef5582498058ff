import { api } from "../api.js";
import { find, html } from "../dom.js";
import { field, onSubmit } from "../forms.js";
import { email, line, text } from "../rules.js";
import { announce, statusRegion } from "../status.js";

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
    </div>
  `;
  return { title: "Contact us", content, mount };
}

/** @param {HTMLElement} root */
function mount(root) {
  const form = find(root, "form", HTMLFormElement);
  onSubmit(form, { name: line, email, message: text(2000) }, async (message) => {
    await api.sendMessage(message);
    form.reset();
    announce("Thank you. Your message has been sent.", form);
  });
}
