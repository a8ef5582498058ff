//! Path memory: what has been tried, so that nothing is done twice.

use super::effort::Effort;
use super::records::SharedRecords;
use super::routes::Routes;
use crate::model::action::Action;
use crate::model::locator::Description;
use crate::model::mark::without_run;
use crate::model::page::{Departure, NodeId, Observation, address_of, without_digits};
use crate::model::probe::{OncePer, Probe, Trail};
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// How many members of a family are tried: enough for the odd item, few enough for an endless calendar.
const MOST_OF_A_FAMILY: u32 = 3;

/// A button may be "Start" and then "Stop"; one that is renamed by every click must not be endless.
const MOST_NAMES: u32 = 2;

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
    #[serde(rename = "deed")]
    input: Option<String>,
    /// The address that a plain link opens.
    address: Option<String>,
}

impl Keys {
    pub fn of(page: &Observation, probe: &Probe, memory: &PathMemory) -> Self {
        let routes = &memory.routes;
        let locator = page.describe(probe.target());
        let destination = probe.destination(page);
        let route = route_of_page(page, routes);
        let state = page.state().replacen(&page.route, &route, 1);
        // What is stored may only be looked at, so it must not use up what is tried on a record of ours.
        let whose = if memory.is_about_our_record(page, probe.target()) { " ours" } else { "" };
        let once_per = if probe.once_as.is_some() { OncePer::App } else { probe.once_per };
        let place = match once_per {
            OncePer::App => format!("* {}", page.identity),
            OncePer::Route => format!("{route} {}{whose}", page.identity),
            OncePer::Page => {
                format!("{}{} {}{whose}", address_of(page.url()), routes.view_fragment(page.url()), page.identity)
            }
            OncePer::State => state.clone(),
        };
        let (target, kind) = match destination {
            _ if let Some(name) = &probe.once_as => (name.clone(), name.clone()),
            Some(link) => {
                let Departure { target, query_family } = Departure::between(page.url(), link);
                (target + routes.view_fragment(link), routes.family_of(link) + &query_family)
            }
            None if probe.once_per == OncePer::App && probe.target() == 0 => ("the app".into(), String::new()),
            None => {
                (Description { name: without_digits(&locator.name), ..locator.clone() }.to_string(), locator.kind())
            }
        };
        let area = match once_per {
            OncePer::App => "",
            OncePer::Route | OncePer::Page => &route,
            OncePer::State => &state,
        };
        let input = match destination {
            Some(link) => {
                let variant = if probe.once_as.is_some() { "" } else { &probe.variant };
                format!(
                    "{} {}{} {variant}",
                    page.identity,
                    Departure::between(page.url(), link).target,
                    routes.view_fragment(link)
                )
            }
            None => input(page, probe.moves.iter().map(|it| it.on(page))),
        };
        let (lens, variant) = (&probe.lens, &probe.variant);
        Self {
            key: without_run(format!("{place} | {lens} | {target} | {variant}").trim_end_matches([' ', '|'])).into(),
            family: match probe.once_as {
                Some(_) => format!("{} {lens} {kind}", page.identity),
                None => format!("{area} {}{whose} {lens} {kind} {variant}", page.identity),
            },
            twin: format!("{} {lens} {} {} {variant}", page.identity, locator.kind(), locator.hint),
            element: format!(
                "{} {} {} {place} {lens} {variant}",
                page.snapshot.document,
                page.node(probe.target()).handle,
                destination.unwrap_or(&locator.within)
            ),
            // Two lenses may take one action and expect different things of it.
            input: (probe.follow_up.is_none() && probe.claims.is_empty()).then_some(input),
            address: destination
                .filter(|_| variant.is_empty() || probe.once_as.is_some())
                .map(|url| visit_key(page, url, routes)),
        }
    }
}

/// The first segment of a route, which stands for a part of the app.
pub fn section_of(route: &str) -> &str {
    route.split(['/', '#']).find(|segment| !segment.is_empty()).unwrap_or_default()
}

fn input(page: &Observation, actions: impl IntoIterator<Item = Action>) -> String {
    let actions: Vec<_> = actions.into_iter().map(|action| action.to_string()).collect();
    format!("{} {} {}", address_of(page.url()), page.state(), actions.join(", "))
}

