//! What the run covered and what it did not, item by item.

use super::cuts::Cuts;
use super::frontier::{Frontier, MOST_WAITING};
use super::unfinished::Unfinished;
use crate::config::focus::Subject;
use crate::engine::plan::Plan;
use crate::findings::store::log::{Covered, Row};
use crate::findings::{Finding, OracleLine};
use crate::guard::Refusal;
use crate::knowledge::api::Endpoint;
use crate::knowledge::memory::{PathMemory, Tally};
use crate::model::http::Request;
use crate::model::operation::Source;
use crate::model::page::{Observation, address_of};
use crate::plugin::{Health, PluginKind, PluginSet};
use crate::transport::{Attempt, Failure};
use indexmap::{IndexMap, IndexSet};
use url::Url;

const MOST_EXAMPLES: usize = 5;

pub struct Coverage<'p> {
    plan: &'p Plan,
    /// For each scope entry, the largest share of it seen at once, and where.
    scope: Vec<(f64, String)>,
    /// The probes that the bounds kept back, by reason.
    refused: IndexMap<Refusal, IndexSet<String>>,
    /// The findings of earlier runs, and the charter's pages that did not open.
    noted: Vec<Row>,
    pub probes: Unfinished,
    pub cuts: Cuts,
}

/// The rest of the run's state, which the final rows are read from.
pub struct Tallies<'a> {
    pub plugin_set: &'a PluginSet,
    pub memory: &'a PathMemory,
    pub frontier: &'a Frontier<'a>,
    pub login_problem: Option<&'a str>,
    /// By name, each with the fix.
    pub roles_kept_out: Vec<(String, String)>,
    pub stopped_requests: IndexMap<String, Refusal>,
}

