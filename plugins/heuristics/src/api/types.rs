//! Gives one input a value of the wrong type, or one past its limits.

use explore_sdk::{
    Expectation, Lens, LensInfo, Operation, Page, Parameter, Priority, Probe, Script, ScriptResult, Value, json,
    mentions,
};

const UNKNOWN_ID: u64 = 987_654_321;
/// Ordinary text that is special to some layer of a server. It is no exploit.
const PUNCTUATED: &str = "o'sample@example.test";
const MOST_PARAMETERS: usize = 6;

pub struct Types;

impl Lens for Types {
    fn describe(&self) -> LensInfo {
        super::heuristic("api-types", "clients send values of the documented type and range")
            .oracles(&["status-semantics", "http-error"])
            .expects(&["rejected", "absent"])
    }

    fn propose_requests(&self, _: &Page, operation: &Operation) -> Vec<Probe> {
        let is_worth_it = |it: &&Parameter| match it.place.as_str() {
            _ if operation.is_about_any(&["sign-in"]) => mentions(&it.name, "email") && it.value.is_some(),
            _ if operation.manages_sessions() => false,
            "body" => operation.json_body().is_some(),
            _ => operation.is_read(),
        };
        let probe = |it: &Parameter| {
            let priority = if it.value.is_some() { Priority::LOW } else { Priority::LOWEST.raised() };
            let reason = format!("\"{}\" has only had usual values", it.name);
            operation.probe(&it.name, &format!("send odd values of \"{}\"", it.name), reason, priority).provoking()
        };
        operation.parameters.iter().filter(is_worth_it).take(MOST_PARAMETERS).map(probe).collect()
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        let operation = script.operation()?;
        let parameter = operation.parameter(script.plan()).ok_or("the parameter is gone")?;
        // One try, for an account that does not exist, so that none gets locked.
        if operation.manages_sessions() {
            return script.send(operation.varied(parameter, Some(&json!(PUNCTUATED))).by("anonymous")).map(drop);
        }
        let (operation, normal) = script.baseline()?;
        if matches!(normal.status, 401 | 403 | 500..) {
            return Err(format!("the normal request got {}", normal.status).as_str().into());
        }
        // In a form any value is a text, and GraphQL takes a lone value for a list.
        let may_be_taken = |value: &Value| match value {
            Value::Object(_) => !operation.sends_json(),
            _ => {
                kind_of(&parameter.json_schema()) == Some("array")
                    && (operation.is_a_named_call() || !operation.sends_json())
            }
        };
        for (value, is_forbidden) in odd_values(parameter) {
            let is_forbidden = is_forbidden && !may_be_taken(&value);
            script.send(operation.varied(parameter, Some(&value)))?;
            if value == UNKNOWN_ID && normal.is_ok() && operation.route.ends_with(&format!("{{{}}}", parameter.name)) {
                script.expect(Expectation::new("absent", "a record that does not exist is not found"));
            } else if is_forbidden && parameter.place == "body" && normal.is_ok() {
                script.expect(super::rejection(format!(
                    "\"{}\" does not take {value:.40}",
                    parameter.name,
                    value = value.to_string()
                )));
            }
        }
        // A change that was taken is undone.
        if matches!(operation.method.as_str(), "PUT" | "PATCH") {
            script.send(operation.normal())?;
        }
        Ok(())
    }
}

/// Its type, whether or not it may also be null.
fn kind_of(schema: &Value) -> Option<&str> {
    let mut listed = schema["type"].as_array().into_iter().flatten().filter_map(Value::as_str);
    schema["type"].as_str().or_else(|| listed.find(|it| *it != "null"))
}

/// Each with whether it is certainly wrong.
fn odd_values(parameter: &Parameter) -> Vec<(Value, bool)> {
    let (schema, usual) = (parameter.json_schema(), parameter.json_value().unwrap_or_default());
    let is_declared = schema.get("type").is_some();
    let past = |key: &str, by: i64| schema[key].as_i64().map(|limit| (json!(limit.saturating_add(by)), true));
    let mut values = match kind_of(&schema) {
        _ if parameter.place == "path" => {
            vec![(json!(UNKNOWN_ID), false), (json!("sample"), false), (json!(-1), false)]
        }
        kind if matches!(kind, Some("integer" | "number")) || (kind.is_none() && usual.is_number()) => {
            let is_a_count = ["quantity", "price"].iter().any(|concept| mentions(&parameter.name, concept));
            let odd = [
                (json!("sample"), is_declared),
                (json!(-1), is_a_count),
                (json!(0), false),
                (json!(1.5), false),
                (json!(1_i64 << 62), false),
            ];
            odd.into_iter().chain(past("minimum", -1)).chain(past("maximum", 1)).collect()
        }
        Some("boolean" | "array" | "object") => vec![(json!("sample"), kind_of(&schema) != Some("boolean"))],
        _ => {
            let length = schema["maxLength"].as_u64().filter(|it| *it < 5000);
            let long = (json!("s".repeat(length.map_or(1000, |it| it as usize + 1))), length.is_some());
            vec![
                (json!(PUNCTUATED), schema.get("enum").is_some()),
                (json!(""), false),
                (json!("Größe 設定 🙂"), false),
                long,
            ]
        }
    };
    if parameter.place == "body" && kind_of(&schema) != Some("object") && !usual.is_object() {
        values.insert(0, (json!({ "sample": 1 }), is_declared));
    }
    values
}
