//! Records that are no plain form with a list: a file, a form with tabs, and a part of a record that goes by its name.

use crate::support::{Reply, Site, Workspace, assert_has, column};
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

type Fields = BTreeMap<String, String>;

fn page(title: &str, content: impl AsRef<str>) -> Reply {
    let (title, content) = (escaped(title), content.as_ref());
    Reply::html(format!(
        "<html lang=en><title>{title}</title><nav><a href=/files>Files</a></nav><main><h1>{title}</h1>{content}</main>"
    ))
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

const UPLOADER: &str = r#"<form><label>File <input type=file name=file id=file></label></form><p id=done></p><script>
    file.onchange = async () => {
      const answer = await (await fetch('/files/new', {method: 'POST', body: new FormData(file.form)})).json();
      done.textContent = answer.success ? `${file.files[0].name} is uploaded.` : 'Only pdf is allowed.';
    };
    </script>"#;

fn edit_form(id: usize, file: &Fields) -> String {
    let [title, credit] = ["title", "credit"].map(|key| escaped(file.get(key).map_or("", |it| it)));
    format!(
        r#"<form method=post><div role=tablist>
        <button type=button role=tab aria-controls=about aria-selected=true onclick="show(this)">About</button>
        <button type=button role=tab aria-controls=rights onclick="show(this)">Rights</button></div>
        <div role=tabpanel id=about><label>Title <input name=title required value="{title}"></label></div>
        <div role=tabpanel id=rights hidden><label>Credit <input name=credit value="{credit}"></label></div>
        <button>Save</button></form><form method=post action=/files/{id}/delete><button>Delete</button></form><script>
        const show = (open) => document.querySelectorAll('[role=tab]').forEach(tab => {{
          tab.ariaSelected = tab == open;
          document.getElementById(tab.getAttribute('aria-controls')).hidden = tab != open;
        }});
        </script>"#
    )
}

#[test]
fn a_file_of_the_kind_that_the_app_takes_becomes_a_record_whose_other_tab_is_read_back() {
    let titled = |title: &str| Fields::from([("title".into(), title.into())]);
    let seeded = BTreeMap::from([(1, titled("Floor plan")), (2, titled("Price list"))]);
    let files = Arc::new(Mutex::new((2, seeded.clone())));
    let stored = files.clone();
    let site = Site::serve(move |call| {
        let ((last_id, all), parts) = (&mut *stored.lock(), Vec::from_iter(call.path.split('/').skip(1)));
        let id = parts.get(1).and_then(|it| it.parse().ok()).filter(|id| all.contains_key(id));
        match (call.method.as_str(), &parts[..], id) {
            ("GET", ["files"], _) => {
                let row = |(id, it): (&usize, &Fields)| {
                    format!("<tr><td><a href=/files/{id}/edit>{}</a><td>PDF", escaped(&it["title"]))
                };
                let rows = String::from_iter(all.iter().map(row));
                page("Files", format!("<a href=/files/new>New file</a><table><tr><th>Title<th>Kind{rows}</table>"))
            }
            ("GET", ["files", "new"], _) => page("New file", UPLOADER),
            ("POST", ["files", "new"], _) => {
                let name = call.body.split("filename=\"").nth(1).and_then(|it| it.split('"').next());
                let title = name.and_then(|it| it.strip_suffix(".pdf"));
                *last_id += 1;
                all.extend(title.map(|it| (*last_id, titled(it))));
                Reply::json(json!({"success": title.is_some()}))
            }
            ("GET", [_, _, "edit"], Some(id)) => page(&all[&id]["title"], edit_form(id, &all[&id])),
            ("POST", [_, _, "edit"], Some(id)) => {
                // The fault: the credit is not saved.
                let sent = url::form_urlencoded::parse(call.body.as_bytes()).into_owned();
                all.get_mut(&id)
                    .unwrap()
                    .extend(sent.filter(|(key, value)| key == "title" && !value.trim().is_empty()));
                Reply::redirect("/files")
            }
            ("POST", [_, _, "delete"], Some(id)) => {
                all.remove(&id);
                Reply::redirect("/files")
            }
            _ => page("Not found", "").status(404),
        }
    });
    let run = Workspace::new().explore(&[&format!("{}files", site.url), "--tour", "records", "--max-steps", "2"]);
    let fails = run.json["findings"].as_array().unwrap().iter().filter(|it| it["status"] == "fail");
    let titles = Vec::from_iter(fails.map(|it| it["title"].as_str().unwrap()));
    assert_eq!(titles, ["An edit of \"Credit\" is not saved (/files/new)"], "{}", run.stderr);
    assert_eq!(files.lock().1, seeded);
}

/// Every call is a POST, and names its dataset in its body.
const DATASETS: &str = r#"<html lang=en><title>Datasets</title><nav><a href=#/datasets>Datasets</a></nav><main id=main></main><script>
    const call = async (name, body) => (await fetch(`/api/${name}`, {method: 'POST', body: JSON.stringify(body)})).json();
    const part = (tag, textContent, more) => Object.assign(document.createElement(tag), {textContent}, more);
    function form(label, tag, button, send) {
      const [field, whole] = [part(tag, '', {ariaLabel: label, name: label}), part('form')];
      whole.append(field, part('button', button));
      whole.onsubmit = (event) => { event.preventDefault(); send(field.value); };
      return whole;
    }
    async function draw() {
      const [name, all] = [decodeURIComponent(location.hash.split('/')[2] ?? ''), await call('search', {})];
      if (name in all) {
        const describe = form('Description', 'textarea', 'Save', description => call('update', {name, description}).then(draw));
        const remove = part('button', 'Delete', {onclick: () => call('delete', {name}).then(() => location.hash = '/datasets')});
        return main.replaceChildren(part('h1', name), all[name] ? part('p', all[name]) : describe, remove);
      }
      const [list, refresh] = [part('ul'), part('button', 'Refresh', {onclick: draw})];
      for (const it in all) list.appendChild(part('li')).append(part('a', it, {href: `#/datasets/${encodeURIComponent(it)}`}));
      const add = form('Name', 'input', 'Add', name => call('create', {name}).then(() => location.hash = `/datasets/${encodeURIComponent(name)}`));
      main.replaceChildren(part('h1', 'Datasets'), add, refresh, list);
    }
    (onhashchange = draw)();
    </script>"#;

#[test]
fn a_part_of_our_record_that_is_not_saved_is_convicted_and_stored_records_keep_theirs() {
    let seeded = Fields::from(["Rainfall", "Traffic"].map(|name| (name.into(), String::new())));
    let datasets = Arc::new(Mutex::new(seeded.clone()));
    let stored = datasets.clone();
    let site = Site::serve(move |call| {
        let (all, sent) = (&mut *stored.lock(), serde_json::from_str::<Value>(&call.body).unwrap_or_default());
        match (call.path.as_str(), sent["name"].as_str()) {
            ("/", _) => return Reply::html(DATASETS),
            ("/api/search", _) => return Reply::json(json!(all)),
            ("/api/create", Some(name)) => drop(all.insert(name.into(), String::new())),
            ("/api/delete", Some(name)) => drop(all.remove(name)),
            // The fault: an update does nothing.
            _ => {}
        }
        Reply::json("{}")
    });
    let run = Workspace::new().explore(&[&site.url, "--goal", "Add a dataset", "--max-steps", "14"]);
    assert_has(
        column(&run.json["findings"], "title").concat(),
        "\"Description\" is not on its record's page after \"Save\"",
    );
    let writes = site.calls().into_iter().filter(|it| it.path == "/api/update");
    assert_eq!(writes.filter(|it| seeded.keys().any(|name| it.body.contains(name))).count(), 0);
    assert!(run.log["records"].as_array().unwrap().iter().all(|it| it["ours"] == true), "{:#}", run.log["records"]);
    assert_eq!(*datasets.lock(), seeded, "{}", run.stderr);
}

#[test]
fn a_record_that_is_made_with_the_marks_of_a_deleted_one_is_removed_too() {
    let files = Arc::new(Mutex::new((0, BTreeMap::<usize, Fields>::new())));
    let stored = files.clone();
    let form = |file: Option<&Fields>| {
        let field = |key: &str| {
            let value = escaped(file.map_or("", |it| &it[key]));
            format!("<p><label>{key} <input name={key} required value=\"{value}\"></label>")
        };
        format!("<form method=post>{}{}<p><button>Save</button></form>", field("title"), field("shelf"))
    };
    let site = Site::serve(move |call| {
        let ((last_id, all), parts) = (&mut *stored.lock(), Vec::from_iter(call.path.split('/').skip(1)));
        let id = parts.get(1).and_then(|it| it.parse().ok()).filter(|id| all.contains_key(id));
        let sent: Fields = url::form_urlencoded::parse(call.body.as_bytes()).into_owned().collect();
        match (call.method.as_str(), &parts[..], id) {
            ("GET", ["files"], _) => {
                let rows = String::from_iter(all.iter().map(|(id, it)| {
                    let delete = format!("<form method=post action=/files/{id}/delete><button>Delete</button></form>");
                    let [title, shelf] = ["title", "shelf"].map(|key| escaped(&it[key]));
                    format!("<tr><td>{title}<td>{shelf}<td><a href=/files/{id}/edit>Edit</a>{delete}")
                }));
                return page(
                    "Files",
                    format!("<a href=/files/new>New file</a><table><tr><th>Title<th>Shelf<th>{rows}</table>"),
                );
            }
            ("GET", ["files", "new"], _) => return page("New file", form(None)),
            ("GET", [_, _, "edit"], Some(id)) => return page("Edit file", form(Some(&all[&id]))),
            // The fault: only an edit needs a title.
            ("POST", [_, _, "edit"], Some(_)) if sent["title"].trim().is_empty() => {
                return page("Edit file", format!("<p role=alert>Title is required.</p>{}", form(Some(&sent))))
                    .status(422);
            }
            ("POST", [_, _, "edit"], Some(id)) => drop(all.insert(id, sent)),
            ("POST", ["files", "new"], _) => {
                *last_id += 1;
                all.insert(*last_id, sent);
            }
            ("POST", [_, _, "delete"], Some(id)) => drop(all.remove(&id)),
            _ => return page("Not found", "").status(404),
        }
        Reply::redirect("/files")
    });
    let run = Workspace::new().explore(&[&format!("{}files", site.url), "--tour", "records", "--max-steps", "2"]);
    assert!(
        site.calls().iter().any(|it| it.path == "/files/new" && it.body.starts_with("title=+++&")),
        "{}",
        run.stderr
    );
    assert_eq!(files.lock().1, BTreeMap::new());
}

/// Its editor tells the server when it is left, and its Delete is a link to a question.
#[test]
fn a_write_of_the_page_that_is_left_does_not_answer_the_question_of_a_delete() {
    let seeded = BTreeMap::from([(1, "Floor plan".to_string()), (2, "Price list".into())]);
    let files = Arc::new(Mutex::new((2, seeded.clone())));
    let stored = files.clone();
    let site = Site::serve(move |call| {
        let ((last_id, all), parts) = (&mut *stored.lock(), Vec::from_iter(call.path.split('/').skip(1)));
        let id = parts.get(1).and_then(|it| it.parse().ok()).filter(|id| all.contains_key(id));
        let form = |title: &str| {
            let field = format!("<label>Title <input name=title required value=\"{}\"></label>", escaped(title));
            format!("<form method=post>{field}<button>Save</button></form>")
        };
        let sent = String::from_iter(url::form_urlencoded::parse(call.body.as_bytes()).map(|(_, value)| value));
        match (call.method.as_str(), &parts[..], id) {
            ("GET", ["files"], _) => {
                let row = |(id, it): (&usize, &String)| {
                    format!("<tr><td><a href=/files/{id}/edit>{}</a><td>PDF", escaped(it))
                };
                let rows = String::from_iter(all.iter().map(row));
                page("Files", format!("<a href=/files/new>New file</a><table><tr><th>Title<th>Kind{rows}</table>"))
            }
            ("GET", ["files", "new"], _) => page("New file", form("")),
            ("GET", [_, _, "edit"], Some(id)) => {
                let leave = format!(
                    "event.preventDefault(); fetch('/files/{id}/presence', {{method: 'POST'}}).finally(() => location = href)"
                );
                page(&all[&id], format!("{}<a href=/files/{id}/delete onclick=\"{leave}\">Delete</a>", form(&all[&id])))
            }
            ("GET", [_, _, "delete"], Some(id)) => {
                page(&all[&id], "<p>Are you sure?<form method=post><button>Yes, delete</button></form>")
            }
            ("POST", [_, _, "presence"], _) => Reply::json(json!({})),
            ("POST", [.., "new" | "edit"], _) => {
                *last_id += usize::from(id.is_none());
                all.insert(id.unwrap_or(*last_id), sent);
                Reply::redirect("/files")
            }
            ("POST", [_, _, "delete"], Some(id)) => {
                all.remove(&id);
                Reply::redirect("/files")
            }
            _ => page("Not found", "").status(404),
        }
    });
    let run = Workspace::new().explore(&[&format!("{}files", site.url), "--tour", "records", "--max-steps", "2"]);
    assert!(!column(&run.json["findings"], "status").contains(&"fail".into()), "{}", run.stderr);
    let (last_id, left) = files.lock().clone();
    assert!(last_id > 2, "{}", run.stderr);
    assert_eq!(left, seeded, "{}", run.stderr);
}

/// A dialog adds and edits, and the search narrows the list in place.
const DRIVERS: &str = r#"<html lang=en><title>Drivers</title><main><h1>Drivers</h1>
    <input type=search aria-label="Search drivers" id=query oninput="draw()"><button onclick="edit()">Add driver</button>
    <table><thead><tr><th>Name<th>Actions<tbody id=rows></table>
    <dialog id=box><form id=form><label>Name <input name=name id=field required></label><button>Save</button>
    <button type=button onclick="box.close()">Cancel</button></form></dialog></main><script>
    const part = (tag, textContent, more) => Object.assign(document.createElement(tag), {textContent}, more);
    const send = (method, id, body) => fetch(`/drivers${id ? `/${id}` : ''}`, {method, body: JSON.stringify(body)}).then(draw);
    function edit(id, name = '') {
      field.value = name;
      form.onsubmit = (event) => { event.preventDefault(); box.close(); send(id ? 'PUT' : 'POST', id, {name: field.value}); };
      box.showModal();
    }
    async function draw() {
      const all = Object.entries(await (await fetch('/drivers')).json());
      rows.replaceChildren(...all.filter(([, name]) => name.includes(query.value)).map(([id, name]) => {
        const [row, actions] = [part('tr'), part('td')];
        actions.append(part('button', 'Edit', {onclick: () => edit(id, name)}), part('button', 'Delete', {onclick: () => send('DELETE', id)}));
        row.append(part('td', name), actions);
        return row;
      }));
    }
    draw();
    </script>"#;

#[test]
fn a_record_that_a_search_hides_is_not_taken_for_deleted() {
    let seeded = BTreeMap::from([(1, "Ana Ruiz".to_string()), (2, "Bo Chen".into())]);
    let drivers = Arc::new(Mutex::new((2, seeded.clone())));
    let stored = drivers.clone();
    let site = Site::serve(move |call| {
        let ((last_id, all), sent) =
            (&mut *stored.lock(), serde_json::from_str::<Value>(&call.body).unwrap_or_default());
        let id = call.path.rsplit('/').next().and_then(|it| it.parse().ok());
        match (call.method.as_str(), id, sent["name"].as_str()) {
            _ if call.path == "/" => return Reply::html(DRIVERS),
            ("GET", None, _) => return Reply::json(json!(all)),
            ("DELETE", Some(id), _) => drop(all.remove(&id)),
            (_, id, Some(name)) => {
                *last_id += usize::from(id.is_none());
                all.insert(id.unwrap_or(*last_id), name.into());
            }
            _ => return Reply::json("{}").status(404),
        }
        Reply::json("{}")
    });
    let run = Workspace::new().explore(&[&site.url, "--tour", "records", "--max-steps", "2"]);
    // The fault: the search minds the case. Its replay ends on a list that hides the record.
    assert_has(column(&run.json["findings"], "title").concat(), "finds a record only in");
    assert_eq!(drivers.lock().1, seeded, "{}", run.stderr);
}
