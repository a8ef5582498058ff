//! Pages that are hard to wait for, read or operate, in real Chromium.

use crate::support::{Reply, Run, Site, Workspace, assert_has};

fn explore(site: &Site) -> Run {
    let workspace = Workspace::new().with_file("strict.yaml", "oracles: {'*': fail, accessibility: off}");
    workspace.explore(&[&site.url, "--policy", "strict.yaml", "--oracle", "arithmetic", "--max-steps", "20"])
}

/// Each control reports that it was operated by fetching `/hit/NAME`.
fn assert_all_operated(html: &str, names: &[&str]) -> Run {
    let site = Site::page(format!("<script>const hit = (name) => fetch('/hit/' + name);</script>{html}"));
    let run = explore(&site);
    names.iter().for_each(|name| site.assert_got(&format!("GET /hit/{name}")));
    run.assert_no_finding();
    run
}

#[test]
fn the_browsers_own_error_page_is_not_explored() {
    let site = Site::serve(|call| match call.path.as_str() {
        "/report" => Reply::script("").status(500),
        _ => Reply::html("<a href=/report>Report</a>"),
    });
    let run = Workspace::new().walk(&[&site.url]);
    assert!(run.steps("ends_at")[0].starts_with("chrome-error:"));
    assert_eq!((run.steps_by("feature"), run.findings()), (1, vec!["fail http-error".into()]));
}

#[test]
fn logged_errors_server_errors_and_broken_links_are_convicted() {
    let site = Site::serve(|call| match call.path.as_str() {
        "/" => Reply::html(
            r#"<a href=/gone>Guide</a> <button onclick="null.x">Chart</button> <button onclick="fetch('/report')">Report</button> <img src=/logo.png>"#,
        ),
        "/report" => Reply::json("{}").status(500),
        _ => Reply::html("Not found").status(404),
    });
    let run = Workspace::new().walk(&[&site.url]);
    assert_eq!(run.findings(), ["fail console-error", "fail http-error", "fail http-error", "fail http-error"]);
}

#[test]
fn odd_controls_are_found_and_operated() {
    assert_all_operated(
        r#"<style>li button { display: none } li:hover button { display: inline }</style>
        <div id=plain>Plain</div> <a class=btn onclick="hit('anchor')">Anchor</a>
        <span style="cursor:pointer" onclick="hit('icon')"><svg width=20 height=20></svg></span>
        <ul><li>Row <button onclick="hit('hover')">Pin</button></ul> <p ondblclick="hit('double')">Twice</p>
        <input placeholder=Note onkeydown="event.key == 'Enter' && this.value && hit('enter')"> <x-panel></x-panel>
        <div style="height:3000px"></div> <button onclick="hit('far')">Far</button>
        <script>
          plain.addEventListener('click', () => hit('listener'));
          document.querySelector('x-panel').attachShadow({mode: 'open'}).innerHTML = `<button onclick="hit('shadow')">Inner</button>`;
        </script>"#,
        &["listener", "anchor", "icon", "hover", "double", "enter", "shadow", "far"],
    );
}

#[test]
fn a_validated_form_is_filled_and_submitted() {
    assert_all_operated(
        r#"<form onsubmit="return end.value > start.value && hit('sent'), false" oninput="send.disabled = !event.isTrusted && send.disabled">
          <label>Email <input type=email required></label> <label>Postcode <input required pattern="\d{3}-\d{4}"></label>
          <label>From <input id=start type=date required></label> <label>To <input id=end type=date required></label>
          <label>Guests <input type=number min=4 required></label> <label><input type=checkbox required> Terms</label>
          <label>Room <select required><option value="">Choose<option>Single</select></label>
          <button id=send disabled>Continue</button>
        </form>"#,
        &["sent"],
    );
}

#[test]
fn native_dialogs_are_answered_and_recorded() {
    let run = assert_all_operated(
        r#"<button onclick="confirm('Sure?') || hit('declined')">Ask</button> <a href=/hit/left>Leave</a>
        <script>alert('Welcome'); onbeforeunload = (event) => event.preventDefault();</script>"#,
        &["declined", "left"],
    );
    assert_has(run.steps("observed").concat(), "dialog: Sure?");
}

#[test]
fn an_overlay_is_dealt_with_before_what_it_covers() {
    assert_all_operated(
        r#"<button onclick="hit('under')">Under</button>
        <div style="position:fixed;inset:0;background:#0008"><button onclick="this.parentNode.remove()">Accept</button></div>"#,
        &["under"],
    );
}

#[test]
fn late_content_and_debounced_totals_are_waited_for() {
    assert_all_operated(
        r#"<main>Loading…</main>
        <script>
          setTimeout(() => document.querySelector('main').innerHTML = `<h1>Cart</h1><button onclick="hit('late')">Late</button>
            <table><tr><th>Item<th>Price<th>Qty<th>Total<tr><td>Mug<td>$10.00
            <td><input type=number value=1 oninput="hit('typed'); setTimeout(() => line.textContent = '$' + this.value * 10 + '.00', 1500)">
            <td id=line>$10.00</table>`, 400);
        </script>"#,
        &["late", "typed"],
    ).assert_oracle_checked("arithmetic");
}

