//! The page says that a product was added, and the cart then says that it is empty.

use explore_sdk::{Page, Rule, Tone, Turn, Verdict, mentions};

pub const RULE: Rule = Rule::new("in-cart", "what is added is in the cart");

pub fn check(adding: &Turn, name: &str, cart: &Page) -> Option<Verdict> {
    let is_empty = cart.lines().iter().any(|line| line.text.len() < 60 && mentions(&line.text, "empty"));
    let told = adding.notice(Tone::Success).filter(|_| is_empty)?;
    let verdict = RULE.verdict(
        format!("The cart is empty after \"{name}\" was added"),
        format!("\"{name}\" is in the cart"),
        "the cart says that it is empty",
    );
    Some(verdict.fingerprint("not in the cart").evidence(format!("the page said \"{}\"", told.text)))
}
