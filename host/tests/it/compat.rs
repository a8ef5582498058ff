//! What release 0.1.0 stored still opens whole. `compat/README.md` says how the files were made.

use crate::support::{Agent, Demo, Run, Workspace, assert_has, column, repo};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::fs;

const STORED_URL: &str = "http://127.0.0.1:47310/";
const BUGS: &str = "zero-line-total,dead-stepper,method-crash";
const SESSION: &str = "output/sessions/2026-12-29_shop";
const MCP_SESSION: &str = "a7c48415-528a-48d2-af8c-a77fb403c5e8";

/// The finding of a page, then that of the API.
const FILES: [&str; 2] =
    ["F-001-a-line-total-shows-00-00-instead-of-136-00.yaml", "F-002-server-error-500-on-post-api-admin-orders.yaml"];
const TITLES: [&str; 2] =
    ["A line total shows $00.00 instead of $136.00", "Server error 500 on POST /api/admin/orders"];
const FINGERPRINTS: [&str; 2] = ["2b5b11c8f5ef2d43", "5713798377560af3"];
const DROPPED: [&str; 2] = ["32fb0ac2f416b74e", "7c15d57d4826e83c"];

/// A copy of the stored files, with one text replaced in all but the pictures.
fn stored_with(from: &str, to: &str) -> Workspace {
    let (release, workspace) = (repo("host/tests/compat/0.1.0"), Workspace::new().with_demo_accounts());
    workspace.files(&release).into_iter().fold(workspace, |workspace, (file, unpacked)| {
        let content = match String::from_utf8(unpacked) {
            Ok(text) if from != to && text.contains(from) => match (text.replace(from, to), file.extension()) {
                (text, Some(kind)) if kind == "zst" => zstd::encode_all(text.as_bytes(), 0).unwrap(),
                (text, _) => text.into_bytes(),
            },
            _ => fs::read(&file).unwrap(),
        };
        workspace.with_file(file.strip_prefix(&release).unwrap().to_str().unwrap(), content)
    })
}

fn stored() -> Workspace {
    stored_with("", "")
}

/// A session belongs to its target, and a demo cannot count on getting the stored port.
fn stored_against(demo: &Demo) -> Workspace {
    stored_with(STORED_URL.trim_end_matches('/'), demo.url.trim_end_matches('/'))
}

fn finding(index: usize) -> String {
    format!("{SESSION}/findings/{}", FILES[index])
}

fn log_of(workspace: &Workspace) -> Value {
    workspace.yaml(format!("{SESSION}/exploration-log.yaml"))
}

#[track_caller]
fn assert_has_both_findings(run: &Run) {
    assert_eq!(run.code, 1, "{}", run.stderr);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    let (fingerprints, statuses) =
        (column(&run.json["findings"], "fingerprint"), column(&run.json["findings"], "status"));
    for fingerprint in FINGERPRINTS {
        let found = fingerprints.iter().position(|it| it == fingerprint);
        assert_eq!(found.map(|index| statuses[index].as_str()), Some("fail"), "{:#}", run.json["findings"]);
    }
}

#[test]
fn the_recordings_are_judged_as_the_run_judged_them() {
    let workspace = stored();
    let judged = workspace.run(&["judge", SESSION, "--json"]);
    assert_has_both_findings(&judged);
    assert_eq!(column(&judged.json["findings"], "title"), TITLES);
    assert_eq!(column(&judged.json["findings"], "reproduced"), ["3/3"; 2]);
    assert_eq!(column(&judged.json["dropped_hypotheses"], "fingerprint"), DROPPED, "by the stored policy");

    let workspace = workspace.with_file("strict.yaml", "oracles: {dead-control: fail}");
    let judged = workspace.run(&["judge", SESSION, "--policy", "strict.yaml", "--json"]);
    assert_eq!(judged.findings(), ["fail arithmetic", "fail dead-control", "fail dead-control", "fail http-error"]);
}

