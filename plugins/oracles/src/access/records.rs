//! Access control as the API's answers show it.

use super::{is_a_dealing, is_a_detail, is_open_to_all, is_unguessable, leak, page_after, stranger};
use crate::api::verdict_on;
use explore_sdk::{Answer, Expectation, Fact, Page, Step, Value, Verdict, gist, run, topics};

const OWNER_KEYS: &[&str] = &["userid", "ownerid", "customerid", "accountid", "owner", "user", "customer"];

pub fn given(step: &Step, owners: &Page, strangers: &Page) -> Option<Verdict> {
    let ours = owners.answer().filter(Answer::is_accepted)?;
    let has_it = |page: &Page| page.answer().is_some_and(|it| it.is_ok() && holds_all_of(it.content(), ours.content()));
    let theirs = strangers.answer().filter(|_| has_it(strangers))?;
    let (what, strength) = private_matter(&theirs).or_else(|| {
        is_declared_closed(&theirs).then(|| ("what the contract keeps for those who sign in".into(), 0.45))
    })?;
    let strength = match theirs.identity.as_str() {
        "anonymous" if is_unguessable(&theirs.request.url) && !is_declared_closed(&theirs) => 0.45,
        // An app that has no accounts at all keeps nothing from anyone.
        "anonymous" if ours.identity == "anonymous" && !is_declared_closed(&theirs) => strength.min(0.55),
        "anonymous" => strength,
        _ if is_open_to_all(step, has_it) || strength < 0.5 || is_listed(step, strangers, &theirs) => return None,
        // A team may share its records.
        _ if ours.content().is_array() || ours.content()["private"] == true => 0.45,
        _ if is_a_dealing(&ours.request.route) || is_our_profile(&ours) => strength,
        _ => 0.55,
    };
    let actual = format!("`{}` got {what}", theirs.identity);
    let verdict =
        leak(stranger(&theirs.identity), &theirs.name(), actual).evidence(ours.summary()).evidence(theirs.summary());
    Some(
        if strength < 0.5 {
            verdict.fingerprint(format!("{} reads what may be private", theirs.identity))
        } else {
            verdict
        }
        .strength(strength),
    )
}

pub fn foreign(step: &Step, ours: &Page, page: &Page) -> Option<Verdict> {
    let (ours, theirs) = (ours.answer()?, page.answer()?);
    let (what, strength) = private_matter(&theirs)?;
    let has_another_owner = match owner_of(&ours).zip(owner_of(&theirs)) {
        _ if is_our_profile(&ours) => {
            !is_our_profile(&theirs) && !gist(&ours.content()["role"].to_string()).contains("admin")
        }
        Some((our_owner, their_owner)) => our_owner != their_owner,
        None => page_after(step, page).is_some_and(|list| lists(list, &ours)),
    };
    let verdict = leak(stranger("other"), &theirs.name(), format!("we got {what} of someone else"));
    let verdict = verdict.evidence(ours.summary()).evidence(theirs.summary()).strength(strength);
    (has_another_owner && !is_listed(step, page, &theirs)).then_some(verdict)
}

pub fn changed(step: &Step, earlier: &Page, later: &Page) -> Option<Verdict> {
    let (before, after) = (earlier.answer().filter(Answer::is_ok)?, later.answer()?);
    let write = step.turn_to(later)?.before.answer()?;
    let is_gone = matches!(after.status, 404 | 410);
    let is_theirs =
        |fact: &Fact| fact.value.len() > 3 && write.sent.contains(&fact.value) && !before.text.contains(&fact.value);
    let is_secured = write.operation().is_some_and(|it| it.secured);
    let strength = match write.identity.as_str() {
        _ if !is_gone && !after.facts().iter().any(is_theirs) => return None,
        "anonymous" if is_secured || owner_of(&before).is_some() => 0.9,
        _ if owner_of(&before).is_some() => 0.75,
        _ => 0.55,
    };
    let did = if is_gone { "delete" } else { "change" };
    let title = format!("{} can {did} a record that is not theirs: {}", stranger(&write.identity), write.name());
    let verdict = verdict_on(
        &write,
        "only its owner changes a record",
        title,
        "a refusal",
        format!("the owner then got {:.200}", after.text),
    );
    Some(verdict.evidence(before.summary()).evidence(after.summary()).strength(strength))
}

