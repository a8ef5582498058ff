//! The `records` tour on live apps, and what a run leaves behind. The oracle's own cases have the single laws.

use crate::support::rooms::{Fault, Rooms};
use crate::support::{Reply, Site, Workspace, assert_has, column};
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::collections::BTreeMap;

#[test]
fn a_sound_app_has_its_laws_checked_and_is_left_as_it_was() {
    let rooms = Rooms::with(&[]);
    let run = Workspace::new().explore(&[&rooms.site.url, "--max-steps", "4"]);
    run.assert_no_finding().assert_lens_ran("records");
    for law in ["made once", "kept", "views agree", "found", "gone"] {
        assert_has(run.log["tables"].to_string(), law);
    }
    assert_eq!(rooms.stored(), Rooms::seeded());
    let first = &run.log["records"][0];
    assert_eq!(
        (&first["did"], &first["left"]),
        (&json!(["created", "viewed", "edited", "deleted"]), &json!("removed"))
    );
}

#[test]
fn silent_faults_are_convicted_by_default_and_replay_on_other_data() {
    let faults = [
        Fault::FloorNotSaved,
        Fault::RateLosesItsFraction,
        Fault::NotesNotCleared,
        Fault::SearchFindsNothing,
        Fault::DeleteDoesNothing,
    ];
    let (rooms, workspace) = (Rooms::with(&faults), Workspace::new());
    let run = workspace.explore(&[&rooms.site.url, "--max-steps", "2"]);
    assert_eq!(run.findings(), ["fail record-integrity"; 5], "{}", run.stderr);
    let titles = column(&run.json["findings"], "title").join("\n");
    for title in [
        "\"Floor\" is not saved with a new record",
        "\"Rate\" loses its fraction",
        "\"Notes\" cannot be cleared",
        "does not find a record by its name",
        "A deleted record",
    ] {
        assert_has(&titles, title);
    }
    assert_has(run.log["records"][0]["why"].to_string(), "still there after it was deleted");

    let files = workspace.files(format!("{}/findings", run.json["session"].as_str().unwrap()));
    let (file, _) = files.iter().find(|(_, text)| String::from_utf8_lossy(text).contains("is not saved")).unwrap();
    let finding = workspace.yaml(file);
    assert_eq!(
        (&finding["expected"], &finding["actual"]),
        (&json!("\"Floor\" is \"First\""), &json!("it is \"Ground\""))
    );
    ["-before.png", "-after.png"].into_iter().for_each(|picture| assert_has(finding["evidence"].to_string(), picture));
    for (faults, code) in [(&faults[..1], 1), (&[][..], 0)] {
        let fresh = Rooms::with(faults);
        let replay = workspace.run(&["replay", file.to_str().unwrap(), "--url", &fresh.site.url]);
        assert_eq!((replay.code, fresh.stored()), (code, Rooms::seeded()), "{}", replay.stderr);
    }
}

#[test]
fn a_delete_that_removes_another_record_is_convicted_and_never_repeated() {
    let (rooms, workspace) = (Rooms::with(&[Fault::DeletesTheFirst]), Workspace::new());
    let run = workspace.explore(&[&rooms.site.url, "--max-steps", "6"]);
    assert_has(column(&run.json["findings"], "title").concat(), "Deleting a record removes another in its place");
    assert_eq!(run.code, 1, "{}", run.stderr);
    assert_has(run.log["records"][0]["why"].to_string(), "removed another record");
    assert_eq!(workspace.run(&["clean", run.json["session"].as_str().unwrap()]).code, 1);
    assert_eq!(rooms.site.writes().iter().filter(|it| it.ends_with("/delete")).count(), 1);
    assert!(rooms.stored().contains_key(&2));
}

#[test]
fn clean_removes_what_a_run_left() {
    let (rooms, workspace) = (Rooms::with(&[]), Workspace::new());
    let run = workspace.walk(&[&rooms.site.url, "--goal", "Create a room", "--max-steps", "2", "--keep-records"]);
    assert_eq!(rooms.stored().len(), 3, "{}", run.stderr);
    let cleaned = workspace.run(&["clean", run.json["session"].as_str().unwrap(), "--json"]);
    assert_eq!(
        (cleaned.code, column(&cleaned.json["records"], "left")),
        (0, vec!["removed".into()]),
        "{}",
        cleaned.stderr
    );
    assert_eq!(rooms.stored(), Rooms::seeded());
}

#[test]
fn an_edit_of_a_stored_record_is_put_back() {
    let rooms = Rooms::with(&[]);
    let form = format!("{}rooms/1/edit", rooms.site.url);
    let run = Workspace::new().walk(&[&form, "--writes", "any", "--max-steps", "1"]);
    assert_eq!(rooms.site.writes(), ["POST /rooms/1/edit"; 2], "{}", run.stderr);
    assert_eq!((&run.log["records"][0]["ours"], &run.log["records"][0]["left"]), (&json!(false), &json!("restored")));
    assert_eq!(rooms.stored(), Rooms::seeded());
}

