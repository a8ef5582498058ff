//! How two plays of the same actions differ. It looks for what the base has and the new build lacks, since what is only
//! new is explored instead. Times, ids and tokens are left out.

mod answers;
pub mod controls;
mod lists;
mod outcomes;
#[cfg(test)]
mod tests;
mod values;

use super::Kind;
use crate::model::action::Verb;
use crate::model::http::Request;
use crate::model::mark::without_marks;
use crate::model::page::{Observation, is_id};
use crate::model::probe::Trail;

const LONGEST_SHOWN: usize = 200;

#[derive(Clone, Debug)]
pub struct Difference {
    pub kind: Kind,
    /// Equal for the differences that have one cause, on any page.
    pub cause: String,
    /// What tells it from another change to the same thing.
    pub detail: String,
    /// What a finding with the same cause would name: a field, a control or a route.
    pub subject: String,
    pub title: String,
    pub place: String,
    pub base: String,
    pub head: String,
    /// The position of the page that shows it.
    pub page: usize,
    /// The rest of the step was meant for another page or another state of the app.
    pub ends_the_step: bool,
}

/// Two trails, each as far as one action and its result.
pub struct Pair<'t> {
    pub base: &'t Trail,
    pub head: &'t Trail,
    /// The position of that action.
    pub turn: usize,
}

impl<'t> Pair<'t> {
    /// The differences that the action has led to.
    pub fn differences(&self) -> Vec<Difference> {
        let [base, head] = self.after();
        // What the guard has stopped is no doing of either build.
        let is_stopped = |it: &Request| it.is_missed_by_its_page() && !it.is_held();
        let stopped = |page: &Observation| page.snapshot.requests.iter().any(is_stopped);
        let mut all = Vec::from_iter(controls::renamed(self));
        if stopped(base) || stopped(head) {
            return all;
        }
        all.extend(answers::statuses(self));
        if all.iter().all(|it| !it.ends_the_step) {
            all.extend(outcomes::of(self));
        }
        if all.iter().all(|it| !it.ends_the_step) {
            all.extend(answers::fields(self));
        }
        // What a page lacks after a failed call follows from that.
        if all.iter().all(|it| it.kind == Kind::Control) && self.is_on_a_page() {
            all.extend(values::of(self));
            all.extend(lists::of(self));
        }
        all
    }

    /// Whether a list differs only by an earlier difference: the same one, a skipped field, or a value that it is filtered by.
    pub fn follows_from(&self, difference: &Difference, earlier: &[Difference]) -> bool {
        let chosen = self.base.turns[..=self.turn].iter().rev().take(2).filter(|it| it.action.verb == Verb::Select);
        let is_its_cause = |it: &Difference| match it.kind {
            Kind::List => it.cause == difference.cause,
            Kind::Value => chosen.clone().any(|turn| [&it.base, &it.head].contains(&&turn.action.value)),
            Kind::Step => true,
            _ => false,
        };
        difference.kind == Kind::List && earlier.iter().any(is_its_cause)
    }

    fn before(&self) -> [&'t Observation; 2] {
        [&self.base.pages[self.turn], &self.head.pages[self.turn]]
    }

    fn after(&self) -> [&'t Observation; 2] {
        [&self.base.pages[self.turn + 1], &self.head.pages[self.turn + 1]]
    }

    fn is_on_a_page(&self) -> bool {
        self.base.turns[self.turn].action.request.is_none() && self.base.first().snapshot.operation.is_none()
    }

    fn difference(&self, kind: Kind, subject: &str, title: String, [base, head]: [&str; 2]) -> Difference {
        let page = self.head.pages.get(self.turn + 1).unwrap_or(self.head.last());
        let shown = |text: &str| text.chars().take(LONGEST_SHOWN).collect();
        Difference {
            kind,
            cause: format!("{kind} {}", steady(subject)),
            detail: String::new(),
            subject: subject.into(),
            title,
            place: page.url().into(),
            base: shown(base),
            head: shown(head),
            page: self.turn + 1,
            ends_the_step: false,
        }
    }
}

/// A text less what differs between two plays: marks, numbers, ids and tokens.
pub fn steady(text: &str) -> String {
    let text = without_marks(text);
    let words = text.split_whitespace().map(|word| {
        let is_a_token = word.len() >= 7 && is_id(word.trim_matches(|c: char| !c.is_alphanumeric()));
        if is_a_token { String::new() } else { word.replace(|c: char| c.is_numeric(), "") }
    });
    Vec::from_iter(words.filter(|it| it.contains(char::is_alphabetic))).join(" ")
}
