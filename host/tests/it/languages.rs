//! The JavaScript and Python plugins, whose tools `make test` installs.
//!
//! Each component carries an interpreter, which is slow to compile. So a language's example and its three scaffolds
//! are built as one plugin.

use crate::authoring::{KINDS, assert_scaffolds_run, succeed};
use crate::support::{Site, Workspace, assert_has, column, repo};
use std::fs;

const JOINT: &str = "joint/joint.wasm";

const JS_EXPORTS: &str = r#"
const join = (parts, ...methods) => {
  const owner = (id) => parts.find((part) => part.describe().some((info) => info.id === id));
  const forward = (method) => [method, (id, ...rest) => owner(id)[method](id, ...rest)];
  return { describe: () => parts.flatMap((part) => part.describe()), ...Object.fromEntries(methods.map(forward)) };
};
export const lens = join(lenses, "propose", "advance");
export const oracle = join(oracles, "judge", "conclude");
"#;

const PYTHON_ENTRY: &str = r#"
from importlib import import_module
from wit_world import exports

LENSES = {id: import_module(f"{id}.plugin").Lens() for id in ["my-heuristic", "my-tour"]}
ORACLES = {id: import_module(f"{id}.plugin").Oracle() for id in ["house-rules", "my-oracle"]}

class Lens(exports.Lens):
    def describe(self): return [info for part in LENSES.values() for info in part.describe()]
    def propose(self, id, *rest): return LENSES[id].propose(id, *rest)
    def advance(self, id, *rest): return LENSES[id].advance(id, *rest)

class Oracle(exports.Oracle):
    def describe(self): return [info for part in ORACLES.values() for info in part.describe()]
    def judge(self, id, *rest): return ORACLES[id].judge(id, *rest)
    def conclude(self, id): return ORACLES[id].conclude(id)
"#;

/// A JavaScript plugin is one file, so each part goes into a block of its own. It names the first version of the
/// interface, whose sources must still build.
fn js_entry(parts: &[String]) -> String {
    let block = |part: &String| {
        let (imports, body): (Vec<_>, Vec<_>) = part.lines().partition(|line| line.starts_with("import "));
        let body = body.join("\n").replace("export const lens =", "const lens = lenses[lenses.length] =");
        let body = body.replace("export const oracle =", "const oracle = oracles[oracles.length] =");
        format!("{}\n{{\n{body}\n}}\n", imports.join("\n"))
    };
    format!("const lenses = [], oracles = [];\n{}{JS_EXPORTS}", String::from_iter(parts.iter().map(block)))
        .replace("@1.1.0", "@1.0.0")
}

/// Builds [`JOINT`], and runs the cases of all its parts.
fn joined(language: &str, main: &str, entry: fn(&[String]) -> String, example: &str, tools: &str) -> Workspace {
    let source = repo("examples/plugins").join(example);
    assert!(source.join(tools).is_dir(), "run `scripts/install-plugin-tools`, or `make test`");
    let inherited = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths([source.join(tools)].into_iter().chain(std::env::split_paths(&inherited))).unwrap();
    let workspace = Workspace::new()
        .with_variable("PATH", path.to_str().unwrap())
        .with_file(&format!("joint/{example}/{main}"), fs::read(source.join(main)).unwrap())
        .with_file(&format!("joint/tests/{example}.yaml"), fs::read(source.join("tests/cases.yaml")).unwrap());
    for kind in KINDS {
        succeed(&workspace, &["plugin", "new", &format!("joint/my-{kind}"), "--kind", kind, "--lang", language]);
        let [from, to] = [format!("joint/my-{kind}/tests/cases.yaml"), format!("joint/tests/my-{kind}.yaml")];
        fs::rename(workspace.path(from), workspace.path(to)).unwrap();
    }
    let ids = [example, "my-heuristic", "my-tour", "my-oracle"];
    let parts = ids.map(|id| fs::read_to_string(workspace.path(format!("joint/{id}/{main}"))).unwrap());
    let workspace = workspace.with_file(&format!("joint/{main}"), entry(&parts));
    let report = succeed(&workspace, &["plugin", "test", "joint"]);
    for id in ids {
        assert_has(&report, &format!("ok   {id}: "));
    }
    workspace
}

#[test]
fn the_javascript_scaffolds_work_and_the_example_finds_a_control_that_no_key_operates() {
    let workspace = joined("js", "plugin.js", js_entry, "keyboard-tour", "node_modules/.bin");
    assert_scaffolds_run(&workspace, JOINT);

    let site = Site::page(
        r#"<button onclick="this.after('!')">Fine</button> <div onclick="this.after('!')">Mouse only</div>"#,
    );
    let run = workspace.explore(&[&site.url, "--plugin", JOINT, "--tour", "keyboard-tour"]);
    assert_eq!(run.findings(), ["fail keyboard-access"]);
    assert_has(&column(&run.json["findings"], "title")[0], "Mouse only");
}

#[test]
fn the_python_scaffolds_work_and_the_example_finds_a_broken_house_rule() {
    let workspace = joined("python", "plugin.py", |_| PYTHON_ENTRY.into(), "house-rules", ".venv/bin");
    assert_scaffolds_run(&workspace, JOINT);

    let site = Site::page(r#"<title>Home</title><h1>Home</h1><a href="https://example.test/">click here</a>"#);
    let run = workspace.explore(&[&site.url, "--plugin", JOINT, "--oracle", "house-rules"]);
    assert_eq!(run.findings(), ["fail house-rules"]);
}

/// The joint plugin exports both, so it cannot show this.
#[test]
fn a_scaffold_alone_is_built_to_export_only_what_it_defines() {
    for (language, tool) in [("js", "node_modules/.bin/jco"), ("python", ".venv/bin/componentize-py")] {
        for (kind, export) in KINDS.into_iter().zip(["export lens;", "export lens;", "export oracle;"]) {
            let workspace = Workspace::new();
            succeed(&workspace, &["plugin", "new", "mine", "--kind", kind, "--lang", language]);
            // A tool that fails at once, after the world has been written for it.
            let stand_in = workspace.path("mine").join(tool);
            fs::create_dir_all(stand_in.parent().unwrap()).unwrap();
            std::os::unix::fs::symlink(which::which("false").unwrap(), stand_in).unwrap();
            assert_has(workspace.run(&["plugin", "build", "mine"]).stderr, "the plugin does not build");
            let world = fs::read_to_string(workspace.path("mine/.explore/wit/built.wit")).unwrap();
            let exports: Vec<_> = world.lines().map(str::trim).filter(|line| line.starts_with("export")).collect();
            assert_eq!(exports, [export], "{language} {kind}");
        }
    }
}
