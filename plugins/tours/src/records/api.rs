//! One record from its making to its deletion, through the API.

use explore_sdk::{
    Call, Expectation, Operation, Page, Priority, Probe, Script, ScriptResult, Value, json, mark, mark_in,
    mentions_any, run,
};

pub const PLAN: &str = "api";
const ODD_TEXT: &str = "a & b < c 'd' \"e\" Fuß Ж 山川";

type Fields = Vec<(String, Value)>;

/// What the pages call is tested through the pages, which know its tokens.
pub fn probe(operation: &Operation) -> Option<Probe> {
    let has_a_text = operation.json_body().is_some_and(|body| mark_in(&body.to_string()).is_some());
    let can_be_read = [one_of(operation), operation.url.clone()].iter().any(|url| is_offered(operation, "GET", url));
    let makes_records = operation.method == "POST" && operation.source != "observed" && !operation.manages_sessions();
    (makes_records && has_a_text && can_be_read).then(|| {
        let probe = operation.probe(
            PLAN,
            "make, read, edit and delete a record",
            "it may make a record that can be read back",
            Priority::HIGH,
        );
        probe.long()
    })
}

/// `/users/register` fits `/users/{id}` too, and is no list for that.
fn is_offered(making: &Operation, method: &str, url: &str) -> bool {
    run::operation_for(method, url).is_some_and(|it| it.route.starts_with(making.route.trim_end_matches('/')))
}

fn one_of(operation: &Operation) -> String {
    format!("{}/{{created}}", operation.url.split('?').next().unwrap_or_default().trim_end_matches('/'))
}

/// A list may need the record's parent, which the create has named too.
fn list_of(making: &Operation, fields: &Fields) -> String {
    let path = making.url.split('?').next().unwrap_or_default();
    let Some(mut list) = run::operation_for("GET", path) else { return making.url.clone() };
    let required: Vec<_> = list.parameters.iter().filter(|it| it.place == "query" && it.required).cloned().collect();
    if required.is_empty() && !list.is_a_named_call() {
        return making.url.clone();
    }
    for parameter in required {
        if let Some((_, value)) = fields.iter().find(|(key, _)| *key == parameter.name) {
            list.url = list.varied(&parameter, Some(value)).url().into();
        }
    }
    format!("{path}?{}", list.url.split_once('?').unwrap_or_default().1)
}

pub fn run(script: &mut Script) -> ScriptResult {
    let operation = script.operation()?;
    let normal = Fields::from_iter(operation.json_body().and_then(|it| it.as_object().cloned()).unwrap_or_default());
    let mut fields = Fields::new();
    let mut answer = None;
    for candidate in [changed(&operation, &with_optional(&operation, &normal), "made"), marked(&normal, "made")] {
        if answer.as_ref().is_none_or(|it: &explore_sdk::Answer| matches!(it.status, 400..500)) {
            (answer, fields) = (Some(script.send(operation.normal().body(object(&candidate)))?), candidate);
        }
    }
    let answer = answer.filter(|it| it.is_ok()).ok_or("no record could be made")?;
    let (made, address, list) = (script.page(), one_of(&operation), list_of(&operation, &fields));
    let has =
        |method: &str, url: &str| is_offered(&operation, method, url) && (answer.created.is_some() || url != address);
    let read = |script: &mut Script, written: &Page, what: &str, urls: &[&String]| {
        urls.iter().filter(|url| has("GET", url)).try_for_each(|url| {
            script.send(Call::get(*url))?;
            script.expect(
                Expectation::new("record-read", "what is written is read back")
                    .since(written)
                    .with("made", made.index())
                    .with("after", what),
            );
            ScriptResult::Ok(())
        })
    };
    let one = if has("GET", &address) { &address } else { &list };
    read(script, &made, "create", &[&address, &list])?;
    if let Some(method) = ["PATCH", "PUT"].into_iter().find(|it| has(it, &address)) {
        let editing = run::operation_for(method, &address).ok_or("its operation is gone")?;
        let declared = Vec::from_iter(editing.parameters.iter().filter(|it| it.place == "body").map(|it| &it.name));
        fields.retain(|(key, _)| declared.is_empty() || declared.contains(&key));
        // With another name it would move to another address.
        let (names, mut fields): (Fields, Fields) =
            fields.into_iter().partition(|(_, value)| value.is_string() && value.as_str() == answer.created.as_deref());
        let title =
            fields.iter().position(|(_, value)| value.as_str().is_some_and(|it| mark_in(it).is_some())).unwrap_or(0);
        for round in ["title", "edges", "empty"].into_iter().filter(|_| !fields.is_empty()).collect::<Vec<_>>() {
            let mut next = if round == "title" { fields.clone() } else { changed(&editing, &fields, round) };
            next[title] =
                if round == "edges" { next[title].clone() } else { marked(&fields, round).swap_remove(title) };
            let body = if round == "title" && method == "PATCH" {
                &next[title..=title]
            } else {
                &[&names[..], &next].concat()
            };
            if script.send(Call::new(method, &address).body(object(body)))?.is_ok() {
                fields = next;
                read(script, &script.page(), "edit", &[one])?;
            }
        }
    }
    if has("DELETE", &address) && script.send(Call::new("DELETE", &address))?.is_ok() {
        read(script, &script.page(), "delete", &[&address, &list])?;
    }
    Ok(())
}

