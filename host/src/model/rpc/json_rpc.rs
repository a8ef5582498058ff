//! JSON-RPC 2.0, with its batches.

use super::{Procedure, entries_of, errors, resource};
use crate::model::http::Request;
use serde_json::{Map, Value, json};

pub(super) fn procedures(request: &Request) -> Option<Vec<Procedure>> {
    let sent = serde_json::from_str(request.request_body.as_ref().filter(|it| it.contains("\"jsonrpc\""))?).ok()?;
    let answers = request.response_json().map(entries_of).unwrap_or_default();
    let procedure = |call: Value| {
        let name = call["method"].as_str().filter(|_| call["jsonrpc"].is_string())?;
        let answer = answers.iter().find(|it| it["id"] == call["id"]);
        let arguments = match &call["params"] {
            Value::Array(values) => Map::from_iter((1..).map(|at| at.to_string()).zip(values.iter().cloned())),
            named => named.as_object().cloned().unwrap_or_default(),
        };
        Some(Procedure {
            name: name.into(),
            writes: !resource::only_reads(name),
            arguments,
            outcome: answer.map(outcome),
        })
    };
    entries_of(sent).into_iter().map(procedure).collect()
}

fn outcome(answer: &Value) -> Result<Value, (u16, Value)> {
    let Some(error) = answer.get("error").filter(|it| !it.is_null()) else { return Ok(answer["result"].clone()) };
    let message = error["message"].as_str().unwrap_or_default();
    let status = match error["code"].as_i64() {
        Some(-32603) => errors::status_of("internal", message),
        Some(-32601) => 404,
        Some(-32700 | -32600 | -32602) => 400,
        _ => errors::status_of("", message),
    };
    Err((status, json!([error])))
}
