//! Connects to a Chromium that someone else started.

use super::cdp::Cdp;
use crate::transport::client::Client;
use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;
use std::time::Duration;
use tokio::net::TcpStream;
use url::{Position, Url};

const CONNECT_LIMIT: Duration = Duration::from_secs(15);

/// An error names only the host, since the rest of the address may hold a token.
pub async fn connect(address: &Url) -> Result<Cdp> {
    let host = format!("{}:{}", address.host_str().unwrap_or_default(), address.port().unwrap_or(80));
    let attempt = async {
        ensure!(matches!(address.scheme(), "ws" | "http"), "{}:// is not supported", address.scheme());
        // Its container may have started only a moment before ours.
        while TcpStream::connect(&host).await.is_err() {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        let socket = if address.scheme() == "ws" { address.clone() } else { socket_of(address).await? };
        Cdp::connect(socket.as_str()).await
    };
    let outcome = tokio::time::timeout(CONNECT_LIMIT, attempt).await.context("it does not answer").flatten();
    outcome.map_err(|error| {
        anyhow!(
            "no Chromium at {host}: {error}; give --browser-url its DevTools address, as http://HOST:PORT or ws://…"
        )
    })
}

async fn socket_of(address: &Url) -> Result<Url> {
    let mut url = address.clone();
    let answer = Client::devtools_version(address).await.context("it does not answer")?;
    let version: Value = serde_json::from_str(&answer).unwrap_or_default();
    let named = version["webSocketDebuggerUrl"].as_str().and_then(|it| Url::parse(it).ok());
    url.set_path(named.context("it is no DevTools server")?.path());
    Ok(Url::parse(&format!("ws{}", &url[Position::AfterScheme..]))?)
}
