//! The JavaScript and Python plugins. `make test-languages` installs their tools and runs these.

use crate::authoring::{assert_scaffolds_work, succeed};
use crate::support::{Site, Workspace, assert_has, repo};

fn with_tools() -> Workspace {
    let tools =
        ["keyboard-tour/node_modules/.bin", "house-rules/.venv/bin"].map(|it| repo("examples/plugins").join(it));
    let inherited = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths(tools.into_iter().chain(std::env::split_paths(&inherited))).unwrap();
    Workspace::new().with_variable("PATH", path.to_str().unwrap())
}

/// Builds an example, runs its cases, and returns its component.
fn tested(workspace: &Workspace, name: &str) -> String {
    let folder = repo("examples/plugins").join(name);
    succeed(workspace, &["plugin", "test", folder.to_str().unwrap()]);
    folder.join(format!("{name}.wasm")).display().to_string()
}

#[test]
#[ignore = "slow: run `make test-languages`"]
fn the_javascript_tour_finds_a_control_that_no_key_operates() {
    let workspace = with_tools();
    let site = Site::page(
        r#"<button onclick="this.after('!')">Fine</button> <div onclick="this.after('!')">Mouse only</div>"#,
    );
    let run =
        workspace.explore(&[&site.url, "--plugin", &tested(&workspace, "keyboard-tour"), "--tour", "keyboard-tour"]);
    assert_eq!(run.findings(), ["fail keyboard-access"]);
    assert_has(run.json["findings"][0]["title"].to_string(), "Mouse only");
}

#[test]
#[ignore = "slow: run `make test-languages`"]
fn the_python_oracle_finds_a_broken_house_rule() {
    let workspace = with_tools();
    let site = Site::page(r#"<title>Home</title><h1>Home</h1><a href="https://example.test/">click here</a>"#);
    let run =
        workspace.explore(&[&site.url, "--plugin", &tested(&workspace, "house-rules"), "--oracle", "house-rules"]);
    assert_eq!(run.findings(), ["fail house-rules"]);
}

#[test]
#[ignore = "slow: run `make test-languages`"]
fn each_javascript_scaffold_works_as_generated() {
    assert_scaffolds_work("js", &with_tools());
}

#[test]
#[ignore = "slow: run `make test-languages`"]
fn each_python_scaffold_works_as_generated() {
    assert_scaffolds_work("python", &with_tools());
}
