//! The same laws for a record that was written and read by direct requests.

use super::{Case, edges, gone, kept, made_once, nothing_else_moves, quoted, views_agree};
use explore_sdk::{Answer, Field, Rule, Strength, Value, Verdict, mark_in};
use std::collections::BTreeSet;

pub fn law_of(case: &Case) -> &'static str {
    match (case.claim.get("after"), case.page.answer().is_some_and(|it| it.content().is_array())) {
        (Some("delete"), _) => "gone",
        (Some("create"), true) => "made once",
        _ => "kept",
    }
}

pub fn check(case: &Case) -> Option<Vec<Verdict>> {
    let (made, write, read) = (case.page_named("made")?.answer()?, case.earlier.answer()?, case.page.answer()?);
    let written: Vec<_> = case
        .pages_from(case.page_named("made")?)
        .iter()
        .filter_map(|it| it.answer())
        .filter(|it| it.is_write() && it.is_ok())
        .collect();
    let marks: Vec<_> = written
        .iter()
        .flat_map(|it| fields(&serde_json::from_str(&it.sent).unwrap_or_default()))
        .filter_map(|it| it.mark())
        .collect();
    let is_ours = |it: &&Value| {
        it.as_object().is_some_and(|it| {
            it.values().filter_map(Value::as_str).any(|text| marks.iter().any(|mark| text.contains(mark)))
        })
    };
    let is_a_list = read.content().is_array();
    let found: Vec<_> = read
        .content()
        .as_array()
        .map_or(std::slice::from_ref(read.content()), Vec::as_slice)
        .iter()
        .filter(is_ours)
        .collect();
    let verdict = |rule: Rule, title: String, expected: String, actual: String| {
        case.verdict(rule, title, expected, actual)
            .evidence(write.summary())
            .evidence(read.summary())
            .strength(Strength::STRONG)
    };
    if !write.is_ok() || write.reports_an_error() || write.status == 202 || !(read.is_ok() || read.status == 404) {
        return None;
    }
    let is_whole = read.content().as_array().is_some_and(|it| it.len() < 10);
    Some(match (case.claim.get("after")?, &found[..]) {
        ("delete", []) => Vec::new(),
        ("delete", [record, ..]) => {
            let earlier = case.step.pages()[..case.earlier.index() as usize]
                .iter()
                .rev()
                .filter_map(|it| it.answer())
                .find(|it| !it.is_write() && it.is_ok());
            let was = earlier
                .iter()
                .flat_map(|it| {
                    it.content().as_array().map_or(std::slice::from_ref(it.content()), Vec::as_slice).to_vec()
                })
                .find(|it| is_ours(&it));
            let keeps = |(key, value): (&String, &Value)| {
                was.as_ref().is_some_and(|was| was.get(key).is_none_or(|it| it == value))
            };
            let stays = verdict(
                gone::RULE,
                format!("A deleted record is still in {}", read.name()),
                "it is gone".into(),
                record.to_string(),
            );
            Vec::from_iter(
                record.as_object()?.iter().all(keeps).then(|| stays.fingerprint(format!("{} stays", case.place()))),
            )
        }
        ("create", [_, _, ..]) => vec![verdict(
            made_once::RULE,
            "One request makes two records".into(),
            "one".into(),
            format!("{} in {}", found.len(), read.name()),
        )],
        ("create", []) if !is_a_list && read.status == 404 || is_whole => {
            let strength = if is_a_list { Strength::MODERATE } else { Strength::STRONG };
            vec![
                verdict(
                    made_once::RULE,
                    format!("A new record is not in {}", read.name()),
                    "the record".into(),
                    format!("{} without it", read.status),
                )
                .strength(strength),
            ]
        }
        ("edit", [_]) if keeps_no_edit(case, &made) => {
            let (title, actual) = (format!("{} saves nothing", write.name()), "the record is as it was made");
            let lost = kept::RULE.verdict(title, "the new values are read back", actual).on(case.page);
            let lost = lost.evidence(write.summary()).evidence(read.summary()).strength(Strength::STRONG);
            vec![lost.fingerprint(format!("{} saves nothing", write.name()))]
        }
        (_, [record]) => differences(case, &made, &write, record, is_a_list)
            .into_iter()
            .map(|it| it.evidence(write.summary()).evidence(read.summary()))
            .collect(),
        _ => return None,
    })
}

