//! What an agent may ask of a page, beyond the actions that lenses have.

use super::frames::{self, FrameId, TOP};
use super::page::Page;
use crate::driver::Errand;
use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::cdp::browser_protocol::browser::BrowserContextId;
use chromiumoxide::cdp::browser_protocol::storage;
use serde_json::{Value, json};

impl Page {
    pub async fn run_errand(
        &self,
        errand: Errand<'_>,
        context: &BrowserContextId,
        browser: &super::cdp::Cdp,
    ) -> Result<Value> {
        match errand {
            Errand::Look { frame, selector } => {
                let frame = self.frame_of(frame)?;
                let mut seen: Value = self.script(frame, "look", json!([selector])).await?;
                seen["handle"] = json!(seen["handle"].as_u64().map(|local| frames::join(frame, local as u32)));
                Ok(seen)
            }
            Errand::Whereabouts { frame, key } => self.script(self.frame_of(frame)?, "whereabouts", json!([key])).await,
            Errand::Cookie(name) => {
                let jar = browser.call(storage::GetCookiesParams { browser_context_id: Some(context.clone()) }).await?;
                Ok(json!(jar.cookies.into_iter().find(|cookie| cookie.name == name).map(|cookie| cookie.value)))
            }
            Errand::Focus(node) => self.script_on(node.handle, "focusField", json!(false)).await,
            Errand::Attach { field, name, content } => {
                let file = json!({ "name": name, "type": mime_guess::from_path(name).first_raw(), "base64": BASE64_STANDARD.encode(content) });
                self.script_on(field.handle, "attachGivenFile", file).await
            }
            Errand::AnswerDialogs { accept, text } => {
                self.traffic.lock().dialog_answer = Some((accept, text.into()));
                Ok(Value::Null)
            }
        }
    }

    fn frame_of(&self, owner: Option<u32>) -> Result<FrameId> {
        let frame = |owner| self.frame_owners.iter().find(|(_, handle)| **handle == owner).map(|(frame, _)| *frame);
        owner.map_or(Some(TOP), frame).context("the active frame is not on the page; use switch_to_main_frame")
    }
}
