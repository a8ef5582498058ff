//! The status that an answer under status 200 amounts to.

use super::Resource;
use regex::RegexSet;
use serde_json::Value;
use std::sync::LazyLock;

/// What a code or a message says. Of several that fit, the first counts.
const MEANINGS: [(u16, &str); 6] = [
    (
        500,
        "(?:type|reference|range|key|attribute|integrity|operational) ?error|cannot read propert|is not a function|\
         is not defined|is not iterable|nonetype|nil:nilclass|nullpointer|nil pointer|by zero|sqlstate|\
         codec can.t|index out of|has no attribute|unsupported operand|\
         econnrefused|cannot return null for non-nullable|^internal (?:server )?error|^unexpected error",
    ),
    (429, "rate.?limit|too.many.requests|throttl"),
    (401, "unauthenticated|not.?authenticated|authentication|(?:log|sign)(?:ged|ed)?.?in|^unauthorized$"),
    (403, "forbidden|authori[sz]|permission|denied|not.?allowed|not.your"),
    (404, "not.?found|no.such|does.?n.?t.exist|does.not.exist|unknown"),
    (400, "bad.|invalid|valid|parse|required|already|exists|must|cannot|too.(?:long|short)|conflict|duplicate|empty"),
];

static PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
    RegexSet::new(MEANINGS.map(|(_, pattern)| format!("(?i){pattern}"))).expect("the patterns are fixed")
});

fn meaning_of(text: &str) -> Option<u16> {
    PATTERNS.matches(text).iter().next().map(|at| MEANINGS[at].0)
}

/// Some servers call every error internal that a resolver throws with no code, so a message that refuses comes first.
pub(super) fn status_of(code: &str, message: &str) -> u16 {
    let is_internal = code.to_lowercase().contains("internal");
    let by_code = meaning_of(code).filter(|_| !is_internal);
    by_code.or_else(|| meaning_of(message)).unwrap_or(if is_internal { 500 } else { 400 })
}

/// A result with no envelope around it. It may itself say that the call has failed.
pub(super) fn of_result(result: Value, resource: &Resource) -> (u16, Value) {
    let is_filled = |it: &Value| it.get(0).is_some() || it.is_object() || it.as_str().is_some_and(|it| !it.is_empty());
    let is_an_envelope = result.is_object() && result.get("id").is_none();
    let parts = || result.as_object().into_iter().flat_map(|it| it.values());
    let has_only_messages =
        !parts().any(Value::is_object) && parts().any(|it| it[0]["message"].is_string() && it[0].get("id").is_none());
    let has_failed = has_only_messages
        || ["errors", "userErrors", "error"].iter().any(|key| is_filled(&result[key]))
        || ["ok", "success"].iter().any(|key| result[key] == false);
    let error_type = result["__typename"].as_str().filter(|it| it.ends_with("Error"));
    let status = match result {
        _ if let Some(name) = error_type => meaning_of(name).filter(|it| *it < 500).unwrap_or(400),
        _ if is_an_envelope && has_failed && resource.method != "GET" => 400,
        Value::Null if resource.id.is_some() && matches!(resource.method, "GET" | "PATCH") => 404,
        Value::Bool(false) if matches!(resource.method, "PATCH" | "DELETE") => 404,
        _ => 200,
    };
    (status, if status == 200 && is_an_envelope { content_of(result) } else { result })
}

fn content_of(envelope: Value) -> Value {
    let nodes = envelope["edges"].as_array().map(|edges| edges.iter().map(|it| it["node"].clone()).collect());
    let nodes = nodes.or_else(|| envelope.get("nodes").filter(|it| it.is_array()).cloned());
    let records: Vec<_> =
        envelope.as_object().into_iter().flat_map(|it| it.values()).filter(|it| it.is_object()).collect();
    let has_a_token = envelope.as_object().is_some_and(|it| it.keys().any(|key| key.to_lowercase().contains("token")));
    let only = (records.len() == 1 && records[0].get("id").is_some() && !has_a_token).then(|| records[0].clone());
    nodes.or(only).unwrap_or(envelope)
}
