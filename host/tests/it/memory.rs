//! Memory across runs, and what is left when a run is cut off.

use crate::support::{Reply, Site, Workspace, assert_has, column};
use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const PAGES: &[&str] = &["ash", "beech", "cedar", "elm", "fir", "oak", "pine", "yew"];

/// Each page has one further page behind it, which only that page links to.
fn forest() -> Site {
    Site::serve(|call| {
        let link = |path: &str| format!("<a href={path}>{path}</a> ");
        let own = Some(call.path.as_str())
            .filter(|path| PAGES.contains(&&path[1..]))
            .map(|path| link(&format!("{path}/bark")));
        Reply::html(PAGES.iter().map(|name| link(&format!("/{name}"))).chain(own).collect::<String>()).after_ms(100)
    })
}

/// Starts a run with a temporary folder of its own, and returns when it has taken three steps.
fn three_steps_in(workspace: &Workspace, site: &Site) -> (Child, BufReader<ChildStderr>) {
    std::fs::create_dir_all(workspace.path("tmp")).unwrap();
    let mut command = workspace.command(&[&site.url, "--tour", "feature"]);
    let mut child =
        command.env("TMPDIR", workspace.path("tmp")).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap());
    assert!((&mut progress).lines().any(|line| line.unwrap().starts_with("step 3/")));
    assert!(!browsers(workspace).is_empty(), "a browser that lingers would go unnoticed");
    (child, progress)
}

/// The ids of the processes that use a profile in the workspace.
fn browsers(workspace: &Workspace) -> Vec<String> {
    let listing =
        String::from_utf8(Command::new("ps").args(["-A", "-ww", "-o", "pid=,args="]).output().unwrap().stdout).unwrap();
    let ours =
        listing.lines().filter(|line| line.contains(&format!("--user-data-dir={}", workspace.path("tmp").display())));
    ours.map(|line| line.split_whitespace().next().unwrap().into()).collect()
}

fn signal(name: &str, ids: &[String]) {
    Command::new("kill").args(["-s", name]).args(ids).stderr(Stdio::null()).status().unwrap();
}

pub fn assert_nothing_outlives(workspace: &Workspace) {
    let is_clear = || browsers(workspace).is_empty() && workspace.path("tmp").read_dir().unwrap().next().is_none();
    assert!(
        (0..100).any(|_| is_clear() || {
            std::thread::sleep(Duration::from_millis(100));
            false
        }),
        "{:?}",
        browsers(workspace)
    );
}

fn only_log(workspace: &Workspace) -> serde_json::Value {
    let sessions: Vec<_> = workspace.path("output/sessions").read_dir().unwrap().collect();
    assert_eq!(sessions.len(), 1);
    workspace.yaml(sessions[0].as_ref().unwrap().path().join("exploration-log.yaml"))
}

#[test]
fn after_a_signal_the_log_is_whole_nothing_lingers_and_resume_repeats_no_step() {
    for (name, stop) in [("INT", "interrupted".into()), ("KILL", serde_json::Value::Null)] {
        let (workspace, site) = (Workspace::new(), forest());
        let (mut child, _progress) = three_steps_in(&workspace, &site);
        assert_has(workspace.run(&[&site.url, "--resume"]).stderr, "is still running");
        signal(name, &[child.id().to_string()]);
        child.wait().unwrap();
        assert_nothing_outlives(&workspace);
        let log = only_log(&workspace);
        assert_eq!(log["stop_reason"]["kind"], stop);
        let before = column(&log["steps"], "key");
        assert!(before.len() >= 3);

        let resumed = workspace.walk(&[&site.url, "--resume"]);
        let keys = column(&only_log(&workspace)["steps"], "key");
        assert_eq!((resumed.stop().0, &keys[..before.len()]), ("exhausted", &before[..]));
        assert_eq!((keys.len(), keys.iter().collect::<HashSet<_>>().len()), (16, 16));
        assert_eq!(resumed.log["steps"][15]["n"], 16);
    }
}

