//! Sessions that are given to a run, and `explore login`, which makes one.

use crate::support::{Reply, Run, Site, Workspace, assert_has};
use serde_json::{Value, json};
use std::io::Write;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

const LINKS: &str = "<a href=/broken>Reports</a> <a href=/a>Alpha</a> <a href=/b>Beta</a>";
const FORM: &str = "<h1>Sign in</h1><form><input name=user><input type=password><button>Sign in</button></form>";

fn explore_as(site: &Site, account: Value, state: Value, flags: &[&str]) -> Run {
    let charter = json!({"target": site.url, "auth_context": {"as": account}});
    let workspace =
        Workspace::new().with_file("c.json", charter.to_string()).with_file("state.json", state.to_string());
    workspace.walk(&[&["c.json"], flags].concat())
}

fn origin_of(site: &Site) -> String {
    format!("http://{}", site.host())
}

#[track_caller]
fn assert_convicted_and_went_on(run: &Run) {
    assert_eq!(run.findings(), ["fail http-error"], "{}", run.stderr);
    assert_eq!((run.stop().0, run.steps("identity")), ("exhausted", vec!["as".to_string(); 3]));
}

#[test]
fn a_cookie_header_becomes_cookies_that_the_app_can_read_and_replace() {
    for workers in ["1", "2"] {
        let current = AtomicUsize::new(0);
        let site = Site::serve(move |call| {
            let is_current = |it| call.header("cookie").split("; ").any(|pair| pair == format!("sid=s{it}"));
            let renew = |it| (is_current(it) && call.path != "/favicon.ico").then_some(it + 1);
            let Ok(used) = current.fetch_update(Ordering::Relaxed, Ordering::Relaxed, renew) else {
                return Reply::html(FORM);
            };
            let page =
                Reply::html(format!("{LINKS}<script>if (!document.cookie.includes('team=blue')) throw 0</script>"));
            page.status(if call.path == "/broken" { 500 } else { 200 })
                .header("set-cookie", &format!("sid=s{}", used + 1))
        });
        let account = json!({"headers": {"Cookie": "sid=s0; team=blue"}});
        assert_convicted_and_went_on(&explore_as(&site, account, Value::Null, &["--workers", workers]));
    }
}

#[test]
fn a_token_that_rotates_in_any_storage_is_carried_to_the_replay_and_back() {
    let in_indexed_db = "const done = (it) => new Promise((resolve) => it.onsuccess = () => resolve(it.result));
        const db = await done(indexedDB.open('auth')), store = () => db.transaction('keys', 'readwrite').objectStore('keys');
        const read = () => done(store().get('me')), write = (token) => done(store().put(token, 'me'));";
    let in_storage = |name| format!("const read = () => {name}.me, write = (token) => {name}.me = token;");
    let (item, store) =
        (json!([{"name": "me", "value": "0"}]), json!({"name": "keys", "records": [{"key": "me", "value": "0"}]}));
    for (access, kind, content) in [
        (in_storage("localStorage"), "localStorage", item.clone()),
        (in_storage("sessionStorage"), "sessionStorage", item),
        (in_indexed_db.into(), "indexedDB", json!([{"name": "auth", "version": 1, "stores": [store]}])),
    ] {
        let current = AtomicUsize::new(0);
        let site = Site::serve(move |call| match call.path.strip_prefix("/renew/").map(str::parse::<usize>) {
            Some(Ok(it)) if current.compare_exchange(it, it + 1, Ordering::Relaxed, Ordering::Relaxed).is_ok() => {
                Reply::json(it + 1)
            }
            Some(_) => Reply::json("0").status(401),
            None if call.path == "/fails" => Reply::json("{}").status(500),
            None => Reply::html(format!(
                "<body><script type=module>const busy = setTimeout(() => {{}}, 600); {access}
                const answer = await fetch('/renew/' + await read());
                if (answer.ok) await write(await answer.text());
                if (answer.ok && location.pathname == '/broken') fetch('/fails');
                document.body.innerHTML = answer.ok ? `{LINKS}` : `{FORM}`; clearTimeout(busy)</script>"
            )),
        });
        let state = json!({"origins": [{"origin": origin_of(&site), kind: content}]});
        assert_convicted_and_went_on(&explore_as(&site, json!({"storage_state": "state.json"}), state, &[]));
    }
}

/// Reports what the database `app` holds by fetching `/found/…`.
const READER: &str = "<a href=/a>Alpha</a><script>indexedDB.open('app').onsuccess = ({target: {result: db}}) =>
    db.transaction('users').objectStore('users').index('by').getAll(['ann', 7]).onsuccess = ({target: {result: [it]}}) =>
      fetch('/found/' + [db.version, it.id, it.since.getTime(), it.key[1], it.tags.has('a'), it.none, it.self == it])</script>";
const FOUND: &str = "GET /found/3,1,5000,2,true,,true";

