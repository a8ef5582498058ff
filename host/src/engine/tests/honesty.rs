//! Runs that are disturbed or test nothing, against a driver whose pages have a status.

use super::{Steps, assert_has, library};
use crate::config::charter::{Draft, SessionState, Source};
use crate::engine::plan::Plan;
use crate::engine::{Outcome, Setup};
use crate::findings::store::activity::{self, Fate, MOST_ENTRIES};
use crate::findings::store::log::{Covered, Row, StopKind};
use crate::findings::store::{Store, StoredRun, sessions_of};
use crate::guard::{Guard, Input, Permit};
use crate::model::action::Verb;
use crate::model::http::Request;
use crate::model::page::{Node, PageEvent, Snapshot};
use crate::transport::driver::{Driver, Landing, Tab, Wait};
use anyhow::Result;
use async_trait::async_trait;
use parking_lot::Mutex;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use url::Url;

const ACCOUNT: &str = "auth_context: {as: {username: reader, password: open-sesame}}";
const LOGIN: &str =
    "<h1>Sign in</h1><form><input aria-label=Username><input type=password><button>Sign in</button></form>";

enum Answer {
    Page(u16, String),
    Refused,
    /// The guard stopped the request.
    Stopped,
}
use Answer::{Page, Refused, Stopped};

/// Answers a path, or the name of a button that was clicked. A page that holds `<hr>` is reported as cut.
#[derive(Clone)]
struct App(Arc<Mutex<Answering>>);
type Answering = dyn FnMut(&str) -> Answer + Send;

struct AppTab {
    app: App,
    url: Url,
    html: String,
    requests: Vec<Request>,
}

#[async_trait]
impl Driver for App {
    async fn open(&self, _: &SessionState, _: &Arc<Guard>) -> Result<Box<dyn Tab>> {
        let url = Url::parse("about:blank")?;
        Ok(Box::new(AppTab { app: self.clone(), url, html: String::new(), requests: Vec::new() }))
    }
}

#[async_trait]
impl Tab for AppTab {
    async fn perform(&mut self, input: Permit<Input<'_>>) -> Result<Landing> {
        let Input { action, target, .. } = *input;
        let address =
            if action.verb == Verb::Navigate { Some(&action.value) } else { target.and_then(|it| it.href.as_ref()) };
        let (kind, asked) = match (address, target) {
            (Some(address), _) => {
                self.url = Url::parse(address)?;
                ("document", self.url.path())
            }
            (None, Some(button)) if action.verb == Verb::Click => ("fetch", button.name.as_str()),
            _ => return Ok(Landing::Landed),
        };
        let mut request = Request {
            method: "GET".into(),
            url: self.url.to_string(),
            kind: kind.into(),
            own: true,
            ..Request::default()
        };
        match (self.app.0.lock())(asked) {
            Page(status, html) => (request.status, self.html) = (Some(status), html),
            Refused => (request.failure, self.html) = (Some("net::ERR_CONNECTION_REFUSED".into()), String::new()),
            Stopped => request.blocked = true,
        }
        self.requests.push(request);
        Ok(Landing::Landed)
    }

    async fn observe(&mut self, _: Wait) -> Result<Snapshot> {
        let cut = PageEvent { kind: "cut".into(), text: "9 elements were left out".into(), source: String::new() };
        let events = Vec::from_iter(self.html.contains("<hr>").then_some(cut));
        Ok(Snapshot {
            requests: std::mem::take(&mut self.requests),
            events,
            ..Snapshot::from_html(&self.url, &self.html)
        })
    }

    async fn screenshot(&mut self, _: Option<&Node>) -> Result<Vec<u8>> {
        Ok(b"picture".into())
    }
}

struct Run {
    outcome: Outcome,
    stored: StoredRun,
}

impl Run {
    fn stop(&self) -> (StopKind, &str) {
        (self.outcome.ending.stop_reason.kind, &self.outcome.ending.stop_reason.detail)
    }

    fn gaps(&self) -> Vec<String> {
        let gaps = self.outcome.ending.coverage.iter().filter(|row| row.status != Covered::Done);
        gaps.map(|Row { kind, item, status, detail }| format!("{status} {kind} {item}: {detail}")).collect()
    }

    fn findings(&self) -> Vec<String> {
        self.outcome.findings.iter().map(|it| format!("{} {} {}", it.status, it.rule, it.place)).collect()
    }

    /// Each link of the library once, and nothing left over.
    #[track_caller]
    fn assert_is_whole(&self) {
        let numbers: Vec<_> = self.stored.steps.iter().map(|step| step.n).collect();
        assert_eq!((self.stop().0, numbers, self.gaps()), (StopKind::Exhausted, vec![1, 2, 3, 4, 5], vec![]));
    }
}

fn plan(charter: &str) -> Plan {
    let charter = format!("target: http://localhost/\ntours: feature\n{charter}");
    let flags = Draft::from_value(crate::config::yaml::parse_input(&charter).unwrap()).unwrap();
    Plan::load(Source { flags, ..Source::default() }.resolve().unwrap(), None, &[]).unwrap()
}

