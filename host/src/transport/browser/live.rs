//! What agents and QA plans ask of the live page, beyond the actions that lenses have.

use super::frames::{self, FrameId, TOP};
use super::page::Page;
use super::tab::BrowserTab;
use crate::guard::{Input, Permit};
use crate::model::locator::Selector;
use crate::transport::driver::{LivePage, Location, Matches};
use anyhow::{Context, Result};
use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

#[async_trait]
impl LivePage for BrowserTab {
    async fn select(&self, frame: Option<u32>, selector: &Selector) -> Result<Matches> {
        let frame = self.page().frame_of(frame)?;
        let matches: Matches = self.page().script(frame, "select", json!([selector])).await?;
        Ok(Matches { handle: matches.handle.map(|local| frames::join(frame, local)), ..matches })
    }

    async fn location(&self, frame: Option<u32>, key: &str) -> Result<Location> {
        self.page().script(self.page().frame_of(frame)?, "readLocation", json!([key])).await
    }

    async fn cookie(&self, name: &str) -> Result<Option<String>> {
        Ok(self.context.cookies().await?.into_iter().find(|cookie| cookie.name == name).map(|cookie| cookie.value))
    }

    async fn attach(&self, input: Permit<Input<'_>>, content: &[u8]) -> Result<()> {
        let name = &input.action.value;
        let kind = mime_guess::from_path(name).first_raw();
        let file = json!({ "name": name, "type": kind, "base64": BASE64_STANDARD.encode(content) });
        self.page().operate(&self.guard, &self.secrets, &input, Some(file)).await.map(drop)
    }

    fn answer_dialogs(&self, accept: bool, text: &str) {
        self.page().traffic.lock().dialog_answer = Some((accept, text.into()));
    }
}

impl Page {
    fn frame_of(&self, owner: Option<u32>) -> Result<FrameId> {
        let frame = |owner| self.frame_owners.iter().find(|(_, handle)| **handle == owner).map(|(frame, _)| *frame);
        owner.map_or(Some(TOP), frame).context("the active frame is not on the page; use switch_to_main_frame")
    }
}
