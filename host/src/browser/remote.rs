//! Connects to a Chromium that someone else started.

use super::cdp::Cdp;
use crate::api::{Call, Client};
use crate::page::Identity;
use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;
use std::time::Duration;
use tokio::net::TcpStream;
use url::{Position, Url};

const CONNECT_LIMIT: Duration = Duration::from_secs(15);
const LONGEST_ANSWER: usize = 1 << 16;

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
    url.set_path("/json/version");
    let call = Call::new("GET", url.to_string(), Identity::Anonymous.into());
    // Chromium refuses to be asked by any other name, such as its container's.
    let host = [("host".into(), "localhost".into())];
    let answer = Client::new(address, None, false)?.send(&call, &host, LONGEST_ANSWER).await;
    let version: Value = serde_json::from_str(&answer.response_body.context("it does not answer")?).unwrap_or_default();
    let named = version["webSocketDebuggerUrl"].as_str().and_then(|it| Url::parse(it).ok());
    url.set_path(named.context("it is no DevTools server")?.path());
    Ok(Url::parse(&format!("ws{}", &url[Position::AfterScheme..]))?)
}
