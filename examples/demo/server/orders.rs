//! Placed orders, and who may read them.

use axum::{
    Json,
    extract::{FromRequestParts, State},
    http::{StatusCode, request::Parts},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    accounts::{Account, CUSTOMER, OTHER_CUSTOMER, User},
    bugs::Bug,
    catalogue::Catalogue,
    error::{ApiError, ApiResult},
    extract::Id,
    pricing::{Bill, Line},
    session::SignedIn,
    store::App,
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

/// A caller who may ask for an order: a signed-in one, unless a bug lets a visitor in.
pub struct Reader(Option<User>);

impl FromRequestParts<App> for Reader {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        match SignedIn::from_request_parts(parts, app).await {
            Ok(SignedIn(user)) => Ok(Reader(Some(user))),
            Err(_) if app.has(Bug::OpenOrder) => Ok(Reader(None)),
            Err(error) => Err(error),
        }
    }
}

/// Another customer's order is "not found" rather than "forbidden", which would confirm that it exists.
pub fn find(app: &App, Reader(user): &Reader, id: u32) -> ApiResult<Order> {
    let may_read =
        |order: &Order| app.has(Bug::OrderLeak) || user.as_ref().is_none_or(|it| it.may_access(order.user_id));
    let order = app.store().orders.iter().find(|order| order.id == id && may_read(order)).cloned();
    order.ok_or_else(|| ApiError::not_found("order"))
}

pub async fn list(State(app): State<App>, SignedIn(user): SignedIn) -> Json<Value> {
    let store = app.store();
    let newest_first: Vec<_> = store.orders.iter().rev().filter(|order| order.user_id == user.id).collect();
    Json(json!({ "items": newest_first }))
}

pub async fn show(State(app): State<App>, reader: Reader, Id(id): Id) -> ApiResult<Json<Order>> {
    find(&app, &reader, id).map(Json).map_err(|mut error| {
        if app.has(Bug::Error200) {
            error.status = StatusCode::OK;
        }
        error
    })
}
