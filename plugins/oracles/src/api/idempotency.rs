//! A request that gives another result when it is repeated, and records that get one id when they race.

use super::verdict_on;
use explore_sdk::{Answer, Fact, Judgement, Level, Oracle, OracleInfo, Page, Step, Value, Verdict, gist};

/// Parts of the names of fields that rightly differ between two requests.
const MOVING: &[&str] = &[
    "time",
    "date",
    "updated",
    "modified",
    "last",
    "now",
    "expire",
    "token",
    "nonce",
    "request",
    "trace",
    "version",
    "revision",
    "etag",
    "view",
    "elapsed",
    "duration",
    "took",
    "signature",
    "success",
    "changed",
    "url",
];

pub struct Idempotency;

impl Oracle for Idempotency {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("idempotency", "the same request gives another result, or requests that race share an id")
            .level(Level::Fail)
            .category("api")
            .keywords(&["#idempotency"])
            .judges(&["same-answer", "distinct"])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for (claim, earlier, later) in step.claims(&["same-answer", "distinct"]) {
            judgement.checked();
            judgement.report_all(if claim.kind == "distinct" { shared_id(step, later) } else { drift(earlier, later) });
        }
    }
}

fn drift(earlier: &Page, later: &Page) -> Option<Verdict> {
    let (first, second) =
        earlier.answer().zip(later.answer()).filter(|(first, second)| first.is_ok() && second.is_ok())?;
    let steady = |answer: &Answer| {
        let is_steady =
            |fact: &Fact| !MOVING.iter().any(|part| gist(&fact.label).contains(part)) && !fact.value.contains(':');
        let mut facts: Vec<_> = answer.facts().into_iter().filter(is_steady).map(|it| (it.label, it.value)).collect();
        facts.sort();
        facts
    };
    let was_sent = |key: &str| serde_json::from_str::<Value>(&second.sent).is_ok_and(|sent| sent.get(key).is_some());
    let differing = steady(&first).into_iter().zip(steady(&second)).filter(|(was, is)| was != is);
    let ((key, was), (_, is)) = differing.min_by_key(|((key, _), _)| !was_sent(key))?;
    let strength = match second.request.method.as_str() {
        "PUT" if was_sent(&key) => 0.75,
        // A PATCH may be meant to add, and what is read may be changed by someone else.
        _ => 0.5,
    };
    let title = format!("{} gives another \"{key}\" when it is repeated", second.name());
    Some(
        verdict_on(&second, "a repeated request gives the same result", title, &was, is)
            .evidence(first.summary())
            .strength(strength),
    )
}

fn shared_id(step: &Step, page: &Page) -> Option<Verdict> {
    // An id that is the same as before is that of a container, such as a cart.
    let before = step.turn_to(page)?.before.answer()?.id()?;
    let made: Vec<_> =
        page.answers().into_iter().filter(|it| it.is_ok() && it.id().is_some_and(|id| id != before)).collect();
    let twin_of = |one: &Answer| made.iter().find(|other| other.id() == one.id() && other.sent != one.sent);
    let (one, other) = made.iter().find_map(|one| Some((one, twin_of(one)?)))?;
    let title = format!("{} gives one id to two records that are made at once", one.name());
    let actual = format!("both got {}", one.id()?);
    Some(verdict_on(one, "each record has an id of its own", title, "two ids", actual).evidence(other.summary()))
}
