//! Tries the operations of an API as every role: on a record that each role makes, and those that need none.

use super::functions::compare_with_the_fullest;
use super::trial::{Address, Trial, Write};
use explore_sdk::{
    Call, Operation, Priority, Probe, Script, ScriptResult, Value, mark, mark_in, role_name, run, strangers_to,
};

pub const RECORD: &str = "api-record";
pub const FUNCTION: &str = "api-function";
const MOST_SIBLINGS: usize = 3;
const MOST_BELOW: usize = 4;
const STATES: &[&str] = &["complete", "toggle", "change-status", "publish", "cancel", "confirm"];

pub fn probes(operation: &Operation) -> Vec<Probe> {
    if operation.manages_sessions() || operation.route.contains('{') {
        return Vec::new();
    }
    if operation.is_read() {
        let probe =
            operation.probe(FUNCTION, "read as every role", "it may be meant for some roles only", Priority::VERY_HIGH);
        return Vec::from_iter(
            (run::statuses(&operation.url).len() < strangers_to("").len()).then(|| probe.long().provoking()),
        );
    }
    // What the pages call is tried through the pages, which know its tokens.
    let has_a_text = operation.body.as_deref().and_then(mark_in).is_some();
    let owners = strangers_to("anonymous")
        .into_iter()
        .filter(|_| operation.method == "POST" && operation.source != "observed" && has_a_text);
    let probe = |(rank, owner): (usize, String)| {
        let summary = format!("make a record as `{}`, and try it as every other role", role_name(&owner));
        let priority = if rank == 0 { Priority::HIGHEST } else { Priority::VERY_HIGH };
        operation
            .probe(&format!("{RECORD} {owner}"), &summary, "it may make a record of that role's own", priority)
            .long()
            .provoking()
    };
    owners.enumerate().map(probe).collect()
}

pub fn read_as_each_role(script: &mut Script) -> ScriptResult {
    let operation = script.operation()?;
    let (parent, last) = operation.route.trim_end_matches('/').rsplit_once('/').unwrap_or_default();
    let base = operation.url.split('?').next().unwrap_or_default().trim_end_matches('/').trim_end_matches(last);
    let endpoints = run::endpoints();
    let reads =
        endpoints.iter().filter(|it| it.method == "GET" && it.route != operation.route && !it.route.contains('{'));
    let siblings = reads.filter_map(|it| {
        run::operation_for("GET", &format!("{base}{}", it.route.strip_prefix(parent)?.strip_prefix('/')?))
    });
    let siblings = siblings.filter(|it| !it.manages_sessions()).take(MOST_SIBLINGS);
    let roles = strangers_to("");
    for it in [operation.clone()].into_iter().chain(siblings) {
        let pages = script.send_all(roles.iter().map(|role| it.normal().by(role)))?;
        compare_with_the_fullest(script, &pages);
    }
    Ok(())
}

