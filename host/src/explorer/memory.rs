//! Path memory: what has been tried, so that nothing is done twice.

use crate::action::Action;
use crate::page::{Departure, Locator, Observation, address_of, without_digits};
use crate::probe::{Probe, Reach, Trail};
use std::collections::{HashMap, HashSet};

/// How many members of a family are tried: enough for the odd item, few enough for an endless calendar.
const MOST_OF_A_FAMILY: usize = 3;

/// A button may be "Start" and then "Stop"; one that is renamed by every click must not be endless.
const MOST_NAMES: usize = 2;

/// The names under which a probe is remembered.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Keys {
    /// Where, as whom, which lens, which target and which class of input.
    pub key: String,
    /// Shared by the same probe on another row, product or page of a list.
    pub family: String,
    /// Shared by the same probe of the same control on any page, such as a button of the layout.
    pub twin: String,
    /// Shared by the same probe of one element, whatever it is called by now.
    element: String,
    /// Shared by probes of any lens that would do the very same.
    deed: Option<String>,
    /// The address that a plain link opens.
    address: Option<String>,
}

impl Keys {
    pub fn of(page: &Observation, probe: &Probe) -> Self {
        let locator = page.locator(probe.target());
        let destination = probe.destination(page);
        let place = match probe.reach {
            Reach::App => format!("* {}", page.identity),
            Reach::Route => format!("{} {}", page.route, page.identity),
            Reach::Page => format!("{} {}", address_of(page.url()), page.identity),
            Reach::State => page.state().into(),
        };
        let Departure { target, family: kind } = match destination {
            Some(link) => Departure::between(page.url(), link),
            None if probe.reach == Reach::App && probe.target() == 0 => {
                Departure { target: "the app".into(), family: String::new() }
            }
            None => Departure {
                target: Locator { name: without_digits(&locator.name), ..locator.clone() }.to_string(),
                family: locator.kind(),
            },
        };
        let area = match probe.reach {
            Reach::App => "",
            Reach::Route | Reach::Page => &page.route,
            Reach::State => page.state(),
        };
        let deed = match destination {
            Some(_) => format!("{} {target} {}", page.identity, probe.variant),
            None => deed(page, probe.moves.iter().map(|it| it.on(page))),
        };
        let (lens, variant) = (&probe.lens, &probe.variant);
        Self {
            key: format!("{place} | {lens} | {target} | {variant}").trim_end_matches([' ', '|']).into(),
            family: format!("{area} {} {lens} {kind} {variant}", page.identity),
            twin: format!("{} {lens} {} {} {variant}", page.identity, locator.kind(), locator.hint),
            element: format!(
                "{} {} {} {place} {lens} {variant}",
                page.snapshot.document,
                page.node(probe.target()).handle,
                destination.unwrap_or(&locator.within)
            ),
            // Two lenses may take one action and expect different things of it.
            deed: (probe.follow_up.is_none() && probe.claims.is_empty()).then_some(deed),
            address: destination.filter(|_| variant.is_empty()).map(|url| visit_key(page, url)),
        }
    }
}

/// The first segment of a route, which stands for a part of the app.
pub fn section_of(route: &str) -> &str {
    route.split(['/', '#']).find(|segment| !segment.is_empty()).unwrap_or_default()
}

fn deed(page: &Observation, actions: impl IntoIterator<Item = Action>) -> String {
    let actions: Vec<_> = actions.into_iter().map(|action| action.to_string()).collect();
    format!("{} {} {}", address_of(page.url()), page.state(), actions.join(", "))
}

fn visit_key(page: &Observation, url: &str) -> String {
    format!("{} {}{}", page.identity, url.split('/').nth(2).unwrap_or_default(), address_of(url))
}

#[derive(Default)]
pub struct PathMemory {
    tried: HashSet<String>,
    visited: HashSet<String>,
    tallies: HashMap<(Tally, String), usize>,
    pub steps: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tally {
    Family,
    Element,
    Twin,
    /// A twin with an id of its own that changed nothing beyond its page.
    IdleTwin,
    Lens,
    State,
    Route,
    Section,
    /// A page of a route that was opened.
    Visit,
    /// A step at the API.
    Api,
}

impl PathMemory {
    pub fn is_spent(&self, keys: &Keys) -> bool {
        self.tried.contains(&keys.key)
            || keys.deed.as_ref().is_some_and(|deed| self.tried.contains(deed))
            || keys.address.as_ref().is_some_and(|address| self.visited.contains(address))
            || self.count(Tally::Family, &keys.family) >= MOST_OF_A_FAMILY
            || self.count(Tally::Element, &keys.element) >= MOST_NAMES
            || self.count(Tally::IdleTwin, &keys.twin) > 0
    }

    pub fn count(&self, tally: Tally, name: &str) -> usize {
        self.tallies.get(&(tally, name.into())).copied().unwrap_or(0)
    }

    pub fn note_visit(&mut self, page: &Observation) {
        self.visited.insert(visit_key(page, page.url()));
        *self.tallies.entry((Tally::Visit, page.route.clone())).or_default() += 1;
    }

    /// For a probe that was attempted, whether or not it became a step.
    pub fn note_attempt(&mut self, keys: &Keys) {
        self.tried.extend([keys.key.clone()].into_iter().chain(keys.deed.clone()));
        for (tally, name) in [(Tally::Family, &keys.family), (Tally::Element, &keys.element)] {
            *self.tallies.entry((tally, name.clone())).or_default() += 1;
        }
    }

    pub fn note_step(&mut self, keys: &Keys, trail: &Trail) {
        self.steps += 1;
        // A button that was clicked in passing is not worth a step of its own.
        self.tried.extend(trail.pages.iter().zip(trail.actions()).map(|(page, action)| deed(page, [action.clone()])));
        let page = trail.first();
        let has_an_id =
            trail.actions().next().and_then(|it| it.target.as_ref()).is_some_and(|it| it.hint.starts_with("id="));
        let stayed_put = trail.results().iter().all(|it| it.url() == page.url() && it.snapshot.requests.is_empty());
        let idle = (has_an_id && stayed_put).then_some((Tally::IdleTwin, keys.twin.as_str()));
        let counted = [
            (Tally::Lens, trail.lens.as_str()),
            (Tally::State, page.state()),
            (Tally::Route, &page.route),
            (Tally::Section, section_of(&page.route)),
            (Tally::Twin, &keys.twin),
        ];
        for (tally, name) in
            counted.into_iter().chain(idle).chain(page.snapshot.operation.as_ref().map(|_| (Tally::Api, "")))
        {
            *self.tallies.entry((tally, name.into())).or_default() += 1;
        }
    }
}