pub fn still_open(claim: &Expectation, alive: &Page, later: &Page) -> Option<Verdict> {
    let (first, answer) = (alive.answer()?, later.answer()?);
    let is_forged = answer.identity == "anonymous";
    let title = format!(
        "A token {} opens {}",
        if is_forged { "that was never issued" } else { "of a session that has ended" },
        answer.name()
    );
    let verdict =
        verdict_on(&answer, &claim.description, title, "401", format!("{}, with the same data", answer.status));
    let verdict = verdict.fingerprint(&claim.description).strength(if is_forged { 0.9 } else { 0.7 });
    (answer.is_ok() && holds_all_of(answer.content(), first.content())).then_some(verdict)
}

pub fn field_taken(claim: &Expectation, page: &Page) -> Option<Verdict> {
    let (answer, key) = (page.answer().filter(Answer::is_ok)?, claim.value.as_str());
    let sent = serde_json::from_str::<Value>(&answer.sent)
        .ok()?
        .get(key)
        .filter(|sent| answer.content()[key] == **sent)?
        .clone();
    let title = format!("A client can set \"{key}\" through {}", answer.name());
    let verdict = verdict_on(
        &answer,
        "the server keeps its own fields",
        title,
        &format!("\"{key}\" is ignored"),
        format!("\"{key}\" became {sent}"),
    );
    // On another's record it may be a manager's right.
    Some(verdict.strength(if is_our_profile(&answer) { 0.85 } else { 0.55 }))
}

/// What makes an answer somebody's own, and how surely.
fn private_matter(answer: &Answer) -> Option<(String, f32)> {
    let first = answer.content().get(0).unwrap_or(answer.content());
    if first["private"] == true {
        return Some(("a record that is marked private".into(), 0.85));
    }
    let facts = answer.facts();
    let is_of_people = answer.request.route.split('/').flat_map(topics).any(|it| it == "person" || it == "account");
    let is_owned = is_a_dealing(&answer.request.route) || is_of_people || names_us(answer);
    let detail = facts.iter().find(|fact| is_owned && fact.value.len() > 4 && is_a_detail(&fact.label));
    let dealing = || {
        (is_a_dealing(&answer.request.route) && owner_of(answer).is_some())
            .then(|| ("a customer's record".into(), 0.75))
    };
    detail.map(|fact| (format!("personal details, such as \"{}\"", fact.label), 0.85)).or_else(dealing)
}

fn is_declared_closed(answer: &Answer) -> bool {
    answer.identity == "anonymous" && answer.operation().is_some_and(|it| it.secured)
}

fn names_us(answer: &Answer) -> bool {
    run::account("as").is_some_and(|name| name.contains('@') && answer.text.contains(&name))
}

fn is_our_profile(answer: &Answer) -> bool {
    let name = run::account("as").filter(|name| !name.is_empty());
    name.is_some_and(|name| ["email", "username", "login"].iter().any(|key| answer.content()[key] == name))
}

fn owner_of(answer: &Answer) -> Option<&Value> {
    let record = answer.content().get(0).unwrap_or(answer.content()).as_object()?;
    record
        .iter()
        .find(|(key, value)| OWNER_KEYS.contains(&gist(key).as_str()) && !value.is_null())
        .map(|(_, owner)| owner)
}

/// Whether the same data came, or more of it. An empty answer gives nothing away.
fn holds_all_of(content: &Value, wanted: &Value) -> bool {
    match (content, wanted) {
        (Value::Array(entries), Value::Array(wanted)) => wanted.first().is_some_and(|first| entries.contains(first)),
        (_, Value::Object(fields)) => !fields.is_empty() && content == wanted,
        _ => false,
    }
}

/// Whether the list that the next request got offers the record, which is then shared on purpose.
fn is_listed(step: &Step, page: &Page, record: &Answer) -> bool {
    let is_only_a_part = |list: &Page| {
        list.answer().is_some_and(|it| it.content().as_array().is_some_and(|entries| entries.len() >= 10))
    };
    page_after(step, page).is_some_and(|list| lists(list, record) || is_only_a_part(list))
}

fn lists(list: &Page, record: &Answer) -> bool {
    let is_it =
        |entry: &Value| ["id", "_id"].iter().any(|key| entry.get(key).is_some_and(|id| *id == record.content()[key]));
    list.answer().is_some_and(|it| it.content().as_array().is_some_and(|entries| entries.iter().any(is_it)))
}
