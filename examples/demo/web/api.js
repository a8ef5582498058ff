/**
 * @typedef {{ id: number, email: string, name: string, phone: string, role: "customer" | "admin" }} User
 * @typedef {{ user: User | null, cartCount: number }} Session
 * @typedef {{ id: number, name: string, category: string, description: string, image: string, priceCents: number,
 *   stock: number }} Product
 * @typedef {{ productId: number, name: string, image: string, priceCents: number, quantity: number,
 *   totalCents: number }} Line
 * @typedef {{ items: Line[], itemCount: number, coupon: string | null, subtotalCents: number, shippingCents: number,
 *   discountCents: number, totalCents: number }} Bill
 * @typedef {{ method: string, last4?: string }} Payment
 * @typedef {Record<string, string>} Values
 * @typedef {Bill & { id: number, email: string, status: string, address: Values, payment: Payment }} Order
 */

export class ApiError extends Error {
  /**
   * @param {number} status 0 when the server could not be reached.
   * @param {{ message: string, field?: string }} details
   */
  constructor(status, { message, field }) {
    super(message);
    this.status = status;
    this.field = field;
  }
}

/**
 * A `catch` handler that passes one kind of failure off as a success.
 * @param {number} status
 */
export const ignoring = (status) => (/** @type {unknown} */ error) => {
  if (!(error instanceof ApiError && error.status === status)) throw error;
};

/** @type {Promise<unknown>} */
let lastWrite = Promise.resolve();

/**
 * Every request waits for the writes before it, so quick edits arrive in order and the next page sees them all.
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
function request(method, path, body) {
  const result = lastWrite.then(() => send(method, path, body));
  if (method !== "GET") lastWrite = Promise.allSettled([result]);
  return result;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
async function send(method, path, body) {
  const content = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response, data;
  try {
    // Keepalive lets a write finish even if the visitor leaves the page.
    response = await fetch(`/api${path}`, { method, keepalive: method !== "GET", ...content });
    const text = await response.text();
    data = text ? JSON.parse(text) : undefined;
  } catch {
    throw new ApiError(0, { message: "We could not reach the shop. Check your connection and try again." });
  }
  if (response.ok && !data?.error) return data;
  throw new ApiError(response.status, data?.error ?? { message: "Please try again in a moment." });
}

export const api = {
  /** @type {() => Promise<Session>} */
  session: () => request("GET", "/session"),
  /** @type {(credentials: Values) => Promise<{ user: User }>} */
  login: (credentials) => request("POST", "/login", credentials),
  /** @type {() => Promise<void>} */
  logout: () => request("POST", "/logout"),
  /** @type {(id: number, profile: Values) => Promise<User>} */
  saveProfile: (id, profile) => request("PATCH", `/users/${id}`, profile),

  /** @type {(search?: Values) => Promise<{ items: Product[], total: number }>} */
  products: (search) => request("GET", `/products?${new URLSearchParams({ ...search, perPage: "50" })}`),
  /** @type {(id: number) => Promise<Product>} */
  product: (id) => request("GET", `/products/${id}`),

  /** @type {() => Promise<Bill>} */
  cart: () => request("GET", "/cart"),
  /** @type {(productId: number, quantity: number) => Promise<Bill>} */
  addToCart: (productId, quantity) => request("POST", "/cart/items", { productId, quantity }),
  /** @type {(productId: number, quantity: number) => Promise<Bill>} */
  setQuantity: (productId, quantity) => request("PATCH", `/cart/items/${productId}`, { quantity }),
  /** @type {(productId: number) => Promise<Bill>} */
  removeFromCart: (productId) => request("DELETE", `/cart/items/${productId}`),
  /** @type {(code: string) => Promise<Bill>} */
  applyCoupon: (code) => request("POST", "/cart/coupon", { code }),
  /** @type {() => Promise<Bill>} */
  removeCoupon: () => request("DELETE", "/cart/coupon"),

  /** @type {() => Promise<{ items: Order[] }>} */
  orders: () => request("GET", "/orders"),
  /** @type {(id: number) => Promise<Order>} */
  order: (id) => request("GET", `/orders/${id}`),
  /** @type {(address: Values, payment: Values) => Promise<Order>} */
  placeOrder: (address, payment) => request("POST", "/orders", { address, payment }),

  /** @type {(message: Values) => Promise<{ id: number }>} */
  sendMessage: (message) => request("POST", "/messages", message),

  /** @type {() => Promise<{ items: Order[] }>} */
  allOrders: () => request("GET", "/admin/orders"),
  /** @type {(productId: number, stock: number) => Promise<Product>} */
  setStock: (productId, stock) => request("PATCH", `/admin/products/${productId}`, { stock }),
};
