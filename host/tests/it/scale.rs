//! Several workers, shards in separate processes, and a browser that was started separately.

use crate::support::{Reply, Run, Site, Workspace, assert_has, column};
use parking_lot::Mutex;
use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

const ROOMS: &[&str] = &["attic", "cellar", "garage", "kitchen"];
const BUTTONS: &[&str] = &["Dust", "Paint", "Sweep", "Air", "Heat", "Measure", "Light", "Polish"];

/// Rooms whose buttons all work, but for one in each that throws.
fn house() -> Site {
    Site::serve(|call| {
        let Some(position) = ROOMS.iter().position(|room| call.path.ends_with(room)) else {
            return Reply::html(String::from_iter(ROOMS.iter().map(|room| format!("<a href=/{room}>{room}</a> "))));
        };
        let room = ROOMS[position];
        let button = |(index, name): (usize, &&str)| {
            let fault =
                if index == position { format!("; throw new Error('the {room} leaks')") } else { String::new() };
            format!("<button id={room}-{name} onclick=\"said.value = '{name} is done'{fault}\">{name}</button>")
        };
        Reply::html(format!(
            "<h1>{room}</h1><output id=said></output>{}",
            String::from_iter(BUTTONS.iter().enumerate().map(button))
        ))
    })
}

#[track_caller]
fn assert_finds_every_leak(run: &Run) {
    assert_eq!(run.findings(), vec!["fail console-error"; ROOMS.len()], "{}", run.stderr);
    let numbers: Vec<_> = run.log["steps"].as_array().unwrap().iter().map(|step| step["n"].as_u64().unwrap()).collect();
    assert_eq!(numbers, Vec::from_iter(1..=numbers.len() as u64));
    for finding in run.json["findings"].as_array().unwrap() {
        let step = &run.log["steps"][finding["step"].as_u64().unwrap() as usize - 1];
        assert_eq!((&step["where"], &step["leads_to"][0]), (&finding["where"], &finding["id"]));
    }
}

#[test]
fn workers_share_one_path_memory_and_one_log() {
    let site = house();
    let run = Workspace::new().walk(&[&site.url, "--workers", "3"]);
    assert_finds_every_leak(&run);
    let steps = run.log["steps"].as_array().unwrap();
    assert_eq!(HashSet::<_>::from_iter(steps.iter().map(|step| step["worker"].as_u64())).len(), 3);
    assert_eq!(HashSet::<_>::from_iter(run.steps("key")).len(), steps.len());
    assert_eq!(run.stop().0, "exhausted");
}

#[test]
fn no_worker_causes_the_finding_of_another() {
    // Its server fails a request that overlaps another, which one user alone never sees.
    let busy_until = Mutex::new(std::time::Instant::now());
    let site = Site::serve(move |call| match call.path.as_str() {
        "/" => Reply::html(String::from_iter(ROOMS.iter().map(|room| format!("<a href=/{room}>{room}</a> ")))),
        "/work" => {
            let (now, mut end) = (std::time::Instant::now(), busy_until.lock());
            let status = if now < *end { 500 } else { 200 };
            *end = now + std::time::Duration::from_secs(2);
            Reply::json("{}").status(status).after_ms(2000)
        }
        _ => Reply::html(
            "<output id=said></output><button onclick=\"fetch('/work').then(() => said.value += 'x')\">Tidy</button>",
        ),
    });
    let run = Workspace::new().walk(&[&site.url, "--workers", "4"]);
    run.assert_no_finding();
    assert!(run.log["dropped_hypotheses"].to_string().contains("not-repeated"), "{:#}", run.log["steps"]);
}

