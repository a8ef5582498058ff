//! Between the host's types and the WIT's. Whatever comes from a guest is checked here.

use super::OracleInfo;
use super::bindings::{lens, oracle, types};
use crate::model::action::Verb;
use crate::model::call::Call;
use crate::model::http::{Conformance, Request, Violation};
use crate::model::lexicon::Lexicon;
use crate::model::mark::without_marks;
use crate::model::operation::{Operation, Parameter};
use crate::model::page::{Form, Group, Line, NodeId, Observation, PageEvent, States, digest, route_of};
use crate::model::probe::{Expectation, MOST_ACTIONS, Move, Next, Probe, Trail, Turn};
use crate::model::verdict::{Judgement, Table, Verdict};
use std::time::Duration;
use strum::VariantNames;

const LONGEST_SENTENCE: usize = 1000;
const MOST_VERDICTS: usize = 200;
const MOST_COPIES: usize = 5;
const LONGEST_PATIENCE: Duration = Duration::from_secs(60);

pub fn element(page: &Observation, id: NodeId) -> types::Element {
    let node = page.node(id);
    let [x, y, width, height] = node.rect;
    let (label, text) = page.wording(id).clone();
    types::Element {
        id: id as u32,
        parent: node.parent.map(|parent| parent as u32),
        end: page.subtree(id).end as u32,
        tag: node.tag.clone(),
        role: node.role.clone(),
        name: node.name.clone(),
        label,
        text,
        value: node.value.clone(),
        href: node.href.clone(),
        states: states(node.states),
        rect: types::Rect { x, y, width, height },
        attributes: node.attributes.clone(),
        topics: page.topics_of(id).iter().cloned().collect(),
        region: page.region(id).into(),
    }
}

pub fn elements(page: &Observation, ids: impl IntoIterator<Item = NodeId>) -> Vec<types::Element> {
    ids.into_iter().map(|id| element(page, id)).collect()
}

pub fn states(states: States) -> types::States {
    use types::States as Wit;
    let in_bit_order = [
        Wit::VISIBLE,
        Wit::CONTROL,
        Wit::FIELD,
        Wit::DISABLED,
        Wit::READ_ONLY,
        Wit::REQUIRED,
        Wit::CHECKED,
        Wit::SELECTED,
        Wit::EXPANDED,
        Wit::FOCUSED,
        Wit::INVALID,
        Wit::COVERED,
        Wit::ON_HOVER,
        Wit::DOUBLE_CLICK,
        Wit::VOLATILE,
        Wit::BROKEN,
    ];
    let set = in_bit_order.into_iter().enumerate().filter(|(bit, _)| states.bits() & (1 << bit) != 0);
    set.fold(Wit::empty(), |all, (_, flag)| all | flag)
}

pub fn line(line: Line) -> types::TextLine {
    types::TextLine { element: line.node as u32, text: line.text, struck_out: line.struck_out }
}

pub fn form(page: &Observation, form: &Form) -> types::Form {
    let fields = elements(page, form.fields.iter().copied());
    types::Form { container: form.container as u32, fields, submit: form.submit.map(|id| element(page, id)) }
}

pub fn group(group: &Group) -> types::Group {
    types::Group { container: group.container as u32, members: group.members.iter().map(|id| *id as u32).collect() }
}

pub fn request(request: &Request) -> types::Request {
    types::Request {
        method: request.method.clone(),
        url: request.url.clone(),
        route: route_of(&request.url),
        kind: request.kind.clone(),
        first_party: request.own,
        status: request.status,
        failure: request.failure.clone(),
        blocked: request.blocked,
        request_headers: request.request_headers.clone(),
        response_headers: request.response_headers.clone(),
    }
}

pub fn event(PageEvent { kind, text, source }: PageEvent) -> types::Event {
    types::Event { kind, text, source }
}

pub fn operation(operation: &Operation, lexicon: &Lexicon) -> types::Operation {
    let parameter = |it: &Parameter| types::Parameter {
        name: it.name.clone(),
        place: it.place.to_string(),
        required: it.required,
        schema: it.schema.to_string(),
        value: it.value.as_ref().map(ToString::to_string),
    };
    types::Operation {
        method: operation.method.clone(),
        route: operation.route.clone(),
        source: operation.source.to_string(),
        topics: operation.route.split('/').flat_map(|segment| lexicon.concepts(segment)).collect(),
        secured: operation.secured,
        url: operation.url.clone(),
        guessed: operation.guessed,
        body: operation.body.as_ref().map(ToString::to_string),
        parameters: operation.parameters.iter().map(parameter).collect(),
        proven: operation.proven,
    }
}

