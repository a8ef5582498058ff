//! Signing in through a form, and staying signed in.

use crate::support::{Call, Reply, Site, Workspace, assert_has};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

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
    let run = workspace.walk(&[&site.url, "--writes", "none"]);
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
    assert_eq!(member().walk(&[&site.url]).steps("identity"), ["as"; 4]);
}

#[test]
fn a_lost_session_is_restored_and_not_reported() {
    let site = guarded(FORM, INSIDE, 3);
    let run = member().walk(&[&site.url]);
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
    let coverage = member().explore(&[&site.url]).log["coverage"].to_string();
    for control in ["Change email", "Delete account", "Reset all data", "Regenerate token"] {
        assert_has(&coverage, control);
    }
    assert!(site.writes().iter().all(|line| line == "POST /login"), "{:?}", site.writes());
    // Only `privilege` signs out, once and on purpose.
    assert_eq!(site.lines().iter().filter(|line| *line == "GET /leave").count(), 1);
}

fn explore_as(site: &Site, account: &str, workspace: Workspace) -> crate::support::Run {
    workspace.with_file("c.yaml", format!("target: {}\nauth_context: {{as: {account}}}", site.url)).walk(&["c.yaml"])
}

#[test]
fn a_token_or_headers_go_to_the_app_and_to_no_other_origin() {
    for account in ["'env:TOKEN'", "{token: 'env:TOKEN'}", "{headers: {Authorization: Bearer tok-0123456789}}"] {
        let other = Site::page("");
        let url = other.url.clone();
        let site = Site::serve(move |call| match (call.path.as_str(), call.header("authorization")) {
            ("/hop", _) => Reply::redirect(&format!("{url}after-hop")),
            (_, "Bearer tok-0123456789") => {
                Reply::html(format!("{INSIDE}<img src={url}logo><img src=/hop><img src={url}leak?t=tok-0123456789>"))
            }
            _ => Reply::html(FORM),
        });
        let workspace = Workspace::new().with_variable("TOKEN", "tok-0123456789");
        assert_eq!(explore_as(&site, account, workspace).steps("identity"), ["as"; 4]);
        other.assert_got("GET /after-hop");
        assert!(other.calls().iter().all(|call| !format!("{call:?}").contains("tok-0123")), "{:?}", other.calls());
    }
}

#[test]
fn a_token_that_is_refused_blocks_the_run() {
    let run = explore_as(
        &guarded(FORM, INSIDE, usize::MAX),
        "'env:TOKEN'",
        Workspace::new().with_variable("TOKEN", "stale-0123"),
    );
    assert_eq!(run.stop().0, "blocked");
    assert_has(run.stop().1, "the token from $TOKEN");
}

#[test]
fn a_storage_state_brings_its_cookies_and_local_storage() {
    let site = guarded(FORM, "<script>fetch('/stored/' + localStorage.team)</script><a href=/a>Alpha</a>", usize::MAX);
    let state = serde_json::json!({
        "cookies": [{"name": "session", "value": "valid-1", "domain": "127.0.0.1", "path": "/", "expires": -1, "httpOnly": true, "secure": false, "sameSite": "Lax"}],
        "origins": [{"origin": format!("http://{}", site.host()), "localStorage": [{"name": "team", "value": "blue"}]}],
    });
    let run =
        explore_as(&site, "{storage_state: state.json}", Workspace::new().with_file("state.json", state.to_string()));
    assert_eq!((run.steps("identity"), site.writes().len()), (vec!["as".into()], 0));
    site.assert_got("GET /stored/blue");
}

