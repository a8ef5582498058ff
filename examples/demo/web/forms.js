import { ApiError } from "./api.js";
import { find, html } from "./dom.js";
import { announce, announceFailure } from "./status.js";

/**
 * @typedef {import("./api.js").Values} Values
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {string} [value]
 * @property {string} [type] An input type, or "textarea".
 * @property {Values} [options] Labels by value; makes the field a select.
 * @property {string} [autocomplete]
 * @property {string} [hint]
 * @property {boolean} [optional]
 */

/** @param {Field} spec */
export function field(spec) {
  const { name, label, hint } = spec;
  return html`
    <div class="field">
      ${label ? html`<label for="${name}">${label}</label>` : ""} ${control(spec)}
      ${hint ? html`<p class="hint" id="${name}-hint">${hint}</p>` : ""}
      <p class="field-error" id="${name}-error"></p>
    </div>
  `;
}

/** @param {Field} spec */
function control({ name, value = "", type = "text", options, autocomplete = "off", hint, optional }) {
  const describedBy = hint ? `${name}-hint ${name}-error` : `${name}-error`;
  const attributes = html`id="${name}" name="${name}" autocomplete="${autocomplete}" aria-describedby="${describedBy}"
  ${optional ? "" : "required"}`;
  if (options) {
    const choices = Object.entries(options).map(
      ([key, label]) => html`<option value="${key}" ${key === value ? "selected" : ""}>${label}</option>`,
    );
    return html`<select ${attributes}>
      ${choices}
    </select>`;
  }
  if (type === "textarea") return html`<textarea ${attributes} rows="5">${value}</textarea>`;
  return html`<input ${attributes} type="${type}" value="${value}" />`;
}

/**
 * The values of a form's enabled controls, trimmed except for a password.
 * @param {HTMLFormElement} form
 * @returns {Values}
 */
export function valuesOf(form) {
  /** @type {Values} */
  const values = {};
  new FormData(form).forEach((value, name) => {
    values[name] = name === "password" ? String(value) : String(value).trim();
  });
  return values;
}

/**
 * Shows a problem beside the control called `name`, or clears it when `message` is empty.
 * @param {ParentNode} scope
 * @param {string} name
 * @param {string} message
 */
export function setFieldError(scope, name, message) {
  const control = find(scope, `[name="${name}"]`, HTMLElement);
  control.setAttribute("aria-invalid", String(message !== ""));
  find(scope, `#${control.id}-error`, HTMLElement).textContent = message;
}

/**
 * Calls `submit` once the form passes its rules, never twice at once, and shows what the server rejects.
 * @param {HTMLFormElement} form
 * @param {Record<string, import("./rules.js").Rule>} rules By control name. Disabled controls are skipped.
 * @param {(values: Values) => unknown} submit
 * @param {{ allowOverlap?: boolean }} [options] `allowOverlap` drops the guard against a double click.
 */
export function onSubmit(form, rules, submit, { allowOverlap = false } = {}) {
  let isBusy = false;
  form.noValidate = true;
  form.addEventListener("input", ({ target }) => {
    const name = target instanceof Element && target.getAttribute("name");
    if (name) setFieldError(form, name, "");
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isBusy && !allowOverlap) return;
    announce("", form);
    const values = valuesOf(form);
    for (const [name, value] of Object.entries(values)) setFieldError(form, name, rules[name](value));
    if (focusFirstProblem(form)) return;
    isBusy = true;
    try {
      await submit(values);
    } catch (error) {
      if (error instanceof ApiError && error.field && error.field in values) {
        setFieldError(form, error.field, error.message);
        focusFirstProblem(form);
      } else {
        announceFailure(error, form);
      }
    } finally {
      isBusy = false;
    }
  });
}

/**
 * @param {HTMLFormElement} form
 * @returns {boolean} Whether there was a problem.
 */
function focusFirstProblem(form) {
  const control = form.querySelector("[aria-invalid=true]:enabled");
  if (control instanceof HTMLElement) control.focus();
  return control !== null;
}
