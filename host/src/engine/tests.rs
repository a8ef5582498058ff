//! The loop's decisions, against a driver that serves plain HTML and has no browser.

mod honesty;

use crate::config::charter::{Draft, SessionState, Source};
use crate::engine::plan::Plan;
use crate::engine::{Outcome, Reporter, Setup};
use crate::findings::store::Store;
use crate::findings::store::log::{Covered, DropCause, Step, StopKind};
use crate::guard::{Guard, Input, Permit};
use crate::model::action::Verb;
use crate::model::page::{Node, PageEvent, Snapshot};
use crate::transport::driver::{Driver, Landing, Tab, Wait};
use anyhow::Result;
use async_trait::async_trait;
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use url::Url;

/// Pages by their path and query. A page that holds `<script>` throws, and `<script once>` only the first time.
#[derive(Clone)]
struct Pages {
    html: fn(&str) -> String,
    throws: Arc<AtomicUsize>,
}

struct PagesTab {
    pages: Pages,
    url: Url,
    has_just_loaded: bool,
}

#[async_trait]
impl Driver for Pages {
    async fn open(&self, _: &SessionState, _: &Arc<Guard>) -> Result<Box<dyn Tab>> {
        Ok(Box::new(PagesTab { pages: self.clone(), url: Url::parse("about:blank")?, has_just_loaded: false }))
    }
}

#[async_trait]
impl Tab for PagesTab {
    async fn perform(&mut self, input: Permit<Input<'_>>) -> Result<Landing> {
        let Input { action, target, .. } = *input;
        let address =
            if action.verb == Verb::Navigate { Some(&action.value) } else { target.and_then(|it| it.href.as_ref()) };
        if let Some(address) = address {
            (self.url, self.has_just_loaded) = (Url::parse(address)?, true);
        }
        Ok(Landing::Landed)
    }

    async fn observe(&mut self, _: Wait) -> Result<Snapshot> {
        let html = (self.pages.html)(&self.url[url::Position::BeforePath..]);
        let mut snapshot = Snapshot::from_html(&self.url, &html);
        let is_first = || html.contains("<script once>") && self.pages.throws.fetch_add(1, Ordering::Relaxed) == 0;
        if std::mem::take(&mut self.has_just_loaded) && (html.contains("<script>") || is_first()) {
            snapshot.events.push(PageEvent {
                kind: "exception".into(),
                text: "TypeError: boom".into(),
                source: String::new(),
            });
        }
        Ok(snapshot)
    }

    async fn screenshot(&mut self, _: Option<&Node>) -> Result<Vec<u8>> {
        Ok(b"picture".into())
    }
}

#[derive(Default)]
struct Steps(Vec<Step>);

impl Reporter for Steps {
    fn step(&mut self, step: &Step) {
        self.0.push(step.clone());
    }
}

async fn explore(charter: &str, html: fn(&str) -> String) -> (Outcome, Vec<Step>) {
    explore_with_every_lens(&format!("tours: feature\n{charter}"), html).await
}

async fn explore_with_every_lens(charter: &str, html: fn(&str) -> String) -> (Outcome, Vec<Step>) {
    let flags =
        Draft::from_value(crate::config::yaml::parse_input(&format!("target: http://localhost/\n{charter}")).unwrap())
            .unwrap();
    let plan = Plan::load(Source { flags, ..Source::default() }.resolve().unwrap(), None, &[]).unwrap();
    let output = tempfile::tempdir().unwrap();
    let (mut store, mut steps) = (Store::create(output.path(), &plan.run_info(), 1).unwrap(), Steps::default());

    let driver = Pages { html, throws: Arc::default() };
    let setup = Setup {
        plan: &plan,
        transport: plan.transport(Default::default()).unwrap().with_driver(Arc::new(driver)),
        store: &mut store,
        reporter: &mut steps,
        seed: 1,
        earlier: &Default::default(),
        resumed: None,
        base: None,
    };
    (super::explore(setup, std::future::pending()).await.unwrap(), steps.0)
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in {text:?}");
}

