//! Calls that share one address: a real GraphQL server, and the batches of a page.

use crate::support::{Reply, Run, Site, Workspace, assert_has, column, node_modules, repo};
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

const STORED: &str = r#"["Scale 1","Scale 2","Scale 3","Scale 4","Scale 5","Soil 1","Soil 2"]"#;

/// Returns the run, and what the server holds after it.
fn explore_laboratory(faults: &[&str], contract: &str, more: &[&str]) -> (Run, String) {
    let mut server = Command::new("node");
    server.arg(node_modules().with_file_name("host/tests/graphql/server.js")).args(faults);
    let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
    let api = format!("http://127.0.0.1:{}/graphql", lines.next().unwrap());
    let workspace = Workspace::new()
        .with_account("ada", "ada-pass-2026")
        .with_variable("EXPLORE_OTHER_USERNAME", "tim")
        .with_variable("EXPLORE_OTHER_PASSWORD", "tim-pass-2026");
    let run = workspace.explore(&[&[&api, "--api-base", &api, "--contract", contract], more].concat());
    server.wait().unwrap();
    (run, lines.next().unwrap())
}

#[test]
fn a_healthy_server_gives_no_finding_and_is_left_as_it_was() {
    let schema = repo("host/tests/graphql/schema.graphql");
    for (contract, more) in [("/graphql", &[][..]), (schema.to_str().unwrap(), &["--tour", "authz"])] {
        let (run, stored) = explore_laboratory(&[], contract, more);
        run.assert_no_finding();
        assert_eq!(stored, STORED);
        for name in ["createSpecimen", "specimen", "updateSpecimen", "deleteSpecimen"] {
            assert_has(run.covered(name), "answered 200");
        }
    }
}

#[test]
fn six_planted_faults_are_convicted() {
    let faults = ["keeper-crashes", "notes-lost", "volume-stays", "delete-ignored", "open-read", "open-edit"];
    let (run, _) =
        explore_laboratory(&faults, "/graphql", &["--tour", "contract", "--tour", "records", "--tour", "authz"]);
    let findings = &run.json["findings"];
    let fails = column(findings, "title").into_iter().zip(column(findings, "status")).filter(|it| it.1 == "fail");
    let titles = Vec::from_iter(fails.map(|it| it.0)).join("\n");
    for part in [
        "at \"keeper\"",
        "\"notes\" is not saved with a new record",
        "\"volume\" is not saved by an edit",
        "A deleted record is still in specimen",
        "`other` can read another role's record: POST /graphql#specimen",
        "`other` can edit another role's record: POST /graphql#updateSpecimen",
    ] {
        assert_has(&titles, part);
    }
}

#[test]
fn a_crash_under_status_200_is_a_finding_of_its_own_call_and_a_refusal_is_none() {
    let site = Site::serve(|call| match call.path.split('?').next().unwrap() {
        "/graphql" if call.body.contains("keepers") => Reply::json(json!({
            "data": { "rooms": [], "keepers": null },
            "errors": [{ "message": "Not allowed", "path": ["keepers"], "extensions": { "code": "INTERNAL_SERVER_ERROR" } }],
        })),
        "/rpc" => Reply::json(json!([
            { "jsonrpc": "2.0", "id": 1, "result": [] },
            { "jsonrpc": "2.0", "id": 2, "error": { "code": -32603, "message": "Internal error" } },
        ])),
        _ => Reply::html(
            r#"<html lang=en><title>Rooms</title><h1>Rooms</h1><script>
            const post = (url, body) => fetch(url, { method: "POST", body: JSON.stringify(body) }).then((it) => it.json());
            post("/graphql", { query: "{ rooms { id } keepers { id } }" });
            post("/rpc", ["floor.list", "rota.list"].map((method, at) => ({ jsonrpc: "2.0", id: at + 1, method })));
            </script>"#,
        ),
    });
    let run = Workspace::new().explore(&[&site.url, "--max-steps", "1"]);
    assert_eq!(column(&run.json["findings"], "title"), ["Server error in rota.list"]);
    for (name, status) in [("rooms", "200"), ("keepers", "403"), ("floor.list", "200")] {
        assert_has(run.covered(name), status);
    }
}
