//! Signing in through a form, and staying signed in.

use crate::support::{Call, Reply, Site, Workspace, assert_has};
use std::sync::atomic::{AtomicUsize, Ordering};

const PASSWORD: &str = "pass phrase&1";
const FORM: &str = "<h1>Sign in</h1><form method=post action=/login><label>Email <input name=user></label>\
    <label>Password <input type=password name=secret></label><button>Sign in</button></form>";
const INSIDE: &str =
    "<h1>Home</h1><nav><a href=/a>Alpha</a> <a href=/b>Beta</a> <a href=/c>Gamma</a> <a href=/d>Delta</a></nav>";

/// Every page but `login` is `inside` for a session that has not yet made `lifetime` requests.
fn guarded(login: &'static str, inside: &'static str, lifetime: usize) -> Site {
    let age = AtomicUsize::new(0);
    Site::serve(move |call: &Call| match call.line().as_str() {
        "POST /login" if call.body.contains("pass+phrase%261") => {
            age.store(0, Ordering::Relaxed);
            Reply::redirect("/").header("set-cookie", "session=valid-session-0123456789")
        }
        "POST /login" => Reply::html(format!("<p>Wrong password</p>{login}")),
        "GET /favicon.ico" => Reply::html(""),
        _ if call.header("cookie").contains("valid") && age.fetch_add(1, Ordering::Relaxed) < lifetime => {
            Reply::html(inside)
        }
        _ => Reply::html(login),
    })
}

fn member() -> Workspace {
    Workspace::new().with_account("member@example.test", PASSWORD)
}

#[test]
fn the_form_is_found_and_the_password_is_written_nowhere() {
    let (site, workspace) = (guarded(FORM, INSIDE, usize::MAX), member());
    let run = workspace.explore(&[&site.url, "--writes", "none"]);
    assert_eq!((run.stop().0, run.steps("identity")), ("exhausted", vec!["as".to_string(); 4]));
    assert_eq!(site.writes(), ["POST /login"]);
    let texts = workspace.files("output").into_iter().map(|(_, bytes)| String::from_utf8_lossy(&bytes).into_owned());
    for text in texts.chain([run.stdout, run.stderr]) {
        assert!(
            !text.contains("pass phrase") && !text.contains("pass+phrase") && !text.contains("valid-session"),
            "{text}"
        );
    }
}

#[test]
fn a_login_in_two_stages_with_no_form_element_and_behind_an_overlay_works() {
    let login = r#"<h1>Log in</h1><div id=stage><input placeholder=Email><div onclick=next()>Continue</div></div>
        <div style="position:fixed;inset:0;background:#fff"><button onclick=this.parentNode.remove()>Accept cookies</button></div>
        <script>
          const next = () => stage.innerHTML = '<form method=post action=/login><input type=password name=secret><button>Log in</button></form>';
        </script>"#;
    let site = guarded(login, INSIDE, usize::MAX);
    assert_eq!(member().explore(&[&site.url]).steps("identity"), ["as"; 4]);
}

#[test]
fn a_lost_session_is_restored_and_not_reported() {
    let site = guarded(FORM, INSIDE, 3);
    let run = member().explore(&[&site.url]);
    run.assert_no_finding();
    assert_eq!((run.stop().0, run.steps("key").len()), ("exhausted", 4));
    assert_has(run.log["steps"].to_string(), "the session was lost");
}

#[test]
fn wrong_credentials_are_tried_once() {
    let site = guarded(FORM, INSIDE, usize::MAX);
    let run = Workspace::new().with_account("member@example.test", "not-it-123").explore(&[&site.url]);
    assert_eq!((run.code, run.stop().0, site.writes().len()), (3, "blocked", 1));
    assert_has(run.stop().1, "\"Wrong password\"; check the user name from $EXPLORE_USERNAME");
}

#[test]
fn a_wall_with_no_credentials_names_the_variables_and_gets_no_junk() {
    let site = guarded(FORM, INSIDE, usize::MAX);
    let charter = format!("target: {}\nauth_context: {{as: 'env:SHOP_USER and env:SHOP_PASS'}}", site.url);
    let run = Workspace::new().with_file("c.yaml", charter).explore(&["c.yaml"]);
    assert_eq!((run.code, run.stop().0, site.writes().len()), (3, "blocked", 0));
    assert_has(run.stop().1, "set SHOP_USER and SHOP_PASS");
}

#[test]
fn the_account_is_left_alone() {
    let inside = "<h1>Account</h1><a href=/leave>Log out</a>\
        <form method=post action=/a><label>New password <input type=password></label><button>Change</button></form>\
        <form method=post action=/b><label>New email <input></label><button>Change email</button></form>\
        <form method=post action=/c><button>Delete account</button></form>\
        <form method=post action=/d><button>Reset all data</button></form>\
        <form method=post action=/e><button>Regenerate token</button></form>";
    let site = guarded(FORM, inside, usize::MAX);
    member().explore(&[&site.url]);
    assert_eq!(site.writes(), ["POST /login"]);
    assert!(!site.lines().contains(&"GET /leave".into()));
}
