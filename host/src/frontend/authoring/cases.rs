//! A plugin's tests as data: a page, what was done on it, and what the plugin should say.

use super::app::Live;
use super::written_step::{CaseAction, CaseExpectation};
use crate::config::charter::{Draft, Source};
use crate::config::policy::Policy;
use crate::config::{lexicon, yaml};
use crate::findings::check_policy;
use crate::findings::store::Recording;
use crate::findings::store::activity::Account;
use crate::knowledge::api::{Contract, Endpoints};
use crate::knowledge::{Knowledge, Usernames};
use crate::model::http::Request;
use crate::model::operation::Operation;
use crate::model::page::PageEvent;
use crate::model::role::Role;
use crate::model::written;
use crate::plugin::{Catalog, Lens, Oracle, PluginKind, PluginSet};
use crate::transport::browser::BrowserOptions;
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) const BASE: &str = "http://app.test/";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Case {
    name: String,
    /// The lens or oracle to test. The default is the one that the file is named after, or else all.
    id: Option<String>,
    pub url: String,
    pub identity: Role,
    pub html: String,
    pub requests: Vec<Request>,
    pub events: Vec<PageEvent>,
    /// In place of a page, for a lens of the API.
    pub operation: Option<Operation>,
    /// An OpenAPI or Swagger document.
    contract: Option<Arc<Contract>>,
    /// The user names of `as` and `other`.
    accounts: Usernames,
    /// A file from a session's `recordings/`, in place of the page and the actions.
    recording: Option<PathBuf>,
    /// An app to explore in a browser, in place of the same.
    live: Option<Live>,
    /// Further keys of the charter for that.
    pub charter: Value,
    pub intent: Option<String>,
    pub actions: Vec<CaseAction>,
    pub expectations: Vec<CaseExpectation>,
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

/// The lenses and oracles that a case tests.
pub(super) struct Subject {
    pub file: PathBuf,
    pub lenses: Vec<Lens>,
    pub oracles: Vec<Oracle>,
}

impl Subject {
    fn ids(&self) -> impl Iterator<Item = (PluginKind, &String)> {
        let lenses = self.lenses.iter().map(|it| (PluginKind::Lens, &it.info.id));
        lenses.chain(self.oracles.iter().map(|it| (PluginKind::Oracle, &it.info.id)))
    }

    pub fn first_id(&self) -> &str {
        self.ids().next().map_or("", |it| it.1)
    }

    pub fn has(&self, account: &Account) -> bool {
        self.ids().any(|(kind, id)| *id == account.id && (kind == PluginKind::Oracle) == account.is_an_oracle())
    }
}

/// The summary of a probe, or the title of a verdict with its rule and its strength.
pub(super) struct Said {
    pub text: String,
    pub verdict: Option<(String, f64)>,
}

pub struct CaseResult {
    pub name: String,
    /// What went wrong, if anything did.
    pub failure: Option<String>,
}

/// Runs every case in the YAML files of a folder against a plugin, and tells of each as it ends.
pub async fn run_cases(
    component: &Path,
    folder: &Path,
    browser: &BrowserOptions,
    mut tell: impl FnMut(CaseResult),
) -> Result<()> {
    let (mut catalog, files) = (Catalog::default(), yaml::files_in(folder));
    catalog.add_file(component, None)?;
    ensure!(!files.is_empty(), "{} holds no test; add a YAML file of cases", folder.display());
    let _ = std::fs::remove_dir_all(super::live::output_of(folder));
    for file in files {
        let cases: Vec<Case> = written::list(yaml::read_input(&file)?).with_context(|| file.display().to_string())?;
        let stem = file.file_stem().unwrap_or_default().display().to_string();
        for case in cases {
            let result = match (case.subject(&catalog, component, &stem), &case.live) {
                (Ok(subject), Some(live)) => case.run_live(live, &subject, folder, browser).await,
                (subject, _) => subject.and_then(|it| case.run(&it, &catalog, folder)),
            };
            tell(CaseResult {
                name: format!("{stem}: {}", case.name),
                failure: result.err().map(|it| format!("{it:#}")),
            });
        }
    }
    Ok(())
}

impl Case {
    /// A live case of a lens also has the plugin's oracles that judge what it expects.
    fn subject(&self, catalog: &Catalog, file: &Path, stem: &str) -> Result<Subject> {
        let ids: Vec<_> = catalog.lenses.keys().chain(catalog.oracles.keys()).map(String::as_str).collect();
        let id = self.id.as_deref().or(ids.contains(&stem).then_some(stem));
        if let Some(id) = id.filter(|id| !ids.contains(id)) {
            bail!("the plugin has no lens or oracle `{id}`; {}", yaml::suggestion(id, ids));
        }
        let lenses: Vec<_> =
            catalog.lenses.values().filter(|it| id.is_none_or(|id| id == it.info.id)).cloned().collect();
        let judges_them =
            |oracle: &Oracle| lenses.iter().flat_map(|it| &it.info.expects).any(|it| oracle.info.judges.contains(it));
        let is_tested = |it: &&Oracle| id.is_none_or(|id| id == it.info.id) || (self.live.is_some() && judges_them(it));
        let oracles = catalog.oracles.values().filter(is_tested).cloned().collect();
        Ok(Subject { file: file.into(), lenses, oracles })
    }

    /// Each setting goes to those that declare it. One that none declares goes to all, which refuse it.
    pub(super) fn policy(&self, subject: &Subject) -> Value {
        let lenses = subject.lenses.iter().map(|it| (&it.info.id, &it.info.settings));
        let all: Vec<_> = lenses.chain(subject.oracles.iter().map(|it| (&it.info.id, &it.info.settings))).collect();
        let takes = |id: Option<&String>, key: &String| {
            all.iter()
                .any(|(own, keys)| id.is_none_or(|id| id == *own) && keys.as_ref().is_none_or(|it| it.contains(key)))
        };
        let settings_of = |id| {
            let own = self.settings.iter().filter(|(key, _)| takes(Some(id), key) || !takes(None, key));
            Value::from_iter(own.map(|(key, value)| (key, value.clone())))
        };
        json!({ "lenses": Value::from_iter(all.iter().map(|(id, _)| (*id, settings_of(id)))) })
    }

    fn run(&self, subject: &Subject, catalog: &Catalog, folder: &Path) -> Result<()> {
        let (policy, lexicon) = (Policy::from_value("`settings`", self.policy(subject))?, lexicon::builtin());
        check_policy(&policy, catalog)?;
        let charter =
            Source { flags: Draft { target: Some(BASE.into()), ..Draft::default() }, ..Source::default() }.resolve()?;
        let knowledge = Knowledge::new(1, Endpoints::new(&charter, self.contract.clone()), self.accounts.clone());
        let trail = match &self.recording {
            Some(file) => {
                let recording = Recording::read(&folder.join(file), &lexicon)?;
                recording.records.into_iter().for_each(|record| knowledge.records.write().restore(record));
                recording.trail
            }
            None => self.trail()?,
        };
        let plugin_set = PluginSet::new(subject.lenses.clone(), subject.oracles.clone(), &policy, &lexicon, knowledge);
        plugin_set.check_settings().map_err(|problem| anyhow!(problem))?;
        let probes = plugin_set.propose(trail.last()).into_iter().map(|it| Said { text: it.summary, verdict: None });
        let verdicts = [plugin_set.judge(&trail), plugin_set.conclude().0].concat().into_iter();
        let said = Vec::from_iter(
            probes.chain(verdicts.map(|it| Said { text: it.title, verdict: Some((it.rule_id, it.strength)) })),
        );
        let fault = subject.ids().find_map(|(kind, id)| plugin_set.health(kind, id).faults.into_iter().next());
        let result = fault.map_or_else(|| self.check(subject, &said), |fault| bail!("the plugin failed: {fault}"));
        let log =
            subject.ids().filter_map(|(kind, id)| plugin_set.activity(kind, id)).flat_map(|it| it.log.into_keys());
        result.map_err(|error| anyhow!("{error}{}", String::from_iter(log.map(|line| format!("\nlog: {line}")))))
    }

    pub(super) fn check(&self, subject: &Subject, said: &[Said]) -> Result<()> {
        let verdicts = || said.iter().filter_map(|it| Some((&it.text, it.verdict.as_ref()?)));
        if let Some((title, (_, strength))) =
            verdicts().find(|(_, it)| self.strength_below.is_some_and(|limit| it.1 >= limit))
        {
            bail!("{title:?} has a strength of {strength}");
        }
        if let Some(rule) = &self.rule {
            let known =
                subject.oracles.iter().flat_map(|it| &it.info.rules).filter_map(|it| Some(it.id.split_once('/')?.1));
            ensure!(known.clone().any(|it| it == rule), "there is no rule `{rule}`; {}", yaml::suggestion(rule, known));
            if let Some((title, (other, _))) = verdicts().find(|(_, it)| !it.0.ends_with(&format!("/{rule}"))) {
                bail!("{title:?} is by the rule `{other}`, not `{rule}`");
            }
        }
        let texts: Vec<_> = said.iter().map(|it| &it.text).collect();
        let is_said = |part: &&String| texts.iter().any(|text| text.contains(part.as_str()));
        if let Some(part) = self.expect.iter().find(|part| !is_said(part)) {
            bail!("expected {part:?}, but it said {texts:?}");
        }
        // A lens may propose more than is listed, unless nothing is.
        let is_of_a_probe = |part: &&String| {
            said.iter().any(|it| {
                it.verdict.is_none()
                    && it.text.contains(part.as_str())
                    && verdicts().all(|(title, _)| !title.contains(part.as_str()))
            })
        };
        let has_too_many = match self.expect.len() + self.expect_no.len() {
            0 => !said.is_empty(),
            _ => verdicts().count() > self.expect.iter().filter(|it| !is_of_a_probe(it)).count(),
        };
        ensure!(
            !has_too_many && !self.expect_no.iter().any(|part| is_said(&part)),
            "it said more than expected: {texts:?}"
        );
        Ok(())
    }
}
