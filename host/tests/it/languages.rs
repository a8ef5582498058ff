//! A heuristic with its oracle in each language, and the TypeScript and Python SDKs, whose tools `make test` installs.
//!
//! A component of those two carries an interpreter, which is slow to compile. So all of a language's examples and
//! scaffolds are built as one plugin.

use crate::authoring::{KINDS, assert_scaffolds_run, succeed};
use crate::support::{Site, Workspace, assert_has, column, repo};
use std::fs;
use std::os::unix::fs::symlink;

const JOINT: &str = "desk/joint/joint.wasm";
const EXAMPLE: &str = "examples/plugins/closed-ticket";

const TS_HELPERS: &str = r#"import { amounts, oracle, records } from "explore-sdk";
oracle({ id: "helpers", description: "shows what the helpers give", settings: { most: 1 }, judge(step, judgement) {
  console.log("printed");
  const fact = step.after.facts()[0];
  const said = [fact.label, amounts(fact.value)[0].value, step.turns()[0].notices()[0].tone, step.after.entries().length];
  const field = { key: "", label: "", kind: "number", value: "1234.5" };
  judgement.report({ title: `${said.join(" ")} ${records.agrees(field, "1.234,50") && "agrees"}`, expected: "", actual: "" });
}});
"#;

const PYTHON_HELPERS: &str = r#"from explore_sdk import Oracle, amounts, records
class Helpers(Oracle):
    id, description, settings = "helpers", "shows what the helpers give", {"most": 1}
    def judge(self, step, judgement):
        print("printed")
        fact = step.after.facts()[0]
        said = [fact.label, float(amounts(fact.value)[0].value), step.turns()[0].notices()[0].tone, len(step.after.entries())]
        agrees = records.agrees(records.Field("", "", "number", "1234.5", None), "1.234,50") and "agrees"
        judgement.report(" ".join(map(str, [*said, agrees])), "", "")
"#;

const HELPER_CASES: &str = "
- name: the helpers
  html: '<p>Due: 1.234,50 €</p><main><ul><li><a href=/1>Boiler</a> leaks<li><a href=/2>Lift</a> stuck<li><a href=/3>Door</a> open</ul></main>'
  actions: [{do: reload, html: '<p>Due: 1.234,50 €</p><p role=alert class=error>No</p><main><ul><li><a href=/1>Boiler</a> leaks<li><a href=/2>Lift</a> stuck<li><a href=/3>Door</a> open</ul></main>'}]
  expect: [Due 1234.5 error 3 agrees]
";

/// With the help desk where the example's cases look for it, and the tools of a language on `PATH`.
fn beside_the_help_desk(tools: &str) -> Workspace {
    let (example, inherited) = (repo(EXAMPLE), std::env::var_os("PATH").unwrap());
    assert!(example.join(tools).is_dir(), "run `scripts/install-plugin-tools`, or `make test`");
    let path =
        std::env::join_paths([example.join(tools)].into_iter().chain(std::env::split_paths(&inherited))).unwrap();
    let workspace = Workspace::new().with_variable("PATH", path.to_str().unwrap());
    fs::create_dir(workspace.path("desk")).unwrap();
    for name in ["helpdesk.py", ".venv"] {
        symlink(example.join(name), workspace.path("desk").join(name)).unwrap();
    }
    workspace
}

#[track_caller]
fn closed_ticket(file: &str) -> String {
    let source = fs::read_to_string(repo(EXAMPLE).join(file)).unwrap();
    assert!(source.lines().count() < 60, "the docs say that it has under 60 lines");
    source
}

#[track_caller]
fn assert_convicts_only_the_planted_bug(report: &str) {
    assert_has(report, "ok   closed-ticket: a closed ticket that can still be edited is convicted");
    assert_has(report, "ok   closed-ticket: one that cannot is not");
}