/// Whether the edits of a step gave several fields new values, of which no read showed any. That is one bug.
fn keeps_no_edit(case: &Case, made: &Answer) -> bool {
    let later = case.step.pages()[made.page as usize + 1..].iter().filter_map(|it| it.answer());
    let (edits, mut reads): (Vec<_>, Vec<_>) = later.filter(Answer::is_ok).partition(Answer::is_write);
    reads.retain(|it| it.content().is_object());
    let Some(first) = reads.first().map(Answer::content) else { return false };
    let sent = edits.iter().filter_map(|it| serde_json::from_str::<Value>(&it.sent).ok()?.as_object().cloned());
    let changed: BTreeSet<_> =
        sent.flatten().filter(|(key, value)| first.get(key).is_some_and(|it| it != value)).map(|it| it.0).collect();
    changed.len() > 1 && changed.iter().all(|key| reads.iter().all(|it| it.content()[key] == first[key]))
}

fn fields(object: &Value) -> Vec<Field> {
    let field = |(key, value): (&String, &Value)| {
        let (kind, value) = match value {
            Value::Bool(flag) => ("toggle", if *flag { "on" } else { "off" }.into()),
            Value::Number(number) => ("number", number.to_string()),
            Value::String(text) => ("text", text.clone()),
            Value::Null => ("text", String::new()),
            _ => return None,
        };
        Some(Field { key: key.clone(), label: key.clone(), kind: kind.into(), value, element: None })
    };
    object.as_object().into_iter().flatten().filter_map(field).collect()
}

/// A server may put its own value in place of a flag or a plain word, but then its answer to the write says so.
fn differences(case: &Case, made: &Answer, write: &Answer, record: &Value, is_a_list: bool) -> Vec<Verdict> {
    let (sent, echoed, now) =
        (fields(&serde_json::from_str(&write.sent).unwrap_or_default()), fields(write.content()), fields(record));
    let is_a_create = write.page == made.page;
    let earlier = case.step.pages()[..case.earlier.index() as usize]
        .iter()
        .rev()
        .filter_map(|it| it.answer())
        .find(|it| !it.is_write() && it.content().is_object());
    let (old, first) = (
        earlier.map(|it| fields(it.content())).unwrap_or_default(),
        fields(&serde_json::from_str(&made.sent).unwrap_or_default()),
    );
    let value_in = |all: &[Field], field: &Field| all.iter().find(|it| it.key == field.key).map(|it| it.value.clone());
    let agrees = |field: &Field, all: &[Field]| field.agrees_with(&value_in(all, field)?);
    let is_steady = |field: &Field| {
        first.iter().any(|it| {
            it.key == field.key
                && value_in(&old, it).is_some_and(|old| {
                    it.agrees_with(&old) == Some(true) || (it.mark().is_some() && mark_in(&old).is_some())
                })
        })
    };
    let left_alone =
        old.iter().filter(|it| value_in(&sent, it).is_none() && is_steady(it) && write.request.method == "PATCH");
    let differs = |field: &Field| {
        let read = value_in(&now, field)
            .filter(|read| field.agrees_with(read) == Some(false) && !field.key.contains("password"))?;
        let is_old = agrees(&Field { value: read.clone(), ..field.clone() }, &old) == Some(true);
        let is_an_edge =
            matches!(field.value.as_str(), "" | "0" | "off") && !is_a_create || field.has_odd_characters() && !is_old;
        let (rule, fault) = match () {
            () if !is_a_create && (!is_steady(field) || (field.value.is_empty() && !is_old)) => return None,
            () if !is_a_create && agrees(field, &old) == Some(true) => {
                (nothing_else_moves::RULE, "changes when another field is edited")
            }
            () if is_a_list => (views_agree::RULE, "has another value in the list"),
            () if is_an_edge => (edges::RULE, "does not keep an empty, zero or odd value"),
            () if is_a_create => (kept::RULE, "is not saved with a new record"),
            () => (kept::RULE, "is not saved by an edit"),
        };
        // Many servers read an empty text as one that was left out.
        let may_be_ignored = if is_a_create { field.mark().is_none() } else { field.value.is_empty() };
        let is_ours_to_set = !may_be_ignored || agrees(field, &echoed) == Some(true);
        let is_shortened = is_a_list && field.value.starts_with(read.trim_end_matches(['.', '…'])) && !read.is_empty();
        let verdict = case.verdict(rule, format!("\"{}\" {fault}", field.key), quoted(&field.value), quoted(&read));
        let verdict = verdict.fingerprint(format!("{} {} {is_a_create} {is_an_edge}", case.place(), field.key));
        let strength = if is_ours_to_set { Strength::STRONG } else { Strength::WEAK };
        (!is_shortened).then(|| verdict.strength(if is_a_list { strength.lowered() } else { strength }))
    };
    sent.iter().chain(left_alone).filter_map(differs).collect()
}
