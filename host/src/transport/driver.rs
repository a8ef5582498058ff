//! The narrow interface between the engine and whatever shows it pages.

use crate::config::charter::{SessionState, StorageState};
use crate::guard::{Guard, Input, Permit};
use crate::model::action::{Action, Verb};
use crate::model::http::Headers;
use crate::model::locator::Selector;
use crate::model::page::{Node, Snapshot};
use crate::transport::login::HttpLogin;
use anyhow::{Result, bail};
use async_trait::async_trait;
use indexmap::IndexMap;
use parking_lot::Mutex;
use serde::Deserialize;
use std::sync::Arc;
use url::Url;

#[async_trait]
pub trait Driver: Send + Sync {
    /// Starts whatever the first tab would.
    async fn warm_up(&self) -> Result<()> {
        Ok(())
    }

    /// A tab with cookies and storage of its own, which are discarded when it is dropped. Each request that its
    /// pages make needs a permit from `guard`.
    async fn open(&self, state: &SessionState, guard: &Arc<Guard>) -> Result<Box<dyn Tab>>;
}

/// An error from any method but `live_page`'s means that the tab is no longer usable.
#[async_trait]
pub trait Tab: Send + Sync {
    async fn perform(&mut self, input: Permit<Input<'_>>) -> Result<Landing>;

    /// Waits for the end state, then reads the page and all that happened since the last snapshot.
    async fn observe(&mut self, wait: Wait) -> Result<Snapshot>;

    fn set_timers(&mut self, _timers: Timers) {}

    /// Undoes the actions that set conditions, such as going offline or opening a second tab.
    async fn restore(&mut self) -> Result<()> {
        Ok(())
    }

    /// The cookies and headers with which a request to this address would be made in the tab's session.
    async fn credentials(&self, _url: &Url) -> Result<Headers> {
        Ok(Headers::new())
    }

    /// Its cookies and storage.
    fn storage(&self) -> Arc<dyn Storage> {
        Arc::new(Mutex::new(StorageState::default()))
    }

    /// Has the app's own HTTP challenges answered with a password.
    fn answer_challenges(&mut self, _login: Arc<HttpLogin>) {}

    /// Whether the app has asked this tab for the password by HTTP, and has taken it.
    fn has_passed_a_challenge(&self) -> bool {
        false
    }

    /// Whether the page is waiting for a pause in the typing, after which it may save.
    async fn is_debouncing(&self) -> bool {
        false
    }

    /// A PNG of the viewport.
    async fn screenshot(&mut self, outlined: Option<&Node>) -> Result<Vec<u8>>;

    /// Sends these with every later request to the app.
    fn add_headers(&mut self, _headers: Headers) {}

    fn live_page(&self) -> Result<&dyn LivePage> {
        bail!(Miss::NoBrowser)
    }
}

/// The cookies and the storage of a tab, which last for as long as this is held.
#[async_trait]
pub trait Storage: Send + Sync {
    /// All cookies, and what these origins have stored.
    async fn read(&self, origins: &[String]) -> Result<StorageState>;

    /// Sets these cookies, items and stores, and leaves the others.
    async fn write(&self, state: &StorageState) -> Result<()>;
}

/// What a snapshot cannot tell or do. A frame is named by the handle of its element.
#[async_trait]
pub trait LivePage: Sync {
    async fn select(&self, frame: Option<u32>, selector: &Selector) -> Result<Matches>;

    /// With the value that the local storage has for `key`.
    async fn location(&self, frame: Option<u32>, key: &str) -> Result<Location>;

    async fn cookie(&self, name: &str) -> Result<Option<String>>;

