import { html } from "../dom.js";
import { isOn } from "../switches.js";

const cartLink = html`<a href="${isOn("dead-help-link") ? "/basket" : "/cart"}">your cart</a>`;

const QUESTIONS = [
  ["How much is shipping?", "Shipping is $6.50, or free when your subtotal is $100 or more before any discount."],
  ["How do I use a coupon?", html`Enter its code in ${cartLink}. WELCOME10 takes 10% off the subtotal.`],
  ["How can I pay?", "By card, by bank transfer or in cash on delivery. Use a test card: nothing is ever charged."],
  ["How many can I order?", "Up to 20 of each product in one order, while stock lasts."],
  ["Where can I see my orders?", "Sign in, then choose Orders at the top of any page."],
];

/** @type {import("../router.js").View} */
export function helpView() {
  const answers = QUESTIONS.map(
    ([question, answer]) =>
      html`<details>
        <summary>${question}</summary>
        <p>${answer}</p>
      </details>`,
  );
  const content = html`
    <div class="narrow">
      <h1>Help</h1>
      <div class="panel">${answers}</div>
      <p>Is your question missing? <a href="/contact">Contact us</a>.</p>
    </div>
  `;
  return { title: "Help", content };
}
