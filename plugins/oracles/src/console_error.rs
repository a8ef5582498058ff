//! Uncaught exceptions and logged errors.

use explore_sdk::{Event, Judgement, Level, Oracle, OracleInfo, Page, Request, Step, Verdict, run};

/// The browser reports this for a layout that settles a frame late; nothing is wrong with the app.
const HARMLESS: &str = "ResizeObserver loop";
const NETWORK_TROUBLE: &[&str] = &["failed to fetch", "network", "load failed", "unknown error", "abort", "websocket"];
/// What is thrown where a library did not load.
const OF_A_MISSING_LIBRARY: &[&str] = &["is not defined", "is not a function"];
const UNLOADED_SCRIPT: &str = "unloaded-script";

pub struct ConsoleError;

impl Oracle for ConsoleError {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("console-error", "a script throws, or logs an error, during normal use")
            .level(Level::Fail)
            .category("script-error")
            .keywords(&["#console", "#script-error"])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        judgement.checked();
        let mut lacks_a_library = !run::notes(UNLOADED_SCRIPT).is_empty();
        for page in step.results() {
            let unanswered: Vec<_> = page.requests().into_iter().filter(is_beyond_the_app).collect();
            if let Some(script) =
                unanswered.iter().find(|it| it.kind == "script" && !it.first_party && !lacks_a_library)
            {
                judgement.note(UNLOADED_SCRIPT, &script.url);
                lacks_a_library = true;
            }
            // Our made-up input may be wrong, and an app may log that it was refused.
            let was_refused = page.requests().iter().any(|it| matches!(it.status, Some(400 | 409 | 422 | 429)));
            for event in page.events() {
                let counts =
                    event.kind == "exception" || (event.kind == "console-error" && !step.provokes() && !was_refused);
                if counts && !event.text.contains(HARMLESS) && !follows_from(&event, &unanswered) {
                    judgement.report(verdict(page, &event, &unanswered, lacks_a_library));
                }
            }
        }
    }
}

/// A request that our bounds stopped, that leaving or going offline cut short, or that another host did not answer.
fn is_beyond_the_app(request: &Request) -> bool {
    let is_our_doing = |failure: &String| failure.contains("ABORTED") || failure.contains("INTERNET_DISCONNECTED");
    request.blocked || request.failure.as_ref().is_some_and(|failure| !request.first_party || is_our_doing(failure))
}

fn follows_from(event: &Event, unanswered: &[Request]) -> bool {
    let text = event.text.to_lowercase();
    unanswered.iter().any(|request| {
        let host = request.url.split('/').nth(2).unwrap_or(&request.url);
        NETWORK_TROUBLE.iter().any(|words| text.contains(words)) || (!request.first_party && text.contains(host))
    })
}

fn verdict(page: &Page, event: &Event, unanswered: &[Request], lacks_a_library: bool) -> Verdict {
    let message: String = event.text.lines().next().unwrap_or_default().chars().take(160).collect();
    let thrown = event.kind == "exception";
    // Frameworks catch what a handler throws and log it.
    let is_crash = thrown || ["TypeError", "ReferenceError", "RangeError"].iter().any(|name| message.contains(name));
    let lacks_a_script = unanswered.iter().any(|request| request.kind == "script");
    let strength = match (lacks_a_script, is_crash) {
        (true, _) => 0.3,
        _ if lacks_a_library && OF_A_MISSING_LIBRARY.iter().any(|words| message.contains(words)) => 0.45,
        (false, true) => 0.85,
        (false, false) if message.starts_with("Warning:") => 0.45,
        (false, false) => 0.55,
    };
    let what = if thrown { "Uncaught error" } else { "Console error" };
    Verdict::new(format!("{what}: {message}"), "no error in the console", &message)
        .rule("normal use logs no error")
        .fingerprint(signature(&message))
        .evidence(format!("{} {}", event.text, event.source).trim())
        .strength(strength)
        .symptom("console", message.rsplit("Error: ").next().unwrap_or_default())
        .on(page)
}

/// The message without its addresses and numbers.
fn signature(message: &str) -> String {
    let is_stable = |word: &&str| !word.contains("://") && !word.contains(|c: char| c.is_ascii_digit());
    message.split_whitespace().filter(is_stable).collect::<Vec<_>>().join(" ")
}
