//! A run whose steps an agent chooses. The charter's bounds, path memory, oracles and log hold as in any other.

use super::Explorer;
use super::step::StepStart;
use crate::config::yaml::suggestion;
use crate::engine::cleanup;
use crate::engine::navigator::{Navigator, Start};
use crate::engine::verifier::repro_of;
use crate::engine::{Outcome, Setup, TIME_TO_CLEAN_UP};
use crate::findings::store::log::{DropCause, RecordRow, Row, Step, Stop, StopKind};
use crate::findings::{Finding, Repro, Reproduction, Screenshots, Sighting};
use crate::knowledge::memory::{Keys, PathMemory};
use crate::model::action::Action;
use crate::model::call::Call;
use crate::model::http::Request;
use crate::model::operation::Operation;
use crate::model::page::{NodeId, Observation, route_of};
use crate::model::probe::{OncePer, Probe, Trail};
use crate::model::role::Role;
use crate::model::verdict::Verdict;
use crate::transport::driver::Wait;
use crate::transport::session::Session;
use anyhow::{Context, Result, bail, ensure};
use std::ops::Range;
use std::sync::Arc;
use url::Url;

/// The lens of an agent's steps, and the oracle of its findings.
pub const AGENT: &str = "agent";
const STRENGTH_OF_A_REPORT: f64 = 0.6;

pub struct Guided<'a> {
    explorer: Explorer<'a>,
    /// The agent's own steps, with how to repeat each.
    taken: Vec<(Step, Trail, Repro)>,
}

/// A step that path memory and the limits allow, and that is yet to be taken.
pub struct PendingStep {
    step_start: StepStart,
    keys: Keys,
    probe: Probe,
}

/// A finding in an agent's words.
#[derive(serde::Deserialize)]
pub struct Report {
    title: String,
    expected: String,
    actual: String,
    /// Text that a step showed.
    evidence: String,
    /// A line of the charter's `oracles`.
    oracle: Option<String>,
}

impl<'a> Guided<'a> {
    /// Opens the target and signs in. If that fails, the run is over, and its log says why.
    pub async fn start(setup: Setup<'a>) -> Result<Self> {
        let mut explorer = Explorer::new(setup).await?;
        if let Start::Blocked(problem) = explorer.start().await? {
            explorer.finish(Stop::new(StopKind::Blocked, &problem))?;
            bail!(problem);
        }
        Ok(Self { explorer, taken: Vec::new() })
    }

    pub fn session(&mut self) -> &mut Session {
        &mut self.explorer.navigator.sessions.active
    }

    pub fn findings(&self) -> impl Iterator<Item = Finding> + use<> {
        Vec::from_iter(self.explorer.log().findings.iter().cloned()).into_iter()
    }

    /// Refuses a step past the limits, and one that was taken in this state before.
    pub fn begin_step(
        &mut self,
        start: &Arc<Observation>,
        what: &str,
        why: &str,
        is_a_recheck: bool,
    ) -> Result<PendingStep> {
        ensure!(
            !why.trim().is_empty(),
            "under a charter each action needs a `why`: what on this page makes it worth taking"
        );
        ensure!(start.has(0), "the charter's target is the API, so there is no page; use http_request");
        self.check_limits()?;
        let probe = Probe {
            lens: AGENT.into(),
            summary: what.into(),
            reason: why.into(),
            cites: vec![0],
            variant: format!("{} {what}", crate::model::page::address_of(start.url())),
            once_per: OncePer::State,
            intent: "use".into(),
            priority: 0.0,
            topics: Vec::new(),
            moves: Vec::new(),
            claims: Vec::new(),
            follow_up: None,
            once_as: None,
            is_long: false,
        };
        let keys = Keys::of(start, &probe, &PathMemory::default());
        if let Some((step, ..)) = self.taken.iter().find(|(step, ..)| step.key == keys.key && !is_a_recheck) {
            bail!(
                "step {} did this in the same state, with the result: {}. Pass `recheck: true` to do it again",
                step.n,
                step.observed
            );
        }
        self.explorer.survey();
        Ok(PendingStep { step_start: self.explorer.step_start(start), keys, probe })
    }

