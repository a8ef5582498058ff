//! What saves a run time: waits that are skipped, and short ways back.

use crate::support::{Reply, Site, Workspace, assert_has};

/// The values of one query parameter in the requests to `/seen`.
fn reported(site: &Site, name: &str) -> Vec<String> {
    let prefix = format!("GET /seen?{name}=");
    site.lines().iter().filter_map(|line| Some(line.strip_prefix(&prefix)?.to_string())).collect()
}

/// A page whose button runs `work`. That may call `wait`, which reports whether a timer has fired before its time.
fn page_with_a_timer(work: &str) -> String {
    format!(
        "<button onclick=work()>Show totals</button><p id=out></p><script>
        const wait = (then) => {{
          const since = performance.now();
          setTimeout(() => fetch('/seen?early=' + (performance.now() - since < 595)).then(then), 600);
        }};
        const work = async () => {{ {work} }}</script>"
    )
}

#[test]
fn timers_and_animations_end_in_their_own_order_when_their_time_is_skipped() {
    let site = Site::page(
        "<button onclick=work()>Show totals</button><p id=out>Totals</p><script>
        const order = [], note = (name) => () => order.push(name);
        function work() {
          const cancelled = setTimeout(note('x'), 300);
          setTimeout(() => fetch('/seen?order=' + order.join('')), 600);
          out.animate({opacity: [0, 1]}, 400).onfinish = note('c');
          setTimeout(() => { note('a')(); clearTimeout(cancelled); setTimeout(note('b'), 100) }, 100);
        }</script>",
    );
    Workspace::new().walk(&[&site.url, "--max-steps", "1"]);
    assert_eq!(reported(&site, "order"), ["abc"]);
}

#[test]
fn a_timer_fires_early_in_a_step_and_on_time_in_its_replay() {
    let site = Site::page(page_with_a_timer("wait(() => { throw new TypeError('no totals') })"));
    let run = Workspace::new().walk(&[&site.url, "--max-steps", "1"]);
    assert_eq!(run.findings(), ["fail console-error"]);
    let early = reported(&site, "early");
    assert!(early.len() > 1 && early[0] == "true" && early[1..].iter().all(|it| it == "false"), "{early:?}");
}

#[test]
fn a_timer_keeps_its_time_after_a_write_and_not_after_a_query() {
    for (body, is_early) in [("mutation { recount }", "false"), ("query { totals }", "true")] {
        let call = format!(
            "fetch('/graphql', {{method: 'POST', headers: {{'content-type': 'application/json'}},
             body: JSON.stringify({{query: '{body}'}})}})"
        );
        let html = page_with_a_timer(&format!("await {call}; wait(() => out.append('12'))"));
        let site = Site::serve(move |call| if call.method == "POST" { Reply::json("{}") } else { Reply::html(&html) });
        Workspace::new().walk(&[&site.url, "--writes", "any", "--max-steps", "1"]);
        assert_eq!(reported(&site, "early"), [is_early], "{body}");
    }
}

#[test]
fn a_poll_gives_its_server_real_time() {
    let began = std::sync::OnceLock::new();
    let site = Site::serve(move |call| match call.line().as_str() {
        "GET /job" => Reply::json(began.get_or_init(std::time::Instant::now).elapsed().as_millis() > 700),
        _ => Reply::html(
            "<button onclick=poll()>Show totals</button><script>async function poll() {
              if (await (await fetch('/job')).json()) fetch('/seen?job=done');
              else setTimeout(poll, 500);
            }</script>",
        ),
    });
    Workspace::new().walk(&[&site.url, "--max-steps", "1"]);
    assert_eq!(reported(&site, "job"), ["done"]);
}

#[test]
fn a_timeout_does_not_overtake_the_answer_that_it_guards() {
    let site = Site::serve(|call| match call.line().as_str() {
        "GET /totals" => Reply::json("{}").after_ms(60),
        _ => Reply::html(
            "<button onclick=work()>Show totals</button><script>async function work() {
              const timeout = setTimeout(() => fetch('/seen?first=timeout'), 600);
              await fetch('/totals');
              clearTimeout(timeout);
              fetch('/seen?first=answer');
            }</script>",
        ),
    });
    Workspace::new().walk(&[&site.url, "--max-steps", "1"]);
    assert_eq!(reported(&site, "first"), ["answer"]);
}

#[test]
fn an_entry_that_only_the_browser_had_is_put_back_for_its_other_probes() {
    let site = Site::page(
        "<form id=form><label>Plant <input id=plant></label><button>Add</button></form><ul id=list></ul><script>
        const plants = () => JSON.parse(localStorage.plants ?? '[]');
        const keep = (all) => { localStorage.plants = JSON.stringify(all); draw() };
        const drop = (verb, at) => { fetch('/seen?verb=' + verb, {mode: 'no-cors'}); keep(plants().toSpliced(at, 1)) };
        const draw = () => list.innerHTML = plants().map((it, at) =>
          `<li>${it} <button onclick=\"drop('sell', ${at})\">Sell</button><button onclick=\"drop('gift', ${at})\">Gift</button>`).join('');
        form.onsubmit = (event) => { event.preventDefault(); keep([...plants(), plant.value]); plant.value = '' };
        draw()</script>",
    );
    let run = Workspace::new().walk(&[&site.url, "--writes", "any"]);
    let mut verbs = reported(&site, "verb");
    verbs.sort();
    assert_eq!(verbs, ["gift", "sell"]);
    let log = run.log["steps"].to_string();
    assert_has(&log, "put back what the browser had stored");
    assert!(!log.contains("set its data up again"), "{log}");
}

