//! The cart of a browser session.

use axum::{Json, extract::State};
use serde::Deserialize;

use super::{
    bugs::Bug,
    catalogue::{Catalogue, Product},
    error::{ApiError, ApiResult},
    extract::{Body, Id},
    pricing::{Bill, Coupon, Line},
    session::{SetCookie, Visitor},
    store::App,
    validate,
};

const MAX_QUANTITY: u32 = 20;

#[derive(Clone, Default)]
pub struct Cart {
    items: Vec<Item>,
    coupon: Option<Coupon>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Item {
    product_id: u32,
    quantity: u32,
}

impl Cart {
    pub fn item_count(&self) -> u32 {
        self.items.iter().map(|item| item.quantity).sum()
    }

    pub fn bill(&self, app: &App, catalogue: &Catalogue) -> ApiResult<Bill> {
        let lines = self.items.iter().map(|item| Ok(Line::new(catalogue.get(item.product_id)?, item.quantity)));
        let mut bill = Bill::new(lines.collect::<ApiResult<_>>()?, self.coupon);
        if app.has(Bug::UnfreeShipping) {
            bill.charge_free_shipping();
        }
        Ok(bill)
    }

    fn position(&self, product_id: u32) -> ApiResult<usize> {
        self.items.iter().position(|item| item.product_id == product_id).ok_or_else(|| ApiError::not_found("cart line"))
    }
}

fn order_limit(product: &Product) -> u32 {
    product.stock.min(MAX_QUANTITY)
}

/// Checks that one order may hold `quantity` of the product.
pub fn check_available(product: &Product, quantity: u32) -> ApiResult<()> {
    let limit = order_limit(product);
    match limit {
        0 => Err(ApiError::conflict(format!("{} is out of stock.", product.name))),
        _ if quantity > limit => Err(ApiError::conflict(format!("You can order up to {limit} of {}.", product.name))),
        _ => Ok(()),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuantityChange {
    quantity: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CouponCode {
    code: String,
}

type EditedCart = ApiResult<(Option<SetCookie>, Json<Bill>)>;

pub async fn show(State(app): State<App>, visitor: Visitor) -> ApiResult<Json<Bill>> {
    let store = app.store();
    store.sessions.cart(&visitor).bill(&app, &store.catalogue).map(Json)
}

pub async fn add_item(State(app): State<App>, visitor: Visitor, Body(item): Body<Item>) -> EditedCart {
    let least = if app.has(Bug::ZeroQuantity) { 0 } else { 1 };
    validate::within("quantity", item.quantity, least..=MAX_QUANTITY)?;
    edit(&app, &visitor, |cart, catalogue| {
        let product = catalogue.get(item.product_id)?;
        let quantity = match cart.items.iter_mut().find(|held| held.product_id == product.id) {
            Some(held) => {
                held.quantity += item.quantity;
                held.quantity
            }
            None => {
                cart.items.push(item.clone());
                item.quantity
            }
        };
        check_available(product, quantity)
    })
}

pub async fn set_quantity(
    State(app): State<App>,
    visitor: Visitor,
    Id(product_id): Id,
    Body(QuantityChange { quantity }): Body<QuantityChange>,
) -> EditedCart {
    validate::within("quantity", quantity, 1..=MAX_QUANTITY)?;
    edit(&app, &visitor, |cart, catalogue| {
        let position = cart.position(product_id)?;
        let product = catalogue.get(product_id)?;
        let held = &mut cart.items[position].quantity;
        *held = if app.has(Bug::AddingPatch) { (*held + quantity).min(order_limit(product)) } else { quantity };
        check_available(product, quantity)
    })
}

pub async fn remove_item(State(app): State<App>, visitor: Visitor, Id(product_id): Id) -> EditedCart {
    edit(&app, &visitor, |cart, _| {
        let position = cart.position(product_id)?;
        if !app.has(Bug::StickyLine) {
            cart.items.remove(position);
        }
        Ok(())
    })
}

pub async fn apply_coupon(State(app): State<App>, visitor: Visitor, Body(body): Body<CouponCode>) -> EditedCart {
    let coupon = Coupon::find(&body.code)
        .ok_or_else(|| ApiError::invalid("code", "That coupon code is not valid. Check it and try again."))?;
    edit(&app, &visitor, |cart, _| {
        let stacked_on = cart.coupon.filter(|_| app.has(Bug::StackingCoupon));
        cart.coupon = Some(stacked_on.map_or(coupon, |earlier| coupon.on_top_of(earlier)));
        Ok(())
    })
}

pub async fn remove_coupon(State(app): State<App>, visitor: Visitor) -> EditedCart {
    edit(&app, &visitor, |cart, _| {
        cart.coupon = None;
        Ok(())
    })
}

/// Applies `change` to a copy of the visitor's cart, so a rejected change leaves no trace.
fn edit(app: &App, visitor: &Visitor, change: impl FnOnce(&mut Cart, &Catalogue) -> ApiResult<()>) -> EditedCart {
    let mut store = app.store();
    let mut cart = store.sessions.cart(visitor);
    change(&mut cart, &store.catalogue)?;
    let bill = cart.bill(app, &store.catalogue)?;
    Ok((store.sessions.save_cart(visitor, cart), Json(bill)))
}