#[test]
fn login_steps_operate_a_form_that_cannot_be_guessed() {
    let login = "<button onclick='box.hidden = false'>Staff door</button>\
        <form id=box hidden method=post action=/login><input name=secret><input name=tenant></form>";
    let site = guarded(login, INSIDE, usize::MAX);
    let steps = "[{goto: /}, {click: text=staff}, {type: {selector: '[name=secret]', text: '{{password}}'}}, \
        {type: {selector: '[name=tenant]', text: acme}}, {click: '#missing'}]";
    let run = explore_as(&site, &format!("{{login_steps: {steps}}}"), member());
    assert_has(run.stop().1, "login step 5 failed: nothing visible matches `#missing`");

    let site = guarded("<form method=post action=/login><input name=secret></form>", INSIDE, usize::MAX);
    let steps = "[{goto: /}, {type: {selector: input, text: 'env:EXPLORE_PASSWORD'}}, {press: {selector: input, key: Enter}}, {wait_for_selector: nav}]";
    assert_eq!(explore_as(&site, &format!("{{login_steps: {steps}}}"), member()).steps("identity"), ["as"; 4]);
}

const CODE_SECRET: &str = "JBSWY3DPEHPK3PXP";

/// It takes each code once, and `/d` fails. The code's form follows the password's, unless it has the password too.
fn two_factor(code_form: String) -> Site {
    let totp = totp_rs::Builder::new()
        .with_secret(totp_rs::Secret::try_from_base32(CODE_SECRET).unwrap())
        .build_noncompliant();
    let is_spent = AtomicBool::new(false);
    Site::serve(move |call| {
        let values = call.body.split('&').filter_map(|pair| pair.strip_prefix("c="));
        match (call.line().as_str(), call.header("cookie").contains("in=1")) {
            ("POST /code", _)
                if totp.check_current(&String::from_iter(values)).is_some()
                    && !is_spent.swap(true, Ordering::Relaxed) =>
            {
                Reply::redirect("/").header("set-cookie", "in=1")
            }
            ("POST /login" | "POST /code", _) => Reply::html(&code_form),
            ("GET /d", true) => Reply::html("Broken").status(500),
            (_, true) => Reply::html(INSIDE),
            _ => Reply::html(if code_form.contains("secret") { &code_form } else { FORM }),
        }
    })
}

#[test]
fn a_one_time_code_is_sent_once_in_any_field_and_its_session_serves_the_replays() {
    let form = |fields: &str| format!("<form method=post action=/code>{fields}</form>");
    let sends_itself = "this.value.length == 6 && fetch('/code', {method: 'POST', body: 'c=' + this.value})\
        .then(() => setTimeout(() => location = '/', 200))";
    for code_form in [
        form("<input name=c><button type=button>Erneut senden</button><button>Weiter</button>"),
        form(&format!("{}<button>Verify</button>", "<input name=c maxlength=1>".repeat(6))),
        form(&format!("<input name=c autocomplete=one-time-code oninput=\"{sends_itself}\">")),
        form("<input name=user><input type=password name=secret><input name=c><button>Sign in</button>"),
    ] {
        let site = two_factor(code_form.clone());
        let run = explore_as(&site, &format!("{{totp: {CODE_SECRET}}}"), member());
        assert_eq!(run.findings(), ["fail http-error"], "{code_form}: {:?}", run.stop());
        assert_eq!(site.writes().iter().filter(|line| *line == "POST /code").count(), 1, "{code_form}");
    }
    let site = two_factor(form("<label>Authentication code <input name=c></label>"));
    assert_has(explore_as(&site, "{}", member()).stop().1, "the account has no `totp`");
}

