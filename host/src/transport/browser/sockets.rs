//! Asks the guard about each message for a WebSocket. Chromium cannot pause one, so a script holds it meanwhile.

use super::cdp::Event;
use super::traffic::Traffic;
use super::watcher::Watcher;
use crate::guard::{Channel, Outgoing};
use crate::model::http::SOCKET;
use chromiumoxide::cdp::js_protocol::runtime::{EvaluateParams, ExecutionContextId};
use parking_lot::Mutex;
use serde::Deserialize;
use std::sync::Arc;
use url::Url;

pub const SCRIPT: &str = include_str!("script/sockets.js");
/// The function by which the script asks.
pub const BINDING: &str = "__exploreAsk";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Question {
    id: u64,
    url: Url,
    /// `None` while a binary message is being read. The question is then asked again.
    text: Option<String>,
    /// A background timer sends it.
    is_timed: bool,
}

pub fn answer(watcher: &Watcher, event: &Event, traffic: Arc<Mutex<Traffic>>) {
    let Ok(Question { id, mut url, text, is_timed }) = serde_json::from_str(event.text("/payload")) else { return };
    let context = event.params["executionContextId"].as_i64().unwrap_or_default();
    let key = format!("message {} {context} {id}", event.session());
    traffic.lock().hold(&key);
    let Some(body) = &text else { return };
    let _ = url.set_scheme(if url.scheme() == "wss" { "https" } else { "http" });
    let carries_a_secret = watcher.interceptor.would_leak(&url, &[body]);
    let message = Outgoing { method: SOCKET, url: &url, headers: &[], body, channel: Channel::Call, carries_a_secret };
    let is_allowed = watcher.guard.permit_outgoing(message).is_ok();
    if is_allowed {
        traffic.lock().answers.note_sent(&url, body, is_timed);
    }
    let answered = watcher.cdp.call(EvaluateParams {
        context_id: Some(ExecutionContextId::new(context)),
        ..EvaluateParams::new(format!("__exploreAnswer({id}, {is_allowed})"))
    });
    tokio::spawn(async move {
        let _ = answered.await;
        traffic.lock().finish(&key);
    });
}
