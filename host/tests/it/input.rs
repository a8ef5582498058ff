//! What comes from outside: rules, typed values, contracts, and an app's own text.

use crate::support::{Agent, Reply, Site, Workspace, assert_has};
use serde_json::{Value, json};

#[track_caller]
fn assert_refused(workspace: &Workspace, arguments: &[&str], part: &str) {
    let run = workspace.run(arguments);
    assert_eq!(run.code, 2, "expected {part:?}: {}", run.stderr);
    assert_has(&run.stderr, part);
}

fn charter(rest: &str) -> Workspace {
    Workspace::new().with_file("explore.yaml", format!("target: http://localhost:1\n{rest}"))
}

#[test]
fn a_rule_that_can_match_nothing_stops_the_run() {
    for (rule, fix) in [
        ("{host: '{{pay}}'}", "{{pay}} has no value"),
        ("{url: /a, except: '${HELP}'}", "--var"),
        ("'Never call {{pay}}'", "--var"),
        ("{host: '*.pay.test'}", "no wildcard"),
        ("{host: pay.test, except: /a}", "no `except`"),
        ("{url: ''}", "empty"),
        ("{url: '^/admin.*$'}", "regular expression"),
        ("{url: '/a, /b'}", "a rule of its own"),
        ("{url: 'http://127.0.0.1:1/admin'}", "only its path, /admin"),
        ("{only: 'https://other.test/shop'}", "not the app"),
        ("{request: DELTE /users}", "neither a method nor a path"),
        ("{lens: invers}", "did you mean `inverse`?"),
    ] {
        assert_refused(&charter(&format!("out_of_bounds: [{rule}]")), &[], fix);
    }
    let moved = "target: https://old.test\nout_of_bounds: [{url: old.test/admin}]";
    assert_refused(&Workspace::new().with_file("explore.yaml", moved), &["--url", "localhost:1"], "has replaced");
}

#[test]
fn variables_reach_the_rules_of_a_charter_a_project_and_a_flag() {
    let workspace = charter("project: shop\nout_of_bounds: [{host: '{{pay}}'}, {url: 'https://cdn.test/track'}]")
        .with_file("config/shop/config.yaml", "out_of_bounds: [{url: '/{{word}}'}]")
        .with_file(".aqua/environments/qa.json", r#"{"variables": {"pay": "pay.test", "word": "\ud83d\udd27"}}"#);
    let read = workspace.explore(&["check", "--env", "qa", "--out-of-bounds", "control: {{word}}"]).json;
    assert_eq!(
        crate::support::column(&read["out_of_bounds"], "text"),
        ["url: /🔧", "host: pay.test", "url: https://cdn.test/track", "control: 🔧"]
    );
}

#[test]
fn a_value_is_taken_as_typed_or_refused() {
    let site = Site::serve(|_| Reply::json(json!({ "token": "0123456789abcdefghij" })));
    let text = format!(
        "target: {0}\napi_base: {0}\nendpoints: [POST /login, GET /notes]\nmax_steps: 1\n\
         auth_context: {{as: {{username: ' ann ', password: 20.10}}}}",
        site.url
    );
    Workspace::new().with_file("explore.yaml", text).run(&[]);
    let sent = site.calls().into_iter().find(|call| call.line() == "POST /login").unwrap().body;
    assert_has(&sent, r#"" ann ""#);
    assert_has(&sent, r#""20.10""#);

    assert_eq!(charter("rate_limit: 3/10s\ninsecure: False").explore(&["check"]).json["rate_limit"], "18/min");
    assert_refused(&charter("max_steps: 5\nlimits: {max_steps: 9}"), &["check"], "`max_steps` is given twice");
    let commented = charter("").with_file(".aqua/environments/qa.json", "{'variables': {}} # qa");
    assert_refused(&commented, &["check", "--env", "qa"], "not valid JSON");
}

#[test]
fn a_large_contract_does_not_hold_up_the_first_step() {
    let site = Site::serve(|_| Reply::json(json!({})));
    let path = |n: u32| format!("/{}", String::from_iter(n.to_string().bytes().map(|digit| char::from(digit + 49))));
    let get = json!({ "get": { "description": "x".repeat(600), "responses": {} } });
    let paths: Value = (0..2000).map(|n| (path(n), get.clone())).collect();
    let contract =
        format!("\u{feff}{}", serde_yaml::to_string(&json!({ "openapi": "3.0.0", "paths": paths })).unwrap());
    let text = format!("target: {0}\napi_base: {0}\ncontract: api.yaml\nendpoints: GET {1}", site.url, path(1999));
    let workspace = Workspace::new().with_file("api.yaml", contract).with_file("explore.yaml", text);
    assert_has(&workspace.explore(&["--max-steps", "1"]).steps("action")[0], &path(1999));
}

#[test]
fn the_time_limit_covers_loading() {
    let site = Site::serve(|_| Reply::json("{}").after_ms(60_000));
    let run = Workspace::new().run(&[&site.url, "--api-base", &site.url, "--contract", "/api", "--time-limit", "1s"]);
    assert_eq!(run.code, 3);
    assert_has(&run.stderr, "the time limit ran out while");
}

#[test]
fn the_text_of_an_app_stays_text() {
    let site = Site::page(
        r#"<h1>Start</h1><script>throw new Error("a\uffff\x1b[2J\u202e ##[group]\r[step 9] b\n::error::c")</script>"#,
    );
    let workspace = Workspace::new();
    let run = workspace.walk(&[&site.url, "--junit", "junit.xml"]);
    let junit = std::fs::read_to_string(workspace.path("junit.xml")).unwrap();
    roxmltree::Document::parse(&junit).unwrap();
    let log = workspace.path(run.json["evidence"].as_str().unwrap()).join("console.log");
    let log = std::fs::read_to_string(log).unwrap();
    assert_has(&log, "[step 9] b");
    for text in [&log, &run.stdout, &run.stderr] {
        assert!(!text.contains(['\u{ffff}', '\u{1b}', '\u{202e}', '\r']) && !text.contains("##["), "{text}");
        assert!(!text.lines().any(|line| line.trim_start().starts_with("::") || line.starts_with("[step 9]")));
    }
}

#[test]
fn a_server_that_starts_in_the_home_folder_uploads_nothing() {
    let site = Site::serve(|_| Reply::json("{}"));
    let body = json!({ "type": "binary", "path": "taxes.txt" });
    let request = json!({ "http_request": { "method": "POST", "url": site.url, "body": body } });
    // The agent's server gets `home` as its home folder, which here is the folder that it starts in.
    let workspace = Workspace::new().with_file("taxes.txt", "private");
    std::os::unix::fs::symlink(".", workspace.path("home")).unwrap();
    assert_has(Agent::start(&workspace, json!({})).act(request), "--allow-uploads");
    assert_eq!(site.writes(), [""; 0]);
}
