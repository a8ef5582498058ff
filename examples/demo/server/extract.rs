//! Extractors that reject in the API's error envelope, where axum's own would answer in plain text.

use axum::{
    Json,
    extract::{FromRequest, FromRequestParts, Path, Query, Request},
    http::{StatusCode, request::Parts},
};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{
    bugs::Bug,
    error::{ApiError, ApiResult},
    store::App,
};

/// The `{id}` of a path.
pub struct Id(pub u32);

impl<S: Send + Sync> FromRequestParts<S> for Id {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> ApiResult<Self> {
        let Path(id) = Path::from_request_parts(parts, state).await.map_err(|_| ApiError::not_found("resource"))?;
        Ok(Id(id))
    }
}

/// A query string.
pub struct Params<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequestParts<S> for Params<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> ApiResult<Self> {
        let Query(params) = Query::try_from_uri(&parts.uri)
            .map_err(|_| ApiError::bad_request("A query parameter does not match /api/openapi.json."))?;
        Ok(Params(params))
    }
}

/// A JSON request body.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned> FromRequest<App> for Body<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, app: &App) -> ApiResult<Self> {
        AnyJson::from_request(request, app).await?.parse().map(Body)
    }
}

/// A JSON request body whose shape is not checked yet.
pub struct AnyJson(pub Value);

impl AnyJson {
    pub fn parse<T: DeserializeOwned>(self) -> ApiResult<T> {
        let body = if has_array_or_null(&self.0) { None } else { serde_json::from_value(self.0).ok() };
        body.ok_or_else(wrong_shape)
    }
}

impl FromRequest<App> for AnyJson {
    type Rejection = ApiError;

    async fn from_request(request: Request, app: &App) -> ApiResult<Self> {
        let Json(value) = Json::from_request(request, app).await.map_err(|error| unreadable(app, error.status()))?;
        Ok(AnyJson(value))
    }
}

pub fn wrong_shape() -> ApiError {
    ApiError::unprocessable("The request body does not match /api/openapi.json.")
}

fn unreadable(app: &App, status: StatusCode) -> ApiError {
    match status {
        StatusCode::UNSUPPORTED_MEDIA_TYPE if app.has(Bug::MediaTypeCrash) => ApiError::internal(),
        StatusCode::UNSUPPORTED_MEDIA_TYPE => {
            ApiError::new(status, "unsupported_media_type", "Send the request body as application/json.")
        }
        StatusCode::PAYLOAD_TOO_LARGE => ApiError::new(status, "too_large", "The request body is too large."),
        _ => ApiError::bad_request("The request body is not valid JSON."),
    }
}

/// Serde would take an array for a struct and null for an absent field; no request schema allows either.
fn has_array_or_null(value: &Value) -> bool {
    match value {
        Value::Array(_) | Value::Null => true,
        Value::Object(fields) => fields.values().any(has_array_or_null),
        _ => false,
    }
}
