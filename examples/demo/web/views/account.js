import { api, ignoring } from "../api.js";
import { fill, find, html, Markup } from "../dom.js";
import { field, onSubmit } from "../forms.js";
import { line, phone } from "../rules.js";
import { announce, statusRegion } from "../status.js";
import { isOn } from "../switches.js";

/** @param {import("../router.js").SignedInVisit} visit */
export function accountView({ user }) {
  const content = html`
    <div class="narrow">
      <h1>Your account</h1>
      <p id="greeting">${greeting(user.name)}</p>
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
      const request = api.saveProfile(user.id, profile);
      await (isOn("expired-save") ? request.catch(ignoring(401)) : request);
      fill(find(root, "#greeting", HTMLElement), greeting(profile.name));
      announce("Profile saved.", form);
    });
  }
  return { title: "Your account", content, mount };
}

/** @param {string} name */
function greeting(name) {
  return html`Hello, ${isOn("markup-name") ? new Markup(name) : name}`;
}
