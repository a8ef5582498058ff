//! Which handler answers which request. `openapi.json` describes everything under `/api`.

use axum::{
    Router,
    extract::State,
    http::{HeaderValue, Uri, header},
    middleware::map_response,
    response::{IntoResponse, Response},
    routing::{get, patch, post},
};

use super::{
    accounts, admin, assets,
    bugs::Bug,
    cart, catalogue, checkout,
    error::{self, ApiError},
    messages, orders, pages, session,
    store::{self, App},
};

pub fn router(app: App) -> Router {
    pages::router()
        .merge(assets::router())
        .nest("/api", api(&app))
        .fallback(not_found)
        .layer(map_response(add_common_headers))
        .with_state(app)
}

fn api(app: &App) -> Router<App> {
    let mut user = get(accounts::show).patch(accounts::update);
    if app.has(Bug::OddEnvelope) {
        // A layer also sees what the extractors reject.
        user = user.route_layer(map_response(error::without_envelope));
    }
    Router::new()
        .route("/openapi.json", assets::file("application/json", include_str!("../openapi.json")))
        .route("/login", post(session::login))
        .route("/logout", post(session::logout))
        .route("/session", get(session::show))
        .route("/products", get(catalogue::list))
        .route("/products/{id}", get(catalogue::show))
        .route("/cart", get(cart::show))
        .route("/cart/items", post(cart::add_item))
        .route("/cart/items/{id}", patch(cart::set_quantity).delete(cart::remove_item))
        .route("/cart/coupon", post(cart::apply_coupon).delete(cart::remove_coupon))
        .route("/orders", get(orders::list).post(checkout::place_order))
        .route("/orders/{id}", get(orders::show))
        .route("/users/{id}", user)
        .route("/messages", post(messages::send))
        .route("/admin/orders", get(admin::orders))
        .route("/admin/messages", get(admin::messages))
        .route("/admin/products/{id}", patch(admin::set_stock))
        .route("/reset", post(store::reset))
        .method_not_allowed_fallback(wrong_method)
}

async fn wrong_method(State(app): State<App>) -> ApiError {
    if app.has(Bug::MethodCrash) { ApiError::internal() } else { ApiError::method_not_allowed() }
}

async fn not_found(uri: Uri) -> Response {
    let is_api = uri.path().split('/').nth(1) == Some("api");
    if is_api { ApiError::not_found("endpoint").into_response() } else { pages::not_found() }
}

async fn add_common_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::X_FRAME_OPTIONS, HeaderValue::from_static("DENY"));
    response
}
