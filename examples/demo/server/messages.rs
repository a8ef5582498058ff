//! Messages from the contact form.

use axum::{Json, extract::State, http::StatusCode};
use serde::{Deserialize, Serialize};

use super::{error::ApiResult, extract::Body, store::App, validate};

const MAX_MESSAGE_LENGTH: usize = 2000;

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

pub async fn send(State(app): State<App>, Body(new): Body<NewMessage>) -> ApiResult<(StatusCode, Json<Message>)> {
    let mut store = app.store();
    let message = Message {
        id: store.messages.len() + 1,
        name: validate::line("name", &new.name)?,
        email: validate::email(&new.email)?,
        message: validate::text("message", &new.message, MAX_MESSAGE_LENGTH)?,
    };
    store.messages.push(message.clone());
    Ok((StatusCode::CREATED, Json(message)))
}
