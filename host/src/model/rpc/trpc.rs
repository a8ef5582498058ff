//! tRPC, whose path ends in the names of a batch's calls.

use super::{Procedure, entries_of};
use crate::model::http::Request;
use crate::model::page::decoded;
use serde_json::{Map, Value, json};
use url::Url;

pub(super) fn procedures(request: &Request, url: &Url) -> Option<Vec<Procedure>> {
    let parameter = |name: &str| url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned());
    let (folder, names) = url.path().rsplit_once('/')?;
    let is_a_batch = parameter("batch").is_some_and(|it| it == "1");
    (folder.ends_with("/trpc") || (is_a_batch && names.contains('.'))).then_some(())?;
    let input = parameter("input").or_else(|| request.request_body.clone()).unwrap_or_default();
    let input: Value = serde_json::from_str(&input).unwrap_or_default();
    let answers = request.response_json().map(entries_of).unwrap_or_default();
    let procedure = |(at, name): (usize, &str)| {
        let arguments = match plain(if is_a_batch { &input[at.to_string()] } else { &input }) {
            Value::Object(fields) => fields.clone(),
            Value::Null => Map::new(),
            lone => Map::from_iter([("id".into(), lone.clone())]),
        };
        Procedure { name: name.into(), writes: request.is_write(), arguments, outcome: answers.get(at).map(outcome) }
    };
    Some(decoded(names).split(',').enumerate().map(procedure).collect())
}

fn outcome(answer: &Value) -> Result<Value, (u16, Value)> {
    let Some(error) = answer.get("error").map(plain) else { return Ok(plain(&answer["result"]["data"]).clone()) };
    let status = error["data"]["httpStatus"].as_u64().and_then(|it| u16::try_from(it).ok());
    Err((status.unwrap_or(400), json!([error])))
}

/// superjson wraps each value.
fn plain(value: &Value) -> &Value {
    value.get("json").unwrap_or(value)
}
