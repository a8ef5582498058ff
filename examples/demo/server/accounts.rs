//! The three built-in accounts and their editable profiles.

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{
    bugs::Bug,
    error::{ApiError, ApiResult},
    extract::{self, Body, Id},
    session::SignedIn,
    store::App,
    validate,
};

/// The credentials of a built-in account.
#[derive(Clone, Copy, Debug)]
pub struct Account {
    pub username: &'static str,
    pub password: &'static str,
    pub(super) id: u32,
    pub(super) name: &'static str,
    role: Role,
}

pub const CUSTOMER: Account = Account {
    username: "customer@example.test",
    password: "customer-pass-1",
    id: 1,
    name: "Customer One",
    role: Role::Customer,
};
pub const OTHER_CUSTOMER: Account = Account {
    username: "other@example.test",
    password: "other-pass-2",
    id: 2,
    name: "Customer Two",
    role: Role::Customer,
};
pub const ADMIN: Account =
    Account { username: "admin@example.test", password: "admin-pass-3", id: 3, name: "Shop Admin", role: Role::Admin };

const ACCOUNTS: [Account; 3] = [CUSTOMER, OTHER_CUSTOMER, ADMIN];

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum Role {
    Customer,
    Admin,
}

#[derive(Clone, Serialize)]
pub struct User {
    pub id: u32,
    pub email: &'static str,
    name: String,
    phone: String,
    role: Role,
    #[serde(skip)]
    password: &'static str,
}

impl User {
    pub fn is_admin(&self) -> bool {
        self.role == Role::Admin
    }

    /// Whether this user may see what belongs to the user `owner_id`.
    pub fn may_access(&self, owner_id: u32) -> bool {
        self.id == owner_id || self.is_admin()
    }
}

pub fn seed() -> Vec<User> {
    let profile = |account: Account| User {
        id: account.id,
        email: account.username,
        name: account.name.into(),
        phone: format!("202-555-{:04}", 100 + account.id),
        role: account.role,
        password: account.password,
    };
    ACCOUNTS.map(profile).into()
}

pub fn authenticate(email: &str, password: &str) -> Option<Account> {
    ACCOUNTS.into_iter().find(|it| it.username.eq_ignore_ascii_case(email.trim()) && it.password == password)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProfileChange {
    name: Option<String>,
    phone: Option<String>,
    /// Refused like any unknown field, unless a bug lets it in.
    role: Option<Role>,
}

pub async fn show(State(app): State<App>, SignedIn(viewer): SignedIn, Id(id): Id) -> ApiResult<Json<Value>> {
    if !viewer.may_access(id) && !app.has(Bug::ProfileLeak) {
        return Err(ApiError::forbidden());
    }
    let store = app.store();
    let user = store.user(id).ok_or_else(|| ApiError::not_found("user"))?;
    let mut body = json!(user);
    if app.has(Bug::PasswordHash) {
        body["passwordHash"] = hex::encode(Sha256::digest(user.password)).into();
    }
    Ok(Json(body))
}

pub async fn update(
    State(app): State<App>,
    SignedIn(viewer): SignedIn,
    Id(id): Id,
    Body(change): Body<ProfileChange>,
) -> ApiResult<Json<User>> {
    if change.role.is_some() && !app.has(Bug::MassAssignment) {
        return Err(extract::wrong_shape());
    }
    if !viewer.may_access(id) {
        return Err(ApiError::forbidden());
    }
    let mut store = app.store();
    let user = store.users.iter_mut().find(|user| user.id == id).ok_or_else(|| ApiError::not_found("user"))?;
    let mut changed = user.clone();
    if let Some(name) = change.name {
        changed.name = validate::line("name", &name)?;
    }
    if let Some(phone) = change.phone {
        changed.phone = validate::phone(&phone)?;
    }
    changed.role = change.role.unwrap_or(user.role);
    let phone = if app.has(Bug::LostPhone) { user.phone.clone() } else { changed.phone.clone() };
    *user = User { phone, ..changed.clone() };
    Ok(Json(changed))
}
