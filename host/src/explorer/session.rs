//! One tab as one identity. Every action on it passes the guard.

use super::way::Way;
use crate::action::{Action, Verb};
use crate::api::Headers;
use crate::bounds::Guard;
use crate::driver::{Errand, Landing, Patience, Tab};
use crate::lexicon::Lexicon;
use crate::page::{Identity, NodeId, Observation, Request, Snapshot, States, address_of};
use crate::probe::{Move, Turn};
use anyhow::Result;
use std::sync::Arc;
use url::Url;

/// An action that landed, or why it was refused or missed. An outer error means that the tab is lost.
pub type Attempt = Result<Turn, String>;

pub struct Session {
    tab: Box<dyn Tab>,
    pub guard: Arc<Guard>,
    pub identity: Identity,
    pub page: Arc<Observation>,
    pub way: Way,
    /// What was done that is no step, for the log.
    pub support: Vec<String>,
    /// What the password was exchanged for at the API, once that has been tried.
    pub exchanged: Option<Headers>,
    /// It is a second session of its identity, or one that was signed out, and ends with its probe.
    pub is_spare: bool,
    /// The address that the latest action asked for, before any redirect.
    asked: Option<String>,
}

impl Session {
    pub fn new(tab: Box<dyn Tab>, guard: Arc<Guard>, lexicon: Arc<Lexicon>, identity: Identity) -> Self {
        let page = Arc::new(Observation::new(
            Snapshot { url: "about:blank".into(), ..Snapshot::default() },
            identity,
            lexicon,
        ));
        Self {
            tab,
            guard,
            identity,
            page,
            way: Way::default(),
            support: Vec::new(),
            exchanged: None,
            is_spare: false,
            asked: None,
        }
    }

    /// Makes a move whose target is a node of the current page, and waits for the end state.
    pub async fn make(&mut self, step: &Move, patience: Patience) -> Result<Attempt> {
        let before = self.page.clone();
        let action = step.on(&before);
        if let Err(refusal) = self.guard.authorise(&before, &action, step.target) {
            return Ok(Err(format!("did not {action}: {refusal}")));
        }
        if !matches!(action.verb, Verb::Fill | Verb::Blur | Verb::Hover | Verb::Scroll) {
            self.guard.pace().await;
        }
        let landing = self.tab.perform(&action, step.target.map(|id| before.node(id))).await?;
        self.asked = (action.verb == Verb::Navigate).then(|| action.value.clone());
        if action.verb.ends_the_session() {
            (self.identity, self.is_spare) = (Identity::Anonymous, true);
        }
        self.observe(patience).await?;
        if let Landing::Missed(reason) = landing {
            return Ok(Err(format!("could not {action}: {reason}")));
        }
        let turn = Turn { action, target: step.target };
        self.way.extend(&before, &turn, &self.page);
        Ok(Ok(turn))
    }

    /// Repeats a recorded action, first getting rid of an overlay that is in its way.
    pub async fn repeat(&mut self, action: &Action, patience: Patience) -> Result<Attempt> {
        let find = |page: &Observation| action.target.as_ref().map(|locator| page.find(locator));
        if find(&self.page).flatten().is_some_and(|id| self.page.node(id).is(States::COVERED)) {
            self.dismiss_overlay().await?;
        }
        match find(&self.page) {
            Some(None) => Ok(Err(format!("could not {action}: it is not on the page"))),
            target => self.make(&Move::new(action.verb, target.flatten(), &action.value), patience).await,
        }
    }

    pub async fn click(&mut self, id: NodeId) -> Result<Attempt> {
        self.repeat(&Action::click(self.page.locator(id)), Patience::Usual).await
    }

    /// Loads an address afresh.
    pub async fn load(&mut self, url: &str) -> Result<Attempt> {
        // Going to the current address does nothing if it has a fragment.
        let is_no_move = self.page.url() == url && url.contains('#');
        self.repeat(
            &if is_no_move { Action::new(Verb::Reload, None, "") } else { Action::navigate(url) },
            Patience::Usual,
        )
        .await
    }

    /// Goes to an address, by a link where there is one, which keeps what a single-page app holds in memory.
    pub async fn go(&mut self, url: &str) -> Result<Attempt> {
        let page = self.page.clone();
        let leads_there = |id: &NodeId| {
            let node = page.node(*id);
            node.href.as_deref() == Some(url) && node.is(States::VISIBLE) && !node.is(States::COVERED)
        };
        if let Some(link) = page.controls(page.ids()).find(leads_there).filter(|_| page.url() != url) {
            let attempt = self.click(link).await?;
            if attempt.is_ok() && address_of(self.page.url()) == address_of(url) {
                return Ok(attempt);
            }
        }
        self.load(url).await
    }

    /// Leaves the focused field and waits until the page is at rest.
    pub async fn rest(&mut self) -> Result<Arc<Observation>> {
        let _ = self.repeat(&Action::new(Verb::Blur, None, ""), Patience::AtRest).await?;
        Ok(self.page.clone())
    }

    /// Reads the page again as the identity that the session now has.
    pub async fn become_identity(&mut self, identity: Identity) -> Result<()> {
        self.identity = identity;
        self.observe(Patience::Usual).await
    }

    pub async fn look_again(&mut self) -> Result<()> {
        self.observe(Patience::Usual).await
    }

    /// Undoes the conditions that a probe set.
    pub async fn restore(&mut self) -> Result<()> {
        self.tab.restore().await
    }

    pub async fn screenshot(&mut self, outlined: Option<NodeId>) -> Result<Vec<u8>> {
        self.tab.screenshot(outlined.map(|id| self.page.node(id))).await
    }

    pub async fn run_errand(&self, errand: Errand<'_>) -> Result<serde_json::Value> {
        self.tab.run_errand(errand).await
    }

    pub fn add_headers(&mut self, headers: Headers) {
        self.tab.add_headers(headers);
    }

    pub fn address(&self) -> &str {
        self.asked.as_deref().unwrap_or(self.page.url())
    }

    pub async fn credentials(&self, url: &Url) -> Result<Headers> {
        self.tab.credentials(url).await
    }

    pub fn back_off_if_asked(&mut self, requests: &[Request]) {
        if let Some(pause) = self.guard.back_off_if_asked(requests) {
            self.support.push(format!("backed off for {} s after a 429", pause.as_secs()));
        }
    }

    async fn observe(&mut self, patience: Patience) -> Result<()> {
        let snapshot = self.tab.observe(patience).await?;
        self.back_off_if_asked(&snapshot.requests);
        self.page = Arc::new(self.page.followed_by(snapshot, self.identity));
        Ok(())
    }

    async fn dismiss_overlay(&mut self) -> Result<()> {
        let page = self.page.clone();
        let on_top: Vec<_> = page
            .controls(page.ids())
            .filter(|id| !page.node(*id).is(States::COVERED) && page.node(*id).href.is_none())
            .collect();
        let closer = ["cancel", "consent"]
            .iter()
            .find_map(|concept| on_top.iter().find(|id| page.is_about_any(**id, &[concept])));
        // A notice with a few buttons and nothing to fill in closes by any of them.
        let is_a_notice = on_top.len() <= 3 && on_top.iter().all(|id| !page.node(*id).is(States::FIELD));
        let dismissal = match closer.or(on_top.first().filter(|_| is_a_notice)) {
            Some(id) => Move::new(Verb::Click, Some(*id), ""),
            None => Move::new(Verb::Press, None, "Escape"),
        };
        if let Ok(turn) = self.make(&dismissal, Patience::Usual).await? {
            self.support.push(format!("dismissed an overlay: {}", turn.action));
        }
        Ok(())
    }
}