impl<'p> Coverage<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        Self {
            plan,
            scope: vec![(0.0, String::new()); plan.focus.scope.len()],
            refused: IndexMap::new(),
            noted: Vec::new(),
            probes: Unfinished::default(),
            cuts: Cuts::default(),
        }
    }

    /// Takes in a page and the act that led to it. What comes in place of a missing or refused page reaches nothing.
    pub fn note(&mut self, page: &Observation, act: &Subject, step: usize) {
        let is_refused = |it: &Request| {
            let is_the_page = it.kind == "document" && !it.is_write() && address_of(&it.url) == address_of(page.url());
            is_the_page && (matches!(it.status, Some(400..=499)) || it.is_unavailable())
        };
        if page.snapshot.requests.iter().any(is_refused) {
            return;
        }
        let subject = Subject::of_page(page);
        for (entry, best) in self.plan.focus.scope.iter().zip(&mut self.scope) {
            let share = entry.reached_by(&subject, act, &self.plan.lexicon);
            if share > best.0 {
                let when = if step == 0 { "at the start".into() } else { format!("in step {step}") };
                *best = (share, format!("{when}, at {}", address_of(page.url())));
            }
        }
    }

    pub fn note_refusal(&mut self, reason: Refusal, probe: &str) {
        self.refused.entry(reason).or_default().insert(probe.into());
    }

    pub fn note_unopened(&mut self, url: &Url, failure: &Failure) {
        self.noted.push(Row::new("page", address_of(url.as_str()), Covered::NotReached, failure));
    }

    pub fn note_changed_profile(&mut self, problem: &str) {
        self.noted.push(Row::new("probe", "put the profile back", Covered::Partial, problem));
    }

    pub fn note_not_revisited(&mut self, known: &Finding, limit: usize) {
        let detail = format!("only the {limit} gravest are looked at again");
        self.noted.push(Row::new("earlier-finding", &known.title, Covered::NotReached, detail));
    }

    /// `outcome` is the finding's id in this run if it still shows, or why its actions could not be repeated.
    pub fn note_known_finding(&mut self, known: &Finding, outcome: Attempt<Option<String>>) {
        let (status, detail) = match outcome {
            Ok(Some(id)) => (Covered::Done, format!("still shows, as {id}")),
            Ok(None) => (Covered::Done, "no longer shows".into()),
            Err(failure) => (Covered::NotReached, failure.to_string()),
        };
        self.noted.push(Row::new("earlier-finding", &known.title, status, detail));
    }

    pub fn has_reached(&self, scope_entry: usize) -> bool {
        self.scope[scope_entry].0 >= 1.0
    }

    pub fn has_reached_all(&self) -> bool {
        (0..self.scope.len()).all(|entry| self.has_reached(entry))
    }

    /// Every scope entry reached and every checkable oracle exercised, for a charter that has both.
    pub fn is_complete(&self, plugin_set: &PluginSet) -> bool {
        let statuses: Vec<_> =
            self.plan.criteria.oracle_lines.iter().map(|line| self.oracle_row(line, plugin_set).status).collect();
        !self.scope.is_empty()
            && self.has_reached_all()
            && statuses.contains(&Covered::Done)
            && statuses.iter().all(|status| matches!(status, Covered::Done | Covered::NotCheckable))
    }

    pub fn rows(&self, tallies: &Tallies) -> Vec<Row> {
        let plan = self.plan;
        let mut rows = self.scope_rows(tallies.login_problem);
        rows.extend(plan.criteria.oracle_lines.iter().map(|line| self.oracle_row(line, tallies.plugin_set)));
        let is_in_a_line = |id: &String| plan.criteria.oracle_lines.iter().any(|line| line.matched.contains(id));
        let failed = plan
            .criteria
            .oracles
            .keys()
            .filter(|id| !is_in_a_line(id) && !tallies.plugin_set.health(PluginKind::Oracle, id).faults.is_empty());
        rows.extend(failed.map(|id| {
            self.oracle_row(&OracleLine { text: id.clone(), matched: vec![id.clone()] }, tallies.plugin_set)
        }));
        rows.extend(plan.lenses.iter().map(|id| lens_row(id, tallies, &self.probes)));
        rows.extend(
            plan.banned_lenses
                .iter()
                .map(|(id, rule)| Row::new("lens", id, Covered::Blocked, format!("out of bounds ({rule})"))),
        );
        let compares = |id: &String| plan.catalog.lenses[id].info.keywords.iter().any(|it| it == "access-control");
        for (role, problem) in tallies.roles_kept_out.iter().filter(|_| plan.lenses.iter().any(compares)) {
            rows.push(Row::new(
                "identity",
                role,
                Covered::Blocked,
                format!("nothing was tried as this user: {problem}"),
            ));
        }
        let of_every_role = plan.catalog.lenses.values().map(|it| &it.info).find(|it| it.for_every_role);
        if let Some(lens) = of_every_role.filter(|_| plan.usernames.len() > 1 && !plan.needs_every_role()) {
            let detail = format!("only some were tried; `--{} {}` tries them all", lens.kind, lens.id);
            rows.push(Row::new("identity", "each user's access to the others' records", Covered::Partial, detail));
        }
        rows.extend(self.noted.iter().cloned());
        rows.extend(tallies.frontier.has_let_some_go().then(|| {
            let detail = format!("a run keeps {MOST_WAITING}, and takes up the rest only if it sees them again");
            Row::new("probe", "the least promising probes", Covered::NotReached, detail)
        }));

        let by_hand = |kind, text, detail| Row::new(kind, text, Covered::NotCheckable, detail);
        rows.extend(
            plan.charter
                .coverage_rules
                .iter()
                .map(|rule| by_hand("coverage-rule", rule, "prose; check it against the steps")),
        );
        let unenforced = plan.bounds.prohibitions.iter().filter(|it| !it.enforced);
        rows.extend(
            unenforced.map(|it| by_hand("bound", &it.text, "not understood, so not enforced; write it as a rule")),
        );
        rows.extend(self.refused.iter().map(|(reason, probes)| {
            let examples: Vec<_> = probes.iter().take(MOST_EXAMPLES).map(String::as_str).collect();
            Row::new(
                "bound",
                reason,
                Covered::Blocked,
                format!("{} probe(s) not tried: {}", probes.len(), examples.join("; ")),
            )
        }));
        rows.extend(
            tallies
                .stopped_requests
                .iter()
                .map(|(request, reason)| Row::new("request", request, Covered::Blocked, reason)),
        );
        rows.extend(self.cuts.rows());
        rows.extend(super::forms::rows(&tallies.plugin_set.knowledge.read().forms));
        rows.extend(endpoint_rows(tallies.plugin_set, &self.refused));
        rows.extend(self.lost_rows(tallies));
        rows.extend(self.probes.rows());
        rows
    }

    /// One for each place that had probes which it did not offer again.
    fn lost_rows(&self, tallies: &Tallies) -> impl Iterator<Item = Row> + use<> {
        let endpoints = &tallies.plugin_set.knowledge.read().endpoints;
        let mut counts: IndexMap<String, usize> = IndexMap::new();
        for place in self.plan.lenses.iter().flat_map(|id| tallies.frontier.lost_for(tallies.memory, id)) {
            let name =
                place.endpoint.map_or_else(|| address_of(&place.way.last.url), |it| endpoints.all[it].to_string());
            *counts.entry(name).or_default() += 1;
        }
        counts.into_iter().map(|(name, count)| {
            let detail = format!("the run could not get back to {count} of them");
            Row::new("probe", format!("the probes at {name}"), Covered::NotReached, detail)
        })
    }

    fn scope_rows(&self, login_problem: Option<&str>) -> Vec<Row> {
        let entries = self.plan.focus.scope.iter().zip(&self.scope);
        let rows = entries.map(|(entry, (share, place))| {
            let terms = entry.reading().join(", ");
            let (status, detail) = match login_problem {
                _ if *share >= 1.0 => (Covered::Done, format!("reached {place}")),
                _ if !entry.is_checkable() => {
                    (Covered::NotCheckable, "no word of it is specific enough to look for".into())
                }
                Some(login_problem) => (Covered::Blocked, format!("not reached, and {login_problem}")),
                None if *share > 0.0 => (Covered::Partial, format!("only part of {terms} was seen, {place}")),
                None if entry.concepts.is_empty() => {
                    (Covered::NotReached, format!("no page matched {terms}; `lexicon` can add the app's words for it"))
                }
                None => (Covered::NotReached, format!("no page or step was about {terms}")),
            };
            Row::new("scope", &entry.text, status, detail)
        });
        rows.collect()
    }

    fn oracle_row(&self, line: &OracleLine, plugin_set: &PluginSet) -> Row {
        let judge = |id: &String| match plugin_set.health(PluginKind::Oracle, id) {
            _ if !self.plan.criteria.runs(&self.plan.catalog.oracles[id]) => {
                (Covered::NotCheckable, format!("{id} is off in the policy"))
            }
            health if !health.faults.is_empty() => faulty(id, &health),
            Health { checks: 0, .. } => (Covered::NotReached, format!("{id} saw nothing that it could check")),
            Health { checks, .. } => (Covered::Done, format!("{id} checked {checks} step(s)")),
        };
        let (statuses, details): (Vec<_>, Vec<_>) = line.matched.iter().map(judge).unzip();
        match statuses.as_slice() {
            [] => Row::new("oracle", &line.text, Covered::NotCheckable, "no loaded oracle matches it"),
            [first, rest @ ..] => {
                let status = if rest.iter().all(|status| status == first) { *first } else { Covered::Partial };
                Row::new("oracle", &line.text, status, details.join("; "))
            }
        }
    }
}

