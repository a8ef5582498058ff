import { api } from "../api.js";
import { fill, find, html } from "../dom.js";
import { field, valuesOf } from "../forms.js";
import { CATEGORIES, productGrid } from "../products.js";
import { announce, announceFailure } from "../status.js";
import { isOn } from "../switches.js";

/** @typedef {import("../api.js").Values} Values */

const CATEGORY_OPTIONS = { "": "All categories", ...CATEGORIES };
const SORT_OPTIONS = {
  "": "Featured",
  name: "Name",
  price_asc: "Price: low to high",
  price_desc: "Price: high to low",
};

const hero = html`
  <section class="hero">
    <div>
      <h1>Good things for small spaces</h1>
      <p>Simple, lasting goods for the desk, home and kitchen, shipped free on orders of $100 or more.</p>
      <p>Take 10% off with code <strong class="coupon">WELCOME10</strong></p>
    </div>
    <img
      src="/assets/images/shelf.svg"
      alt="A shelf with books, a plant and a mug under a lamp"
      width="420"
      height="240"
    />
  </section>
`;

/** @type {import("../router.js").View} */
export async function catalogueView({ query }) {
  const search = withoutBlanks({
    q: query.get("q") ?? "",
    category: knownOption(query.get("category"), CATEGORY_OPTIONS),
    sort: knownOption(query.get("sort"), SORT_OPTIONS),
  });
  const { items } = await api.products(search);
  const content = html`
    ${hero}
    <h2>Products</h2>
    <form class="filters" role="search">
      ${field({ name: "q", label: isOn("unlabelled-search") ? "" : "Search", type: "search", value: search.q, optional: true })}
      ${field({ name: "category", label: "Category", options: CATEGORY_OPTIONS, value: search.category, optional: true })}
      ${field({ name: "sort", label: "Sort by", options: SORT_OPTIONS, value: search.sort, optional: true })}
    </form>
    <div id="results">${results(items)}</div>
  `;
  return { title: "Shop", content, mount };
}

/** @param {import("../api.js").Product[]} products */
function results(products) {
  if (products.length === 0) {
    return html`<p class="panel muted">No products match your search. Try another word or category.</p>`;
  }
  const count = products.length + (isOn("wrong-count") ? 1 : 0);
  return html`
    <p class="muted">${count} ${count === 1 ? "product" : "products"}</p>
    ${productGrid(isOn("wrong-price") ? products.map(withStalePrice) : products)}
  `;
}

/**
 * The first product is still the dearest at this price, so sorting by price still looks right.
 * @param {import("../api.js").Product} product
 */
function withStalePrice(product) {
  return product.id === 1 ? { ...product, priceCents: 5800 } : product;
}

/** @param {HTMLElement} root */
function mount(root) {
  const form = find(root, "form", HTMLFormElement);
  find(form, "#q", HTMLInputElement).maxLength = 80;
  let latestQuery = location.search.slice(1);

  async function refresh() {
    const search = withoutBlanks(valuesOf(form));
    const query = new URLSearchParams(search).toString();
    if (query === latestQuery) return;
    latestQuery = query;
    history.replaceState(null, "", query ? `/?${query}` : "/");
    try {
      const { items } = await api.products(search);
      if (query !== latestQuery) return;
      fill(find(root, "#results", HTMLElement), results(items));
      announce("");
    } catch (error) {
      announceFailure(error);
    }
  }

  form.addEventListener("input", refresh);
  form.addEventListener("change", refresh);
  form.addEventListener("submit", (event) => event.preventDefault());
}

/**
 * @param {string | null} value
 * @param {Values} options
 */
function knownOption(value, options) {
  return value && Object.hasOwn(options, value) ? value : "";
}

/** @param {Values} values */
function withoutBlanks(values) {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== ""));
}
