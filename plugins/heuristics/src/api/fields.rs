//! Leaves out a field that is needed, or adds one that the client should not set.

use explore_sdk::{
    Call, Expectation, Lens, LensInfo, Operation, Page, Parameter, Priority, Probe, Script, ScriptResult, Value, json,
};

const MOST_LEFT_OUT: usize = 8;

pub struct Fields;

impl Lens for Fields {
    fn describe(&self) -> LensInfo {
        super::heuristic("api-fields", "clients send the documented fields")
            .keywords(&["access-control"])
            .oracles(&["status-semantics", "access-control", "http-error"])
            .expects(&["rejected", "ignored"])
    }

    fn propose_requests(&self, _: &Page, operation: &Operation) -> Vec<Probe> {
        let mut probes = Vec::new();
        if sent(operation).next().is_some() && !operation.manages_sessions() {
            probes.push(
                operation
                    .probe(
                        "missing",
                        "leave out each field",
                        "its normal request has them all",
                        Priority::LOW.lowered(),
                    )
                    .provoking(),
            );
        }
        if operation.json_body().is_some() && !operation.manages_sessions() {
            probes.push(
                operation
                    .probe(
                        "added",
                        "add a field that is the server's to set",
                        "it takes a JSON object",
                        Priority::LOW.lowered(),
                    )
                    .provoking(),
            );
        }
        probes
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        let (operation, normal) = script.working_baseline()?;
        if script.plan() == "added" {
            return add_fields(script, &operation, normal.content());
        }
        for parameter in sent(&operation).take(MOST_LEFT_OUT) {
            script.send(operation.varied(parameter, None))?;
            if parameter.required {
                script.expect(super::rejection(format!("\"{}\" is required", parameter.name)));
            }
        }
        Ok(())
    }
}

fn sent(operation: &Operation) -> impl Iterator<Item = &Parameter> {
    operation
        .parameters
        .iter()
        .filter(|it| it.value.is_some() && (it.place == "body" || (it.place == "query" && it.required)))
}

/// Only a field that the record has and that the request does not declare is tried, and then set back.
fn add_fields(script: &mut Script, operation: &Operation, record: &Value) -> ScriptResult {
    let coveted = |name: &str, usual: &Value| match name.to_lowercase().replace('_', "").as_str() {
        "role" if usual.is_string() => Some(json!("admin")),
        "admin" | "isadmin" | "isstaff" | "verified" if usual.is_boolean() => Some(json!(true)),
        "price" | "unitprice" | "total" | "balance" | "credit" | "credits" if usual.is_number() => Some(json!(7)),
        _ => None,
    };
    let with = |name: &str, value: &Value| -> Call {
        let parameter =
            Parameter { name: name.into(), place: "body".into(), required: false, schema: String::new(), value: None };
        operation.varied(&parameter, Some(value))
    };
    let fields = record.as_object().into_iter().flatten().filter(|(name, _)| operation.parameter(name).is_none());
    let tried = fields.filter_map(|(name, usual)| Some((name, usual, coveted(name, usual).filter(|it| it != usual)?)));
    for (name, usual, value) in tried.take(3) {
        let is_taken = script.send(with(name, &value))?.content()[name] == value;
        script.expect(Expectation::new("ignored", format!("a client cannot set \"{name}\"")).with_value(name));
        if is_taken && operation.method != "POST" {
            script.send(with(name, usual))?;
        }
    }
    Ok(())
}