fn object(fields: &[(String, Value)]) -> Value {
    fields.iter().cloned().collect()
}

/// With a value for each plain field that the contract declares besides.
fn with_optional(operation: &Operation, normal: &Fields) -> Fields {
    let optional =
        operation.parameters.iter().filter(|it| it.place == "body" && it.value.is_none() && is_free(&it.name));
    let filled = optional.filter_map(|it| {
        let schema = it.json_schema();
        let is_plain = ["enum", "pattern", "format", "readOnly", "writeOnly", "deprecated"]
            .iter()
            .all(|key| schema.get(key).is_none_or(|_| *key == "format" && schema["type"] != "string"));
        let value = match schema["type"].as_str().filter(|_| is_plain)? {
            "string" => json!(format!("sample{}", mark(&it.name))),
            "boolean" => json!(schema["default"] == true),
            "integer" | "number" => json!(1),
            _ => return None,
        };
        Some((it.name.clone(), value))
    });
    normal.iter().cloned().chain(filled).collect()
}

/// Not one that names another record, or does something.
fn is_free(key: &str) -> bool {
    let refers = key == "id" || ["_id", "Id", "ID", "_ids"].iter().any(|it| key.ends_with(it));
    !refers
        && !mentions_any(
            key,
            &["admin", "password", "credential", "delete", "exclusive", "notify", "publish", "send", "email"],
        )
}

fn marked(fields: &Fields, round: &str) -> Fields {
    let renew = |(key, value): &(String, Value)| {
        let text =
            value.as_str().and_then(|text| Some(text.replacen(&mark_in(text)?, &mark(&format!("{round} {key}")), 1)));
        (key.clone(), text.map_or_else(|| value.clone(), Into::into))
    };
    fields.iter().map(renew).collect()
}

fn changed(operation: &Operation, fields: &Fields, round: &str) -> Fields {
    let change = |(at, (key, value)): (usize, (String, Value))| {
        let declared = operation.parameters.iter().find(|it| it.place == "body" && it.name == key);
        let schema = declared.map(|it| it.json_schema()).unwrap_or_default();
        let fits = |number: f64| {
            schema["minimum"].as_f64().is_none_or(|it| it <= number)
                && schema["maximum"].as_f64().is_none_or(|it| number <= it)
        };
        let value = match (&value, round) {
            _ if !is_free(&key) || schema.get("enum").or(schema.get("pattern")).is_some() => value,
            (Value::Bool(_), "empty") => json!(false),
            (Value::Bool(flag), _) => json!(!flag),
            (Value::Number(_), "empty") if fits(0.0) => json!(0),
            (Value::Number(_), "edges") if schema["type"] == "number" && fits(18.75) => json!(18.75),
            (Value::Number(_), "edges") if fits(19.0 + at as f64) => json!(19 + at),
            (Value::Number(_), "made") if fits(7.0 + at as f64) => json!(7 + at),
            (Value::String(text), "empty") if mark_in(text).is_some() && declared.is_some_and(|it| !it.required) => {
                json!("")
            }
            (Value::String(text), "edges")
                if mark_in(text).is_some()
                    && !text.contains('@')
                    && schema["maxLength"].as_u64().is_none_or(|it| it > 60) =>
            {
                json!(format!("{text} {ODD_TEXT}"))
            }
            _ => value,
        };
        (key, value)
    };
    marked(fields, round).into_iter().enumerate().map(change).collect()
}
