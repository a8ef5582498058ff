//! An operation answers 401 to a session that other operations accept. That takes the whole run to see.

use explore_sdk::{Answer, Judgement, Rule, Strength, Verdict, run};

pub const RULE: Rule = Rule::new("forbidden", "401 is for a missing session, and 403 for a missing right");

const ACCEPTED: &str = "accepted";
const REFUSED: &str = "refused";

pub fn note(answer: &Answer, judgement: &mut Judgement) {
    let Some(operation) = answer.operation().filter(|it| it.secured && !it.manages_sessions()) else { return };
    match answer.status {
        200..300 => judgement.note(ACCEPTED, operation.name()),
        401 => judgement.note(REFUSED, operation.name()),
        _ => {}
    }
}

pub fn check() -> Option<Verdict> {
    let (accepted, refused) = (run::notes(ACCEPTED), run::notes(REFUSED));
    let working = accepted.first()?;
    let name = refused.iter().find(|name| !accepted.contains(name))?;
    let verdict =
        RULE.verdict(format!("{name} answers a signed-in user with 401"), "403", "401").fingerprint("401 for 403");
    Some(verdict.evidence(format!("the same session is accepted by {working}")).strength(Strength::WEAK))
}
