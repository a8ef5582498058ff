//! Which parts of an address are data and which name a view, as the app's links and pages show.
//!
//! Links that stand side by side and differ in one part make that part a candidate. The pages behind them decide.

mod address;
mod shape;
#[cfg(test)]
mod tests;

use crate::model::page::{NodeId, Observation, States, address_of, decoded, is_id, route_of, without_digits};
use address::{Address, hash};
use shape::Shape;
use std::collections::{HashMap, HashSet};

/// More values than this are data. Up to here each may be a page of its own, and is opened.
const LONGEST_MENU: usize = 12;
const MOST_VIEWS: usize = 25;
/// How many levels of pages that look alike are followed down.
const DEEPEST: usize = 3;
const MOST_COMPARED: usize = 8;
const MOST_ROWS_READ: usize = 200;
/// With more pages than this to compare new ones with, they are forgotten. What they have shown stays known.
const MOST_KEPT_TO_COMPARE: usize = 1000;

/// A segment in which the links of one list differ.
#[derive(Default)]
struct Segment {
    values: usize,
    /// What the list's own page shows, which the pages behind it may only repeat.
    layout: Shape,
    /// For each ending of the address, the first page that was opened, with the hash of its value.
    first: Vec<(Box<str>, u64, Shape)>,
    /// How many more pages looked like the first than did not.
    likeness: isize,
}

/// A parameter of one route's query.
#[derive(Default)]
struct Parameter {
    values: HashSet<String>,
    is_in_a_menu: bool,
    is_in_rows: bool,
    changes_the_page: bool,
}

impl Parameter {
    fn names_a_view(&self) -> bool {
        self.changes_the_page && !self.is_in_rows && self.values.len() <= MOST_VIEWS
    }
}

struct Visit {
    query: Vec<(String, String)>,
    heading: String,
    shape: Shape,
}

#[derive(Default)]
pub struct Routes {
    /// The position in `segments`, by an address up to and with a segment that a list had.
    listed: HashMap<u64, usize>,
    segments: Vec<Segment>,
    /// By route and key.
    parameters: HashMap<(String, String), Parameter>,
    visits: HashMap<String, Vec<Visit>>,
    /// The fragments that open something, as opposed to a place that is already on the page.
    view_fragments: HashSet<String>,
    /// For each path that was opened, its shape and how many of the levels above it looked the same.
    levels: HashMap<u64, (Shape, usize)>,
    /// An address keeps the route that it had when it was opened, so that its probes keep their names.
    opened: HashMap<u64, Box<str>>,
    read: HashSet<u64>,
}

impl Routes {
    pub fn learn(&mut self, page: &Observation) {
        if !self.read.insert(hash((page.url(), page.state()))) {
            return;
        }
        let shape = Shape::of(page);
        self.note_links(page, &shape);
        if let Some(address) = self.parse(page.url()).filter(|_| !self.opened.contains_key(&hash(page.url()))) {
            if self.visits.len().max(self.levels.len()) >= MOST_KEPT_TO_COMPARE {
                self.visits.clear();
                self.levels.clear();
            }
            self.compare_paths(&address, &shape);
            self.compare_queries(&address, page, &shape);
            self.note_level(&address, shape);
            self.opened.insert(hash(page.url()), self.template(&address, 0).into());
        }
    }

    /// With `{id}` for data, and with the parameters and the fragment that name a view.
    pub fn route_of(&self, url: &str) -> String {
        let learnt = || self.parse(url).map(|it| self.template(&it, 0));
        self.opened.get(&hash(url)).map(ToString::to_string).or_else(learnt).unwrap_or_else(|| route_of(url))
    }

    /// Equal for links of which a few stand for the rest.
    pub fn family_of(&self, url: &str) -> String {
        self.parse(url).map_or_else(|| route_of(url), |it| self.template(&it, LONGEST_MENU))
    }

