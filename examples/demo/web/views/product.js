import { api } from "../api.js";
import { money } from "../bill.js";
import { find, html } from "../dom.js";
import { onSubmit } from "../forms.js";
import { showCartCount } from "../header.js";
import { CATEGORIES, orderLimit, productGrid } from "../products.js";
import { wholeNumber } from "../rules.js";
import { announce, statusRegion } from "../status.js";
import { isOn } from "../switches.js";

/** @typedef {import("../api.js").Product} Product */

/** @type {import("../router.js").View} */
export async function productView({ id }) {
  const product = await api.product(id);
  const { items: sameCategory } = await api.products({ category: product.category });
  const inStock = product.stock > 0;
  const content = html`
    <nav class="breadcrumb" aria-label="Breadcrumb">
      <a href="/">All products</a> /
      <a href="/?category=${product.category}">${CATEGORIES[product.category]}</a>
    </nav>
    <article class="product">
      <img src="${product.image}" alt="Illustration of the ${product.name}" width="400" height="300" />
      <div>
        <h1>${product.name}</h1>
        <p class="price">${price(product)}</p>
        <p>${product.description}</p>
        ${inStock ? purchaseForm(product) : html`<p><span class="pill sold-out">Out of stock</span></p>`}
      </div>
    </article>
    <h2>${isOn("typo") ? "Relatd" : "Related"} products</h2>
    ${productGrid(sameCategory.filter((other) => other.id !== id))}
  `;
  return { title: product.name, content, mount: inStock ? (root) => mount(root, product) : undefined };
}

/** @param {Product} product */
function price({ priceCents }) {
  if (!isOn("locale-nan")) return money(priceCents);
  const dollars = (priceCents / 100).toLocaleString(navigator.language, { minimumFractionDigits: 2 });
  return money(Number(dollars) * 100);
}

/** @param {Product} product */
function purchaseForm(product) {
  return html`
    <p><span class="pill">In stock</span></p>
    <form>
      <label for="quantity">Quantity</label>
      <div class="purchase">
        <div class="stepper">
          <button type="button" id="decrease" aria-label="Decrease quantity">−</button>
          <input
            id="quantity"
            name="quantity"
            type="number"
            value="1"
            min="1"
            max="${orderLimit(product)}"
            required
            aria-describedby="quantity-error"
          />
          <button type="button" id="increase" aria-label="Increase quantity">+</button>
        </div>
        <button class="button ${isOn("overlapping-buttons") ? "pulled-left" : ""}" type="submit">Add to cart</button>
      </div>
      <p class="field-error" id="quantity-error"></p>
      ${statusRegion}
    </form>
  `;
}

/**
 * @param {HTMLElement} root
 * @param {Product} product
 */
function mount(root, product) {
  const form = find(root, "form", HTMLFormElement);
  const limit = orderLimit(product);
  if (!isOn("dead-stepper")) mountStepper(form, limit);

  onSubmit(form, { quantity: wholeNumber(isOn("zero-quantity") ? 0 : 1, limit) }, async (values) => {
    const quantity = Number(values.quantity);
    const held = (await api.cart()).items.find((line) => line.productId === product.id)?.quantity ?? 0;
    if (held + quantity > limit) {
      announce(`You can order up to ${limit}, and your cart already has ${held}.`, form, "error");
      return;
    }
    const cart = await api.addToCart(product.id, quantity);
    showCartCount(cart.itemCount);
    if (isOn("false-error")) announce("Something went wrong.", form, "error");
    else announce(`Added. Your cart has ${held + quantity} × ${product.name}.`, form);
  });
}

/**
 * @param {HTMLFormElement} form
 * @param {number} limit
 */
function mountStepper(form, limit) {
  const input = find(form, "#quantity", HTMLInputElement);
  const decrease = find(form, "#decrease", HTMLButtonElement);
  const increase = find(form, "#increase", HTMLButtonElement);

  function disableAtLimits() {
    decrease.disabled = Number(input.value) <= 1;
    increase.disabled = Number(input.value) >= limit;
  }

  /**
   * @param {HTMLButtonElement} button
   * @param {number} change
   */
  function step(button, change) {
    input.valueAsNumber = Math.min(Math.max(Math.trunc(Number(input.value)) + change, 1), limit);
    input.dispatchEvent(new Event("input", { bubbles: true }));
    // A disabled button would drop the keyboard focus.
    if (button.disabled) input.focus();
  }

  decrease.addEventListener("click", () => step(decrease, -1));
  increase.addEventListener("click", () => step(increase, 1));
  input.addEventListener("input", disableAtLimits);
  disableAtLimits();
}
