//! Tells a page's `Answers` of what its WebSockets and streams do.

use super::answers::Medium;
use super::cdp::Event;
use super::traffic::Traffic;
use crate::model::http::Request;
use crate::model::page::route_of;
use base64::prelude::{BASE64_STANDARD, Engine};
use url::Url;

/// A response to a write that is no longer than this only says that it has arrived.
const LONGEST_RECEIPT: usize = 80;
const BINARY_FRAME: u64 = 2;

impl Traffic {
    /// For any event of the network, after the requests have been told. `is_shared` is for a worker that pages share.
    pub fn follow_channels(&mut self, event: &Event, is_shared: bool) {
        let id = event.text("/requestId");
        match event.method.as_str() {
            "Network.webSocketCreated" if let Ok(url) = Url::parse(event.text("/url")) => {
                self.answers.open(id, &url, if is_shared { Medium::SharedSocket } else { Medium::Socket });
            }
            "Network.webSocketHandshakeResponseReceived" => {
                self.answers.note_connected(id);
                self.note_activity();
            }
            "Network.webSocketFrameReceived" if event.params["response"]["opcode"] == BINARY_FRAME => {
                let bytes = BASE64_STANDARD.decode(event.text("/response/payloadData")).unwrap_or_default();
                self.hear(id, &format!("{} {}", size_in_words(bytes.len()), String::from_utf8_lossy(&bytes)));
            }
            "Network.webSocketFrameReceived" => self.hear(id, event.text("/response/payloadData")),
            "Network.eventSourceMessageReceived" => {
                self.hear(id, &format!("{} {}", event.text("/eventName"), event.text("/data")));
            }
            "Network.requestWillBeSent" if event.text("/type") == "EventSource" => {
                self.open(id, Medium::Events, |_| true)
            }
            "Network.responseReceived" => {
                self.open(id, Medium::Body, says_that_it_streams);
                self.expect_an_outcome(id);
            }
            "Network.dataReceived" => {
                self.open(id, Medium::Body, |it| it.is_call() && it.response_header("content-length").is_none());
                if self.answers.is_a_body(id) {
                    self.hear(id, &size_in_words(event.params["dataLength"].as_u64().unwrap_or(0) as usize));
                }
            }
            "Network.webSocketClosed" | "Network.loadingFinished" | "Network.loadingFailed" => self.answers.close(id),
            _ => {}
        }
    }

    /// For a call that has got its response's head, or its body. One that the page does not read never completes.
    pub fn expect_an_outcome(&mut self, id: &str) {
        let Some(request) = self.awaited(id).filter(|it| it.is_call() && it.is_write() && it.succeeded()) else {
            return;
        };
        let declared = request.response_header("content-length").and_then(|it| it.parse().ok());
        let length = declared.or(request.response_body.as_ref().map(String::len));
        let is_promised = request.status == Some(202);
        if is_promised || request.status == Some(204) || length.is_some_and(|it| it <= LONGEST_RECEIPT) {
            self.answers.note_receipt(format!("{} {}", request.method, route_of(&request.url)), is_promised);
        }
    }

    fn open(&mut self, id: &str, medium: Medium, is_a_stream: fn(&Request) -> bool) {
        let request = self.awaited(id).filter(|it| is_a_stream(it) && !self.answers.is_open(id));
        if let Some(url) = request.and_then(|it| Url::parse(&it.url).ok()) {
            self.answers.open(id, &url, medium);
        }
    }

    fn hear(&mut self, id: &str, text: &str) {
        if self.answers.hear(id, text) {
            self.note_activity();
        }
    }
}

fn says_that_it_streams(request: &Request) -> bool {
    let kind = request.response_header("content-type").unwrap_or_default();
    request.is_call()
        && ["event-stream", "ndjson", "jsonl", "json-seq", "stream+json"].iter().any(|it| kind.contains(it))
}

/// Stands for content that cannot be read, and is the same for pieces of about the same length.
fn size_in_words(length: usize) -> String {
    "x".repeat(length.max(1).ilog2() as usize + 1)
}