/// A plugin that failed never counts as done.
fn faulty(id: &str, health: &Health) -> (Covered, String) {
    let last = health.faults.last().map_or("", String::as_str);
    match health.faults.len() {
        count if health.is_off() => (
            Covered::Blocked,
            format!("{id} was switched off after {count} faults, and missed the rest of the run: {last}"),
        ),
        count => (Covered::Partial, format!("{id} failed {count} time(s): {last}")),
    }
}

fn lens_row(id: &str, tallies: &Tallies, unfinished: &Unfinished) -> Row {
    let health = tallies.plugin_set.health(PluginKind::Lens, id);
    let (unfinished, in_vain) = unfinished.of_lens(id);
    let failed = unfinished + tallies.frontier.lost_for(tallies.memory, id).count();
    let steps = tallies.memory.count(Tally::Lens, id) as usize;
    let (status, detail) = match (steps, tallies.frontier.left_for(tallies.memory, id)) {
        _ if !health.faults.is_empty() => faulty(id, &health),
        (steps, left) if failed > 0 => (
            if steps > in_vain { Covered::Partial } else { Covered::NotReached },
            format!("{steps} step(s), {left} left; {failed} probe(s) came to nothing"),
        ),
        (steps, left) if tallies.frontier.has_let_go(tallies.memory, id) => (
            if steps > 0 { Covered::Partial } else { Covered::NotReached },
            format!("{steps} step(s), more than {left} left"),
        ),
        (0, 0) => (Covered::NotReached, "it found nothing to probe within the bounds".into()),
        (0, left) => (Covered::NotReached, format!("none of its {left} probe(s) was tried")),
        (steps, 0) => (Covered::Done, format!("{steps} step(s), none left")),
        (steps, left) => (Covered::Partial, format!("{steps} step(s), {left} left")),
    };
    Row::new("lens", id, status, detail)
}

fn endpoint_rows(plugin_set: &PluginSet, refused: &IndexMap<Refusal, IndexSet<String>>) -> Vec<Row> {
    let endpoints = &plugin_set.knowledge.read().endpoints;
    let row = |endpoint: &Endpoint| {
        let statuses = Vec::from_iter(endpoint.statuses.iter().map(u16::to_string)).join(", ");
        let name = endpoint.to_string();
        let refusal = refused.iter().find(|(_, probes)| probes.iter().any(|it| it.ends_with(&name)));
        let (status, detail) = match (endpoint.probes, refusal) {
            (1.., _) if statuses.is_empty() => (Covered::NotReached, "no request was answered".into()),
            _ if let Some(reason) = &endpoint.unchecked => {
                (Covered::Partial, format!("it answered {statuses}, which was not checked: {reason}"))
            }
            (1.., _) => (Covered::Done, format!("{} direct request(s), answered {statuses}", endpoint.probes)),
            _ if !statuses.is_empty() => {
                (Covered::Partial, format!("only the pages called it, and it answered {statuses}"))
            }
            (_, Some((reason, _))) => (Covered::Blocked, reason.to_string()),
            (_, None) => (Covered::NotReached, "no request was sent".into()),
        };
        Row::new("endpoint", name, status, format!("{detail} (source: {})", endpoint.source))
    };
    let is_from_traffic = endpoints.contract.is_none() && endpoints.all.iter().any(|it| it.source == Source::Observed);
    let caveat = "it was observed in the pages' traffic, so it is incomplete; `contract` gives the whole";
    let caveat = is_from_traffic.then(|| Row::new("endpoint", Row::ALL_ENDPOINTS, Covered::Partial, caveat));
    let unread = endpoints.contract.iter().flat_map(|it| it.unread());
    let unread =
        unread.map(|(file, why)| Row::new("contract", file, Covered::NotReached, format!("it was not read: {why}")));
    caveat.into_iter().chain(unread).chain(endpoints.all.iter().map(row)).collect()
}
