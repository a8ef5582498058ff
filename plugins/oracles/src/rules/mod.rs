//! A team's own spec, as expressions in the policy.

mod expression;

use explore_sdk::{
    Judgement, Level, Oracle, OracleInfo, Page, Request, Step, Strength, Turn, Verdict, setting, url_matches,
};
use expression::{Expression, Outcome, Pages};
use serde::Deserialize;
use serde_json::{Map, Value, json};

pub struct Rules;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    name: String,
    /// A glob of the pages that it holds on.
    #[serde(rename = "where")]
    place: Option<String>,
    /// `ACTION [SELECTOR]`: it holds across each such action.
    after: Option<String>,
    /// `[METHOD] GLOB`: it holds for each such response.
    response: Option<String>,
    when: Option<Expression>,
    always: Expression,
}

impl Oracle for Rules {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("rules", "a rule in the policy does not hold")
            .level(Level::Fail)
            .category("specification")
            .keywords(&["policy rule", "house rule"])
            .settings(&["rules"])
    }

    fn check_settings(&self) -> Result<(), String> {
        load()?.iter().try_for_each(|rule| rule.check().map_err(|problem| format!("rule \"{}\": {problem}", rule.name)))
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for rule in load().unwrap_or_default() {
            if let Err(problem) = rule.judge(step, judgement) {
                judgement.note("rule-failed", format!("{}\t{problem}", rule.name));
            }
        }
    }

    fn conclude(&self, judgement: &mut Judgement) {
        load().unwrap_or_default().into_iter().for_each(|rule| judgement.note("rule-defined", rule.name));
    }
}

fn load() -> Result<Vec<Rule>, String> {
    let Some(text) = setting("rules") else { return Ok(Vec::new()) };
    let entries = match serde_json::from_str(&text) {
        Ok(Value::Array(entries)) => entries,
        Ok(lone @ Value::Object(_)) => vec![lone],
        _ => return Err("write a list of {name, where, always}".into()),
    };
    let read =
        |(index, entry)| serde_json::from_value(entry).map_err(|error| format!("rule no. {}: {error}", index + 1));
    entries.into_iter().enumerate().map(read).collect()
}

impl Rule {
    fn check(&self) -> Result<(), String> {
        if self.after.is_some() && self.response.is_some() {
            return Err("give it `after` or `response`, not both".into());
        }
        let verb = self.after.as_deref().map(|after| after.split(' ').next().unwrap_or_default());
        if verb.is_some_and(|verb| {
            !["any", "click", "double-click", "fill", "select", "check", "press", "reload", "back", "navigate"]
                .contains(&verb)
        }) {
            return Err("`after` starts with an action, as in `click .filters a`, or with `any`".into());
        }
        self.place.iter().chain(&self.response).try_for_each(|glob| url_matches(glob, "GET", "").map(drop))?;
        self.when
            .iter()
            .chain([&self.always])
            .try_for_each(|expression| expression.check(self.after.is_some(), self.response.is_some()))
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) -> Result<(), String> {
        if let Some(pattern) = &self.response {
            for page in step.results() {
                for (index, request) in page.requests().iter().enumerate().filter(|(_, it)| it.status.is_some()) {
                    if url_matches(pattern, &request.method, &request.url)? {
                        self.apply(&Pages { before: None, now: page }, exchange(page, index, request), judgement)?;
                    }
                }
            }
        } else if let Some(trigger) = &self.after {
            for turn in step.turns() {
                if is_triggered_by(trigger, &turn)? {
                    self.apply(&Pages { before: Some(turn.before), now: turn.after }, Map::new(), judgement)?;
                }
            }
        } else {
            self.apply(&Pages { before: None, now: step.after() }, Map::new(), judgement)?;
        }
        Ok(())
    }

    fn apply(&self, pages: &Pages, variables: Map<String, Value>, judgement: &mut Judgement) -> Result<(), String> {
        let page = pages.now;
        let is_here = self
            .place
            .as_ref()
            .map_or(Ok(true), |glob| url_matches(glob, "GET", &pages.before.unwrap_or(page).url()))?;
        let applies = |when: &Expression| when.evaluate(pages, &variables).map(|it| matches!(it, Outcome::Holds));
        if !is_here || !page.is_settled() || !self.when.as_ref().map_or(Ok(true), applies)? {
            return Ok(());
        }
        let outcome = self.always.evaluate(pages, &variables)?;
        if !matches!(outcome, Outcome::DoesNotApply) {
            judgement.note("rule-applied", &self.name);
        }
        match outcome {
            Outcome::DoesNotApply => {}
            Outcome::Holds => judgement.checked(),
            Outcome::Broken(actual) => {
                let verdict = Verdict::new(format!("Broken rule: {}", self.name), self.always.source(), &actual);
                judgement.report(
                    verdict
                        .rule(&self.name)
                        .evidence(format!("{actual} at {}", page.url()))
                        .strength(Strength::CERTAIN)
                        .on(page),
                );
            }
        }
        Ok(())
    }
}

fn is_triggered_by(trigger: &str, turn: &Turn) -> Result<bool, String> {
    let (verb, selector) = trigger.split_once(' ').unwrap_or((trigger, ""));
    if verb != "any" && verb != turn.action.kind {
        return Ok(false);
    }
    let is_target = |element: &explore_sdk::Element| turn.action.target.is_some_and(|id| element.contains(id));
    Ok(selector.is_empty() || turn.before.try_select(selector)?.iter().any(is_target))
}

fn exchange(page: &Page, index: usize, request: &Request) -> Map<String, Value> {
    let parsed = |body: Option<String>| {
        body.map_or(Value::Null, |text| serde_json::from_str(&text).unwrap_or(Value::String(text)))
    };
    let headers: Map<_, _> =
        request.response_headers.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
    Map::from_iter([
        ("status".into(), json!(request.status)),
        ("headers".into(), headers.into()),
        ("body".into(), parsed(page.response_body(index))),
        (
            "request".into(),
            json!({ "method": request.method, "url": request.url, "body": parsed(page.request_body(index)) }),
        ),
    ])
}
