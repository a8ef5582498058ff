//! `explore_action` and `view_page`: one action, and a reply that says what came of it.

use super::logs::{BROWSER_STEP, Entry};
use super::outline::Outline;
use super::reply::Reply;
use super::session::{McpSession, session_of};
use crate::config::lexicon;
use crate::config::secrets::is_secret_header;
use crate::engine::{AGENT, PendingStep};
use crate::model::action::Action;
use crate::model::http::MASK;
use crate::model::locator::Locator;
use crate::model::operation::Operation;
use crate::model::page::{Observation, digest, route_of};
use crate::model::probe::{Trail, Turn};
use crate::model::role::Role;
use anyhow::{Result, bail, ensure};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

const USUAL_TIMEOUT_MS: u64 = 10_000;
const USUAL_BYTES: usize = 20_000;
/// What is kept of a reply's size for the lines after the DOM.
const CLOSING_BYTES: usize = 200;
const MOST_LINES: usize = 8;
/// One that is no longer costs less to send again than to ask for.
const SHORT_PAGE: usize = 1500;
const UNCHANGED: &str = "<!-- as in the reply before; view_page gives it again -->\n";

#[derive(Deserialize)]
pub struct Act {
    browser_step: Option<Value>,
    browser_steps: Option<Vec<Value>>,
    http_request: Option<Value>,
    browser_assertion: Option<Value>,
    #[serde(default)]
    extract: IndexMap<String, String>,
    timeout_ms: Option<u64>,
    #[serde(default)]
    why: String,
    #[serde(default)]
    recheck: bool,
    #[serde(flatten)]
    view: View,
}

#[derive(Deserialize)]
pub struct View {
    selector: Option<Locator>,
    #[serde(default)]
    offset: usize,
    max_bytes: Option<usize>,
    screenshot: Option<bool>,
}

