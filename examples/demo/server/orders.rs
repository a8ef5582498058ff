//! Placed orders, and who may read them.

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    accounts::{Account, CUSTOMER, OTHER_CUSTOMER, User},
    catalogue::Catalogue,
    error::{ApiError, ApiResult},
    extract::Id,
    pricing::{Bill, Line},
    session::SignedIn,
    store::{App, Store},
};

pub const FIRST_ORDER_ID: u32 = 1001;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Order {
    pub id: u32,
    pub user_id: u32,
    pub email: &'static str,
    pub status: Status,
    pub address: Address,
    pub payment: Payment,
    #[serde(flatten)]
    pub bill: Bill,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Processing,
    Delivered,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Address {
    pub name: String,
    pub street: String,
    pub city: String,
    pub postal_code: String,
    pub country: String,
}

/// What an order keeps of its payment: never the full card number.
#[derive(Clone, Serialize)]
#[serde(tag = "method", rename_all = "snake_case")]
pub enum Payment {
    Card { last4: String },
    BankTransfer,
    CashOnDelivery,
}

/// One delivered order for each customer.
pub fn seed(catalogue: &Catalogue) -> Vec<Order> {
    let line = |id, quantity| Line::new(catalogue.get(id).expect("seeded orders hold seeded products"), quantity);
    let order = |id, account: Account, street: &str, lines| Order {
        id,
        user_id: account.id,
        email: account.username,
        status: Status::Delivered,
        address: Address {
            name: account.name.into(),
            street: street.into(),
            city: "Sampletown".into(),
            postal_code: "12345".into(),
            country: "United States".into(),
        },
        payment: Payment::BankTransfer,
        bill: Bill::new(lines, None),
    };
    vec![
        order(FIRST_ORDER_ID, CUSTOMER, "1 Example Street", vec![line(2, 2), line(3, 1)]),
        order(FIRST_ORDER_ID + 1, OTHER_CUSTOMER, "2 Example Avenue", vec![line(1, 1), line(6, 1)]),
    ]
}

/// Another customer's order is "not found" rather than "forbidden", which would confirm that it exists.
pub fn find<'a>(store: &'a Store, viewer: &User, id: u32) -> ApiResult<&'a Order> {
    let order = store.orders.iter().find(|order| order.id == id && viewer.may_access(order.user_id));
    order.ok_or_else(|| ApiError::not_found("order"))
}

pub async fn list(State(app): State<App>, SignedIn(user): SignedIn) -> Json<Value> {
    let store = app.store();
    let newest_first: Vec<_> = store.orders.iter().rev().filter(|order| order.user_id == user.id).collect();
    Json(json!({ "items": newest_first }))
}

pub async fn show(State(app): State<App>, SignedIn(user): SignedIn, Id(id): Id) -> ApiResult<Json<Order>> {
    Ok(Json(find(&app.store(), &user, id)?.clone()))
}
