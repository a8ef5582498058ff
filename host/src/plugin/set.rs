//! The lenses and oracles of one run. A fault costs the call, and repeated faults the id, but never the run.

use super::imports::{PageHandle, Scope, StepHandle};
use super::{Activity, Component, Lens, Oracle, ProbeNotes, convert, pool};
use crate::config::policy::Policy;
use crate::knowledge::Knowledge;
use crate::model::lexicon::Lexicon;
use crate::model::page::Observation;
use crate::model::probe::{Next, Probe, Trail};
use crate::model::verdict::{Judgement, Table, Verdict};
use indexmap::IndexMap;
use parking_lot::{Mutex, RwLock};
use std::sync::Arc;
use std::time::{Duration, Instant};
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
pub enum PluginKind {
    Lens,
    Oracle,
}

pub struct PluginSet {
    lenses: Vec<Lens>,
    oracles: Vec<Oracle>,
    members: IndexMap<(PluginKind, String), (Scope, Mutex<Health>)>,
    pub lexicon: Arc<Lexicon>,
    pub knowledge: Arc<RwLock<Knowledge>>,
    /// The faults that the user has not been told of yet.
    notices: Mutex<Vec<String>>,
    time_spent: Mutex<Duration>,
}

impl PluginSet {
    pub fn new(
        lenses: Vec<Lens>,
        oracles: Vec<Oracle>,
        policy: &Policy,
        lexicon: &Arc<Lexicon>,
        knowledge: Knowledge,
    ) -> Self {
        let knowledge = Arc::new(RwLock::new(knowledge));
        let member = |(kind, id): (PluginKind, &String)| {
            let settings = Arc::new(policy.settings(id));
            let scope = Scope {
                id: id.clone(),
                settings,
                lexicon: lexicon.clone(),
                knowledge: knowledge.clone(),
                activity: Arc::default(),
            };
            ((kind, id.clone()), (scope, Mutex::default()))
        };
        let of_lenses = lenses.iter().map(|it| (PluginKind::Lens, &it.info.id));
        let members = of_lenses.chain(oracles.iter().map(|it| (PluginKind::Oracle, &it.info.id))).map(member).collect();
        Self {
            lenses,
            oracles,
            members,
            lexicon: lexicon.clone(),
            knowledge,
            notices: Mutex::default(),
            time_spent: Mutex::default(),
        }
    }

    /// Lets each lens and oracle refuse its settings. The error names the id.
    pub fn check_settings(&self) -> Result<(), String> {
        let components = self.lenses.iter().map(|it| &it.component).chain(self.oracles.iter().map(|it| &it.component));
        components.zip(self.members.values()).try_for_each(|(component, (scope, _))| {
            component.check_settings(scope.clone()).map_err(|problem| format!("`{}`: {problem}", scope.id))
        })
    }

    pub fn health(&self, kind: PluginKind, id: &str) -> Health {
        self.members.get(&(kind, id.into())).map(|(_, health)| health.lock().clone()).unwrap_or_default()
    }