#[test]
fn a_run_outlives_its_browser() {
    let (workspace, site) = (Workspace::new(), forest());
    let (mut child, _progress) = three_steps_in(&workspace, &site);
    signal("KILL", &browsers(&workspace));
    assert!(child.wait().unwrap().success());
    let log = only_log(&workspace);
    assert_eq!(log["stop_reason"]["kind"], "exhausted");
    assert_has(log["steps"].to_string(), "opened a new tab");
    assert_nothing_outlives(&workspace);
}

#[test]
fn a_second_run_tries_new_ground_first_unless_it_is_fresh() {
    let (workspace, site) = (Workspace::new(), forest());
    let keys = |more: &[&str]| workspace.explore(&[&[&site.url, "--max-steps", "4"], more].concat()).steps("key");
    let first = keys(&[]);
    let second = keys(&[]);
    assert_eq!((first.len(), second.len()), (4, 4));
    assert!(second.iter().all(|key| !first.contains(key)));
    assert_eq!(keys(&["--fresh"]), first);
    assert_has(workspace.run(&["http://localhost:1", "--resume"]).stderr, "no session of this charter");
}

#[test]
fn known_findings_are_looked_at_again_and_dropped_hypotheses_are_not_raised_again() {
    let is_fixed = Arc::new(AtomicBool::new(false));
    let switch = is_fixed.clone();
    let site = Site::serve(move |call| match call.path.as_str() {
        "/report" => Reply::html("Report").status(if switch.load(Ordering::Relaxed) { 200 } else { 500 }),
        _ => Reply::html(
            r#"<a href=/report>Report</a><table><tr><th>Price<th>Qty<th>Total<tr><td>$2.00
            <td><input aria-label=Qty type=number value=1 onchange="line.textContent = '$' + this.value * 2 + '.00'"><td id=line>$2.00</table>"#,
        ),
    });
    let workspace = Workspace::new();
    let first = workspace.explore(&[&site.url]);
    assert_eq!(
        (first.findings(), column(&first.log["dropped_hypotheses"], "cause")),
        (vec!["fail http-error".into()], vec!["right-at-rest".into()])
    );
    let second = workspace.explore(&[&site.url]);
    assert_has(second.covered("Server error"), "still shows, as F-001");
    let suspect = first.log["dropped_hypotheses"][0]["step"].as_u64().unwrap() as usize;
    assert!(second.steps("key").contains(&first.steps("key")[suspect - 1]), "the step that raised it is taken again");
    assert_eq!(second.log["dropped_hypotheses"], serde_json::json!([]));
    is_fixed.store(true, Ordering::Relaxed);
    assert_has(workspace.explore(&[&site.url]).covered("Server error"), "no longer shows");
}

#[test]
fn two_runs_at_once_keep_apart() {
    let (workspace, site) = (Workspace::new(), forest());
    let run = || workspace.explore(&[&site.url, "--max-steps", "3"]);
    let (first, second) = std::thread::scope(|threads| {
        let (first, second) = (threads.spawn(run), run());
        (first.join().unwrap(), second)
    });
    assert_ne!(first.json["session"], second.json["session"]);
    assert_ne!(first.json["evidence"], second.json["evidence"]);
    assert_eq!((first.steps("key").len(), second.steps("key").len()), (3, 3));
}

#[test]
fn when_a_write_fails_halfway_the_log_is_whole_and_the_run_resumes() {
    let (site, workspace) = (forest(), Workspace::new());
    let mut command = workspace.command(&[&site.url, "--tour", "feature"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().starts_with("step 1/")));
    // To this process the disk is now full, a little past the end of the log.
    let size =
        workspace.files("output").into_iter().find(|(file, _)| file.ends_with("exploration-log.yaml")).unwrap().1.len();
    let limit = [format!("--pid={}", child.id()), format!("--fsize={}", size + 1500)];
    assert!(Command::new("prlimit").args(limit).status().unwrap().success());
    assert!(progress.any(|line| line.unwrap().contains("cannot write")));
    assert_eq!(child.wait().unwrap().code(), Some(3));
    assert!((1..16).contains(&column(&only_log(&workspace)["steps"], "key").len()));
    assert_eq!(workspace.walk(&[&site.url, "--resume"]).steps("key").len(), 16);
}
