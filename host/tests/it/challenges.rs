//! HTTP authentication, in the browser and for direct requests.

use crate::support::{Call, Reply, Site, Workspace, assert_has};
use base64::prelude::{BASE64_STANDARD, Engine};
use md5::{Digest, Md5};

const PASSWORD: &str = "Birch-Lamp-58";
const BASIC: &str = "Basic realm=\"staging\"";
const DIGEST: &str = "Digest realm=\"staging\", nonce=\"n0\", qop=\"auth\"";

fn has_the_password(call: &Call) -> bool {
    let given = call.header("authorization");
    let part = |name: &str| {
        let mut parts = given.split([' ', ',']).filter_map(|it| it.split_once('='));
        parts.find(|(key, _)| *key == name).map_or("", |(_, value)| value.trim_matches('"'))
    };
    let md5 = |text: String| hex::encode(Md5::digest(text));
    let (account, request) = (md5(format!("ann:staging:{PASSWORD}")), md5(format!("{}:{}", call.method, call.path)));
    given == format!("Basic {}", BASE64_STANDARD.encode(format!("ann:{PASSWORD}")))
        || part("response") == md5(format!("{account}:n0:{}:{}:auth:{request}", part("nc"), part("cnonce")))
}

fn challenge(header: &str) -> Reply {
    Reply::html("<h1>401</h1>").status(401).header("www-authenticate", header)
}

fn tries(site: &Site) -> usize {
    site.calls().iter().filter(|call| !call.header("authorization").is_empty()).count()
}

#[test]
fn the_apps_challenge_is_answered_also_in_a_replay_and_no_other_origins() {
    for header in [BASIC, DIGEST] {
        let other = Site::serve(move |_| challenge(header));
        let home = format!("<a href=/reports>Reports</a><iframe src={}></iframe>", other.url);
        let site = Site::serve(move |call| match call.path.as_str() {
            _ if !has_the_password(call) => challenge(header),
            "/reports" => Reply::html("Broken").status(500),
            _ => Reply::html(&home),
        });
        let run = Workspace::new().with_account("ann", PASSWORD).walk(&[&site.url]);
        assert_eq!((run.code, run.steps("identity")), (1, vec!["as".into()]), "{}", run.stderr);
        assert!(!other.calls().is_empty() && tries(&other) == 0);
    }
}

#[test]
fn a_refused_password_is_sent_once_by_a_page_or_by_its_calls() {
    let home = "<a href=/a>Alpha</a><script>fetch('/api/1').then(() => fetch('/api/2'))</script>";
    for gated in ["/", "/api/"] {
        let site =
            Site::serve(move |call| if call.path.starts_with(gated) { challenge(BASIC) } else { Reply::html(home) });
        let run = Workspace::new().with_account("ann", "not-it-123").walk(&[&site.url]);
        assert_eq!((run.code, tries(&site)), (3, 1), "{}", run.stderr);
        assert_has(
            run.stop().1,
            "HTTP authentication refused the password; check the user name from $EXPLORE_USERNAME",
        );
    }
}

#[test]
fn direct_requests_answer_a_challenge() {
    for (header, password, code) in [(BASIC, PASSWORD, 0), (DIGEST, PASSWORD, 0), (BASIC, "not-it-123", 3)] {
        let site = Site::serve(move |call| if has_the_password(call) { Reply::json("[]") } else { challenge(header) });
        let charter = format!("target: {0}\napi_base: {0}\nendpoints: [GET /notes, GET /tags]", site.url);
        let workspace = Workspace::new().with_account("ann", password).with_file("c.yaml", charter);
        let run = workspace.explore(&["c.yaml", "--tour", "contract"]);
        assert_eq!(run.code, code, "{}", run.stderr);
        let has_read_tags = site.calls().iter().any(|call| call.path == "/tags" && has_the_password(call));
        assert!(if code == 0 { has_read_tags } else { tries(&site) == 1 }, "{:?}", site.lines());
    }
}
