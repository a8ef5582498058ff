//! The compiled built-ins: fresh, documented, and passing their own cases.

use crate::support::{Workspace, assert_has, column, repo};
use sha2::{Digest, Sha256};

#[test]
fn the_compiled_builtins_are_as_new_as_their_sources() {
    let files = ["wit", "plugins"].into_iter().flat_map(|folder| Workspace::new().files(repo(folder)));
    let mut lines: Vec<_> = files
        .map(|(path, bytes)| (path.strip_prefix(repo("")).unwrap().display().to_string(), bytes))
        .filter(|(path, _)| {
            [".rs", ".wit", ".txt", "Cargo.toml"].iter().any(|it| path.ends_with(it))
                && !path.starts_with("plugins/sdk/wit")
        })
        .map(|(path, bytes)| (path, hex::encode(Sha256::digest(bytes))))
        .collect();
    lines.sort();
    let actual: String = lines.iter().map(|(path, hash)| format!("{hash}  {path}\n")).collect();
    assert!(actual == std::fs::read_to_string(repo("host/builtins/sources.sha256")).unwrap(), "run `make builtins`");
}

#[test]
fn each_builtin_has_cases_and_passes_them() {
    let mut report = String::new();
    for name in ["tours", "heuristics", "oracles"] {
        let (source, component) = (repo(&format!("plugins/{name}")), repo(&format!("host/builtins/{name}.wasm")));
        let run = Workspace::new().run(&[
            "plugin",
            "test",
            source.to_str().unwrap(),
            "--component",
            component.to_str().unwrap(),
        ]);
        assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
        report += &run.stdout;
    }
    for id in column(&Workspace::new().run(&["plugin", "list", "--json"]).json, "id") {
        assert_has(&report, &format!(" {id}: "));
    }
}

#[test]
fn the_catalogue_in_the_docs_is_what_the_plugins_describe() {
    let catalogue = std::fs::read_to_string(repo("docs/catalogue.md")).unwrap();
    for entry in Workspace::new().run(&["plugin", "list", "--json"]).json.as_array().unwrap() {
        let cell = |key: &str| entry[key].as_str().unwrap();
        let cells = if cell("kind") == "oracle" { ["default_level", "description"] } else { ["kind", "assumption"] };
        assert_has(&catalogue, &format!("| `{}` | {} | {} |", cell("id"), cell(cells[0]), cell(cells[1])));
    }
}

#[test]
fn each_rule_of_a_builtin_has_an_offending_case_and_a_row_in_the_catalogue() {
    let catalogue = std::fs::read_to_string(repo("docs/catalogue.md")).unwrap();
    let entries = Workspace::new().run(&["plugin", "list", "--json"]).json;
    // The `rules` oracle takes its rules from the policy.
    for oracle in entries.as_array().unwrap().iter().filter(|it| it["kind"] == "oracle" && it["id"] != "rules") {
        let oracle_id = oracle["id"].as_str().unwrap();
        let cases = Workspace::new().yaml(repo(&format!("plugins/oracles/tests/{oracle_id}.yaml")));
        let offending: Vec<_> = (cases.as_array().unwrap().iter())
            .filter(|case| case["expect"].as_array().is_some_and(|titles| !titles.is_empty()))
            .filter_map(|case| Some(format!("{oracle_id}/{}", case["rule"].as_str()?)))
            .collect();
        let ids = column(&oracle["rules"], "id");
        assert!(!ids.is_empty(), "{oracle_id} declares no rule");
        for (id, description) in ids.iter().zip(column(&oracle["rules"], "description")) {
            assert!(offending.contains(id), "no case names {id} and expects a verdict");
            assert_has(&catalogue, &format!("| `{id}` | {description} |"));
        }
    }
}
