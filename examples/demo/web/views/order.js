import { api } from "../api.js";
import { deliveryDetails, linesTable, statusPill, totals } from "../bill.js";
import { html } from "../dom.js";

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
        ${linesTable(order)} ${deliveryDetails(order.address, order.payment)}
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