#[test]
fn a_login_is_found_behind_a_refusal_in_any_menu_and_language() {
    const FINNISH: &str = "<div><p><input id=u placeholder=Tunnus><p><input id=p type=password><button>Näytä</button>\
        <p><button style=width:200px onclick=\"fetch('/login', {method: 'POST', body: new URLSearchParams({p: p.value})})\
        .then(() => location = '/')\">Jatka</button></div>";
    let drawn_on_a_click = "<button aria-haspopup=true onclick='menu.innerHTML = items.innerHTML'>☰</button><p id=menu></p>\
        <template id=items><button>Ohje</button><button onclick=\"location = '/ovi'\">Sisään</button></template>";
    for (wall, status, door) in [
        ("<details><summary>Valikko</summary><a href=/ohje>Ohje</a> <a href=/ovi>Sisään</a></details>", 403, "/ovi"),
        (drawn_on_a_click, 401, "/ovi"),
        (
            "<p onmouseenter='menu.hidden = false'>Tili <button id=menu hidden onclick=\"location = '/ovi'\">Sisään</button>",
            403,
            "/ovi",
        ),
        ("<h1>403</h1>", 403, "/accounts/login/"),
    ] {
        let site = Site::serve(move |call| match call.path.as_str() {
            "/login" if call.body.contains("pass+phrase") => Reply::json("{}").header("set-cookie", "in=1"),
            _ if call.header("cookie").contains("in=1") => Reply::html("<a href=/a>Alfa</a>"),
            path if path == door => Reply::html(FINNISH),
            _ => Reply::html(wall).status(status),
        });
        let run = member().walk(&[&site.url]);
        assert_eq!(run.assert_no_finding().steps("identity"), ["as"], "{wall}");
    }
}

#[test]
fn the_search_for_a_login_keeps_to_the_bounds_and_says_when_there_is_none() {
    let site = Site::serve(|_| Reply::html("<a href=/private>Lisää</a>").status(403));
    let run = member().walk(&[&site.url, "--out-of-bounds", "url: /private"]);
    assert_eq!(run.code, 3);
    assert_has(run.stop().1, "answers 403, and no login form was found");
    assert!(!site.lines().contains(&"GET /private".into()));
}

#[test]
fn a_session_cookie_that_the_page_shows_is_masked() {
    let inside = "<a href=/a>Alpha</a><p id=debug></p><script>console.error(debug.textContent = document.cookie.slice(8))</script>";
    let (site, workspace) = (guarded(FORM, inside, usize::MAX), member());
    assert_eq!(workspace.explore(&[&site.url]).json["findings"][0]["actual"], "***");
    assert!(
        workspace.files("output").iter().all(|(_, bytes)| !String::from_utf8_lossy(bytes).contains("valid-session"))
    );
}

#[test]
fn a_login_in_a_dialog_behind_a_menu_item_works_and_an_odd_way_out_is_undone() {
    let site = Site::serve(|call| {
        match (call.path.as_str(), call.header("cookie").contains("in=1")) {
        ("/login", _) => Reply::redirect("/").header("set-cookie", "in=1"),
        ("/ciao", _) => Reply::redirect("/notes").header("set-cookie", "in=0"),
        (_, true) => Reply::html("<a href=/ciao>Ciao</a> <footer><a href=/notes>Notes</a></footer>"),
        (path, false) => Reply::html(format!(
            "<ul><li role=menuitem><a href=# onclick='box.showModal()'>Sign in</a></ul>
            <dialog id=box {}><form method=post action=/login><input name=user><input type=password name=pass><button>Sign in</button></form></dialog>",
            if path == "/" { "" } else { "open" }
        )),
    }
    });
    let run = member().walk(&[&site.url]);
    run.assert_no_finding();
    // Only a second try tells a way out from a session that has expired.
    assert_eq!((run.stop().0, site.writes().len()), ("exhausted", 3));
}

#[test]
fn a_worker_that_cannot_sign_in_is_left_out() {
    let logins = AtomicUsize::new(0);
    let site = Site::serve(move |call: &Call| match call.line().as_str() {
        "POST /login" if logins.fetch_add(1, Ordering::Relaxed) == 0 => {
            Reply::redirect("/").header("set-cookie", "session=valid-session-0123456789")
        }
        "POST /login" => Reply::html(format!("<p>Wrong code</p>{FORM}")),
        _ => Reply::html(if call.header("cookie").contains("valid") { INSIDE } else { FORM }),
    });
    let run = member().walk(&[&site.url, "--workers", "3"]);
    assert_has(&run.stderr, "worker 2 could not sign in");
    assert_eq!((run.stop().0, run.steps("identity")), ("exhausted", vec!["as".to_string(); 4]));
}
