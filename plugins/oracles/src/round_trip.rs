//! What is typed stays in its field, and what is saved comes back.

use crate::api::verdict_on;
use explore_sdk::{
    Answer, Element, Expectation, Fact, Judgement, Level, Oracle, OracleInfo, Page, States, Step, Tone, Turn, Value,
    Verdict, gist, parse_number, topics,
};

/// Fields that are easily mixed up.
const KINDS: &[&str] = &["first-name", "last-name", "city", "region", "country", "postcode", "phone", "email"];

pub struct RoundTrip;

impl Oracle for RoundTrip {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("round-trip", "what is typed leaves its field, or what is saved does not come back as it was")
            .level(Level::Fail)
            .category("data")
            .keywords(&["#persistence"])
            .judges(&["saved", "literal", "accepted", "stored"])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for turn in step.turns().filter(|turn| turn.action.kind == "fill" && !step.provokes()) {
            judgement.checked();
            judgement.report_on(turn.after, strayed(&turn));
        }
        for page in step.views() {
            judgement.report_on(page, crossed_labels(page));
        }
        for (claim, earlier, later) in step.claims(&["saved", "literal", "accepted", "stored"]) {
            judgement.checked();
            let verdict = match claim.kind.as_str() {
                "saved" => lost(step, &claim, earlier, later),
                "literal" => drawn_as_markup(&claim, earlier, later),
                "accepted" => refused(&claim, earlier, later),
                _ => read_back_changed(earlier, later),
            };
            judgement.report_on(later, verdict);
        }
    }
}

/// A field may reformat its text, and another may mirror it.
fn strayed(turn: &Turn) -> Option<Verdict> {
    let (field, typed) = (turn.target.as_ref()?, &turn.action.value);
    let now = turn
        .after
        .counterpart(turn.before, field)
        .filter(|it| typed.len() > 3 && it.content() == field.content() && it.content() != typed)?;
    let holding =
        |page: &Page| Vec::from_iter(page.controls().into_iter().filter(|it| it.value.as_ref() == Some(typed)));
    let other = holding(turn.after).pop().filter(|_| holding(turn.before).is_empty())?;
    let title = format!("What is typed into \"{}\" lands in \"{}\"", field.label, other.label);
    let verdict = Verdict::new(
        title,
        format!("\"{}\" holds \"{typed}\"", field.label),
        format!("it holds \"{}\"", now.content()),
    );
    Some(
        verdict
            .rule("what is typed stays in its field")
            .evidence(format!("\"{}\" holds \"{typed}\"", other.label))
            .at(&other),
    )
}

/// Two fields, each labelled as what the other is submitted as.
fn crossed_labels(page: &Page) -> Option<Verdict> {
    let kind = |text: &str| topics(text).into_iter().find(|it| KINDS.contains(&it.as_str()));
    let named = |field: Element| {
        let key = ["formcontrolname", "name", "id"].iter().find_map(|name| field.attribute(name))?;
        let (label, key) = (kind(&field.name)?, kind(key)?);
        (label != key).then_some((label, key, field))
    };
    let odd: Vec<_> = page.controls().into_iter().filter(|it| it.is(States::FIELD)).filter_map(named).collect();
    let (label, key, field) =
        odd.iter().find(|one| odd.iter().any(|other| (&one.0, &one.1) == (&other.1, &other.0)))?;
    let title = format!("The labels of the {label} and {key} fields are swapped");
    let verdict = Verdict::new(
        title,
        format!("\"{}\" is sent as the {label}", field.name),
        format!("it is the field for the {key}"),
    );
    Some(
        verdict
            .rule("a field holds what its label says")
            .evidence(format!("at {}", page.url()))
            .strength(0.6)
            .at(field),
    )
}

