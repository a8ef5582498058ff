use super::*;
use crate::config::lexicon;
use crate::model::action::{Action, Verb};
use crate::model::page::Snapshot;
use crate::model::probe::Turn;
use crate::model::role::Role;
use std::sync::Arc;

fn page(path: &str, html: &str, requests: Vec<Request>) -> Arc<Observation> {
    let url = format!("http://app.test{path}").parse().unwrap();
    let snapshot = Snapshot { requests, ..Snapshot::from_html(&url, &format!("<main>{html}</main>")) };
    Observation::new(snapshot, Role::Main, lexicon::builtin()).into()
}

fn answer(status: u16, body: &str) -> Vec<Request> {
    let (method, url, kind) = ("GET".into(), "http://app.test/api/rooms/7".into(), "fetch".into());
    let (status, response_body) = (Some(status), Some(body.into()));
    vec![Request { method, url, kind, own: true, status, response_body, ..Request::default() }]
}

/// The titles of the differences between two loads.
fn between(base: Arc<Observation>, head: Arc<Observation>) -> Vec<String> {
    let [base, head] = [base, head].map(|after| {
        let mut trail = Trail::starting_on(page("/", "", Vec::new()), "", "use");
        trail.push(Turn { action: Action::new(Verb::Reload, None, ""), target: None }, after);
        trail
    });
    Pair { base: &base, head: &head, turn: 0 }.differences().into_iter().map(|it| it.title).collect()
}

fn between_lists(base: &[&str], head: &[&str], pager: &str) -> Vec<String> {
    let [base, head] = [base, head].map(|titles| {
        let rows = String::from_iter(titles.iter().map(|it| format!("<tr><td>{it}<td>open")));
        page("/rooms", &format!("<table><tr><th>Name<th>State{rows}</table>{pager}"), Vec::new())
    });
    between(base, head)
}

fn between_answers(base: (u16, &str), head: (u16, &str)) -> Vec<String> {
    between(page("/", "", answer(base.0, base.1)), page("/", "", answer(head.0, head.1)))
}

#[test]
fn a_list_differs_by_its_stored_entries_and_their_order() {
    assert_eq!(between_lists(&["Attic", "Barn"], &["Attic"], ""), ["/rooms no longer lists \"Barn\""]);
    assert_eq!(between_lists(&["Attic"], &["Attic", "Barn"], ""), ["/rooms now lists \"Barn\""]);
    assert_eq!(between_lists(&["Attic", "Barn"], &[], ""), ["/rooms no longer lists \"Attic\" and 1 more"]);
    assert_eq!(
        between_lists(&["Attic", "Barn"], &["Barn", "Attic"], ""),
        ["/rooms lists its entries in another order"]
    );
}

#[test]
fn times_ids_and_records_of_the_run_make_no_list_differ() {
    let [base, head] = [["Build 9f3c2a71e0 at 10:15", "Barn"], ["Build 04ab77c1d2 at 9:07", "Barn"]];
    assert_eq!(between_lists(&base, &head, ""), [""; 0]);
    assert_eq!(between_lists(&["<a href=/1>Barn</a> now"], &["<a href=/1>Barn</a> a minute ago"], ""), [""; 0]);
    let pager = "<a rel=next href=?page=2>Next</a>";
    assert_eq!(between_lists(&["Attic", "Barn"], &["Sample zqbbbbccc", "Attic"], pager), [""; 0]);
    assert_eq!(between_lists(&["Attic", "Barn"], &["Barn", "Cellar"], pager).len(), 1);
}

#[test]
fn a_field_of_an_answer_differs_when_it_is_gone_or_retyped_and_not_when_it_is_null_or_new() {
    let base = (200, r#"{"id": 7, "rate": 40, "note": "x", "beds": [{"size": 2}], "tags": [{"name": "a"}]}"#);
    let head = (200, r#"{"id": 8, "rate": "40", "note": null, "beds": [{}], "tags": [], "view": true}"#);
    assert_eq!(
        between_answers(base, head),
        ["GET /api/rooms/{id} has another type for `rate`", "GET /api/rooms/{id} no longer has `beds[].size`"]
    );
}

#[test]
fn a_refusal_is_a_change_of_access_and_a_cached_answer_is_none() {
    assert_eq!(
        between_answers((200, ""), (403, "")),
        ["The account that explores has lost access to GET /api/rooms/{id}"]
    );
    assert_eq!(
        between_answers((401, ""), (200, "")),
        ["The account that explores has gained access to GET /api/rooms/{id}"]
    );
    assert_eq!(between_answers((200, ""), (410, "")), ["GET /api/rooms/{id} answers 410 instead of 200"]);
    assert_eq!(between_answers((200, ""), (304, "")), [""; 0]);
}

#[test]
fn a_control_is_found_again_by_where_it_leads_or_what_it_sends_and_never_by_chance() {
    let stand_in = |css: &str, base: &str, head: &str| {
        let [base, head] = [base, head].map(|html| page("/", html, Vec::new()));
        controls::stand_in(&base, base.select(css, None).unwrap()[0], &head).map(|id| head.node(id).name.clone())
    };
    let links = "<a href=/help>Help</a> <a href=/about>About</a>";
    assert_eq!(stand_in("a", links, &links.replace("Help", "Support")).unwrap(), "Support");
    assert_eq!(stand_in("a", links, &links.replace("/help>Help", "/jobs>Jobs")), None);
    let form = "<form method=post><input name=title aria-label=Title><button>Save</button></form>";
    assert_eq!(stand_in("button", form, &form.replace("Save", "Keep")).unwrap(), "Keep");
    assert_eq!(stand_in("input", form, &form.replace("=Title", "=Subject")).unwrap(), "Subject");
    let buttons = "<p><button>Print</button><button>Share</button></p>";
    assert_eq!(stand_in("button", buttons, "<p><button>Share</button></p>"), None);
}
