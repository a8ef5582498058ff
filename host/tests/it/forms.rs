//! Forms of server-rendered apps, as the server sees them.

use crate::support::{Reply, Site, Workspace, assert_has};

const NEW_BOOK: &str = "<h1>Add book</h1><form method=post action=/books><input aria-label=Title name=title required>
    <input aria-label=Year name=year type=number max=2030><button>Save</button></form>";

#[test]
fn a_sort_is_submitted_with_the_button_of_its_form() {
    let site = Site::serve(|_| {
        Reply::html(
            "<form><input type=search aria-label=Search name=q><select aria-label=Sort name=sort><option>Newest
        <option value=price>Price: low to high</select><button>Search</button></form>
        <ul><li>Pan $30<li>Mug $20<li>Cup $10</ul>",
        )
    });
    let run = Workspace::new().walk(&[&site.url]);
    assert_has(site.lines().join(" "), "&sort=price");
    assert_eq!(run.findings(), ["fail sort-filter"]);
}

#[test]
fn a_form_is_also_submitted_without_its_optional_fields() {
    let site = Site::serve(|call| match call.method.as_str() {
        "POST" if call.body.ends_with("year=") => Reply::html("Oops").status(500),
        "POST" => Reply::html("Saved"),
        _ => Reply::html(NEW_BOOK),
    });
    assert_eq!(Workspace::new().walk(&[&site.url]).findings(), ["fail http-error"]);
}

#[test]
fn a_refused_value_does_not_spoil_the_next_probe_and_no_title_is_sent_twice() {
    let site = Site::serve(|call| Reply::html(if call.method == "POST" { "Saved" } else { NEW_BOOK }));
    let run = Workspace::new().explore(&[&site.url, "--tour", "data"]);
    let refusals = run.steps("observed").iter().filter(|it| it.contains("2030")).count();
    assert_eq!(refusals, 1);

    let bodies: Vec<_> = site.calls().into_iter().map(|call| call.body).collect();
    let title_with = |year| bodies.iter().find_map(|body| body.strip_suffix(year)).unwrap();
    assert_ne!(title_with("&year=0"), title_with("&year=-3"));
}

#[test]
fn an_edit_that_is_lost_behind_a_redirect_is_convicted() {
    let site = Site::serve(|call| match (call.method.as_str(), call.path.as_str()) {
        ("POST", _) => Reply::redirect("/"),
        (_, "/") => Reply::html("<h1>Dune</h1><p>Signed copy</p><a href=/books/1/edit>Edit</a>"),
        _ => Reply::html(
            "<h1>Edit book</h1><form method=post><textarea aria-label=Notes name=notes>Signed copy</textarea>
            <button>Save</button></form>",
        ),
    });
    assert_eq!(Workspace::new().walk(&[&site.url, "--writes", "any"]).findings(), ["fail round-trip"]);
}

#[test]
fn getting_back_into_a_lax_wizard_fills_in_its_earlier_step_again() {
    let site = Site::serve(|call| match call.path.as_str() {
        "/" => Reply::html(
            r#"<form onsubmit="event.preventDefault(); this.hidden = true; ways.hidden = false">
              <input aria-label=City id=city><input aria-label=Phone><button>Continue</button></form>
            <div id=ways hidden><button onclick="location = '/post?city=' + city.value">By post</button>
              <button onclick="location = '/courier?city=' + city.value">By courier</button></div>"#,
        ),
        _ => Reply::html("Done"),
    });
    Workspace::new().walk(&[&site.url]);
    for way in ["GET /post?city=", "GET /courier?city="] {
        assert!(site.lines().iter().any(|it| it.starts_with(way) && it.contains("zq")), "{:#?}", site.lines());
    }
}

#[test]
fn a_plain_saved_after_the_session_has_expired_is_convicted() {
    let site = Site::serve(|call| match (call.method.as_str(), call.header("cookie").contains("open-sesame-1")) {
        ("PUT", false) => Reply::json("{}").status(401),
        ("PUT", true) => Reply::json("{}"),
        _ => Reply::html(
            r#"<form onsubmit="event.preventDefault(); fetch('/me', {method: 'PUT'}).then(() => note.innerText = 'Profile saved.')">
            <input aria-label=City><button>Save</button></form><p role=status id=note></p>"#,
        ),
    });
    let state = serde_json::json!({ "cookies": [{ "name": "session", "value": "open-sesame-1", "domain": "127.0.0.1", "path": "/" }] });
    let workspace = Workspace::new().with_file("state.json", state.to_string());
    let workspace = workspace.with_file("c.yaml", "auth_context: {as: {storage_state: state.json}}");
    let run = workspace.walk(&["c.yaml", "--url", &site.url, "--heuristic", "staleness", "--writes", "any"]);
    assert_eq!(run.findings(), ["fail api-ui"]);
}

#[test]
fn a_double_click_on_a_plain_form_reaches_the_server() {
    let site =
        Site::serve(
            |call| if call.method == "POST" { Reply::html("Saved").after_ms(300) } else { Reply::html(NEW_BOOK) },
        );
    let run = Workspace::new().explore(&[&site.url, "--heuristic", "repeat", "--max-steps", "3"]);
    let step = run.steps("action").iter().position(|it| it.contains("double-click")).unwrap();
    let observed = &run.steps("observed")[step];
    assert_has(observed, "POST /books → 200");
    assert!(!observed.contains("blocked by the bounds"), "{observed}");
}
