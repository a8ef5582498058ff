//! Effects that come late: over a socket or a stream, after a debounce, or after a development server's reload.

use crate::support::{Reply, Site, Workspace, assert_has};
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{sleep, spawn};
use std::time::Duration;

/// A server that has each connection to itself. Returns its host.
fn serve(talk: impl Fn(TcpStream) -> Option<()> + Send + Sync + 'static) -> String {
    let (listener, talk) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(talk));
    let host = listener.local_addr().unwrap().to_string();
    spawn(move || {
        for (stream, talk) in listener.incoming().flatten().zip(std::iter::repeat(talk)) {
            spawn(move || talk(stream));
        }
    });
    host
}

#[test]
fn a_sockets_answer_is_waited_for_past_a_receipt_and_among_heartbeats_and_pushes() {
    let host = serve(|stream| {
        let mut socket = tungstenite::accept(stream).ok()?;
        loop {
            let asked = socket.read().ok()?.into_text().ok()?;
            let answers: &[&str] =
                if asked == "reports" { &["received", "price 2", "<a href=/yearly>Yearly</a>"] } else { &["price 1"] };
            for (index, answer) in answers.iter().enumerate() {
                sleep(Duration::from_millis(350) * u32::from(index > 0));
                socket.send((*answer).into()).ok()?;
            }
        }
    });
    let site = Site::page(format!(
        "<p id=price></p><p id=view><button onclick=\"socket.send('reports')\">Show reports</button></p><a href=/about>About</a>
        <script>const socket = new WebSocket('ws://{host}/');
        socket.onopen = () => setInterval(() => socket.send('still here'), 100);
        socket.onmessage = ({{data}}) => data.startsWith('<') ? view.innerHTML = data : price.textContent = data</script>"
    ));
    let run = Workspace::new()
        .with_file("c.yaml", format!("target: {}\norigins: [http://{host}]", site.url))
        .walk(&["c.yaml", "--writes", "any"]);
    run.assert_no_finding();
    site.assert_got("GET /yearly");
    assert!(!run.steps("observed").concat().contains("still busy"), "{:?}", run.steps("observed"));
}

#[test]
fn a_stream_is_read_to_its_end_and_one_that_has_none_holds_nothing_up() {
    let host = serve(|mut stream| {
        let head: Vec<_> =
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
        let name = head.first()?.split(['/', ' ']).nth(2)?.to_string();
        let kind =
            if name == "fetched" { "text/plain\r\nx-content-type-options: nosniff" } else { "text/event-stream" };
        write!(stream, "HTTP/1.1 200 OK\r\naccess-control-allow-origin: *\r\ncontent-type: {kind}\r\n\r\n").ok()?;
        for _ in 0..if name == "endless" { usize::MAX } else { 1 } {
            write!(stream, "data: working\n\n").ok()?;
            sleep(Duration::from_millis(if name == "endless" { 100 } else { 800 }));
        }
        write!(stream, "data: <a href=/{name}>{name}</a>\n\n").ok()
    });
    let site = Site::page(format!(
        "<p id=one><button onclick=listen()>Summarise</button></p><p id=two><button onclick=read()>Translate</button></p><script>
        const listen = () => new EventSource('http://{host}/events').onmessage = ({{data, target}}) =>
          data.startsWith('<') && (one.innerHTML = data, target.close());
        const read = async () => {{
          let text = '';
          for await (const piece of (await fetch('http://{host}/fetched')).body)
            two.innerHTML = text += new TextDecoder().decode(piece);
        }};
        new EventSource('http://{host}/endless')</script>"
    ));
    let run = Workspace::new().walk(&[&site.url]);
    run.assert_no_finding();
    ["GET /events", "GET /fetched"].iter().for_each(|line| site.assert_got(line));
    assert!(!run.steps("observed").concat().contains("still busy"), "{:?}", run.steps("observed"));
}

#[test]
fn the_outcome_of_a_write_may_come_over_a_stream_that_was_open_already() {
    let jobs = Arc::new(AtomicUsize::new(0));
    let started = jobs.clone();
    let host = serve(move |mut stream| {
        let known = started.load(Ordering::Relaxed);
        BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty)?;
        stream
            .write_all(b"HTTP/1.1 200 OK\r\naccess-control-allow-origin: *\r\ncontent-type: text/event-stream\r\n\r\n")
            .ok()?;
        while started.load(Ordering::Relaxed) == known {
            stream.write_all(b": waiting\n\n").ok()?;
            sleep(Duration::from_millis(50));
        }
        sleep(Duration::from_millis(800));
        stream.write_all(b"data: <a href=/built>Result</a>\n\n").ok()
    });
    let site = Site::serve(move |call| match call.line().as_str() {
        "POST /jobs" => Reply::json(jobs.fetch_add(1, Ordering::Relaxed)).status(202),
        "GET /" => Reply::html(format!(
            "<p id=view><button onclick=\"fetch('/jobs', {{method: 'POST'}})\">Build</button></p>
            <script>new EventSource('http://{host}/').onmessage = ({{data}}) => view.innerHTML = data</script>"
        )),
        _ => Reply::html("<h1>Result</h1>"),
    });
    Workspace::new().walk(&[&site.url, "--writes", "any"]).assert_no_finding();
    site.assert_got("GET /built");
}

