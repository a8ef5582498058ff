import { api } from "../api.js";
import { money, productLink, totals } from "../bill.js";
import { fill, find, focusHeading, html } from "../dom.js";
import { field, onSubmit, setFieldError } from "../forms.js";
import { showCartCount } from "../header.js";
import { orderLimit } from "../products.js";
import { navigate } from "../router.js";
import { text, wholeNumber } from "../rules.js";
import { announce, announceFailure, statusRegion } from "../status.js";
import { isOn } from "../switches.js";
import { emptyCart } from "./notices.js";

/**
 * @typedef {import("../api.js").Bill} Bill
 * @typedef {import("../api.js").Line & { limit: number }} CartLine
 */

/** @type {import("../router.js").View} */
export async function cartView() {
  const [cart, { items: products }] = await Promise.all([api.cart(), api.products()]);
  if (cart.items.length === 0) return emptyCartPage();

  const limits = new Map(products.map((product) => [product.id, orderLimit(product)]));
  const lines = cart.items.map((line) => ({ ...line, limit: limits.get(line.productId) ?? 0 }));
  const content = html`
    <h1>Your cart</h1>
    <div class="with-summary">
      <section class="panel">
        <table aria-label="Cart">
          <thead>
            <tr>
              <th scope="col">Product</th>
              <th scope="col" class="number">Price</th>
              <th scope="col" class="number">Quantity</th>
              <th scope="col" class="number">Total</th>
              <th scope="col" class="number">Action</th>
            </tr>
          </thead>
          <tbody>
            ${lines.map(lineRow)}
          </tbody>
        </table>
        <p class="after-table"><a href="/">Continue shopping</a></p>
        ${statusRegion}
      </section>
      <section class="panel">
        <h2>Summary</h2>
        <div id="totals">${totals(cart)}</div>
        <div id="coupon"></div>
        <a class="button wide" href="/checkout">Proceed to checkout</a>
      </section>
    </div>
  `;

  /** @param {HTMLElement} root */
  function mount(root) {
    for (const line of lines) {
      mountQuantity(root, line);
      mountRemove(root, line);
    }
    showCoupon(root, cart.coupon);
  }
  return { title: "Your cart", content, mount };
}

function emptyCartPage() {
  return emptyCart(isOn("empty-cart-nan") ? html`<p>Total: ${money(NaN)}</p>` : "");
}

/** @param {number} cents */
function lineTotal(cents) {
  return isOn("zero-line-total") ? "$00.00" : money(cents);
}

/** @param {CartLine} line */
function lineRow(line) {
  const name = `quantity-${line.productId}`;
  return html`
    <tr id="line-${line.productId}">
      <td>
        ${productLink(line)}
        <p class="field-error" id="${name}-error"></p>
      </td>
      <td class="number" data-label="Price">${money(line.priceCents)}</td>
      <td class="number" data-label="Quantity">
        <input
          id="${name}"
          name="${name}"
          type="number"
          value="${line.quantity}"
          min="1"
          max="${Math.max(line.limit, 1)}"
          required
          aria-label="Quantity of ${line.name}"
          aria-describedby="${name}-error"
        />
      </td>
      <td class="number line-total" data-label="Total">${lineTotal(line.totalCents)}</td>
      <td class="number"><button class="text-button" type="button" aria-label="Remove ${line.name}">Remove</button></td>
    </tr>
  `;
}

/**
 * Updates the row in place: redrawing it would take the focus out of the field.
 * @param {HTMLElement} root
 * @param {CartLine} line
 */
