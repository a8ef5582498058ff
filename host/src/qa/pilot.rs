//! What carries over from one step to the next: the variables and the active frame.

use super::Home;
use crate::charter::{Draft, Source, Writes};
use crate::driver::{Errand, Passport};
use crate::environment::Variables;
use crate::explorer::{Means, Session};
use crate::lexicon::Lexicon;
use crate::page::{Identity, Observation};
use crate::plan::Plan;
use crate::selector::Selector;
use anyhow::Result;
use indexmap::IndexMap;
use serde::Deserialize;
use std::sync::Arc;

/// The plan of a session with no charter: no bounds, and the built-in oracles.
pub fn open_plan(network: Draft) -> Result<Plan> {
    let flags = Draft { target: Some("http://localhost/".into()), writes: Some(Writes::Any), ..network };
    let mut plan = Plan::load(Source { flags, ..Source::default() }.resolve()?, None, &[])?;
    plan.bounds.is_open = true;
    Ok(plan)
}

/// A tab that is opened when it is first needed.
pub struct Bench<'a> {
    means: Means<'a>,
    pub session: Option<Session>,
}

impl<'a> Bench<'a> {
    pub fn new(means: Means<'a>) -> Self {
        Self { means, session: None }
    }

    pub async fn session(&mut self) -> Result<&mut Session> {
        let session = match self.session.take() {
            Some(session) => session,
            None => {
                let tab = self.means.driver.open(&Passport::default()).await?;
                Session::new(tab, self.means.guard.clone(), Lexicon::builtin(), Identity::Anonymous)
            }
        };
        Ok(self.session.insert(session))
    }
}

pub struct Pilot<'a> {
    pub(super) home: &'a Home,
    pub(super) means: Means<'a>,
    pub variables: Variables,
    /// The handle of the active frame's element.
    pub frame: Option<u32>,
    /// These three are for the caller to take: each reading of the page, the screenshots that steps asked for, and
    /// the selector that last missed.
    pub seen: Vec<Arc<Observation>>,
    pub pictures: Vec<Vec<u8>>,
    pub missed: Option<String>,
}

/// What a selector matches. All but the count are about the first match.
#[derive(Deserialize)]
pub struct Seen {
    pub count: usize,
    pub handle: Option<u32>,
    pub visible: bool,
    pub text: String,
    pub attributes: IndexMap<String, String>,
}

#[derive(Deserialize)]
pub struct Whereabouts {
    pub url: String,
    pub title: String,
    pub stored: Option<String>,
}

impl<'a> Pilot<'a> {
    pub fn new(home: &'a Home, means: Means<'a>, variables: Variables) -> Self {
        variables.teach(&means.secrets);
        Self { home, means, variables, frame: None, seen: Vec::new(), pictures: Vec::new(), missed: None }
    }

    pub async fn look(&self, session: &Session, selector: &str) -> Result<Seen> {
        let selector: Selector = selector.parse().map_err(anyhow::Error::msg)?;
        Ok(serde_json::from_value(session.run_errand(Errand::Look { frame: self.frame, selector: &selector }).await?)?)
    }

    /// Of the active frame, with its local storage's value for a key.
    pub async fn whereabouts(&self, session: &Session, key: &str) -> Result<Whereabouts> {
        Ok(serde_json::from_value(session.run_errand(Errand::Whereabouts { frame: self.frame, key }).await?)?)
    }

    pub async fn look_again(&mut self, session: &mut Session) -> Result<()> {
        session.look_again().await?;
        self.seen.push(session.page.clone());
        Ok(())
    }

    /// Text with no secret in it, whether given or issued by the app.
    pub fn mask(&self, text: &str) -> String {
        let mut text = self.variables.mask(text);
        self.means.secrets.mask_known(&mut text);
        text
    }
}