    /// Judges and logs what the agent did. A step in which nothing landed is none.
    pub async fn record(
        &mut self,
        pending: PendingStep,
        trail: Trail,
        cut_short: Option<String>,
    ) -> Result<Option<Step>> {
        if trail.turns.is_empty() {
            return Ok(None);
        }
        let PendingStep { step_start, keys, probe } = pending;
        let lead_in = step_start.lead_ins.last().cloned().unwrap_or_default();
        let leads_to = self.explorer.conclude_step(step_start, &keys, &probe, trail.clone(), cut_short).await?;
        let step = self.explorer.write_step(leads_to)?;
        let repro = repro_of(&self.explorer.navigator.pool, &trail, &lead_in, &lead_in);
        self.taken.extend(step.clone().map(|step| (step, trail, repro)));
        Ok(step)
    }

    /// What the lenses would try on this page, the best first.
    pub fn next_probes(&mut self) -> Vec<(Probe, f64)> {
        let (offers, state) = (self.explorer.survey(), self.explorer.scheduler());
        let score = state.frontier.scores(&state.memory, &state.coverage, &offers);
        let mut ranked: Vec<_> =
            offers.iter().filter_map(|(key, (_, probe))| Some((probe.clone(), score(key)?))).collect();
        ranked.sort_by(|first, second| second.1.total_cmp(&first.1));
        ranked
    }

    /// Takes steps by itself. Returns why it stopped early, if it did.
    pub async fn run(&mut self, steps: usize, is_cancelled: &dyn Fn() -> bool) -> Result<Option<Stop>> {
        let (explorer, mut stop) = (&mut self.explorer, None);
        let last = explorer.steps() + steps;
        while stop.is_none() && explorer.steps() < last && !is_cancelled() {
            stop = explorer.advance_with_early_timers().await?;
        }
        self.show_a_true_page().await?;
        Ok(stop)
    }

    /// Takes the best probe that a lens has for a part of this page.
    pub async fn hand_over(&mut self, lens: &str, part: Range<NodeId>) -> Result<()> {
        self.check_limits()?;
        ensure!(
            self.explorer.plan.lenses.iter().any(|it| it == lens),
            "the charter leaves out `{lens}`; add it to `tours`"
        );
        let (offers, page, shared) =
            (self.explorer.survey(), self.session().page.clone(), self.explorer.shared.clone());
        let own = offers.values().filter(|(_, it)| it.lens == lens && part.contains(&it.target()));
        let (keys, probe) =
            own.max_by(|first, second| first.1.priority.total_cmp(&second.1.priority)).with_context(|| {
                format!(
                    "`{lens}` has nothing left to try there within the bounds; give it a blank form that makes a record"
                )
            })?;
        self.explorer.take_step(page, keys, probe, shared.acting.read().await, 1).await?;
        self.show_a_true_page().await
    }

    async fn show_a_true_page(&mut self) -> Result<()> {
        let explorer = &mut self.explorer;
        if std::mem::take(&mut explorer.navigator.is_page_stale) && !explorer.plan.charter.is_api_only() {
            let url = explorer.navigator.sessions.active.way.last.url.clone();
            let _ = explorer.navigator.sessions.active.load(&url).await?;
        }
        Ok(())
    }

    fn check_limits(&self) -> Result<()> {
        self.explorer.limit_reached().map_or(Ok(()), |stop| bail!("{}; end the exploration", stop.detail))
    }

    pub fn records(&self) -> Vec<RecordRow> {
        cleanup::rows(&self.explorer.navigator.pool.transport.guard.records().read(), "")
    }

    pub fn address(&self, written: &str) -> Result<Url> {
        Ok(self.explorer.plan.charter.target.join(written)?)
    }

    pub fn role_named(&self, name: &str) -> Result<Role> {
        let of_the_charter = self.explorer.plan.charter.role_names.iter().map(|(role, name)| (*role, name.as_str()));
        let roles: Vec<_> = of_the_charter.chain([(Role::Anonymous, "anonymous")]).collect();
        let role = roles.iter().find(|it| it.1 == name || it.0.to_string() == name).map(|it| it.0);
        role.with_context(|| format!("there is no role `{name}`; {}", suggestion(name, roles.iter().map(|it| it.1))))
    }