pub fn violations(conformance: Option<Conformance>) -> Option<Vec<types::Violation>> {
    let Conformance::Checked(found) = conformance? else { return None };
    Some(found.into_iter().map(|Violation { path, kind, message }| types::Violation { path, kind, message }).collect())
}

pub fn action(Turn { action, target }: &Turn) -> types::Action {
    let (value, extra) = match &action.request {
        Some(call) => (format!("{} {}", call.method, call.url), vec![("as".into(), call.sender.to_string())]),
        None => (action.value.clone(), Vec::new()),
    };
    types::Action { kind: action.verb.to_string(), target: target.map(|id| id as u32), value, extra }
}

pub fn expectation(trail: &Trail, expectation: &Expectation) -> types::Expectation {
    let Expectation { kind, description, since, at, target, value, extra } = expectation.clone();
    let target = target.and_then(|locator| trail.pages.get(since)?.find(&locator)).map(|id| id as u32);
    types::Expectation { kind, description, since: since as u32, at: at.map(|at| at as u32), target, value, extra }
}

fn sentence(text: String) -> String {
    text.chars().take(LONGEST_SENTENCE).collect()
}

fn cited(page: &Observation, id: u32) -> Result<NodeId, String> {
    Some(id as NodeId)
        .filter(|id| page.has(*id))
        .ok_or_else(|| format!("it cited element {id}, which is not on the page"))
}

fn fraction(value: f32) -> f64 {
    if value.is_nan() { 0.0 } else { (f64::from(value.clamp(0.0, 1.0)) * 100.0).round() / 100.0 }
}

fn moves(page: &Observation, actions: Vec<types::Action>) -> Result<Vec<Move>, String> {
    if actions.len() > MOST_ACTIONS {
        return Err(format!("it asked for {} actions in one probe; the limit is {MOST_ACTIONS}", actions.len()));
    }
    let convert = |types::Action { kind, target, value, extra }| {
        let verb: Verb = kind
            .parse()
            .map_err(|_| format!("it asked for the action \"{kind}\"; known are {}", Verb::VARIANTS.join(", ")))?;
        if verb.needs_target() && target.is_none() {
            return Err(format!("it asked to {verb} with no target"));
        }
        if verb == Verb::Request {
            return Ok(Move { request: Some(call(page, &value, extra)?), ..Move::new(verb, None, "") });
        }
        if verb == Verb::Drag {
            let to = value.parse().map_err(|_| format!("it asked to drag to \"{value:.40}\"; give an element's id"))?;
            let target = target.map(|id| cited(page, id)).transpose()?;
            return Ok(Move { to: Some(cited(page, to)?), ..Move::new(verb, target, "") });
        }
        let value = resolved(page, &value).filter(|_| verb.opens_a_url()).unwrap_or(value);
        Ok(Move::new(verb, target.map(|id| cited(page, id)).transpose()?, value))
    };
    actions.into_iter().map(convert).collect()
}

fn resolved(page: &Observation, address: &str) -> Option<String> {
    let url = url::Url::parse(page.url()).and_then(|base| base.join(address)).ok()?;
    Some(url.as_str().replace("%7Bcreated%7D", "{created}"))
}

fn call(page: &Observation, line: &str, extra: types::Pairs) -> Result<Call, String> {
    let malformed = || format!("it asked for the request \"{line:.200}\"; write METHOD URL");
    let (method, address) =
        line.split_once(' ').filter(|(it, _)| crate::model::http::METHODS.contains(it)).ok_or_else(malformed)?;
    let mut call = Call::new(method, resolved(page, address).ok_or_else(malformed)?, page.identity);
    for (key, value) in extra {
        match key.as_str() {
            "as" => call.sender = value.parse()?,
            "body" => call.body = Some(value),
            "times" => call.times = value.parse().ok().map(|times: usize| times.clamp(1, MOST_COPIES)),
            "held" => call.held.get_or_insert_default().sign = value,
            _ if let Some(name) = key.strip_prefix("field:") => {
                call.held.get_or_insert_default().fields.insert(name.into(), value);
            }
            _ => call.headers.extend(key.strip_prefix("header:").map(|name| (name.to_lowercase(), value))),
        }
    }
    // These would make the server take it for another request than the one that the guard saw.
    match call.headers.keys().find(|name| *name == "host" || name.contains("override") || name.contains("-url")) {
        Some(name) => Err(format!("it set the header {name}, which plugins may not")),
        None => Ok(call),
    }
}

pub fn extra<'a>(pairs: &'a [(String, String)], key: &str) -> Option<&'a str> {
    pairs.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
}

fn claim(
    types::Expectation { kind, description, since, at, target, value, extra }: types::Expectation,
) -> Expectation<NodeId> {
    let (since, at, target) = (since as usize, at.map(|at| at as usize), target.map(|id| id as NodeId));
    Expectation { kind, description: sentence(description), since, at, target, value, extra }
}

