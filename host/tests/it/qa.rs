//! Requests, environments, scenarios and plans.

use crate::support::{Agent, Reply, Site, Workspace, assert_has};
use serde_json::{Value, json};
use std::os::unix::fs::PermissionsExt;

const TOKEN: &str = "issued-token-0123456789";

fn api() -> Site {
    Site::serve(|call| match call.path.as_str() {
        "/login" => Reply::json(json!({ "token": TOKEN, "items": [{ "id": 7 }] })).header("set-cookie", "sid=abc"),
        "/old" => Reply::redirect("/echo"),
        _ => Reply::json(json!({ "got": call.body })),
    })
}

fn request(key: &str, url: &str, assertions: Value) -> Value {
    json!({ "step_key": key, "action": "http_request", "config": { "method": "GET", "url": url }, "assertions": assertions })
}

#[test]
fn bodies_are_sent_in_their_forms_and_extracted_values_become_variables() {
    let (site, workspace) = (api(), Workspace::new().with_file("note.txt", "from disk"));
    let mut agent = Agent::start(&workspace, json!({ "environment": { "base": site.url } }));
    let extract = json!({ "token": "$.token", "id": "items.0.id", "lost": "$.nothing" });
    let reply = agent.act(json!({ "http_request": { "method": "POST", "url": "{{base}}login" }, "extract": extract }));
    ["**Status:** 200", "set-cookie: ***", "- token = ***", "- id = 7", "lost is not set"]
        .iter()
        .for_each(|part| assert_has(&reply, part));
    assert!(!reply.contains(TOKEN));

    let multipart = json!({ "type": "multipart", "boundary": "B", "files": [{ "name": "f", "path": "note.txt" }] });
    for (body, kind, sent) in [
        (json!({ "type": "json", "value": ["{{id}}"] }), "application/json", r#"["7"]"#),
        (json!({ "type": "pet" }), "application/json", r#"{"type":"pet"}"#),
        (json!({ "type": "graphql", "query": "{a}" }), "application/json", r#"{"query":"{a}"}"#),
        (json!({ "type": "form", "fields": { "a": "b c" } }), "application/x-www-form-urlencoded", "a=b+c"),
        (json!({ "type": "binary", "content_base64": "aGk=" }), "application/octet-stream", "hi"),
        (json!("plain {{unknown}}"), "text/plain", "plain {{unknown}}"),
        (
            multipart,
            "multipart/form-data; boundary=B",
            "filename=\"f\"\r\nContent-Type: application/octet-stream\r\n\r\nfrom disk\r\n--B--",
        ),
    ] {
        agent.act(json!({ "http_request": { "method": "PUT", "url": "{{base}}echo", "body": body, "auth": { "type": "bearer", "token": "{{token}}" } } }));
        let call = site.calls().pop().unwrap();
        assert_has(call.header("content-type"), kind);
        assert_has(&call.body, sent);
        assert_eq!((call.header("authorization"), call.header("cookie")), (&*format!("Bearer {TOKEN}"), ""));
    }
    assert_has(agent.act(json!({ "http_request": { "method": "POST", "url": "{{base}}old" } })), "**Status:** 200");
    let poll = json!({ "until": { "type": "status_code", "expected": 201 }, "interval_ms": 10, "timeout_ms": 50 });
    assert_has(
        agent.act(json!({ "http_request": { "method": "GET", "url": "{{base}}echo", "poll": poll } })),
        "**Error:** polling timed out",
    );
    assert_has(agent.call("get_exploration_log", json!({})), "\"token\":\"{{token}}\"");
}

#[test]
fn an_environment_gives_variables_and_secrets_in_order_and_masks_the_secrets() {
    let environment = json!({
        "variables": { "a": "{$SHOP_A}", "b": "{$SHOP_UNSET:-fallback}", "c": "of the file", "d": "of the file" },
        "secrets": {
            "d": { "type": "literal", "value": "plain-secret" },
            "e": { "type": "env", "value": "SHOP_E" },
            "op": { "type": "op", "value": "op://vault/item" },
            "aws": { "type": "aws_sm", "value": "shop", "json_key": "args" },
            "gcp": { "type": "gcp_sm", "value": "shop", "version": "3" },
            "hcv": { "type": "hcv", "value": "shop", "field": "key" },
        },
        "secret_providers": { "aws_sm": { "region": "north" } },
    });
    let mut workspace = Workspace::new().with_file(".aqua/environments/dev.json", format!("\u{feff}{environment}"));
    for (program, output) in [("op", "$*"), ("aws", r#"{\"args\":\"$*\"}"#), ("gcloud", "$*"), ("vault", "$*")] {
        workspace = workspace.with_file(&format!("bin/{program}"), format!("#!/bin/sh\necho \"{output}\""));
        std::fs::set_permissions(workspace.path("bin").join(program), std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    let programs = workspace.path("bin");
    let workspace = workspace
        .with_variable("PATH", programs.to_str().unwrap())
        .with_variable("SHOP_A", "system")
        .with_variable("SHOP_E", "env-secret");
    let (site, mut agent) = (api(), Agent::connect(&workspace));
    assert_has(
        agent.begin(json!({ "env_name": "dev", "environment": { "c": "override" } })),
        "**Variables loaded:** 9",
    );
    let reply = agent.act(json!({ "http_request": { "method": "POST", "url": site.url, "body": "{{a}}|{{b}}|{{c}}|{{d}}|{{e}}|{{op}}|{{aws}}|{{gcp}}|{{hcv}}" } }));
    assert_has(reply, "system|fallback|override|***|***|***|***|***|***");
    let fetched = "plain-secret|env-secret|read op://vault/item|\
        secretsmanager get-secret-value --secret-id shop --query SecretString --output text --region=north|\
        secrets versions access 3 --secret=shop|kv get -mount=secret -field=key shop";
    assert_has(&site.calls()[0].body, fetched);

    let workspace = workspace.with_file("explore.yaml", "target: 'http://localhost/{{a}}/{{c}}'");
    assert_eq!(
        workspace.run(&["check", "--json", "--env", "dev", "--var", "c=flag"]).json["target"],
        "http://localhost/system/flag"
    );
    assert_has(workspace.run(&["check", "--env", "prod"]).stderr, "there is no environment `prod`");
}

#[test]
fn a_scenario_keeps_to_its_dependencies_and_conditions_and_reports_progress() {
    let (site, workspace) = (api(), Workspace::new());
    let with = |mut step: Value, key: &str, value: Value| {
        step[key] = value;
        step
    };
    let checks = json!([
        { "type": "status_code_in", "expected": [200, 201] },
        { "type": "json_path", "path": "$.got", "condition": "exists" },
        { "type": "header", "name": "Content-Type", "condition": "matches", "expected": "^app.*json$" },
        { "type": "body_size", "condition": "between", "expected": [10, 10] },
        { "type": "body_hash", "algorithm": "md5", "expected": "2e720b27afb5478ccca4f3e29ff91725" },
        { "type": "body_contains", "expected": "got" },
    ]);
    let steps = json!([
        with(request("use", "{{base}}notes/{{id}}", checks), "depends_on", json!(["login"])),
        with(request("login", "{{base}}login", json!([])), "extract", json!({ "id": "$.items[0].id" })),
        with(
            request("unwanted", "{{base}}never", json!([])),
            "condition",
            json!({ "variable_not_equals": { "name": "id", "value": "7" } })
        ),
        request("wrong", "{{base}}", json!([{ "type": "status_code", "expected": 404 }])),
        with(request("after", "{{base}}never", json!([])), "depends_on", json!(["wrong"])),
    ]);
    let mut agent = Agent::connect(&workspace);
    let reply = agent.call(
        "run_scenario",
        json!({ "scenario": { "name": "Notes", "steps": steps }, "environment": { "base": site.url } }),
    );
    for part in [
        "**Status:** failed",
        "5 total, 2 passed, 1 failed, 0 errors, 2 skipped",
        "## [PASS] use (http_request)",
        "- id = 7",
    ] {
        assert_has(&reply, part);
    }
    assert_eq!(site.lines(), ["GET /login", "GET /notes/7", "GET /"]);
    assert_eq!((agent.notifications.len(), &agent.notifications[4]["params"]["progress"]), (5, &json!(5.0)));
    assert_has(
        agent.call("run_scenario", json!({ "scenario": { "name": "Notes", "requires": ["base"], "steps": steps } })),
        "**Status:** skipped",
    );
}

#[test]
fn a_saved_plan_keeps_its_versions_and_runs_in_ci() {
    let (site, workspace) = (api(), Workspace::new());
    let mut agent = Agent::connect(&workspace);
    for expected in [404, 200] {
        let steps = [request("home", "{{base}}", json!([{ "type": "status_code", "expected": expected }]))];
        agent.call("save_qa_plan", json!({ "qa_plan_id": "smoke", "name": "Smoke", "variables": { "base": site.url }, "scenarios": [{ "name": "Home", "steps": steps }] }));
    }
    assert_has(agent.call("list_qa_plans", json!({})), "smoke (version 2): Smoke");
    assert_has(agent.call("get_qa_plan", json!({ "qa_plan_id": "smoke", "version": 1 })), "404");
    assert_has(agent.begin(json!({ "qa_plan_id": "smoke" })), "**Variables loaded:** 1");
    assert_eq!(workspace.run(&["run", "smoke"]).code, 0);
    assert_eq!(workspace.run(&["run", "smoke", "--plan-version", "1", "--junit", "junit.xml"]).code, 1);
    assert_has(
        std::fs::read_to_string(workspace.path("junit.xml")).unwrap(),
        "<failure message=\"status_code: expected 404, found 200\">",
    );
    assert_has(workspace.run(&["run", "smok"]).stderr, "did you mean `smoke`");
}

#[test]
fn the_scenarios_of_a_plan_share_their_session_and_compare_as_javascript_does() {
    let site = Site::serve(|call| match call.path.as_str() {
        "/in" => Reply::html("<script>localStorage.team = 'north'</script>").header("set-cookie", "sid=abc"),
        "/rota" => Reply::json(r#"{"hours": 10.0, "roles": ["night-porter"]}"#),
        _ => Reply::html("<h1>Rota</h1>"),
    });
    let open = |key: &str| json!({ "step_key": key, "action": "browser", "config": { "steps": [{ "goto": format!("{}{key}", site.url) }] } });
    let check = |key: &str, assertion: serde_json::Value| {
        let request = json!({ "method": "POST", "url": format!("{}rota", site.url), "body": { "code": "{{totp:key}}", "who": null } });
        json!({ "step_key": key, "action": "http_request", "config": request, "assertions": [assertion], "depends_on": ["in"] })
    };
    let mut later = open("later");
    later["assertions"] =
        json!([{ "type": "cookie_exists", "name": "sid" }, { "type": "localstorage_exists", "key": "team" }]);
    let steps = [
        later,
        check("number", json!({ "type": "json_path", "path": "hours", "expected": 10 })),
        check(
            "element",
            json!({ "type": "json_path", "path": "roles", "condition": "contains", "expected": "porter" }),
        ),
    ];
    let plan = json!({
        "name": "rota",
        "variables": { "key": "otpauth://totp/North:ada?secret=gezdgnbvgy3tqojq====&issuer=north.test&algorithm=sha256&digits=8" },
        "scenarios": [{ "name": "first", "steps": [open("in")] }, { "name": "second", "steps": steps }],
    });
    let run = Workspace::new().with_file("plan.json", plan.to_string()).run(&["run", "plan.json"]);
    ["passed  later", "passed  number", "failed  element"].iter().for_each(|part| assert_has(&run.stdout, part));
    let sent = site.calls().pop().unwrap().body;
    assert!(regex::Regex::new(r#"^\{"code":"\d{8}","who":null\}$"#).unwrap().is_match(&sent), "{sent}");
}
