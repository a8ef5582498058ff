//! A CEL expression whose questions about the page, such as `count('li')`, are answered before it is evaluated.

use explore_sdk::{Element, Page, Record, States, View, amounts, evaluate, find_all, numbers};
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// A question, or else a string, so that a question inside a string is left alone.
const QUESTION: &str =
    r#"(before\.)?\b(count|texts?|numbers?|sum|visible)\(\s*(?:'([^']*)'|"([^"]*)")\s*\)|'[^']*'|"[^"]*""#;

const NAMES: &str = "a rule has count, visible, text, texts, number, numbers, sum and near, with a selector in quotes; \
    url, identity and records; and with `response:`, status, headers, body and request";

#[derive(Deserialize)]
pub struct Expression(String);

pub struct Pages<'a> {
    pub before: Option<&'a Page<'a>>,
    pub now: &'a Page<'a>,
}

pub enum Outcome {
    Holds,
    /// With the values that broke it.
    Broken(String),
    /// It asks about an element that is not on this page.
    DoesNotApply,
}

struct Question {
    written: String,
    is_about_before: bool,
    function: String,
    selector: String,
}

impl Expression {
    pub fn source(&self) -> &str {
        &self.0
    }

    pub fn check(&self, has_before: bool, is_of_a_response: bool) -> Result<(), String> {
        if !has_before && self.questions()?.iter().any(|question| question.is_about_before) {
            return Err("`before.` needs an `after:` that names the action".into());
        }
        evaluate(&self.0, None)?;
        // A name that is not declared shows only when the expression is evaluated.
        let mut source = self.0.clone();
        let mut questions = self.questions()?;
        questions.sort_by_key(|question| !question.is_about_before);
        for question in questions {
            source = source.replace(&question.written, question.sample_answer());
        }
        let mut variables = json!({ "url": "", "identity": "", "records": [] });
        for name in ["status", "headers", "body", "request"].into_iter().filter(|_| is_of_a_response) {
            variables[name] = if name == "status" { json!(200) } else { json!({}) };
        }
        match evaluate(&source, Some(&variables.to_string())) {
            Err(problem) if problem.starts_with("Undeclared reference") => Err(format!("{problem}; {NAMES}")),
            _ => Ok(()),
        }
    }

    pub fn evaluate(&self, pages: &Pages, given: &Map<String, Value>) -> Result<Outcome, String> {
        let mut variables = given.clone();
        variables.extend([("url".into(), json!(pages.now.url())), ("identity".into(), json!(pages.now.identity()))]);
        if self.0.contains("records") {
            variables.insert("records".into(), pages.now.records().iter().map(|it| record(pages.now, it)).collect());
        }
        let (mut source, mut readings) = (self.0.clone(), Vec::new());
        let mut questions = self.questions()?;
        // `count('a')` is also the end of `before.count('a')`.
        questions.sort_by_key(|question| !question.is_about_before);
        for (index, question) in questions.iter().enumerate() {
            let page = pages.before.filter(|_| question.is_about_before).unwrap_or(pages.now);
            let Some(answer) = question.answer(page)? else { return Ok(Outcome::DoesNotApply) };
            source = source.replace(&question.written, &format!("_answer{index}"));
            readings.push(format!("{} is {answer}", question.written));
            variables.insert(format!("_answer{index}"), answer);
        }
        readings.extend(
            ["status", "body"]
                .iter()
                .filter_map(|name| Some(format!("{name} is {:.200}", given.get(*name)?.to_string()))),
        );
        readings.dedup();
        match evaluate(&source, Some(&Value::Object(variables).to_string())).as_deref() {
            Ok("true") => Ok(Outcome::Holds),
            Ok("false") => {
                Ok(Outcome::Broken(if readings.is_empty() { "it is false".into() } else { readings.join(", ") }))
            }
            Ok(other) => Err(format!("it gives {other}, not true or false")),
            // A response that lacks a field which the rule reads has broken the rule.
            Err(problem) if !given.is_empty() && problem.starts_with("No such key") => {
                Ok(Outcome::Broken(format!("{problem}; {}", readings.join(", "))))
            }
            Err(problem) => Err(problem.clone()),
        }
    }

    fn questions(&self) -> Result<Vec<Question>, String> {
        let question = |groups: Vec<String>| {
            let [written, before, function, single, double] = <[String; 5]>::try_from(groups).ok()?;
            (!function.is_empty()).then(|| Question {
                written,
                is_about_before: !before.is_empty(),
                function,
                selector: single + &double,
            })
        };
        Ok(find_all(QUESTION, &self.0)?.into_iter().filter_map(question).collect())
    }
}

impl Question {
    fn sample_answer(&self) -> &'static str {
        match self.function.as_str() {
            "visible" => "true",
            "text" => "''",
            "texts" => "['']",
            "numbers" => "[1]",
            "sum" => "1.0",
            _ => "1",
        }
    }

    fn answer(&self, page: &Page) -> Result<Option<Value>, String> {
        let mut shown = page.try_select(&self.selector)?;
        shown.retain(|element| element.is(States::VISIBLE));
        Ok(match self.function.as_str() {
            "count" => Some(json!(shown.len())),
            "visible" => Some(json!(!shown.is_empty())),
            "text" => shown.first().map(|element| json!(element.content())),
            "texts" => Some(shown.iter().map(Element::content).collect()),
            "number" => shown.first().and_then(number_in),
            "numbers" => Some(shown.iter().filter_map(number_in).collect()),
            _ => Some(json!(shown.iter().filter_map(number_in).filter_map(|it| it.as_f64()).sum::<f64>())),
        })
    }
}

/// With what the page shows of it.
fn record(page: &Page, record: &Record) -> Value {
    let marks = record.marks.join(" ");
    let shown = |view| page.view_of(&marks, view).map(|it| page.text_of(&it)).unwrap_or_default();
    json!({
        "kind": record.kind,
        "label": record.label,
        "by": record.by,
        "did": record.did,
        "fields": Map::from_iter(record.fields.iter().map(|it| (it.label.clone(), json!(it.value)))),
        "row": shown(View::List),
        "page": shown(View::Page),
    })
}

/// The first amount of money, or else the first number. It is an int unless it shows decimals.
fn number_in(element: &Element) -> Option<Value> {
    let text = element.content();
    let number = amounts(text)
        .first()
        .map(|amount| amount.value)
        .or(element.number())
        .or_else(|| numbers(text).first().copied())?;
    number.to_string().parse().ok()
}
