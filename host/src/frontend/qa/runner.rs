//! What carries over from one step to the next: the variables and the active frame.

use crate::config::charter::{Draft, SessionState, Source, Writes};
use crate::config::environment::Variables;
use crate::config::project_dir::ProjectDir;
use crate::engine::plan::Plan;
use crate::model::locator::Locator;
use crate::model::page::Observation;
use crate::model::role::Role;
use crate::transport::Transport;
use crate::transport::driver::{Location, Matches};
use crate::transport::session::Session;
use anyhow::Result;
use indexmap::IndexSet;
use std::sync::Arc;

/// The plan of a session with no charter: no bounds, and the built-in oracles.
pub fn open_plan(network: Draft) -> Result<Plan> {
    let flags = Draft { target: Some("http://localhost/".into()), writes: Some(Writes::Any), ..network };
    let mut plan = Plan::load(Source { flags, ..Source::default() }.resolve()?, None, &[])?;
    plan.bounds.is_open = true;
    Ok(plan)
}

/// A tab that is opened when it is first needed.
pub struct LazySession {
    transport: Transport,
    state: SessionState,
    pub session: Option<Session>,
}

impl LazySession {
    pub fn new(transport: Transport, state: SessionState) -> Self {
        Self { transport, state, session: None }
    }

    pub async fn session(&mut self) -> Result<&mut Session> {
        let session = match self.session.take() {
            Some(session) => session,
            None => self.transport.open(&self.state, Role::Anonymous).await?,
        };
        Ok(self.session.insert(session))
    }
}

pub struct StepRunner<'a> {
    pub(super) home: &'a ProjectDir,
    pub(super) transport: Transport,
    pub variables: Variables,
    /// The handle of the active frame's element.
    pub frame: Option<u32>,
    /// These three are for the caller to take: each reading of the page, the screenshots that steps asked for, and
    /// the locator that last missed.
    pub seen: Vec<Arc<Observation>>,
    pub pictures: Vec<Vec<u8>>,
    pub missed: Option<Locator>,
    /// What was typed into password fields. Some of it may be too much like a word to be masked wherever it shows.
    pub passwords: IndexSet<String>,
}

impl<'a> StepRunner<'a> {
    pub fn new(home: &'a ProjectDir, transport: Transport, variables: Variables) -> Self {
        variables.teach(&transport.secrets);
        Self {
            home,
            transport,
            variables,
            frame: None,
            seen: Vec::new(),
            pictures: Vec::new(),
            missed: None,
            passwords: IndexSet::new(),
        }
    }

    pub async fn locate(&self, session: &Session, locator: &Locator) -> Result<Matches> {
        session.locate(self.frame, locator).await
    }

    /// Of the active frame, with its local storage's value for a key.
    pub async fn location(&self, session: &Session, key: &str) -> Result<Location> {
        session.live_page()?.location(self.frame, key).await
    }

    pub async fn look_again(&mut self, session: &mut Session) -> Result<()> {
        session.look_again().await?;
        self.seen.push(session.page.clone());
        Ok(())
    }

    pub(super) fn note_password(&mut self, text: &str) {
        self.transport.secrets.add(text);
        self.passwords.extend((!text.is_empty()).then(|| text.into()));
    }

    /// Text with no secret in it, whether given or issued by the app.
    pub fn mask(&self, text: &str) -> String {
        let mut text = self.variables.mask(text);
        self.transport.secrets.mask_known(&mut text);
        text
    }
}