#[test]
fn an_app_that_keeps_nothing_across_a_reload_is_tested_without_one() {
    let page = r#"<html lang=en><title>Chores</title><main><h1>Chores</h1>
        <form id=form><label>Chore <input name=chore required></label> <label>Place <input name=place></label><button>Save</button></form>
        <ul id=list></ul></main><script>
        const chores = [{chore: 'Sweep the floor', place: 'Hall'}, {chore: 'Water the plants', place: 'Porch'}];
        let edited;
        const part = (tag, textContent, onclick) => Object.assign(document.createElement(tag), {textContent, onclick});
        const draw = () => list.replaceChildren(...chores.map((it, at) => {
          const row = part('li');
          row.append(part('h2', it.chore), part('p', it.place),
            part('button', 'Edit', () => { edited = it; form.chore.value = it.chore; form.place.value = it.place; }),
            part('button', 'Delete', () => { chores.splice(at, 1); draw(); }));
          return row;
        }));
        form.onsubmit = (event) => {
          event.preventDefault();
          const sent = Object.fromEntries(new FormData(form));
          if (edited) edited.chore = sent.chore; else chores.push(sent);
          edited = null; form.reset(); draw();
        };
        draw();
        </script>"#;
    let site = Site::page(page);
    let run = Workspace::new().explore(&[&site.url, "--max-steps", "1"]);
    assert_eq!(run.findings(), ["fail record-integrity"], "{}", run.stderr);
    assert_has(column(&run.json["findings"], "title").concat(), "An edit of \"Place\" is not saved");
}

#[test]
fn a_record_of_an_api_is_read_back_and_removed() {
    let schema = json!({"type": "object", "required": ["title"], "properties": {"title": {"type": "string"}, "body": {"type": "string"}}});
    let answers = json!({"200": {"description": "OK"}, "201": {"description": "Made"}, "404": {"description": "None"}});
    let write = json!({"requestBody": {"content": {"application/json": {"schema": schema}}}, "responses": answers});
    let (read, id) = (
        json!({"responses": answers}),
        json!([{"name": "id", "in": "path", "required": true, "schema": {"type": "integer"}}]),
    );
    let paths = json!({"/notes": {"post": write}, "/notes/{id}": {"parameters": id, "get": read, "patch": write, "delete": read}});
    let contract = json!({"openapi": "3.0.3", "info": {"title": "Notes", "version": "1"}, "paths": paths});

    let notes = std::sync::Arc::new(Mutex::new((0, BTreeMap::<String, Value>::new())));
    let stored = notes.clone();
    let site = Site::serve(move |call| {
        let ((last_id, notes), sent) = (&mut *stored.lock(), serde_json::from_str(&call.body).unwrap_or(json!({})));
        match (call.method.as_str(), notes.get_mut(&call.path)) {
            ("POST", _) => {
                *last_id += 1;
                let note = json!({"id": *last_id, "title": sent["title"], "body": sent["body"]});
                notes.insert(format!("/notes/{last_id}"), note.clone());
                Reply::json(note).status(201)
            }
            ("GET", Some(note)) => Reply::json(note),
            // The fault: a field that the edit leaves out is cleared.
            ("PATCH", Some(note)) => {
                ["title", "body"].into_iter().for_each(|key| note[key] = sent[key].clone());
                Reply::json(note)
            }
            ("DELETE", Some(_)) => Reply::json(notes.remove(&call.path).unwrap()),
            _ => Reply::json(json!({"error": "not found"})).status(404),
        }
    });
    let workspace = Workspace::new().with_file("notes.json", contract.to_string());
    let run = workspace.explore(&[&site.url, "--api-base", &site.url, "--contract", "notes.json", "--tour", "records"]);
    assert_has(column(&run.json["findings"], "title").concat(), "\"body\" changes when another field is edited");
    assert_eq!(notes.lock().1, BTreeMap::new());
}