function mountQuantity(root, line) {
  const row = find(root, `#line-${line.productId}`, HTMLElement);
  const input = find(row, "input", HTMLInputElement);
  const check = line.limit ? wholeNumber(1, line.limit) : () => "Out of stock. Remove it to continue.";
  let savedQuantity = line.quantity;
  let sentQuantity = line.quantity;

  /** @param {number} quantity */
  const showTotal = (quantity) => fill(find(row, ".line-total", HTMLElement), lineTotal(line.priceCents * quantity));

  /** @param {number} quantity */
  function revertTo(quantity) {
    input.valueAsNumber = sentQuantity = quantity;
    showTotal(quantity);
  }

  async function save() {
    const quantity = input.valueAsNumber;
    if (check(input.value) || quantity === sentQuantity) return;
    sentQuantity = quantity;
    try {
      showSummary(root, await api.setQuantity(line.productId, quantity));
      savedQuantity = quantity;
    } catch (error) {
      revertTo(savedQuantity);
      announceFailure(error, root);
    }
  }

  input.addEventListener("input", () => {
    const problem = check(input.value);
    setFieldError(row, input.name, problem);
    announce("", root);
    showTotal(problem ? sentQuantity : input.valueAsNumber);
  });
  input.addEventListener(isOn("total-on-blur") ? "blur" : "input", save);
  // Leaving an invalid entry in place would show a quantity that disagrees with the totals.
  input.addEventListener("blur", () => {
    if (!check(input.value) || check(String(sentQuantity))) return;
    revertTo(sentQuantity);
    // Swapping the message rather than clearing it keeps the page from moving under a click in progress.
    setFieldError(row, input.name, `Kept at ${sentQuantity}. Choose from 1 to ${line.limit}.`);
    input.removeAttribute("aria-invalid");
  });
  // Stock may have run low since the line was added.
  setFieldError(row, input.name, check(input.value));
}

/**
 * @param {HTMLElement} root
 * @param {CartLine} line
 */
function mountRemove(root, line) {
  const row = find(root, `#line-${line.productId}`, HTMLElement);
  const button = find(row, "button", HTMLButtonElement);
  button.addEventListener("click", async () => {
    button.disabled = true;
    try {
      const cart = await api.removeFromCart(line.productId);
      // Redrawing shows that the server kept the line; removing the row would hide it.
      if (isOn("sticky-line")) return await navigate(location.href);
      row.remove();
      showSummary(root, cart);
      if (cart.items.length === 0) fill(root, emptyCartPage().content);
      focusHeading(root);
      if (root.isConnected) announce(`Removed ${line.name} from your cart.`, root);
    } catch (error) {
      button.disabled = false;
      announceFailure(error, root);
    }
  });
}

/**
 * @param {HTMLElement} root
 * @param {Bill} cart
 */
function showSummary(root, cart) {
  showCartCount(cart.itemCount);
  const summary = root.querySelector("#totals");
  if (summary) fill(summary, totals(cart));
}

/**
 * Shows the form that applies a coupon, or the one that removes the applied coupon.
 * @param {HTMLElement} root
 * @param {string | null} coupon
 */
function showCoupon(root, coupon) {
  const area = find(root, "#coupon", HTMLElement);
  const applied = html`<form class="coupon-form" id="applied-coupon">
    <p><strong class="coupon">${coupon ?? ""}</strong></p>
    <button class="text-button" type="submit">Remove coupon</button>
  </form>`;
  const entry = html`<form class="coupon-form" id="new-coupon">
    ${field({ name: "code", label: "Coupon code" })}<button class="button secondary" type="submit">Apply</button>
  </form>`;
  fill(area, coupon ? html`${applied}${entry}` : entry);

  /**
   * @param {Promise<import("../api.js").Bill>} change
   * @param {string} message
   */
  const show = async (change, message) => {
    const cart = await change;
    // The last line may have been removed, or the page left, while the request was under way.
    if (!area.isConnected) return;
    showSummary(root, cart);
    showCoupon(root, cart.coupon);
    find(area, "input", HTMLElement).focus();
    announce(message, root);
  };
  const form = (/** @type {string} */ selector) => find(area, selector, HTMLFormElement);
  onSubmit(form("#new-coupon"), { code: text(40) }, ({ code }) => show(api.applyCoupon(code), "Coupon applied."));
  if (coupon) onSubmit(form("#applied-coupon"), {}, () => show(api.removeCoupon(), "Coupon removed."));
}
