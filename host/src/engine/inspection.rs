//! One page or one recorded step, with what every lens would try there and what every oracle says.

use super::accounts;
use super::navigator::{Navigator, Start};
use super::plan::Plan;
use super::scheduler::Scheduler;
use super::scheduler::candidate::Place;
use super::scheduler::frontier::Frontier;
use crate::findings::store::Recording;
use crate::findings::store::activity::{Account, Fate};
use crate::guard::Guard;
use crate::knowledge::memory::{Keys, PathMemory};
use crate::knowledge::way::Way;
use crate::model::probe::{Probe, Trail};
use crate::model::record::Record;
use crate::model::role::Role;
use crate::model::verdict::Verdict;
use crate::transport::Transport;
use crate::transport::pool::SessionPool;
use anyhow::Result;
use std::collections::HashSet;
use std::rc::Rc;

pub struct Inspection {
    /// The best first, and those that would not be taken last.
    pub probes: Vec<(Probe, Standing)>,
    pub verdicts: Vec<Verdict>,
    pub records: Vec<Record>,
    /// What each lens and oracle logged, and whether it ran.
    pub accounts: Vec<Account>,
}

pub enum Standing {
    /// As the first step of a run.
    Score(f64),
    Refused(String),
}

pub enum Opened {
    Page(Box<Recording>),
    /// Why not, with the fix.
    Blocked(String),
}

/// Opens the target, signed in if the charter has an account.
pub async fn open(plan: &Plan, transport: Transport, signs_in: bool) -> Result<Opened> {
    let mut pool = SessionPool::new(&plan.charter, transport, plan.plugin_set(1).knowledge);
    let sessions = pool.open(if signs_in { Role::Main } else { Role::Anonymous }).await?.into();
    let mut navigator = Navigator::new(pool, sessions, false);
    if let Start::Blocked(problem) = navigator.open_the_target().await? {
        return Ok(Opened::Blocked(problem));
    }
    if signs_in && navigator.pool.main().can_type() {
        if let Start::Blocked(problem) = navigator.get_in().await? {
            return Ok(Opened::Blocked(problem));
        }
        if let Some(problem) = navigator.pool.why_never_signed_in() {
            return Ok(Opened::Blocked(format!("{problem}; pass --anonymous to see it as a visitor")));
        }
        // A login may end on a page of its own choice.
        if let Err(failure) = navigator.pool.load(&mut navigator.sessions.active, plan.charter.target.as_str()).await? {
            return Ok(Opened::Blocked(failure.to_string()));
        }
    }
    let trail = Trail::starting_on(navigator.sessions.active.page.clone(), "", "use");
    let (lead_in, records) = (Vec::new(), Vec::new());
    Ok(Opened::Page(Recording { decision: None, step: 0, lead_in, trail, at_rest: None, excuse: None, records }.into()))
}

pub fn inspect(plan: &Plan, recording: &Recording) -> Inspection {
    let (guard, plugin_set) = (Guard::new(plan.bounds.clone(), plan.lexicon.clone()), Rc::new(plan.plugin_set(1)));
    let (trail, page, old_ground) = (&recording.trail, recording.trail.last(), HashSet::new());
    recording.records.iter().for_each(|record| guard.records().write().restore(record.clone()));
    plugin_set.knowledge.write().records = guard.records();
    plugin_set.knowledge.write().learn(trail);
    let verdicts = [plugin_set.judge(trail), plugin_set.conclude().0].concat();

    let memory = PathMemory::new(guard.records());
    let mut scheduler = Scheduler::new(plan, plugin_set.clone(), memory, Frontier::new(&plan.charter, 1, &old_ground));
    let offers = scheduler.survey_of(page, Place::new(page, Way::default(), true), &guard);
    let accounts =
        [accounts::of_lenses(plan, &plugin_set, &scheduler), accounts::of_oracles(plan, &plugin_set, &[], &[])];
    let score_of = scheduler.frontier.scores(&scheduler.memory, &scheduler.coverage, &offers);
    let standing = |probe: Probe| {
        let key = Keys::of(page, &probe, &scheduler.memory).key;
        let score = score_of(&key);
        let refusal =
            || scheduler.proposals_of(&probe.lens).find(|(own, it)| **own == key && it.fate != Fate::Outranked);
        let standing = match (score, offers.get(&key)) {
            (Some(score), Some((_, offered))) if offered.target() == probe.target() => Standing::Score(score),
            _ => Standing::Refused(refusal().map_or("path memory takes it for another one here".into(), |(_, it)| {
                format!("{}: {}", it.fate, it.detail)
            })),
        };
        (probe, standing)
    };
    let mut probes: Vec<_> = plugin_set.propose(page).into_iter().map(standing).collect();
    let rank = |it: &Standing| if let Standing::Score(score) = it { -score } else { f64::INFINITY };
    probes.sort_by(|first, second| rank(&first.1).total_cmp(&rank(&second.1)));
    let records = guard.records().read().on(page).cloned().collect();
    Inspection { probes, verdicts, records, accounts: accounts.concat() }
}
