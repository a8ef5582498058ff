//! From nothing to a running plugin, with only the binary.

use crate::support::{Reply, Site, Workspace, assert_has, column, repo};
use sha2::{Digest, Sha256};

#[track_caller]
pub fn succeed(workspace: &Workspace, arguments: &[&str]) -> String {
    let run = workspace.run(arguments);
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
    run.stdout
}

pub const KINDS: [&str; 3] = ["heuristic", "tour", "oracle"];

/// Has the scaffolds `my-heuristic`, `my-tour` and `my-oracle` each do something on a page.
pub fn assert_scaffolds_run(workspace: &Workspace, plugins: &[&str]) {
    let site = Site::serve(|call| {
        let content = if call.path == "/" { "<p>Lorem ipsum</p><a href=/a>Alpha</a>" } else { "" };
        Reply::html(format!("<title>Shop</title><h1>Shop</h1>{content}"))
    });
    let run = workspace.explore(&[&[&site.url, "--tour", "my-tour", "--heuristic", "my-heuristic"], plugins].concat());
    assert_eq!(run.findings(), ["anomaly my-oracle"], "{}", run.stderr);
    run.assert_lens_ran("my-tour").assert_lens_ran("my-heuristic").assert_no_fault();
}

#[test]
fn each_rust_scaffold_works_as_generated() {
    let workspace = Workspace::new();
    for kind in KINDS {
        let name = format!("plugins/my-{kind}");
        succeed(&workspace, &["plugin", "new", &name, "--kind", kind, "--lang", "rust"]);
        assert_has(succeed(&workspace, &["plugin", "test", &name]), "ok   cases: ");
    }
    assert_scaffolds_run(&workspace, &["--plugin", "plugins"]);
}

#[test]
fn a_scaffolded_heuristic_finds_a_demo_bug_that_the_builtins_miss() {
    let workspace = Workspace::new();
    succeed(&workspace, &["plugin", "new", "coupon-stacking", "--kind", "heuristic"]);
    let example = |file| std::fs::read(repo("examples/plugins/coupon-stacking").join(file)).unwrap();
    let workspace = workspace.with_file("coupon-stacking/src/lib.rs", example("src/lib.rs"));
    assert_eq!(workspace.run(&["plugin", "test", "coupon-stacking"]).code, 1, "the scaffold's case no longer fits");
    let workspace = workspace.with_file("coupon-stacking/tests/cases.yaml", example("tests/cases.yaml"));
    succeed(&workspace, &["plugin", "test", "coupon-stacking"]);

    let with_plugin =
        ["--plugin", "coupon-stacking/coupon-stacking.wasm", "--heuristic", "coupon-stacking", "--max-steps", "5"];
    let demo = |bugs, more: &[&str]| workspace.explore(&[&["demo", "--bugs", bugs], more].concat());
    demo("stacking-coupon", &[]).assert_no_finding();
    demo("none", &[&with_plugin[..], &["--oracle", "user-expectation"]].concat())
        .assert_no_finding()
        .assert_lens_ran("coupon-stacking")
        .assert_oracle_checked("user-expectation");
    let run = demo("stacking-coupon", &with_plugin);
    assert_eq!((run.code, run.findings()), (1, vec!["fail user-expectation".into()]));

    let hash = hex::encode(Sha256::digest(std::fs::read(workspace.path(with_plugin[1])).unwrap()));
    assert!(
        run.log["plugins"].as_array().unwrap().iter().any(|it| it["id"] == "coupon-stacking" && it["sha256"] == hash)
    );

    let case = format!(
        "- {{name: real, recording: ../../{}/recordings/00004.json.zst, expect: [coupon]}}",
        run.json["session"].as_str().unwrap()
    );
    succeed(&workspace.with_file("coupon-stacking/tests/recorded.yaml", case), &["plugin", "test", "coupon-stacking"]);
}

#[test]
fn a_missing_toolchain_is_named_and_nothing_is_overwritten() {
    let workspace = Workspace::new().with_variable("PATH", "");
    for (language, part) in [
        ("rust", "https://rustup.rs"),
        ("ts", "npm install"),
        ("js", "npm install"),
        ("python", "pip install -r requirements.txt"),
    ] {
        succeed(&workspace, &["plugin", "new", language, "--kind", "tour", "--lang", language]);
        assert_has(workspace.run(&["plugin", "build", language]).stderr, part);
    }
    assert_has(workspace.run(&["plugin", "new", "rust", "--kind", "oracle"]).stderr, "exists already");
    assert_has(workspace.run(&["plugin", "new", "two words", "--kind", "oracle"]).stderr, "cannot be a plugin's id");
}

#[test]
fn the_sdk_that_is_handed_out_has_the_dependencies_of_ours() {
    let read = |file| std::fs::read_to_string(repo(file)).unwrap();
    let handed_out = read("host/templates/rust/sdk-manifest");
    assert_has(read("plugins/sdk/Cargo.toml"), &handed_out[handed_out.find("[dependencies]").unwrap()..]);
}

#[test]
fn plugins_load_from_a_project_and_a_policy_and_replace_builtins() {
    let tours = std::fs::read(repo("host/builtins/tours.wasm")).unwrap();
    let hash = hex::encode(Sha256::digest(&tours));
    let workspace = Workspace::new()
        .with_file("config/shop/plugins/ours.wasm", &tours)
        .with_file("policies/pinned.wasm", &tours)
        .with_file("policies/right.yaml", format!("plugins: [{{path: pinned.wasm, sha256: '{hash}'}}]"))
        .with_file("policies/wrong.yaml", "plugins: [{path: pinned.wasm, sha256: 'abc'}]");
    let run = workspace.run(&["check", "--project", "shop", "--url", "http://localhost:1"]);
    assert_has(run.stderr, "config/shop/plugins/ours.wasm replaces the built-in `feature`");
    let listed = workspace.run(&["plugin", "list", "--policy", "policies/right.yaml", "--json"]).json;
    assert_eq!((&listed[0]["id"], &listed[0]["origin"]), (&"feature".into(), &"policies/pinned.wasm".into()));
    assert_has(
        workspace.run(&["plugin", "list", "--policy", "policies/wrong.yaml"]).stderr,
        &format!("its sha256 is {hash}, but the policy pins abc"),
    );
}

#[test]
fn compiled_code_is_cached() {
    let workspace = Workspace::new().with_variable("EXPLORE_CACHE_DIR", "cache");
    succeed(&workspace, &["plugin", "list"]);
    assert!(workspace.files("cache").iter().filter(|(_, bytes)| bytes.len() > 100_000).count() >= 3);
}

#[test]
fn a_plugin_of_each_released_interface_still_loads_and_runs() {
    let site = Site::page("<h1>Home</h1><p>Lorem ipsum</p>");
    let released = Workspace::new().files(repo("host/tests/compat"));
    let components: Vec<_> =
        released.iter().map(|(path, _)| path.to_str().unwrap()).filter(|it| it.ends_with(".wasm")).collect();
    assert!(!components.is_empty());
    for component in components {
        let run = Workspace::new().explore(&[&site.url, "--plugin", component, "--heuristic", "compat-lens"]);
        assert_eq!(
            (run.steps("lens"), column(&run.json["findings"], "oracle")),
            (vec!["compat-lens".into()], vec!["compat-oracle".into()])
        );
    }
}
