//! The text of a reply. What comes from the app stands in a fence or on one line, so that it cannot pass for ours.

use crate::frontend::qa::{Checked, Ending, HttpResult, Status, StepResult};
use crate::model::http::Request;
use std::fmt::Display;

const LONGEST_LINE: usize = 600;
const LONGEST_BODY_IN_A_SCENARIO: usize = 2000;

#[derive(Default)]
pub struct Reply {
    pub text: String,
    /// PNG files.
    pub pictures: Vec<Vec<u8>>,
}

impl Reply {
    pub fn saying(text: impl Display) -> Self {
        let mut reply = Self::default();
        reply.line(text);
        reply
    }

    pub fn line(&mut self, text: impl Display) {
        let text = text.to_string().replace(char::is_control, " ").replace("```", "'''");
        self.text += &format!("{}\n", cut(&text, LONGEST_LINE));
    }

    pub fn label(&mut self, name: &str, value: impl Display) {
        self.line(format!("**{name}:** {value}"));
    }

    pub fn heading(&mut self, text: impl Display) {
        self.text.push('\n');
        self.line(text);
    }

    pub fn fence(&mut self, language: &str, content: &str) {
        let longest_run = content.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        self.text += &format!("{fence}{language}\n{}\n{fence}\n", content.trim_end());
    }

    /// Left out if there are no lines.
    pub fn section(&mut self, title: &str, lines: &[String], most: usize) {
        if !lines.is_empty() {
            let shown = lines.iter().take(most).map(|line| cut(&line.replace(char::is_control, " "), LONGEST_LINE / 2));
            let more = (lines.len() > most).then(|| format!("and {} more", lines.len() - most));
            self.heading(format!("## {title}"));
            self.fence("text", &Vec::from_iter(shown.chain(more)).join("\n"));
        }
    }

    pub fn check(&mut self, checked: &Checked) {
        self.line(format!("**[{}]** {}", if checked.passed { "PASS" } else { "FAIL" }, checked.kind));
        let details = [("Expected", &checked.expected), ("Actual", &checked.actual), ("Message", &checked.message)];
        details.iter().filter(|(_, text)| !text.is_empty()).for_each(|(name, text)| self.label(name, text));
    }

    pub fn exchange(&mut self, exchange: &HttpResult, most_bytes: usize) {
        self.label("Status", exchange.response.status);
        self.label("Duration", format!("{}ms", exchange.duration.as_millis()));
        self.body(&exchange.record, most_bytes);
    }

    /// With its headers.
    pub fn body(&mut self, answer: &Request, most_bytes: usize) {
        let headers = answer
            .response_headers
            .iter()
            .take(60)
            .map(|(name, value)| format!("{name}: {}\n", cut(value, LONGEST_LINE)));
        self.heading("## Headers");
        self.fence("", &String::from_iter(headers));
        self.heading("## Body");
        self.fence("", &cut(answer.response_body.as_deref().unwrap_or_default(), most_bytes));
    }

    pub fn of_scenario(name: &str, Ending { results, variables }: Ending) -> Self {
        let mut reply = Self::saying(format!("# Scenario Result: {name}"));
        let count = |status| results.iter().filter(|it| it.status == status).count();
        let [passed, failed, errors, skipped] =
            [Status::Passed, Status::Failed, Status::Error, Status::Skipped].map(count);
        reply.label("Status", results.iter().map(|it| it.status).max().unwrap_or_default());
        reply.label(
            "Steps",
            format!("{} total, {passed} passed, {failed} failed, {errors} errors, {skipped} skipped", results.len()),
        );
        results.into_iter().for_each(|result| reply.scenario_step(result));
        reply.heading("## Variables After Execution");
        variables.all().iter().for_each(|(name, value)| reply.line(format!("- {name} = {}", variables.mask(value))));
        reply
    }

    fn scenario_step(&mut self, mut result: StepResult) {
        let mark = match result.status {
            Status::Passed => "PASS",
            Status::Failed => "FAIL",
            Status::Error => "ERROR",
            Status::Skipped => "SKIP",
        };
        self.heading(format!("## [{mark}] {} ({})", result.key, result.action));
        result
            .problem
            .iter()
            .for_each(|problem| self.line(format!("{}: {problem}", if mark == "SKIP" { "Reason" } else { "Error" })));
        if let Some(HttpResult { response, duration, record, .. }) = &result.exchange {
            self.line(format!("HTTP {} ({}ms)", response.status, duration.as_millis()));
            let binary = format!(
                "binary, {} bytes of {}",
                response.body.len(),
                response.header("content-type").unwrap_or_default()
            );
            self.fence("", &cut(record.response_body.as_ref().unwrap_or(&binary), LONGEST_BODY_IN_A_SCENARIO));
        }
        if !result.checks.is_empty() {
            self.heading("### Assertions");
            result.checks.iter().for_each(|checked| self.check(checked));
        }
        if !result.extracted.is_empty() {
            self.heading("### Extracted Values");
            result.extracted.iter().for_each(|value| self.line(format!("- {value}")));
        }
        self.pictures.append(&mut result.pictures);
    }
}

fn cut(text: &str, most_bytes: usize) -> String {
    if text.len() <= most_bytes {
        text.into()
    } else {
        format!("{}...(truncated)", &text[..text.floor_char_boundary(most_bytes)])
    }
}