    /// `None` for one that does not run.
    pub fn activity(&self, kind: PluginKind, id: &str) -> Option<Activity> {
        self.members.get(&(kind, id.into())).map(|(scope, _)| scope.activity.lock().clone())
    }

    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.notices.lock())
    }

    pub fn take_time_spent(&self) -> Duration {
        std::mem::take(&mut self.time_spent.lock())
    }

    pub fn fault(&self, kind: PluginKind, id: &str, fault: String) {
        let Some((_, health)) = self.members.get(&(kind, id.into())) else { return };
        let (faults, mut notices) = (&mut health.lock().faults, self.notices.lock());
        if !faults.contains(&fault) {
            notices.push(format!("plugin `{id}` failed: {fault}"));
        }
        faults.push(fault);
        if faults.len() == FAULTS_ALLOWED {
            notices.push(format!("plugin `{id}` is switched off after {FAULTS_ALLOWED} faults"));
        }
    }

    /// Calls some members side by side. The answers keep their order, less those that are switched off or fail.
    fn ask<'m, T: Send>(
        &self,
        kind: PluginKind,
        asked: impl Iterator<Item = (&'m String, &'m Arc<Component>)>,
        call: impl Fn(&str, &Component, Scope) -> Result<T, String> + Sync,
    ) -> Vec<(&'m str, T)> {
        let since = Instant::now();
        let with_scope = |(id, component): (&'m String, _)| {
            let (scope, health) = self.members.get(&(kind, id.clone()))?;
            (!health.lock().is_off()).then_some((id.as_str(), component, scope))
        };
        let asked: Vec<_> = asked.filter_map(with_scope).collect();
        let answers = pool::side_by_side(&asked, |&(id, component, scope)| (id, call(id, component, scope.clone())));
        *self.time_spent.lock() += since.elapsed();
        let kept = |(id, answer): (_, Result<_, _>)| Some((id, answer.map_err(|it| self.fault(kind, id, it)).ok()?));
        answers.into_iter().filter_map(kept).collect()
    }

    pub fn propose(&self, page: &Arc<Observation>) -> Vec<Probe> {
        // A probe must cite an element.
        if !page.has(0) {
            return Vec::new();
        }
        let lenses = self.lenses.iter().filter(|Lens { info, .. }| {
            info.surface.covers(page.snapshot.operation.is_some()) && (info.for_every_role || !page.identity.is_named())
        });
        let answers =
            self.ask(PluginKind::Lens, lenses.map(|it| (&it.info.id, &it.component)), |id, component, scope| {
                scope.activity.lock().note_question(&page.route);
                let probes = component.call_lens(scope, |guest, store| {
                    let handle = store.data_mut().table.push(PageHandle(page.clone()))?;
                    guest.call_propose(store, id, Resource::new_borrow(handle.rep()))
                })?;
                if probes.len() > MOST_PROBES {
                    return Err(format!(
                        "it proposed {} probes for one page; the limit is {MOST_PROBES}",
                        probes.len()
                    ));
                }
                probes.into_iter().map(|probe| convert::probe(id, page, probe)).collect::<Result<Vec<_>, _>>()
            });
        answers.into_iter().flat_map(|(_, probes)| probes).collect()
    }

    pub fn looks_at_the_api(&self) -> bool {
        self.lenses.iter().any(|lens| lens.info.surface.covers(true))
    }

    pub fn advance(&self, follow_up: &str, trail: &Trail, notes: &Arc<Mutex<ProbeNotes>>) -> Next {
        let lens = self.lenses.iter().filter(|lens| lens.info.id == trail.lens);
        let mut answers =
            self.ask(PluginKind::Lens, lens.map(|it| (&it.info.id, &it.component)), |id, component, scope| {
                let next = component.call_lens(scope, |guest, store| {
                    let handle = store.data_mut().table.push(StepHandle(trail.clone(), notes.clone()))?;
                    guest.call_advance(store, id, follow_up, Resource::new_borrow(handle.rep()))
                })?;
                convert::next(trail.last(), next)
            });
        answers.pop().map_or_else(|| Next::GiveUp("the lens failed".into()), |(_, next)| next)
    }

    /// Judges a step of the run, and keeps what the oracles note.
    pub fn judge(&self, trail: &Trail) -> Vec<Verdict> {
        let judgements = self.consult(Some(trail), |_| true).into_iter();
        judgements.flat_map(|(id, judgement)| self.keep(id, judgement, Some(&trail.last().route)).0).collect()
    }

    /// Asks some oracles about a second reading or a replay, which leaves no trace.
    pub fn judge_again(&self, trail: &Trail, is_wanted: impl Fn(&str) -> bool) -> Vec<Verdict> {
        self.consult(Some(trail), is_wanted).into_iter().flat_map(|(_, it)| it.verdicts).collect()
    }

    pub fn conclude(&self) -> (Vec<Verdict>, Vec<Table>) {
        let kept: (Vec<_>, Vec<_>) =
            self.consult(None, |_| true).into_iter().map(|(id, it)| self.keep(id, it, None)).unzip();
        (kept.0.concat(), kept.1.concat())
    }

    /// A conclusion has no route.
    fn keep(&self, id: &str, judgement: Judgement, route: Option<&str>) -> (Vec<Verdict>, Vec<Table>) {
        let (scope, health) = &self.members[&(PluginKind::Oracle, id.into())];
        health.lock().checks += usize::from(judgement.checked);
        route.into_iter().for_each(|route| scope.activity.lock().note_question(route));
        scope.activity.lock().note_judgement(&judgement, route.unwrap_or_default());
        let mut knowledge = self.knowledge.write();
        judgement.notes.into_iter().for_each(|(key, value)| knowledge.note(id, key, value));
        (judgement.verdicts, judgement.tables)
    }

    /// Asks oracles about a trail, or with none, for their conclusions.
    fn consult(&self, trail: Option<&Trail>, is_wanted: impl Fn(&str) -> bool) -> Vec<(&str, Judgement)> {
        let oracles = self.oracles.iter().filter(|oracle| is_wanted(&oracle.info.id));
        self.ask(PluginKind::Oracle, oracles.map(|it| (&it.info.id, &it.component)), |id, component, scope| {
            let judgement = component.call_oracle(scope, |guest, store| {
                let Some(trail) = trail else { return guest.call_conclude(store, id) };
                let handle = store.data_mut().table.push(StepHandle(trail.clone(), Arc::default()))?;
                guest.call_judge(store, id, Resource::new_borrow(handle.rep()))
            })?;
            let oracle = self.oracles.iter().find(|it| it.info.id == id).ok_or("it is not loaded")?;
            convert::judgement(&oracle.info, judgement)
        })
    }
}