fn visit_key(page: &Observation, url: &str, routes: &Routes) -> String {
    let host = url.split('/').nth(2).unwrap_or_default();
    format!("{} {host}{}{}", page.identity, address_of(url), routes.view_fragment(url))
}

fn route_of_page(page: &Observation, routes: &Routes) -> String {
    if page.snapshot.operation.is_some() { page.route.clone() } else { routes.route_of(page.url()) }
}

/// Everything is a count of some name. A name is kept only as a hash, and a `Counter` reads its count with no lookup,
/// so that ranking stays cheap when tens of thousands of probes wait.
#[derive(Default)]
pub struct PathMemory {
    counters: HashMap<u64, Counter>,
    counts: Vec<u32>,
    /// Counters that no name has.
    free: Vec<Counter>,
    pub steps: usize,
    pub effort: Effort,
    pub routes: Routes,
    records: SharedRecords,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Counter(u32);

#[derive(Clone, Copy, Hash)]
pub enum Tally {
    /// A key or an input.
    Tried,
    /// A key whose attempt was taken back.
    Forgiven,
    /// An address that was opened.
    Address,
    Family,
    FamilyOfAnyRole,
    Element,
    Twin,
    /// A twin with an id of its own that changed nothing beyond its page.
    IdleTwin,
    /// A twin that changed nothing beyond its page. It is also counted with its route.
    QuietTwin,
    Lens,
    Role,
    State,
    Route,
    Section,
    /// A page of a route that was opened.
    Visit,
    /// A step at the API.
    Api,
}

/// The counts that each use a probe up.
pub struct Allowance([(Counter, u32); 6]);

impl Allowance {
    pub fn counters(&self) -> [Counter; 6] {
        self.0.map(|(counter, _)| counter)
    }

    pub fn is_spent(&self, memory: &PathMemory) -> bool {
        self.0.iter().any(|(counter, most)| memory.read(*counter) >= *most)
    }
}

impl Keys {
    pub fn twin_on(&self, route: &str) -> String {
        format!("{route} {}", self.twin)
    }

    /// For a probe that its lens has named as one of a kind.
    pub fn family_of_any_role(&self) -> &str {
        self.family.split_once(' ').map_or("", |(_, name)| name)
    }

    fn used_by_an_attempt(&self) -> impl Iterator<Item = (Tally, &str)> {
        let always = [
            (Tally::Tried, self.key.as_str()),
            (Tally::Family, &self.family),
            (Tally::FamilyOfAnyRole, self.family_of_any_role()),
            (Tally::Element, &self.element),
        ];
        always.into_iter().chain(self.input.as_deref().map(|input| (Tally::Tried, input)))
    }

    fn limits(&self) -> [(Tally, &str, u32); 6] {
        [
            (Tally::Tried, &self.key, 1),
            (Tally::Tried, self.input.as_ref().unwrap_or(&self.key), 1),
            (Tally::Address, self.address.as_deref().unwrap_or_default(), 1),
            (Tally::Family, &self.family, MOST_OF_A_FAMILY),
            (Tally::Element, &self.element, MOST_NAMES),
            (Tally::IdleTwin, &self.twin, 1),
        ]
    }
}

fn hash_of(tally: Tally, name: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one((tally, name))
}

impl PathMemory {
    pub fn new(records: SharedRecords) -> Self {
        Self { records, ..Self::default() }
    }

    pub fn is_spent(&self, keys: &Keys) -> bool {
        keys.limits().into_iter().any(|(tally, name, most)| self.count(tally, name) >= most)
    }

    pub fn allowance(&mut self, keys: &Keys) -> Allowance {
        Allowance(keys.limits().map(|(tally, name, most)| (self.counter(tally, name), most)))
    }

    pub fn counter(&mut self, tally: Tally, name: &str) -> Counter {
        *self.counters.entry(hash_of(tally, name)).or_insert_with(|| {
            self.free.pop().unwrap_or_else(|| {
                self.counts.push(0);
                Counter(self.counts.len() as u32 - 1)
            })
        })
    }

    /// Frees the counters that stand at zero. Those that anyone still holds must be in `held`.
    pub fn forget_unused(&mut self, held: impl Iterator<Item = Counter>) {
        let mut is_used = Vec::from_iter(self.counts.iter().map(|count| *count > 0));
        held.for_each(|it| is_used[it.0 as usize] = true);
        self.free.extend(self.counters.extract_if(|_, it| !is_used[it.0 as usize]).map(|(_, it)| it));
    }

