//! A small in-memory shop to explore. With no [`Bug`] switched on it is the clean twin: it has nothing to find.

mod accounts;
mod admin;
mod assets;
mod bugs;
mod cart;
mod catalogue;
mod checkout;
mod error;
mod extract;
mod messages;
mod orders;
mod pages;
mod pricing;
mod routes;
mod session;
mod store;
mod validate;

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Context;
use tokio::{net::TcpListener, sync::oneshot};

pub use accounts::{ADMIN, Account, CUSTOMER, OTHER_CUSTOMER};
pub use bugs::Bug;

/// A running shop with its own fresh data. It stops when dropped.
#[derive(Debug)]
pub struct Shop {
    address: SocketAddr,
    /// Dropping this sender is the shutdown signal. Aborting the task instead would leave open connections served.
    _running: oneshot::Sender<()>,
}

impl Shop {
    /// Serves the shop on 127.0.0.1 with `bugs` switched on. Port 0 picks any free port.
    pub async fn start(port: u16, bugs: &[Bug]) -> anyhow::Result<Shop> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .await
            .with_context(|| format!("cannot serve the demo shop on port {port}"))?;
        let address = listener.local_addr()?;
        let (running, dropped) = oneshot::channel();
        let server = axum::serve(listener, routes::router(store::App::new(bugs))).with_graceful_shutdown(async {
            dropped.await.ok();
        });
        tokio::spawn(server.into_future());
        Ok(Shop { address, _running: running })
    }

    /// The address of the home page, with a trailing slash.
    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }
}