fn library(path: &str) -> String {
    let menu = "<nav><a href=/news>News</a><a href=/team>Team</a><a href=/loans>Loans</a></nav><footer><a href=/legal>Legal</a></footer>";
    let rest = if path == "/loans" { "<a href=/loans/overdue>Overdue</a>" } else { "" };
    format!("<h1>{path}</h1>{menu}{rest}")
}

#[tokio::test]
async fn every_link_is_followed_once_for_a_reason_that_cites_the_page() {
    let (outcome, steps) = explore("", library).await;
    assert_eq!(outcome.ending.stop_reason.kind, StopKind::Exhausted);
    assert_eq!((steps.len(), steps.iter().map(|step| &step.action).collect::<HashSet<_>>().len()), (5, 5));
    assert_has(&steps[4].action, "Legal");
    for step in steps {
        assert_has(&step.why, &format!("on {}", Url::parse(&step.place).unwrap().path()));
        assert!(!step.assumption.is_empty() && step.actions == 1);
    }
}

#[tokio::test]
async fn the_goal_decides_what_comes_first_and_max_steps_when_to_stop() {
    let (outcome, steps) =
        explore("goal: 檢查借閱\nlexicon: {loan: {kind: place, words: [loan, 借閱]}}\nmax_steps: 1", library).await;
    assert_eq!((outcome.ending.stop_reason.kind, steps.len()), (StopKind::MaxSteps, 1));
    assert_has(&steps[0].action, "Loans");
}

#[tokio::test]
async fn the_goal_is_met_only_with_all_scope_reached_and_all_oracles_exercised() {
    for (charter, kind) in [
        ("scope: [/loans/*, team]\noracles: [console-error, be charming]", StopKind::GoalMet),
        ("scope: [team]", StopKind::Exhausted),
        ("scope: [team]\noracles: [be charming]", StopKind::Exhausted),
        ("scope: [team, settings]\noracles: [console-error]", StopKind::Exhausted),
        ("scope: [team]\noracles: [console-error, arithmetic]", StopKind::Exhausted),
    ] {
        assert_eq!(explore(charter, library).await.0.ending.stop_reason.kind, kind, "{charter}");
    }
    let (outcome, _) =
        explore("scope: [team, settings]\noracles: [arithmetic]\ncoverage_rules: [twice each]", library).await;
    let statuses: Vec<_> =
        outcome.ending.coverage.iter().filter(|row| row.kind != "lens").map(|row| row.status).collect();
    assert_eq!(statuses, [Covered::Done, Covered::NotReached, Covered::NotReached, Covered::NotCheckable]);
}

#[tokio::test]
async fn an_endless_calendar_and_a_long_list_get_a_few_tries() {
    let (outcome, steps) = explore("", |path| {
        let month = path.rsplit('=').next().unwrap().parse().unwrap_or(0) + 1;
        let rows: String = (1..=200).map(|id| format!("<li><a href=/events/{id}>Event {id}</a></li>")).collect();
        format!("<a href=/?month={month}>Later</a><ul>{rows}</ul>")
    })
    .await;
    assert_eq!((outcome.ending.stop_reason.kind, steps.len()), (StopKind::Exhausted, 6));
}

#[tokio::test]
async fn steps_that_show_nothing_new_end_the_run() {
    let (outcome, steps) = explore("max_idle_steps: 2", |_| {
        ["a", "b", "c", "d"].map(|it| format!("<a href=/?tab={it}>{it}</a>")).concat()
    })
    .await;
    assert_eq!((outcome.ending.stop_reason.kind, steps.len()), (StopKind::NoProgress, 2));
}