pub fn follow_a_record(script: &mut Script, owner: &str) -> ScriptResult {
    let making = script.operation()?;
    let made = script.send(making.normal().by(owner))?;
    if matches!(made.status, 401 | 403) {
        return Ok(());
    }
    let id = made.created.as_ref().ok_or("no record could be made")?;
    let list = making.url.split('?').next().unwrap_or_default();
    let address = format!("{}/{id}", list.trim_end_matches('/'));
    let fields = fields_in(&made.sent);
    let marks: Vec<_> = fields.iter().filter_map(|(_, value)| mark_in(value.as_str()?)).collect();
    // A text that the record goes by would take its address with it when it is edited.
    let first = marks
        .iter()
        .find(|it| !id.contains(*it))
        .or(marks.first())
        .ok_or("the request had no text that could be followed")?;

    let own_route = run::endpoints().into_iter().map(|it| it.route).find(|it| {
        it.strip_prefix(making.route.trim_end_matches('/'))
            .is_some_and(|it| it.starts_with("/{") && it.matches('/').count() == 1)
    });
    let below: Vec<_> = run::endpoints()
        .iter()
        .filter_map(|it| {
            Some((&it.method, it.route.strip_prefix(own_route.as_deref()?).filter(|it| !it.contains('{'))?))
        })
        .filter_map(|(method, rest)| Some((run::operation_for(method, &format!("{address}{rest}"))?, rest.to_string())))
        .collect();
    let reading = |url: String, view| Address { call: Call::get(&url), url, view };
    let mut addresses = vec![reading(address.clone(), "page"), reading(list.into(), "list")];
    let parts = below.iter().filter(|(it, rest)| it.is_read() && !rest.is_empty()).take(MOST_BELOW);
    addresses.extend(parts.map(|(_, rest)| reading(format!("{address}{rest}"), "other")));
    addresses.extend(searches(&making, first).into_iter().map(|url| reading(url, "search")));
    let name = fields
        .iter()
        .filter_map(|(_, value)| value.as_str())
        .find(|it| it.contains(first) && it.len() > first.len() + 2);
    let mut trial = Trial::new(script, owner, Vec::from_iter(marks.iter().map(String::as_str).chain(name)).join("\n"));
    trial.read(addresses)?;
    let read_backs = trial.read_back(first);
    if read_backs.is_empty() {
        return Err("no request shows the record to its owner".into());
    }

    let rank = |(it, rest): &(Operation, String)| (it.method == "DELETE", rest.is_empty());
    let mut writes: Vec<_> =
        below.iter().filter(|(it, rest)| !it.is_read() && (it.method != "DELETE" || rest.is_empty())).collect();
    writes.sort_by_key(|it| rank(it));
    for (operation, rest) in writes.into_iter().rev().take(MOST_BELOW + 2).rev() {
        let url = format!("{address}{rest}");
        let (normal, childs) = (operation.normal().to(&url), operation.body.as_deref().and_then(mark_in));
        let edit = |sign: &str| normal.clone().body(made.sent.replace(first, sign));
        let child = |sign: &str| {
            normal
                .clone()
                .body(operation.body.clone().unwrap_or_default().replace(childs.as_deref().unwrap_or_default(), sign))
        };
        let (as_it_is, fresh) = (|_: &str| normal.clone(), mark(rest));
        let (name, call, mark): (_, &dyn Fn(&str) -> Call, &str) = match operation.method.as_str() {
            "DELETE" => ("delete", &as_it_is, ""),
            _ if rest.is_empty() => ("edit", &edit, first),
            "POST" if childs.is_some() => ("child", &child, &fresh),
            _ if operation.is_about_any(STATES) => ("state", &as_it_is, ""),
            _ => continue,
        };
        let has_a_list = name == "child" && run::operation_for("GET", &url).is_some();
        let read_backs = if has_a_list { vec![Call::get(&url)] } else { read_backs.clone() };
        trial
            .write(&Write { operation: name, call, mark, read_backs, control: String::new() }, &trial.everyone(&url))?;
    }
    Ok(())
}

fn fields_in(text: &str) -> Vec<(String, Value)> {
    text.parse::<Value>().ok().and_then(|it| it.as_object().cloned()).into_iter().flatten().collect()
}

/// The reads of the record's list, and those beside it, that take a text to look for or give a copy of it.
fn searches(making: &Operation, mark: &str) -> Vec<String> {
    let base = making.url.split('?').next().unwrap_or_default().trim_end_matches('/');
    let base = base.strip_suffix(making.route.trim_end_matches('/')).unwrap_or(base);
    let reads = run::endpoints().into_iter().filter(|it| it.method == "GET" && !it.route.contains('{'));
    let search = |operation: Operation| {
        let is_for_a_text = |name: &str| name == "q" || name == "query" || explore_sdk::mentions(name, "search");
        let is_near = operation.route.starts_with(&making.route) || operation.is_about_any(&["search"]);
        match operation.parameters.iter().find(|it| it.place == "query" && is_for_a_text(&it.name)) {
            Some(it) if is_near => Some(format!("{base}{}?{}={mark}", operation.route, it.name)),
            _ => (is_near && operation.route != making.route).then_some(operation.url),
        }
    };
    reads
        .filter_map(|it| run::operation_for("GET", &format!("{base}{}", it.route)))
        .filter_map(search)
        .take(MOST_BELOW)
        .collect()
}
