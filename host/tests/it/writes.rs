//! What `writes` lets a real browser send. The guard's own tests have the finer cases.

use crate::support::{Call, Reply, Site, Workspace, assert_has};
use parking_lot::Mutex;
use std::sync::Arc;

type Rows = Arc<Mutex<Vec<Option<String>>>>;

fn field(call: &Call, name: &str) -> Option<String> {
    url::form_urlencoded::parse(call.body.as_bytes()).find(|(key, _)| key == name).map(|(_, value)| value.into())
}

/// A list in a language that the lexicon lacks. `remove` is the control of row `ID`, which leads to `/n/ID/w`.
fn notes(remove: &'static str) -> (Site, Rows) {
    let rows = Rows::new(Mutex::new(vec![Some("Зимний план".into()), Some("Бюджет".into())]));
    let stored = rows.clone();
    let site = Site::serve(move |call| {
        let mut rows = stored.lock();
        if let Some(id) = call.path.strip_prefix("/n/").and_then(|it| it.strip_suffix("/w")) {
            rows[id.parse::<usize>().unwrap()] = None;
        } else if call.path == "/clear" {
            rows.fill(None);
        } else if call.method == "POST" {
            rows.push(field(call, "title"));
        } else {
            let row = |(id, title): (usize, &Option<String>)| {
                Some(format!("<tr><td>{}<td>{}", title.as_ref()?, remove.replace("ID", &id.to_string())))
            };
            return Reply::html(format!(
                "<h1>Заметки</h1><form method=post action=/n><label>Тема <input name=title required></label><button>Создать</button></form>
                <table>{}</table><button onclick=\"fetch('/clear', {{method: 'POST'}})\">Очистить</button>",
                String::from_iter(rows.iter().enumerate().filter_map(row))
            ));
        }
        Reply::redirect("/")
    });
    (site, rows)
}

#[test]
fn a_run_removes_its_own_rows_and_no_others_in_a_language_that_it_does_not_know() {
    for remove in ["<form method=post action=/n/ID/w><button>Удалить</button></form>", "<a href=/n/ID/w>Удалить</a>"]
    {
        let (site, rows) = notes(remove);
        let run = Workspace::new().walk(&[&site.url]);
        assert_eq!(*rows.lock(), [Some("Зимний план".into()), Some("Бюджет".into()), None], "{}", run.stderr);
        assert_has(
            run.covered("/clear"),
            r#"`allowed_writes: [{request: "POST /clear"}]` would allow it on any record"#,
        );
        run.assert_no_finding();
    }
}

#[test]
fn two_runs_with_one_seed_take_the_same_steps_with_marks_of_their_own() {
    let runs = [(); 2].map(|()| {
        let (site, _) = notes("<form method=post action=/n/ID/w><button>Удалить</button></form>");
        let keys = Workspace::new().walk(&[&site.url]).steps("key");
        (keys, site.calls().iter().find_map(|call| field(call, "title")).unwrap())
    });
    assert_eq!(runs[0].0, runs[1].0);
    assert_ne!(runs[0].1, runs[1].1);
}

#[test]
fn a_replay_makes_a_record_of_its_own() {
    let site = Site::serve(|call| match call.method.as_str() {
        "POST" => Reply::html("<h1>Oh</h1>").status(500),
        _ => {
            Reply::html("<form method=post><label>Title <input name=title required></label><button>Add</button></form>")
        }
    });
    assert_eq!(Workspace::new().walk(&[&site.url, "--max-steps", "1"]).findings(), ["fail http-error"]);
    let mut titles = Vec::from_iter(site.calls().iter().filter_map(|call| field(call, "title")));
    let sent = titles.len();
    titles.sort();
    titles.dedup();
    assert!(sent >= 3 && titles.len() == sent, "{sent} writes of {titles:?}");
}

#[test]
fn the_profile_is_changed_and_put_back_and_its_address_is_left_alone() {
    let names = Arc::new(Mutex::new(vec![String::from("Ann Lee")]));
    let stored = names.clone();
    let site = Site::serve(move |call| {
        match (call.method.as_str(), call.header("cookie")) {
        ("POST", "") => Reply::redirect("/account").header("set-cookie", "in=1"),
        (_, "") => Reply::html(
            "<form method=post action=/login><label>Username <input name=u></label><label>Password <input type=password name=p></label><button>Sign in</button></form>",
        ),
        ("POST", _) => {
            stored.lock().extend(field(call, "name"));
            Reply::redirect("/account")
        }
        _ => Reply::html(format!(
            "<h1>Your account</h1><p>Signed in as ann</p>
            <form method=post><label>Full name <input name=name value='{}'></label><button>Save</button></form>
            <form method=post action=/address><label>Neue Adresse <input type=email name=to required></label><button>Weiter</button></form>",
            stored.lock().last().unwrap()
        )),
    }
    });
    let run = Workspace::new().with_account("ann", "pass-word-77").walk(&[&format!("{}account", site.url)]);
    assert_eq!(*names.lock(), ["Ann Lee", "Ann Lee-edited", "Ann Lee"], "{}", run.stderr);
    assert_has(run.covered("never changes its account's"), "Neue Adresse");
    assert!(!site.writes().contains(&"POST /address".into()));
}

#[test]
fn made_up_addresses_and_numbers_reach_nobody() {
    let site = Site::page(
        r#"<form method=post action=/send>
        <label>Copy <input name=copy placeholder="kim@acme.org" pattern=".+@.+\.org" required></label>
        <label>Phone <input type=tel name=phone placeholder="090-1234-5678" pattern="[0-9]{11}" required></label>
        <label>Message <textarea name=text required></textarea></label><button>Submit</button></form>"#,
    );
    Workspace::new().walk(&[&site.url, "--max-steps", "1"]);
    let sent = |name| site.calls().iter().find_map(|call| field(call, name)).unwrap();
    assert!(sent("copy").ends_with("@example.org"), "{}", sent("copy"));
    assert_eq!(sent("phone"), "07700900123");
}

#[test]
fn a_row_starts_with_its_first_words_also_if_they_follow_a_box_or_an_icon() {
    let site = Site::page(
        r#"<form id=form><label>New note <input id=note></label><button>Add note</button></form><ul id=list></ul><script>
        const notes = ['Water the fern', 'Repot the aloe'];
        const drop = (at) => { fetch('/gone?note=' + notes[at].slice(0, 6)); notes.splice(at, 1); draw() };
        const draw = () => list.innerHTML = notes.map((it, at) =>
          `<li><input type=checkbox> ${it.replaceAll('<', '&lt;')} <button onclick=drop(${at})>Delete</button>`).join('');
        form.onsubmit = (event) => { event.preventDefault(); notes.push(note.value); note.value = ''; draw() };
        draw()</script>"#,
    );
    Workspace::new().explore(&[&site.url, "--tour", "records", "--max-steps", "1"]);
    let gone = Vec::from_iter(site.lines().into_iter().filter(|it| it.contains("/gone")));
    assert_eq!(gone, ["GET /gone?note=sample"]);
}

#[test]
fn a_question_about_a_stored_row_is_declined_in_an_app_with_no_server() {
    let site = Site::page(
        r#"<ul><li>Winter plan <button onclick="confirm('Sicher?') && (new Image().src = '/gone')">Weg</button></ul>"#,
    );
    let run = Workspace::new().walk(&[&site.url]);
    assert_eq!(site.lines().iter().filter(|line| *line != "GET /").count(), 0);
    assert_has(run.covered("a confirmation"), r#"{control: "Weg"}"#);
    run.assert_no_finding();
}
