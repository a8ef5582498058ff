//! `explore compare`, `explore accept` and `explore findings`.

use crate::support::rooms::{Fault, Rooms};
use crate::support::{Reply, Run, Site, Workspace, assert_has, column};
use serde_json::json;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

fn page(title: &str, content: &str) -> Reply {
    Reply::html(format!("<html lang=en><title>{title}</title><main><h1>{title}</h1>{content}</main>"))
}

fn list(entries: &[&str]) -> String {
    format!("<ul>{}</ul>", String::from_iter(entries.iter().map(|it| format!("<li>{it}"))))
}

/// An intranet. Its second release has one change of each kind, one bug less and one more.
fn intranet(is_the_second: bool) -> Site {
    let (loads, pick) = (AtomicUsize::new(0), move |first, second| if is_the_second { second } else { first });
    Site::serve(move |call| match call.path.as_str() {
        "/" => {
            let links =
                ["staff", "news", "rota", "report", "payroll", "help"].map(|it| format!("<a href=/{it}>{it}</a> "));
            page(
                "Home",
                &(links.concat().replace(">help", pick(">help", ">support")) + pick("", "<a href=/polls>polls</a>")),
            )
        }
        "/staff" => page("Staff", &list(&["Ada", pick("Grace", "Linus"), "Tim"])),
        "/news" => {
            let (mut entries, count) =
                (["Canteen", "Parking", "Party", "Printers"], loads.fetch_add(1, Ordering::SeqCst));
            entries.rotate_left((count + usize::from(is_the_second)) % 4);
            page("News", &format!("<p>Request {count}7f3a9c0d{count} at 10:{count:02}</p>{}", list(&entries)))
        }
        "/rota" => page("Rota", "<p>This week</p><script>fetch('/api/rota')</script>"),
        "/api/rota" if is_the_second => Reply::json(json!({"week": 7})),
        "/api/rota" => Reply::json(json!({"week": 6, "onCall": "Ada"})),
        "/report" if is_the_second => page("Report", "<p>All is well.</p>"),
        "/payroll" if !is_the_second => page("Payroll", "<p>Paid.</p>"),
        "/payroll" | "/report" => page("Server error", "").status(500),
        "/help" => page("Help", "<p>Ask Tim.</p>"),
        "/polls" if is_the_second => page("Polls", "<p>Votes: NaN</p>"),
        _ => page("Not found", "").status(404),
    })
}

fn compare(workspace: &Workspace, head: &str, base: &str, more: &[&str]) -> Run {
    workspace.explore(&[&["compare", head, "--base", base, "--tour", "feature"], more].concat())
}

fn titles(run: &Run, key: &str) -> Vec<String> {
    let mut titles = column(&run.json[key], "title");
    titles.sort();
    titles
}

#[test]
fn a_new_release_gives_one_entry_for_each_cause_and_none_for_what_differs_on_every_load() {
    let (base, head, workspace) = (intranet(false), intranet(true), Workspace::new());
    let run = compare(&workspace, &head.url, &base.url, &["--summary", "summary.md", "--junit", "junit.xml"]);
    assert_eq!(
        titles(&run, "changes"),
        [
            "/staff no longer lists \"Grace\"",
            "GET /api/rota no longer has `onCall`",
            "The link \"help\" is now called \"support\""
        ]
    );
    assert_eq!(column(&run.json["regressions"], "where"), ["polls", "payroll"].map(|it| head.url.clone() + it));
    assert_eq!((run.code, titles(&run, "fixed")), (1, vec!["Server error 500 on GET /report".into()]));
    assert_has(&run.steps("action")[0], "polls");

    let read = |name: &str| std::fs::read_to_string(workspace.path(name)).unwrap();
    assert_has(read("summary.md"), "## explore: 2 regressions, 3 changes");
    assert_eq!(read("junit.xml").matches("<failure").count(), 2);
    let report = read(&format!("{}/report.html", run.json["session"].as_str().unwrap()));
    assert_eq!(["Base: a picture", "New build: a picture"].map(|it| report.matches(it).count()), [3, 3]);
}

