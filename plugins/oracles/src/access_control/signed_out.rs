//! The browser's cache still shows a private page after signing out. Many apps accept that, so it never convicts.

use super::pages;
use explore_sdk::{Page, Rule, Strength, Verdict};

pub const RULE: Rule = Rule::new("signed-out", "after signing out, Back shows no private page");

pub fn check(owners: &Page, later: &Page) -> Option<Verdict> {
    let (what, _) = pages::private_data(owners).filter(|_| pages::repeats(owners, later))?;
    let verdict =
        RULE.verdict("Back after signing out shows a private page", "the login", format!("the page, with {what}"));
    Some(verdict.evidence(format!("{} came from the browser's cache", later.url())).strength(Strength::WEAK))
}
