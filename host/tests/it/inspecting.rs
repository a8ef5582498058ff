//! `explore inspect`, `explore why`, and what `explore plugin test` says of a script that does not run.

use crate::authoring::succeed;
use crate::support::{Reply, Site, Workspace, assert_has, column};
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

const PLUGIN: &str = r#"use explore_sdk::*;
struct Buttons;
impl Lens for Buttons {
    fn describe(&self) -> LensInfo { LensInfo::heuristic("buttons", "buttons work").on_request().settings(&["css"]) }
    fn propose(&self, page: &Page) -> Vec<Probe> {
        let buttons = page.select(&setting("css").unwrap_or("button, a".into()));
        log(&format!("{} to press", buttons.len()));
        let probe = |it: &Element| Probe::new(it, format!("press {}", it.label), "it is there").scripted("press");
        buttons.iter().map(|it| probe(it).priority(1.0 - it.id as f32 / 40.0)).collect()
    }
    fn script(&self, script: &mut Script) -> ScriptResult {
        script.click(&script.target()?)?.heading().ok_or("no heading came")?;
        Ok(())
    }
}
plugin!(lenses: [Buttons]);
"#;

const PAGE: &str = r#"<html lang=en><title>Rooms</title><h1>Rooms</h1><p>Floor: 3</p>
    <button id=first onclick="this.after('!')">Air</button> <a href=/vault>Vault</a>
    <form><label>Name <input name=who></label><button type=button class=last>Light</button></form>"#;

fn with_the_plugin() -> Workspace {
    let workspace = Workspace::new();
    succeed(&workspace, &["plugin", "new", "buttons", "--kind", "tour"]);
    std::fs::remove_file(workspace.path("buttons/tests/cases.yaml")).unwrap();
    let workspace = workspace.with_file("buttons/src/lib.rs", PLUGIN);
    succeed(&workspace, &["plugin", "build", "buttons"]);
    workspace
}

#[test]
fn an_author_sees_a_page_what_became_of_each_probe_and_the_line_of_a_trap() {
    let (workspace, site) = (with_the_plugin(), Site::page(PAGE));
    let flags = ["--plugin", "buttons", "--out-of-bounds", "url: /vault"];
    let inspect = |input: &str, more: &[&str]| workspace.run(&[&["inspect", input], &flags[..], more].concat());
    let seen = inspect(&site.url, &["--json", "--save-case", "rooms"]).json;
    let controls = &seen["page"]["controls"];
    assert_eq!(column(controls, "selector"), ["#first", "a[href=\"/vault\"]", "input[name=\"who\"]", "button.last"]);
    assert_eq!(column(controls, "role"), ["button", "link", "textbox", "button"]);
    assert_eq!(column(&seen["page"]["facts"], "label"), ["Name", "Floor"]);
    let own: Vec<_> = seen["probes"].as_array().unwrap().iter().filter(|it| it["lens"] == "buttons").collect();
    assert_eq!(column(&json!(own), "summary"), ["press Air", "press Light", "press Vault"]);
    assert!(own[0]["rank"].as_u64() < own[1]["rank"].as_u64() && own[0]["rank"].is_u64());
    assert_has(own[2]["refused"].to_string(), "stopped by the guard");
    assert_eq!(site.lines(), ["GET /"]);
    assert_has(succeed(&workspace, &["plugin", "test", "buttons"]), "ok   rooms: buttons on /");
    assert_has(inspect(&site.url, &["--save-case", "rooms"]).stderr, "exists already");
    assert_has(inspect("buttons/tests/rooms.json.zst", &[]).stdout, "log: 3 to press");

    workspace.explore(&[&[&site.url, "--heuristic", "buttons", "--max-steps", "1"], &flags[..]].concat());
    let account = &workspace.run(&["why", "buttons", "--json"]).json[0];
    assert_eq!(column(&account["entries"], "what"), ["press Air", "press Vault", "press Light"]);
    assert_eq!(column(&account["entries"], "fate"), ["done", "stopped", "outranked"]);
    assert_has(succeed(&workspace, &["why", "buttons"]), "3 to press");
    assert_has(succeed(&workspace, &["why", "authz"]), "it runs only on request; add --tour authz");
    assert_has(workspace.run(&["why", "butons"]).stderr, "did you mean `buttons`?");
    assert_has(succeed(&workspace, &["inspect", "--step", "1"]), "click button \"Air\"");

    let workspace = workspace.with_file("bad.yaml", "lenses: {buttons: {css: '[['}}");
    workspace.explore(&[&site.url, "--plugin", "buttons", "--heuristic", "buttons", "--policy", "bad.yaml"]);
    assert_has(succeed(&workspace, &["why", "buttons"]), "src/lib.rs:6:28");
    assert_has(succeed(&workspace, &["why", "buttons"]), "[let buttons = page.select(");
}

#[test]
fn a_live_case_fails_if_its_script_never_ends_and_a_save_runs_it_again() {
    let workspace = with_the_plugin()
        .with_file("buttons/tests/cases.yaml", "[{name: quiet, live: page.html, expect: []}]")
        .with_file("buttons/tests/page.html", "<button onclick=\"this.after('!')\">Air</button>");
    let mut command = workspace.command(&["plugin", "test", "buttons", "--watch"]);
    let mut watching = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(watching.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut round = || Vec::from_iter(lines.by_ref().take_while(|it| !it.starts_with("Waiting"))).join("\n");
    let first = round();
    std::fs::write(workspace.path("buttons/tests/page.html"), PAGE).unwrap();
    let second = round();
    watching.kill().and_then(|()| watching.wait()).unwrap();
    assert_has(&first, "no probe of `buttons` was done");
    assert_has(&first, "no heading came");
    assert_has(second, "1 passed, 0 failed");
}

#[test]
fn inspect_signs_in_unless_it_is_told_not_to() {
    let site = Site::serve(|call| match (call.method.as_str(), call.header("cookie")) {
        ("POST", _) => Reply::redirect("/").header("set-cookie", "session=4f9a1c77e2; Path=/"),
        (_, "") => Reply::html(
            "<h1>Sign in</h1><form method=post><input name=username><input name=password type=password><button>Sign in</button></form>",
        ),
        _ => Reply::html(format!("<title>At {}</title><h1>Rooms</h1><a href=/out>Sign out</a>", call.path)),
    });
    let (workspace, url) = (Workspace::new().with_account("ada", "ada-pass-2026"), format!("{}rooms", site.url));
    let page = |more: &[&str]| workspace.run(&[&["inspect", &url, "--json"], more].concat()).json["page"].clone();
    let (signed_in, visitor) = (page(&[]), page(&["--anonymous"]));
    assert_eq!([&signed_in["identity"], &signed_in["title"], &visitor["identity"]], ["as", "At /rooms", "anonymous"]);
}