/// Goes on with the session that `output` has, if it has one.
async fn explore_in(output: &Path, plan: &Plan, app: impl FnMut(&str) -> Answer + Send + 'static) -> Run {
    let resumed = sessions_of(output, &plan.run_info()).first().map(|it| StoredRun::open(it).unwrap());
    let mut store = resumed.as_ref().map_or_else(|| Store::create(output, &plan.run_info(), 1), Store::reopen).unwrap();
    let setup = Setup {
        plan,
        transport: plan.transport(Default::default()).unwrap().with_driver(Arc::new(App(Arc::new(Mutex::new(app))))),
        store: &mut store,
        reporter: &mut Steps::default(),
        seed: 1,
        earlier: &Default::default(),
        resumed: resumed.as_ref(),
        base: None,
    };
    let outcome = crate::engine::explore(setup, std::future::pending()).await.unwrap();
    Run { outcome, stored: StoredRun::open(&store.session).unwrap() }
}

async fn explore(charter: &str, app: impl FnMut(&str) -> Answer + Send + 'static) -> Run {
    explore_in(tempfile::tempdir().unwrap().path(), &plan(charter), app).await
}

fn healthy(path: &str) -> Answer {
    Page(200, library(path))
}

fn with_a_bug(path: &str) -> Answer {
    if path == "/team" { Page(500, library(path)) } else { healthy(path) }
}

const THE_BUG: [&str; 1] = ["fail http-error/server-error http://localhost/team"];

/// An app that gives `fault` to the requests with these numbers.
fn down_for(
    numbers: Range<usize>,
    fault: fn() -> Answer,
    app: fn(&str) -> Answer,
) -> impl FnMut(&str) -> Answer + Send {
    let mut count = 0..;
    move |path| if numbers.contains(&count.next().unwrap()) { fault() } else { app(path) }
}

fn bad_gateway() -> Answer {
    Page(502, "Bad gateway".into())
}

#[tokio::test]
async fn a_short_outage_costs_no_step_and_no_finding_wherever_it_falls() {
    let plan = &plan("");
    let suffer = |(numbers, fault): (Range<usize>, fn() -> Answer)| async move {
        let run =
            explore_in(tempfile::tempdir().unwrap().path(), plan, down_for(numbers.clone(), fault, with_a_bug)).await;
        assert_eq!(run.findings(), THE_BUG, "{numbers:?}");
        run.assert_is_whole();
    };
    suffer((0..3, || Refused)).await;
    let outages =
        (1..14).flat_map(|start| [(start..start + 1, bad_gateway as fn() -> _), (start..start + 4, || Refused)]);
    futures::future::join_all(outages.map(suffer)).await;
}

#[tokio::test]
async fn one_page_that_is_always_unavailable_is_that_pages_finding() {
    let run = explore("", |path| if path == "/team" { bad_gateway() } else { healthy(path) }).await;
    assert_eq!(run.findings(), ["anomaly http-error/outage http://localhost/team"]);
    run.assert_is_whole();
}

#[tokio::test]
async fn a_lost_target_blocks_the_run_and_resume_takes_the_rest() {
    let output = tempfile::tempdir().unwrap();
    let run = explore_in(output.path(), &plan("time_limit: 3s"), down_for(3..usize::MAX, || Refused, healthy)).await;
    assert_eq!((run.stop().0, run.outcome.steps, run.findings()), (StopKind::Blocked, 2, vec![]));
    assert_has(run.stop().1, "the target was lost");
    assert_has(&run.gaps()[0], "partial lens feature");
    explore_in(output.path(), &plan(""), healthy).await.assert_is_whole();
}

#[tokio::test]
async fn a_step_that_meets_an_expired_session_is_done_again() {
    let plan = plan(ACCOUNT);
    for lifetime in 3..8 {
        let (mut left, mut logins) = (0, 0);
        let run = explore_in(tempfile::tempdir().unwrap().path(), &plan, move |asked| match (asked, left) {
            ("Sign in", _) => {
                (left, logins) = (if logins == 0 { lifetime } else { usize::MAX }, logins + 1);
                healthy("/")
            }
            (_, 0) => Page(200, LOGIN.into()),
            _ => {
                left -= 1;
                healthy(asked)
            }
        })
        .await;
        run.assert_is_whole();
        assert!(run.stored.steps.iter().all(|step| !step.observed.contains("Sign in")), "{:#?}", run.stored.steps);
    }
}

#[tokio::test]
async fn an_account_that_was_never_used_blocks_the_run_however_it_ends() {
    let unset = "auth_context: {as: 'env:NO_SUCH_READER and env:NO_SUCH_PASSWORD'}";
    for (charter, fix) in [
        (ACCOUNT.into(), "no login form was found; give `login_url`"),
        (format!("{ACCOUNT}\nmax_steps: 1"), "no login form was found"),
        (unset.into(), "set NO_SUCH_READER and NO_SUCH_PASSWORD"),
    ] {
        let run = explore(&charter, healthy).await;
        assert_eq!(run.stop().0, StopKind::Blocked, "{charter}");
        assert_has(run.stop().1, fix);
    }
}

