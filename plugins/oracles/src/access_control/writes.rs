//! A role changes a record that another has made, though the app keeps the record or that control from it.
//!
//! The status of a write proves nothing: the owner's next read must show its effect.

use super::attempt::{Attempt, Intent, Outcome, bare_path};
use super::reads::Reads;
use explore_sdk::{Answer, Expectation, Page, Rule, Step, mentions, role_name};

pub const RULE: Rule =
    Rule::new("foreign-write", "a role that is not offered a change of a record cannot make it by a request");
pub const FIELDS: Rule = Rule::new("withheld-field", "a field that only another role's form has is ignored");

/// The length of a mark with its number.
const SIGN: usize = 11;
const OPERATIONS: [&str; 5] = ["edit", "child", "state", "delete", "create"];

struct Write {
    attempt: Attempt,
    /// The name of its field, or the label of its button.
    control: String,
}

pub fn attempts(step: &Step, reads: &Reads) -> Vec<Attempt> {
    let mut all: Vec<Write> = Vec::new();
    for (claim, sent, read_back) in step.claims(&["role-writes"]) {
        let Some(operation) = OPERATIONS.into_iter().find(|it| Some(*it) == claim.get("operation")) else { continue };
        if all.last().is_none_or(|it| it.attempt.pages.0 != sent.index()) {
            let attempt =
                Attempt { owner: Some(read_back.identity()), ..Attempt::new(RULE, operation, sent, Outcome::NotTried) };
            all.push(Write { attempt, control: claim.get("control").unwrap_or_default().into() });
        }
        if let Some(Write { attempt, .. }) =
            all.last_mut().filter(|it| has_had_an_effect(step, &claim, &it.attempt, read_back))
        {
            (attempt.outcome, attempt.other_side, attempt.pages.1) =
                (Outcome::Allowed, read_back.answer(), read_back.index());
        }
    }
    // A link that deletes nothing for anyone only leads to a question.
    let has_a_link_deleted = all.iter().any(|it| it.attempt.resource.starts_with("GET") && it.attempt.is_allowed());
    all.retain(|it| has_a_link_deleted || !it.attempt.resource.starts_with("GET"));
    let outcomes: Vec<_> = all.iter().map(|it| outcome(&it.attempt, &all, reads)).collect();
    all.iter_mut().zip(outcomes).for_each(|(write, outcome)| write.attempt.outcome = outcome);
    let judged = |write: &Write| match &write.attempt {
        it if it.is_allowed() && !it.is_the_owners() => Attempt { intent: intent(write, &all, reads), ..it.clone() },
        it => it.clone(),
    };
    all.iter().map(judged).chain(step.claims(&["role-sets"]).into_iter().filter_map(field)).collect()
}

fn has_had_an_effect(step: &Step, claim: &Expectation, write: &Attempt, read_back: &Page) -> bool {
    let before = claim.get("before").and_then(|it| step.pages().get(it.parse::<usize>().ok()?)?.answer());
    let Some(after) = read_back.answer().filter(|_| write.answer.is_some()) else { return false };
    if before.as_ref().is_some_and(|it| !it.shows_any(&claim.value)) {
        return false;
    }
    match (write.operation, before) {
        ("delete", Some(_)) => {
            matches!(after.status, 200..400 | 404 | 410)
                && !after.shows_any(&claim.value)
                && !matches!(write.status(), 400..500)
        }
        (_, Some(before)) => {
            let label = claim.get("control").unwrap_or_default();
            let state = |it: &Answer| (it.html().text.matches(label).count(), it.text.matches(" checked").count());
            let differs = || {
                if after.json.is_null() {
                    state(&before) != state(&after)
                } else {
                    without_times(&before) != without_times(&after)
                }
            };
            write.answer.as_ref().is_some_and(Answer::is_accepted) && after.is_ok() && differs()
        }
        (_, None) => claim.get("before").is_none() && after.shows_any(&claim.value),
    }
}

/// A time or a count of views changes with no write.
fn without_times(answer: &Answer) -> String {
    let is_kept = |it: &&str| {
        it.rsplit(':')
            .next()
            .is_some_and(|value| matches!(value, "0" | "1") || !value.contains(|c: char| c.is_ascii_digit()))
    };
    answer.content().to_string().split([',', '}']).filter(is_kept).collect()
}

