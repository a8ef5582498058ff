//! Browser sessions: who is calling, which cart is theirs, signing in and out.

use std::{
    collections::HashMap,
    convert::Infallible,
    hash::{BuildHasher, RandomState},
};

use axum::{
    Json,
    extract::{FromRequestParts, State},
    http::{HeaderMap, HeaderName, StatusCode, header, request::Parts},
    response::IntoResponse,
};
use serde::Deserialize;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{
    accounts::{self, User},
    bugs::Bug,
    cart::Cart,
    error::{ApiError, ApiResult},
    extract::Body,
    store::App,
};

const COOKIE_NAME: &str = "shop_session";
const COOKIE_ATTRIBUTES: &str = "Path=/; HttpOnly; SameSite=Lax";

pub type SetCookie = [(HeaderName, String); 1];

#[derive(Default)]
struct Session {
    user_id: Option<u32>,
    cart: Cart,
}

#[derive(Default)]
pub struct Sessions {
    by_token: HashMap<String, Session>,
    secret: RandomState,
    issued: u64,
}

impl Sessions {
    /// The visitor's cart, which is empty while they have no session.
    pub fn cart(&self, visitor: &Visitor) -> Cart {
        self.by_token.get(&visitor.token).map(|session| session.cart.clone()).unwrap_or_default()
    }

    /// Stores the cart. A visitor without a session gets an anonymous one, and the cookie for it.
    pub fn save_cart(&mut self, visitor: &Visitor, cart: Cart) -> Option<SetCookie> {
        match self.by_token.get_mut(&visitor.token) {
            Some(session) => {
                session.cart = cart;
                None
            }
            None => Some(set_cookie(&self.open(Session { user_id: None, cart }))),
        }
    }

    pub fn empty_carts(&mut self) {
        for session in self.by_token.values_mut() {
            session.cart = Cart::default();
        }
    }

    fn open(&mut self, session: Session) -> String {
        self.issued += 1;
        let entropy = [0, 1].map(|half| self.secret.hash_one((self.issued, half)).to_le_bytes());
        let token = hex::encode(Sha256::digest(entropy.concat()));
        self.by_token.insert(token.clone(), session);
        token
    }
}

/// Any caller. An unknown token counts as signed out.
pub struct Visitor {
    token: String,
    user: Option<User>,
}

impl FromRequestParts<App> for Visitor {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Infallible> {
        let token = bearer_token(&parts.headers).or_else(|| cookie_token(&parts.headers)).unwrap_or_default();
        let store = app.store();
        let user = store.sessions.by_token.get(token).and_then(|session| store.user(session.user_id?));
        Ok(Visitor { token: token.into(), user: user.cloned() })
    }
}

/// A signed-in caller; anyone else gets a 401.
pub struct SignedIn(pub User);

impl FromRequestParts<App> for SignedIn {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        let Ok(visitor) = Visitor::from_request_parts(parts, app).await;
        visitor.user.map(SignedIn).ok_or_else(|| ApiError::unauthorized("Sign in to continue."))
    }
}

/// The admin; a customer gets a 403.
pub struct AdminOnly;

impl FromRequestParts<App> for AdminOnly {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        let SignedIn(user) = SignedIn::from_request_parts(parts, app).await?;
        if user.is_admin() { Ok(AdminOnly) } else { Err(ApiError::forbidden()) }
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("Bearer").then_some(token)
}

fn cookie_token(headers: &HeaderMap) -> Option<&str> {
    let cookies = headers.get(header::COOKIE)?.to_str().ok()?;
    cookies.split(';').find_map(|cookie| cookie.trim().strip_prefix(COOKIE_NAME)?.strip_prefix('='))
}

fn set_cookie(token: &str) -> SetCookie {
    [(header::SET_COOKIE, format!("{COOKIE_NAME}={token}; {COOKIE_ATTRIBUTES}"))]
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Credentials {
    email: String,
    password: String,
}

pub async fn login(
    State(app): State<App>,
    visitor: Visitor,
    Body(credentials): Body<Credentials>,
) -> ApiResult<impl IntoResponse> {
    let account = accounts::authenticate(&credentials.email, &credentials.password)
        .ok_or_else(|| ApiError::unauthorized("The email or password is incorrect."))?;
    let mut store = app.store();
    // The token changes, so one known before sign-in is worthless after it. The cart moves over unless it is
    // another account's.
    let previous = store.sessions.by_token.remove(&visitor.token).unwrap_or_default();
    let cart = if previous.user_id.is_none_or(|id| id == account.id) { previous.cart } else { Cart::default() };
    let token = store.sessions.open(Session { user_id: Some(account.id), cart });
    Ok((set_cookie(&token), Json(json!({ "token": token, "user": store.user(account.id) }))))
}

pub async fn logout(State(app): State<App>, visitor: Visitor) -> impl IntoResponse {
    if !app.has(Bug::UndeadToken) {
        app.store().sessions.by_token.remove(&visitor.token);
    }
    (StatusCode::NO_CONTENT, [(header::SET_COOKIE, format!("{COOKIE_NAME}=; Max-Age=0; {COOKIE_ATTRIBUTES}"))])
}

pub async fn show(State(app): State<App>, visitor: Visitor) -> impl IntoResponse {
    let cart_count = app.store().sessions.cart(&visitor).item_count();
    let content_type = if app.has(Bug::HtmlJson) { "text/html; charset=utf-8" } else { "application/json" };
    ([(header::CONTENT_TYPE, content_type)], Json(json!({ "user": visitor.user, "cartCount": cart_count })))
}
