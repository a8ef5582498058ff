//! No pass that is not true: outages, expired sessions, and runs that test nothing.

use crate::support::{Reply, Run, Site, Workspace, assert_has, column};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

fn explore_api(site: &Site, more: &str, flags: &[&str]) -> Run {
    let charter = format!("target: {0}\napi_base: {0}\ntours: contract\n{more}", site.url);
    Workspace::new().with_file("explore.yaml", charter).explore(flags)
}

#[test]
fn an_api_that_is_briefly_down_is_waited_for() {
    let count = AtomicUsize::new(0);
    let site = Site::serve(move |_| {
        Reply::json("[]").status(if (2..6).contains(&count.fetch_add(1, Relaxed)) { 503 } else { 200 })
    });
    let run = explore_api(&site, "endpoints: [GET /notes, GET /tags, GET /people]", &[]);
    run.assert_no_finding();
    assert_eq!(run.code, 0);
    assert_has(run.log["steps"].to_string(), "waited out an outage");
    assert!(!run.steps("observed").concat().contains("503"));
}

#[test]
fn a_token_that_expires_is_renewed_and_one_that_never_worked_blocks_the_run() {
    let uses_left = AtomicUsize::new(0);
    let site = Site::serve(move |call| match (call.path.as_str(), call.header("authorization")) {
        ("/login", _) => {
            uses_left.store(1, Relaxed);
            Reply::json(r#"{"token": "good-for-one-use"}"#)
        }
        (_, "Bearer good-for-one-use") if uses_left.swap(0, Relaxed) == 1 => Reply::json("[]"),
        _ => Reply::json(r#"{"error": "who are you"}"#).status(401),
    });
    let endpoints = "endpoints: [POST /login, GET /notes, GET /tags]";
    let run =
        explore_api(&site, &format!("{endpoints}\nauth_context: {{as: {{username: al, password: open-sesame}}}}"), &[]);
    for endpoint in ["GET /notes", "GET /tags"] {
        assert_has(run.covered(endpoint), "answered 200");
    }
    let run = explore_api(&site, &format!("{endpoints}\nauth_context: {{as: {{token: long-gone-token}}}}"), &[]);
    assert_eq!((run.code, run.stop().0), (3, "blocked"));
    assert_has(run.stop().1, "answers 401; check the token");
}

#[test]
fn shards_that_together_reach_nothing_of_the_scope_merge_into_no_verdict() {
    let site = Site::serve(|_| Reply::json("[]"));
    let endpoints = "[GET /notes, GET /tags, GET /people, GET /rooms, GET /desks, GET /lamps]";
    let charter = format!("target: {0}\napi_base: {0}\nendpoints: {endpoints}\nscope: [/till]", site.url);
    let workspace = Workspace::new().with_file("explore.yaml", charter);
    for shard in ["1/2", "2/2"] {
        workspace.explore(&["--tour", "contract", "--shard", shard, "--output", "shards"]);
    }
    let whole = workspace.explore(&["merge", "shards", "--junit", "junit.xml", "--summary", "summary.md"]);
    assert_eq!(whole.code, 3);
    let file = |name: &str| std::fs::read_to_string(workspace.path(name)).unwrap();
    assert_has(&whole.stderr, "nothing of the scope was reached");
    assert_has(file("junit.xml"), "<error message=\"blocked: nothing of the scope was reached");
    assert_has(file("summary.md"), "no verdict");
    assert_has(file(&format!("{}/report.html", whole.json["session"].as_str().unwrap())), "No verdict");
}

#[test]
fn a_call_that_gets_a_401_is_made_again_in_a_new_session() {
    let logins = AtomicUsize::new(0);
    let site = Site::serve(move |call| match (call.path.as_str(), call.header("cookie")) {
        ("/login", _) => Reply::redirect("/").header("set-cookie", &format!("visit={}", logins.fetch_add(1, Relaxed))),
        (_, "") => Reply::html(
            "<form method=post action=/login><input name=user><input type=password name=key><button>Sign in</button></form>",
        ),
        ("/figures", cookie) => Reply::json("{}").status(if cookie == "visit=0" { 401 } else { 500 }),
        _ => Reply::html("<button onclick=\"fetch('/figures')\">Figures</button>"),
    });
    let run = Workspace::new().with_account("member", "open-sesame").walk(&[&site.url]);
    assert_eq!(column(&run.json["findings"], "title"), ["Server error 500 on GET /figures"]);
}

#[test]
fn an_error_overlay_in_a_frame_in_a_shadow_root_and_a_redirect_loop_are_convicted() {
    let site = Site::serve(|call| {
        match call.path.as_str() {
        "/" => Reply::html("<a href=/stock>Stock</a> <a href=/here>Help</a>"),
        "/here" => Reply::redirect("/there"),
        "/there" => Reply::redirect("/here"),
        _ => Reply::html(
            "<h1>Stock</h1><span onclick=this.remove()><template shadowrootmode=open>
             <iframe style='position:fixed;inset:0;width:100vw;height:100vh;border:0'
             srcdoc='<p>Compiled with problems:<p>ERROR in ./src/stock.js 3:0-20<p>Module not found'></iframe></template></span>",
        ),
    }
    });
    let run = Workspace::new().walk(&[&site.url]);
    let mut rules = column(&run.json["findings"], "rule");
    rules.sort();
    assert_eq!(rules, ["error-text/error-overlay", "http-error/redirect-loop"]);
    assert_eq!(run.findings(), ["fail error-text", "fail http-error"]);
    assert_has(run.covered("Help"), "TOO_MANY_REDIRECTS");
}
