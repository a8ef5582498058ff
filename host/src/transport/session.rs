//! One tab as one role. Every action on it passes the guard.

use super::local_data::LocalData;
use super::login::{HttpLogin, Share};
use super::{Attempt, Failure};
use crate::config::charter::{Cookie, StorageState};
use crate::guard::Guard;
use crate::knowledge::records::{Act, Tracker};
use crate::knowledge::way::Way;
use crate::model::action::{Action, Verb};
use crate::model::http::{Headers, Request};
use crate::model::locator::Locator;
use crate::model::page::{NodeId, Observation, Snapshot, States, address_of};
use crate::model::probe::{Move, Turn};
use crate::model::role::Role;
use crate::transport::driver::{Landing, LivePage, Matches, Miss, Storage, Tab, Timers, Wait};
use anyhow::Result;
use futures::future::OptionFuture;
use std::sync::Arc;
use url::Url;

const LONGEST_TEXT: usize = 1 << 16;

pub struct Session {
    tab: Box<dyn Tab>,
    pub guard: Arc<Guard>,
    pub role: Role,
    pub page: Arc<Observation>,
    pub way: Way,
    pub local_data: Arc<LocalData>,
    /// What was done that is no step, for the log.
    pub support: Vec<String>,
    /// What the password was exchanged for at the API, once that has been tried.
    pub exchanged: Option<Headers>,
    /// It is a second session of its role, or one that was signed out, and ends with its probe.
    pub is_spare: bool,
    /// It is set where other contexts use the same session of the app.
    pub share: Option<Share>,
    /// Who it is once the app has taken a password by HTTP.
    account: Option<Role>,
    /// The address that the latest action asked for, before any redirect.
    asked: Option<String>,
    tracker: Tracker,
}

impl Session {
    pub fn new(tab: Box<dyn Tab>, guard: Arc<Guard>, role: Role) -> Self {
        let page = Arc::new(Observation::new(
            Snapshot { url: "about:blank".into(), ..Snapshot::default() },
            role,
            guard.lexicon().clone(),
        ));
        Self {
            tab,
            guard,
            role,
            page,
            way: Way::default(),
            local_data: Arc::default(),
            support: Vec::new(),
            exchanged: None,
            is_spare: false,
            share: None,
            account: None,
            asked: None,
            tracker: Tracker::default(),
        }
    }

    /// Makes a move whose target is a node of the current page, and waits for the end state.
    pub async fn make(&mut self, step: &Move, wait: Wait) -> Result<Attempt> {
        // Nearly every future holds this one, so its size would add up on the stack.
        Box::pin(self.act_and_observe(step, wait)).await
    }

    async fn act_and_observe(&mut self, step: &Move, wait: Wait) -> Result<Attempt> {
        let before = self.page.clone();
        let action = step.on(&before);
        if let Verb::HoldWrites | Verb::PassWrites = action.verb {
            if action.verb == Verb::HoldWrites {
                self.guard.hold_writes(action.value != "forms")
            } else {
                self.guard.pass_writes()
            }
            self.page = Arc::new(before.answered(Vec::new(), self.role));
            return Ok(Ok(Turn { action, target: None }));
        }
        let _turn = match &self.share {
            Some(share) => share.turn().await,
            None => None,
        };
        self.catch_up().await?;
        if action.verb == Verb::ExpireSession {
            self.hand_over().await;
        }
        let landing = match self.guard.permit_action(&before, &action, step.target).await {
            Ok(permit) => self.tab.perform(permit).await?,
            Err(refusal) => return Ok(Err(Failure::Refused { what: action.to_string(), refusal })),
        };
        let is_on_stored_data = self.guard.is_at_stored_data() && !action.verb.ends_the_session();
        self.asked = (action.verb == Verb::Navigate).then(|| action.value.clone());
        if action.verb.ends_the_session() {
            (self.role, self.is_spare, self.share) = (Role::Anonymous, true, None);
        }
        self.observe(if action.verb == Verb::Upload && wait != Wait::AtRest { Wait::Long } else { wait }).await?;
        let action = match landing {
            Landing::Landed => action,
            Landing::Entered(entered) => entered.exactly(action),
            Landing::Missed(miss) => return Ok(Err(Failure::missed(action, miss))),
        };
        let turn = Turn { action, target: step.target };
        let act = Act { before: &before, turn: &turn, after: &self.page, way: &self.way, is_on_stored_data };
        self.tracker.note(&mut self.guard.records().write(), &act);
        self.way.extend(&before, &turn, &self.page);
        if let Some(data) = self.local_data.after(&*self.tab, &before, &self.page).await {
            self.local_data = data.into();
        }
        Ok(Ok(turn))
    }

