//! Differences in what the server answers: a status, who gets in, and the fields of JSON.

use super::{Difference, Kind, Pair};
use crate::model::http::Request;
use crate::model::page::{Observation, is_id, route_of};
use crate::model::role::Role;
use indexmap::IndexMap;
use serde_json::Value;
use std::collections::BTreeSet;

const DEEPEST: usize = 6;

/// The answers that both builds gave, by method and route.
fn answered<'t>(pair: &Pair<'t>) -> Vec<(String, &'t Request, &'t Request)> {
    let [base, head] = pair.after().map(|page: &'t Observation| {
        let matters = |it: &&Request| it.own && it.status.is_some() && (it.is_api() || it.kind == "document");
        let mut by_name = IndexMap::<_, Vec<_>>::new();
        for request in page.snapshot.requests.iter().filter(matters) {
            by_name.entry(format!("{} {}", request.method, route_of(&request.url))).or_default().push(request);
        }
        // Calls that are sent at once may be answered in any order.
        by_name.values_mut().for_each(|all| all.sort_by_key(|it| (status_of(it), &it.url)));
        by_name
    });
    let pairs = base.iter().filter_map(|(name, base)| Some((name, base, head.get(name)?)));
    let alike = pairs.filter(|(_, base, head)| base.len() == head.len());
    alike
        .flat_map(|(name, base, head)| base.iter().zip(head).map(|(base, head)| (name.clone(), *base, *head)))
        .collect()
}

/// A copy from the cache is the same answer.
fn status_of(request: &Request) -> u16 {
    request.status.map_or(0, |it| if it == 304 { 200 } else { it })
}

pub fn statuses(pair: &Pair) -> Vec<Difference> {
    let page = pair.after()[0];
    let differing = answered(pair)
        .into_iter()
        .filter(|(_, base, head)| status_of(base) != status_of(head) && !base.is_throttled() && !head.is_throttled());
    let difference = |(name, base, head): (String, &Request, &Request)| {
        let leads_to_a_login = |it: &Request| {
            it.response_header("location").is_some_and(|to| page.lexicon.concepts(to).contains("sign-in"))
        };
        let is_a_strangers = page.identity != pair.base.first().identity;
        let is_refusal = |it: &Request| {
            matches!(it.status, Some(401 | 403)) || leads_to_a_login(it) || (is_a_strangers && it.status == Some(404))
        };
        let lets_in = |it: &Request| it.succeeded() && !is_refusal(it);
        let (role, route, [was, is]) = (page.identity, route_of(&base.url), [base, head].map(Request::outcome));
        let mut difference = match (lets_in(base) && is_refusal(head), is_refusal(base) && lets_in(head)) {
            (false, false) => {
                let title = format!("{name} answers {is} instead of {was}");
                let difference = pair.difference(Kind::Status, &route, title, [&was, &is]);
                Difference { cause: format!("status {name}"), detail: is, ..difference }
            }
            (has_lost, _) => {
                let who = match role {
                    Role::Main => "The account that explores".into(),
                    Role::Anonymous => "A visitor".into(),
                    _ => format!("The role `{role}`"),
                };
                let title = format!("{who} has {} access to {name}", if has_lost { "lost" } else { "gained" });
                let difference = pair.difference(Kind::Access, &route, title, [&was, &is]);
                Difference { cause: format!("access {role} {name} {has_lost}"), ..difference }
            }
        };
        let is_another_result = base.succeeded() != head.succeeded() || difference.kind == Kind::Access;
        let is_built_on = base.kind == "document" || (base.changes_data() && (pair.is_on_a_page() || !is_a_strangers));
        (difference.place, difference.ends_the_step) = (head.url.clone(), is_another_result && is_built_on);
        difference
    };
    differing.map(difference).collect()
}

/// The types that stand at each path, as in `items[].price`. A null says nothing of its type.
#[derive(Default)]
struct Shape(IndexMap<String, BTreeSet<&'static str>>);

impl Shape {
    fn of(request: &Request) -> Option<Self> {
        let mut shape = Self::default();
        shape.add(String::new(), &request.response_json().filter(|_| request.succeeded())?, 0);
        Some(shape)
    }

    fn add(&mut self, path: String, value: &Value, depth: usize) {
        let name = match value {
            Value::Null => None,
            Value::Bool(_) => Some("a boolean"),
            Value::Number(_) => Some("a number"),
            Value::String(_) => Some("a string"),
            Value::Array(_) => Some("a list"),
            Value::Object(_) => Some("an object"),
        };
        self.0.entry(path.clone()).or_default().extend(name);
        match value {
            _ if depth == DEEPEST => {}
            Value::Array(items) => items.iter().for_each(|it| self.add(format!("{path}[]"), it, depth + 1)),
            // Keys that are ids are data.
            Value::Object(fields) => (fields.iter().filter(|(key, _)| !is_id(key) && !key.contains('.')))
                .for_each(|(key, it)| self.add(format!("{path}.{key}"), it, depth + 1)),
            _ => {}
        }
    }
}

pub fn fields(pair: &Pair) -> Vec<Difference> {
    let mut all = Vec::new();
    for (name, base_answer, answer) in answered(pair) {
        let Some((base, head)) = Shape::of(base_answer).zip(Shape::of(answer)) else { continue };
        let listed = |types: &BTreeSet<&str>| Vec::from_iter(types.iter().copied()).join(" or ");
        for (path, types) in &base.0 {
            let (parent, field) = path.rsplit_once('.').unwrap_or(("", "the answer"));
            let is_in_an_object = head.0.get(parent).is_some_and(|it| it.contains("an object"));
            let (what, now) = match head.0.get(path) {
                None if is_in_an_object && !path.ends_with("[]") => ("no longer has", "gone".into()),
                Some(now) if !now.is_empty() && !types.is_empty() && now.is_disjoint(types) => {
                    ("has another type for", listed(now))
                }
                _ => continue,
            };
            let was = if types.is_empty() { "null".into() } else { listed(types) };
            let siblings = head.0.keys().filter(|it| !base.0.contains_key(*it)).filter_map(|it| it.rsplit_once('.'));
            let news = Vec::from_iter(siblings.filter(|it| it.0 == parent && !it.1.ends_with("[]")).map(|it| it.1));
            let is = if news.is_empty() { now.clone() } else { format!("{now}; new beside it: {}", news.join(", ")) };
            let path = if path.is_empty() { field } else { path.trim_start_matches('.') };
            let difference = pair.difference(Kind::Field, field, format!("{name} {what} `{path}`"), [&was, &is]);
            all.push(Difference { cause: format!("field {field} {now}"), place: answer.url.clone(), ..difference });
        }
    }
    all
}
