//! Asks the lenses about a page, and keeps what is within the bounds, not yet tried, and this shard's.

use super::Scheduler;
use super::candidate::Place;
use super::frontier::Offers;
use super::proposals::ALREADY_TRIED;
use crate::findings::store::activity::Fate;
use crate::guard::{Guard, Refusal};
use crate::knowledge::memory::Keys;
use crate::model::action::Verb;
use crate::model::page::Observation;
use crate::model::probe::{Move, Next, Probe, Trail};
use crate::plugin::PluginSet;
use crate::transport::session::Session;
use std::fmt::Display;
use std::sync::Arc;

impl Scheduler<'_> {
    pub fn survey(&mut self, session: &Session, is_on_common_ground: bool) -> Offers {
        // The buttons of the browser's own error page are not the app's.
        if self.plan.charter.is_api_only() || session.page.url().starts_with("chrome-error:") {
            return Offers::new();
        }
        let local_data = session.local_data.bears_on(&session.page).then(|| session.local_data.clone());
        let place = Place { local_data, ..Place::new(&session.page, session.way.clone(), is_on_common_ground) };
        self.survey_of(&session.page, place, &session.guard)
    }

    pub fn survey_of(&mut self, page: &Arc<Observation>, place: Place, guard: &Guard) -> Offers {
        let Self { memory, frontier, coverage, share, plugin_set, new_ground, proposals, .. } = self;
        if new_ground.as_ref().is_some_and(|it| !it.is_on(page)) {
            return Offers::new();
        }
        let is_wanted = |probe: &Probe| new_ground.as_ref().is_none_or(|it| it.holds(page, probe));
        let probes: Vec<_> = plugin_set
            .propose(page)
            .into_iter()
            .filter(is_wanted)
            .map(|it| (Keys::of(page, &it, memory), it))
            .collect();
        share.iter_mut().for_each(|share| share.note(page, &probes, place.is_common_ground));
        let mut offers = Offers::new();
        for (keys, probe) in probes {
            let mut note = |fate, detail: &dyn Display| proposals.note(&keys.key, &probe, page, fate, detail);
            if memory.is_spent(&keys) {
                note(Fate::Known, &ALREADY_TRIED);
            } else if share.as_ref().is_some_and(|share| !share.holds(page, &keys, &probe, memory)) {
                note(Fate::Dropped, &"it is another shard's");
                frontier.forget(&keys.key);
            } else if let Err(refusal) = check_bounds(plugin_set, guard, page, &probe) {
                note(Fate::Stopped, &refusal);
                coverage.note_refusal(refusal, &probe.summary);
            } else if probe.destination(page).is_some_and(|url| memory.routes.goes_ever_deeper(url)) {
                note(Fate::Dropped, &"it leads ever deeper");
                coverage.cuts.note_endless(&memory.route_of(page));
            } else {
                note(Fate::Outranked, &"");
                if let Some(form) = probe.form_sent(page) {
                    plugin_set.knowledge.write().forms.note_seen(page, form);
                }
                // A page may link to one address from its menu and from its content.
                if offers.get(&keys.key).is_none_or(|(_, known)| known.priority < probe.priority) {
                    offers.insert(keys.key.clone(), (keys, probe));
                }
            }
        }
        frontier.add(self.plan, memory, page, place, &offers, guard);
        offers
    }
}

/// An adaptive probe's actions are not known yet, so it is judged by operating its target, or by its first request.
fn check_bounds(plugin_set: &PluginSet, guard: &Guard, page: &Arc<Observation>, probe: &Probe) -> Result<(), Refusal> {
    let moves = match &probe.follow_up {
        Some(plan) if probe.moves.is_empty() && page.snapshot.operation.is_some() => {
            let trail = Trail::starting_on(page.clone(), &probe.lens, &probe.intent);
            if let Next::Act(moves) = plugin_set.advance(plan, &trail, &Arc::default()) { moves } else { Vec::new() }
        }
        _ if probe.moves.is_empty() => {
            let verb = if page.node(probe.target()).takes_text() { Verb::Press } else { Verb::Click };
            vec![Move::new(verb, Some(probe.target()), "")]
        }
        _ => probe.moves.clone(),
    };
    moves.iter().try_for_each(|it| {
        let mut action = it.on(page);
        action.request =
            action.request.map(|call| plugin_set.knowledge.read().endpoints.completed(&call).unwrap_or(call));
        guard.check_action(page, &action, it.target)
    })
}