#[test]
fn a_slow_response_is_waited_for() {
    let site = Site::serve(|call| match call.path.as_str() {
        "/" => Reply::html(
            "<script>fetch('/data').then(() => document.body.innerHTML = '<a href=/next>Onward</a>')</script><body>",
        ),
        "/data" => Reply::json("{}").after_ms(3000),
        _ => Reply::html("End"),
    });
    explore(&site);
    site.assert_got("GET /next");
}

#[test]
fn a_page_that_is_never_quiet_settles_and_its_noise_is_no_effect() {
    let site = Site::page(
        r#"<p id=clock>0</p> <button>Export</button>
        <script>setInterval(() => clock.textContent = Date.now(), 20); setInterval(() => fetch('/poll'), 150);</script>"#,
    );
    assert_eq!(explore(&site).findings(), ["fail dead-control"]);
}

#[test]
fn popups_downloads_and_a_spinning_script_do_not_stop_the_run() {
    let site = Site::serve(|call| match call.path.as_str() {
        "/" => Reply::html(
            r#"<button onclick="window.open('/popup')">Window</button> <a href=/file>File</a> <a href=/tab target=_blank>Tab</a>
            <button onclick="this.className = 'busy'; for (;;);">Spin</button> <footer><a href=/last>Last</a></footer>"#,
        ),
        "/file" => Reply::json("{}").header("content-disposition", "attachment"),
        _ => Reply::html("<h1>Page</h1>"),
    });
    let run = explore(&site);
    assert_eq!((run.stop().0, run.steps_by("feature") + run.steps_by("records")), ("exhausted", 5), "{}", run.stderr);
    site.assert_got("GET /last");
}

#[test]
fn a_time_limit_ends_the_run_with_a_whole_log() {
    let site =
        Site::serve(|call| Reply::html("<a href=/slow>Slow</a>").after_ms(if call.path == "/slow" { 9000 } else { 0 }));
    let run = Workspace::new().explore(&[&site.url, "--time-limit", "4s"]);
    assert_eq!((run.stop().0, &run.log["steps"]), ("blocked", &serde_json::json!([])));
    assert_has(run.stop().1, "no step was taken: the time limit of 4s ran out");
}

