//! A plugin's tests as data: a page, what was done on it, and what the plugin should say.

use crate::config::charter::{Draft, Source};
use crate::config::policy::Policy;
use crate::config::{lexicon, yaml};
use crate::findings::store::Recording;
use crate::knowledge::api::{Contract, Endpoints};
use crate::knowledge::{Knowledge, Usernames};
use crate::model::action::Verb;
use crate::model::http::Request;
use crate::model::operation::Operation;
use crate::model::page::{Observation, PageEvent, Snapshot};
use crate::model::probe::{Expectation, Move, Trail, Turn};
use crate::model::role::Role;
use crate::model::written;
use crate::plugin::{Catalog, PluginKind, PluginSet};
use anyhow::{Context, Result, anyhow, bail, ensure};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use url::Url;

const BASE: &str = "http://app.test/";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    name: String,
    /// Needed where the component has several lenses or oracles, and the file is not named after one.
    id: Option<String>,
    url: String,
    identity: Role,
    html: String,
    requests: Vec<Request>,
    events: Vec<PageEvent>,
    /// In place of a page, for a lens of the API.
    operation: Option<Operation>,
    /// An OpenAPI or Swagger document.
    contract: Option<Arc<Contract>>,
    /// The user names of `as` and `other`.
    accounts: Usernames,
    /// A file from a session's `recordings/`, in place of the page and the actions.
    recording: Option<PathBuf>,
    intent: Option<String>,
    actions: Vec<CaseAction>,
    expectations: Vec<CaseExpectation>,
    settings: Map<String, Value>,
    /// Each is part of one probe's summary or one verdict's title.
    #[serde(deserialize_with = "written::strings")]
    expect: Vec<String>,
    /// For a lens, which may propose more than `expect` lists.
    #[serde(deserialize_with = "written::strings")]
    expect_no: Vec<String>,
    /// The rule that every verdict must be by, without the id of its oracle.
    rule: Option<String>,
    /// For verdicts that must be too weak to convict.
    strength_below: Option<f64>,
}

/// An action and the page that it leads to, which is the same page unless `html` is given.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseAction {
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
struct CaseExpectation {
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

pub struct CaseResult {
    pub name: String,
    /// What went wrong, if anything did.
    pub failure: Option<String>,
}

/// Runs every case in the YAML files of a folder against the plugins of a catalog.
pub fn run_cases(catalog: &Catalog, folder: &Path) -> Result<Vec<CaseResult>> {
    let files = yaml::files_in(folder);
    ensure!(!files.is_empty(), "{} holds no test; add a YAML file of cases", folder.display());
    let mut results = Vec::new();
    for file in files {
        let read = written::list(yaml::read_input(&file)?).with_context(|| file.display().to_string());
        let cases: Vec<Case> = read?;
        let stem = file.file_stem().unwrap_or_default().display().to_string();
        for case in cases {
            let failure = case.run(catalog, folder, &stem).err().map(|error| format!("{error:#}"));
            results.push(CaseResult { name: format!("{stem}: {}", case.name), failure });
        }
    }
    Ok(results)
}

impl Case {
    fn run(&self, catalog: &Catalog, folder: &Path, stem: &str) -> Result<()> {
        let ids: Vec<_> = catalog.lenses.keys().chain(catalog.oracles.keys()).map(String::as_str).collect();
        let id = self.id.as_deref().unwrap_or(if let [only] = ids.as_slice() { only } else { stem });
        ensure!(
            ids.contains(&id),
            "the plugin has no lens or oracle `{id}`; {}",
            yaml::suggestion(id, ids.iter().copied())
        );
        let (lens, oracle) = (catalog.lenses.get(id).cloned(), catalog.oracles.get(id).cloned());
        let (is_lens, lexicon) = (lens.is_some(), lexicon::builtin());
        let policy = Policy::from_value(json!({ "lenses": { id: self.settings } }))?;
        let charter =
            Source { flags: Draft { target: Some(BASE.into()), ..Draft::default() }, ..Source::default() }.resolve()?;
        let knowledge = Knowledge::new(1, Endpoints::new(&charter, self.contract.clone()), self.accounts.clone());
        let plugin_set = PluginSet::new(Vec::from_iter(lens), Vec::from_iter(oracle), &policy, &lexicon, knowledge);
        plugin_set.check_settings().map_err(|problem| anyhow!(problem))?;

        let trail = match &self.recording {
            Some(file) => Recording::read(&folder.join(file), &lexicon)?.trail,
            None => self.trail()?,
        };
        let mut said: Vec<_> = plugin_set.propose(trail.last()).into_iter().map(|probe| probe.summary).collect();
        let verdicts = [plugin_set.judge(&trail), plugin_set.conclude().0].concat();
        if let Some(strong) = verdicts.iter().find(|it| self.strength_below.is_some_and(|limit| it.strength >= limit)) {
            bail!("{:?} has a strength of {}", strong.title, strong.strength);
        }
        if let Some(rule) = &self.rule {
            let known = catalog
                .oracles
                .get(id)
                .iter()
                .flat_map(|it| &it.info.rules)
                .map(|it| it.id.as_str())
                .collect::<Vec<_>>();
            let rule = format!("{id}/{rule}");
            ensure!(known.contains(&rule.as_str()), "there is no rule `{rule}`; {}", yaml::suggestion(&rule, known));
            if let Some(other) = verdicts.iter().find(|it| it.rule_id != rule) {
                bail!("{:?} is by the rule `{}`, not `{rule}`", other.title, other.rule_id);
            }
        }
        said.extend(verdicts.into_iter().map(|verdict| verdict.title));
        if let Some(fault) =
            plugin_set.health(if is_lens { PluginKind::Lens } else { PluginKind::Oracle }, id).faults.first()
        {
            bail!("the plugin failed: {fault}");
        }
        let is_said = |part: &&String| said.iter().any(|text| text.contains(part.as_str()));
        if let Some(part) = self.expect.iter().find(|part| !is_said(part)) {
            bail!("expected {part:?}, but it said {said:?}");
        }
        let may_say_more = is_lens && self.expect.len() + self.expect_no.len() > 0;
        let said_too_much =
            self.expect_no.iter().any(|part| is_said(&part)) || (!may_say_more && said.len() > self.expect.len());
        ensure!(!said_too_much, "it said more than expected: {said:?}");
        Ok(())
    }

    fn trail(&self) -> Result<Trail> {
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
