import { api } from "../api.js";
import { ordersTable } from "../bill.js";
import { html } from "../dom.js";
import { isOn } from "../switches.js";
import { notice } from "./notices.js";

/** @type {import("../router.js").View} */
export async function ordersView() {
  const { items } = await api.orders();
  if (items.length === 0) return notice("Your orders", "You have not placed an order yet.");
  const orders = isOn("undefined-text")
    ? items.map((order) => ({ ...order, status: order.status.toUpperCase() }))
    : items;
  return {
    title: "Your orders",
    content: html`<h1>Your orders</h1>
      <div class="panel">${ordersTable(orders)}</div>`,
  };
}
