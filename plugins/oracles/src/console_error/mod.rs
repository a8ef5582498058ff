//! Uncaught exceptions and logged errors.

mod logged;
mod uncaught;

use explore_sdk::{Event, Judgement, Level, Oracle, OracleInfo, Page, Request, Rule, Step, Strength, Verdict, run};

/// The browser reports this for a layout that settles a frame late; nothing is wrong with the app.
const HARMLESS: &str = "ResizeObserver loop";
const NETWORK_TROUBLE: &[&str] = &["failed to fetch", "network", "load failed", "unknown error", "abort", "websocket"];
/// What is thrown where a library did not load.
const OF_A_MISSING_LIBRARY: &[&str] = &["is not defined", "is not a function"];
const UNLOADED_SCRIPT: &str = "unloaded-script";
/// Any error may follow from a script that did not load, so it ranks below every other verdict.
const WITHOUT_A_SCRIPT: Strength = Strength::new(0.3);

pub struct ConsoleError;

impl Oracle for ConsoleError {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("console-error", "a script throws, or logs an error, during normal use")
            .level(Level::Fail)
            .category("script-error")
            .keywords(&["#console", "#script-error"])
            .rules(&[uncaught::RULE, logged::RULE])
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
            let lacks_a_script = unanswered.iter().any(|request| request.kind == "script");
            for event in page.events().iter().filter(|it| !it.text.contains(HARMLESS) && !follows_from(it, &unanswered))
            {
                let error = ScriptError { page, event, lacks_a_script, lacks_a_library };
                judgement.report_all(uncaught::check(&error).or_else(|| logged::check(step, &error)));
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

/// An event that may be an error of the app's scripts.
struct ScriptError<'s, 'a> {
    page: &'s Page<'a>,
    event: &'s Event,
    /// A script did not load on this page.
    lacks_a_script: bool,
    /// Another host's script did not load, at any time in the run.
    lacks_a_library: bool,
}

impl ScriptError<'_, '_> {
    fn message(&self) -> String {
        self.event.text.lines().next().unwrap_or_default().chars().take(160).collect()
    }

    /// It has this strength unless a missing script may explain it.
    fn verdict(&self, rule: Rule, what: &str, strength: Strength) -> Verdict {
        let message = self.message();
        let strength = match () {
            _ if self.lacks_a_script => WITHOUT_A_SCRIPT,
            _ if self.lacks_a_library && OF_A_MISSING_LIBRARY.iter().any(|words| message.contains(words)) => {
                Strength::WEAK
            }
            _ => strength,
        };
        rule.verdict(format!("{what}: {message}"), "no error in the console", &message)
            .fingerprint(signature(&message))
            .evidence(format!("{} {}", self.event.text, self.event.source).trim())
            .strength(strength)
            .symptom("console", message.rsplit("Error: ").next().unwrap_or_default())
            .on(self.page)
    }
}

/// The message without its addresses and numbers.
fn signature(message: &str) -> String {
    let is_stable = |word: &&str| !word.contains("://") && !word.contains(|c: char| c.is_ascii_digit());
    message.split_whitespace().filter(is_stable).collect::<Vec<_>>().join(" ")
}
