//! The files embedded in the binary.

use axum::{
    Router,
    extract::State,
    http::header,
    response::IntoResponse,
    routing::{MethodRouter, get},
};
use serde_json::Value;

use super::store::App;

macro_rules! web_files {
    ($($path:literal,)*) => { &[$((concat!("/assets/", $path), include_str!(concat!("../web/", $path))),)* ] };
}

const WEB_FILES: &[(&str, &str)] = web_files![
    "api.js",
    "bill.js",
    "dom.js",
    "forms.js",
    "header.js",
    "main.js",
    "products.js",
    "router.js",
    "rules.js",
    "status.js",
    "styles.css",
    "images/candle.svg",
    "images/carafe.svg",
    "images/clock.svg",
    "images/kettle.svg",
    "images/lamp.svg",
    "images/logo.svg",
    "images/mug.svg",
    "images/notebook.svg",
    "images/pencil-cup.svg",
    "images/planter.svg",
    "images/shelf.svg",
    "views/about.js",
    "views/account.js",
    "views/admin.js",
    "views/cart.js",
    "views/catalogue.js",
    "views/checkout.js",
    "views/contact.js",
    "views/help.js",
    "views/login.js",
    "views/notices.js",
    "views/order.js",
    "views/orders.js",
    "views/product.js",
];

const JAVASCRIPT: &str = "text/javascript; charset=utf-8";
const SVG: &str = "image/svg+xml";

pub fn router() -> Router<App> {
    WEB_FILES
        .iter()
        .fold(Router::new(), |router, (path, text)| router.route(path, file(content_type(path), text)))
        .route("/assets/switches.js", get(switches))
        .route("/favicon.ico", file(SVG, include_str!("../web/images/logo.svg")))
}

/// It may be cached, unlike the switches, which the next shop on this port may set otherwise.
pub fn file(content_type: &'static str, text: &'static str) -> MethodRouter<App> {
    get(([(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, "max-age=300")], text))
}

fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("js") => JAVASCRIPT,
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => SVG,
        _ => "application/octet-stream",
    }
}

async fn switches(State(app): State<App>) -> impl IntoResponse {
    let ids: Value = app.bugs.iter().map(|bug| bug.id()).collect();
    let module = include_str!("../web/switches.js").replace("enabled = []", &format!("enabled = {ids}"));
    ([(header::CONTENT_TYPE, JAVASCRIPT)], module)
}