#[test]
fn a_form_that_is_sent_again_leaves_no_copy() {
    let page = r#"<html lang=en><title>Notes</title><main><h1>Notes</h1>
        <form id=form><label>Title <input name=title required></label><button>Add</button></form></main><script>
        form.onsubmit = (event) => {
          event.preventDefault();
          const body = JSON.stringify(Object.fromEntries(new FormData(form)));
          fetch('/notes', {method: 'POST', headers: {'content-type': 'application/json'}, body});
        };
        </script>"#;
    let notes = std::sync::Arc::new(Mutex::new((0, BTreeMap::<String, Value>::new())));
    let stored = notes.clone();
    let site = Site::serve(move |call| {
        let (last_id, notes) = &mut *stored.lock();
        match (call.method.as_str(), call.path.as_str()) {
            ("GET", "/") => Reply::html(page),
            ("POST", "/notes") => {
                *last_id += 1;
                let note =
                    json!({"id": *last_id, "title": serde_json::from_str(&call.body).unwrap_or(json!({}))["title"]});
                notes.insert(format!("/notes/{last_id}"), note.clone());
                Reply::json(note).status(201)
            }
            ("GET", path) if notes.contains_key(path) => Reply::json(&notes[path]),
            ("DELETE", path) if notes.contains_key(path) => Reply::json(notes.remove(path).unwrap()),
            _ => Reply::json(json!({"error": "not found"})).status(404),
        }
    });
    let workspace = Workspace::new();
    let run = workspace.explore(&[&site.url, "--keep-records", "--max-steps", "12"]);
    assert!(notes.lock().1.len() > 3, "{}", run.stderr);
    let cleaned = workspace.run(&["clean", run.json["session"].as_str().unwrap()]);
    assert_eq!((cleaned.code, &notes.lock().1), (0, &BTreeMap::new()), "{}", cleaned.stderr);
}

#[test]
fn a_double_click_on_a_posted_form_leaves_nothing() {
    let rooms = Rooms::with(&[Fault::SavesSlowly]);
    let form = format!("{}rooms/new", rooms.site.url);
    let run = Workspace::new().explore(&[&form, "--heuristic", "repeat", "--max-steps", "3"]);
    assert_has(run.log["steps"].to_string(), "double-click");
    assert_eq!(rooms.stored(), Rooms::seeded(), "{}", run.stderr);
}

#[test]
fn a_record_is_removed_at_the_address_that_the_app_uses_and_a_dialog_keeps_nothing_of_it() {
    let page = r#"<html lang=en><title>Case</title><main><h1>Case</h1><button id=add>Add note</button><ul id=list></ul>
        <dialog id=box><form id=form><label>Title <input name=title required></label> <label>Text <textarea name=text></textarea></label>
        <button>Save</button> <button type=button onclick=box.close()>Cancel</button></form></dialog></main><script>
        let edited;
        const part = (tag, textContent, onclick) => Object.assign(document.createElement(tag), {textContent, onclick});
        const draw = async () => list.replaceChildren(...(await (await fetch('/cases/7/notes')).json()).map(it => {
          const row = part('li');
          row.append(part('p', '2 May 2026'), part('p', it.title), part('button', 'Edit', () => {
            edited = it; form.title.value = it.title; form.text.value = it.text; box.showModal();
          }));
          return row;
        }));
        // The fault: the text is not emptied.
        add.onclick = () => { edited = null; form.title.value = ''; box.showModal(); };
        form.onsubmit = async (event) => {
          event.preventDefault();
          const [method, url] = edited ? ['PUT', `/notes/${edited.id}`] : ['POST', '/cases/7/notes'];
          const body = JSON.stringify(Object.fromEntries(new FormData(form)));
          await fetch(url, {method, headers: {'content-type': 'application/json'}, body});
          form.reset(); box.close(); draw();
        };
        draw();
        </script>"#;
    let seeded =
        BTreeMap::from([1, 2].map(|id| (id, json!({"id": id, "title": format!("Call {id}"), "text": "Busy"}))));
    let notes = std::sync::Arc::new(Mutex::new((2, seeded.clone())));
    let stored = notes.clone();
    let site = Site::serve(move |call| {
        let ((last_id, notes), mut sent) = (&mut *stored.lock(), serde_json::from_str(&call.body).unwrap_or(json!({})));
        let id = call.path.strip_prefix("/notes/").and_then(|it| it.parse().ok()).filter(|id| notes.contains_key(id));
        match (call.method.as_str(), call.path.as_str(), id) {
            ("GET", "/", _) => Reply::html(page),
            ("GET", "/cases/7/notes", _) => Reply::json(Value::from_iter(notes.values().cloned())),
            ("POST", "/cases/7/notes", _) | ("PUT", _, Some(_)) => {
                *last_id += i32::from(id.is_none());
                sent["id"] = id.unwrap_or(*last_id).into();
                notes.insert(id.unwrap_or(*last_id), sent.clone());
                Reply::json(sent).status(if id.is_none() { 201 } else { 200 })
            }
            ("GET", _, Some(id)) => Reply::json(&notes[&id]),
            ("DELETE", _, Some(id)) => Reply::json(notes.remove(&id).unwrap()),
            _ => Reply::json(json!({"error": "not found"})).status(404),
        }
    });
    let run = Workspace::new().explore(&[&site.url, "--max-steps", "2"]);
    assert_eq!(run.findings(), ["fail record-integrity"], "{}", run.stderr);
    assert_has(column(&run.json["findings"], "title").concat(), "The form for a new record starts with the \"Text\"");
    assert_eq!(notes.lock().1, seeded);
}