#[test]
fn a_change_fails_when_asked_to_until_it_is_accepted() {
    let site = |name: &'static str| {
        Site::serve(move |call| {
            page("Home", &format!("<a href=/next>Next</a>{}", list(&["Ada", &format!("{name} {}", call.path)])))
        })
    };
    let (base, head, workspace) = (site("Grace"), site("Linus"), Workspace::new());
    let stored = workspace.explore(&[&base.url, "--tour", "feature", "--output", "main"]);
    drop(base);
    let run = compare(&workspace, &head.url, "main", &[]);
    assert_eq!((run.code, &run.json["base"]["session"]), (0, &stored.json["session"]));
    let (session, ids) = (run.json["session"].as_str().unwrap(), column(&run.json["changes"], "id"));
    assert_eq!(ids.len(), 2);

    let unknown = workspace.run(&["accept", session, "C-0"]);
    assert_eq!(unknown.code, 2);
    assert_eq!(workspace.run(&["accept", session, &ids[0], "--why", "Grace has left"]).code, 0);
    let run = compare(&workspace, &head.url, "main", &["--fail-on", "changes"]);
    assert_eq!((run.code, [0, 1].map(|at| run.json["changes"][at]["accepted"] == true)), (1, [true, false]));
    assert_eq!(workspace.run(&["accept", session]).code, 0);
    assert_eq!(workspace.yaml("explore-accepted.yaml")["changes"][&ids[0]]["why"], "Grace has left");
    assert_eq!(compare(&workspace, &head.url, "main", &["--fail-on", "changes"]).code, 0);
    assert_eq!(compare(&workspace, &site("Edsger").url, "main", &["--fail-on", "changes"]).code, 1);
}

#[test]
fn a_bug_is_not_fixed_by_refusing_its_page() {
    let site = |status: u16, text: &'static str| {
        Site::serve(move |call| match call.path.as_str() {
            "/weather" => page("Weather", text).status(status),
            _ => page("Home", "<a href=/weather>Weather</a>"),
        })
    };
    let (base, head) = (site(200, "<p>Wind: NaN</p>"), site(403, "<p>Not for you.</p>"));
    let run = compare(&Workspace::new(), &head.url, &base.url, &[]);
    assert_eq!(titles(&run, "fixed"), [""; 0]);
    assert_eq!(titles(&run, "changes"), ["A visitor has lost access to GET /weather"]);
}

#[test]
fn the_life_of_a_record_is_played_with_the_same_marks_and_on_its_own_ids() {
    let (base, workspace) = (Rooms::with(&[Fault::SearchFindsNothing]), Workspace::new());
    let stored = workspace.explore(&[&base.site.url, "--tour", "records", "--max-steps", "5"]);
    let session = stored.json["session"].as_str().unwrap();
    let against = |faults: &[Fault]| {
        let head = Rooms::with(faults);
        let run = workspace.explore(&["compare", &head.site.url, "--base", session, "--tour", "records"]);
        assert_eq!(head.stored(), Rooms::seeded());
        let first_write = |rooms: &Rooms| rooms.site.calls().into_iter().find(|it| it.method == "POST").unwrap().body;
        assert_eq!(first_write(&head), first_write(&base));
        assert_eq!((&run.json["base"]["compared"], titles(&run, "changes")), (&json!(5), Vec::new()));
        (
            run.code,
            [titles(&run, "regressions"), titles(&run, "fixed"), titles(&run, "persisting")].map(|it| it.join("; ")),
        )
    };
    let known = "The search \"Search\" does not find a record by its name (/rooms/new)".to_string();
    assert_eq!(against(&[Fault::SearchFindsNothing]), (0, [String::new(), String::new(), known.clone()]));
    let new = "\"Floor\" is not saved with a new record (/rooms/new)".into();
    assert_eq!(against(&[Fault::FloorNotSaved]), (1, [new, known, String::new()]));
}

#[test]
fn a_step_goes_on_past_a_renamed_button_and_a_lost_field_and_ends_at_a_lost_button() {
    let site = |fields: &'static str, buttons: &'static str| {
        Site::serve(move |call| match call.method.as_str() {
            "POST" => Reply::redirect("/thanks"),
            _ if call.path == "/thanks" => page("Thanks", "<p>We will be in touch.</p>"),
            _ => page(
                "Contact",
                &format!(
                    "<form method=post><label>Subject <input name=subject required></label>{fields}</form>{buttons}"
                ),
            ),
        })
    };
    let base = site(
        "<label>Town <input name=town></label><button>Send</button>",
        "<p><button onclick=\"this.after('Nine to five')\">Hours</button></p>",
    );
    let head = site("<button>Submit</button>", "");
    let run = compare(&Workspace::new(), &head.url, &base.url, &[]);
    assert_eq!(
        titles(&run, "changes"),
        [
            "The button \"Hours\" is gone",
            "The button \"Send\" is now called \"Submit\"",
            "The textbox \"Town\" is gone",
        ]
    );
    assert_eq!(run.code, 0);
    head.assert_got("GET /thanks");
}

