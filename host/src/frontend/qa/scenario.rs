//! A scenario: steps with assertions, run in a row.

use super::{Checked, HttpResult, LazySession, StepRunner, http_checks, open_plan};
use crate::config::charter::SessionState;
use crate::config::environment::{Environment, Variables};
use crate::config::project_dir::ProjectDir;
use crate::model::probe::Trail;
use crate::transport::browser::BrowserOptions;
use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::time::Duration;
use url::Url;

const USUAL_TIMEOUT_MS: u64 = 10_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Scenario {
    pub name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    requires: Vec<String>,
    pub steps: Vec<ScenarioStep>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ScenarioStep {
    step_key: String,
    action: Kind,
    config: Value,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    assertions: Vec<Value>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    extract: IndexMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    depends_on: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    condition: Option<Condition>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum Kind {
    HttpRequest,
    Browser,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Condition {
    VariableEquals { name: String, value: String },
    VariableNotEquals { name: String, value: String },
}

/// A scenario has the status of its worst step.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    #[default]
    Skipped,
    Passed,
    Failed,
    Error,
}

/// Every text in it is masked.
#[derive(Default)]
pub struct StepResult {
    pub key: String,
    pub action: String,
    pub status: Status,
    /// The error, or why it was skipped.
    pub problem: Option<String>,
    pub exchange: Option<HttpResult>,
    pub checks: Vec<Checked>,
    pub extracted: Vec<String>,
    pub pictures: Vec<Vec<u8>>,
    /// Its page did not open, so the later steps have nothing to work on.
    ends_the_scenario: bool,
}

pub struct Ending {
    pub results: Vec<StepResult>,
    pub variables: Variables,
}

/// What a plan's scenarios pass on to the later ones, beside their variables.
#[derive(Default)]
pub struct Progress {
    state: SessionState,
    /// The origins that their pages were of.
    origins: IndexSet<String>,
    statuses: IndexMap<String, Status>,
}

impl Scenario {
    pub fn mentions(&self, variable: &str) -> bool {
        serde_json::to_string(self).is_ok_and(|text| text.contains(variable))
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.steps.iter().map(|it| &it.step_key)
    }

    /// The steps, each after those that it depends on. `earlier` are the keys of the scenarios before it.
    pub fn ordered(&self, earlier: &[&String]) -> Result<Vec<&ScenarioStep>> {
        fn place<'s>(
            step: &'s ScenarioStep,
            (all, earlier): (&'s [ScenarioStep], &[&String]),
            ordered: &mut Vec<&'s ScenarioStep>,
            depth: usize,
        ) -> Result<()> {
            ensure!(depth <= all.len(), "the step `{}` depends on itself", step.step_key);
            if ordered.iter().any(|it| std::ptr::eq(*it, step)) {
                return Ok(());
            }
            for key in &step.depends_on {
                match all.iter().find(|it| it.step_key == *key) {
                    Some(needed) => place(needed, (all, earlier), ordered, depth + 1)?,
                    None => ensure!(
                        earlier.contains(&key),
                        "`{}` depends on `{key}`, which is no step before it",
                        step.step_key
                    ),
                }
            }
            ordered.push(step);
            Ok(())
        }
        let mut ordered = Vec::new();
        self.steps.iter().try_for_each(|step| place(step, (&self.steps, earlier), &mut ordered, 0))?;
        Ok(ordered)
    }

    /// `on_step` says whether to go on.
    pub async fn run(
        &self,
        home: &ProjectDir,
        environment: Environment,
        mut browser: BrowserOptions,
        progress: &mut Progress,
        mut on_step: impl AsyncFnMut(usize, &StepResult) -> bool,
    ) -> Result<Ending> {
        let steps = self.ordered(&Vec::from_iter(progress.statuses.keys()))?;
        if let Some(viewport) =
            steps.iter().find(|it| it.action == Kind::Browser).and_then(|it| it.config["viewport"].as_str())
        {
            browser.viewport = ValueEnum::from_str(viewport, true).ok().context("`viewport` is pc or mobile")?;
        }
        let transport = open_plan(environment.network)?.transport(browser)?;
        let (mut lazy_session, mut runner) = (
            LazySession::new(transport.clone(), progress.state.clone()),
            StepRunner::new(home, transport, environment.variables),
        );
        let lacking = self.requires.iter().find(|name| !runner.variables.all().contains_key(*name));
        let mut results: Vec<StepResult> = Vec::new();
        for step in steps {
            let mut result =
                StepResult { key: step.step_key.clone(), action: step.action.to_string(), ..StepResult::default() };
            result.problem = lacking
                .map(|name| format!("the variable `{name}` is not set"))
                .or_else(|| step.reason_to_skip(&results, progress, &runner));
            if result.problem.is_none() {
                if step.action == Kind::Browser {
                    lazy_session.session().await?;
                }
                let outcome = step.take(&mut runner, &mut lazy_session, &mut result).await;
                let has_failed = result.problem.is_some() || result.checks.iter().any(|check| !check.passed);
                result.status = outcome
                    .as_ref()
                    .map_or(Status::Error, |()| if has_failed { Status::Failed } else { Status::Passed });
                result.problem = outcome.err().map(|error| format!("{error:#}")).or(result.problem);
            }
            let of_checks = result.checks.iter_mut().flat_map(|it| [&mut it.expected, &mut it.actual, &mut it.message]);
            let body = result.exchange.iter_mut().flat_map(|it| &mut it.record.response_body);
            of_checks
                .chain(body)
                .chain(&mut result.problem)
                .chain(&mut result.extracted)
                .for_each(|text| *text = runner.mask(text));
            ensure!(on_step(results.len() + 1, &result).await, "it was cancelled");
            let pages = std::mem::take(&mut runner.seen);
            progress
                .origins
                .extend(pages.iter().filter_map(|it| Some(Url::parse(it.url()).ok()?.origin().ascii_serialization())));
            progress.statuses.insert(result.key.clone(), result.status);
            results.push(result);
        }
        if let Some(session) = &lazy_session.session {
            progress.origins.shift_remove("null");
            progress.state.storage = session.storage().read(&Vec::from_iter(progress.origins.iter().cloned())).await?;
        }
        Ok(Ending { results, variables: runner.variables })
    }
}

impl ScenarioStep {
    fn reason_to_skip(&self, earlier: &[StepResult], progress: &Progress, runner: &StepRunner) -> Option<String> {
        let equals =
            |name: &String, value: &String| runner.variables.all().get(name) == Some(&runner.variables.expand(value));
        let is_wanted = self.condition.as_ref().is_none_or(|condition| match condition {
            Condition::VariableEquals { name, value } => equals(name, value),
            Condition::VariableNotEquals { name, value } => !equals(name, value),
        });
        let unpassed = self.depends_on.iter().find(|key| progress.statuses.get(*key) != Some(&Status::Passed));
        let obstacle = earlier.iter().find(|it| it.ends_the_scenario).map(|it| &it.key).or(unpassed);
        let obstacle = obstacle.map(|key| format!("`{key}` did not pass"));
        obstacle.or_else(|| (!is_wanted).then(|| "its condition does not hold".into()))
    }

    async fn take(
        &self,
        runner: &mut StepRunner<'_>,
        lazy_session: &mut LazySession,
        result: &mut StepResult,
    ) -> Result<()> {
        if self.action == Kind::HttpRequest {
            let exchange = runner.send(&runner.read_request(&self.config)?).await?;
            result.checks = self
                .assertions
                .iter()
                .map(|it| http_checks::check(&runner.variables.expand_all(it), &exchange))
                .collect();
            let names = runner.extract(&exchange, &self.extract);
            result.extracted = names.iter().map(|name| format!("{name} = {}", runner.variables.all()[name])).collect();
            result.problem.clone_from(&exchange.gave_up);
            result.exchange = Some(exchange);
            return Ok(());
        }
        let Some(steps) = self.config["steps"].as_array() else {
            bail!("`config` needs `steps`, a list of browser steps")
        };
        let (session, timeout) = (
            lazy_session.session().await?,
            Duration::from_millis(self.config["timeout_ms"].as_u64().unwrap_or(USUAL_TIMEOUT_MS)),
        );
        runner.frame = None;
        for step in steps {
            let outcome =
                runner.step(session, step, timeout, &mut Trail::starting_on(session.page.clone(), "", "use")).await;
            result.pictures.append(&mut runner.pictures);
            result.ends_the_scenario = outcome.is_err() && step.get("goto").is_some();
            outcome?;
        }
        for assertion in &self.assertions {
            result.checks.push(runner.assert(Some(session), assertion).await);
        }
        Ok(())
    }
}
