import { api } from "../api.js";
import { ordersTable } from "../bill.js";
import { find, html } from "../dom.js";
import { onSubmit } from "../forms.js";
import { wholeNumber } from "../rules.js";
import { announce, statusRegion } from "../status.js";

const MAX_STOCK = 9999;

/** @type {import("../router.js").View} */
export async function adminView() {
  const [{ items: orders }, { items: products }] = await Promise.all([api.allOrders(), api.products()]);
  const content = html`
    <h1>Shop admin</h1>
    <section class="panel">
      <h2>All orders</h2>
      ${ordersTable(orders, { showCustomer: true })}
    </section>
    <section class="panel">
      <h2>Stock</h2>
      <div class="stock-grid">${products.map(stockForm)}</div>
    </section>
  `;

  /** @param {HTMLElement} root */
  function mount(root) {
    for (const { id } of products) {
      const form = find(root, `#stock-form-${id}`, HTMLFormElement);
      onSubmit(form, { stock: wholeNumber(0, MAX_STOCK) }, async ({ stock }) => {
        const saved = await api.setStock(id, Number(stock));
        announce(`Saved: ${saved.stock} in stock.`, form);
      });
    }
  }
  return { title: "Shop admin", content, mount };
}

/** @param {import("../api.js").Product} product */
function stockForm({ id, name, image, stock }) {
  return html`
    <form id="stock-form-${id}">
      <div class="stock-row">
        <img src="${image}" alt="" width="72" height="72" />
        <div>
          <label for="stock-${id}">${name} stock</label>
          <input
            id="stock-${id}"
            name="stock"
            type="number"
            value="${stock}"
            min="0"
            max="${MAX_STOCK}"
            required
            aria-describedby="stock-${id}-error"
          />
          <button class="button secondary" type="submit" aria-label="Save ${name} stock">Save</button>
        </div>
      </div>
      <p class="field-error" id="stock-${id}-error"></p>
      ${statusRegion}
    </form>
  `;
}