#[test]
fn a_base_that_says_nothing_of_the_new_build_is_never_no_changes() {
    let (base, head, workspace) = (intranet(false), intranet(false), Workspace::new());
    let stored = workspace.explore(&[&base.url, "--tour", "feature", "--max-steps", "4"]);
    let session = stored.json["session"].as_str().unwrap();
    let refused = |base: &str, more: &[&str], code: i32, message: &str| {
        let run = workspace.run(&[&["compare", &head.url, "--base", base, "--tour", "feature"], more].concat());
        assert_eq!(run.code, code, "{}", run.stderr);
        assert_has(&run.stderr, message);
    };
    refused(session, &["--goal", "Read the news"], 2, "is a run of another charter: it has goal");
    refused("output/sessions/none", &[], 2, "there is no session");
    refused(&format!("{}v2/", base.url), &[], 2, "serve both under the same path");
    let old = crate::support::repo("host/tests/compat/0.1.0/output");
    refused(old.to_str().unwrap(), &[], 2, "too old to compare");
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    refused(&format!("http://{closed}"), &[], 3, "nothing was compared");

    let elsewhere =
        Site::serve(
            |call| if call.path == "/" { Reply::redirect("/setup") } else { page("Setup", "<a href=/a>Go</a>") },
        );
    let run = compare(&workspace, &elsewhere.url, session, &[]);
    assert_eq!((run.code, run.stop().0), (3, "blocked"));
    assert_has(run.stop().1, "only 0 of the base's 4 steps were compared");
}

fn report_that_breaks(is_broken: &Arc<AtomicBool>) -> Site {
    let is_broken = is_broken.clone();
    Site::serve(move |call| match call.path.as_str() {
        "/report" if is_broken.load(Ordering::SeqCst) => page("Server error", "").status(500),
        "/report" => page("Report", "<p>All is well.</p>"),
        _ => page("Home", "<a href=/report>Report</a>"),
    })
}

#[test]
fn a_bug_that_was_fixed_and_comes_back_is_new_and_open_again() {
    for memory in [&["--fresh"][..], &[]] {
        let (is_broken, workspace) = (Arc::new(AtomicBool::new(true)), Workspace::new());
        let site = report_that_breaks(&is_broken);
        let code_if = |broken: bool| {
            is_broken.store(broken, Ordering::SeqCst);
            workspace.walk(&[&[site.url.as_str(), "--only-new"], memory].concat()).code
        };
        assert_eq!([code_if(true), code_if(true)], [1, 0]);
        assert_eq!(workspace.run(&["findings", "mark", "F-001", "filed", "--issue", "https://bugs.test/7"]).code, 0);
        assert_eq!(code_if(false), 0);
        assert_has(workspace.run(&["findings"]).stdout, "fixed");
        assert_eq!(code_if(true), 1);
        let known = &workspace.run(&["findings", "list", "--json"]).json["findings"][0];
        assert_eq!((&known["state"], &known["issue"]), (&json!("open"), &json!("https://bugs.test/7")));
    }
}

#[test]
fn a_rejected_finding_fails_no_run_until_it_is_opened_again() {
    let (site, workspace) = (report_that_breaks(&Arc::new(true.into())), Workspace::new());
    let first = workspace.walk(&[&site.url]);
    let [file, fingerprint] = ["file", "fingerprint"].map(|key| first.json["findings"][0][key].as_str().unwrap());
    assert_eq!(workspace.run(&["findings", "mark", "0000", "rejected"]).code, 2);
    assert_eq!(workspace.run(&["findings", "mark", file, "rejected", "--why", "It is a drill"]).code, 0);
    let run = workspace.walk(&[&site.url, "--summary", "summary.md"]);
    assert_eq!(
        (run.code, &run.json["findings"][0]["marked"]),
        (0, &json!({"state": "rejected", "why": "It is a drill"}))
    );
    assert_has(std::fs::read_to_string(workspace.path("summary.md")).unwrap(), "no bugs found");
    assert_eq!(workspace.run(&["judge", first.json["session"].as_str().unwrap()]).code, 0);
    assert_eq!(workspace.run(&["findings", "mark", &fingerprint[..6], "open"]).code, 0);
    assert_eq!(workspace.walk(&[&site.url]).code, 1);
}

#[test]
fn marks_that_are_written_at_once_are_all_kept() {
    let names = Vec::from_iter((10..30).map(|it| format!("f{it}")));
    let issue = json!({"title": "Bug", "oracle": "http-error", "status": "fail", "first_seen": "a", "last_seen": "a", "runs": 1});
    let issues = serde_json::Map::from_iter(names.iter().map(|it| (it.clone(), issue.clone())));
    let workspace =
        Workspace::new().with_file("output/issues-index.yaml", json!({"format": 1, "issues": issues}).to_string());
    let marking = names.iter().map(|it| workspace.command(&["findings", "mark", it, "filed"]).spawn().unwrap());
    Vec::from_iter(marking).into_iter().for_each(|mut it| assert!(it.wait().unwrap().success()));
    assert_eq!(column(&workspace.run(&["findings", "--json"]).json["findings"], "state"), ["filed"; 20]);
}
