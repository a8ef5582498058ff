//! Secrets in addresses, in what an agent types and in screenshots, and whose certificates are trusted.

use crate::support::{Agent, Reply, Site, Workspace, assert_has};
use serde_json::json;
use std::process::{Command, Stdio};

#[track_caller]
fn assert_in_no_file(workspace: &Workspace, text: &str) {
    for (file, bytes) in workspace.files("") {
        assert!(!String::from_utf8_lossy(&bytes).contains(text), "{text} is in {file:?}");
    }
}

#[test]
fn a_token_in_the_target_reaches_only_the_app_and_a_replay_takes_it_again() {
    const TOKEN: &str = "k7-open-sesame-93";
    let other = Site::page("");
    let page = format!(
        "<button onclick=\"throw new Error('lost at ' + location)\">Go</button>
         <script>new Image().src = '{}?from=' + encodeURIComponent(encodeURIComponent(location))</script>",
        other.url
    );
    let site = Site::serve(move |call| Reply::html(if call.path.contains(TOKEN) { &page } else { "Who are you?" }));
    let (workspace, target) = (Workspace::new(), format!("{}?access_token={TOKEN}", site.url));
    let run = workspace.walk(&[&target]);
    assert_eq!(run.findings(), ["fail console-error"]);
    assert_eq!(workspace.walk(&[&target, "--resume"]).json["session"], run.json["session"]);
    assert!(!run.stdout.contains(TOKEN) && !run.stderr.contains(TOKEN));
    assert_in_no_file(&workspace, TOKEN);
    assert_eq!(other.lines(), [""; 0]);

    let finding = workspace.files(format!("{}/findings", run.json["session"].as_str().unwrap())).remove(0).0;
    let replay = |flags: &[&str]| workspace.run(&[&["replay", finding.to_str().unwrap()], flags].concat());
    assert_has(replay(&[]).stderr, "pass the whole address with --url");
    assert_eq!(replay(&["--url", &target]).code, 1);
}

#[test]
fn what_an_agent_types_into_a_password_field_is_a_secret() {
    let field = "<input id=one type=password oninput=\"console.error('got', this.value)\">";
    let site =
        Site::serve(move |call| Reply::html(if call.path == "/" { field } else { "<input id=two type=password>" }));
    let workspace = Workspace::new();
    let mut agent = Agent::start(&workspace, json!({ "charter": { "target": site.url } }));
    let reply = agent.step(json!({ "type": { "selector": "#one", "text": "Fern-Gully-58" } }));
    assert_has(&reply, "got ***");
    assert!(!reply.contains("Fern-Gul"), "{reply}");
    agent.step(json!([{ "goto": "/next" }, { "type": { "selector": "#two", "text": "quokka" } }]));
    agent.call("end_exploration", json!({}));
    assert_in_no_file(&workspace, "Fern-Gul");
    assert_in_no_file(&workspace, "quokka");
}

#[test]
fn a_screenshot_is_the_same_whichever_secret_shows() {
    let site = Site::serve(|call| {
        let (start, end) = call.path.trim_start_matches("/?").split_at(4);
        Reply::html(format!(
            "<style>* {{ font-family: monospace }}</style><p>Yours: <b>{start}</b>{end}</p><input value={start}{end}>
             <iframe srcdoc='<tt>{start}{end}</tt>'></iframe>"
        ))
    });
    let workspace = Workspace::new();
    let secrets = json!({ "token": "1111-2222-3333", "other_token": "4444-5555-6666" });
    let mut agent = Agent::start(&workspace, json!({ "environment": secrets }));
    let [first, second, no_secret] = ["1111-2222-3333", "4444-5555-6666", "7777-8888-9999"].map(|text| {
        agent.act(json!({ "browser_step": { "goto": format!("{}?{text}", site.url) }, "screenshot": true }));
        agent.result["content"][1]["data"].as_str().unwrap().to_string()
    });
    assert!(first == second, "a secret shows");
    assert!(first != no_secret, "other text is covered");
}

#[test]
fn an_environments_authority_is_trusted_and_no_other() {
    let environment = |file: &str| {
        json!({ "proxy": { "server": "http://127.0.0.1:9", "bypass": "127.0.0.1", "ca_cert_path": file } }).to_string()
    };
    let workspace = Workspace::new()
        .with_file("index.html", "Welcome")
        .with_file(".aqua/environments/right.json", environment("right.pem"))
        .with_file(".aqua/environments/wrong.json", environment("wrong.pem"));
    let openssl = |arguments: &str| {
        let mut command = Command::new("openssl");
        command.args(arguments.split(' ')).current_dir(workspace.path("")).stdout(Stdio::null()).stderr(Stdio::null());
        command.spawn().unwrap()
    };
    let signed =
        " -CA right.pem -CAkey right.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    for (name, rest) in [("right", ""), ("wrong", ""), ("server", signed)] {
        let key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
        let request = format!("req -x509 {key} -subj /CN={name} -keyout {name}.key -out {name}.pem{rest}");
        assert!(openssl(&request).wait().unwrap().success());
    }
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut server = openssl(&format!("s_server -WWW -key server.key -cert server.pem -accept {address}"));
    let (url, mut agent) = (format!("https://{address}/index.html"), Agent::connect(&workspace));
    let [trusted, refused] = ["right", "wrong"].map(|name| {
        agent.begin(json!({ "env_name": name, "screenshot": false }));
        let page = agent.act(json!({ "browser_step": { "goto": url } }));
        let answer = agent.act(json!({ "http_request": { "method": "GET", "url": url } }));
        agent.call("end_exploration", json!({}));
        [page, answer]
    });
    server.kill().and_then(|()| server.wait()).unwrap();

    trusted.iter().for_each(|reply| assert_has(reply, "Welcome"));
    assert_has(&refused[0], "ERR_CERT_AUTHORITY_INVALID");
    assert_has(&refused[1], "UnknownIssuer");
}
