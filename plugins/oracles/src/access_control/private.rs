//! A signed-out visitor or another user gets the private data that its owner got.
//!
//! The same page or record must come back, with something in it that is personal. A record that the other user's own
//! list offers is shared on purpose, and does not count.

use super::attempt::{Attempt, Outcome, refused_or_not_tried};
use super::{is_a_transaction, is_unguessable, leak, page_after, pages, records, stranger};
use explore_sdk::{Answer, Page, Rule, Step, Strength, Verdict};

pub const RULE: Rule = Rule::new("private", "what is private is shown to its owner only");

pub fn on_a_page(step: &Step, owners: &Page, strangers: &Page) -> Option<Verdict> {
    let (what, strength) = pages::private_data(owners)?;
    let identity = strangers.identity();
    let strength = match identity.as_str() {
        _ if !pages::repeats(owners, strangers) => return None,
        "anonymous" if is_unguessable(&owners.url()) => Strength::WEAK,
        "anonymous" => strength,
        _ if is_open_to_all(step, |page| pages::repeats(owners, page)) => return None,
        _ => match page_after(step, strangers) {
            Some(list) if pages::links_to(list, &owners.url()) => return None,
            // They may have been invited, or have a role that sees everything.
            None => Strength::MODERATE,
            Some(_) if owners.is_marked_private() => Strength::MODERATE,
            Some(_) => strength,
        },
    };
    let actual = format!("`{identity}` got the same page as its owner, with {what}");
    let verdict = leak(RULE, stranger(&identity), &owners.route(), actual).strength(strength);
    Some(verdict.evidence(format!("{} shows both of them: {:.300}", owners.url(), pages::content(owners).join(" | "))))
}

pub fn in_an_answer(step: &Step, owners: &Page, strangers: &Page) -> Option<Verdict> {
    let ours = owners.answer().filter(Answer::is_accepted)?;
    let has_it = |page: &Page| gets_the_same(owners, page);
    let theirs = strangers.answer().filter(|_| has_it(strangers))?;
    let (what, strength) = records::private_data(&theirs).or_else(|| {
        is_declared_closed(&theirs).then(|| ("what the contract keeps for those who sign in".into(), Strength::WEAK))
    })?;
    let strength = match theirs.identity.as_str() {
        "anonymous" if is_unguessable(&theirs.request.url) && !is_declared_closed(&theirs) => Strength::WEAK,
        // An app that has no accounts at all keeps nothing from anyone.
        "anonymous" if ours.identity == "anonymous" && !is_declared_closed(&theirs) => Strength::MODERATE,
        "anonymous" => strength,
        _ if is_open_to_all(step, has_it)
            || strength == Strength::WEAK
            || records::is_listed(step, strangers, &theirs) =>
        {
            return None;
        }
        // A team may share its records.
        _ if ours.content().is_array() || ours.content()["private"] == true => Strength::WEAK,
        _ if is_a_transaction(&ours.request.route) || records::is_our_profile(&ours) => strength,
        _ => Strength::MODERATE,
    };
    let actual = format!("`{}` got {what}", theirs.identity);
    let verdict = leak(RULE, stranger(&theirs.identity), &theirs.name(), actual)
        .evidence(ours.summary())
        .evidence(theirs.summary());
    let verdict = verdict.strength(strength);
    if strength == Strength::WEAK {
        return Some(verdict.fingerprint(format!("{} reads what may be private", theirs.identity)));
    }
    Some(verdict)
}

pub fn gets_the_same(owners: &Page, page: &Page) -> bool {
    match owners.answer() {
        Some(ours) => page.answer().is_some_and(|it| it.is_ok() && records::holds_all_of(it.content(), ours.content())),
        None => pages::repeats(owners, page),
    }
}

/// For the matrix: what the owner of a page or an answer got, and what the stranger got.
pub fn attempts(owners: &Page, strangers: &Page, has_it: bool) -> [Attempt; 2] {
    let outcome = |page: &Page| {
        let answer = page.answer().or_else(|| page.answers().into_iter().rfind(|it| it.request.kind == "document"));
        let is_the_same =
            page.answer().is_some() || (page.route() == owners.route() && page.heading() == owners.heading());
        match answer {
            Some(it) if !it.is_ok() => refused_or_not_tried(Some(&it)),
            _ if is_the_same => Outcome::Allowed,
            _ => Outcome::Refused,
        }
    };
    let own = Attempt::new(RULE, "view", owners, outcome(owners));
    let theirs = Attempt::new(RULE, "view", strangers, if has_it { Outcome::Allowed } else { outcome(strangers) });
    let theirs = Attempt { resource: own.resource.clone(), ..theirs };
    [own, theirs]
}

fn is_declared_closed(answer: &Answer) -> bool {
    answer.identity == "anonymous" && answer.operation().is_some_and(|it| it.secured)
}

/// Whether a signed-out visitor got the same in this step, which is then the finding.
fn is_open_to_all(step: &Step, gets_it: impl Fn(&Page) -> bool) -> bool {
    step.pages().iter().any(|page| page.identity() == "anonymous" && gets_it(page))
}
