//! Getting the job done: refusals, given values, missing parents, the goal first, and what a page is.

use crate::support::{Call, Reply, Site, Workspace, assert_has};
use std::sync::atomic::{AtomicBool, Ordering};

fn sent(call: &Call, name: &str) -> String {
    let pairs = url::form_urlencoded::parse(call.body.as_bytes());
    pairs.filter(|(key, _)| key == name).map(|(_, value)| value).collect()
}

/// A form in Finnish, whose server takes a count and one certain room.
fn bookings() -> Site {
    Site::serve(|call| {
        let is_wrong = |name, is_right: fn(&str) -> bool| call.method == "POST" && !is_right(&sent(call, name));
        let errors = [
            ("Henkilöitä ei ole luku", is_wrong("b", |it| it.parse::<u8>().is_ok())),
            ("Huone on tuntematon", is_wrong("c", |it| it == "Sauna")),
        ];
        let errors = String::from_iter(errors.iter().filter(|it| it.1).map(|it| format!("<li>{}", it.0)));
        match call.path.as_str() {
            "/" if call.method == "POST" && errors.is_empty() => Reply::redirect("/valmis"),
            "/" => Reply::html(format!(
                "<ul>{errors}</ul><form method=post><label>Aihe <input name=a required></label>
                <label>Henkilöitä <input name=b></label><label>Huone <input name=c></label><button>Varaa</button></form>"
            )),
            _ => Reply::html("<h1>Valmis</h1>"),
        }
    })
}

#[test]
fn a_form_that_stays_refused_is_named_with_its_field_and_message() {
    let site = bookings();
    let run = Workspace::new().run(&[&site.url, "--tour", "feature", "--max-steps", "1"]);
    assert_has(&run.stdout, "Forms that could not be sent\n  \"Aihe\" … \"Varaa\" at /");
    assert_has(&run.stdout, "the field \"Huone\" is in the way: the app says \"Huone on tuntematon\"");
    assert_has(&run.stdout, "values: {\"Huone\": VALUE}");
}

#[test]
fn a_given_value_is_used_and_a_value_that_worked_is_remembered() {
    let site = bookings();
    let workspace = Workspace::new().with_file("c.yaml", "values: {huone: Sauna, Kerros: 3}");
    let run = workspace.walk(&["c.yaml", "--url", &site.url, "--heuristic", "repeat", "--max-steps", "4"]);
    assert_eq!(run.covered("Varaa"), "done: the app took it");
    assert_has(run.covered("Kerros"), "not-reached: no form");
    let counts: Vec<_> = site.calls().iter().filter(|it| !sent(it, "b").is_empty()).map(|it| sent(it, "b")).collect();
    let first_number = counts.iter().position(|it| it == "3").unwrap();
    assert!(counts.len() > first_number + 1 && counts[first_number..].iter().all(|it| it == "3"), "{counts:?}");
}

#[test]
fn a_secret_is_refused_as_a_value() {
    let workspace = Workspace::new().with_file("c.yaml", "target: http://localhost:1\nvalues: {Key: '{{api_key}}'}");
    let run = workspace.run(&["check", "c.yaml", "--var", "api_key=k-81723645"]);
    assert_eq!(run.code, 2);
    assert_has(run.stderr, "`Key` holds a secret");
}

#[test]
fn a_button_that_waits_for_a_choice_of_plain_buttons_gets_one() {
    let site = Site::page(
        r#"<div><input aria-label=Titel id=words><p onclick="this.dataset.n = event.target.innerText; go.disabled = false" id=stars>
        <button>1</button><button>2</button><button>3</button><button>4</button></p>
        <p><button id=go disabled onclick="location = `/sent/${stars.dataset.n}/${words.value}`">Abgeben</button></div>"#,
    );
    Workspace::new().walk(&[&site.url, "--max-steps", "1"]);
    site.assert_got("GET /sent/3/sample-zq");
}

#[test]
fn a_button_that_is_busy_for_a_while_is_waited_for() {
    let site = Site::page(
        r#"<form onsubmit="event.preventDefault(); go.disabled = true; setTimeout(() => this.outerHTML = '<a href=/receipt>Kuitti</a>', 1500)">
        <input aria-label=Nimi><button id=go>Varaa</button></form>"#,
    );
    Workspace::new().walk(&[&site.url, "--max-steps", "2"]);
    site.assert_got("GET /receipt");
}

#[test]
fn a_dropdown_with_no_roles_is_opened_when_the_form_is_refused() {
    let site = Site::serve(|call| match sent(call, "kind").as_str() {
        "" => Reply::html(format!(
            r#"<form method=post><p><input aria-label=Nazwa name=a></p><div><b>Typ</b>
            <div><div onclick="list.hidden = false">Wybierz…</div><input type=hidden name=kind id=kind>
            <ul hidden id=list><li onclick="kind.value = 1">woda<li onclick="kind.value = 2">gleba</ul></div>{}</div>
            <p><input aria-label=Opis name=b></p><button>Zapisz</button></form>"#,
            if call.method == "POST" { "<p class=error>Wybierz typ</p>" } else { "" }
        )),
        _ => Reply::html("<h1>Gotowe</h1>"),
    });
    assert_eq!(Workspace::new().walk(&[&site.url, "--max-steps", "1"]).covered("Zapisz"), "done: the app took it");
}

