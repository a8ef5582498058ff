//! Signing in. Credentials never leave this module for a plugin or a log.

pub mod api;
mod authenticator;
mod challenge;
mod code;
mod form;
mod search;
mod shared;
mod steps;
mod typing;

pub use authenticator::Authenticator;
pub use challenge::{HttpLogin, Realm};
pub use form::LoginForm;
pub use shared::Share;
