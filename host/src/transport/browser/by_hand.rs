//! A visible browser in which a person signs in. The person acts and explore does not, so nothing is guarded.

use super::cdp::Cdp;
use super::launch::Process;
use super::storage::{self, ContextStorage};
use super::{BrowserOptions, tab};
use crate::config::charter::{OriginStorage, StorageState};
use crate::transport::driver::Storage;
use anyhow::{Result, ensure};
use chromiumoxide::cdp::browser_protocol::target::{CreateTargetParams, GetTargetsParams, TargetId};
use indexmap::IndexMap;
use std::collections::HashMap;
use std::time::Duration;
use url::Url;

/// What is read this often is still there when the person quits the browser.
const BETWEEN_READINGS: Duration = Duration::from_millis(500);

pub struct Window {
    browser: Cdp,
    context: ContextStorage,
    pages: HashMap<TargetId, Cdp>,
    /// The latest reading of each origin that a page has shown.
    origins: IndexMap<String, OriginStorage>,
    latest: StorageState,
    _process: Process,
}

impl Window {
    pub async fn open(options: BrowserOptions, address: &str) -> Result<Self> {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        ensure!(
            cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"),
            "there is no display to show a browser on; run `explore login` on a desktop, and copy its file here"
        );
        let options = BrowserOptions { headed: true, ..options };
        let (process, devtools) = Process::start(&options, &[]).await?;
        let browser = Cdp::connect(&devtools).await?;
        // Unlike the browser's own context, this one keeps its session cookies when its last window closes.
        let context = tab::new_context(&browser, &options.network, &[]).await?;
        let create =
            CreateTargetParams { browser_context_id: Some(context.id.clone()), ..CreateTargetParams::new(address) };
        browser.call(create).await?;
        let mut origins = IndexMap::new();
        origins.insert(Url::parse(address)?.origin().ascii_serialization(), OriginStorage::default());
        Ok(Self {
            browser,
            context,
            pages: HashMap::new(),
            origins,
            latest: StorageState::default(),
            _process: process,
        })
    }

    /// What is stored once the last window is closed, or `is_done` completes.
    pub async fn state_at_the_end(mut self, is_done: impl Future<Output = ()>) -> StorageState {
        let until_closed = async {
            while self.read_pages().await.unwrap_or(false) {
                tokio::time::sleep(BETWEEN_READINGS).await;
            }
        };
        tokio::select! {
            () = until_closed => {}
            () = is_done => drop(self.read_pages().await),
        }
        if let Ok(mut state) = self.context.read(&Vec::from_iter(self.origins.keys().cloned())).await {
            for stored in &mut state.origins {
                let of_its_page = self.origins.shift_remove(&stored.origin);
                stored.session_storage = of_its_page.unwrap_or_default().session_storage;
            }
            self.latest = state;
        }
        self.latest.origins.retain(|it| !it.is_empty());
        self.latest
    }

    /// Says whether any page is open.
    async fn read_pages(&mut self) -> Result<bool> {
        let mut open = self.browser.call(GetTargetsParams::default()).await?.target_infos;
        open.retain(|it| it.r#type == "page" && it.browser_context_id.as_ref() == Some(&self.context.id));
        for id in open.iter().filter(|it| it.url.starts_with("http")).map(|it| &it.target_id) {
            if !self.pages.contains_key(id) {
                self.pages.extend(self.browser.attach(id).await.ok().map(|page| (id.clone(), page)));
            }
            if let Some(page) = self.pages.get(id) {
                self.origins.extend(storage::of_page(page).await.map(|it| (it.origin.clone(), it)));
            }
        }
        self.latest =
            StorageState { origins: self.origins.values().cloned().collect(), ..self.context.read(&[]).await? };
        Ok(!open.is_empty())
    }
}