pub fn probe(lens: &str, page: &Observation, probe: lens::Probe) -> Result<Probe, String> {
    if probe.cites.is_empty() || probe.reason.trim().is_empty() {
        return Err(format!("its probe \"{}\" gives no reason or cites nothing on the page", sentence(probe.summary)));
    }
    if probe.actions.is_empty() && probe.follow_up.is_none() {
        return Err(format!("its probe \"{}\" has no action", sentence(probe.summary)));
    }
    Ok(Probe {
        is_long: extra(&probe.extra, "long").is_some(),
        once_as: extra(&probe.extra, "once-as").map(|it| sentence(it.into())),
        lens: lens.into(),
        summary: sentence(probe.summary),
        reason: sentence(probe.reason),
        cites: probe.cites.into_iter().take(20).map(|id| cited(page, id)).collect::<Result<_, _>>()?,
        variant: sentence(probe.variant_name),
        once_per: probe
            .once_per
            .parse()
            .map_err(|_| format!("once-per is \"{}\", not app, route, page or state", probe.once_per))?,
        intent: probe.intent,
        priority: fraction(probe.priority),
        topics: probe.topics,
        moves: moves(page, probe.actions)?,
        claims: probe.expectations.into_iter().map(claim).collect(),
        follow_up: probe.follow_up,
    })
}

pub fn next(page: &Observation, next: lens::Next) -> Result<Next, String> {
    Ok(match next {
        lens::Next::Act(actions) if actions.is_empty() => return Err("it asked to go on with no action".into()),
        lens::Next::Act(actions) => Next::Act(moves(page, actions)?),
        lens::Next::Done(expectations) => Next::Done(expectations.into_iter().map(claim).collect()),
        lens::Next::GiveUp(reason) => Next::GiveUp(sentence(reason)),
    })
}

pub fn judgement(info: &OracleInfo, judgement: oracle::Judgement) -> Result<Judgement, String> {
    if judgement.verdicts.len() > MOST_VERDICTS {
        return Err(format!(
            "it returned {} verdicts for one step; the limit is {MOST_VERDICTS}",
            judgement.verdicts.len()
        ));
    }
    let oracle = &info.id;
    let fingerprint = |text: &str| digest(&format!("{oracle} {}", without_marks(text)), 16);
    let rule_id =
        |verdict: &oracle::Verdict| match extra(&verdict.extra, "rule").map(|name| format!("{oracle}/{name:.64}")) {
            None => Ok(oracle.clone()),
            Some(id) if info.rules.iter().any(|rule| rule.id == id) => Ok(id),
            Some(id) => Err(format!("it named the rule `{id}`, which its `describe` does not list")),
        };
    let verdict = |verdict: oracle::Verdict| {
        Ok(Verdict {
            oracle: oracle.clone(),
            rule_id: rule_id(&verdict)?,
            cause: extra(&verdict.extra, "cause").and_then(|it| it.parse().ok()),
            symptom: extra(&verdict.extra, "symptom")
                .and_then(|it| it.split_once(' '))
                .map(|(kind, value)| (kind.into(), value.into())),
            earlier_page: extra(&verdict.extra, "earlier-page").and_then(|it| it.parse().ok()),
            is_despite_the_bounds: extra(&verdict.extra, "despite-the-bounds").is_some(),
            is_in_plain_sight: extra(&verdict.extra, "plain-sight").is_some(),
            patience: extra(&verdict.extra, "patience")
                .and_then(|it| humantime::parse_duration(it).ok())
                .unwrap_or_default()
                .min(LONGEST_PATIENCE),
            fingerprint: fingerprint(&verdict.fingerprint),
            title: sentence(verdict.title),
            rule: sentence(verdict.rule),
            expected: sentence(verdict.expected),
            actual: sentence(verdict.actual),
            evidence: verdict.evidence.into_iter().take(20).map(sentence).collect(),
            strength: fraction(verdict.strength),
            page: verdict.page.map(|index| index as usize),
            element: verdict.element.map(|id| id as NodeId),
        })
    };
    Ok(Judgement {
        checked: judgement.checked || !judgement.verdicts.is_empty(),
        verdicts: judgement.verdicts.into_iter().map(verdict).collect::<Result<_, String>>()?,
        notes: judgement.notes.into_iter().map(|note| (sentence(note.key), sentence(note.value))).collect(),
        tables: judgement
            .tables
            .into_iter()
            .map(|oracle::Table { title, header, rows }| Table { title, header, rows })
            .map(|table| table.with_references(|it| Table::reference_to(&fingerprint(it))))
            .collect(),
    })
}
