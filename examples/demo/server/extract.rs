//! Extractors that reject in the API's error envelope, where axum's own would answer in plain text.

use axum::{
    Json,
    extract::{FromRequest, FromRequestParts, Path, Query, Request},
    http::{StatusCode, request::Parts},
};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::error::{ApiError, ApiResult};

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

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> ApiResult<Self> {
        let Json(value) = Json::from_request(request, state).await.map_err(|error| unreadable(error.status()))?;
        let body = if has_array_or_null(&value) { None } else { serde_json::from_value(value).ok() };
        body.map(Body).ok_or_else(|| ApiError::unprocessable("The request body does not match /api/openapi.json."))
    }
}

fn unreadable(status: StatusCode) -> ApiError {
    match status {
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
