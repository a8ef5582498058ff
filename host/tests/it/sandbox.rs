//! Misbehaving guests, and files that are no plugin.

use crate::support::{Site, Workspace, assert_has, misbehaving_guests, repo};

const PAGES: &str = "<a href=/a>Alpha</a> <a href=/b>Beta</a> <a href=/c>Gamma</a>";

#[test]
fn each_faulty_lens_is_stopped_named_and_switched_off_while_the_run_goes_on() {
    let faults = [
        ("spin", "time limit of 5 s"),
        ("hoard", "memory limit of 256 MiB"),
        ("trap", "lost my marbles"),
        ("recurse", "overflowed its stack"),
        ("open-file", "0 folders can be opened"),
        ("open-socket", "a socket gives Err(\"access-denied\")"),
        ("look-around", "0 variables at time 0"),
        ("sleep", "tried to sleep"),
        ("flood", "output limit of 8 MiB"),
        ("phantom", "cited element 9999"),
        ("groundless", "cites nothing"),
    ];
    let site = Site::page(PAGES);
    let lenses = faults.iter().flat_map(|(id, _)| ["--heuristic", id]);
    let run = Workspace::new()
        .explore(&[&site.url, "--plugin", misbehaving_guests()].into_iter().chain(lenses).collect::<Vec<_>>());

    assert_eq!((run.code, run.stop().0, run.steps("lens")), (0, "exhausted", vec!["feature".to_string(); 3]));
    for (id, fault) in faults {
        assert_has(run.covered(id), &format!("blocked: {id} was switched off after 3 faults"));
        assert_has(run.covered(id), fault);
        assert_has(&run.stderr, &format!("plugin `{id}` failed"));
    }
}

#[test]
fn a_lens_cannot_leave_the_bounds_or_act_without_end() {
    let (site, outside) = (Site::page("Hello"), Site::page(""));
    let workspace = Workspace::new().with_file("p.yaml", format!("lenses: {{trespass: {{url: '{}'}}}}", outside.url));
    let run = workspace.explore(&[
        &site.url,
        "--plugin",
        misbehaving_guests(),
        "--policy",
        "p.yaml",
        "--heuristic",
        "trespass",
        "--heuristic",
        "tireless",
    ]);
    assert_eq!(outside.lines(), [""; 0]);
    assert_has(run.covered("leads outside"), "leave at once");
    assert_has(run.covered("leave by script"), "leads outside");
    assert_eq!((run.steps("lens"), &run.log["steps"][0]["actions"]), (vec!["tireless".into()], &48.into()));
}

#[test]
fn an_oracle_that_failed_is_no_pass() {
    let site = Site::page(PAGES);
    let run = Workspace::new().explore(&[
        &site.url,
        "--plugin",
        misbehaving_guests(),
        "--oracle",
        "crashing",
        "--scope",
        "another",
    ]);
    assert_has(run.covered("crashing"), "blocked");
    assert_has(run.covered("crashing"), "cannot judge a real step");
    assert_eq!(run.stop().0, "exhausted");
}

#[test]
fn a_prohibition_switches_off_the_lenses_that_declare_its_subject() {
    let arguments = ["check", "http://localhost:1", "--plugin", misbehaving_guests(), "--heuristic", "spin"];
    let understood =
        Workspace::new().explore(&[&arguments[..], &["--out-of-bounds", "不得做安全類測試"]].concat()).json;
    assert_eq!(understood["lenses"], serde_json::json!(["feature"]));
    assert_eq!(understood["lenses_off"]["spin"], "lenses_about: access-control");
}

#[test]
fn a_file_that_is_no_plugin_of_this_version_is_refused_by_name() {
    let importing =
        |version| wat::parse_str(format!("(component (import \"explore:plugin/host@{version}\" (instance)))")).unwrap();
    let builtin = std::fs::read(repo("host/builtins/tours.wasm")).unwrap();
    for (bytes, part) in [
        (b"hello".to_vec(), "not WebAssembly"),
        (wat::parse_str("(module)").unwrap(), "core WebAssembly module"),
        (builtin[..2000].to_vec(), "not a valid component"),
        (wat::parse_str("(component)").unwrap(), "exports neither"),
        (importing("1.9.0"), "built for plugin interface 1.9.0, and this explore accepts 1.0 to 1.1; upgrade explore"),
        (importing("0.3.0"), "build the plugin again"),
    ] {
        let run = Workspace::new().with_file("odd.wasm", bytes).run(&["plugin", "check", "odd.wasm"]);
        assert_eq!(run.code, 2);
        assert_has(&run.stderr, "cannot load plugin odd.wasm");
        assert_has(&run.stderr, part);
    }
}
