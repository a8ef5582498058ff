//! What a team does with a run: the report, CI files, the gate, replays and exports.

use crate::support::{Agent, Demo, Reply, Run, Site, Workspace, assert_has, column, node_modules, repo};
use serde_json::json;

const HOSTILE: &str = "<img src=x onerror=document.title='hacked'> ]]> `$(touch pwned)` | [a](b) \u{1b}[31m設定";

fn failing_site() -> Site {
    Site::page(format!("<h1>Shop</h1><a href=/help>Help</a><script>throw new TypeError({})</script>", json!(HOSTILE)))
}

fn read(workspace: &Workspace, run: &Run, name: &str) -> String {
    std::fs::read_to_string(workspace.path(run.json["session"].as_str().unwrap()).join(name)).unwrap()
}

#[test]
fn the_report_works_in_a_browser_and_keeps_the_apps_text_as_text() {
    let (workspace, site) = (Workspace::new(), failing_site());
    let run = workspace.explore(&[&site.url]);
    let report = read(&workspace, &run, "report.html");
    let session = run.json["session"].as_str().unwrap();
    std::fs::remove_file(workspace.path(session).join("report.html")).unwrap();
    assert_eq!(workspace.run(&["report", session]).code, 0);
    assert_eq!(read(&workspace, &run, "report.html"), report);

    let (served, mut agent) = (Site::page(report), Agent::start(&workspace, json!({})));
    let opened = agent.step(json!({ "goto": format!("{}#F-001", served.url) }));
    for part in ["1 bug found", "Why it stopped", "&lt;img src=x onerror", "explore replay output/sessions/"] {
        assert_has(&opened, part);
    }
    assert!(
        !opened.contains("**Title:** hacked") && !opened.contains("## Console") && !opened.contains("accessibility:"),
        "{opened}"
    );
    agent.assert(json!({ "type": "element_visible", "selector": "#F-001 img" }));
    agent.step(json!({ "type": { "selector": "#filter", "text": "no such finding" } }));
    agent.assert(json!({ "type": "element_not_visible", "selector": "#F-001" }));
    assert_eq!(served.lines(), ["GET /"]);
}

#[test]
fn ci_files_escape_the_apps_text_and_only_new_passes_a_known_finding() {
    let (workspace, site) = (Workspace::new(), failing_site());
    let arguments = [&site.url, "--junit", "ci/junit.xml", "--summary", "ci/summary.md", "--only-new"];
    let file = |name| std::fs::read_to_string(workspace.path(name)).unwrap();
    let first = workspace.explore(&arguments);
    assert_eq!(first.code, 1);
    let junit = file("ci/junit.xml");
    let document = roxmltree::Document::parse(&junit).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_has(failure.attribute("message").unwrap(), "<img src=x onerror");
    assert_has(file("ci/summary.md"), r"\<img src=x onerror=document.title='hacked'\> \]\]\> \`\$(touch pwned)\` \|");
    assert_has(read(&workspace, &first, "gate.yaml"), "decision: pass");
    let ticket = workspace.run(&["export", &column(&first.json["findings"], "file")[0], "--as", "markdown"]).stdout;
    for part in ["## What happened", "## Steps\n\n1. Open http", "## Environment", r"\[a\](b)"] {
        assert_has(&ticket, part);
    }
    assert!(!ticket.contains('\u{1b}') && !first.stderr.contains('\u{1b}'));

    let second = workspace.explore(&arguments);
    assert_eq!((second.code, &second.json["findings"][0]["new"]), (0, &json!(false)));
    assert_has(file("ci/junit.xml"), "failures=\"0\"");
    assert_has(read(&workspace, &second, "gate.yaml"), "decision: block");
    assert_has(file("output/issues-index.yaml"), "runs: 2");
}