#[tokio::test]
async fn a_run_that_tested_nothing_is_blocked_with_the_fix() {
    for (charter, html, reason) in [
        ("", "<p>Hello</p>", "no step was taken: the lenses found nothing to try"),
        ("out_of_bounds: [{url: /news}]", "<a href=/news>News</a>", "no step was taken: the bounds allow no probe"),
        ("scope: [settings, /desk]", "<a href=/news>News</a>", "nothing of the scope was reached (settings, /desk)"),
    ] {
        let run = explore(charter, |path| Page(if path == "/desk" { 404 } else { 200 }, html.into())).await;
        assert_eq!(run.stop().0, StopKind::Blocked, "{charter}");
        assert_has(run.stop().1, reason);
    }
    assert_eq!(explore("scope: [settings, team]", healthy).await.stop().0, StopKind::Exhausted);
}

#[tokio::test]
async fn a_probe_whose_request_was_stopped_is_not_done_even_after_a_resume() {
    let app = |asked: &str| if asked == "/" { Page(200, "<button>Subscribe</button>".into()) } else { Stopped };
    let output = tempfile::tempdir().unwrap();
    for _ in ["run", "resume"] {
        let gaps = explore_in(output.path(), &plan("scope: [subscribe]"), app).await.gaps().join("\n");
        for gap in ["not-reached scope subscribe", "not-reached lens feature", "step 1 came to nothing"] {
            assert_has(&gaps, gap);
        }
    }
}

#[tokio::test]
async fn a_long_run_counts_each_probe_once_and_lists_only_the_first() {
    let word = |number: usize| String::from_iter(number.to_string().bytes().map(|it| char::from(it + 50)));
    let paths = Vec::from_iter((0..300).map(|number| format!("/room-{}", word(number))));
    let app = move |path: &str| {
        let at = paths.iter().position(|it| it == path).map_or(0, |at| at + 1);
        // The link back is proposed again after its step.
        let near = paths[at.saturating_sub(2)..].iter().take(3).filter(|it| *it != path);
        Page(200, format!("<nav>{}</nav>", String::from_iter(near.map(|it| format!("<a href={it}>{it}</a>")))))
    };
    let output = tempfile::tempdir().unwrap();
    let run = explore_in(output.path(), &plan("max_steps: 400"), app).await;
    let accounts = activity::read(&run.stored.folder).unwrap();
    let feature = accounts.iter().find(|it| it.id == "feature").unwrap();
    assert_eq!(Vec::from_iter(feature.fates.clone()), [(Fate::Done, 300)]);
    assert_eq!(feature.entries.len(), MOST_ENTRIES);
}

#[tokio::test]
async fn probes_that_were_not_found_again_are_listed() {
    let mut menu = Some("<a href=/news>News</a><a href=/team>Team</a><a href=/loans>Loans</a>");
    let run = explore("", move |_| Page(200, menu.take().unwrap_or("<p>Closed</p>").into())).await;
    assert_eq!(run.gaps()[1..], ["not-reached probe the probes at /: the run could not get back to 2 of them"]);
}

#[tokio::test]
async fn what_was_cut_is_listed_by_page_and_is_no_effect_of_a_step() {
    let run = explore("", |_| Page(200, "<button>Export</button><hr>".into())).await;
    assert_eq!(run.gaps(), ["partial page /: 9 elements were left out"]);
    assert_eq!(run.stored.steps[0].observed, "nothing changed");
}

#[tokio::test]
async fn whichever_file_cannot_be_written_a_resumed_run_loses_and_repeats_nothing() {
    for obstacle in ["recordings/00003.json.part", "findings/F-001-server-error-500-on-get-team.part"] {
        let output = tempfile::tempdir().unwrap();
        let sessions = output.path().join("sessions");
        let path = move || sessions.read_dir().unwrap().next().unwrap().unwrap().path().join(obstacle);
        let in_the_way = path.clone();
        let first = explore_in(output.path(), &plan(""), move |asked| {
            std::fs::create_dir_all(in_the_way()).unwrap();
            with_a_bug(asked)
        })
        .await;
        assert_eq!((first.stop().0, first.outcome.steps), (StopKind::Error, first.stored.steps.len()), "{obstacle}");
        std::fs::remove_dir(path()).unwrap();

        // The second finds that nothing is left, and that each step still has its recording.
        for _ in 0..2 {
            let resumed = explore_in(output.path(), &plan(""), with_a_bug).await;
            resumed.assert_is_whole();
            assert_eq!(resumed.findings(), THE_BUG);
            assert!(!resumed.stored.findings[0].evidence.is_empty());
        }
    }
}
