//! How to get back to where a session is: what it did, less what no longer matters.

use crate::model::action::{Action, Verb};
use crate::model::http::Request;
use crate::model::page::{NodeId, Observation, States, digest, without_digits};
use crate::model::probe::Turn;
use std::sync::Arc;

const MOST_SETUP_LEGS: usize = 3;
const MOST_ACTIONS_IN_A_LEG: usize = 60;
/// Acts that cannot be taken back. Getting back never repeats one, nor one that ends a flow.
const FINAL: &[&str] = &["send", "transfer", "publish", "register"];

/// Changes that the server keeps, so that they never need to be made again.
const LASTING: &[&str] = &["save", "edit", "delete"];

/// An address, and what was done there.
#[derive(Clone, Debug, Default)]
pub struct Leg {
    pub url: String,
    pub actions: Vec<Action>,
    /// For each action, the view that it was taken in. Cleared by anything that a view does not show.
    views: Vec<Option<String>>,
    writes: bool,
    pub is_final: bool,
    /// The flow that it put something into.
    pub fills: Option<String>,
    /// What was typed went to the browser's storage and no further.
    stores_an_entry: bool,
    /// The flow that it used up.
    ends: Option<String>,
}

impl Leg {
    fn at(url: &str) -> Self {
        Self { url: url.into(), ..Self::default() }
    }

    /// Only its address, if it has changed any data.
    pub fn without_writes(&self) -> Self {
        if self.writes { Self::at(&self.url) } else { self.clone() }
    }

    fn with_arrival(&self) -> impl Iterator<Item = Action> {
        [Action::navigate(&self.url)].into_iter().chain(self.actions.iter().cloned())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Way {
    /// The latest legs that changed data.
    setup: Vec<Arc<Leg>>,
    pub last: Leg,
}

impl Way {
    /// The actions that lead here if the data is as it was left.
    pub fn direct(&self) -> Vec<Action> {
        self.last.with_arrival().collect()
    }

    /// The actions that lead here from nothing.
    pub fn whole(&self) -> Vec<Action> {
        self.setup.iter().map(Arc::as_ref).chain([&self.last]).flat_map(Leg::with_arrival).collect()
    }

    /// The legs whose data may be gone in the same session. A record that the server made would only be made twice.
    pub fn perishable_setup(&self, flow: Option<&str>) -> Vec<&Leg> {
        let filling = self.setup.iter().rposition(|leg| flow.is_some() && leg.fills.as_deref() == flow);
        let legs = self.setup.iter().enumerate();
        legs.filter(|(index, leg)| leg.stores_an_entry || Some(*index) == filling).map(|(_, leg)| &**leg).collect()
    }

    /// The latest actions that put something into a flow.
    pub fn filling_of(&self, flow: Option<&str>) -> Vec<Action> {
        let filling = self.setup.iter().rfind(|leg| flow.is_some() && leg.fills.as_deref() == flow);
        filling.into_iter().flat_map(|leg| leg.with_arrival()).collect()
    }

    pub fn extend(&mut self, before: &Observation, turn: &Turn, after: &Observation) {
        let verb = turn.action.verb;
        let is_arrival = matches!(verb, Verb::Navigate | Verb::Reload | Verb::Back | Verb::Forward);
        let writes = !is_arrival && after.follows_a_write();
        let moved = is_arrival || before.url() != after.url() || after.changed("document");
        let leg = &mut self.last;
        if writes || !moved {
            leg.actions.push(turn.action.clone());
            leg.views.push(Some(view_of(before)));
            leg.writes |= writes
                && !turn.target.is_some_and(|id| {
                    before.is_about_any(id, LASTING) && after.snapshot.requests.iter().any(Request::is_write)
                });
            if let Some(control) = turn.target.filter(|_| writes) {
                leg.fills = before.flow_filled_by(control).map(Into::into).or(leg.fills.take());
                leg.ends = before.flow_ended_by(control).map(Into::into).or(leg.ends.take());
                leg.is_final |= leg.ends.is_some() || before.is_about_any(control, FINAL);
            }
            let is_an_entry = leg.actions.iter().rev().take(2).any(|it| it.verb == Verb::Fill);
            leg.stores_an_entry |= writes && is_an_entry && !after.snapshot.requests.iter().any(Request::is_write);
        }
        if moved {
            return self.arrive(after.url());
        }
        let view = Some(view_of(after));
        if writes || verb.is_entry() || matches!(verb, Verb::Press | Verb::Blur) {
            leg.views.fill(None);
        } else if let Some(start) = leg.views.iter().position(|it| *it == view) {
            // A menu that was opened and closed again is a detour.
            leg.actions.truncate(start);
            leg.views.truncate(start);
        }
        if leg.actions.len() > MOST_ACTIONS_IN_A_LEG {
            leg.actions.remove(0);
            leg.views.remove(0);
        }
    }

    pub fn arrive(&mut self, url: &str) {
        let left = std::mem::replace(&mut self.last, Leg::at(url));
        if left.is_final {
            self.setup.retain(|leg| leg.fills.is_some() && leg.fills != left.ends);
        } else if left.writes {
            self.setup.push(left.into());
        }
        if self.setup.len() > MOST_SETUP_LEGS {
            // The later pages of a flow need what was put into it, however long ago that was.
            let is_needed = self.setup.iter().rposition(|leg| leg.fills.is_some()) == Some(0);
            self.setup.remove(usize::from(is_needed));
        }
    }
}

/// Two menus or tabs of one shape give one state, so the view also says which is open.
fn view_of(page: &Observation) -> String {
    let tells = |id: &NodeId| {
        page.node(*id).is(States::EXPANDED)
            || (page.node(*id).is(States::SELECTED) && page.node(*id).role == "tab")
            || matches!(page.region(*id), "navigation" | "banner")
    };
    let names: String = page.controls(page.ids()).filter(tells).map(|id| page.node(id).name.as_str()).collect();
    format!("{} {}", page.state(), digest(&without_digits(&names), 8))
}
