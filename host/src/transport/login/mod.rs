//! Signing in. Credentials never leave this module for a plugin or a log.

pub mod api;
mod authenticator;
mod form;
mod steps;

pub use authenticator::Authenticator;
pub use form::LoginForm;
