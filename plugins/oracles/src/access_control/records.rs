//! What an answer of the API holds that is private, and whose it is.

use super::{is_a_detail, is_a_transaction, page_after};
use explore_sdk::{Answer, Page, Step, Strength, Value, gist, run, topics};

const OWNER_KEYS: &[&str] = &["userid", "ownerid", "customerid", "accountid", "owner", "user", "customer"];

/// What makes an answer somebody's own, and how surely.
pub fn private_data(answer: &Answer) -> Option<(String, Strength)> {
    let first = answer.content().get(0).unwrap_or(answer.content());
    if first["private"] == true {
        return Some(("a record that is marked private".into(), Strength::CERTAIN.lowered()));
    }
    let facts = answer.facts();
    let is_of_people = answer.request.route.split('/').flat_map(topics).any(|it| it == "person" || it == "account");
    let is_owned = is_a_transaction(&answer.request.route) || is_of_people || names_us(answer);
    let detail = facts.iter().find(|fact| is_owned && fact.value.len() > 4 && is_a_detail(&fact.label));
    let transaction = || {
        (is_a_transaction(&answer.request.route) && owner_of(answer).is_some())
            .then(|| ("a customer's record".into(), Strength::STRONG))
    };
    detail
        .map(|fact| (format!("personal details, such as \"{}\"", fact.label), Strength::CERTAIN.lowered()))
        .or_else(transaction)
}

fn names_us(answer: &Answer) -> bool {
    run::account("as").is_some_and(|name| name.contains('@') && answer.text.contains(&name))
}

pub fn is_our_profile(answer: &Answer) -> bool {
    let name = run::account("as").filter(|name| !name.is_empty());
    name.is_some_and(|name| ["email", "username", "login"].iter().any(|key| answer.content()[key] == name))
}

pub fn owner_of(answer: &Answer) -> Option<&Value> {
    let record = answer.content().get(0).unwrap_or(answer.content()).as_object()?;
    record
        .iter()
        .find(|(key, value)| OWNER_KEYS.contains(&gist(key).as_str()) && !value.is_null())
        .map(|(_, owner)| owner)
}

/// Whether the same data came, or more of it. An empty answer gives nothing away.
pub fn holds_all_of(content: &Value, wanted: &Value) -> bool {
    match (content, wanted) {
        (Value::Array(entries), Value::Array(wanted)) => wanted.first().is_some_and(|first| entries.contains(first)),
        (_, Value::Object(fields)) => !fields.is_empty() && content == wanted,
        _ => false,
    }
}

/// Whether the list that the next request got offers the record, which is then shared on purpose.
pub fn is_listed(step: &Step, page: &Page, record: &Answer) -> bool {
    let is_only_a_part = |list: &Page| {
        list.answer().is_some_and(|it| it.content().as_array().is_some_and(|entries| entries.len() >= 10))
    };
    page_after(step, page).is_some_and(|list| lists(list, record) || is_only_a_part(list))
}

pub fn lists(list: &Page, record: &Answer) -> bool {
    let is_it =
        |entry: &Value| ["id", "_id"].iter().any(|key| entry.get(key).is_some_and(|id| *id == record.content()[key]));
    list.answer().is_some_and(|it| it.content().as_array().is_some_and(|entries| entries.iter().any(is_it)))
}
