// The parts that the cart, the checkout and the order pages share.

import { html } from "./dom.js";

/**
 * @typedef {import("./api.js").Bill} Bill
 * @typedef {import("./api.js").Order} Order
 * @typedef {import("./api.js").Values} Values
 */

/** @type {Values} */
export const PAYMENT_METHODS = { card: "Card", bank_transfer: "Bank transfer", cash_on_delivery: "Cash on delivery" };

/** @type {Values} */
const STATUSES = { processing: "Processing", delivered: "Delivered" };

const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

/** @param {number} cents */
export const money = (cents) => dollars.format(cents / 100);

/** @param {Order} order */
export const statusPill = ({ status }) => html`<span class="pill ${status}">${STATUSES[status]}</span>`;

/** @param {Bill} bill */
export function totals(bill) {
  const rows = [
    ["Subtotal", money(bill.subtotalCents)],
    ["Shipping", bill.shippingCents ? money(bill.shippingCents) : "Free"],
    ["Discount", bill.discountCents ? money(-bill.discountCents) : money(0)],
    ["Total", money(bill.totalCents)],
  ];
  return html`<dl class="totals">${descriptions(rows)}</dl>`;
}

/** @param {string[][]} pairs The labels and values of a `<dl>`. */
export function descriptions(pairs) {
  return pairs.map(
    ([label, value]) =>
      html`<div>
        <dt>${label}</dt>
        <dd>${value}</dd>
      </div>`,
  );
}

/** @param {import("./api.js").Line} line */
export function productLink({ productId, image, name }) {
  return html`<a class="product-link" href="/products/${productId}"
    ><img src="${image}" alt="" width="56" height="56" />${name}</a
  >`;
}

/** @param {Bill} bill */
export function linesTable(bill) {
  const rows = bill.items.map(
    (line) => html`
      <tr>
        <td>${productLink(line)}</td>
        <td class="number" data-label="Price">${money(line.priceCents)}</td>
        <td class="number" data-label="Quantity">${line.quantity}</td>
        <td class="number" data-label="Total">${money(line.totalCents)}</td>
      </tr>
    `,
  );
  return html`
    <table aria-label="Items">
      <thead>
        <tr>
          <th scope="col">Product</th>
          <th scope="col" class="number">Price</th>
          <th scope="col" class="number">Quantity</th>
          <th scope="col" class="number">Total</th>
        </tr>
      </thead>
      <tbody>
        ${rows}
      </tbody>
    </table>
  `;
}

/** @param {import("./api.js").Payment} payment */
export const paymentName = ({ method, last4 }) => (last4 ? `Card ending in ${last4}` : PAYMENT_METHODS[method]);

/**
 * @param {Order[]} orders
 * @param {{ showCustomer?: boolean }} [options]
 */
export function ordersTable(orders, { showCustomer = false } = {}) {
  const rows = orders.map(
    (order) => html`
      <tr>
        <td><a href="/orders/${order.id}">Order #${order.id}</a></td>
        ${showCustomer ? html`<td data-label="Customer">${order.email}</td>` : ""}
        <td data-label="Status">${statusPill(order)}</td>
        <td class="number" data-label="Items">${order.itemCount}</td>
        <td class="number" data-label="Total">${money(order.totalCents)}</td>
      </tr>
    `,
  );
  return html`
    <table aria-label="Orders">
      <thead>
        <tr>
          <th scope="col">Order</th>
          ${showCustomer ? html`<th scope="col">Customer</th>` : ""}
          <th scope="col">Status</th>
          <th scope="col" class="number">Items</th>
          <th scope="col" class="number">Total</th>
        </tr>
      </thead>
      <tbody>
        ${rows}
      </tbody>
    </table>
  `;
}
