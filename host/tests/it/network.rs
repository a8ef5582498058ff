//! Proxies, certificates and servers that ask for a pause.

use crate::support::{Reply, Site, Workspace, assert_has};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

#[test]
fn everything_goes_through_an_upstream_proxy_but_for_a_denied_host() {
    let (target, denied) = (Site::page(""), Site::page(""));
    let page = format!("<a href=/next>Next</a><script>new WebSocket('ws://{}/')</script>", denied.host());
    let proxy = Site::serve(move |call| match call.header("proxy-authorization") {
        "Basic bWU6c2VzYW1l" => Reply::html(&page),
        _ => Reply::html("").status(407).header("proxy-authenticate", "Basic realm=proxy"),
    });
    let address = format!("http://me:sesame@{}", proxy.host());
    let explore = |more: &[&str]| Workspace::new().explore(&[&[&target.url, "--proxy", &address], more].concat());
    explore(&["--out-of-bounds", &format!("host: {}", denied.host())]);
    proxy.assert_got(&format!("GET {}next", target.url));
    assert!(!proxy.lines().concat().contains(denied.host()));
    assert_eq!((target.lines().len(), denied.lines().len()), (0, 0));

    explore(&["--max-steps", "1"]);
    proxy.assert_got(&format!("CONNECT {}", denied.host()));
}

#[test]
fn a_self_signed_certificate_needs_the_opt_in() {
    let workspace = Workspace::new().with_file("index.html", "<a href=index.html?next>Next</a>");
    let openssl = |arguments: &str| {
        let mut command = Command::new("openssl");
        command.args(arguments.split(' ')).current_dir(workspace.path("")).stdout(Stdio::null()).stderr(Stdio::null());
        command.spawn().unwrap()
    };
    assert!(
        openssl("req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem")
            .wait()
            .unwrap()
            .success()
    );
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut server = openssl(&format!("s_server -WWW -key key.pem -cert cert.pem -accept {address}"));
    let url = format!("https://{address}/index.html");
    let (refused, accepted) = (workspace.run(&[&url]), workspace.run(&[&url, "--insecure", "--json"]));
    server.kill().and_then(|()| server.wait()).unwrap();

    assert_eq!(refused.code, 3);
    assert_has(&refused.stderr, "pass --insecure");
    assert_eq!(accepted.steps_by("feature"), 1);
}

#[test]
fn a_429_is_followed_by_the_pause_that_it_asks_for_and_is_no_finding() {
    let refused_at = OnceLock::new();
    let site = Site::serve(move |call| match (call.path.as_str(), refused_at.get().map(Instant::elapsed)) {
        ("/" | "/favicon.ico", _) => Reply::html(
            r#"<button onclick="load('/a')">Load</button> <button onclick="load('/b')">More</button>
            <script>const load = (path) => fetch(path).then((it) => it.ok || null.x)</script>"#,
        ),
        (_, Some(waited)) => Reply::json("{}").status(if waited >= Duration::from_secs(2) { 200 } else { 500 }),
        (_, None) => {
            refused_at.get_or_init(Instant::now);
            Reply::json("{}").status(429).header("retry-after", "2")
        }
    });
    let run = Workspace::new().explore(&[&site.url]);
    run.assert_no_finding();
    assert_has(run.log["steps"].to_string(), "backed off for 2 s");
    assert_has(run.log["dropped_hypotheses"].to_string(), "answered 429");
}
