//! Sends requests again, at once, or in the wrong order.

use explore_sdk::{
    Call, Expectation, Lens, LensInfo, Operation, Page, Priority, Probe, Script, ScriptResult, Value, gist,
};

const PAGE_SIZES: &[&str] = &["perpage", "pagesize", "limit", "size"];
const SMALL_PAGE: u64 = 3;
const MOST_PAGES: u64 = 8;
/// A second read of one record seldom differs, so this comes after even the lowest level.
const REREAD_PRIORITY: Priority = Priority::new(0.08);

pub struct Ordering;

impl Lens for Ordering {
    fn describe(&self) -> LensInfo {
        super::heuristic("api-ordering", "requests come one at a time, in order")
            .oracles(&["idempotency", "pagination", "status-semantics", "http-error"])
            .expects(&["same-answer", "distinct", "absent", "paged"])
    }

    fn propose_requests(&self, _: &Page, operation: &Operation) -> Vec<Probe> {
        let probe = |plan, summary, priority| {
            operation.probe(plan, summary, "a client may retry, race or skip ahead", priority)
        };
        match operation.method.as_str() {
            _ if operation.manages_sessions() => Vec::new(),
            "GET" if operation.route.ends_with('}') => vec![probe("again", "send it twice", REREAD_PRIORITY)],
            "GET" => vec![probe("pages", "send it twice, then walk its pages", Priority::LOW.lowered())],
            "POST" => Vec::from_iter(
                operation
                    .json_body()
                    .map(|_| probe("race", "send three at once", Priority::VERY_LOW.raised()).provoking()),
            ),
            "DELETE" => {
                vec![probe("after-delete", "use the record after deleting it", Priority::VERY_LOW.raised()).provoking()]
            }
            _ => vec![probe("again", "send it twice", Priority::LOW.lowered())],
        }
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        let (operation, normal) = script.working_baseline()?;
        let first = script.page();
        match script.plan() {
            "race" => {
                script.send(operation.normal().body(numbered(&operation)).times(3))?;
                script.expect(Expectation::new("distinct", "records that are made at once get ids of their own"));
            }
            "after-delete" => {
                script.send(Call::get(&operation.url))?;
                script.expect(Expectation::new("absent", "a deleted record is not found").by_convention());
                script.send(operation.normal())?;
            }
            plan => {
                script.send(operation.normal())?;
                script.expect(Expectation::new("same-answer", "the same request gets the same answer").since(&first));
                if plan == "pages" && normal.content().is_array() {
                    walk_pages(script, &operation, &normal.json)?;
                }
            }
        }
        Ok(())
    }
}

/// The normal body with its free text numbered, so that the copies are different records.
fn numbered(operation: &Operation) -> Value {
    let mut body = operation.json_body().unwrap_or_default();
    let texts = body.as_object_mut().into_iter().flat_map(|fields| fields.values_mut());
    let is_made_up = |text: &str| text.to_lowercase().starts_with("sample") && !text.contains('@');
    let is_prose = |text: &str| text.split_whitespace().filter(|word| word.starts_with(char::is_lowercase)).count() > 1;
    let free = texts.filter(|value| value.as_str().is_some_and(|text| is_made_up(text) || is_prose(text)));
    free.for_each(|value| *value = format!("{}{{copy}}", value.as_str().unwrap_or_default()).into());
    body
}

fn walk_pages(script: &mut Script, operation: &Operation, normal: &Value) -> ScriptResult {
    let named = |names: &[&str]| {
        operation.parameters.iter().find(|it| it.place == "query" && names.contains(&gist(&it.name).as_str()))
    };
    let is_numbered = named(&["page"]).is_some() || ["page", "current_page"].iter().any(|key| normal[key].is_number());
    let offset = named(&["offset", "skip"]).filter(|_| !is_numbered);
    let size = named(PAGE_SIZES).map(|it| (it.name.as_str(), SMALL_PAGE));
    if !is_numbered && offset.zip(size).is_none() {
        return Ok(());
    }
    let start = script.page();
    for index in 0..MOST_PAGES {
        let position = offset.map_or(("page", index + 1), |it| (it.name.as_str(), index * SMALL_PAGE));
        let answer = script.send(Call::get(operation.url_with(&Vec::from_iter(size.into_iter().chain([position])))))?;
        if answer.content().as_array().is_none_or(Vec::is_empty) {
            break;
        }
    }
    let asked = size.map_or(String::new(), |(_, size)| size.to_string());
    script.expect(Expectation::new("paged", "pages neither repeat nor lose an entry").since(&start).with_value(asked));
    Ok(())
}
