//! What a page says between observations: console lines, exceptions, dialogs, and what had to be cut.

use super::cdp::Event;
use crate::model::page::PageEvent;
use regex::{Captures, Regex};
use serde_json::Value;
use std::sync::LazyLock;

/// Each kind has its own room, so that noise never pushes out an exception.
const MOST_OF_A_KIND: usize = 100;
const LONGEST_MESSAGE: usize = 2000;

/// Chromium's words for a script that it would not run: against the page's policy, of the wrong type or altered.
static STOPPED_SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?is)^[^'"]*\b(?:script|event handler|javascript url|worker)\b.*(?:Content Security Policy|MIME type)|^Failed to find a valid digest.*\.m?js\b"#;
    Regex::new(pattern).expect("the pattern is fixed")
});

#[derive(Default)]
pub struct Console {
    events: Vec<PageEvent>,
    cuts: Vec<PageEvent>,
}

impl Console {
    pub fn note(&mut self, kind: &str, text: &str, source: &str) {
        let event =
            PageEvent { kind: kind.into(), text: text.chars().take(LONGEST_MESSAGE).collect(), source: source.into() };
        if self.events.contains(&event) {
            return;
        }
        if self.events.iter().filter(|other| other.kind == kind).count() >= MOST_OF_A_KIND {
            return self.cut(format!("{kind} lines past the first {MOST_OF_A_KIND} were dropped"));
        }
        if event.text.len() < text.len() {
            self.cut(format!("a message was cut at {LONGEST_MESSAGE} characters"));
        }
        self.events.push(event);
    }

    /// `text` says what was cut, and the limit.
    pub fn cut(&mut self, text: String) {
        let event = PageEvent { kind: PageEvent::CUT.into(), text, source: String::new() };
        if self.cuts.len() < MOST_OF_A_KIND && !self.cuts.contains(&event) {
            self.cuts.push(event);
        }
    }

    pub fn take(&mut self) -> Vec<PageEvent> {
        self.events.drain(..).chain(self.cuts.drain(..)).collect()
    }

    /// Notes an exception or a logged line, if the event is one.
    pub fn listen(&mut self, event: &Event) {
        match event.method.as_str() {
            "Runtime.exceptionThrown" => {
                let details = &event.params["exceptionDetails"];
                let text =
                    details.get("exception").map_or_else(|| event.text("/exceptionDetails/text").into(), readable);
                self.note("exception", &text, event.text("/exceptionDetails/url"));
            }
            "Runtime.consoleAPICalled" if matches!(event.text("/type"), "error" | "assert" | "warning") => {
                let kind = if event.text("/type") == "warning" { "console-warning" } else { "console-error" };
                let parts = event.params["args"].as_array().into_iter().flatten().map(readable);
                self.note(kind, &formatted(parts), event.text("/stackTrace/callFrames/0/url"));
            }
            // The rest of the log repeats what requests and workers report, or is advice.
            "Log.entryAdded"
                if event.text("/entry/level") == "error"
                    && event.text("/entry/source") != "worker"
                    && !event.text("/entry/text").starts_with("[Report Only]")
                    && STOPPED_SCRIPT.is_match(event.text("/entry/text")) =>
            {
                self.note("console-error", event.text("/entry/text"), event.text("/entry/url"));
            }
            _ => {}
        }
    }
}

/// The first argument may have a placeholder for each of the next.
fn formatted(mut parts: impl Iterator<Item = String>) -> String {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new("%[sdifoOc]").expect("the pattern is fixed"));
    let first = parts.next().unwrap_or_default();
    let first = PLACEHOLDER.replace_all(&first, |found: &Captures| match parts.next() {
        Some(_) if &found[0] == "%c" => String::new(),
        part => part.unwrap_or_else(|| found[0].into()),
    });
    Vec::from_iter([first.into_owned()].into_iter().chain(parts)).join(" ")
}

/// A logged value as a developer would see it in the console.
fn readable(remote: &Value) -> String {
    if let Some(value) = remote.get("value") {
        return value.as_str().map_or_else(|| value.to_string(), Into::into);
    }
    let description = remote["description"].as_str().unwrap_or("undefined");
    let Some(properties) = remote["preview"]["properties"].as_array().filter(|_| remote["subtype"] != "error") else {
        return description.into();
    };
    let field = |it: &Value| format!("{}: {}", it["name"].as_str().unwrap_or("?"), it["value"].as_str().unwrap_or("…"));
    format!("{description} {{{}}}", properties.iter().map(field).collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_reads_as_it_does_in_the_console() {
        let line = |parts: &[&str]| formatted(parts.iter().map(ToString::to_string));
        assert_eq!(line(&["%c%s failed", "color: red", "Saving", "twice"]), "Saving failed twice");
        assert_eq!(line(&["100%sure"]), "100%sure");
    }

    #[test]
    fn noise_is_cut_and_leaves_room_for_an_exception() {
        let mut console = Console::default();
        for kind in ["console-warning", "console-error"] {
            (0..500).for_each(|number| console.note(kind, &number.to_string(), ""));
        }
        console.note("exception", "it broke", "");
        let last: Vec<_> = console.take().into_iter().skip(2 * MOST_OF_A_KIND).map(|event| event.kind).collect();
        assert_eq!(last, ["exception", "cut", "cut"]);
    }
}
