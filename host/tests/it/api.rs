//! The API loop, with no browser.

use crate::support::{Demo, Reply, Run, Site, Workspace, assert_has, column};
use serde_json::json;

const NO_BROWSER: [&str; 2] = ["--browser", "/no/such/browser"];

fn explore_demo(workspace: &Workspace, demo: &Demo, more: &[&str]) -> Run {
    let api = format!("{}api", demo.url);
    workspace.explore(&[&[&api, "--api-base", &api, "--contract", "/api/openapi.json"], &NO_BROWSER[..], more].concat())
}

/// Notes that are there already, behind a charter that lists their endpoints.
fn explore_notes(more: &str) -> (Site, Run) {
    let site = Site::serve(|call| match (call.method.as_str(), call.path.as_str()) {
        ("GET", "/notes") => Reply::json(json!([{ "id": 7, "title": "Theirs" }])),
        ("GET", "/notes/7") => Reply::json(json!({ "id": 7, "title": "Theirs" })),
        _ => Reply::json(json!({ "error": "no" })).status(404),
    });
    let endpoints = "[GET /notes, 'GET /notes/{id}', 'DELETE /notes/{id}', 'PUT /notes/{id}', POST /shutdown]";
    let charter = format!("target: {0}\napi_base: {0}\nendpoints: {endpoints}\n{more}", site.url);
    (site, Workspace::new().with_file("explore.yaml", charter).explore(&NO_BROWSER))
}

#[test]
fn the_clean_api_is_walked_with_every_lens_and_gives_no_finding() {
    let run = explore_demo(&Workspace::new().with_demo_accounts(), &Demo::with(""), &[]);
    run.assert_no_finding();
    assert_eq!(run.steps("lens").into_iter().collect::<std::collections::HashSet<_>>().len(), 10);
    assert_has(run.covered("GET /api/orders/{id}"), "(source: contract)");
}

#[test]
fn authz_gives_a_matrix_and_a_script_that_shows_the_leak() {
    let (workspace, demo) = (Workspace::new().with_demo_accounts(), Demo::with("open-order"));
    let run = explore_demo(&workspace, &demo, &["--tour", "authz"]);
    assert_eq!(run.findings(), ["fail access-control"]);
    let rows = run.log["tables"][0]["rows"].as_array().unwrap();
    assert!(
        rows.contains(&json!(["GET /api/orders/{id}", "view", "-", "allowed", "refused", "LEAK F-001"])),
        "{rows:#?}"
    );
    assert!(rows.contains(&json!(["GET /api/orders", "open", "-", "allowed", "allowed", "refused"])), "{rows:#?}");

    let script = workspace.path(run.json["evidence"].as_str().unwrap()).join("repro.sh");
    let output = std::process::Command::new(&script).output().unwrap();
    assert_has(String::from_utf8_lossy(&output.stdout), "postalCode");
    let exported = workspace.run(&["export", &column(&run.json["findings"], "file")[0], "--as", "curl"]);
    assert_eq!(exported.stdout, std::fs::read_to_string(script).unwrap());
}

#[test]
fn with_one_account_authz_says_what_it_could_not_try() {
    let workspace = Workspace::new().with_account(explore::demo::CUSTOMER.username, explore::demo::CUSTOMER.password);
    let run = explore_demo(&workspace, &Demo::with("profile-leak"), &["--tour", "authz"]);
    assert_eq!(run.findings(), ["fail access-control"]);
    assert_has(&column(&run.json["findings"], "where")[0], "/api/users/2");
    assert_has(run.covered("other"), "nothing was tried as this user");
}

#[test]
fn a_write_that_the_bounds_forbid_is_listed_and_not_sent() {
    let (site, run) = explore_notes("writes: none");
    site.assert_got("GET /notes/7");
    assert!(site.calls().iter().all(|call| matches!(call.method.as_str(), "GET" | "HEAD")), "{:?}", site.writes());
    assert_has(run.covered("DELETE /notes/{id}"), "needs authorisation");

    let (site, run) = explore_notes("");
    site.assert_got("GET /notes/7");
    assert_has(run.covered("DELETE /notes/{id}"), "needs authorisation");
    assert!(site.writes().iter().all(|line| line == "POST /notes" || line == "HEAD /"), "{:?}", site.writes());
    assert_has(run.covered("POST /shutdown"), "needs authorisation");
}

#[test]
fn a_redirect_to_another_host_is_not_followed() {
    let elsewhere = Site::page("");
    let url = elsewhere.url.clone();
    let site = Site::serve(move |_| Reply::redirect(&url));
    let charter = format!("target: {0}\napi_base: {0}\nendpoints: GET /notes", site.url);
    Workspace::new().with_file("explore.yaml", charter).explore(&NO_BROWSER).assert_no_finding();
    site.assert_got("GET /notes");
    assert!(elsewhere.calls().is_empty());
}

#[test]
fn an_api_that_stays_unavailable_blocks_the_run_and_is_no_finding() {
    let site = Site::serve(|_| Reply::json("{}").status(503));
    let charter = format!("target: {0}\napi_base: {0}\nendpoints: [GET /notes, GET /tags, GET /people]", site.url);
    let run = Workspace::new().with_file("explore.yaml", charter).explore(&NO_BROWSER);
    assert_eq!((run.code, run.stop().0, run.findings()), (3, "blocked", vec![]));
    assert_has(run.stop().1, "the target was lost");
}

#[test]
fn the_charters_reset_is_sent_before_a_replay() {
    let site = Site::serve(|call| Reply::json("{}").status(if call.path == "/notes" { 500 } else { 200 }));
    let charter =
        format!("target: {0}\napi_base: {0}\nendpoints: GET /notes\nreset: POST /reset\nmax_steps: 1", site.url);
    let run = Workspace::new().with_file("explore.yaml", charter).explore(&NO_BROWSER);
    assert_eq!(column(&run.json["findings"], "reproduced"), ["3/3"]);
    assert!(site.lines().ends_with(&["POST /reset".into(), "GET /notes".into()]), "{:?}", site.lines());
}
