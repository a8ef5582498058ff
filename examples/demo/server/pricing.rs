//! The arithmetic of carts and orders, in integer cents.

use serde::Serialize;

use super::catalogue::Product;

const SHIPPING_CENTS: u32 = 650;
/// Compared with the subtotal before any discount, so a coupon never makes shipping dearer.
const FREE_SHIPPING_FROM_CENTS: u32 = 10_000;
const COUPONS: [Coupon; 1] = [Coupon { code: "WELCOME10", percent_off: 10 }];

#[derive(Clone, Copy)]
pub struct Coupon {
    code: &'static str,
    percent_off: u32,
}

impl Coupon {
    pub fn find(code: &str) -> Option<Coupon> {
        COUPONS.into_iter().find(|coupon| coupon.code.eq_ignore_ascii_case(code.trim()))
    }

    pub fn on_top_of(self, earlier: Coupon) -> Coupon {
        Coupon { percent_off: (self.percent_off + earlier.percent_off).min(100), ..self }
    }

    /// Rounds half a cent up, in the customer's favour.
    fn discount_on(self, cents: u32) -> u32 {
        (cents * self.percent_off + 50) / 100
    }
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub product_id: u32,
    name: String,
    image: String,
    price_cents: u32,
    pub quantity: u32,
    total_cents: u32,
}

impl Line {
    pub fn new(product: &Product, quantity: u32) -> Self {
        Line {
            product_id: product.id,
            name: product.name.clone(),
            image: product.image.clone(),
            price_cents: product.price_cents,
            quantity,
            total_cents: product.price_cents * quantity,
        }
    }
}

/// Priced lines with their totals: the whole of a cart, and the core of an order.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Bill {
    pub items: Vec<Line>,
    item_count: u32,
    coupon: Option<&'static str>,
    subtotal_cents: u32,
    shipping_cents: u32,
    discount_cents: u32,
    total_cents: u32,
}

impl Bill {
    pub fn new(items: Vec<Line>, coupon: Option<Coupon>) -> Self {
        let subtotal_cents = items.iter().map(|line| line.total_cents).sum();
        let ships_free = items.is_empty() || subtotal_cents >= FREE_SHIPPING_FROM_CENTS;
        let shipping_cents = if ships_free { 0 } else { SHIPPING_CENTS };
        let discount_cents = coupon.map_or(0, |coupon| coupon.discount_on(subtotal_cents));
        Bill {
            item_count: items.iter().map(|line| line.quantity).sum(),
            items,
            coupon: coupon.map(|coupon| coupon.code),
            subtotal_cents,
            shipping_cents,
            discount_cents,
            total_cents: subtotal_cents + shipping_cents - discount_cents,
        }
    }

    /// Adds to the total the shipping that the bill shows as free.
    pub fn charge_free_shipping(&mut self) {
        if self.subtotal_cents >= FREE_SHIPPING_FROM_CENTS {
            self.total_cents += SHIPPING_CENTS;
        }
    }
}
