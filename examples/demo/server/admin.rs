//! The endpoints that only the admin may call.

use axum::{Json, extract::State};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    catalogue::Product,
    error::ApiResult,
    extract::{Body, Id},
    session::AdminOnly,
    store::App,
    validate,
};

const MAX_STOCK: u32 = 9999;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StockChange {
    stock: u32,
}

pub async fn orders(State(app): State<App>, _: AdminOnly) -> Json<Value> {
    Json(json!({ "items": app.store().orders.iter().rev().collect::<Vec<_>>() }))
}

pub async fn messages(State(app): State<App>, _: AdminOnly) -> Json<Value> {
    Json(json!({ "items": app.store().messages.iter().rev().collect::<Vec<_>>() }))
}

pub async fn set_stock(
    State(app): State<App>,
    _: AdminOnly,
    Id(id): Id,
    Body(StockChange { stock }): Body<StockChange>,
) -> ApiResult<Json<Product>> {
    validate::within("stock", stock, 0..=MAX_STOCK)?;
    let mut store = app.store();
    let product = store.catalogue.get_mut(id)?;
    product.stock = stock;
    Ok(Json(product.clone()))
}
