//! The lenses and oracles of one run. A fault costs the call, and repeated faults the id, but never the run.

use super::imports::{PageHandle, Scope, StepHandle};
use super::{Knowledge, Lens, Oracle, convert};
use crate::lexicon::Lexicon;
use crate::page::Observation;
use crate::policy::Policy;
use crate::probe::{Judgement, Next, Probe, Table, Trail, Verdict};
use indexmap::IndexMap;
use parking_lot::RwLock;
use std::sync::Arc;
use wasmtime::component::Resource;

const FAULTS_ALLOWED: usize = 3;
const MOST_PROBES: usize = 5000;

/// How one lens or oracle has fared.
#[derive(Clone, Debug, Default)]
pub struct Health {
    pub faults: Vec<String>,
    /// The steps in which an oracle had something to check.
    pub checks: usize,
}

impl Health {
    pub fn is_off(&self) -> bool {
        self.faults.len() >= FAULTS_ALLOWED
    }
}

/// A lens and an oracle may have the same id.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Seat {
    Lens,
    Oracle,
}

pub struct Panel {
    lenses: Vec<Lens>,
    oracles: Vec<Oracle>,
    members: IndexMap<(Seat, String), (Scope, Health)>,
    pub knowledge: Arc<RwLock<Knowledge>>,
    /// The faults that the user has not been told of yet.
    notices: Vec<String>,
}

impl Panel {
    pub fn new(
        lenses: Vec<Lens>,
        oracles: Vec<Oracle>,
        policy: &Policy,
        lexicon: &Arc<Lexicon>,
        knowledge: Knowledge,
    ) -> Self {
        let knowledge = Arc::new(RwLock::new(knowledge));
        let member = |(seat, id): (Seat, &String)| {
            let settings = Arc::new(policy.settings(id));
            let scope = Scope { id: id.clone(), settings, lexicon: lexicon.clone(), knowledge: knowledge.clone() };
            ((seat, id.clone()), (scope, Health::default()))
        };
        let seats = lenses.iter().map(|it| (Seat::Lens, &it.info.id));
        let members = seats.chain(oracles.iter().map(|it| (Seat::Oracle, &it.info.id))).map(member).collect();
        Self { lenses, oracles, members, knowledge, notices: Vec::new() }
    }

    /// Lets each lens and oracle refuse its settings. The error names the id.
    pub fn check_settings(&self) -> Result<(), String> {
        let components = self.lenses.iter().map(|it| &it.component).chain(self.oracles.iter().map(|it| &it.component));
        components.zip(self.members.values()).try_for_each(|(component, (scope, _))| {
            component.check_settings(scope.clone()).map_err(|problem| format!("`{}`: {problem}", scope.id))
        })
    }