    /// The fragment of an address with its `#`, if it names a view and `address_of` leaves it out.
    pub fn view_fragment<'u>(&self, url: &'u str) -> &'u str {
        let fragment = url.find('#').map_or("", |at| &url[at..]);
        if self.view_fragments.contains(fragment) && !address_of(url).contains('#') { fragment } else { "" }
    }

    /// Whether a link only leads further down into pages that all look the same.
    pub fn goes_ever_deeper(&self, url: &str) -> bool {
        let Some(address) = self.parse(url) else { return false };
        let repeats =
            |segment: &String| !is_id(segment) && address.segments.iter().filter(|it| *it == segment).count() > DEEPEST;
        let nests = address.query.iter().any(|(_, value)| {
            value.matches('=').count() + value.matches("%3D").count() > DEEPEST && value.contains("%25")
        });
        nests
            || address.segments.iter().any(repeats)
            || self.level_above(&address).is_some_and(|(_, alike)| *alike >= DEEPEST)
    }

    fn parse(&self, url: &str) -> Option<Address> {
        Address::parse(url, self.view_fragment(url))
    }

    /// The last segment stays as it is if its list has no more than `few` values.
    fn template(&self, address: &Address, few: usize) -> String {
        let mut route = self.path_template(address, few);
        let bare = self.path_template(address, 0);
        let is_a_view = |(key, value): &&(String, String)| {
            self.parameters
                .get(&(bare.clone(), key.clone()))
                .is_some_and(|it| it.names_a_view() && it.values.contains(value))
        };
        for (index, (key, value)) in address.query.iter().filter(is_a_view).enumerate() {
            route += &format!("{}{key}={value}", if index == 0 { '?' } else { '&' });
        }
        route
    }

    fn path_template(&self, address: &Address, few: usize) -> String {
        address.path_with(|at| {
            let is_data = |it: &Segment| it.likeness > 0 && (at + 1 < address.segments.len() || it.values > few);
            self.listed.get(&address.up_to(at)).is_some_and(|index| is_data(&self.segments[*index]))
        })
    }

    fn note_links(&mut self, page: &Observation, shape: &Shape) {
        let links: Vec<_> = page.controls(page.ids()).filter(|id| page.node(*id).href.is_some()).collect();
        let href = |id: NodeId| page.node(id).href.as_deref().unwrap_or_default();
        let document = page.url().split('#').next().unwrap_or_default();
        for fragment in links.iter().filter_map(|id| href(*id).strip_prefix(document)).filter(|it| it.starts_with('#'))
        {
            let name = decoded(&fragment[1..]);
            let is_the_place = |id: NodeId| ["id", "name"].iter().any(|it| page.node(id).attribute(it) == Some(&name));
            if !matches!(&*name, "" | "top" | "/")
                && !page.ids().any(|id| is_the_place(id) && page.node(id).is(States::VISIBLE))
            {
                self.view_fragments.insert(fragment.into());
            }
        }
        let own = self.parse(page.url()).map(|it| it.query).unwrap_or_default();
        let mut addresses = HashMap::new();
        for (id, address) in links.iter().filter_map(|id| Some((*id, self.parse(href(*id))?))).collect::<Vec<_>>() {
            let (route, place) = (self.path_template(&address, 0), place_of(page, id));
            for (key, value) in address.query.iter().filter(|pair| !own.contains(pair)) {
                let parameter = self.parameters.entry((route.clone(), key.clone())).or_default();
                parameter.values.extend((parameter.values.len() <= MOST_VIEWS).then(|| value.clone()));
                parameter.is_in_a_menu |= place == Place::Menu;
            }
            addresses.insert(id, address);
        }
        for group in page.groups().iter().filter(|it| it.members.len() > 1) {
            let links_of =
                |member: &NodeId| Vec::from_iter(page.subtree(*member).filter(|id| addresses.contains_key(id)));
            let rows: Vec<_> = group.members.iter().take(MOST_ROWS_READ).map(links_of).collect();
            for (one, other) in rows.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1])) {
                let place = place_of(page, *one);
                if place != Place::Menu {
                    self.note_siblings([&addresses[one], &addresses[other]], place, shape);
                }
            }
        }
    }

    fn note_siblings(&mut self, pair: [&Address; 2], place: Place, layout: &Shape) {
        let differing = pair[0].differences(pair[1]);
        for at in differing.iter().copied().filter(|_| differing.len() <= 2) {
            let known = pair.iter().find_map(|it| self.listed.get(&it.up_to(at)).copied());
            let index = known.unwrap_or_else(|| {
                self.segments.push(Segment { layout: layout.clone(), ..Segment::default() });
                self.segments.len() - 1
            });
            let added = pair.iter().filter(|it| self.listed.insert(it.up_to(at), index).is_none()).count();
            self.segments[index].values += added;
        }
        if differing.is_empty() && place == Place::Row {
            let route = self.path_template(pair[0], 0);
            let keys = pair[0]
                .query
                .iter()
                .filter(|it| !pair[1].query.contains(it) && pair[1].query.iter().any(|other| other.0 == it.0));
            keys.for_each(|(key, _)| {
                self.parameters.entry((route.clone(), key.clone())).or_default().is_in_rows = true
            });
        }
    }

    fn compare_paths(&mut self, address: &Address, shape: &Shape) {
        for at in 0..address.segments.len() {
            let Some(segment) = self.listed.get(&address.up_to(at)).map(|index| &mut self.segments[*index]) else {
                continue;
            };
            let (own, value) = (shape.without(&segment.layout), hash(&address.segments[..=at]));
            let ending = address.segments[at + 1..].join("/");
            match segment.first.iter().find(|it| *it.0 == ending) {
                Some((_, first, theirs)) if *first != value => {
                    segment.likeness += if own.is_like(theirs) { 1 } else { -1 }
                }
                None if segment.first.len() < MOST_COMPARED => {
                    segment.first.reserve_exact(1);
                    segment.first.push((ending.into(), value, own));
                }
                _ => {}
            }
        }
    }

    fn compare_queries(&mut self, address: &Address, page: &Observation, shape: &Shape) {
        let route = self.path_template(address, 0);
        let heading = without_digits(&format!("{} {}", page.heading(), page.snapshot.title));
        let visits = self.visits.entry(route.clone()).or_default();
        for earlier in visits.iter() {
            let only_in = |one: &[(String, String)], other: &[_]| {
                Vec::from_iter(one.iter().filter(|it| !other.contains(*it)).map(|it| it.0.clone()))
            };
            let keys: HashSet<_> = [only_in(&address.query, &earlier.query), only_in(&earlier.query, &address.query)]
                .concat()
                .into_iter()
                .collect();
            for key in &keys {
                let Some(parameter) = self.parameters.get_mut(&(route.clone(), key.clone())) else { continue };
                let is_another_page =
                    shape.has_other_fields(&earlier.shape) || (parameter.is_in_a_menu && heading != earlier.heading);
                parameter.changes_the_page |= is_another_page && keys.len() == 1;
            }
        }
        if visits.len() == MOST_COMPARED {
            visits.remove(1);
        }
        visits.push(Visit { query: address.query.clone(), heading, shape: shape.clone() });
    }

    fn note_level(&mut self, address: &Address, shape: Shape) {
        let alike = self.level_above(address).filter(|(above, _)| *above == shape).map_or(0, |(_, alike)| alike + 1);
        self.levels.insert(address.up_to(address.segments.len().saturating_sub(1)), (shape, alike));
    }

    /// The nearest page that was opened, and whose path this one goes on from.
    fn level_above(&self, address: &Address) -> Option<&(Shape, usize)> {
        (0..address.segments.len().saturating_sub(1)).rev().take(2).find_map(|at| self.levels.get(&address.up_to(at)))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// Among the app's navigation, or in a line of tabs.
    Menu,
    /// Alone in an entry of a list, which may be a menu or an index.
    List,
    Row,
}

fn place_of(page: &Observation, link: NodeId) -> Place {
    let is_a_menu =
        |id: NodeId| matches!(page.node(id).role.as_str(), "tablist" | "menu" | "toolbar" | "complementary");
    let is_beside = |item: NodeId| {
        let siblings = page.node(item).parent.into_iter().flat_map(|parent| page.children(parent));
        siblings.take(3).any(|it| {
            it != item
                && page.node(it).rect[1] == page.node(item).rect[1]
                && page.node(it).rect[0] != page.node(item).rect[0]
        })
    };
    match page.item_of(link) {
        _ if matches!(page.region(link), "navigation" | "banner") || page.lineage(link).any(is_a_menu) => Place::Menu,
        Some(item) if page.text(item, 100) != page.text(link, 100) || page.lines(Some(item)).len() > 1 => Place::Row,
        item if is_beside(item.unwrap_or(link)) => Place::Menu,
        _ => Place::List,
    }
}
