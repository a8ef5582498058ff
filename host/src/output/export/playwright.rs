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
    let actions: Vec<_> =
        finding.repro.recipes_needed().into_iter().flat_map(|it| &it.actions).chain(&finding.repro.repro).collect();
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
        "row": symptom.and_then(|it| it.target.as_ref()?.description()).map_or("page".into(), |it| plain::json(&scope(it))),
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

fn scope(target: &Description) -> String {
    match target.within.as_str() {
        "" => "page".into(),
        title => format!("page.locator(ITEMS).filter({{ hasText: {} }}).last()", Value::from(title)),
    }
}

fn locator(target: &Locator) -> String {
    let target = match target {
        Locator::Recorded(description) => description,
        Locator::Written { text, .. } => return format!("page.locator({}).first()", Value::from(text.as_str())),
    };
    let [role, name] = [&target.role, &target.name].map(|text| Value::from(text.as_str()));
    // A count in a name, as in "Cart 2", depends on what was done before.
    let uncounted = Value::from(target.name.trim_matches(|c: char| c.is_ascii_digit() || " ()".contains(c)));
    let finder = match target.hint.split_once('=') {
        _ if !target.role.is_empty() && name == uncounted && name != "" => {
            format!("getByRole({role}, {{ name: {name}, exact: true }})")
        }
        _ if !target.role.is_empty() && uncounted != "" => format!("getByRole({role}, {{ name: {uncounted} }})"),
        Some((attribute, value)) => {
            format!("locator({})", Value::from(format!("{}[{attribute}~={}]", target.tag, Value::from(value))))
        }
        None => format!("locator({}, {{ hasText: {name} }})", Value::from(target.tag.as_str())),
    };
    format!("{}.{finder}.nth({})", scope(target), target.nth)
}
