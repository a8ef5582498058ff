//! What Chromium reports in its own ways: workers, sockets, bodies, odd documents, and what has to be cut.

use crate::support::{Agent, Reply, Site, Workspace, assert_has};
use serde_json::json;
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Its `HOST:PORT`, and the messages of each connection once that has closed.
fn socket_server(connections: usize) -> (String, Receiver<String>) {
    let (listener, (closed, conversations)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let host = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for stream in listener.incoming().take(connections) {
            let (mut socket, closed) = (tungstenite::accept(stream.unwrap()).unwrap(), closed.clone());
            std::thread::spawn(move || {
                let messages = std::iter::from_fn(|| socket.read().ok().filter(|it| !it.is_close()));
                closed.send(Vec::from_iter(messages.map(|it| it.to_text().unwrap().to_string())).join(" "))
            });
        }
    });
    (host, conversations)
}

#[test]
fn a_sockets_messages_leave_in_order_and_only_if_the_guard_allows_them() {
    let (host, conversations) = socket_server(10);
    let talk = format!(
        "const socket = new WebSocket('ws://{host}/');
         socket.onopen = () => {{
           const bytes = new Uint8Array([98]);
           [new Blob(['a']), bytes, JSON.stringify({{ type: 'delete' }}), 'c'].forEach((message) => socket.send(message));
           bytes.fill(0);
           socket.close();
         }}"
    );
    let site = Site::serve(move |call| {
        match call.path.as_str() {
        "/" => Reply::html(
            "<iframe srcdoc='<script src=/talk.js></script>'></iframe><script src=/talk.js></script><script>
             new Worker('/talk.js'); new SharedWorker('/talk.js'); navigator.serviceWorker.register('/talk.js')</script>",
        ),
        _ => Reply::script(&talk),
    }
    });
    let workspace = Workspace::new();
    let mut agent = Agent::connect(&workspace);
    for (writes, heard) in [("any", r#"a b {"type":"delete"} c"#), ("none", "a b c")] {
        agent
            .begin(json!({ "charter": { "target": site.url, "origins": format!("http://{host}"), "writes": writes } }));
        let all = [(); 5].map(|()| conversations.recv_timeout(Duration::from_secs(60)).unwrap());
        assert_eq!(all, [heard; 5]);
        agent.call("end_exploration", json!({}));
    }
}

#[test]
fn errors_are_seen_wherever_chromium_reports_them() {
    let api = Site::serve(|_| Reply::json("{}").status(500));
    let home = format!(
        "<script>fetch('{}no-cors').catch(() => {{}});
         new Worker('/worker.js').onerror = () => document.body.append('The worker failed')</script><h1>Start</h1>
         <script type=module src=/not-a-script></script><script>throw new Error('half ' + '😀'[0])</script>",
        api.url
    );
    let site = Site::serve(move |call| match call.path.as_str() {
        "/" => Reply::html(&home),
        "/worker.js" => Reply::script("fetch('/of-the-worker'); throw new Error('in the worker')"),
        "/of-the-worker" => Reply::json("{}").status(503),
        "/strict" => Reply::html("<script>1</script>").header("content-security-policy", "script-src 'none'"),
        _ => Reply::html("<a href=/strict>On</a><script>1</script>").header("content-security-policy", "sandbox"),
    });
    let workspace = Workspace::new();
    let mut agent = Agent::start(&workspace, json!({}));
    let reply = agent.step(json!([{ "goto": site.url }, { "wait_for_selector": "text=The worker failed" }]));
    for error in ["half \u{fffd}", "no-cors → 500", "in the worker", "of-the-worker → 503", "load module script"] {
        assert_has(&reply, error);
    }
    let sandboxed = agent.step(json!({ "goto": "/sandboxed" }));
    assert!(!sandboxed.contains("Console and dialogs"), "{sandboxed}");
    assert_has(agent.step(json!({ "click": "a" })), "Content Security Policy");
}

#[test]
fn bodies_are_recorded_as_text_and_what_is_cut_is_listed() {
    let site = Site::serve(|call| match call.path.as_str() {
        "/" => Reply::html(format!(
            "<button onclick=\"send()\">Load</button>{}<div hidden>{}</div><script>
             function send() {{
               const form = new FormData();
               form.append('file', new File([new Uint8Array([255]), 'in-a-file'], 'a.bin'));
               const latin = new Blob([new Uint8Array([99, 97, 102, 233])], {{type: 'text/plain;charset=latin1'}});
               for (const body of [form, latin]) fetch('/echo', {{method: 'POST', body}}).then((it) => it.text());
               fetch('/long').then((it) => it.text());
             }}</script>",
            "<iframe></iframe>".repeat(9),
            "<i></i>".repeat(15_000)
        )),
        "/long" => Reply::json(json!("x".repeat(300_000))),
        _ => Reply::json("{}"),
    });
    // No authority is needed for plain HTTP, and Chromium's socket would not fit under so long a path.
    let (folder, workspace) = ("t".repeat(90), Workspace::new());
    let temporary = workspace.path(&folder).display().to_string();
    let workspace = workspace
        .with_file(&format!("{folder}/none.pem"), "")
        .with_variable("TMPDIR", &temporary)
        .with_variable("SSL_CERT_DIR", &temporary)
        .with_variable("SSL_CERT_FILE", &format!("{temporary}/none.pem"));
    let run = workspace.walk(&[&site.url, "--writes", "any", "--max-steps", "1"]);
    let recordings = workspace.files(format!("{}/recordings", run.json["session"].as_str().unwrap()));
    let recorded = String::from_iter(recordings.into_iter().map(|(_, bytes)| String::from_utf8(bytes).unwrap()));
    for text in
        ["in-a-file", "café", "GET /long was dropped", "frames past the first 8", "elements past the first 15000"]
    {
        assert!(recorded.contains(text), "{text}");
    }
}