#[test]
fn a_save_that_follows_a_pause_in_the_typing_belongs_to_its_step() {
    let site = Site::serve(|call| match call.method.as_str() {
        "PUT" => Reply::json("{}").status(500),
        _ => Reply::html(
            "<label>Notes <textarea oninput=\"clearTimeout(window.timer);
             timer = setTimeout(() => fetch('/notes', {method: 'PUT', body: this.value}), 1000)\"></textarea></label>",
        ),
    });
    let run = Workspace::new().walk(&[&site.url, "--writes", "any", "--max-steps", "1"]);
    assert_eq!(run.findings(), ["fail http-error"], "{}", run.stderr);
}

#[test]
fn a_step_that_a_development_server_spoils_is_taken_again() {
    // The server orders a reload when it is first asked for the module, and the second time answers 504.
    let (order, orders) = std::sync::mpsc::channel();
    let orders = parking_lot::Mutex::new(orders);
    let host = serve(move |stream| {
        let mut socket = tungstenite::accept(stream).ok()?;
        orders.lock().recv().ok()?;
        socket.send(r#"{"type":"full-reload"}"#.into()).ok()?;
        socket.read().ok().map(drop)
    });
    let asked = AtomicUsize::new(0);
    let site = Site::serve(move |call| {
        match call.path.as_str() {
        "/" => Reply::html(format!(
            "<p id=view><button onclick=\"import('/reports.js').catch(() => location.reload())\">Show reports</button></p>
            <script>new WebSocket('ws://{host}/').onmessage = () => location.reload()</script>"
        )),
        "/reports.js" => match asked.fetch_add(1, Ordering::Relaxed) {
            0 => order.send(()).map(|()| Reply::script("").after_ms(2000)).unwrap(),
            1 => Reply::script("").status(504),
            _ => Reply::script("view.innerHTML = '<a href=/yearly>Yearly</a>'"),
        },
        _ => Reply::html("<h1>Yearly</h1>"),
    }
    });
    let run = Workspace::new().walk(&[&site.url]);
    assert_eq!(run.assert_no_finding().steps("key").len(), 2);
    assert_has(run.log["steps"].to_string(), "tried again after the server reloaded /");
    site.assert_got("GET /yearly");
}

#[test]
fn a_record_that_its_server_stores_late_is_removed_at_the_end() {
    // By id, how many more requests will not find it.
    let plants = Arc::new(std::sync::Mutex::new(std::collections::HashMap::from([(1, 0)])));
    let (stored, next) = (plants.clone(), AtomicUsize::new(2));
    let site = Site::serve(move |call| {
        let mut plants = stored.lock().unwrap();
        let id = call.path.strip_prefix("/api/plants/").and_then(|it| it.parse::<usize>().ok());
        match (call.method.as_str(), id) {
            ("POST", None) => {
                let id = next.fetch_add(1, Ordering::Relaxed);
                plants.insert(id, if call.body.contains(r#""name":""#) { 0 } else { 2 });
                Reply::json(serde_json::json!({"id": id})).status(201)
            }
            (method, Some(id)) if plants.get(&id) == Some(&0) => {
                plants.retain(|it, _| *it != id || method != "DELETE");
                Reply::json(serde_json::json!({"id": id}))
            }
            (_, Some(id)) => {
                plants.entry(id).and_modify(|misses| *misses -= 1);
                Reply::json("{}").status(404)
            }
            _ => Reply::html(
                "<form id=form><label>Name <input id=field></label><button>Add</button></form><script>
                fetch('/api/plants/1');
                form.onsubmit = (event) => { event.preventDefault(); fetch('/api/plants', {method: 'POST',
                  headers: {'content-type': 'application/json'}, body: JSON.stringify({name: field.value})}) }</script>",
            ),
        }
    });
    Workspace::new().walk(&[&site.url, "--heuristic", "api-types"]);
    assert!(site.calls().iter().any(|it| it.method == "POST" && !it.body.contains(r#""name":""#)));
    assert_eq!(Vec::from_iter(plants.lock().unwrap().keys()), [&1]);
}
