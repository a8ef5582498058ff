import { api } from "../api.js";
import { linesTable, PAYMENT_METHODS, paymentName, totals } from "../bill.js";
import { fill, find, focusHeading, html } from "../dom.js";
import { field, onSubmit, valuesOf } from "../forms.js";
import { navigate } from "../router.js";
import * as rules from "../rules.js";
import { announce, statusRegion } from "../status.js";
import { isOn } from "../switches.js";
import { emptyCart } from "./notices.js";

/**
 * @typedef {import("../api.js").Values} Values
 * @typedef {{ cart: import("../api.js").Bill, address: Values, payment: Values }} Draft
 * @typedef {object} Step
 * @property {string} title
 * @property {string} action The label of the button that leaves the step.
 * @property {(draft: Draft) => import("../dom.js").Markup} content
 * @property {Record<string, rules.Rule>} rules
 * @property {"address" | "payment"} [saveAs] Where the draft keeps what was entered.
 * @property {(form: HTMLFormElement) => void} [mount]
 */

const COUNTRIES = ["Australia", "Canada", "Germany", "United Kingdom", "United States"];
const COUNTRY_OPTIONS = Object.fromEntries(COUNTRIES.map((country) => [country, country]));
const PAYMENT_OPTIONS = { "": "Choose a method", ...PAYMENT_METHODS };
const TEST_CARD_HINT = "Use a test card such as 4242 4242 4242 4242.";

/** @type {(rule: rules.Rule) => rules.Rule} */
const addressRule = (rule) => (value) => (isOn("skippable-address") && value === "" ? "" : rule(value));

/** @type {Step[]} */
const STEPS = [
  {
    title: "Shipping address",
    action: "Continue to payment",
    content: addressFields,
    rules: {
      name: addressRule(rules.line),
      street: addressRule(rules.line),
      city: addressRule(rules.line),
      postalCode: addressRule(rules.postalCode),
      country: rules.required,
    },
    saveAs: "address",
  },
  {
    title: "Payment method",
    action: "Continue to review",
    content: paymentFields,
    rules: { method: rules.required, number: rules.cardNumber, expiry: rules.cardExpiry, cvc: rules.cardCode },
    saveAs: "payment",
    mount: toggleCardFields,
  },
  { title: "Review", action: "Place order", content: review, rules: {} },
];

/** @param {import("../router.js").SignedInVisit} visit */
export async function checkoutView({ user }) {
  const cart = await api.cart();
  if (cart.items.length === 0) return emptyCart();

  const submitted = history.state?.submitted;
  const draft = { cart, address: { name: user.name, country: "United States" }, payment: {}, ...submitted };
  const content = html`<h1>Checkout</h1>
    <div id="step"></div>`;
  /** @param {HTMLElement} root */
  const mount = (root) => showStep(find(root, "#step", HTMLElement), draft, submitted ? STEPS.length - 1 : 0);
  return { title: "Checkout", content, mount };
}

/**
 * @param {HTMLElement} area
 * @param {Draft} draft
 * @param {number} index
 */
function showStep(area, draft, index) {
  const step = STEPS[index];
  fill(area, stepLayout(draft, index));
  const form = find(area, "form", HTMLFormElement);
  step.mount?.(form);

  /** @param {number} target */
  function goTo(target) {
    if (step.saveAs) draft[step.saveAs] = valuesOf(form);
    showStep(area, draft, target);
    announce("");
    focusHeading(area);
    scrollTo(0, 0);
  }
  form.querySelector("#back")?.addEventListener("click", () => goTo(index - 1));
  onSubmit(form, step.rules, () => (index < STEPS.length - 1 ? goTo(index + 1) : placeOrder(draft)));
}

/**
 * @param {Draft} draft
 * @param {number} index
 */
function stepLayout(draft, index) {
  const step = STEPS[index];
  const progress = STEPS.map(
    (other) => html`<li ${other === step ? html`aria-current="step"` : ""}>${other.title}</li>`,
  );
  const back =
    index === 0
      ? html`<a class="button secondary" href="/cart">Back to cart</a>`
      : html`<button class="button secondary" type="button" id="back">Back</button>`;
  return html`
    <ol class="progress" aria-label="Checkout steps">
      ${progress}
    </ol>
    <div class="with-summary">
      <form class="panel">
        <h2>${step.title}</h2>
        ${step.content(draft)}
        <div class="actions">${back}<button class="button" type="submit">${step.action}</button></div>
        ${statusRegion}
      </form>
      <section class="panel">
        <h2>Summary</h2>
        ${totals(draft.cart)}
      </section>
    </div>
  `;
}

/** @param {Draft} draft */
function addressFields({ address }) {
  return html`
    ${field({ name: "name", label: "Full name", value: address.name, autocomplete: "name" })}
    ${field({ name: "street", label: "Street address", value: address.street, autocomplete: "address-line1" })}
    <div class="field-pair">
      ${field({ name: "city", label: "City", value: address.city, autocomplete: "address-level2" })}
      ${field({ name: "postalCode", label: "Postal code", value: address.postalCode, autocomplete: "postal-code" })}
    </div>
    ${field({ name: "country", label: "Country", value: address.country, options: COUNTRY_OPTIONS, autocomplete: "country-name" })}
  `;
}

/** @param {Draft} draft */
function paymentFields({ payment }) {
  return html`
    ${field({ name: "method", label: "Payment method", value: payment.method, options: PAYMENT_OPTIONS })}
    <fieldset aria-label="Card details">
      ${field({ name: "number", label: "Card number", value: payment.number, autocomplete: "cc-number", hint: TEST_CARD_HINT })}
      <div class="field-pair">
        ${field({ name: "expiry", label: "Expiry date (MM/YY)", value: payment.expiry, autocomplete: "cc-exp" })}
        ${field({ name: "cvc", label: "Security code (CVC)", value: payment.cvc, autocomplete: "cc-csc" })}
      </div>
    </fieldset>
  `;
}

/** @param {HTMLFormElement} form */
function toggleCardFields(form) {
  const method = find(form, "#method", HTMLSelectElement);
  const cardFields = find(form, "fieldset", HTMLFieldSetElement);
  // Disabling as well as hiding keeps the card fields out of validation and out of the order.
  const update = () => (cardFields.hidden = cardFields.disabled = method.value !== "card");
  method.addEventListener("change", update);
  update();
}

/** @param {Draft} draft */
function review({ cart, address, payment }) {
  const last4 = payment.number && rules.withoutSeparators(payment.number).slice(-4);
  return html`${linesTable(cart)}${deliveryDetails(address, { method: payment.method, last4 })}`;
}

/**
 * @param {Values} address
 * @param {import("../api.js").Payment} payment
 */
function deliveryDetails({ name, street, city, postalCode, country }, payment) {
  return html`
    <dl class="delivery">
      <div>
        <dt>Ship to</dt>
        <dd>${name}<br />${street}<br />${city} ${postalCode}<br />${country}</dd>
      </div>
      <div>
        <dt>Payment</dt>
        <dd>${paymentName(payment)}</dd>
      </div>
    </dl>
  `;
}

/** @param {Draft} draft */
async function placeOrder({ address, payment }) {
  const details = payment.number ? { ...payment, number: rules.withoutSeparators(payment.number) } : payment;
  const order = await api.placeOrder(address, details);
  const staysInHistory = isOn("reorder-on-back");
  if (staysInHistory) history.replaceState({ submitted: { address, payment } }, "");
  await navigate(`/orders/${order.id}`, { replace: !staysInHistory, state: { justPlaced: true } });
}
