//! The id next to that of our own record gives somebody else's.
//!
//! It counts only if the record holds private data and our own list does not offer it.

use super::{is_a_transaction, leak, page_after, pages, records, stranger};
use explore_sdk::{Page, Rule, Step, Strength, Verdict, gist};

pub const RULE: Rule = Rule::new("foreign", "changing the id in an address does not give another user's record");

/// A list this short has no further page on which a record could be.
const LONGEST_WHOLE_LIST: usize = 9;

/// A page like ours for another id, which our own list does not offer.
pub fn on_a_page(step: &Step, ours: &Page, theirs: &Page) -> Option<Verdict> {
    let words = |page: &Page| page.heading().map(|text| gist(&text).replace(|c: char| c.is_ascii_digit(), ""));
    let is_alike = theirs.route() == ours.route() && theirs.url() != ours.url() && words(theirs) == words(ours);
    let (what, _) = pages::private_data(theirs)
        .filter(|_| is_alike && is_a_transaction(&ours.route()) && pages::content(ours) != pages::content(theirs))?;
    let list = page_after(step, theirs)
        .filter(|list| pages::links_to(list, &ours.url()) && !pages::links_to(list, &theirs.url()))?;
    let verdict = leak(RULE, stranger("other"), &ours.route(), format!("{} is shown, with {what}", theirs.url()));
    let verdict = verdict.evidence(format!("{} lists {} and not {}", list.url(), ours.url(), theirs.url()));
    Some(verdict.strength(if list.entries().len() > LONGEST_WHOLE_LIST {
        Strength::MODERATE
    } else {
        Strength::STRONG.raised()
    }))
}

pub fn in_an_answer(step: &Step, ours: &Page, page: &Page) -> Option<Verdict> {
    let (ours, theirs) = (ours.answer()?, page.answer()?);
    let (what, strength) = records::private_data(&theirs)?;
    let has_another_owner = match records::owner_of(&ours).zip(records::owner_of(&theirs)) {
        _ if records::is_our_profile(&ours) => {
            !records::is_our_profile(&theirs) && !gist(&ours.content()["role"].to_string()).contains("admin")
        }
        Some((our_owner, their_owner)) => our_owner != their_owner,
        None => page_after(step, page).is_some_and(|list| records::lists(list, &ours)),
    };
    let verdict = leak(RULE, stranger("other"), &theirs.name(), format!("we got {what} of someone else"));
    let verdict = verdict.evidence(ours.summary()).evidence(theirs.summary()).strength(strength);
    (has_another_owner && !records::is_listed(step, page, &theirs)).then_some(verdict)
}