#[test]
fn shards_split_the_steps_and_merge_into_one_session() {
    let (site, workspace) = (house(), Workspace::new());
    let shard = |name, output| workspace.walk(&[&site.url, "--shard", name, "--output", output]);
    let (first, second) = (shard("1/2", "first"), shard("2/2", "second"));
    let common = first.steps("key").iter().filter(|key| second.steps("key").contains(key)).count();
    assert_eq!(common, ROOMS.len(), "only the links to the rooms are everyone's");

    let merge = ["merge", "first", "second", "--junit", "junit.xml", "--only-new"];
    let whole = workspace.explore(&merge);
    assert_finds_every_leak(&whole);
    assert_eq!((whole.code, whole.stop().0), (1, "exhausted"));
    assert_eq!(whole.steps("key"), [first.steps("key"), second.steps("key")].concat());
    assert_has(whole.covered("feature"), "done: ");
    for finding in whole.json["findings"].as_array().unwrap() {
        let files = Vec::from_iter(finding["evidence"].as_array().unwrap().iter().map(|file| file.as_str().unwrap()));
        assert!(files.iter().any(|file| file.ends_with(".png")), "{finding}");
        assert!(files.iter().all(|file| file.starts_with("output") && workspace.path(file).is_file()), "{finding}");
    }
    let (session, file) = (whole.json["session"].as_str().unwrap(), &column(&whole.json["findings"], "file")[0]);
    assert_has(std::fs::read_to_string(workspace.path(session).join("report.html")).unwrap(), "the cellar leaks");
    assert_eq!(workspace.run(&["replay", file]).code, 1);
    assert_eq!(workspace.run(&["judge", session, "--json"]).findings(), whole.findings());
    assert_eq!(workspace.run(&merge).code, 0, "nothing is new the second time");

    let retried = shard("1/2", "first");
    assert!(retried.json["findings"].as_array().unwrap().iter().any(|it| it["new"] == false));
    let again = workspace.explore(&["merge", "first", "--output", "again"]);
    assert_eq!(again.findings(), retried.findings());
    assert!(again.json["findings"].as_array().unwrap().iter().all(|it| it["new"] == true), "its own index is empty");

    let half = workspace.explore(&["merge", "first", "--output", "half"]);
    assert_eq!(half.stop().0, "error");
    assert_has(half.stop().1, "shard 2/2: its session is missing");
    assert_has(workspace.run(&["merge", "first", session]).stderr, "was not run with --shard");
    workspace.walk(&[&site.url, "--shard", "2/3", "--output", "third", "--max-steps", "1"]);
    assert_has(workspace.run(&["merge", "first", "third"]).stderr, "these are of different runs");
    std::fs::write(workspace.path("other.yaml"), format!("target: {}", site.url)).unwrap();
    workspace.walk(&["other.yaml", "--shard", "2/2", "--output", "second", "--max-steps", "1"]);
    assert_has(workspace.run(&["merge", "second"]).stderr, "these are of different runs");
}

struct Chromium {
    process: Child,
    socket: String,
}

impl Chromium {
    fn start(workspace: &Workspace) -> Self {
        let mut command = Command::new(explore::find_chromium(None).unwrap());
        command.args(["--headless", "--no-sandbox", "--remote-debugging-port=0", "--disable-background-networking"]);
        command.args(["--disable-component-update", "--no-first-run", "about:blank"]);
        command.arg(format!("--user-data-dir={}", workspace.path("profile").display()));
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let socket = lines.find_map(|line| Some(line.strip_prefix("DevTools listening on ")?.into())).unwrap();
        std::thread::spawn(move || lines.for_each(drop));
        Self { process, socket }
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

#[test]
fn a_browser_that_runs_elsewhere_is_held_to_the_bounds_and_left_running() {
    let denied = Site::page("");
    let site = Site::page(format!(
        "<output id=said></output><img src={0}pixel><button onclick=\"window.open('{0}popup'); said.value = 1\">Open</button>
         <button onclick=\"fetch('/tidy', {{method: 'POST'}}).catch(() => said.value = 2)\">Tidy</button>
         <button onclick=\"throw new Error('it leaks')\">Fill</button>",
        denied.url
    ));
    let workspace = Workspace::new().with_variable("EXPLORE_BROWSER", "/no/browser/here");
    let chromium = Chromium::start(&workspace);
    let http = format!("http://{}", chromium.socket.split('/').nth(2).unwrap());
    let rule = format!("url: {}**", denied.url);
    for address in [&chromium.socket, &http] {
        let run = workspace.walk(&[
            &site.url,
            "--browser-url",
            address,
            "--out-of-bounds",
            &rule,
            "--writes",
            "none",
            "--fresh",
        ]);
        assert_has(run.findings().join(", "), "fail console-error");
        assert_has(run.steps("action").join(", "), "Open");

        assert_has(run.covered("/tidy"), "writes: none");
    }
    assert_eq!((denied.lines(), site.writes()), (vec![], vec![]));

    let run =
        workspace.run(&[&site.url, "--browser-url", &http, "--out-of-bounds", &format!("host: {}", denied.host())]);
    assert_eq!(run.code, 2);
    assert_has(&run.stderr, "cannot be stopped");

    let run = workspace.run(&[&site.url, "--browser-url", &format!("{}?token=hush", site.url)]);
    assert_eq!(run.code, 2);
    assert_has(&run.stderr, "it is no DevTools server");
    assert!(!run.stderr.contains("hush"));
}
