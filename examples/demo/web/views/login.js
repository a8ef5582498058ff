import { api } from "../api.js";
import { find, html } from "../dom.js";
import { field, onSubmit } from "../forms.js";
import { navigate } from "../router.js";
import { email, text } from "../rules.js";
import { announce, statusRegion } from "../status.js";

/** @type {import("../router.js").View} */
export function loginView({ query, user }) {
  const destination = withinShop(query.get("next"));
  if (user) return { redirect: destination };

  const content = html`
    <div class="narrow">
      <h1>Sign in</h1>
      <p class="muted">Sign in to check out and to see your orders.</p>
      <form class="panel">
        ${field({ name: "email", label: "Email", type: "email", autocomplete: "username" })}
        ${field({ name: "password", label: "Password", type: "password", autocomplete: "current-password" })}
        <button class="button wide" type="submit">Sign in</button>
        ${statusRegion}
      </form>
    </div>
  `;

  /** @param {HTMLElement} root */
  function mount(root) {
    onSubmit(find(root, "form", HTMLFormElement), { email, password: text(200) }, async (credentials) => {
      const session = await api.login(credentials);
      await navigate(destination, { replace: true });
      announce(`Signed in as ${session.user.name}.`);
    });
  }
  return { title: "Sign in", content, mount };
}

/**
 * Accepts only a plain path, so a crafted link cannot send a customer to another site.
 * @param {string | null} next
 */
function withinShop(next) {
  return next && /^(\/[\w-]+)+$/.test(next) ? next : "/";
}
