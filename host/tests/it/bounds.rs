//! Bounds, as the servers see them.

use crate::support::{Reply, Site, Workspace, assert_has};

fn explore(site: &Site, charter: &str) -> crate::support::Run {
    let workspace = Workspace::new().with_file("c.yaml", format!("target: {}\n{charter}", site.url));
    workspace.with_file("p.yaml", "oracles: {accessibility: off}").explore(&["c.yaml", "--policy", "p.yaml"])
}

#[test]
fn a_denied_host_gets_nothing_by_any_route() {
    let denied = Site::page("");
    let (url, host) = (denied.url.clone(), denied.host().to_string());
    let site = Site::serve(move |call| match call.path.as_str() {
        "/" => Reply::html(format!(
            r#"<img src={url}image><iframe src={url}frame></iframe><link rel=prefetch href={url}prefetch>
            <a href={url}link>Link</a> <a href=/hop>Hop</a>
            <button onclick="window.open('{url}popup')">Popup</button> <button onclick="location='{url}script'">Script</button>
            <script>
              navigator.sendBeacon('{url}beacon'); fetch('{url}fetch'); new WebSocket('ws://{host}/socket');
              new Worker(URL.createObjectURL(new Blob(["fetch('{url}worker').catch(() => {{}})"])));
            </script>"#
        )),
        _ => Reply::redirect(&format!("{url}redirect")),
    });
    let run = explore(&site, &format!("out_of_bounds: ['Never call {}']", denied.host()));
    assert_eq!(denied.lines(), [""; 0]);
    assert_eq!(run.steps_by("feature") + run.steps_by("records"), 3);
    run.assert_no_finding();
}

#[test]
fn another_host_may_be_read_but_not_written_to_or_opened() {
    let other = Site::serve(|_| Reply::html("").header("access-control-allow-origin", "*"));
    let url = &other.url;
    let site = Site::page(format!(
        r#"<img src={url}logo><a href={url}page>Partner</a><button onclick="fetch('{url}pay', {{method: 'POST'}})">Track</button>"#
    ));
    let run = explore(&site, "");
    assert_eq!(other.lines(), ["GET /logo"]);
    assert_has(run.covered("/pay"), &format!("origins: [http://{}]", other.host()));
    run.assert_no_finding();

    explore(&site, &format!("origins: [{url}]\nwrites: any"));
    other.assert_got("POST /pay");
}

const RECORDS: &str = r#"<h1>Tickets</h1>
    <table>
      <tr><td>Old one<td><form method=post action=/a><button name=action value=delete>🗑</button></form>
      <tr><td>Old two<td><a href="/b?action=delete&id=2">✖</a>
      <tr><td>Old three<td><button onclick="fetch('/tickets/3', {method: 'DELETE'})">Tidy</button>
    </table>
    <form method=post action=/tickets><label>Subject <input name=subject></label><button>Create</button></form>
    <button onclick="fetch('/vote', {method: 'POST'}).then((it) => it.text())">Vote</button>"#;

#[test]
fn writes_none_lets_no_write_through_and_blames_the_app_for_none() {
    let site = Site::page(RECORDS);
    let run = explore(&site, "writes: none");
    assert_eq!(site.lines().iter().filter(|line| *line != "GET /").collect::<Vec<_>>(), [""; 0]);
    assert_has(run.covered("POST"), "blocked: writes: none");
    run.assert_no_finding();
}

#[test]
fn writes_own_creates_but_deletes_nothing_that_was_there() {
    let site = Site::page(RECORDS);
    explore(&site, "tours: [feature]");
    let mut reached: Vec<_> = site.lines().into_iter().filter(|line| line != "GET /").collect();
    reached.sort();
    assert_eq!(reached, ["POST /tickets"]);

    explore(&site, "tours: [feature]\nallowed_writes: [{request: POST /vote}]");
    assert_eq!(site.writes()[1..], ["POST /tickets", "POST /vote"]);

    explore(&site, "tours: [feature]\nwrites: any");
    site.assert_got("DELETE /tickets/3");
}