    /// Carries out an upload with this content in place of a made-up file.
    async fn attach(&self, input: Permit<Input<'_>>, content: &[u8]) -> Result<()>;

    /// Sets how later dialogs are answered.
    fn answer_dialogs(&self, accept: bool, text: &str);
}

/// What a locator matches. All but the count are about the first match.
#[derive(Default, Deserialize)]
pub struct Matches {
    pub count: usize,
    /// Of the first that is visible, if any is.
    pub handle: Option<u32>,
    pub visible: bool,
    pub text: String,
    pub attributes: IndexMap<String, String>,
}

#[derive(Deserialize)]
pub struct Location {
    pub url: String,
    pub title: String,
    pub stored: Option<String>,
}

/// The driver of a run whose target is the API. Its tabs only hold headers and cookies.
#[derive(Default)]
pub struct NoBrowser {
    headers: Headers,
    storage: Arc<Mutex<StorageState>>,
}

#[async_trait]
impl Driver for NoBrowser {
    async fn open(&self, state: &SessionState, _: &Arc<Guard>) -> Result<Box<dyn Tab>> {
        Ok(Box::new(Self { headers: state.headers.clone(), storage: Arc::new(state.storage.clone().into()) }))
    }
}

#[async_trait]
impl Tab for NoBrowser {
    async fn perform(&mut self, _: Permit<Input<'_>>) -> Result<Landing> {
        Ok(Landing::Missed(Miss::NoBrowser))
    }

    async fn observe(&mut self, _: Wait) -> Result<Snapshot> {
        Ok(Snapshot::default())
    }

    async fn credentials(&self, url: &Url) -> Result<Headers> {
        let cookies = self.storage.lock().cookie_header(url).map(|value| ("cookie".into(), value));
        Ok(self.headers.iter().cloned().chain(cookies).collect())
    }

    fn storage(&self) -> Arc<dyn Storage> {
        self.storage.clone()
    }

    async fn screenshot(&mut self, _: Option<&Node>) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }
}

pub enum Landing {
    Landed,
    Entered(Entered),
    Missed(Miss),
}

/// How a field took its value.
#[derive(Default)]
pub struct Entered {
    /// The option that was picked.
    pub option: Option<String>,
    /// What it was given in the end, where the driver had a choice: a day, or a slider's position.
    pub value: Option<String>,
    pub by_widget: bool,
}

impl Entered {
    /// The action that does exactly this again.
    pub fn exactly(self, asked: Action) -> Action {
        let action = Action { by_widget: self.by_widget, ..asked };
        match (self.value, self.option) {
            (Some(value), _) => Action { value, ..action },
            (None, Some(value)) => {
                let marks = action.marks.iter().filter(|mark| value.contains(*mark)).cloned().collect();
                Action { verb: Verb::Select, value, marks, ..action }
            }
            (None, None) => action,
        }
    }
}

/// Why an input did not reach its target.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Miss {
    #[error("it is not on the page")]
    Absent,
    #[error("it left the page")]
    Gone,
    #[error("it is out of reach")]
    OutOfReach,
    /// By this element.
    #[error("{0} covers it")]
    Covered(String),
    /// The address did not load. `code` is the browser's name for the error.
    #[error("{code}")]
    Unreachable { code: String, cause: NetworkFault },
    /// A field was reached and did not take the value, for this reason.
    #[error("{0}")]
    NotTaken(String),
    #[error("no request before it returned an id")]
    NoCreatedId,
    #[error("the run has no browser")]
    NoBrowser,
    #[error("{0}")]
    Other(String),
}

#[derive(Clone, Copy, Debug)]
pub enum NetworkFault {
    Certificate,
    Proxy,
    NoAnswer,
}

/// When a page's timers fire.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Timers {
    #[default]
    OnTime,
    /// Once the page waits for nothing else. No `fail` may rest on what it then shows.
    Early,
}

/// How long a reading waits for the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    Usual,
    /// Also waits out the timers that typing has set.
    Debounced,
    /// Also waits out slow timers, and work that shows in no request or timer, such as resizing a file.
    Long,
    /// The same with every timer on time, before a suspicion may become a `fail`.
    AtRest,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Viewport {
    /// 1280×720
    #[default]
    Pc,
    /// 375×667
    Mobile,
}

impl Viewport {
    pub fn size(self) -> (i64, i64) {
        match self {
            Self::Pc => (1280, 720),
            Self::Mobile => (375, 667),
        }
    }
}