    /// Repeats a recorded action, first getting rid of an overlay that is in its way.
    pub async fn repeat(&mut self, action: &Action, wait: Wait) -> Result<Attempt> {
        let Some(locator) = &action.target else {
            return self.make(&Move::new(action.verb, None, &action.value), wait).await;
        };
        if self.find(locator).await.is_some_and(|id| self.page.node(id).is(States::COVERED)) {
            self.dismiss_overlay().await?;
        }
        match self.find(locator).await {
            None => Ok(Err(Failure::missed(action, Miss::Absent))),
            target => {
                let to = OptionFuture::from(action.to.as_ref().map(|to| self.find(to))).await.flatten();
                let (marks, stays_open) = (action.marks.clone(), action.stays_open);
                self.make(&Move { marks, to, stays_open, ..Move::new(action.verb, target, &action.value) }, wait).await
            }
        }
    }

    /// The node of the latest reading that a locator names, in the page or in any of its frames.
    pub async fn find(&self, locator: &Locator) -> Option<NodeId> {
        if let Some(description) = locator.description() {
            return self.page.find(description).or_else(|| self.page.find_with_other_marks(description));
        }
        let frames = self.page.snapshot.nodes.iter().filter(|node| node.tag == "iframe").map(|node| Some(node.handle));
        for frame in [None].into_iter().chain(frames) {
            if let Ok(Matches { handle: Some(handle), .. }) = self.locate(frame, locator).await {
                return self.page.with_handle(handle);
            }
        }
        None
    }

    /// What a locator matches in the frame whose element has this handle, or else in the top one.
    pub async fn locate(&self, frame: Option<u32>, locator: &Locator) -> Result<Matches> {
        let found = |id| {
            let node = self.page.node(id);
            Matches {
                count: 1,
                handle: Some(node.handle),
                visible: node.is(States::VISIBLE),
                text: self.page.text(id, LONGEST_TEXT),
                attributes: node.attributes.iter().cloned().collect(),
            }
        };
        match locator {
            Locator::Recorded(description) => Ok(self.page.find(description).map(found).unwrap_or_default()),
            Locator::Written { selector, .. } => self.live_page()?.select(frame, selector).await,
        }
    }

    pub async fn click(&mut self, id: NodeId) -> Result<Attempt> {
        self.repeat(&Action::click(self.page.locator(id)), Wait::Usual).await
    }