    pub fn read(&self, counter: Counter) -> u32 {
        self.counts[counter.0 as usize]
    }

    pub fn find(&self, tally: Tally, name: &str) -> Option<Counter> {
        self.counters.get(&hash_of(tally, name)).copied()
    }

    pub fn count(&self, tally: Tally, name: &str) -> u32 {
        self.find(tally, name).map_or(0, |counter| self.read(counter))
    }

    fn add(&mut self, tally: Tally, name: &str) {
        let Counter(index) = self.counter(tally, name);
        self.counts[index as usize] += 1;
    }

    pub fn note_visit(&mut self, page: &Observation) {
        self.routes.learn(page);
        self.add(Tally::Address, &visit_key(page, page.url(), &self.routes));
        self.add(Tally::Visit, &self.route_of(page));
    }

    /// The route that a page is counted under, which is finer or coarser than its own where the run has learned so.
    pub fn route_of(&self, page: &Observation) -> String {
        route_of_page(page, &self.routes)
    }

    /// Whether a control's row, its form or else its page has a mark of one of the run's records.
    pub fn is_about_our_record(&self, page: &Observation, control: NodeId) -> bool {
        let records = self.records.read();
        if records.all().is_empty() {
            return false;
        }
        let has_a_mark = |text: &str| records.ownership.has_mark(text);
        let is_in_a_marked_form = || {
            let fields = page.form_of(control).filter(|form| form.submit == Some(control)).map(|form| &form.fields);
            fields.into_iter().flatten().any(|id| page.node(*id).value.as_deref().is_some_and(has_a_mark))
        };
        page.item_of(control).is_some_and(|row| has_a_mark(&page.text(row, 300)))
            || has_a_mark(&page.node(control).name)
            || (matches!(page.region(control), "main" | "" | "dialog")
                && (has_a_mark(page.heading()) || has_a_mark(&page.snapshot.title)))
            || is_in_a_marked_form()
    }

    /// For a probe that was attempted, whether or not it became a step.
    pub fn note_attempt(&mut self, keys: &Keys) {
        keys.used_by_an_attempt().for_each(|(tally, name)| self.add(tally, name));
    }

    /// Takes back an attempt that came to nothing, once for each probe. Says whether it did.
    pub fn forgive(&mut self, keys: &Keys) -> bool {
        if self.count(Tally::Forgiven, &keys.key) > 0 {
            return false;
        }
        self.add(Tally::Forgiven, &keys.key);
        self.take_back(keys);
        true
    }

    /// Undoes `note_attempt`.
    pub fn take_back(&mut self, keys: &Keys) {
        for (tally, name) in keys.used_by_an_attempt() {
            let Counter(index) = self.counter(tally, name);
            self.counts[index as usize] -= 1;
        }
    }

    pub fn note_step(&mut self, keys: &Keys, trail: &Trail) {
        self.steps += 1;
        self.effort.note_step(trail);
        self.add(Tally::Role, &trail.first().identity.to_string());

        // A button that was clicked in passing is not worth a step of its own.
        for (page, action) in trail.pages.iter().zip(trail.actions()).filter(|_| !trail.is_long) {
            self.add(Tally::Tried, &input(page, [action.clone()]));
        }
        let page = trail.first();
        let has_an_id = trail
            .actions()
            .next()
            .and_then(|it| it.target.as_ref()?.description())
            .is_some_and(|it| it.hint.starts_with("id="));
        let stayed_put = trail.results().iter().all(|it| it.url() == page.url() && it.snapshot.requests.is_empty());
        let idle = (has_an_id && stayed_put).then_some((Tally::IdleTwin, keys.twin.as_str()));
        let route = self.route_of(page);
        let on_route = keys.twin_on(&route);
        let quiet =
            [&keys.twin, &on_route].into_iter().filter(|_| stayed_put).map(|it| (Tally::QuietTwin, it.as_str()));
        let of_the_api = page.snapshot.operation.as_ref().map(|_| (Tally::Api, ""));
        let counted = [
            (Tally::Lens, trail.lens.as_str()),
            (Tally::State, page.state()),
            (Tally::Route, &route),
            (Tally::Section, section_of(&route)),
            (Tally::Twin, &keys.twin),
        ];
        counted.into_iter().chain(idle).chain(quiet).chain(of_the_api).for_each(|(tally, name)| self.add(tally, name));
    }
}