#[tokio::test]
async fn a_page_that_nothing_links_to_is_visited_if_the_charter_names_it() {
    let (outcome, _) =
        explore(
            "scope_urls: [/hidden]",
            |path| if path == "/hidden" { "<script></script>".into() } else { "Hello".into() },
        )
        .await;
    assert_eq!(outcome.findings.iter().map(|it| it.place.as_str()).collect::<Vec<_>>(), ["http://localhost/hidden"]);
}

#[tokio::test]
async fn one_bug_is_one_finding_whose_status_follows_the_charter() {
    let throwing = |path: &str| library(path) + if path == "/" { "" } else { "<script></script>" };
    for (charter, status) in
        [("", "fail"), ("oracles: [no console errors]", "fail"), ("oracles: [arithmetic]", "anomaly")]
    {
        let (outcome, _) = explore(charter, throwing).await;
        let findings: Vec<_> = outcome.findings.iter().map(|it| (it.status.to_string(), it.occurrences)).collect();
        assert_eq!(findings, [(status.into(), 5)], "{charter}");
    }
}

#[tokio::test]
async fn what_does_not_show_again_is_dropped() {
    let (outcome, _) =
        explore("", |path| library(path) + if path == "/team" { "<script once></script>" } else { "" }).await;
    assert!(outcome.findings.is_empty());
    assert_eq!(
        outcome.ending.dropped_hypotheses.iter().map(|it| it.cause).collect::<Vec<_>>(),
        [DropCause::NotRepeated]
    );
}

#[tokio::test]
async fn a_widget_that_is_on_every_page_waits_until_each_has_had_its_own_turn() {
    let (_, steps) = explore("", |path| {
        let menu = "<nav><a href=/news>News</a><a href=/team>Team</a><a href=/loans>Loans</a></nav>";
        format!("{menu}<button>Show {path}</button><div><button>Chat</button></div><p><button>Hint</button></p>")
    })
    .await;
    let clicks_on = |name| Vec::from_iter(steps.iter().filter(|it| it.action.contains(name)).map(|it| it.n));
    assert_eq!((clicks_on("Show").len(), clicks_on("Chat").len()), (4, 4));
    assert!(clicks_on("Show")[3] < clicks_on("Chat")[1].min(clicks_on("Hint")[1]), "{steps:#?}");
}

#[tokio::test]
async fn a_run_that_has_no_room_for_every_probe_says_so_and_repeats_none() {
    let (outcome, steps) = explore("max_steps: 24", |path| {
        let word = |number: usize| String::from_iter(number.to_string().bytes().map(|it| char::from(it + 50)));
        let link = |number| format!("<a href=/{0}-{1}>{0} {1}</a>", word(number), &path[1..]);
        format!("<h1>{path}</h1><nav>{}</nav>", String::from_iter((0..500).map(link)))
    })
    .await;
    assert_eq!(HashSet::<_>::from_iter(steps.iter().map(|it| &it.key)).len(), 24);
    let row = |item| outcome.ending.coverage.iter().find(|it| it.item == item).unwrap();
    assert_eq!(row("the least promising probes").status, Covered::NotReached);
    assert_has(&row("feature").detail, "more than");
}

#[tokio::test]
async fn once_getting_back_has_cost_much_a_page_is_finished_before_it_is_left() {
    let (_, steps) = explore_with_every_lens("", |path| match path {
        "/" => ["ash", "elm", "fir", "oak", "yew", "box"].map(|it| format!("<p><a href=/{it}>{it}</a></p>")).concat(),
        _ => format!("<h1>{path}</h1><div><button>Water {path}</button></div>"),
    })
    .await;
    // A link ranks above a button, so that each of the six pages would otherwise be opened again for its button.
    let clicks = Vec::from_iter(steps.iter().filter(|it| it.action.contains("Water")));
    assert_eq!(clicks.len(), 6);
    assert!(clicks.iter().filter(|it| !it.support.concat().contains("went back")).count() >= 4, "{steps:#?}");
}
