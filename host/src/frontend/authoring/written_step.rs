//! The pages and actions that a case spells out in HTML.

use super::cases::{BASE, Case};
use crate::config::lexicon;
use crate::model::action::Verb;
use crate::model::http::Request;
use crate::model::operation::Operation;
use crate::model::page::{Observation, PageEvent, Snapshot};
use crate::model::probe::{Expectation, Move, Trail, Turn};
use crate::model::role::Role;
use crate::model::written;
use anyhow::{Context, Result, anyhow};
use indexmap::IndexMap;
use serde::Deserialize;
use std::sync::Arc;
use url::Url;

/// An action and the page that it leads to, which is the same page unless `html` is given.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CaseAction {
    #[serde(rename = "do")]
    verb: Verb,
    target: Option<String>,
    #[serde(default, deserialize_with = "written::parsed")]
    value: Option<String>,
    url: Option<String>,
    identity: Option<Role>,
    html: Option<String>,
    #[serde(default)]
    requests: Vec<Request>,
    #[serde(default)]
    events: Vec<PageEvent>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CaseExpectation {
    kind: String,
    description: String,
    target: Option<String>,
    value: String,
    since: usize,
    at: Option<usize>,
    /// `convention` for one that an app may have a reason to break.
    basis: Option<String>,
    extra: IndexMap<String, String>,
}

impl Case {
    pub(super) fn trail(&self) -> Result<Trail> {
        let (mut url, mut html) = (Url::parse(BASE)?.join(&self.url)?, &self.html);
        let first = match self.operation.clone() {
            Some(operation) => Operation { url: url.join(&operation.url)?.into(), ..operation }.into_snapshot(),
            None => snapshot(&url, html, &self.requests, &self.events)?,
        };
        let first = Observation::new(first, self.identity, lexicon::builtin());
        let mut trail = Trail::starting_on(Arc::new(first), "test", self.intent.as_deref().unwrap_or("use"));
        for action in &self.actions {
            let before = trail.last().clone();
            let step = Move::new(
                action.verb,
                find(&before, action.target.as_deref())?,
                action.value.clone().unwrap_or_default(),
            );
            url = url.join(action.url.as_deref().unwrap_or(url.as_str()))?;
            html = action.html.as_ref().unwrap_or(html);
            let mut next = snapshot(&url, html, &action.requests, &action.events)?;
            let identity = action.identity.unwrap_or(self.identity);
            let after = if action.verb == Verb::Request {
                next.requests.iter_mut().for_each(|request| request.kind = Request::DIRECT.into());
                before.answered(next.requests, identity)
            } else {
                before.followed_by(next, identity)
            };
            trail.push(Turn { action: step.on(&before), target: step.target }, Arc::new(after));
        }
        for CaseExpectation { kind, description, target, value, since, at, basis, extra } in self.expectations.clone() {
            let target = find(trail.pages.get(since).unwrap_or(trail.first()), target.as_deref())?;
            let extra = basis.into_iter().map(|basis| ("basis".into(), basis)).chain(extra).collect();
            trail
                .expect(Expectation { kind, description, since, at, target, value, extra })
                .map_err(|it| anyhow!(it))?;
        }
        Ok(trail)
    }
}

/// A request is a GET by a script unless it says otherwise, and is the app's if its URL is a path.
fn snapshot(url: &Url, html: &str, requests: &[Request], events: &[PageEvent]) -> Result<Snapshot> {
    let complete = |request: &Request| {
        let or = |given: &String, default: &str| if given.is_empty() { default.into() } else { given.clone() };
        let address = url.join(&request.url)?;
        Ok(Request {
            method: or(&request.method, "GET"),
            kind: or(&request.kind, "fetch"),
            own: address.origin() == url.origin(),
            url: address.into(),
            ..request.clone()
        })
    };
    Ok(Snapshot {
        requests: requests.iter().map(complete).collect::<Result<_>>()?,
        events: events.to_vec(),
        ..Snapshot::from_html(url, html)
    })
}

fn find(page: &Observation, css: Option<&str>) -> Result<Option<usize>> {
    let first = |css| {
        page.select(css, None)
            .map_err(|it| anyhow!(it))?
            .first()
            .copied()
            .with_context(|| format!("nothing on the page matches `{css}`"))
    };
    css.map(first).transpose()
}
