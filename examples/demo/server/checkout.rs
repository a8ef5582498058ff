//! Turning a cart into an order.

use axum::{
    Json,
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
};
use serde::Deserialize;

use super::{
    bugs::Bug,
    cart::{self, Cart},
    catalogue::Catalogue,
    error::{ApiError, ApiResult},
    extract::Body,
    orders::{Address, FIRST_ORDER_ID, Order, Payment, Status},
    pricing::Line,
    session::{SignedIn, Visitor},
    store::App,
    validate,
};

const COUNTRIES: [&str; 5] = ["Australia", "Canada", "Germany", "United Kingdom", "United States"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewOrder {
    address: Address,
    payment: PaymentDetails,
}

/// The empty braces matter: serde lets a unit variant ignore unknown fields.
#[derive(Deserialize)]
#[serde(tag = "method", deny_unknown_fields, rename_all = "snake_case")]
enum PaymentDetails {
    Card { number: String, expiry: String, cvc: String },
    BankTransfer {},
    CashOnDelivery {},
}

pub async fn place_order(
    State(app): State<App>,
    SignedIn(user): SignedIn,
    visitor: Visitor,
    Body(request): Body<NewOrder>,
) -> ApiResult<impl IntoResponse> {
    let address = checked_address(request.address)?;
    let payment = checked_payment(request.payment)?;
    let mut store = app.store();
    let bill = store.sessions.cart(&visitor).bill(&app, &store.catalogue)?;
    if bill.items.is_empty() {
        return Err(ApiError::conflict("Your cart is empty."));
    }
    take_from_stock(&mut store.catalogue, &bill.items)?;
    if !app.has(Bug::ReorderOnBack) {
        store.sessions.save_cart(&visitor, Cart::default());
    }

    let id = store.orders.last().map_or(FIRST_ORDER_ID, |order| order.id + 1);
    let order = Order { id, user_id: user.id, email: user.email, status: Status::Processing, address, payment, bill };
    store.orders.push(order.clone());
    Ok((StatusCode::CREATED, [(header::LOCATION, format!("/api/orders/{id}"))], Json(order)))
}

/// Takes all of the lines or none of them.
fn take_from_stock(catalogue: &mut Catalogue, lines: &[Line]) -> ApiResult<()> {
    for line in lines {
        cart::check_available(catalogue.get(line.product_id)?, line.quantity)?;
    }
    for line in lines {
        catalogue.get_mut(line.product_id)?.stock -= line.quantity;
    }
    Ok(())
}

fn checked_address(address: Address) -> ApiResult<Address> {
    if !COUNTRIES.contains(&address.country.as_str()) {
        return Err(ApiError::invalid("country", format!("We ship to {}.", COUNTRIES.join(", "))));
    }
    Ok(Address {
        name: validate::line("name", &address.name)?,
        street: validate::line("street", &address.street)?,
        city: validate::line("city", &address.city)?,
        postal_code: validate::postal_code(&address.postal_code)?,
        country: address.country,
    })
}

fn checked_payment(details: PaymentDetails) -> ApiResult<Payment> {
    match details {
        PaymentDetails::Card { number, expiry, cvc } => {
            validate::card_number(&number)?;
            validate::card_expiry(&expiry)?;
            validate::card_code(&cvc)?;
            Ok(Payment::Card { last4: number[number.len() - 4..].into() })
        }
        PaymentDetails::BankTransfer {} => Ok(Payment::BankTransfer),
        PaymentDetails::CashOnDelivery {} => Ok(Payment::CashOnDelivery),
    }
}
