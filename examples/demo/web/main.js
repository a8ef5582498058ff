import { api } from "./api.js";
import { find } from "./dom.js";
import { onSignOut } from "./header.js";
import { adminOnly, navigate, signedIn, startRouter } from "./router.js";
import { announce, announceFailure } from "./status.js";
import { isOn } from "./switches.js";
import { aboutView } from "./views/about.js";
import { accountView } from "./views/account.js";
import { adminView } from "./views/admin.js";
import { cartView } from "./views/cart.js";
import { catalogueView } from "./views/catalogue.js";
import { checkoutView } from "./views/checkout.js";
import { contactView } from "./views/contact.js";
import { helpView } from "./views/help.js";
import { loginView } from "./views/login.js";
import { orderView } from "./views/order.js";
import { ordersView } from "./views/orders.js";
import { productView } from "./views/product.js";

if (isOn("wrong-link")) find(document, 'footer [href="/help"]', HTMLAnchorElement).href = "/contact";

onSignOut(async () => {
  try {
    await api.logout();
    await navigate("/");
    announce("You are signed out.");
  } catch (error) {
    announceFailure(error);
  }
});

// The counterpart of the routes in `server/pages.rs`.
startRouter([
  [/^\/$/, catalogueView],
  [/^\/products\/(\d+)$/, productView],
  [/^\/cart$/, cartView],
  [/^\/checkout$/, signedIn(checkoutView)],
  [/^\/orders$/, signedIn(ordersView)],
  [/^\/orders\/(\d+)$/, isOn("open-order") ? orderView : signedIn(orderView)],
  [/^\/account$/, signedIn(accountView)],
  [/^\/admin$/, adminOnly(adminView)],
  [/^\/login$/, loginView],
  [/^\/about$/, aboutView],
  [/^\/help$/, helpView],
  [/^\/contact$/, contactView],
]);
