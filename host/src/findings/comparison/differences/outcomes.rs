//! Differences in what an action comes to: where it leads, and whether the app takes it.

use super::{Difference, Kind, Pair};
use crate::model::action::Verb;
use crate::model::form::{Outcome, Submission};
use crate::model::page::{NodeId, Observation};

pub fn of(pair: &Pair) -> Option<Difference> {
    let (turn, [base, head]) = (&pair.base.turns[pair.turn], pair.after());
    if !pair.is_on_a_page() {
        return None;
    }
    let control = turn.target.map(|id| pair.before()[0].describe(id));
    let name = control.as_ref().map_or(turn.action.verb.to_string(), |it| format!("\"{}\"", it.name));
    let here = &pair.before()[0].route;
    let of_the_control = |title: String, sides: [&str; 2]| Difference {
        cause: format!("outcome {here} {}", control.as_ref().map(|it| it.kind()).unwrap_or_default()),
        ..pair.difference(Kind::Outcome, here, title, sides)
    };
    let sent = [&pair.base.turns[pair.turn], &pair.head.turns[pair.turn]].map(|it| it.target);
    let [was, is] = [0, 1].map(|side| outcome_of(pair.before()[side], sent[side], pair.after()[side]));
    let difference = match was.zip(is).filter(|_| matches!(turn.action.verb, Verb::Click | Verb::Press)) {
        Some((Outcome::Accepted, Outcome::Refused(complaints))) => {
            let message = complaints.first().map_or("nothing happens", |it| &it.message);
            let title = format!("The form at {here} refuses what it took before");
            Difference { detail: "refuses".into(), ..of_the_control(title, ["taken", &format!("refused: {message}")]) }
        }
        Some((Outcome::Refused(complaints), Outcome::Accepted)) if !complaints.is_empty() => {
            let title = format!("The form at {here} takes what it refused before");
            of_the_control(title, [&format!("refused: {}", complaints[0].message), "taken"])
        }
        // An editor takes the address of its draft whenever it has saved one.
        _ if base.route != head.route && (turn.action.verb == Verb::Fill || *here != pair.before()[1].route) => {
            return None;
        }
        _ if base.route != head.route => {
            let title = format!("{} leads to {} instead of {}", capital(&name), head.route, base.route);
            let has_stayed = head.route == *here || base.route == *here;
            let cause =
                if has_stayed { of_the_control(String::new(), ["", ""]).cause } else { format!("page {}", base.route) };
            let difference = pair.difference(Kind::Outcome, &base.route, title, [&base.route, &head.route]);
            Difference { cause, detail: head.route.clone(), ..difference }
        }
        _ if turn.action.verb == Verb::Click && has_written(base) && !has_written(head) => of_the_control(
            format!("{} at {here} no longer saves", capital(&name)),
            ["it sends a write", "it sends none"],
        ),
        _ if turn.action.verb == Verb::Click && has_an_effect(base) && does_nothing(head) => of_the_control(
            format!("{} at {here} no longer does anything", capital(&name)),
            ["the page changes", "nothing happens"],
        ),
        _ => return None,
    };
    Some(Difference { ends_the_step: true, ..difference })
}

fn outcome_of(before: &Observation, control: Option<NodeId>, after: &Observation) -> Option<Outcome> {
    let form = before.form_of(control?).filter(|it| it.submit == control && !before.is_a_search(it))?;
    Some(Submission { start: before, before, form, after }.outcome(&[]))
}

fn has_written(page: &Observation) -> bool {
    page.snapshot.requests.iter().any(|it| it.own && it.changes_data() && it.kind != "ping")
}

fn has_an_effect(page: &Observation) -> bool {
    ["document", "url", "style"].iter().any(|it| page.changed(it))
}

fn does_nothing(page: &Observation) -> bool {
    let snapshot = &page.snapshot;
    snapshot.changes.iter().all(|it| it == "focus") && snapshot.requests.is_empty()
}

fn capital(name: &str) -> String {
    if name.starts_with('"') { name.into() } else { format!("A {name}") }
}
