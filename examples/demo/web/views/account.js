import { api } from "../api.js";
import { find, html } from "../dom.js";
import { field, onSubmit } from "../forms.js";
import { line, phone } from "../rules.js";
import { announce, statusRegion } from "../status.js";

/** @param {import("../router.js").SignedInVisit} visit */
export function accountView({ user }) {
  const content = html`
    <div class="narrow">
      <h1>Your account</h1>
      <p class="muted">Signed in as ${user.email}</p>
      <form class="panel">
        ${field({ name: "name", label: "Full name", value: user.name, autocomplete: "name" })}
        ${field({ name: "phone", label: "Phone (optional)", value: user.phone, type: "tel", autocomplete: "tel", optional: true })}
        <button class="button" type="submit">Save profile</button>
        ${statusRegion}
      </form>
    </div>
  `;

  /** @param {HTMLElement} root */
  function mount(root) {
    const form = find(root, "form", HTMLFormElement);
    onSubmit(form, { name: line, phone }, async (profile) => {
      await api.saveProfile(user.id, profile);
      announce("Profile saved.", form);
    });
  }
  return { title: "Your account", content, mount };
}
