//! The narrow interface between the loop and whatever shows it pages.

use crate::action::Action;
use crate::api::Headers;
use crate::bounds::Guard;
use crate::page::{Node, Snapshot};
use crate::selector::Selector;
use anyhow::Result;
use async_trait::async_trait;
use indexmap::IndexMap;
use std::sync::Arc;
use url::Url;

#[async_trait]
pub trait Driver: Sync {
    /// Starts whatever the first tab would.
    async fn warm_up(&self) -> Result<()> {
        Ok(())
    }

    /// A tab with cookies and storage of its own, which are discarded when it is dropped.
    async fn open(&self, passport: &Passport) -> Result<Box<dyn Tab>>;
}

/// An error from any method means that the tab is no longer usable.
#[async_trait]
pub trait Tab: Send + Sync {
    /// `target` is a node of the latest snapshot.
    async fn perform(&mut self, action: &Action, target: Option<&Node>) -> Result<Landing>;

    /// Waits for the end state, then reads the page and all that happened since the last snapshot.
    async fn observe(&mut self, patience: Patience) -> Result<Snapshot>;

    /// Undoes the actions that set conditions, such as going offline or opening a second tab.
    async fn restore(&mut self) -> Result<()> {
        Ok(())
    }

    /// The cookies and headers with which a request to this address would be made in the tab's session.
    async fn credentials(&self, _url: &Url) -> Result<Headers> {
        Ok(Headers::new())
    }

    /// A PNG of the viewport.
    async fn screenshot(&mut self, outlined: Option<&Node>) -> Result<Vec<u8>>;

    /// Sends these with every later request to the app.
    fn add_headers(&mut self, _headers: Headers) {}

    /// An error from this one costs only the errand.
    async fn run_errand(&self, _errand: Errand<'_>) -> Result<serde_json::Value> {
        anyhow::bail!("the run has no browser")
    }
}

/// What an agent may ask of a tab. A frame is named by the handle of its element.
pub enum Errand<'a> {
    Look {
        frame: Option<u32>,
        selector: &'a Selector,
    },
    /// The address, the title, and a value of the local storage.
    Whereabouts {
        frame: Option<u32>,
        key: &'a str,
    },
    Cookie(&'a str),
    Focus(&'a Node),
    Attach {
        field: &'a Node,
        name: &'a str,
        content: &'a [u8],
    },
    AnswerDialogs {
        accept: bool,
        text: &'a str,
    },
}

/// What a tab carries from its start, to be signed in with no typing. Never printed, since it holds secrets.
#[derive(Clone, Default)]
pub struct Passport {
    /// Sent to the app's origins only.
    pub headers: Vec<(String, String)>,
    /// As the DevTools protocol takes them.
    pub cookies: Vec<serde_json::Map<String, serde_json::Value>>,
    /// By origin.
    pub local_storage: IndexMap<String, IndexMap<String, String>>,
    /// What its requests pass, if not the driver's own guard.
    pub guard: Option<Arc<Guard>>,
}

impl Passport {
    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        let cookies = self.cookies.iter().filter_map(|cookie| cookie.get("value")?.as_str());
        cookies.chain(self.local_storage.values().flat_map(IndexMap::values).map(String::as_str))
    }
}

/// The driver of a run whose target is the API. Its tabs only hold a passport.
#[derive(Default)]
pub struct NoBrowser(Headers);

#[async_trait]
impl Driver for NoBrowser {
    async fn open(&self, passport: &Passport) -> Result<Box<dyn Tab>> {
        Ok(Box::new(Self(passport.headers.clone())))
    }
}

#[async_trait]
impl Tab for NoBrowser {
    async fn perform(&mut self, _: &Action, _: Option<&Node>) -> Result<Landing> {
        Ok(Landing::Missed("the run has no browser".into()))
    }

    async fn observe(&mut self, _: Patience) -> Result<Snapshot> {
        Ok(Snapshot::default())
    }

    async fn credentials(&self, _: &Url) -> Result<Headers> {
        Ok(self.0.clone())
    }

    async fn screenshot(&mut self, _: Option<&Node>) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }
}

pub enum Landing {
    Landed,
    /// The input did not reach its target, for this reason.
    Missed(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Patience {
    Usual,
    /// Also waits out slow timers, before a suspicion is believed.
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