    /// Takes a direct request as a step, and returns its answer.
    pub async fn send(&mut self, call: Call, why: &str, is_a_recheck: bool) -> Result<Request> {
        let operation = Operation {
            method: call.method.clone(),
            route: route_of(&call.url),
            url: call.url.clone(),
            ..Operation::default()
        };
        let start = Arc::new(Observation::new(
            operation.into_snapshot(),
            self.session().role,
            self.explorer.plan.lexicon.clone(),
        ));
        let pending = self.begin_step(&start, &call.to_string(), why, is_a_recheck)?;
        let (mut trail, Navigator { pool, sessions, .. }) =
            (Trail::starting_on(start, AGENT, "provoke"), &mut self.explorer.navigator);
        pool.play(sessions, &Action::request(call), Wait::Usual, &mut trail).await??;
        let answer = trail.last().snapshot.requests[0].clone();
        self.record(pending, trail, None).await?;
        Ok(answer)
    }

    /// Returns the finding's id.
    pub async fn report(&mut self, report: Report) -> Result<String> {
        let Report { title, expected, actual, evidence, oracle } = report;
        let lines = &self.explorer.plan.charter.oracles;
        ensure!(
            oracle.as_ref().is_none_or(|it| lines.contains(it)),
            "`oracle` must be one of the charter's lines: {lines:?}"
        );
        let showing = self
            .taken
            .iter()
            .rfind(|(_, trail, _)| evidence.trim().len() > 1 && trail.pages.iter().any(|page| shows(page, &evidence)));
        let (step, trail, repro) = showing
            .context("none of your steps showed that `evidence`; quote text from a page, a response or the console")?;
        let verdict = Verdict {
            fingerprint: format!("{AGENT} {} {}", trail.last().route, crate::model::page::without_digits(&title)),
            oracle: AGENT.into(),
            rule_id: AGENT.into(),
            rule: oracle.unwrap_or_else(|| "the agent's own judgement".into()),
            evidence: vec![format!("step {} showed \"{evidence}\"", step.n)],
            strength: STRENGTH_OF_A_REPORT,
            title,
            expected,
            actual,
            ..Verdict::default()
        };
        let session = &mut self.explorer.navigator.sessions.active;
        let after = if shows(&session.page, &evidence) { session.screenshot(None).await? } else { Vec::new() };
        let sighting = Sighting::new(verdict, trail, step.n, repro.clone(), Reproduction::NotReplayed);
        self.explorer.log().file(sighting, &Screenshots { before: None, after })
    }

    pub fn withdraw(&mut self, what: &str, expected: &str, why: &str) {
        let verdict = Verdict {
            oracle: AGENT.into(),
            title: what.into(),
            fingerprint: what.into(),
            expected: expected.into(),
            ..Verdict::default()
        };
        let step = self.explorer.steps();
        self.explorer.log().findings.drop_suspicion(&verdict, step, DropCause::Withdrawn, why);
    }

    pub fn coverage(&mut self) -> (usize, Vec<Row>) {
        (self.explorer.steps(), self.explorer.coverage_rows())
    }

    /// `verifies` takes the time to replay and shrink the convictions.
    pub async fn finish(mut self, verifies: bool) -> Result<Outcome> {
        let explorer = &mut self.explorer;
        if verifies {
            explorer.verify().await?;
        }
        explorer.clean_up(TIME_TO_CLEAN_UP).await;
        let goal_met = explorer.scheduler().goal_met();
        let stop = goal_met
            .or_else(|| explorer.limit_reached())
            .unwrap_or_else(|| Stop::new(StopKind::Interrupted, "the agent's session ended"));
        self.explorer.finish(stop)
    }
}

fn shows(page: &Observation, text: &str) -> bool {
    let snapshot = &page.snapshot;
    let exchanges = snapshot.requests.iter().map(|it| {
        format!("{} {} {} {}", it.method, it.url, it.outcome(), it.response_body.as_deref().unwrap_or_default())
    });
    let values = snapshot.nodes.iter().filter_map(|node| node.value.clone());
    let mut texts = [page.text(0, 1 << 20)]
        .into_iter()
        .chain(values)
        .chain(exchanges)
        .chain(snapshot.events.iter().filter(|it| !it.is_a_cut()).map(|it| it.text.clone()));
    texts.any(|it| it.contains(text.trim()))
}