#[test]
fn the_recordings_are_judged_by_the_stored_contract() {
    let workspace = stored_with(r#""stock":{"type":"integer","minimum":0}"#, r#""stock":{"type":"string"}"#);
    let titles = column(&workspace.run(&["judge", SESSION, "--json"]).json["findings"], "title");
    assert_has(titles.join("\n"), "GET /api/products/{id} differs from its contract at /stock");
}

#[test]
fn the_report_has_every_finding_step_and_picture() {
    let workspace = stored();
    assert_eq!(workspace.run(&["report", SESSION]).code, 0);
    let report = fs::read_to_string(workspace.path(SESSION).join("report.html")).unwrap();
    let report = scraper::Html::parse_document(&report);
    let text: String = report.root_element().text().collect();
    let steps = column(&log_of(&workspace)["steps"], "action");
    assert_eq!(steps.len(), 8);
    let others = ["2 bugs found", "all 8 steps were used", "the stepper is being replaced", "GET /api/products/{id}"];
    TITLES.into_iter().chain(others).chain(steps.iter().map(String::as_str)).for_each(|part| assert_has(&text, part));
    let pictures = scraper::Selector::parse("#F-001 img[src^='data:image']").unwrap();
    assert_eq!(report.select(&pictures).count(), 2);
}

#[test]
fn the_findings_are_exported() {
    let workspace = stored();
    for (index, format, parts) in [
        (0, "markdown", &["A line total shows", "68.00 × 2", "Add to cart", "F-001-after.png"][..]),
        (0, "playwright", &["/products/1", "Add to cart", "Remove Task Lamp", "$00.00"]),
        (1, "markdown", &["Server error 500", "a successful response"]),
        (1, "curl", &["F-002", "POST", "http://127.0.0.1:47310/api/admin/orders", "EXPLORE_AUTH_AS"]),
    ] {
        let run = workspace.run(&["export", &finding(index), "--as", format]);
        assert_eq!(run.code, 0, "{}", run.stderr);
        parts.iter().for_each(|part| assert_has(&run.stdout, part));
    }
}

#[test]
fn the_findings_replay_on_the_bugs_and_not_on_the_clean_twin() {
    let workspace = stored();
    for (bugs, code, outcome) in [(BUGS, 1, "still shows"), ("", 0, "no longer shows")] {
        for (index, id) in ["F-001", "F-002"].into_iter().enumerate() {
            let demo = Demo::with(bugs);
            let run = workspace.run(&["replay", &finding(index), "--url", &demo.url]);
            assert_eq!((run.code, run.stdout.trim()), (code, &*format!("{id} {outcome}")), "{}", run.stderr);
        }
    }
}

#[test]
fn a_new_run_remembers_the_session_and_adds_to_its_index() {
    let demo = Demo::with(BUGS);
    let workspace = stored_against(&demo);
    let run = workspace.explore(&["shop.yaml", "--policy", "policy.yaml", "--max-steps", "1"]);
    assert_has(&run.stderr, "remembering 1 earlier session");
    assert_has_both_findings(&run);

    let index = workspace.yaml("output/issues-index.yaml");
    for (title, fingerprint) in TITLES.into_iter().zip(FINGERPRINTS) {
        assert_has(run.covered(title), "still shows");
        let findings = run.json["findings"].as_array().unwrap();
        assert_eq!(findings.iter().find(|it| it["fingerprint"] == fingerprint).unwrap()["new"], false);
        let issue = &index["issues"][fingerprint];
        assert_eq!((&issue["first_seen"], &issue["runs"]), (&json!("2026-12-29_shop"), &json!(2)));
    }
}

#[test]
fn the_session_is_resumed_and_loses_nothing() {
    let demo = Demo::with(BUGS);
    let workspace = stored_against(&demo);
    let before = log_of(&workspace);
    let run = workspace.explore(&["shop.yaml", "--policy", "policy.yaml", "--resume", "--max-steps", "10"]);
    assert_eq!(run.json["session"], SESSION);
    assert_has_both_findings(&run);
    assert_eq!(column(&run.json["findings"], "title")[..2], TITLES);
    assert_eq!(column(&run.log["dropped_hypotheses"], "fingerprint")[..2], DROPPED);

    // The log is written again, and a later release may add keys to it.
    for (index, step) in before["steps"].as_array().unwrap().iter().enumerate() {
        for (key, value) in step.as_object().unwrap() {
            assert_eq!(&run.log["steps"][index][key], value, "{key} of step {}", index + 1);
        }
    }
    let keys = run.steps("key");
    assert_eq!((keys.len(), HashSet::<_>::from_iter(&keys).len()), (10, 10), "{keys:#?}");
}

#[test]
fn the_qa_plan_is_listed_and_runs() {
    let (workspace, demo) = (stored(), Demo::with(""));
    assert_has(Agent::connect(&workspace).call("list_qa_plans", json!({})), "orders (version 1): Orders");
    let base = format!("base={}", demo.url);
    let run = workspace.run(&["run", "orders", "--var", &base, "--var", "password=customer-pass-1"]);
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
    for part in ["passed  list", "passed  login", "passed  order", "skipped admin", "Orders: passed"] {
        assert_has(&run.stdout, part);
    }
}

#[test]
fn the_mcp_log_is_listed_and_read() {
    // The server deletes a log that was last updated over 24 hours ago.
    let recently = format!(r#""updated_at": "{:.3}""#, jiff::Timestamp::now());
    let workspace = stored_with(r#""updated_at": "2026-12-29T20:22:44.523Z""#, &recently);
    let mut agent = Agent::connect(&workspace);
    let list = agent.call("list_exploration_logs", json!({}));
    assert_has(&list, &format!("`{MCP_SESSION}`: 8 actions (7 successful)"));
    assert_has(&list, &format!("Last URL: {STORED_URL}orders"));

    let log = agent.call("get_exploration_log", json!({ "session_id": MCP_SESSION }));
    for part in ["6. [PASS] browser_assertion", "nothing matches `#no-such-button`", "**HTTP status:** 200"] {
        assert_has(&log, part);
    }
    let steps = log.rsplit("```json").next().unwrap().split("```").next().unwrap();
    assert_eq!(
        serde_json::from_str::<Value>(steps).unwrap(),
        json!([
            { "goto": "{{base}}login" },
            { "type": { "selector": "input[type=email]", "text": "{{username}}" } },
            { "type": { "selector": "input[type=password]", "text": "{{password}}" } },
            { "press": { "selector": "input[type=password]", "key": "Enter" } },
            { "goto": "{{base}}orders" },
        ])
    );
}
