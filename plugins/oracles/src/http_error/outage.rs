//! The server refuses the connection, or a gateway answers with 502 to 504.
//!
//! The host waits out an outage of the whole app, so this is the fault of one route. It is as likely the environment's
//! as the app's.

use explore_sdk::{Request, Rule, Strength, Verdict};

pub const RULE: Rule = Rule::new("outage", "the server is available");

pub fn check(request: &Request) -> Option<Verdict> {
    let failure = match request.status {
        None => request.failure.clone().filter(|it| it.contains("CONNECTION_REFUSED"))?,
        Some(status @ 502..=504) => status.to_string(),
        Some(_) => return None,
    };
    let title = format!("The server is unavailable for {}", request.route);
    let verdict = RULE.verdict(title, "an answer", &failure).strength(Strength::WEAK);
    Some(verdict.evidence(format!("{} {} got {failure}", request.method, request.url)).of_the_environment())
}