/// Its form has two steps, and its edit form folds the notes away.
const COURSES: &str = r#"<html lang=en><title>Courses</title><main id=main></main><script>
    const call = (method, url, body) => fetch(url, {method, headers: {'content-type': 'application/json'}, body: body && JSON.stringify(body)});
    const read = () => ({...Object.fromEntries(new FormData(form)), ...(form.days && {days: new FormData(form).getAll('days')})});
    const show = (html, next) => { main.innerHTML = html; form.onsubmit = (event) => { event.preventDefault(); next(); }; };
    const title = '<label>Title <input name=title required></label>', notes = '<label>Notes <textarea name=notes></textarea></label>';
    const days = '<label>Days <select name=days multiple><option>Monday<option>Tuesday<option>Friday</select></label>';
    const part = (tag, textContent, onclick) => Object.assign(document.createElement(tag), {textContent, onclick});
    const add = () => show(`<h1>New course</h1><form id=form>${title}${days}${notes}<button>Next</button></form>`, () => {
      const first = read();
      show('<h1>New course</h1><form id=form><label>Room <input name=room></label><button type=button>Back</button><button>Finish</button></form>',
        () => call('POST', '/courses', {...first, ...read()}).then(list));
    });
    const edit = (it) => {
      show(`<h1>Edit</h1><form id=form>${title}${days}<p><button type=button id=more>Notes</button><span id=fold hidden>${notes}</span></p><button>Save</button></form>`,
        () => call('PUT', `/courses/${it.id}`, {...it, ...read()}).then(list));
      [form.title.value, form.notes.value, more.onclick] = [it.title, it.notes, () => fold.hidden = false];
      for (const option of form.days.options) option.selected = it.days.includes(option.value);
    };
    async function list() {
      const rows = (await (await fetch('/courses')).json()).map(it => {
        const row = part('li');
        row.append(part('h2', it.title), part('button', 'Edit', () => edit(it)), part('button', 'Delete', () => call('DELETE', `/courses/${it.id}`).then(list)));
        return row;
      });
      main.replaceChildren(part('h1', 'Courses'), part('button', 'New course', add), part('ul'));
      main.lastChild.append(...rows);
    }
    list();
    </script>"#;

#[test]
fn a_form_of_two_steps_makes_one_record_whose_folded_field_and_several_choices_are_read_back() {
    let course = |id| json!({"id": id, "title": format!("Yoga {id}"), "notes": "Calm", "days": ["Monday"]});
    let seeded = BTreeMap::from([1, 2].map(|id| (id, course(id))));
    let courses = std::sync::Arc::new(Mutex::new((2, seeded.clone())));
    let stored = courses.clone();
    let site = Site::serve(move |call| {
        let ((last_id, all), mut sent) = (&mut *stored.lock(), serde_json::from_str(&call.body).unwrap_or(json!({})));
        let id = call.path.strip_prefix("/courses/").and_then(|it| it.parse().ok()).filter(|id| all.contains_key(id));
        match (call.method.as_str(), call.path.as_str(), id) {
            ("GET", "/", _) => Reply::html(COURSES),
            ("GET", "/courses", _) => Reply::json(Value::from_iter(all.values().cloned())),
            ("POST", "/courses", _) => {
                *last_id += 1;
                // The first fault: only one day is kept.
                (sent["id"], sent["days"]) = ((*last_id).into(), json!([sent["days"][0]]));
                all.insert(*last_id, sent.clone());
                Reply::json(sent).status(201)
            }
            ("PUT", _, Some(id)) => {
                // The second: empty notes count as no change.
                if sent["notes"] == "" {
                    sent["notes"] = all[&id]["notes"].clone();
                }
                all.insert(id, sent.clone());
                Reply::json(sent)
            }
            ("DELETE", _, Some(id)) => Reply::json(all.remove(&id).unwrap()),
            _ => Reply::json(json!({"error": "not found"})).status(404),
        }
    });
    let run = Workspace::new().explore(&[&site.url, "--max-steps", "2"]);
    assert_eq!(run.findings(), ["fail record-integrity"; 2], "{}", run.stderr);
    let titles = column(&run.json["findings"], "title").concat();
    ["\"Days\" of a new record comes back", "\"Notes\" cannot be cleared"]
        .into_iter()
        .for_each(|it| assert_has(&titles, it));
    assert_eq!((&courses.lock().1, column(&run.log["records"], "left")), (&seeded, vec!["removed".into(); 2]));
}
