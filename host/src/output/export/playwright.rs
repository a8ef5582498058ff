//! A finding as a Playwright test that fails while the bug is there.

use crate::findings::Finding;
use crate::model::action::{Action, Verb};
use crate::model::locator::{Description, Locator};
use crate::model::plain;
use crate::output::templates;
use anyhow::Result;
use serde_json::{Value, json};

/// A finding with no symptom that a test can see by itself, or with an action that Playwright lacks, is judged by
/// `explore replay`.
pub fn test(finding: &Finding, file: &str, target: &str) -> Result<String> {
    let whole = finding.repro.with_setup();
    let actions: Vec<_> = whole.recipes_needed().into_iter().flat_map(|it| &it.actions).chain(&whole.repro).collect();
    // Only a replay learns the id of the record that it has made.
    let names_an_id =
        |action: &Action| finding.repro.records.iter().flat_map(|it| &it.ids).any(|id| id.is_in(&action.value));
    let statements: Option<Vec<_>> =
        actions.iter().map(|it| Some(plain::json(&statement(it).filter(|_| !names_an_id(it))?))).collect();
    let symptom = finding.symptom.as_ref().filter(|_| statements.is_some());
    let dead = symptom.and_then(|it| actions.iter().rposition(|action| action.target == it.target));
    let context = json!({
        "finding": finding,
        "file": file,
        "target": target,
        "statements": statements,
        "symptom": symptom,
        "position": dead,
        "row": symptom.and_then(|it| it.target.as_ref()?.description()).map_or("", |it| &it.within),
    });
    templates::render(if symptom.is_some() { "playwright.txt" } else { "playwright-replay.txt" }, &context)
}

fn statement(action: &Action) -> Option<String> {
    let value = Value::from(action.value.as_str());
    let on_target = |call: String| Some(format!("{}.{call}", locator(action.target.as_ref()?)));
    match action.verb {
        Verb::Click | Verb::Hover | Verb::Focus | Verb::Check | Verb::Uncheck => {
            on_target(format!("{}()", action.verb))
        }
        Verb::DoubleClick => on_target("dblclick()".into()),
        Verb::Select if action.by_widget => Some(format!("choose({}, {value})", locator(action.target.as_ref()?))),
        _ if action.by_widget => None,
        Verb::Drag => {
            // Playwright would find a plain element's wrapper, or another of its class.
            let is_known = |it: &Description| {
                (!it.role.is_empty() && !it.name.is_empty()) || !(it.hint.is_empty() || it.hint.starts_with("class="))
            };
            let to = action.to.as_ref()?;
            action.target.iter().chain([to]).all(|it| it.description().is_none_or(is_known)).then_some(())?;
            on_target(format!("dragTo({}, {{ steps: 10 }})", locator(to)))
        }
        Verb::Fill => on_target(format!("fill({value})")),
        Verb::Select => on_target(format!("selectOption({value})")),
        Verb::Press => on_target(format!("press({value})")).or_else(|| Some(format!("page.keyboard.press({value})"))),
        Verb::Navigate => Some(format!("page.goto(moved({value}))")),
        Verb::Back => Some("page.goBack()".into()),
        Verb::Forward => Some("page.goForward()".into()),
        Verb::Blur => Some("page.evaluate(() => document.activeElement?.blur())".into()),
        Verb::Scroll => on_target("scrollIntoViewIfNeeded()".into()),
        Verb::GoOnline => Some("page.context().setOffline(false)".into()),
        Verb::Reload => Some("page.reload()".into()),
        Verb::GoOffline => Some("page.context().setOffline(true)".into()),
        _ => None,
    }
}

/// The template's `find` takes what was recorded, since Playwright gives some controls another role or name.
fn locator(target: &Locator) -> String {
    match target {
        Locator::Recorded(description) => format!("(await find({}))", json!(description)),
        Locator::Written { text, .. } => format!("page.locator({}).first()", Value::from(text.as_str())),
    }
}
