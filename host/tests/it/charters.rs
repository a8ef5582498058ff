//! How charters are found, understood and refused.

use crate::support::{Workspace, assert_has, column, repo};
use serde_json::{Value, json};

fn check(charter: impl AsRef<[u8]>, flags: &[&str]) -> Value {
    Workspace::new().with_file("c.yaml", charter).explore(&[&["check", "c.yaml"], flags].concat()).json
}

#[track_caller]
fn assert_refused(workspace: &Workspace, arguments: &[&str], parts: &[&str]) {
    let run = workspace.run(arguments);
    assert_eq!(run.code, 2, "{}", run.stderr);
    assert_eq!(run.stderr.matches("error:").count(), 1, "{}", run.stderr);
    parts.iter().for_each(|part| assert_has(&run.stderr, part));
}

#[test]
fn chinese_prose_is_understood_line_by_line() {
    let text = std::fs::read_to_string(repo("examples/charters/amounts.zh.yaml")).unwrap();
    let understood = check(&text, &["--url", "https://staging.example.com/"]);
    let matched: Vec<_> =
        understood["oracles"].as_array().unwrap().iter().map(|line| line["matched"].clone()).collect();
    assert_eq!(matched, [json!(["arithmetic"]), json!(["console-error"]), json!([])]);
    assert_eq!(understood["oracle_levels"]["dead-control"], "anomaly");
    assert_eq!(understood["scope"][1]["matched"], json!(["cart"]));
    let bounds = understood["out_of_bounds"].as_array().unwrap();
    assert!(bounds.iter().all(|line| line["enforced"] == true), "{bounds:#?}");
    assert_eq!(bounds[0]["rules"], json!([{ "host": "shop.example.com" }]));
    assert_eq!((&understood["writes"], &understood["rate_limit"]), (&json!("own"), &json!("1/s")));
    assert_eq!(check(&text, &[])["rate_limit"], Value::Null);
}

#[test]
fn a_prohibition_that_is_not_understood_fails_closed_off_loopback() {
    let charter = "target: https://app.example.com\nout_of_bounds: [do not upset the llamas]\n";
    let understood = check(charter, &[]);
    assert_eq!((&understood["writes"], &understood["out_of_bounds"][0]["enforced"]), (&json!("none"), &json!(false)));
    assert_eq!(check(format!("{charter}writes: own"), &[])["writes"], "own");
    assert_eq!(check(charter, &["--url", "http://localhost:1"])["writes"], "own");
}

#[test]
fn prose_never_loosens_and_flags_add_to_the_bounds() {
    let charter =
        "target: http://localhost:1\nwrites: any\nauthorization: {allowed: [delete anything], forbidden: [no writes]}";
    let understood = check(charter, &["--out-of-bounds", "lens: inverse", "--writes", "any"]);
    assert_eq!(understood["writes"], "none");
    let lenses = understood["lenses"].as_array().unwrap();
    assert!(lenses.contains(&json!("feature")) && !lenses.contains(&json!("inverse")));
}

#[test]
fn url_moves_what_was_on_the_old_origin_and_refuses_what_was_not() {
    let moved =
        check("target: https://a.example/app/\napi_base: https://a.example/api", &["--url", "http://localhost:1/"]);
    assert_eq!(moved["api_base"], "http://localhost:1/api");
    let workspace = Workspace::new().with_file("c.yaml", "target: https://a.example\napi_base: https://api.example");
    assert_refused(&workspace, &["c.yaml", "--url", "http://localhost:1"], &["https://api.example", "--api-base"]);
}

#[test]
fn a_project_supplies_the_target_and_a_missing_one_never_falls_back() {
    let workspace = Workspace::new()
        .with_file("config/config.yaml", "target: http://localhost:9")
        .with_file("config/shop/config.yaml", "target: http://localhost:2\nlimits: {max_steps: 7}")
        .with_file("config/shop/policy.yaml", "oracles: {dead-control: fail}")
        .with_file("shop.yaml", "project: shop")
        .with_file("blog.yaml", "project: blog\ntarget: http://localhost:3")
        .with_file("none.yaml", "goal: anything");
    let understood = workspace.explore(&["check", "shop.yaml"]).json;
    assert_eq!((&understood["target"], &understood["max_steps"]), (&json!("http://localhost:2/"), &json!(7)));
    assert_eq!(
        (&understood["project"], &understood["oracle_levels"]["dead-control"]),
        (&json!("shop"), &json!("fail"))
    );
    assert_refused(&workspace, &["blog.yaml"], &["config/blog", "one of: shop"]);
    assert_refused(&workspace, &["none.yaml"], &["no target"]);
    assert_refused(&workspace, &["--project", "../shop"], &["not a plain name"]);
}