#[test]
fn a_replay_and_an_exported_test_fail_on_the_bug_and_pass_on_the_clean_twin() {
    let (buggy, clean) = (Demo::with("zero-line-total,dead-stepper"), Demo::with(""));
    let workspace = Workspace::new().with_demo_accounts();
    let run = workspace.explore(&[&format!("{}products/1", buggy.url), "--heuristic", "inverse", "--max-steps", "2"]);
    let files = column(&run.json["findings"], "file");
    assert_eq!(run.findings(), ["anomaly dead-control", "anomaly dead-control", "fail arithmetic"]);

    let total = files.iter().find(|file| file.contains("line-total")).unwrap();
    let replay = |url: &str| workspace.run(&["replay", total, "--url", url]).code;
    let nobody = Site::page("").url;
    assert_eq!([replay(&buggy.url), replay(&clean.url), replay(&nobody)], [1, 0, 3]);

    for (index, file) in [total, files.iter().find(|file| file.contains("increase")).unwrap()].iter().enumerate() {
        let test = workspace.run(&["export", file, "--as", "playwright"]).stdout;
        assert!(!test.contains("spawnSync"), "{test}");
        std::fs::write(workspace.path(format!("bug-{index}.spec.mjs")), test).unwrap();
    }
    std::os::unix::fs::symlink(node_modules(), workspace.path("node_modules")).unwrap();
    let playwright = |url: &str| {
        let mut command = workspace.program(node_modules().join(".bin/playwright"));
        command.args(["test", "--reporter=line", "--workers=1"]).env("BASE_URL", url);
        String::from_utf8(
            command.env("EXPLORE_BROWSER", explore::find_chromium(None).unwrap()).output().unwrap().stdout,
        )
        .unwrap()
    };
    let failing = playwright(&buggy.url);
    ["2 failed", "has an effect", "$68.00 × "].iter().for_each(|part| assert_has(&failing, part));
    assert_has(playwright(&clean.url), "2 passed");
}

#[test]
fn a_bug_that_comes_and_goes_is_flaky_and_no_conviction() {
    let asked = std::sync::atomic::AtomicUsize::new(0);
    let site = Site::serve(move |call| match call.path.as_str() {
        "/" => Reply::html("<button onclick=\"fetch('/report')\">Report</button>"),
        "/report" if asked.fetch_add(1, std::sync::atomic::Ordering::Relaxed).is_multiple_of(2) => {
            Reply::json("{}").status(500)
        }
        _ => Reply::json("{}"),
    });
    let run = Workspace::new().explore(&[&site.url, "--tour", "feature"]);
    assert_eq!((run.findings(), run.code), (vec!["flaky http-error".into()], 0));
    assert_eq!(column(&run.json["findings"], "reproduced"), ["2/3"]);
}

#[test]
fn init_writes_a_charter_that_fits_the_app_and_overwrites_nothing() {
    let (workspace, demo) = (Workspace::new(), Demo::with(""));
    assert_eq!(workspace.run(&["init", &demo.url]).code, 0);
    let charter = workspace.yaml("explore.yaml");
    assert_eq!(
        (&charter["contract"], &charter["auth_context"]["as"]["password"]),
        (&json!("/api/openapi.json"), &json!("env:EXPLORE_PASSWORD"))
    );
    assert!(charter["scope"].as_array().unwrap().contains(&json!("/cart")));
    let check = workspace.run(&["check", "--json"]);
    assert_eq!((check.code, &check.json["warnings"]), (0, &json!([])));
    assert_has(workspace.run(&["init"]).stderr, "explore.yaml exists");
    assert_eq!(workspace.run(&["init", "--out", "blank.yaml"]).code + workspace.run(&["check", "blank.yaml"]).code, 0);
}

#[test]
fn the_schemas_take_the_examples_and_refuse_a_wrong_value() {
    let workspace = Workspace::new();
    for (kind, example, wrong) in [
        ("charter", "examples/demo/charter.yaml", json!({ "writes": "some" })),
        ("policy", "examples/policies/todo-list.yaml", json!({ "oracles": { "stuck": "fatal" } })),
    ] {
        let schema = jsonschema::validator_for(&workspace.run(&["schema", kind]).json).unwrap();
        schema.validate(&workspace.yaml(repo(example))).unwrap();
        assert!(!schema.is_valid(&wrong));
    }
    assert_has(workspace.run(&["completions", "bash"]).stdout, "--max-steps");
}
