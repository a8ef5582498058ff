//! Messages from the contact form.

use std::time::Duration;

use axum::{Json, extract::State, http::StatusCode};
use serde::{Deserialize, Serialize};
use tokio::time::sleep;

use super::{
    bugs::Bug,
    error::{ApiError, ApiResult},
    extract::AnyJson,
    store::App,
    validate,
};

const MAX_MESSAGE_LENGTH: usize = 2000;
/// Long enough for the second click of a double click, or a concurrent request, to arrive.
const SLOW_SAVE: Duration = Duration::from_millis(150);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewMessage {
    name: String,
    email: String,
    message: String,
}

#[derive(Clone, Serialize)]
pub struct Message {
    id: usize,
    name: String,
    email: String,
    message: String,
}

pub async fn send(State(app): State<App>, body: AnyJson) -> ApiResult<(StatusCode, Json<Message>)> {
    let is_mistyped = |field| body.0.get(field).is_some_and(|value| !value.is_string());
    if app.has(Bug::TypeCrash) && ["name", "email", "message"].into_iter().any(is_mistyped) {
        return Err(ApiError::internal());
    }
    let new: NewMessage = body.parse()?;
    let name = validate::line("name", &new.name)?;
    let email = validate::email(&new.email)?;
    let message = validate::text("message", &new.message, MAX_MESSAGE_LENGTH)?;

    let early_id = app.has(Bug::RacyMessageId).then(|| app.store().messages.len() + 1);
    if app.has(Bug::RacyMessageId) || app.has(Bug::DoubleMessage) {
        sleep(SLOW_SAVE).await;
    }
    let mut store = app.store();
    let message = Message { id: early_id.unwrap_or(store.messages.len() + 1), name, email, message };
    store.messages.push(message.clone());
    Ok((StatusCode::CREATED, Json(message)))
}