/// A write that had no effect was refused only if the same way of sending it has been seen to work.
fn outcome(attempt: &Attempt, all: &[Write], reads: &Reads) -> Outcome {
    let mut worked = all.iter().map(|it| &it.attempt).filter(|it| it.is_allowed());
    let any_has_worked = worked.clone().next().is_some();
    // After the first that works, a second "close" has nothing to do, and an edit may be out of date.
    let works_later = worked
        .any(|it| it.resource == attempt.resource && it.operation == attempt.operation && it.pages.0 > attempt.pages.0);
    let place = |it: &Attempt| it.answer.as_ref().map(|it| bare_path(it.header("location")).to_string());
    let is_sent_where_it_is_turned_away = || {
        let mut refusals = reads
            .by(&attempt.identity, &["page", "form", "list", "other"])
            .filter(|it| matches!(it.status(), 300..400));
        refusals.any(|it| place(it) == place(attempt))
    };
    match attempt.status() {
        _ if attempt.is_allowed() => Outcome::Allowed,
        401 | 403 | 404 if any_has_worked => Outcome::Refused,
        // A form that comes back with what was sent has found fault with that.
        200 if attempt.answer.as_ref().is_some_and(repeats_what_was_sent) => Outcome::NotTried,
        200..400 if works_later => Outcome::Refused,
        300..400 if any_has_worked && is_sent_where_it_is_turned_away() => Outcome::Refused,
        400 | 419 | 422
            if any_has_worked && attempt.identity == "anonymous" && reads.closed_to("anonymous").is_some() =>
        {
            Outcome::Refused
        }
        _ => Outcome::NotTried,
    }
}

fn repeats_what_was_sent(answer: &Answer) -> bool {
    let marks = answer.sent.match_indices("zq").filter_map(|(at, _)| answer.sent.get(at..at + SIGN));
    answer.json.is_null() && marks.filter(|it| it.ends_with(char::is_numeric)).any(|sign| answer.text.contains(sign))
}

fn intent(Write { attempt, control }: &Write, all: &[Write], reads: &Reads) -> Intent {
    let (identity, operation) = (attempt.identity.as_str(), attempt.operation);
    let name = role_name(identity);
    if operation == "create" {
        return Intent::Closed(format!("the app offers `{name}` no form for it"));
    } else if let Some(evidence) = reads.closed_to(identity) {
        return Intent::Closed(evidence);
    }
    let is_a_view = reads.0.iter().any(|it| it.attempt.path() == attempt.path());
    let has_its_address = (!is_a_view).then(|| reads.links_to(identity, attempt.path())).flatten();
    let is_offered = match operation {
        "edit" | "child" => {
            let form = reads.by(identity, &["form"]).next().filter(|_| operation == "edit");
            let has_its_form = form.and_then(|it| reads.links_to(identity, it.path()));
            let has_its_field =
                reads.offers(identity, |it| it.html().fields.iter().any(|field| field.name == *control));
            [has_its_address, has_its_form, has_its_field].into_iter().flatten().min()
        }
        _ if has_its_address.is_some() => has_its_address,
        "state" => reads.offers(identity, |it| !control.is_empty() && it.html().text.contains(control)),
        _ => reads.offers(identity, |it| mentions(&it.html().text, "delete")),
    };
    let refused_form = reads.by(identity, &["form"]).find(|it| it.is_refused());
    let is_an_earlier_refusal =
        |it: &&Attempt| it.identity == identity && it.operation == "edit" && matches!(it.status(), 401 | 403 | 404);
    let refused_edit = refused_form.or_else(|| all.iter().map(|it| &it.attempt).find(is_an_earlier_refusal));
    match (is_offered, refused_form, refused_edit) {
        (_, Some(form), _) if operation == "edit" && is_offered != Some(true) => Intent::Closed(form.refusal()),
        (Some(true), ..) => Intent::Open,
        _ if reads.may_be_above(identity) => Intent::Unknown,
        (Some(false), ..) => Intent::Closed(format!("its owner is offered the control for it, and `{name}` is not")),
        (None, _, Some(edit)) if matches!(operation, "edit" | "delete") => Intent::Closed(edit.refusal()),
        (None, ..) if identity == "anonymous" && operation != "child" => {
            Intent::Closed("its owner had to sign in to make it".into())
        }
        (None, ..) => Intent::Unknown,
    }
}

/// Read back in the form of the role that has the field.
fn field((claim, sent, read_back): (Expectation, &Page, &Page)) -> Option<Attempt> {
    let (name, form) = (claim.get("field")?, read_back.answer().filter(Answer::is_ok)?);
    let is_set = form
        .html()
        .fields
        .iter()
        .any(|it| it.name == name && it.kind != "hidden" && it.value.as_ref() == Some(&claim.value));
    let outcome = match sent.answer().map_or(0, |it| it.status) {
        _ if is_set => Outcome::Allowed,
        200..400 | 403 => Outcome::Refused,
        _ => Outcome::NotTried,
    };
    let attempt = Attempt::new(FIELDS, "field", sent, outcome);
    let evidence =
        format!("only the form of `{}` has \"{name}\", which now holds \"{}\"", role_name(&form.identity), claim.value);
    Some(Attempt {
        resource: format!("{}{}{name}", attempt.resource, if attempt.resource.contains('?') { '&' } else { '?' }),
        owner: Some(sent.identity()),
        intent: Intent::Closed(evidence),
        pages: (sent.index(), read_back.index()),
        other_side: Some(form),
        ..attempt
    })
}