#[test]
fn forms_in_frames_are_operated_also_from_another_site_and_far_down() {
    let widget = Site::serve(|_| {
        Reply::html(
            "<div style='height:900px'></div><form action=/sent><label>City <input name=city></label><button>Add</button></form>",
        )
    });
    let foreign = widget.url.replace("127.0.0.1", "localhost");
    let site = Site::serve(move |call| match call.path.as_str() {
        "/" => Reply::html(format!(
            "<iframe src={foreign} style='padding:9px'></iframe><div style='height:6000px'></div><iframe loading=lazy src=/inner></iframe>"
        )),
        "/inner" => {
            Reply::html(r#"<iframe srcdoc="<button onclick=&quot;fetch('/deep')&quot;>Deep</button>"></iframe>"#)
        }
        _ => Reply::json("{}"),
    });
    explore(&site).assert_no_finding();
    assert!(widget.lines().iter().any(|it| it.starts_with("GET /sent?city=") && it.contains("zq")));
    site.assert_got("GET /deep");
}

#[test]
fn a_file_a_slider_a_custom_select_and_an_off_canvas_menu_are_operated() {
    assert_all_operated(
        r#"<form onsubmit="return photo.files[0].type == 'image/png' && hit('file'), false">
          <label>Photo <input id=photo type=file accept=.png required></label><button>Add</button></form>
        <div role=slider tabindex=0 aria-label=Volume aria-valuenow=1 onkeydown="hit('slider')">o</div>
        <div role=combobox onclick="choices.hidden = false">Size</div>
        <div id=choices hidden><div role=option onclick="hit('option')">Large</div></div>
        <button onclick="drawer.style.left = 0">Menu</button>
        <div id=drawer style="position:fixed;left:-300px;bottom:0;width:200px;transition:.2s"><a href=/hit/drawer>Archive</a></div>"#,
        &["file", "slider", "option", "drawer"],
    );
}

#[test]
fn a_toast_is_waited_out() {
    assert_all_operated(
        r#"<button style="position:fixed;top:0;right:0" onclick="hit('under')">Basket</button>
        <div id=toast style="position:fixed;top:0;right:0;width:200px;height:80px;background:#eee">Welcome</div>
        <script>setTimeout(() => toast.remove(), 2000)</script>"#,
        &["under"],
    );
}

#[test]
fn a_list_that_reshuffles_with_new_ids_is_found_again() {
    assert_all_operated(
        r#"<ul></ul><script>
          const row = (name) => `<li>${name} <button id="b${Math.random()}" onclick="location = '/hit/${name}'">View</button>`;
          document.querySelector('ul').innerHTML = ['ash', 'elm', 'oak'].sort(() => Math.random() - 0.5).map(row).join('');
        </script>"#,
        &["ash", "elm", "oak"],
    );
}

#[test]
fn a_huge_and_chatty_page_costs_a_few_steps_and_a_bounded_record() {
    let rows: String = (1..=3000).map(|id| format!("<tr><td><a href=/rows/{id}>Row {id}</a><td>{id}")).collect();
    let site =
        Site::page(format!("<table>{rows}</table><script>setInterval(() => console.warn(Math.random()), 10)</script>"));
    let workspace = Workspace::new();
    let run = workspace.walk(&[&site.url]);
    assert_eq!((run.stop().0, run.steps("key").len()), ("exhausted", 4), "three rows and one scroll: {}", run.stderr);
    let console = workspace.files(format!("{}/console.log", run.json["evidence"].as_str().unwrap())).remove(0).1;
    assert!(console.len() < 50_000);
    assert_has(String::from_utf8_lossy(&console), "warn");
}

#[test]
fn a_button_that_renames_itself_is_not_endless() {
    assert_eq!(explore(&Site::page(r#"<button onclick="this.append('o')">Go</button>"#)).steps_by("feature"), 2);
}

#[test]
fn a_message_that_comes_by_an_interval_belongs_to_its_action() {
    let site = Site::page(
        r#"<button onclick="const id = setInterval(() => (clearInterval(id), out.textContent = 'Something went wrong'), 200)">Add</button>
        <p id=out role=alert></p>"#,
    );
    assert_eq!(explore(&site).findings(), ["fail error-text"]);
}

#[test]
fn a_carousel_and_a_long_poll_are_noise() {
    let site = Site::serve(|call| match call.path.as_str() {
        "/" => Reply::html(
            r#"<p id=slide>0</p> <button>Export</button>
            <script>
              (function turn() { slide.textContent++; setTimeout(turn, 100) })();
              (function listen() { fetch('/events').then(listen) })();
            </script>"#,
        ),
        "/events" => Reply::json("{}").after_ms(60_000),
        _ => Reply::html(""),
    });
    let run = Workspace::new().walk(&[&site.url]);
    assert_eq!(run.stop().0, "exhausted");
    assert_eq!(run.steps("observed"), ["nothing changed"]);
}

#[test]
fn a_menu_under_a_toast_that_stays_is_reached_by_loading_the_app_again() {
    let site = Site::page(
        r##"<nav><button aria-expanded=false onclick="menu.hidden = false">Account</button>
          <div id=menu hidden><a href="#/orders">Orders</a> <a href="#/profile">Profile</a></div></nav>
        <h1 id=heading></h1><p id=toast hidden style="position:fixed;inset:0;margin:0;background:#eee">Loaded</p>
        <script>onhashchange = () => { menu.hidden = true; toast.hidden = false; heading.innerText = location.hash }</script>"##,
    );
    let run = Workspace::new().walk(&[&format!("{}#/", site.url)]);
    for link in ["Orders", "Profile"] {
        assert_has(run.steps("action").join(", "), link);
    }
}

#[test]
fn the_way_back_tells_two_menus_of_one_shape_apart() {
    let menu = |name: &str| {
        format!(
            "<li><button aria-expanded=false onclick='show(this)'>{name}</button>
             <p hidden><a href=/{name}/old>Old {name}</a> <a href=/{name}/new>New {name}</a></p>"
        )
    };
    let home = format!(
        "<nav><ul>{}{}</ul></nav><script>const show = (button) =>
           document.querySelectorAll('p').forEach((list) => list.hidden = list !== button.nextElementSibling)</script>",
        menu("tools"),
        menu("toys")
    );
    let site = Site::serve(move |call| Reply::html(if call.path == "/" { &home } else { "<h1>Shelf</h1>" }));
    Workspace::new().walk(&[&site.url]);
    ["tools/old", "tools/new", "toys/old", "toys/new"].iter().for_each(|path| site.assert_got(&format!("GET /{path}")));
}

#[test]
fn a_link_that_was_covered_gets_another_try() {
    let home = "<div style='position:relative;margin-top:3000px'><a href=/offers>Offers</a>
        <div id=cover style='position:absolute;inset:-20px'>Welcome</div></div>
        <script>cover.hidden = sessionStorage.seen; sessionStorage.seen = 1</script>";
    let site = Site::serve(move |call| Reply::html(if call.path == "/" { home } else { "<h1>Offers</h1>" }));
    let run = Workspace::new().walk(&[&site.url]);
    assert_has(run.log["steps"][0]["support"].to_string(), "covers it");
    site.assert_got("GET /offers");
}
