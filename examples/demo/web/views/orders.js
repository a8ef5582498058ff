import { api } from "../api.js";
import { ordersTable } from "../bill.js";
import { html } from "../dom.js";
import { notice } from "./notices.js";

/** @type {import("../router.js").View} */
export async function ordersView() {
  const { items } = await api.orders();
  if (items.length === 0) return notice("Your orders", "You have not placed an order yet.");
  return {
    title: "Your orders",
    content: html`<h1>Your orders</h1>
      <div class="panel">${ordersTable(items)}</div>`,
  };
}
