//! Pictures of a page, with the places where a secret shows covered.

use super::frames::{FrameId, TOP};
use super::page::Page;
use crate::config::secrets::Secrets;
use crate::model::page::Node;
use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::cdp::browser_protocol::page::{CaptureScreenshotFormat, CaptureScreenshotParams};
use futures::future::join_all;
use serde_json::{Value, json};

impl Page {
    pub async fn screenshot(&self, outlined: Option<&Node>, secrets: &Secrets) -> Result<Vec<u8>> {
        if let Some(node) = outlined {
            self.script_on::<Value>(node.handle, "outline", Value::Null).await?;
        }
        let inner: Vec<_> = self.traffic.lock().frames.keys().copied().collect();
        // A frame that has gone meanwhile shows nothing.
        let (top, _) =
            tokio::join!(self.cover(TOP, secrets), join_all(inner.iter().map(|it| self.cover(*it, secrets))));
        let format = Some(CaptureScreenshotFormat::Png);
        let shot = match top {
            Ok(()) => self.cdp.call(CaptureScreenshotParams { format, ..Default::default() }).await,
            Err(error) => Err(error),
        };
        join_all(inner.iter().chain(&[TOP]).map(|frame| self.script::<Value>(*frame, "uncover", json!([])))).await;
        self.script_everywhere("outline", json!([null])).await?;
        Ok(BASE64_STANDARD.decode(&shot?.data)?)
    }

    /// The texts come to the host, since no page may be told the secrets.
    async fn cover(&self, frame: FrameId, secrets: &Secrets) -> Result<()> {
        let texts: Vec<String> = self.script(frame, "shownTexts", json!([])).await?;
        self.script::<Value>(frame, "cover", json!([secrets.shown_in(&texts)])).await.map(drop)
    }
}
