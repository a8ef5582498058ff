//! Serves the single-page shell with the status that the page drawn in it deserves.

use axum::{
    Router,
    extract::State,
    http::{StatusCode, Uri},
    response::{Html, IntoResponse, Redirect, Response},
    routing::get,
};

use super::{
    catalogue,
    error::{ApiError, ApiResult},
    extract::Id,
    orders::{self, Reader},
    session::{AdminOnly, SignedIn},
    store::App,
};

const SHELL: Html<&str> = Html(include_str!("../web/index.html"));

/// The counterpart of the route table in `web/main.js`.
pub fn router() -> Router<App> {
    let mut router = Router::new();
    for path in ["/", "/cart", "/login", "/about", "/help", "/contact"] {
        router = router.route(path, get(SHELL));
    }
    for path in ["/checkout", "/orders", "/account"] {
        router = router.route(path, get(signed_in));
    }
    router.route("/products/{id}", get(product)).route("/orders/{id}", get(order)).route("/admin", get(admin))
}

pub fn not_found() -> Response {
    (StatusCode::NOT_FOUND, SHELL).into_response()
}

async fn signed_in(uri: Uri, user: ApiResult<SignedIn>) -> Response {
    shell(&uri, user)
}

async fn admin(uri: Uri, admin: ApiResult<AdminOnly>) -> Response {
    shell(&uri, admin)
}

async fn product(State(app): State<App>, uri: Uri, id: ApiResult<Id>) -> Response {
    shell(&uri, id.and_then(|Id(id)| catalogue::find(&app, id)))
}

async fn order(State(app): State<App>, uri: Uri, id: ApiResult<Id>, reader: ApiResult<Reader>) -> Response {
    shell(&uri, id.and_then(|Id(id)| orders::find(&app, &reader?, id)))
}

fn shell<T>(uri: &Uri, access: ApiResult<T>) -> Response {
    match access {
        Ok(_) => SHELL.into_response(),
        // Guarded paths hold only letters, digits and slashes, so they need no escaping.
        Err(ApiError { status: StatusCode::UNAUTHORIZED, .. }) => {
            Redirect::to(&format!("/login?next={}", uri.path())).into_response()
        }
        Err(error) => (error.status, SHELL).into_response(),
    }
}