#[test]
fn a_missing_parent_is_made_first() {
    let has_a_shelf = AtomicBool::new(false);
    let site = Site::serve(move |call| match (call.method.as_str(), call.path.as_str()) {
        ("POST", path) => {
            has_a_shelf.fetch_or(path == "/shelves/new", Ordering::SeqCst);
            Reply::redirect("/")
        }
        (_, "/books/new") => Reply::html(format!(
            "<form method=post><input aria-label=Title name=title required><select aria-label=Shelf name=shelf required>
            <option value=''>{}</select><button>Save</button></form>",
            if has_a_shelf.load(Ordering::SeqCst) { "<option value=1>Top" } else { "" }
        )),
        (_, "/shelves/new") => {
            Reply::html("<form method=post><input aria-label=Name name=name><button>Save</button></form>")
        }
        (_, "/") => Reply::html(
            "<a href=/a>News</a> <a href=/b>Help</a> <a href=/books/new>New book</a> <a href=/c>Team</a> <a href=/shelves/new>Shelf</a>",
        ),
        _ => Reply::html("<h1>Text</h1>"),
    });
    Workspace::new().walk(&[&site.url, "--goal", "Add a book", "--max-steps", "5"]);
    assert_eq!(site.writes(), ["POST /shelves/new", "POST /books/new"]);
}

#[test]
fn the_goals_record_is_made_and_edited_before_the_shared_navigation() {
    let saved = parking_lot::Mutex::new(String::new());
    let site = Site::serve(move |call| {
        let menu = String::from_iter(
            ["users", "teams", "labels", "entries"]
                .map(|it| format!("<a href=/{it}>{it}</a> <a href=/{it}/new>Add</a> ")),
        );
        let page = |main: &str| Reply::html(format!("<nav>{menu}</nav><main>{main}</main>"));
        let form = |text: &str| {
            page(&format!(
                "<form method=post><input aria-label=Nimi name=a value='{text}' required><button>Valmis</button></form>"
            ))
        };
        match (call.method.as_str(), call.path.as_str()) {
            ("POST", _) => {
                *saved.lock() = sent(call, "a");
                Reply::redirect("/entries/7")
            }
            (_, "/entries/7") => page(&format!("<h1>{}</h1><a href=/entries/7/edit>Muokkaa</a>", saved.lock())),
            (_, "/entries/7/edit") => form(&saved.lock()),
            (_, path) if path.ends_with("/new") => form(""),
            _ => page("<h1>Kaikki</h1>"),
        }
    });
    Workspace::new().walk(&[&site.url, "--goal", "Create and edit an entry", "--max-steps", "4"]).assert_no_finding();
    assert_eq!(site.writes(), ["POST /entries/new", "POST /entries/7/edit"]);
}

#[test]
fn views_in_the_query_and_in_plain_fragments_are_pages_of_their_own() {
    let site = Site::serve(|call| {
        let tabs =
            String::from_iter(["rename", "lend", "note", "tag"].map(|it| format!("<a href='/?op={it}'>{it}</a> ")));
        let form = if call.path.contains("op=") {
            "<form method=post><textarea name=t></textarea><button>Go</button></form>"
        } else {
            ""
        };
        Reply::html(format!(
            "<nav>{tabs}<a href=#one>One</a> <a href=#two>Two</a></nav><h1>At {}</h1>{form}
            <script>onhashchange = () => fetch('/view/' + location.hash.slice(1))</script>",
            call.path
        ))
    });
    Workspace::new().walk(&[&site.url, "--max-steps", "16"]);
    ["POST /?op=rename", "POST /?op=lend", "POST /?op=note", "POST /?op=tag", "GET /view/one", "GET /view/two"]
        .into_iter()
        .for_each(|line| site.assert_got(line));
}

#[test]
fn ever_deeper_addresses_end_and_are_listed() {
    let site = Site::serve(|call| {
        Reply::html(format!("<a href='{}{}/'>On</a>", call.path, "x".repeat(call.path.matches('/').count())))
    });
    let run = Workspace::new().walk(&[&site.url]);
    assert_eq!(run.stop().0, "exhausted");
    assert!(run.steps("key").len() <= 5, "{:?}", site.lines());
    assert_has(run.log["coverage"].to_string(), "ever deeper");
}

#[test]
fn a_feed_is_scrolled_for_more() {
    let entries = "<li style='height: 200px'>An entry".repeat(8);
    let site = Site::page(format!(
        "<ul>{entries}</ul><div id=end style='margin-top: 900px; height: 4px'></div>
        <script>new IntersectionObserver(([it]) => it.isIntersecting && fetch('/more')).observe(end)</script>"
    ));
    Workspace::new().walk(&[&site.url]);
    site.assert_got("GET /more");
}
