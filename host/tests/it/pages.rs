//! Pages that are hard to wait for, read or operate, in real Chromium.

use crate::support::{Reply, Run, Site, Workspace, assert_has};

fn explore(site: &Site) -> Run {
    Workspace::new().explore(&[&site.url, "--policy", "strict", "--max-steps", "20"])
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
fn logged_errors_server_errors_and_broken_links_are_convicted() {
    let site = Site::serve(|call| match call.path.as_str() {
        "/" => Reply::html(
            r#"<a href=/gone>Guide</a> <button onclick="null.x">Chart</button> <button onclick="fetch('/report')">Report</button> <img src=/logo.png>"#,
        ),
        "/report" => Reply::json("{}").status(500),
        _ => Reply::html("Not found").status(404),
    });
    let run = Workspace::new().explore(&[&site.url]);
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
        r#"<button onclick="confirm('Sure?') && hit('confirmed')">Ask</button> <a href=/hit/left>Leave</a>
        <script>alert('Welcome'); onbeforeunload = (event) => event.preventDefault();</script>"#,
        &["confirmed", "left"],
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
    );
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
            r#"<button onclick="open('/popup')">Window</button> <a href=/file>File</a> <a href=/tab target=_blank>Tab</a>
            <button onclick="this.className = 'busy'; for (;;);">Spin</button> <footer><a href=/last>Last</a></footer>"#,
        ),
        "/file" => Reply::json("{}").header("content-disposition", "attachment"),
        _ => Reply::html("<h1>Page</h1>"),
    });
    let run = explore(&site);
    assert_eq!((run.stop().0, run.steps("key").len()), ("exhausted", 5), "{}", run.stderr);
    site.assert_got("GET /last");
}

#[test]
fn a_time_limit_ends_the_run_with_a_whole_log() {
    let site =
        Site::serve(|call| Reply::html("<a href=/slow>Slow</a>").after_ms(if call.path == "/slow" { 9000 } else { 0 }));
    let run = Workspace::new().explore(&[&site.url, "--time-limit", "4s"]);
    assert_eq!((run.stop().0, &run.log["steps"]), ("time-limit", &serde_json::json!([])));
}
