//! The actions that change a session's conditions, and that those conditions end with their probe.

use crate::support::{Reply, Run, Site, Workspace, assert_has, misbehaving_guests};

fn follow(plan: &str, site: &Site, workspace: Workspace) -> Run {
    let workspace = workspace.with_file("p.yaml", format!("lenses: {{puppet: {{plan: '{plan}'}}}}"));
    workspace.explore(&[&site.url, "--plugin", misbehaving_guests(), "--policy", "p.yaml", "--heuristic", "puppet"])
}

#[test]
fn viewport_locale_and_clock_hold_until_the_probe_ends() {
    let site = Site::serve(|_| {
        Reply::html(
            "<a href=/after>Next</a><script>
              const years = Math.round((Date.now() - performance.timeOrigin) / 3.15e10);
              fetch(`/saw${location.pathname}?${innerWidth}&${navigator.language}&${years}`);
              setTimeout(() => fetch('/idle'), 3600e3);
            </script>",
        )
    });
    follow("set-viewport=mobile,set-locale=ja-JP,age-clock=730days,navigate=/during", &site, Workspace::new());
    site.assert_got("GET /idle");
    site.assert_got("GET /saw/during?375&ja-JP&2");
    let after = site.lines().into_iter().find(|line| line.starts_with("GET /saw/after")).unwrap();
    assert!(after.contains("?1280&") && after.ends_with("&0") && !after.contains("ja-JP"), "{after}");
}

#[test]
fn offline_nothing_gets_through_and_the_page_is_told() {
    let site = Site::page(
        "<a href=/after>Next</a><script>onoffline = () => { localStorage.told = 1; fetch('/lost').catch(() => {}) }; ononline = () => fetch('/back/' + localStorage.told)</script>",
    );
    follow("go-offline,go-online,go-offline", &site, Workspace::new()).assert_no_finding().assert_lens_ran("puppet");
    assert!(!site.lines().contains(&"GET /lost".into()));
    site.assert_got("GET /back/1");
    site.assert_got("GET /after");
}

#[test]
fn a_second_tab_shares_storage_and_history_can_be_walked() {
    let site = Site::serve(|_| {
        Reply::html(
            "<script>fetch(`/saw${location.pathname}/${localStorage.n = +(localStorage.n ?? 0) + 1}`)</script>Page",
        )
    });
    let run =
        follow("open-tab=/second,switch-tab,navigate=/third,back,forward,close-tab,reload", &site, Workspace::new());
    assert_eq!(run.log["steps"][0]["actions"], 7);
    let seen: Vec<_> =
        site.lines().into_iter().filter_map(|line| line.strip_prefix("GET /saw/").map(String::from)).collect();
    assert_eq!(seen[..6], ["/1", "second/2", "third/3", "/4", "third/5", "second/6"]);
}

#[test]
fn each_identity_has_cookies_of_its_own() {
    let site = Site::serve(|call| match (call.line().as_str(), call.header("cookie")) {
        ("POST /login", _) => Reply::redirect("/").header("set-cookie", call.body.split('&').next().unwrap()),
        (_, "") => Reply::html(
            "<form method=post action=/login><input name=user><input type=password name=key><button>Sign in</button></form>",
        ),
        _ => Reply::html("<a href=/after>Next</a>"),
    });
    let one = || Workspace::new().with_account("first", "pass-0001");
    let two =
        one().with_variable("EXPLORE_OTHER_USERNAME", "second").with_variable("EXPLORE_OTHER_PASSWORD", "pass-0002");
    let run = follow("navigate=/private,become=other,become=anonymous", &site, two);
    let cookies_at = |path| {
        site.calls().iter().filter(|it| it.path == path).map(|it| it.header("cookie").to_string()).collect::<Vec<_>>()
    };
    assert_eq!(cookies_at("/private"), ["user=first", "user=second", ""]);
    assert_eq!((cookies_at("/after"), run.stop().0), (vec!["user=first".into()], "exhausted"));
    assert_has(follow("become=other", &site, one()).covered("follow the plan"), "set EXPLORE_OTHER_USERNAME");
}