#[test]
fn with_no_argument_the_only_charter_is_used() {
    let workspace = Workspace::new();
    assert_refused(&workspace, &[], &["no charter here"]);
    let workspace = workspace.with_file("charters/a.yaml", "target: http://localhost:1");
    assert_eq!(workspace.explore(&["check"]).json["target"], "http://localhost:1/");
    let workspace = workspace.with_file("charters/b.yaml", "target: http://localhost:2");
    assert_refused(&workspace, &[], &["charters/a.yaml", "charters/b.yaml"]);
    let workspace = workspace.with_file("explore.yaml", "target: http://localhost:3");
    assert_eq!(workspace.explore(&["check"]).json["target"], "http://localhost:3/");
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let clean = "target: http://localhost:1\nscope: [購物車]\nmax_steps: 25\n";
    let utf16: Vec<_> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = check(clean, &[]);
    assert_eq!((&expected["max_steps"], &expected["scope"][0]["matched"]), (&json!(25), &json!(["cart"])));
    assert_eq!(check(utf16, &[]), expected);
    for variant in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        "---\ncharter:\n  target: localhost:1\n  scope: 購物車\n  max_steps: \"25\"\n  oracles:\n  goal: ~\n".into(),
        "charter:\n  <<: &base {target: 'http://localhost:1', max_steps: 25}\n  scope:\n    - 購物車\n    -\n".into(),
    ] {
        assert_eq!(check(&variant, &[]), expected, "{variant}");
    }
}

#[test]
fn an_unknown_key_is_a_warning_that_names_the_nearest() {
    let understood = check("target: http://localhost:1\nmax_step: 5\noracles: [arithmatic]", &[]);
    assert_has(understood["warnings"].to_string(), "did you mean `max_steps`?");
    assert_has(understood["warnings"].to_string(), "did you mean `arithmetic`?");
    assert_eq!(column(&understood["oracles"], "text"), ["arithmatic"]);
}

#[test]
fn bad_input_gets_one_message_with_the_fix() {
    let deep = format!("goal: {}", "[".repeat(50_000));
    let huge = format!("goal: {}", "x".repeat(2 << 20));
    let cases: &[(&[u8], &[&str])] = &[
        (b"target: http://localhost:1\nscope: [a\ngoal: b: c", &["c.yaml", "line 3 column"]),
        (b"target: http://localhost:1\nmax_steps: many", &["`max_steps`", "\"many\""]),
        (b"target: http://localhost:1\nwrite: none", &["did you mean `writes`?"]),
        (b"target: http://localhost:1\nout-of-bounds: [{url: /a}]", &["did you mean `out_of_bounds`?"]),
        (b"target: http://localhost:1\nwrites: some", &["none, own or any"]),
        (b"target: http://localhost:1\ntime_limit: soon", &["90s"]),
        (b"target: http://localhost:1\ntours: [featur]", &["unknown tour `featur`", "did you mean `feature`?"]),
        (b"target: http://localhost:1\ntours: [inverse]", &["--heuristic"]),
        (b"target: http://localhost:1\nout_of_bounds: [{url: '/a['}]", &["not a valid glob"]),
        (b"target: ftp://localhost", &["not a web address"]),
        (b"goal: caf\xe9", &["line 1", "UTF-8"]),
        (b"", &["empty"]),
        (deep.as_bytes(), &["limit of 64"]),
        (huge.as_bytes(), &["limit of 1 MiB"]),
    ];
    for (charter, parts) in cases {
        assert_refused(&Workspace::new().with_file("c.yaml", charter), &["c.yaml"], parts);
    }
    assert_refused(&Workspace::new(), &["missing.yaml"], &["no charter file missing.yaml"]);
    assert_refused(
        &Workspace::new(),
        &["http://localhost:1", "--browser", "/no/chromium"],
        &["no browser at /no/chromium"],
    );
}

#[test]
fn a_target_that_is_down_is_blocked() {
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let run = Workspace::new().explore(&[&format!("http://{address}/")]);
    assert_eq!((run.code, run.stop().0), (3, "blocked"));
    assert_has(&run.stderr, "does not answer (net::ERR_CONNECTION_REFUSED); start the app");
}
