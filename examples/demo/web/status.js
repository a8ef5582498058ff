import { ApiError } from "./api.js";
import { html } from "./dom.js";

/** A message area in the flow of a form, where it is seen beside the control that caused it and covers nothing. */
export const statusRegion = html`<p class="status" role="status"></p>`;

/**
 * Shows a message in the status region within `scope`, or else in the one at the top of the page.
 * @param {string} message
 * @param {ParentNode} [scope]
 * @param {"success" | "error"} [tone]
 */
export function announce(message, scope, tone = "success") {
  const region = scope?.querySelector("[role=status]") ?? document.querySelector("#page-status");
  if (!region) return;
  region.textContent = message;
  region.className = `status ${tone}`;
}

/**
 * Shows why a request failed. Any other error is a programming mistake and is left to surface.
 * @param {unknown} error
 * @param {ParentNode} [scope]
 */
export function announceFailure(error, scope) {
  if (!(error instanceof ApiError)) throw error;
  announce(error.message, scope, "error");
}