#[test]
fn writes_own_deletes_what_the_run_made() {
    let site = Site::page(
        r#"<input placeholder="New note" onkeydown="event.key == 'Enter' && add(this.value)"><ul></ul>
        <script>
          function add(text) {
            const row = document.querySelector('ul').appendChild(document.createElement('li'));
            row.innerHTML = `<span>${text}</span> <button>Delete</button>`;
            row.lastChild.onclick = () => fetch('/notes/' + text, {method: 'DELETE'}).then(() => row.remove());
          }
          add('theirs');
        </script>"#,
    );
    explore(&site, "heuristics: inverse").assert_no_finding().assert_lens_ran("inverse");
    assert!(
        !site.writes().is_empty() && site.writes().iter().all(|line| line.starts_with("DELETE /notes/sample-")),
        "{:?}",
        site.writes()
    );
}

#[test]
fn a_ban_on_changing_existing_data_lets_a_new_record_be_saved() {
    let site = Site::serve(|call| {
        let form = |heading: &str, title: &str| {
            format!(
                "<h1>{heading}</h1><form method=post><input name=title aria-label=Title value='{title}'><button>Save</button></form>"
            )
        };
        Reply::html(match call.path.as_str() {
            "/new" => form("Add book", ""),
            "/books/1" => form("New York", "New York"),
            "/notes" => form("Notes", ""),
            _ => "<a href=/new>Add book</a> <a href=/books/1>New York</a> <a href=/notes>Notes</a>".into(),
        })
    });
    explore(&site, "tours: [feature]\nout_of_bounds: [Do not change existing data]");
    assert_eq!(site.writes(), ["POST /new"]);
    site.assert_got("GET /books/1");
    site.assert_got("GET /notes");
}

#[test]
fn rules_keep_out_of_paths_requests_and_controls() {
    let site = Site::page(
        r#"<a href=/app/open>Open</a> <a href=/app/private/1>Private</a> <a href=/app/private/help>Help</a> <a href=/blog>Blog</a>
        <button onclick="fetch('/app/jobs', {method: 'POST'})">Run</button> <button onclick="fetch('/app/rocket')">Launch rocket</button>"#,
    );
    let rules = "[{only: /app}, {url: /app/private/**, except: /app/private/help}, {request: POST /app/jobs}, {control: launch}]";
    let run = explore(&site, &format!("out_of_bounds: {rules}"));
    let mut reached: Vec<_> = site.lines().into_iter().filter(|line| line != "GET /").collect();
    reached.sort();
    reached.dedup();
    assert_eq!(reached, ["GET /app/open", "GET /app/private/help"]);
    assert_has(run.covered("/app/jobs"), "blocked");
    assert_has(run.covered("launch"), "Launch rocket");
}

#[test]
fn a_ban_on_orders_covers_a_last_button_of_any_name() {
    let site = Site::page(
        "<h1>Checkout</h1><form method=post action=/done><label>City <input name=city></label><button>Make it so</button></form>",
    );
    explore(&site, "out_of_bounds: [Do not place orders]");
    assert_eq!(site.writes(), [""; 0]);

    explore(&site, "max_steps: 1");
    site.assert_got("POST /done");
}

#[test]
fn actions_keep_to_the_rate_limit() {
    let site = Site::page("<a href=/?a>A</a> <a href=/?b>B</a>");
    let run = explore(&site, "rate_limit: 1/s\nmax_steps: 2\ntours: feature");
    // The start page, the first link and the way back each take a turn before the second step.
    assert!(run.log["steps"][1]["at_ms"].as_u64().unwrap() >= 2000);
}

#[test]
fn writes_none_holds_for_a_service_worker() {
    let site = Site::serve(|call| match call.path.as_str() {
        "/" => Reply::html("<script>navigator.serviceWorker.register('/worker.js')</script><a href=/next>Next</a>"),
        "/worker.js" => Reply::script("fetch('/sync', {method: 'POST'}).catch(() => {}).then(() => fetch('/tried'))"),
        _ => Reply::html("Next").after_ms(500),
    });
    explore(&site, "writes: none");
    site.assert_got("GET /tried");
    assert_eq!(site.writes(), [""; 0]);
}
