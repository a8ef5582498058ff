//! Makes sessions, and has the Playwright tests in host/tests/report read their reports at desktop and phone size.

use crate::support::{Demo, Reply, Run, Site, Workspace, node_modules, repo};
use explore::demo::{Bug, CUSTOMER, OTHER_CUSTOMER};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

/// One probe opens all three parts, and only the first has the bug.
const ACCORDION: &str = r#"<html lang=en><title>Rooms</title><h1>Rooms</h1>
    <p id=shown style="position: absolute; top: 300px; margin: 0"></p>
    <button aria-expanded=false data-text="Area: NaN">North</button>
    <button aria-expanded=false data-text="Area: 12">South</button>
    <button aria-expanded=false data-text="Area: 14">West</button>
    <script>onclick = ({ target }) => {
      for (const it of document.querySelectorAll("button")) it.ariaExpanded = it == target;
      shown.textContent = target.dataset.text;
      shown.style.top = shown.textContent.includes("NaN") ? "300px" : "500px";
    }</script>"#;

fn session_of(workspace: &Workspace, run: &Run) -> PathBuf {
    workspace.path(run.json["session"].as_str().unwrap())
}

#[track_caller]
fn read_in_a_browser(workspace: &Workspace, spec: &str, variables: &[(&str, String)]) {
    let own = Path::new(env!("CARGO_BIN_EXE_explore")).with_file_name("");
    let path = std::env::join_paths([own].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())));
    let browser = which::which("chromium-headless-shell").or_else(|_| explore::find_chromium(None)).unwrap();
    let mut command = workspace.program(node_modules().join(".bin/playwright"));
    command.args(["test", spec, "--config"]).arg(repo("host/tests/report")).envs(variables.iter().cloned());
    command.env("PATH", path.unwrap()).env("EXPLORE_BROWSER", browser);
    let output =
        command.env("WORKSPACE", workspace.path("")).env("RESULTS", workspace.path("results")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}

#[test]
fn the_report_answers_a_developers_first_questions() {
    let (workspace, demo) = (Workspace::new(), Demo::start(Bug::ALL));
    let short = workspace.explore(&["demo", "--max-steps", "14"]);
    // What a long run comes to late, in few steps.
    let charter = format!(
        "target: {}cart\napi_base: /api\ncontract: /api/openapi.json\nendpoints: [POST /api/messages, 'GET /api/orders/{{id}}', GET /api/orders]\n\
         heuristics: [privilege, api-types, api-foreign-access]\nmax_steps: 14\n\
         auth_context: {}",
        demo.url,
        json!({
            "as": { "username": CUSTOMER.username, "password": CUSTOMER.password },
            "other": { "username": OTHER_CUSTOMER.username, "password": OTHER_CUSTOMER.password },
        }),
    );
    let workspace = workspace.with_file("wide.yaml", charter);
    let wide = workspace.explore(&["wide.yaml"]);
    let fresh = [(); 2].map(|()| Demo::start(Bug::ALL));
    let accounts = Value::from_iter([CUSTOMER, OTHER_CUSTOMER].map(|it| (it.username, it.password)));
    let variables = [
        (
            "SESSIONS",
            json!({ "short": session_of(&workspace, &short), "wide": session_of(&workspace, &wide) }).to_string(),
        ),
        ("FRESH", json!({ "desktop": fresh[0].url, "phone": fresh[1].url }).to_string()),
        ("ACCOUNTS", accounts.to_string()),
        ("DEMO", demo.url.clone()),
    ];
    read_in_a_browser(&workspace, "demo.spec", &variables);
}

fn rooms(script: &'static str, is_slow: fn(&str) -> bool) -> Site {
    Site::serve(move |call| {
        let page = format!(
            "<html lang=en><title>Rooms</title><h1>Room {}</h1><a href=/a>North</a> <a href=/b>South</a>{script}",
            call.path
        );
        Reply::html(page).after_ms(if is_slow(&call.path) { 60_000 } else { 0 })
    })
}

fn killed_run(workspace: &Workspace) -> PathBuf {
    let site = rooms("", |path| path == "/b");
    let mut running = workspace.command(&[&site.url, "--output", "killed"]).stderr(Stdio::null()).spawn().unwrap();
    while !site.lines().contains(&"GET /b".into()) {
        assert_eq!(running.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(50));
    }
    running.kill().and_then(|()| running.wait()).unwrap();
    workspace.path("killed/sessions").read_dir().unwrap().next().unwrap().unwrap().path()
}

/// One real finding a thousand times over, with a picture of the usual size.
fn large_run(workspace: &Workspace) -> PathBuf {
    let run = workspace.explore(&[&rooms("<script>null.x</script>", |_| false).url, "--max-steps", "1"]);
    let (session, evidence) = (session_of(workspace, &run), workspace.path(run.json["evidence"].as_str().unwrap()));
    let finding = std::fs::read_to_string(workspace.path(run.json["findings"][0]["file"].as_str().unwrap())).unwrap();
    let mut picture = std::fs::read(evidence.join("F-001-after.png")).unwrap();
    picture.resize(80_000, 0);
    std::fs::write(evidence.join("F-001-after.png"), picture).unwrap();
    for id in (2..=1000).map(|number| format!("F-{number:03}")) {
        let less_sure = finding
            .replace("F-001", &id)
            .replace("status: fail", if id == "F-1000" { "status: anomaly" } else { "status: fail" });
        std::fs::write(session.join(format!("findings/{id}.yaml")), less_sure).unwrap();
        std::fs::hard_link(evidence.join("F-001-after.png"), evidence.join(format!("{id}-after.png"))).unwrap();
    }
    session
}

#[test]
fn the_report_tells_of_a_clean_a_blocked_a_killed_and_a_large_run() {
    let workspace = Workspace::new();
    let clean = workspace.explore(&[&rooms("", |_| false).url, "--tour", "feature"]);
    let nobody = Site::page("").url;
    let blocked = workspace.explore(&[&nobody]);
    let (killed, large) = (killed_run(&workspace), large_run(&workspace));
    for session in [&killed, &large] {
        assert_eq!(workspace.run(&["report", session.to_str().unwrap()]).code, 0);
    }
    assert!(large.join("report.html").metadata().unwrap().len() < 25 << 20);
    let [clean, blocked] = [clean, blocked].map(|run| session_of(&workspace, &run));
    let passing = session_of(&workspace, &workspace.explore(&[&Site::page(ACCORDION).url, "--tour", "feature"]));
    let sessions = json!({ "passing": passing, "clean": clean, "blocked": blocked, "killed": killed, "large": large });
    read_in_a_browser(&workspace, "endings.spec", &[("SESSIONS", sessions.to_string())]);
}