    pub fn health(&self, seat: Seat, id: &str) -> Health {
        self.members.get(&(seat, id.into())).map(|(_, health)| health.clone()).unwrap_or_default()
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    pub fn fault(&mut self, seat: Seat, id: &str, fault: String) {
        let Some((_, health)) = self.members.get_mut(&(seat, id.into())) else { return };
        if !health.faults.contains(&fault) {
            self.notices.push(format!("plugin `{id}` failed: {fault}"));
        }
        health.faults.push(fault);
        if health.faults.len() == FAULTS_ALLOWED {
            self.notices.push(format!("plugin `{id}` is switched off after {FAULTS_ALLOWED} faults"));
        }
    }

    /// `None` if the id is switched off or the call fails.
    fn call<T>(&mut self, seat: Seat, id: &str, call: impl FnOnce(Scope) -> Result<T, String>) -> Option<T> {
        let (scope, _) = self.members.get(&(seat, id.into())).filter(|(_, health)| !health.is_off())?;
        call(scope.clone()).map_err(|fault| self.fault(seat, id, fault)).ok()
    }

    pub fn propose(&mut self, page: &Arc<Observation>) -> Vec<Probe> {
        let is_api = page.snapshot.operation.is_some();
        let lenses: Vec<_> = self.lenses.iter().filter(|lens| lens.info.surface.covers(is_api)).cloned().collect();
        let ask = |Lens { info, component }| {
            self.call(Seat::Lens, &info.id, |scope| {
                let probes = component.call_lens(scope, |guest, store| {
                    let handle = store.data_mut().table.push(PageHandle(page.clone()))?;
                    guest.call_propose(store, &info.id, Resource::new_borrow(handle.rep()))
                })?;
                if probes.len() > MOST_PROBES {
                    return Err(format!(
                        "it proposed {} probes for one page; the limit is {MOST_PROBES}",
                        probes.len()
                    ));
                }
                probes.into_iter().map(|probe| convert::probe(&info.id, page, probe)).collect::<Result<Vec<_>, _>>()
            })
        };
        lenses.into_iter().filter_map(ask).flatten().collect()
    }

    pub fn looks_at_the_api(&self) -> bool {
        self.lenses.iter().any(|lens| lens.info.surface.covers(true))
    }

    pub fn advance(&mut self, follow_up: &str, trail: &Trail) -> Next {
        let component = self.lenses.iter().find(|lens| lens.info.id == trail.lens).map(|lens| lens.component.clone());
        let next = self.call(Seat::Lens, &trail.lens, |scope| {
            let next = component.ok_or("it is no lens")?.call_lens(scope, |guest, store| {
                let handle = store.data_mut().table.push(StepHandle(trail.clone()))?;
                guest.call_advance(store, &trail.lens, follow_up, Resource::new_borrow(handle.rep()))
            })?;
            convert::next(trail.last(), next)
        });
        next.unwrap_or_else(|| Next::GiveUp("the lens failed".into()))
    }

    /// Judges a step of the run, and keeps what the oracles note.
    pub fn judge(&mut self, trail: &Trail) -> Vec<Verdict> {
        self.consult(Some(trail), |_| true)
            .into_iter()
            .flat_map(|(id, judgement)| self.keep(&id, judgement).0)
            .collect()
    }

    /// Asks some oracles about a second reading or a replay, which leaves no trace.
    pub fn judge_again(&mut self, trail: &Trail, is_wanted: impl Fn(&str) -> bool) -> Vec<Verdict> {
        self.consult(Some(trail), is_wanted).into_iter().flat_map(|(_, it)| it.verdicts).collect()
    }

    pub fn conclude(&mut self) -> (Vec<Verdict>, Vec<Table>) {
        let kept: (Vec<_>, Vec<_>) =
            self.consult(None, |_| true).into_iter().map(|(id, it)| self.keep(&id, it)).unzip();
        (kept.0.concat(), kept.1.concat())
    }

    fn keep(&mut self, id: &str, judgement: Judgement) -> (Vec<Verdict>, Vec<Table>) {
        self.members[&(Seat::Oracle, id.into())].1.checks += usize::from(judgement.checked);
        let mut knowledge = self.knowledge.write();
        judgement.notes.into_iter().for_each(|(key, value)| knowledge.note(id, key, value));
        (judgement.verdicts, judgement.tables)
    }

    /// Asks oracles about a trail, or with none, for their conclusions.
    fn consult(&mut self, trail: Option<&Trail>, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, Judgement)> {
        let oracles: Vec<_> = self.oracles.iter().filter(|oracle| is_wanted(&oracle.info.id)).cloned().collect();
        let ask = |Oracle { info, component }| {
            let judgement = self.call(Seat::Oracle, &info.id, |scope| {
                let judgement = component.call_oracle(scope, |guest, store| {
                    let Some(trail) = trail else { return guest.call_conclude(store, &info.id) };
                    let handle = store.data_mut().table.push(StepHandle(trail.clone()))?;
                    guest.call_judge(store, &info.id, Resource::new_borrow(handle.rep()))
                })?;
                convert::judgement(&info.id, judgement)
            })?;
            Some((info.id, judgement))
        };
        oracles.into_iter().filter_map(ask).collect()
    }
}
