//! One of the calls that share an address crashes, whatever the status of the request that carried it.

use super::server_error::RULE;
use explore_sdk::{Answer, Page, Strength, Verdict, path_of};

pub fn crashes_on(page: &Page) -> Vec<Answer> {
    if page.requests().iter().all(|it| !["xhr", "fetch", "direct"].contains(&it.kind.as_str())) {
        return Vec::new();
    }
    page.answers().into_iter().filter(|it| it.is_a_named_call() && it.status == 500).collect()
}

pub fn verdict(call: &Answer) -> Verdict {
    let (name, sent) = (call.name(), call.as_sent());
    let actual = call.json["errors"][0]["message"].as_str().map_or("status 500".into(), |it| format!("{it:.200}"));
    // A field that crashes does so in every query that selects it.
    let field = call.json["errors"][0]["path"].as_array().filter(|it| it.len() > 1).and_then(|it| it.last()?.as_str());
    let title =
        field.map_or(format!("Server error in {name}"), |field| format!("Server error in {name}, at \"{field}\""));
    let fingerprint = field.map_or(format!("{name} 500"), |field| format!("{field} {actual}"));
    let verdict = RULE.verdict(title, "a result, or a refusal", actual);
    let verdict = verdict.fingerprint(fingerprint).evidence(call.summary()).strength(Strength::CERTAIN);
    let path = path_of(&sent.request.url).split('?').next().unwrap_or_default();
    if sent.status == 500 {
        verdict.symptom("request", &format!("{} {path} 500", sent.request.method))
    } else {
        verdict
    }
}
