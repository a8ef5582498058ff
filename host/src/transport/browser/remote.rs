//! Connects to a Chromium that someone else started.

use super::cdp::Cdp;
use crate::transport::client::Client;
use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;
use std::net::IpAddr;
use std::time::Duration;
use tokio::net::TcpStream;
use url::{Position, Url};

const CONNECT_LIMIT: Duration = Duration::from_secs(15);
const RETRY: Duration = Duration::from_millis(200);

/// An error names only the host, since the rest of the address may hold a token.
pub async fn connect(address: &Url) -> Result<Cdp> {
    let host = format!("{}:{}", address.host_str().unwrap_or_default(), address.port().unwrap_or(80));
    let mut problem = anyhow!("it does not answer");
    let attempts = async {
        ensure!(matches!(address.scheme(), "ws" | "http"), "{}:// is not supported", address.scheme());
        // Its container may have started only a moment before ours, and a forwarded port opens before it listens.
        loop {
            if let Ok(peer) = TcpStream::connect(&host).await.and_then(|stream| stream.peer_addr())
                && let Some(socket) = socket_of(address).await?
            {
                match open(socket, peer.ip()).await {
                    Ok(cdp) => return Ok(cdp),
                    Err(error) => problem = error,
                }
            }
            tokio::time::sleep(RETRY).await;
        }
    };
    let outcome = tokio::time::timeout(CONNECT_LIMIT, attempts).await;
    outcome.unwrap_or(Err(problem)).map_err(|error| {
        anyhow!(
            "no Chromium at {host}: {error}; give --browser-url its DevTools address, as http://HOST:PORT or ws://…"
        )
    })
}

/// A gateway in front of Chromium needs the host's name, and Chromium itself refuses any but `localhost`.
async fn open(mut socket: Url, number: IpAddr) -> Result<Cdp> {
    match Cdp::connect(socket.as_str()).await {
        Err(_) if socket.domain().is_some() && socket.set_ip_host(number).is_ok() => {
            Cdp::connect(socket.as_str()).await
        }
        outcome => outcome,
    }
}

/// `None` while the server is not ready.
async fn socket_of(address: &Url) -> Result<Option<Url>> {
    if address.scheme() == "ws" {
        return Ok(Some(address.clone()));
    }
    let Some(answer) = Client::devtools_version(address).await else { return Ok(None) };
    let version: Value = serde_json::from_str(&answer).unwrap_or_default();
    let named = version["webSocketDebuggerUrl"].as_str().and_then(|it| Url::parse(it).ok());
    let mut url = address.clone();
    url.set_path(named.context("it is no DevTools server")?.path());
    Ok(Some(Url::parse(&format!("ws{}", &url[Position::AfterScheme..]))?))
}
