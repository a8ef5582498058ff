//! A case that explores a small app in a browser, so that a plugin's script runs.

use super::app::Live;
use super::cases::{Case, Said, Subject};
use super::scaffold::SUPPORT;
use crate::config::charter::{Draft, Source};
use crate::config::policy::{PluginSource, Policy};
use crate::engine::plan::Plan;
use crate::engine::{self, Reporter, Setup};
use crate::findings::store::activity::{self, Account, Fate};
use crate::findings::store::{Earlier, Store, StoredRun};
use crate::findings::{Finding, check_policy};
use crate::plugin::{Catalog, LensKind};
use crate::transport::browser::BrowserOptions;
use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use std::path::Path;

const DEFAULT_STEPS: usize = 15;

struct Quiet;

impl Reporter for Quiet {}

impl Case {
    /// `tests` is the folder of the case. The run is kept beside it, for `explore why`.
    pub(super) async fn run_live(
        &self,
        live: &Live,
        subject: &Subject,
        tests: &Path,
        browser: &BrowserOptions,
    ) -> Result<()> {
        let (url, _app) = live.start(tests).await?;
        let mut plan = self.plan(subject, url.join(&self.url)?.as_str(), tests)?;
        let transport = plan.transport(browser.clone())?.started().await?;
        plan.contract = transport.load_contract(&plan.charter).await?;
        let mut store = Store::create(&output_of(tests), &plan.run_info(), 1)?;
        let (earlier, session) = (Earlier::default(), store.session.clone());
        let setup = Setup {
            plan: &plan,
            transport,
            store: &mut store,
            reporter: &mut Quiet,
            seed: 1,
            earlier: &earlier,
            resumed: None,
            base: None,
        };
        let outcome = engine::explore(setup, std::future::pending()).await?;
        let run = StoredRun::open(&session)?;
        crate::output::write_session_files(&run)?;

        let check = || {
            let accounts = activity::read(&session)?;
            let stop = &outcome.ending.stop_reason;
            ensure!(outcome.has_started, "{}", stop.detail);
            accounts.iter().filter(|it| subject.has(it)).try_for_each(check_that_it_ran)?;
            ensure!(outcome.steps == 0 || !stop.kind.is_a_breakdown(), "{}", stop.detail);
            let is_about_it = |finding: &&Finding| {
                let lens = run
                    .steps
                    .iter()
                    .find(|it| it.n == finding.step)
                    .and_then(|it| subject.lenses.iter().find(|lens| lens.info.id == it.lens));
                let judges = plan.catalog.oracles.get(&finding.oracle).map_or(&[][..], |it| &it.info.judges);
                subject.oracles.iter().any(|it| it.info.id == finding.oracle)
                    || lens.is_some_and(|it| it.info.expects.iter().any(|kind| judges.contains(kind)))
            };
            let said =
                |it: &Finding| Said { text: it.title.clone(), verdict: Some((it.rule.clone(), it.grounds().strength)) };
            self.check(subject, &Vec::from_iter(outcome.findings.iter().filter(is_about_it).map(said)))
        };
        check().map_err(|error| {
            anyhow::anyhow!("{error:#}\nsee `explore why {} {}`", subject.first_id(), session.display())
        })
    }

    fn plan(&self, subject: &Subject, target: &str, tests: &Path) -> Result<Plan> {
        let catalog = Catalog::load(&[PluginSource::from(subject.file.clone())])?;
        let policy = Policy::from_value("`settings`", self.policy(subject))?;
        check_policy(&policy, &catalog)?;
        let ids =
            |kind| Vec::from_iter(subject.lenses.iter().filter(|it| it.info.kind == kind).map(|it| it.info.id.clone()));
        let mut own = Draft {
            tours: ids(LensKind::Tour),
            heuristics: ids(LensKind::Heuristic),
            max_steps: Some(DEFAULT_STEPS),
            ..Draft::default()
        };
        if subject.lenses.is_empty() {
            own.tours.push("feature".into());
        }
        let written = if self.charter.is_null() { json!({}) } else { self.charter.clone() };
        let api_base =
            written.get("api_base").and_then(Value::as_str).map(|it| url::Url::parse(target)?.join(it)).transpose()?;
        let flags = Draft::from_value(written).context("`charter`")?.over(own);
        let flags = Draft { target: Some(target.into()), api_base: api_base.map(Into::into), ..flags };
        Plan::new(Source { flags, root: tests.into(), ..Source::default() }.resolve()?, policy, catalog)
    }
}

pub(super) fn output_of(tests: &Path) -> std::path::PathBuf {
    tests.with_file_name(SUPPORT).join("output")
}

/// No finding says nothing of a script that never came to its end, or of an oracle that had nothing to check.
fn check_that_it_ran(account: &Account) -> Result<()> {
    let Account { id, faults, not_run, .. } = account;
    match (faults.first(), not_run, account.entries.first()) {
        (Some(fault), ..) => bail!("the plugin failed: {fault}"),
        (_, Some(reason), _) => bail!("`{id}` did not run: {reason}"),
        _ if account.is_an_oracle() => ensure!(account.checked > 0, "`{id}` had nothing to check"),
        (.., None) => bail!("`{id}` proposed nothing on {}", account.routes.join(", ")),
        (.., Some(it)) => {
            ensure!(it.fate == Fate::Done, "no probe of `{id}` was done: \"{}\" {}: {}", it.what, it.fate, it.detail)
        }
    }
    Ok(())
}
