// The parts that the catalogue, the product page and the cart share.

import { money } from "./bill.js";
import { html } from "./dom.js";

/** @typedef {import("./api.js").Product} Product */

/** @type {import("./api.js").Values} */
export const CATEGORIES = { desk: "Desk", home: "Home", kitchen: "Kitchen" };

const MAX_QUANTITY = 20;

/**
 * How many of a product one order may hold.
 * @param {Product} product
 */
export const orderLimit = (product) => Math.min(product.stock, MAX_QUANTITY);

/** @param {Product[]} products */
export const productGrid = (products) =>
  html`<ul class="product-grid">
    ${products.map(card)}
  </ul>`;

/** @param {Product} product */
function card(product) {
  return html`
    <li class="card">
      <a href="/products/${product.id}">
        <img src="${product.image}" alt="" width="400" height="300" />
        <h3>${product.name}</h3>
      </a>
      <p>
        <span class="price">${money(product.priceCents)}</span>
        ${product.stock ? html`<span class="muted">${CATEGORIES[product.category]}</span>` : html`<span class="pill sold-out">Out of stock</span>`}
      </p>
    </li>
  `;
}
