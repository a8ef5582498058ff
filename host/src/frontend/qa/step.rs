//! One browser step, carried out in a session.

use super::StepRunner;
use crate::config::secrets::{AddressTokens, is_secret_header};
use crate::config::yaml;
use crate::model::action::Verb;
use crate::model::http::MASK;
use crate::model::locator::Locator;
use crate::model::page::{NodeId, States};
use crate::model::probe::{Move, Trail};
use crate::transport::driver::Wait;
use crate::transport::session::Session;
use anyhow::{Context, Result, anyhow, bail, ensure};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::Path;
use std::time::Duration;
use strum::VariantNames;
use tokio::time::{Instant, sleep};
use url::Url;

const POLL: Duration = Duration::from_millis(50);

/// Of an object with several keys, the first in this order counts.
#[derive(Deserialize, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum Step {
    Goto(String),
    WaitForSelector(Locator),
    Click(Locator),
    Type { selector: Locator, text: String, finish: Option<bool> },
    Drag { selector: Locator, to: Locator },
    Screenshot(serde::de::IgnoredAny),
    SetHeader(IndexMap<String, String>),
    Hover(Locator),
    SelectOption { selector: Locator, value: String },
    Check(Locator),
    Uncheck(Locator),
    Press { selector: Locator, key: String },
    WaitForUrl(String),
    DoubleClick(Locator),
    Focus(Locator),
    UploadFile { selector: Locator, path: String },
    SwitchToFrame(Locator),
    SwitchToMainFrame(bool),
    Back(bool),
    Forward(bool),
    Reload(bool),
    Scroll(Locator),
    OpenTab(String),
    SwitchTab(bool),
    CloseTab(bool),
    OnDialog { accept: bool, text: Option<String> },
}

impl Step {
    fn read(value: &Value) -> Result<Self> {
        let Some((key, inner)) = Self::VARIANTS.iter().find_map(|key| Some((*key, value.get(key)?))) else {
            let typed = value.as_object().and_then(|keys| keys.keys().next()).map_or("", String::as_str);
            bail!("`{typed}` is no step; {}", yaml::suggestion(typed, Self::VARIANTS.iter().copied()));
        };
        serde_json::from_value(json!({ key: inner })).with_context(|| format!("`{key}`"))
    }
}

