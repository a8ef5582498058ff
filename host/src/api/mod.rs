//! The app's API: its contract, its endpoints, normal requests for them, and a client.

mod call;
mod client;
mod contract;
mod endpoints;
mod login;
mod operation;
mod records;
mod sample;
mod schema;

pub use call::{Call, Sender, created_id};
pub use client::{Client, Headers, Response, bypassed_hosts};
pub use contract::{Contract, Unreachable};
pub use endpoints::{Endpoint, Endpoints};
pub use login::{basic_credentials, credentials_in, login_call};
pub use operation::{Operation, Parameter, Place, Source};
pub use schema::Violation;