/// Builds [`JOINT`], and runs the cases of all its parts.
fn joined(language: &str, extension: &str, example: &str, tools: &str, helpers: &str) -> Workspace {
    let (other, main) = (repo("examples/plugins").join(example), format!("plugin.{extension}"));
    let mut workspace = beside_the_help_desk(tools);
    succeed(&workspace, &["plugin", "new", "desk/joint", "--kind", "heuristic", "--lang", language]);
    let read = |path| fs::read_to_string(path).unwrap();
    let mut parts = vec![
        (example.to_string(), read(other.join(&main)), read(other.join("tests/cases.yaml"))),
        ("closed-ticket".into(), closed_ticket(&format!("{language}/{main}")), read(repo(EXAMPLE).join("cases.yaml"))),
        ("helpers".into(), helpers.into(), HELPER_CASES.into()),
    ];
    for kind in KINDS {
        let id = format!("my-{kind}");
        succeed(&workspace, &["plugin", "new", &id, "--kind", kind, "--lang", language]);
        parts.push((
            id.clone(),
            read(workspace.path(&id).join(&main)),
            read(workspace.path(&id).join("tests/cases.yaml")),
        ));
    }
    let mut entry = String::new();
    for (id, source, cases) in &parts {
        let module = id.replace('-', "_");
        entry += &if language == "ts" { format!("import \"./{module}.js\";\n") } else { format!("import {module}\n") };
        workspace = workspace.with_file(&format!("desk/joint/{module}.{extension}"), source);
        workspace = workspace.with_file(&format!("desk/joint/tests/{id}.yaml"), cases);
    }
    fs::remove_file(workspace.path("desk/joint/tests/cases.yaml")).unwrap();
    let workspace = workspace.with_file(&format!("desk/joint/{main}"), entry);
    let report = succeed(&workspace, &["plugin", "test", "desk/joint"]);
    parts.iter().for_each(|(id, ..)| assert_has(&report, &format!("ok   {id}: ")));
    assert_convicts_only_the_planted_bug(&report);

    let broken = "[{name: no fact, id: helpers, html: <p>Hello</p>}, {name: bad, id: helpers, settings: {most: many}}]";
    let workspace = workspace.with_file("broken/tests/cases.yaml", broken);
    let report = workspace.run(&["plugin", "test", "broken", "--component", JOINT]).stdout;
    let line = if language == "ts" { "helpers.ts:5 [const said = [fact.label" } else { "helpers.py:6 [fact = step" };
    [line, "log: printed", "`most` must be a number"].iter().for_each(|part| assert_has(&report, part));
    workspace.with_file("quiet.yaml", "oracles: {helpers: off}")
}

#[test]
fn the_rust_example_convicts_a_closed_ticket_that_can_be_edited() {
    let workspace = beside_the_help_desk(".venv/bin");
    succeed(&workspace, &["plugin", "new", "desk/closed-ticket", "--kind", "tour"]);
    fs::remove_file(workspace.path("desk/closed-ticket/tests/cases.yaml")).unwrap();
    let workspace = workspace
        .with_file("desk/closed-ticket/src/lib.rs", closed_ticket("rust/src/lib.rs"))
        .with_file("desk/closed-ticket/tests/closed-ticket.yaml", fs::read(repo(EXAMPLE).join("cases.yaml")).unwrap());
    assert_convicts_only_the_planted_bug(&succeed(&workspace, &["plugin", "test", "desk/closed-ticket"]));
}

#[test]
fn the_typescript_scaffolds_and_examples_work() {
    let workspace = joined("ts", "ts", "keyboard-tour", "ts/node_modules/.bin", TS_HELPERS);
    assert_scaffolds_run(&workspace, &["--plugin", JOINT, "--policy", "quiet.yaml"]);

    let site = Site::page(
        r#"<button onclick="this.after('!')">Fine</button> <div onclick="this.after('!')">Mouse only</div>"#,
    );
    let run = workspace.explore(&[&site.url, "--plugin", JOINT, "--policy", "quiet.yaml", "--tour", "keyboard-tour"]);
    assert_eq!(run.findings(), ["fail keyboard-access"]);
    assert_has(&column(&run.json["findings"], "title")[0], "Mouse only");
}

#[test]
fn the_python_scaffolds_and_examples_work() {
    let workspace = joined("python", "py", "house-rules", "python/.venv/bin", PYTHON_HELPERS);
    assert_scaffolds_run(&workspace, &["--plugin", JOINT, "--policy", "quiet.yaml"]);

    let site = Site::page(r#"<title>Home</title><h1>Home</h1><a href="https://example.test/">click here</a>"#);
    let run = workspace.explore(&[&site.url, "--plugin", JOINT, "--policy", "quiet.yaml", "--oracle", "house-rules"]);
    assert_eq!(run.findings(), ["fail house-rules"]);
}

/// Compiling the component to machine code is what takes long, and the tests above show that. So it is taken from the
/// tool, which then fails.
#[test]
fn a_source_for_the_bare_interface_still_builds_and_exports_only_what_it_defines() {
    for (main, tools, tool) in
        [("plugin.js", "node_modules/.bin", "jco"), ("plugin.py", ".venv/bin", "componentize-py")]
    {
        let real = repo(EXAMPLE).join(if tool == "jco" { "ts" } else { "python" }).join(tools).join(tool);
        let wrapper = format!(
            "#!/bin/sh\n'{}' \"$@\" || exit\nfor last; do :; done\ncp \"$last\" built\nexit 1\n",
            real.display()
        );
        let workspace = Workspace::new()
            .with_file(&format!("mine/{main}"), fs::read(repo("host/tests/compat/sources").join(main)).unwrap())
            .with_file(&format!("mine/{tools}/{tool}"), wrapper);
        let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        fs::set_permissions(workspace.path(format!("mine/{tools}/{tool}")), executable).unwrap();
        let run = workspace.run(&["plugin", "build", "mine"]);
        assert!(fs::read(workspace.path("mine/built")).is_ok_and(|it| it.starts_with(b"\0asm")), "{}", run.stderr);
        let world = fs::read_to_string(workspace.path("mine/.explore/wit/built.wit")).unwrap();
        assert_eq!(
            Vec::from_iter(world.lines().map(str::trim).filter(|line| line.starts_with("export"))),
            ["export oracle;"]
        );
    }
}