impl McpSession<'_> {
    pub async fn act(&mut self, act: &Act, is_cancelled: &dyn Fn() -> bool) -> Result<Reply> {
        match (&act.browser_step, &act.browser_steps, &act.http_request, &act.browser_assertion) {
            (Some(step), None, None, None) => self.take_steps(std::slice::from_ref(step), act, is_cancelled).await,
            (None, Some(steps), None, None) => self.take_steps(steps, act, is_cancelled).await,
            (None, None, Some(request), None) => self.send(request, act).await,
            (None, None, None, Some(assertion)) => self.assert(assertion).await,
            _ => bail!("give exactly one of browser_step, browser_steps, http_request and browser_assertion"),
        }
    }

    pub async fn view(&mut self, view: &View) -> Result<Reply> {
        ensure!(
            self.guided.is_some() || self.lazy_session.session.is_some(),
            "no page is open; take a goto step first"
        );
        self.runner.look_again(session_of(&mut self.guided, &mut self.lazy_session).await?).await?;
        self.last_shown = None;
        self.describe_page(Reply::default(), "", view).await
    }

    async fn take_steps(&mut self, steps: &[Value], act: &Act, is_cancelled: &dyn Fn() -> bool) -> Result<Reply> {
        let start = match session_of(&mut self.guided, &mut self.lazy_session).await {
            Ok(session) => session.page.clone(),
            Err(error) => return Ok(Reply::saying(format!("**Error:** {error:#}"))),
        };
        let mut undecided = Vec::new();
        for step in steps {
            let session = session_of(&mut self.guided, &mut self.lazy_session).await?;
            undecided.push(self.runner.learn_secrets(session, step).await);
        }
        let announced: Value = steps.iter().zip(undecided).map(|(step, text)| self.announced(step, text)).collect();
        let pending = self.begin_step(&start, &announced, act)?;
        let (mut trail, mut reply, mut problem) =
            (Trail::starting_on(start.clone(), AGENT, "use"), Reply::default(), None);
        let timeout = Duration::from_millis(act.timeout_ms.unwrap_or(USUAL_TIMEOUT_MS));
        for (index, step) in steps.iter().enumerate().take_while(|_| !is_cancelled()) {
            let session = session_of(&mut self.guided, &mut self.lazy_session).await?;
            problem = self
                .runner
                .step(session, step, timeout, &mut trail)
                .await
                .err()
                .map(|error| self.runner.mask(&format!("{error:#}")));
            let url_after = Some(self.runner.mask(session.page.url()));
            let entry = Entry {
                kind: BROWSER_STEP.into(),
                input: self.without_secrets(step),
                success: problem.is_none(),
                error: problem.clone(),
                url_after,
                ..Entry::default()
            };
            self.logs.add(&mut self.log, entry)?;
            if let Some(problem) = &problem {
                let place = if act.browser_steps.is_some() {
                    format!(" at step {}/{}", index + 1, steps.len())
                } else {
                    String::new()
                };
                reply.label(&format!("Error{place}"), problem);
                break;
            }
        }
        if problem.is_none() && act.browser_steps.is_some() {
            reply.line(format!("**All {} steps completed successfully.**", steps.len()));
        }
        let mut news = Reply::default();
        self.tell_what_happened(&start, &trail, &mut news);
        self.judge(pending, trail, problem, &mut news).await?;
        self.describe_page(reply, &news.text, &act.view).await
    }

    async fn send(&mut self, written: &Value, act: &Act) -> Result<Reply> {
        let mut request = self.runner.read_request(written)?;
        request.timeout = act.timeout_ms.or(request.timeout);
        let (input, url) = (
            self.without_secrets(written),
            self.runner.mask(&self.runner.variables.expand(written["url"].as_str().unwrap_or_default())),
        );
        let operation = Operation {
            method: written["method"].as_str().unwrap_or_default().to_uppercase(),
            route: route_of(&url),
            url,
            ..Operation::default()
        };
        let identity = self.guided.as_mut().map_or(Role::Anonymous, |guided| guided.session().role);
        let start = Arc::new(Observation::new(operation.into_snapshot(), identity, lexicon::builtin()));
        let pending = self.begin_step(&start, &input, act)?;
        let outcome = self.runner.send(&request).await;
        let error = outcome
            .as_ref()
            .map_or_else(|error| Some(self.runner.mask(&format!("{error:#}"))), |it| it.gave_up.clone());
        let mut reply = Reply::default();
        error.iter().for_each(|error| reply.label("Error", error));
        let http_status = outcome.as_ref().ok().map(|it| it.response.status);
        self.logs.add(
            &mut self.log,
            Entry {
                kind: "http_request".into(),
                input,
                success: error.is_none(),
                error,
                http_status,
                ..Entry::default()
            },
        )?;
        let Ok(exchange) = outcome else { return Ok(reply) };
        reply.exchange(&exchange, act.view.max_bytes.unwrap_or(USUAL_BYTES - 2000));
        let names = self.runner.extract(&exchange, &act.extract);
        if !act.extract.is_empty() {
            reply.heading("## Extracted Values");
            names.iter().for_each(|name| reply.line(format!("- {name} = {}", self.runner.variables.all()[name])));
            act.extract
                .iter()
                .filter(|(name, _)| !names.contains(name))
                .for_each(|(name, path)| reply.line(format!("{name} is not set: the body has no {path}")));
        }
        let (mut trail, call) = (Trail::starting_on(start.clone(), AGENT, "use"), exchange.call());
        let answered = start.answered(vec![exchange.record], call.sender);
        trail.push(Turn { action: Action::request(call), target: None }, answered.into());
        self.judge(pending, trail, None, &mut reply).await?;
        Ok(reply)
    }

    async fn assert(&mut self, written: &Value) -> Result<Reply> {
        let session = self.guided.as_mut().map(|guided| &*guided.session()).or(self.lazy_session.session.as_ref());
        let (checked, mut reply) = (self.runner.assert(session, written).await, Reply::default());
        reply.check(&checked);
        let error = Some(self.runner.mask(&checked.message)).filter(|it| !it.is_empty());
        let entry = Entry {
            kind: "browser_assertion".into(),
            input: self.without_secrets(written),
            success: checked.passed,
            error,
            ..Entry::default()
        };
        self.logs.add(&mut self.log, entry)?;
        Ok(reply)
    }

    fn begin_step(&mut self, start: &Arc<Observation>, input: &Value, act: &Act) -> Result<Option<PendingStep>> {
        self.guided
            .as_mut()
            .map(|guided| guided.begin_step(start, &input.to_string(), &self.runner.mask(&act.why), act.recheck))
            .transpose()
    }

    /// A step as path memory knows it, before it is taken. A text that is or may be a password stands as a number,
    /// so that a step with another one is no repeat.
    fn announced(&mut self, step: &Value, undecided: Option<String>) -> Value {
        let mut shown = self.without_secrets(step);
        for pointer in ["/type/text", "/press/key"] {
            let typed = step.pointer(pointer).and_then(Value::as_str);
            let hidden = typed.filter(|it| self.runner.passwords.contains(*it) || undecided.as_deref() == Some(it));
            if let Some((text, place)) = hidden.zip(shown.pointer_mut(pointer)) {
                *place = format!("{MASK}{}", self.hidden_texts.insert_full(text.into()).0 + 1).into();
            }
        }
        shown
    }

    /// A secret that was written out in place of its template is logged as that template, so that the log replays.
    fn without_secrets(&self, input: &Value) -> Value {
        match input {
            Value::String(text) if self.runner.mask(text) != *text => {
                let variable = self.runner.variables.all().iter().find(|(_, value)| *value == text);
                variable.map_or_else(|| self.runner.mask(text), |(name, _)| format!("{{{{{name}}}}}")).into()
            }
            Value::Array(items) => items.iter().map(|item| self.without_secrets(item)).collect(),
            Value::Object(fields) => {
                let is_written_out = |key: &str, value: &Value| {
                    let is_typed = |text| matches!(key, "text" | "key") && self.runner.passwords.contains(text);
                    value.as_str().is_some_and(|it| !it.contains("{{") && (is_secret_header(key) || is_typed(it)))
                };
                let cleaned = fields.iter().map(|(key, value)| (key, self.without_secrets(value)));
                cleaned
                    .map(|(key, value)| (key, if is_written_out(key, &value) { MASK.into() } else { value }))
                    .collect()
            }
            other => other.clone(),
        }
    }

    /// Under a charter a suspicion is rechecked and filed. With none it is only passed on.
    async fn judge(
        &mut self,
        pending: Option<PendingStep>,
        trail: Trail,
        cut_short: Option<String>,
        reply: &mut Reply,
    ) -> Result<()> {
        if let Some((guided, pending)) = self.guided.as_mut().zip(pending) {
            guided.record(pending, trail, cut_short).await?.iter().for_each(|step| reply.label("Step", step.n));
            self.tell_of_findings(reply);
        } else if !trail.turns.is_empty() {
            self.plugin_set.knowledge.write().learn(&trail);
            let mut verdicts = self.plugin_set.judge(&trail);
            verdicts.retain(|it| self.told.insert(it.fingerprint.clone()));
            verdicts.sort_by(|first, second| second.strength.total_cmp(&first.strength));
            let lines: Vec<_> =
                verdicts.iter().map(|it| format!("{}: {} (expected {})", it.oracle, it.title, it.expected)).collect();
            reply.section("Oracles suspect (not rechecked)", &lines, MOST_LINES);
        }
        Ok(())
    }

    pub fn tell_of_findings(&mut self, reply: &mut Reply) {
        let new = self
            .guided
            .iter()
            .flat_map(|guided| guided.findings())
            .filter(|it| self.told.insert(it.fingerprint.clone()));
        let lines: Vec<_> = new
            .map(|it| format!("{} {} {}: {} (expected {})", it.id, it.status, it.oracle, it.title, it.expected))
            .collect();
        reply.section("Oracles found", &lines, 3 * MOST_LINES);
    }

    fn tell_what_happened(&mut self, start: &Observation, trail: &Trail, reply: &mut Reply) {
        let seen = std::mem::take(&mut self.runner.seen);
        let snapshots = || seen.iter().map(|page| &page.snapshot);
        trail.actions().last().iter().for_each(|action| reply.label("Landed", action));
        let changes: indexmap::IndexSet<_> = snapshots().flat_map(|it| &it.changes).map(String::as_str).collect();
        reply.label("Changed", if changes.is_empty() { "nothing".into() } else { Vec::from_iter(changes).join(", ") });
        if let Some(last) = seen.last().filter(|last| last.url() == start.url()) {
            let only_in = |page: &Observation, other: &Observation, sign: &str| {
                let known: HashSet<_> = other.lines(None).into_iter().map(|line| line.text).collect();
                Vec::from_iter(
                    page.lines(None)
                        .into_iter()
                        .filter(|line| !known.contains(&line.text))
                        .map(|line| format!("{sign} {}", line.text)),
                )
            };
            reply.section(
                "Text that came and went",
                &[only_in(last, start, "+"), only_in(start, last, "-")].concat(),
                MOST_LINES,
            );
        }
        let events = snapshots().flat_map(|it| &it.events).filter(|it| it.kind != "console-warning");
        reply.section(
            "Console and dialogs",
            &Vec::from_iter(events.map(|it| format!("{}: {}", it.kind, it.text))),
            MOST_LINES,
        );
        let failed = snapshots()
            .flat_map(|it| &it.requests)
            .filter(|it| it.status.is_none_or(|status| status >= 400) && !it.url.ends_with("/favicon.ico"));
        reply.section(
            "Failed requests",
            &Vec::from_iter(failed.map(|it| format!("{} {} → {}", it.method, it.url, it.outcome()))),
            MOST_LINES,
        );
    }

    async fn describe_page(&mut self, mut reply: Reply, news: &str, view: &View) -> Result<Reply> {
        let session = session_of(&mut self.guided, &mut self.lazy_session).await?;
        let place = match self.runner.location(session, "").await {
            Err(_) if self.runner.frame.take().is_some() => self.runner.location(session, "").await?,
            place => place?,
        };
        reply.label("URL", place.url);
        reply.label("Title", place.title);
        reply.text += news;
        let page = session.page.clone();
        let outline = Outline::of(&page, self.runner.frame);
        let within = match &view.selector {
            Some(selector) => self
                .runner
                .locate(session, selector)
                .await?
                .handle
                .or_else(|| self.runner.missed.replace(selector.clone()).and(None)),
            None => None,
        };
        self.runner
            .missed
            .take()
            .iter()
            .for_each(|missed| reply.section("Nearest candidates", &outline.nearest(&missed.to_string(), 5), 5));
        let whole = outline.text(within);
        let digest = digest(&format!("{} {} {whole}", page.url(), page.snapshot.document), 32);
        let is_known = self.last_shown.replace(digest.clone()) == Some(digest) && whole.len() > SHORT_PAGE;
        let rest =
            if is_known && view.offset == 0 { UNCHANGED } else { &whole[whole.floor_char_boundary(view.offset)..] };
        let room =
            view.max_bytes.unwrap_or(USUAL_BYTES).saturating_sub(reply.text.len() + CLOSING_BYTES).max(CLOSING_BYTES);
        let fitting = &rest[..rest.floor_char_boundary(room)];
        let shown = fitting.rfind('\n').map_or(fitting, |at| &fitting[..=at]);
        reply.heading("## DOM");
        reply.fence("html", shown);
        if shown.len() < rest.len() {
            reply.line(format!(
                "{} more bytes: call view_page with offset {}, or with a selector.",
                rest.len() - shown.len(),
                view.offset + shown.len()
            ));
        }
        let asked_for_one = !std::mem::take(&mut self.runner.pictures).is_empty();
        if view.screenshot.unwrap_or(self.takes_screenshots || asked_for_one) {
            reply.pictures.push(session.screenshot(None).await?);
        }
        Ok(reply)
    }
}