    /// Loads an address afresh.
    pub async fn load(&mut self, url: &str) -> Result<Attempt> {
        // Going to the current address does nothing if it has a fragment.
        let is_no_move = self.page.url() == url && url.contains('#');
        self.repeat(&if is_no_move { Action::new(Verb::Reload, None, "") } else { Action::navigate(url) }, Wait::Usual)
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

    /// The page shows it once it has been loaded again.
    pub async fn put_back(&mut self, data: &Arc<LocalData>) -> Result<()> {
        self.local_data = data.clone();
        data.write_to(&*self.tab).await
    }

    /// Leaves the focused field and waits until the page is at rest.
    pub async fn rest(&mut self, wait: Wait) -> Result<Arc<Observation>> {
        let _ = self.repeat(&Action::new(Verb::Blur, None, ""), wait).await?;
        Ok(self.page.clone())
    }

    /// Waits for what the page does after a pause in the typing, and says whether there was anything to wait for.
    pub async fn wait_for_a_debounce(&mut self) -> Result<bool> {
        let is_debouncing = self.tab.is_debouncing().await;
        if is_debouncing {
            self.observe(Wait::Debounced).await?;
        }
        Ok(is_debouncing)
    }

    /// Takes over what the app has given to another context of its session, and says whether there was anything.
    pub async fn catch_up(&self) -> Result<bool> {
        let Some(share) = &self.share else { return Ok(false) };
        share.take_over().await
    }

    /// Leaves its session to the other contexts, if it shares one.
    pub async fn hand_over(&mut self) {
        if let Some(share) = self.share.take() {
            share.leave().await;
        }
    }

    pub fn storage(&self) -> Arc<dyn Storage> {
        self.tab.storage()
    }

    pub fn answer_challenges(&mut self, account: Role, login: Arc<HttpLogin>) {
        self.account = Some(account);
        self.tab.answer_challenges(login);
    }

    pub fn has_passed_a_challenge(&self) -> bool {
        self.tab.has_passed_a_challenge()
    }

    /// Takes in the new values that the answer to a direct request gives to its cookies.
    pub async fn renew_cookies(&mut self, answer: &Request) -> Result<()> {
        let set = answer.response_headers.iter().filter(|(name, _)| name == "set-cookie");
        let mut given: Vec<_> = set.filter_map(|(_, line)| line.split(';').next()?.trim().split_once('=')).collect();
        // A session that has been signed out must be able to try its old cookie.
        given.retain(|(_, value)| !value.is_empty() && !self.is_spare);
        let Some(url) = Url::parse(&answer.url).ok().filter(|_| !given.is_empty()) else { return Ok(()) };
        let value_for = |name: &str| given.iter().rfind(|(it, _)| *it == name).map(|(_, value)| value.to_string());
        for (_, header) in self.exchanged.iter_mut().flatten().filter(|(name, _)| name == "cookie") {
            let renewed = |it: Cookie| format!("{}={}", it.name, value_for(&it.name).unwrap_or(it.value));
            *header = Vec::from_iter(Cookie::all_in(header, &url).map(renewed)).join("; ");
        }
        let sent = self.storage().read(&[]).await?.cookies.into_iter().filter(|it| it.goes_to(&url));
        let cookies = sent.filter_map(|it| Some(Cookie { value: value_for(&it.name)?, ..it })).collect();
        self.storage().write(&StorageState { cookies, ..StorageState::default() }).await
    }

    /// Reads the page again as the role that the session now has.
    pub async fn become_role(&mut self, role: Role) -> Result<()> {
        self.role = role;
        self.observe(Wait::Usual).await
    }

    pub async fn look_again(&mut self) -> Result<()> {
        self.observe(Wait::Usual).await
    }

    pub fn set_timers(&mut self, timers: Timers) {
        self.tab.set_timers(timers);
    }

    /// Undoes the conditions that a probe set.
    pub async fn restore(&mut self) -> Result<()> {
        self.tab.restore().await
    }

    pub async fn screenshot(&mut self, outlined: Option<NodeId>) -> Result<Vec<u8>> {
        self.tab.screenshot(outlined.map(|id| self.page.node(id))).await
    }

    pub fn live_page(&self) -> Result<&dyn LivePage> {
        self.tab.live_page()
    }

    /// Gives a file input, or what opens a file chooser, a file with this name and content.
    pub async fn upload(&self, field: NodeId, name: &str, content: &[u8]) -> Result<()> {
        let action = Action::new(Verb::Upload, Some(self.page.locator(field)), name);
        let permit = self.guard.permit_action(&self.page, &action, Some(field)).await?;
        self.live_page()?.attach(permit, content).await
    }

    pub fn add_headers(&mut self, headers: Headers) {
        self.tab.add_headers(headers);
    }

    pub fn address(&self) -> &str {
        self.asked.as_deref().unwrap_or(self.page.url())
    }

    pub async fn credentials(&self, url: &Url) -> Result<Headers> {
        self.catch_up().await?;
        self.tab.credentials(url).await
    }

    pub fn back_off_if_asked(&mut self, requests: &[Request]) {
        if let Some(pause) = self.guard.pacer.back_off_if_asked(requests) {
            self.support.push(format!("backed off for {} s after a 429", pause.as_secs()));
        }
    }

    async fn observe(&mut self, wait: Wait) -> Result<()> {
        let mut snapshot = self.tab.observe(wait).await?;
        let stopped = self.guard.take_stopped();
        if !snapshot.requests.iter().any(Request::is_missed_by_its_page) {
            snapshot.requests.extend(stopped);
        }
        for (method, url) in self.guard.take_held() {
            let is_it = |it: &Request| it.blocked && it.method == method && address_of(&it.url) == address_of(&url);
            let request = match snapshot.requests.iter().position(is_it) {
                Some(at) => &mut snapshot.requests[at],
                None => snapshot.requests.push_mut(Request::stopped(&method, url.split('?').take(1).collect())),
            };
            request.failure = Some(Request::HELD.into());
        }
        for call in snapshot.requests.iter_mut().filter(|it| it.own && it.is_call() && it.is_write()) {
            call.only_reads = self.guard.only_reads(call);
        }
        self.back_off_if_asked(&snapshot.requests);
        let is_let_in = |_: &Role| self.role == Role::Anonymous && !self.is_spare && self.has_passed_a_challenge();
        if let Some(account) = self.account.filter(is_let_in) {
            self.role = account;
            self.support.push(format!("gave the password of `{account}` by HTTP authentication"));
        }
        self.page = Arc::new(self.page.followed_by(snapshot, self.role));
        self.guard.note_page(&self.page);
        Ok(())
    }

    /// Says whether there was one with a button for that.
    pub async fn close_a_dialog(&mut self) -> Result<bool> {
        let Some(button) = self.page.closer_of_a_dialog() else { return Ok(false) };
        Ok(self.make(&Move::new(Verb::Click, Some(button), ""), Wait::Usual).await?.is_ok())
    }

    async fn dismiss_overlay(&mut self) -> Result<()> {
        let page = self.page.clone();
        let on_top: Vec<_> = page
            .controls(page.ids())
            .filter(|id| !page.node(*id).is(States::COVERED) && page.node(*id).href.is_none())
            .collect();
        let consents = || on_top.iter().copied().find(|id| page.is_about_any(*id, &["consent"]));
        let closer = page.closers().find(|id| on_top.contains(id)).or_else(consents);
        // A notice with a few buttons and nothing to fill in closes by any of them.
        let is_a_notice = on_top.len() <= 3 && on_top.iter().all(|id| !page.node(*id).is(States::FIELD));
        let dismissal = match closer.or(on_top.first().copied().filter(|_| is_a_notice)) {
            Some(id) => Move::new(Verb::Click, Some(id), ""),
            None => Move::new(Verb::Press, None, "Escape"),
        };
        if let Ok(turn) = self.make(&dismissal, Wait::Usual).await? {
            self.support.push(format!("dismissed an overlay: {}", turn.action));
        }
        Ok(())
    }
}