#[test]
fn indexed_db_is_restored_from_either_of_playwrights_encodings() {
    let fields = |tags: Value| {
        let (since, key) = (json!({"d": "1970-01-01T00:00:05.000Z"}), json!({"ta": {"b": "AQI=", "k": "ui8"}}));
        json!({"id": 1, "name": "ann", "team": 7, "since": since, "key": key, "tags": tags, "none": {"v": "null"}, "self": {"ref": 1}})
    };
    let pairs = |tags| fields(tags).as_object().unwrap().clone().into_iter();
    let listed =
        ["o".into()].into_iter().chain(pairs(json!(["s", "a"])).flat_map(|(name, value)| [name.into(), value]));
    let keyed = pairs(json!({"s": ["a"], "id": 2})).map(|(k, v)| json!({"k": k, "v": v}));
    for encoded in [Value::from_iter::<Vec<Value>>(listed.collect()), json!({"o": Vec::from_iter(keyed), "id": 1})] {
        let site = Site::page(READER);
        let index = json!({"name": "by", "keyPathArray": ["name", "team"], "multiEntry": false, "unique": true});
        let store = json!({"name": "users", "keyPath": "id", "autoIncrement": false, "indexes": [index], "records": [{"valueEncoded": encoded}]});
        let origin =
            json!({"origin": origin_of(&site), "indexedDB": [{"name": "app", "version": 3, "stores": [store]}]});
        explore_as(&site, json!({"storage_state": "state.json"}), json!({"origins": [origin]}), &[])
            .assert_no_finding();
        site.assert_got(FOUND);
    }
}

#[test]
fn a_service_workers_requests_carry_the_token() {
    let site = Site::serve(|call| {
        match call.path.as_str() {
        _ if call.header("authorization") != "Bearer tok-0123456789" => Reply::html("").status(401),
        "/worker.js" => Reply::script(
            "onactivate = (event) => event.waitUntil(clients.claim());
             onfetch = (event) => event.respondWith(fetch(event.request.url + '?by=worker'))",
        ),
        _ => Reply::html(
            "<body><script>const workers = navigator.serviceWorker, show = () => document.body.innerHTML = '<a href=/a>Alpha</a>';
             const wait = (left) => workers.controller ? show() : setTimeout(wait, left, left - 1);
             workers.register('/worker.js'); wait(100)</script>",
        ),
    }
    });
    explore_as(&site, json!({"token": "tok-0123456789"}), Value::Null, &[]).assert_no_finding();
    site.assert_got("GET /a?by=worker");
    assert!(site.calls().iter().all(|call| !call.header("authorization").is_empty()), "{:?}", site.lines());
}

#[cfg(unix)]
#[test]
fn login_saves_what_a_person_signed_in_to_at_enter_or_when_the_window_closes() {
    use std::os::unix::fs::PermissionsExt;
    const PERSON: &str = "<script>localStorage.team = 'blue'; const opening = indexedDB.open('app', 3);
        opening.onupgradeneeded = () => {
          const users = opening.result.createObjectStore('users', {keyPath: 'id'});
          const user = {id: 1, name: 'ann', team: 7, since: new Date(5000), key: Uint8Array.of(1, 2), tags: new Set('a'), none: null};
          users.createIndex('by', ['name', 'team']);
          users.put(user.self = user);
        };
        opening.onsuccess = async () => (await (await fetch('/signed-in')).json()) && close()</script>";
    let browser = explore::find_chromium(None).unwrap();
    for closes in [false, true] {
        let (signed_in, has_signed_in) = mpsc::channel();
        let site = Site::serve(move |call| match call.path.as_str() {
            "/signed-in" => signed_in.send(()).map(|()| Reply::json(closes)).unwrap(),
            _ if call.header("cookie") == "sid=by-hand" => Reply::html(READER),
            _ => Reply::html(PERSON).header("set-cookie", "sid=by-hand; HttpOnly"),
        });
        let workspace = Workspace::new()
            .with_file("unseen", format!("#!/bin/sh\nexec '{}' --headless \"$@\"", browser.display()))
            .with_file(
                "explore.yaml",
                format!("target: {}\nauth_context: {{as: {{storage_state: auth/ann.json}}}}", site.url),
            );
        let mut command = workspace.program("sh");
        command.args(["-c", "chmod +x unseen && exec \"$0\" login --browser ./unseen", env!("CARGO_BIN_EXE_explore")]);
        let mut login = command.env("DISPLAY", "none").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        has_signed_in.recv_timeout(std::time::Duration::from_secs(60)).unwrap();
        if !closes {
            writeln!(login.stdin.as_mut().unwrap()).unwrap();
        }
        let said = String::from_utf8(login.wait_with_output().unwrap().stdout).unwrap();
        assert_eq!(said, "auth_context: {as: {storage_state: \"auth/ann.json\"}}\n");
        assert_eq!(workspace.path("auth/ann.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
        let state = workspace.yaml("auth/ann.json");
        assert_eq!(state["origins"][0]["localStorage"], json!([{"name": "team", "value": "blue"}]));
        assert_eq!((&state["cookies"][0]["httpOnly"], &state["cookies"][0]["expires"]), (&json!(true), &json!(-1.0)));
        workspace.walk(&[]).assert_no_finding();
        site.assert_got(FOUND);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn login_says_when_there_is_no_display() {
    let (site, workspace) =
        (Site::page(""), Workspace::new().with_variable("DISPLAY", "").with_variable("WAYLAND_DISPLAY", ""));
    let run = workspace.run(&["login", &site.url]);
    assert_eq!((run.code, workspace.files("").len()), (2, 0));
    assert_has(run.stderr, "there is no display");
}