#[test]
fn a_dialog_in_the_way_is_closed_and_the_page_is_not_loaded_again() {
    let site = Site::page(
        "<button onclick=one.showModal()>Show terms</button><button onclick=two.showModal()>Show prices</button>
        <dialog id=one>Terms <button onclick=one.close()>Close</button></dialog>
        <dialog id=two>Prices <button onclick=two.close()>Close</button></dialog>",
    );
    let run = Workspace::new().walk(&[&site.url, "--max-steps", "3"]);
    let actions = run.steps("action").concat();
    ["Show terms", "Show prices"].iter().for_each(|it| assert_has(&actions, it));
    assert_eq!(site.lines().iter().filter(|it| *it == "GET /").count(), 1, "{actions}");
}

#[test]
fn a_suspicion_that_can_only_be_an_anomaly_is_replayed_with_early_timers() {
    let site = Site::page(page_with_a_timer("wait(() => console.error('no totals'))"));
    let run = Workspace::new().walk(&[&site.url, "--max-steps", "1"]);
    assert_eq!(run.findings(), ["anomaly console-error"]);
    assert_eq!(reported(&site, "early"), ["true", "true"]);
}

#[test]
fn neither_a_poll_nor_a_long_animation_is_a_reason_to_wait_for_a_cover_to_go() {
    let site = Site::page(
        "<button onmouseover='mask.hidden = false; mask.animate({color: [`red`, `blue`]}, 30000); poll()'>Show totals</button>
        <div id=mask hidden style='position:fixed;inset:0'></div><script>
        let round = 0;
        const poll = () => setTimeout(() => { fetch('/seen?round=' + ++round); poll() }, 700)</script>",
    );
    Workspace::new().walk(&[&site.url, "--max-steps", "1"]);
    let rounds = reported(&site, "round");
    assert!(rounds.contains(&"1".into()) && !rounds.contains(&"6".into()), "{rounds:?}");
}

#[test]
fn the_form_of_a_stored_record_counts_as_seen_once_a_step_has_opened_it() {
    let row = |id| format!("<tr><td>Plant {id}<td><a href=/plants/{id}/edit>Edit</a>");
    let list = format!("<h1>Plants</h1><table>{}</table>", [1, 2, 3].map(row).concat());
    let site = Site::serve(move |call| match call.path.as_str() {
        "/" => Reply::html(&list),
        _ => Reply::html("<h1>Plant 3</h1><button onclick=this.after('Thirsty')>Show notes</button>"),
    });
    let run = Workspace::new().explore(&[&site.url, "--tour", "records"]);
    let actions = run.steps("action").join("\n");
    ["open the form that edits an entry", "Show notes"].iter().for_each(|it| assert_has(&actions, it));
    assert!(!actions.contains("/plants/3/edit"), "{actions}");
}

/// The pages in the order in which they were first opened.
fn pages_opened(site: &Site) -> Vec<String> {
    let mut lines = site.lines();
    let mut seen = std::collections::HashSet::new();
    lines.retain(|it| seen.insert(it.clone()));
    lines
}

#[test]
fn the_lists_in_a_menu_of_settings_come_after_the_others() {
    let site = Site::serve(|call| {
        Reply::html(match call.path.as_str() {
            "/" => {
                "<nav><button aria-expanded=false onclick='menu.hidden = false'>Settings</button>
                <p id=menu hidden><a href=/groups>Groups</a></p></nav>
                <main><a href=/garden/plants>Plants</a> <a href=/garden/beds>Beds</a></main>"
            }
            _ => "<h1>Nothing yet</h1>",
        })
    });
    Workspace::new().explore(&[&site.url, "--tour", "records"]);
    assert_eq!(pages_opened(&site).last().unwrap(), "GET /groups");
}

#[test]
fn a_page_that_asks_which_kind_to_add_leads_on_to_a_form() {
    let site = Site::serve(|call| {
        Reply::html(match call.path.as_str() {
            "/" => "<h1>Garden</h1><a href=/add>Add a plant</a>",
            "/add" => {
                "<nav><a href=/beds>Beds</a></nav><main><h1>Add a plant</h1><a href=/add/bed/7/fern>Fern</a></main>"
            }
            _ => "<h1>Nothing yet</h1>",
        })
    });
    let run = Workspace::new().explore(&[&site.url, "--max-steps", "2"]);
    assert_eq!(run.steps("action"), ["open \"Add a plant\"", "open \"Fern\""]);
}

#[test]
fn a_link_to_a_form_in_a_closed_menu_is_opened_by_its_address() {
    let site = Site::page(
        "<style>li ul { display: none; margin-top: 200px } li:hover ul { display: block }</style>
        <nav><ul><li><span>More</span><ul><li><a href=/plants/new>New plant</a></ul></ul></nav>
        <div style='position:fixed;inset:100px 0 0'></div>",
    );
    Workspace::new().walk(&[&site.url]);
    site.assert_got("GET /plants/new");
}
