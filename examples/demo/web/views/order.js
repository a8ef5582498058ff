import { api } from "../api.js";
import { descriptions, linesTable, paymentName, statusPill, totals } from "../bill.js";
import { html } from "../dom.js";
import { isOn } from "../switches.js";

/** @type {import("../router.js").View} */
export async function orderView({ id }) {
  const order = await api.order(id);
  const justPlaced = Boolean(history.state?.justPlaced);
  const title = justPlaced ? "Order confirmation" : `Order #${order.id}`;
  const content = html`
    <h1>${title}</h1>
    <p>
      ${justPlaced ? `Thank you! Your order number is #${order.id}.` : `Placed by ${order.email}.`} ${statusPill(order)}
    </p>
    <div class="with-summary">
      <section class="panel">
        <h2>Items</h2>
        ${linesTable(order)} ${deliveryDetails(order)}
      </section>
      <section class="panel">
        <h2>Summary</h2>
        ${totals(order)}
        <a class="button secondary wide" href="/">Continue shopping</a>
      </section>
    </div>
  `;
  return { title, content };
}

/** @param {import("../api.js").Order} order */
function deliveryDetails({ address, payment }) {
  const [city, country] = isOn("swapped-address") ? [address.country, address.city] : [address.city, address.country];
  const pairs = [
    ["Name", address.name],
    ["Street", address.street],
    ["City", city],
    ["Postal code", address.postalCode],
    ["Country", country],
    ["Payment", paymentName(payment)],
  ];
  return html`<dl class="delivery">${descriptions(pairs)}</dl>`;
}