impl StepRunner<'_> {
    /// Learns the secrets in a step before anything is logged of it. Returns the text that it types, if its field is
    /// not on the page yet and so may turn out to be for a password.
    pub async fn learn_secrets(&mut self, session: &Session, written: &Value) -> Option<String> {
        let (selector, text) = match Step::read(&self.variables.expand_all(written)).ok()? {
            Step::Type { selector, text, .. } => (selector, text),
            Step::Press { selector, key } if is_a_character(&key) => (selector, key),
            Step::Goto(address) | Step::OpenTab(address) => {
                let url = Url::parse(&resolved(session, &address).ok()?).ok()?;
                self.transport.secrets.add_tokens(&AddressTokens::of(&url));
                return None;
            }
            _ => return None,
        };
        let field = self.locate(session, &selector).await.ok().filter(|found| found.count > 0);
        let is_password = match &field {
            Some(field) => field.attributes.get("type").is_some_and(|kind| kind.eq_ignore_ascii_case("password")),
            None => is_secret_header(&selector.to_string()),
        };
        if is_password {
            self.note_password(&text);
        }
        field.is_none().then_some(text)
    }

    /// Takes a step as it is written, and adds what landed to the trail.
    pub async fn step(
        &mut self,
        session: &mut Session,
        written: &Value,
        timeout: Duration,
        trail: &mut Trail,
    ) -> Result<()> {
        let deadline = Instant::now() + timeout;
        let step = Step::read(&self.variables.expand_all(written))?;
        let stays_open = matches!(step, Step::Type { finish: None | Some(false), .. });
        let (verb, selector, value) = match step {
            Step::Goto(address) => (Verb::Navigate, None, resolved(session, &address)?),
            Step::OpenTab(address) => (Verb::OpenTab, None, resolved(session, &address)?),
            Step::Click(selector) => (Verb::Click, Some(selector), String::new()),
            Step::DoubleClick(selector) => (Verb::DoubleClick, Some(selector), String::new()),
            Step::Hover(selector) => (Verb::Hover, Some(selector), String::new()),
            Step::Focus(selector) => (Verb::Focus, Some(selector), String::new()),
            Step::Scroll(selector) => (Verb::Scroll, Some(selector), String::new()),
            Step::Check(selector) => (Verb::Check, Some(selector), String::new()),
            Step::Uncheck(selector) => (Verb::Uncheck, Some(selector), String::new()),
            Step::Type { selector, text, .. } => (Verb::Fill, Some(selector), text),
            Step::Drag { selector, to } => {
                self.wait_for(session, &to, States::VISIBLE, deadline).await?;
                let target = self.operable(session, &selector, Verb::Drag, deadline).await?;
                let to = self.locate(session, &to).await?.handle.and_then(|handle| session.page.with_handle(handle));
                return self.act(session, Move { to, ..Move::new(Verb::Drag, Some(target), "") }, trail).await;
            }
            Step::SelectOption { selector, value } => (Verb::Select, Some(selector), value),
            Step::Press { selector, key } => (Verb::Press, Some(selector), key),
            Step::Back(true) => (Verb::Back, None, String::new()),
            Step::Forward(true) => (Verb::Forward, None, String::new()),
            Step::Reload(true) => (Verb::Reload, None, String::new()),
            Step::SwitchTab(true) => (Verb::SwitchTab, None, String::new()),
            Step::CloseTab(true) => (Verb::CloseTab, None, String::new()),
            other => return self.arrange(session, other, deadline).await,
        };
        let target = match selector {
            Some(selector) => Some(self.operable(session, &selector, verb, deadline).await?),
            None => {
                self.frame = None;
                None
            }
        };
        let blank =
            target.filter(|_| verb == Verb::Select && value.is_empty()).and_then(|id| session.page.blank_option(id));
        let value = blank.map_or(value, Into::into);
        self.act(session, Move { stays_open, ..Move::new(verb, target, value) }, trail).await
    }

    async fn act(&mut self, session: &mut Session, step: Move, trail: &mut Trail) -> Result<()> {
        let types = step.verb == Verb::Fill || (step.verb == Verb::Press && is_a_character(&step.value));
        let is_for_a_password = |id| {
            let field = session.page.node(id);
            // One that shows its password has the type `text`.
            field.input_type().eq_ignore_ascii_case("password")
                || field.attribute("autocomplete").is_some_and(|purpose| purpose.ends_with("-password"))
        };
        let is_password = types && !step.value.is_empty() && step.target.is_some_and(is_for_a_password);
        if is_password {
            self.note_password(&step.value);
        }
        let shown = if is_password { MASK.into() } else { self.mask(&step.value) };
        let (way, before) = (session.way.clone(), session.page.clone());
        let attempt = session.make(&step, Wait::Usual).await?;
        self.seen.push(session.page.clone());
        let mut turn = attempt
            .map_err(|failure| failure.to_string())
            .map_err(|reason| anyhow!(if is_password { reason.replace(&step.value, MASK) } else { reason }))?;
        // The way is written into findings, so it must not hold a secret.
        if shown != step.value && (types || step.verb.is_entry()) {
            session.way = way;
        }
        turn.action.value = if is_password { shown } else { self.mask(&turn.action.value) };
        // The turn's target is a node of the page as it was last read, which may be later than the trail's.
        let last = trail.pages.len() - 1;
        if !std::sync::Arc::ptr_eq(&trail.pages[last], &before) {
            trail.pages[last] = trail.pages[last].reread_as(&before).into();
        }
        trail.push(turn, session.page.clone());
        Ok(())
    }

    /// The steps that are no action of a user's.
    async fn arrange(&mut self, session: &mut Session, step: Step, deadline: Instant) -> Result<()> {
        match step {
            Step::Screenshot(_) => self.pictures.push(session.screenshot(None).await?),
            Step::SetHeader(headers) => session.add_headers(headers.into_iter().collect()),
            Step::WaitForSelector(selector) => {
                self.wait_for(session, &selector, States::VISIBLE, deadline).await?;
            }
            Step::WaitForUrl(part) => {
                while !self.location(session, "").await?.url.contains(&part) {
                    ensure!(Instant::now() < deadline, "the address does not contain \"{part}\"");
                    self.look_again(session).await?;
                }
            }
            Step::UploadFile { selector, path } => {
                let (content, id) = (
                    self.home.read_upload(&path)?,
                    self.wait_for(session, &selector, States::empty(), deadline).await?,
                );
                let name = Path::new(&path).file_name().unwrap_or_default().to_string_lossy();
                session.upload(id, &name, &content).await?;
                self.look_again(session).await?;
            }
            Step::SwitchToFrame(selector) => {
                let id = self.wait_for(session, &selector, States::VISIBLE, deadline).await?;
                let is_open = session.page.node(id).tag == "iframe" && session.page.children(id).next().is_some();
                ensure!(is_open, "{selector} is no frame of the app, and no other site's frame with a form");
                self.frame = Some(session.page.node(id).handle);
            }
            Step::SwitchToMainFrame(true) => self.frame = None,
            Step::OnDialog { accept, text } => session.live_page()?.answer_dialogs(accept, &text.unwrap_or_default()),
            _ => bail!("this step takes only `true`"),
        }
        Ok(())
    }

    async fn operable(
        &mut self,
        session: &mut Session,
        selector: &Locator,
        verb: Verb,
        deadline: Instant,
    ) -> Result<NodeId> {
        loop {
            let id = self.wait_for(session, selector, States::VISIBLE | States::ON_HOVER, deadline).await?;
            let node = session.page.node(id);
            if !node.is(States::DISABLED) || matches!(verb, Verb::Hover | Verb::Scroll | Verb::Focus) {
                // The search box in a widget's popup is no field of its own.
                let is_a_part = node.tag == "input" && !node.is(States::CONTROL);
                let is_a_widget = !node.widget().is_empty() || node.role == "slider" || is_a_part;
                let can_be_typed_into = (node.takes_text() || is_a_widget) && !node.is(States::READ_ONLY);
                ensure!(verb != Verb::Fill || can_be_typed_into, "{selector} is a <{}> that takes no text", node.tag);
                return Ok(id);
            }
            ensure!(Instant::now() < deadline, "{selector} stays disabled");
            self.look_again(session).await?;
        }
    }

    /// Until a selector matches an element in any of some states.
    async fn wait_for(
        &mut self,
        session: &mut Session,
        selector: &Locator,
        states: States,
        deadline: Instant,
    ) -> Result<NodeId> {
        loop {
            let seen = self.locate(session, selector).await?;
            let page = &session.page;
            let is_ready = |id: &NodeId| states.is_empty() || page.node(*id).states.intersects(states);
            if let Some(id) = seen.handle.and_then(|handle| page.with_handle(handle)).filter(is_ready) {
                return Ok(id);
            }
            if Instant::now() >= deadline {
                self.missed = Some(selector.clone());
                bail!("{} {selector}", if seen.count == 0 { "nothing matches" } else { "nothing visible matches" });
            }
            sleep(POLL).await;
            self.look_again(session).await?;
        }
    }
}

fn is_a_character(key: &str) -> bool {
    key.chars().count() == 1
}

/// A path goes on from the current page.
fn resolved(session: &Session, address: &str) -> Result<String> {
    let url = Url::parse(address).or_else(|_| Url::parse(session.page.url())?.join(address));
    let url = url.ok().filter(|url| url.scheme().starts_with("http"));
    Ok(url.with_context(|| format!("\"{address}\" is not a web address; write it as http://host/path"))?.into())
}