fn lost(step: &Step, claim: &Expectation, filled: &Page, reopened: &Page) -> Option<Verdict> {
    let field = filled.element(claim.target?)?;
    let saving = step.turns().nth(filled.index() as usize)?;
    let writes = saving.writes();
    let was_refused = saving.notice(Tone::Error).is_some()
        || !writes.iter().all(Answer::is_accepted)
        || saving.after.requests().iter().any(|it| it.blocked && it.first_party)
        || saving.after.controls().iter().any(|it| it.is(States::INVALID) || it.is(States::COVERED));
    let now = reopened.counterpart(filled, &field).filter(|_| !was_refused && reopened.url() == filled.url())?;
    let was = step.before().counterpart(filled, &field)?;
    let was_sent = writes.iter().any(|write| gist(&write.sent).contains(&gist(field.content())));
    // A server-rendered edit page shows a refusal itself, and moves on only when it has saved.
    let moved_on = filled.is_about("edit") && saving.moves() && !saving.after.shows(field.content());
    let is_confirmed = (moved_on && !now.content().is_empty()) || saving.notice(Tone::Success).is_some();
    let is_in_the_address = |text: &str| filled.url().split(['/', '=', '&', '?']).any(|part| gist(part) == gist(text));
    let strength = match (was_sent, is_confirmed) {
        _ if gist(now.content()).ends_with(&gist(field.content())) => return None,
        // It is listed now, and the field waits for the next entry.
        _ if now.content().is_empty() && reopened.shows(field.content()) && !filled.shows(field.content()) => {
            return None;
        }
        // The record was renamed, and its old address leads to a blank form.
        _ if now.content().is_empty() && !was.content().is_empty() && is_in_the_address(was.content()) => return None,
        (false, false) => return None,
        (true, true) if now.content() == was.content() || now.content().is_empty() => 0.8,
        // It may be a form for a new record, or an app that keeps nothing.
        _ => 0.55,
    };
    let verdict = Verdict::new(
        format!("\"{}\" loses what was saved", field.label),
        format!("\"{}\"", field.content()),
        format!("\"{}\"", now.content()),
    );
    let verdict = verdict.rule("what is saved comes back").fingerprint(format!("{} {}", filled.route(), field.label));
    Some(
        writes
            .iter()
            .map(Answer::summary)
            .fold(verdict, Verdict::evidence)
            .evidence(format!("{} was opened again", reopened.url()))
            .strength(strength)
            .at(&now),
    )
}

fn drawn_as_markup(claim: &Expectation, filled: &Page, later: &Page) -> Option<Verdict> {
    let field = filled.element(claim.target?)?;
    let element = later.select("u[onclick]").pop()?;
    let verdict = Verdict::new(
        format!("Typed markup is drawn as HTML on {}", later.route()),
        format!("the text {}", claim.value),
        "an element, with its handler",
    );
    let verdict = verdict.rule("what a user types stays text").fingerprint(format!("markup on {}", later.route()));
    Some(
        verdict
            .evidence(format!("{} has <u onclick> after \"{}\" was submitted", later.url(), field.label))
            .strength(0.9)
            .at(&element),
    )
}

/// Only a refusal that names this field counts, since the other values are made up too.
fn refused(claim: &Expectation, filled: &Page, later: &Page) -> Option<Verdict> {
    let field = filled.element(claim.target?)?;
    let fact = filled.facts().into_iter().find(|fact| fact.element.as_ref().is_some_and(|it| it.id == field.id))?;
    let names_it = |answer: &Answer| {
        matches!(answer.status, 400 | 422) && Fact::all_in(&answer.json).iter().any(|it| it.is_named_like(&fact))
    };
    let refusal = later.answers().into_iter().find(names_it).map(|answer| answer.summary());
    let marked = || {
        later
            .counterpart(filled, &field)
            .filter(|it| it.is(States::INVALID))
            .map(|_| "the field is marked as invalid".into())
    };
    let verdict = Verdict::new(
        format!("\"{}\" refuses \"{}\"", field.label, claim.value),
        &claim.description,
        refusal.or_else(marked)?,
    );
    Some(
        verdict
            .rule("a valid value is accepted")
            .fingerprint(format!("{} refuses a name", filled.route()))
            .evidence(format!("at {}", filled.url()))
            .strength(0.6),
    )
}

fn read_back_changed(written: &Page, later: &Page) -> Option<Verdict> {
    let (write, read) = (written.answer()?, later.answer().filter(Answer::is_ok)?);
    let sent: Value = serde_json::from_str(&write.sent).ok()?;
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    let agrees = |one: &Value, other: &Value| match parse_number(&text(one)).zip(parse_number(&text(other))) {
        Some((one, other)) => one == other,
        None => gist(&text(other)).contains(&gist(&text(one))),
    };
    let differs = |(key, value): &(&String, &Value)| {
        (value.is_string() || value.is_number())
            && !key.contains("password")
            && read.content().get(key).is_some_and(|it| !agrees(value, it))
    };
    let (key, value) = sent.as_object()?.iter().find(differs)?;
    // The server may put its own value in place of ours, but then its answer to the write says so.
    let was_confirmed = write.content().get(key).is_some_and(|it| agrees(value, it));
    let title = format!("{} does not keep \"{key}\"", write.name());
    let verdict =
        verdict_on(&write, "what is written is read back", title, &value.to_string(), read.content()[key].to_string());
    Some(verdict.evidence(read.summary()).strength(if was_confirmed { 0.8 } else { 0.45 }))
}
