//! Holds every request of the browser until the guard has seen it, and closes popups.

use super::cdp::{Cdp, Event};
use crate::bounds::{Guard, Outgoing};
use anyhow::Result;
use chromiumoxide::cdp::browser_protocol::fetch::{ContinueRequestParams, EnableParams, FailRequestParams};
use chromiumoxide::cdp::browser_protocol::network::ErrorReason;
use chromiumoxide::cdp::browser_protocol::target::{CloseTargetParams, SetDiscoverTargetsParams};
use parking_lot::Mutex;
use std::collections::HashSet;
use std::sync::Arc;
use url::Url;

pub struct Gate {
    pub guard: Arc<Guard>,
    /// The ids of pages, which are also those of their main frames.
    pages: Mutex<HashSet<String>>,
    /// The network ids of stopped requests that their tab has not yet seen fail.
    stopped: Mutex<HashSet<String>>,
}

impl Gate {
    /// Interception at browser level also sees popups, frames from other sites and workers.
    pub async fn install(cdp: &Cdp, guard: Arc<Guard>) -> Result<Arc<Self>> {
        let gate = Arc::new(Self { guard, pages: Mutex::default(), stopped: Mutex::default() });
        let (listening, browser) = (gate.clone(), cdp.clone());
        cdp.listen(move |event| listening.handle(&browser, &event));
        cdp.call(SetDiscoverTargetsParams::new(true)).await?;
        cdp.call(EnableParams::default()).await?;
        Ok(gate)
    }

    pub fn take_stopped(&self, network_id: &str) -> bool {
        self.stopped.lock().remove(network_id)
    }

    fn handle(&self, cdp: &Cdp, event: &Event) {
        match event.method.as_str() {
            "Fetch.requestPaused" => self.decide(cdp, event),
            "Target.targetCreated" if event.text("/targetInfo/type") == "page" => {
                let id = event.text("/targetInfo/targetId");
                self.pages.lock().insert(id.into());
                if !event.text("/targetInfo/openerId").is_empty() {
                    cdp.send(CloseTargetParams::new(id.to_string()));
                }
            }
            _ => {}
        }
    }

    fn decide(&self, cdp: &Cdp, event: &Event) {
        let id = event.text("/requestId").to_string();
        let is_document = event.text("/resourceType") == "Document";
        let is_navigation = is_document && self.pages.lock().contains(event.text("/frameId"));
        let admitted = Url::parse(event.text("/request/url")).is_ok_and(|url| {
            let body = event.text("/request/postData");
            let is_call = matches!(event.text("/resourceType"), "XHR" | "Fetch");
            self.guard.admit(&Outgoing {
                method: event.text("/request/method"),
                url: &url,
                body,
                is_navigation,
                is_call,
            })
        });
        if admitted {
            return cdp.send(ContinueRequestParams::new(id));
        }
        self.stopped.lock().insert(event.text("/networkId").into());
        // An aborted navigation leaves the page where it was; any other reason shows an error page.
        cdp.send(FailRequestParams::new(
            id,
            if is_document { ErrorReason::Aborted } else { ErrorReason::BlockedByClient },
        ));
    }
}
