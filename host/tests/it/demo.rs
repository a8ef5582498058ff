//! The whole product on the demo shop, in real Chromium.

use crate::support::{Demo, Run, Workspace, assert_has, column, repo};
use explore::demo::{Bug, CUSTOMER};
use std::collections::HashSet;

fn explore_amounts(bugs: &[Bug], more: &[&str]) -> (Workspace, Run) {
    let (demo, charter) = (Demo::start(bugs), repo("examples/charters/amounts.zh.yaml"));
    let workspace = Workspace::new().with_variable("EXPLORE_PASSWORD", CUSTOMER.password);
    let run = workspace.explore(&[&[charter.to_str().unwrap(), "--url", &demo.url], more].concat());
    (workspace, run)
}

#[test]
fn a_charter_about_amounts_convicts_the_line_total_and_drops_the_decoy() {
    let (workspace, run) =
        explore_amounts(&[Bug::DeadStepper, Bug::ZeroLineTotal, Bug::TotalOnBlur, Bug::StackingCoupon], &[]);

    assert_eq!(run.findings(), ["anomaly dead-control", "anomaly dead-control", "fail arithmetic"]);
    assert_eq!(run.code, 1);
    let dropped = &run.log["dropped_hypotheses"];
    assert_eq!(column(dropped, "cause"), ["right-at-rest"]);
    assert_has(&column(dropped, "what")[0], "subtotal");

    let summary = run.json["findings"].as_array().unwrap().iter().find(|it| it["status"] == "fail").unwrap();
    let finding = workspace.yaml(summary["file"].as_str().unwrap());
    assert_eq!(
        (&finding["format"], &finding["actual"], &finding["reproduced"]),
        (&1.into(), &"$00.00".into(), &"3/3".into())
    );
    assert_eq!(finding["repro"][0]["do"], "navigate");
    let evidence: Vec<_> =
        finding["evidence"].as_array().unwrap().iter().map(|file| workspace.path(file.as_str().unwrap())).collect();
    assert_eq!(evidence.iter().filter(|file| std::fs::read(file).unwrap().starts_with(b"\x89PNG")).count(), 2);
    assert!(run.log["steps"].as_array().unwrap().iter().any(|step| step["leads_to"][0] == finding["id"]));

    let (keys, places) = (run.steps("key"), run.steps("where"));
    assert!(keys.len() <= 25);
    assert_eq!(keys.iter().collect::<HashSet<_>>().len(), keys.len());
    let on_topic =
        places.iter().filter(|url| ["/products/", "/cart", "/checkout", "/orders"].iter().any(|it| url.contains(it)));
    assert!(on_topic.count() * 4 >= places.len() * 3, "{places:#?}");
    for entry in ["商品頁", "購物車", "結帳", "配送", "付款", "訂單確認", "金額要對得上"] {
        assert_has(run.covered(entry), "done");
    }
    assert_has(run.covered("文案的語氣"), "not-checkable");
    assert_has(&run.stderr, "no oracle can check: 文案的語氣要親切");
    for (file, bytes) in workspace.files("output") {
        assert!(!String::from_utf8_lossy(&bytes).contains(CUSTOMER.password), "{file:?}");
    }
}

#[test]
fn the_clean_twin_gives_no_finding_and_meets_the_goal() {
    let (_, run) = explore_amounts(&[], &["--max-steps", "150"]);
    run.assert_no_finding().assert_oracle_checked("arithmetic").assert_oracle_checked("console-error");
    assert_eq!(run.stop().0, "goal-met");
    assert_eq!(run.log["dropped_hypotheses"], serde_json::json!([]));
}

#[test]
fn the_same_seed_gives_the_same_path() {
    let path = |seed| explore_amounts(&[], &["--max-steps", "12", "--seed", seed]).1.steps("key");
    let first = path("7");
    assert_eq!(first, path("7"));
    let other = path("8");
    assert_eq!((first.len(), other.len()), (12, 12));
    assert_ne!(first, other);
}

#[test]
fn without_a_password_the_open_pages_are_explored_and_the_run_is_blocked() {
    let (demo, charter) = (Demo::start(&[]), repo("examples/charters/amounts.zh.yaml"));
    let run = Workspace::new().explore(&[charter.to_str().unwrap(), "--url", &demo.url, "--max-steps", "10"]);
    assert_eq!((run.code, run.stop().0), (3, "blocked"));
    assert_has(run.stop().1, "set EXPLORE_PASSWORD");
    assert_has(run.covered("購物車"), "done");
    assert_has(run.covered("付款"), "blocked");
}

#[test]
fn the_demo_command_prints_progress_and_a_summary_and_overwrites_nothing() {
    let workspace = Workspace::new();
    let arguments = ["demo", "--bugs", "zero-line-total", "--max-steps", "5"];
    let run = workspace.run(&arguments);
    assert_eq!(run.code, 1);
    assert_has(&run.stderr, "step 5/5");
    for part in ["fail F-001 A line total shows $00.00", "Stopped max-steps", "Not covered", "exploration-log.yaml"] {
        assert_has(&run.stdout, part);
    }
    assert!(!run.stdout.contains('\x1b') && !run.stderr.contains('\x1b'));
    assert_has(workspace.run(&["demo", "--max-steps", "1"]).stdout, "_demo-2");
}
