//! What is sent and what is checked by an OpenAPI or Swagger file.

use crate::support::{Reply, Run, Site, Workspace, assert_has, column};
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Arc;

fn explore(workspace: Workspace, site: &Site, contract: Value, more: &str) -> Run {
    let charter = format!("target: {0}\napi_base: {0}\ncontract: api/main.json\ntours: contract\n{more}", site.url);
    workspace.with_file("api/main.json", contract.to_string()).with_file("explore.yaml", charter).explore(&[])
}

fn answering(media_type: &str, schema: Value) -> Value {
    json!({ "responses": { "200": { "content": { media_type: { "schema": schema } } } } })
}

fn taking(media_type: &str, schema: Value) -> Value {
    json!({ "post": { "requestBody": { "content": { media_type: { "schema": schema } } } } })
}

#[test]
fn each_request_is_sent_as_it_is_declared() {
    let site = Site::serve(|_| Reply::json("{}"));
    let titled = json!({ "required": ["id", "title"], "properties": { "id": { "readOnly": true }, "title": { "const": "a b" } } });
    let scan = json!({ "properties": { "scan": { "type": "string", "format": "binary" } } });
    let parameter = |name, place, schema| json!({ "name": name, "in": place, "required": true, "schema": schema });
    let contract = json!({
        "openapi": "3.1.0",
        "servers": [{ "url": "https://{host}/api/{version}", "variables": { "version": { "default": "v2" } } }],
        "security": [{ "key": [] }],
        "components": { "securitySchemes": { "key": { "type": "apiKey", "in": "header", "name": "X-Team-Key" } } },
        "paths": {
            "/floors/{from}-{to}.json": {
                "parameters": [parameter("from", "path", json!({ "const": "x" })), parameter("to", "path", json!({ "const": 9 }))],
                "get": { "parameters": [
                    parameter("from", "path", json!({ "const": 3 })),
                    parameter("tag", "query", json!({ "const": ["a", "b"] })),
                    parameter("X-Site", "header", json!({ "enum": ["north"] })),
                ] },
            },
            "/notes": taking("application/x-www-form-urlencoded", titled.clone()),
            "/articles": taking("application/vnd.api+json", titled.clone()),
            "/letters": taking("application/xml", titled),
            "/scans": taking("multipart/form-data", scan),
        },
    });
    explore(Workspace::new(), &site, contract, "auth_context: {as: {token: k-123456}}").assert_no_finding();
    let call = |end: &str| site.calls().into_iter().find(|it| it.path == format!("/api/v2/{end}")).unwrap();
    let read = call("floors/3-9.json?tag=a&tag=b");
    assert_eq!([read.header("x-site"), read.header("x-team-key")], ["north", "k-123456"]);
    for (path, media_type, body) in [
        ("notes", "application/x-www-form-urlencoded", "title=a+b"),
        ("articles", "application/vnd.api+json", r#"{"title":"a b"}"#),
        ("letters", "application/xml", "<root><title>a b</title></root>"),
        ("scans", "multipart/form-data; boundary=", "name=\"scan\"; filename=\"sample"),
    ] {
        assert_has(call(path).header("content-type"), media_type);
        assert_has(call(path).body, body);
    }
}

#[test]
fn an_answer_is_checked_whole_and_unmasked_by_schemas_in_other_files() {
    let site = Site::serve(|call| match call.path.as_str() {
        "/long" => Reply::json(json!({ "pad": "x".repeat(300_000), "size": "large" })),
        "/grant" => Reply::json(json!({ "grant": { "token_type": "bearer" }, "secret": "open-sesame-4711" })),
        _ => Reply::json(json!({ "floor": "ground" })),
    });
    let grant = json!({ "properties": {
        "grant": { "anyOf": [{ "properties": { "token_type": { "const": "bearer" } } }, { "type": "null" }] },
        "secret": { "type": "integer" },
    } });
    let mut by_media_type = answering("application/json", json!({ "type": "object" }));
    by_media_type["responses"]["200"]["content"]["application/hal+json"] =
        json!({ "schema": { "required": ["_links"] } });
    let contract = json!({ "openapi": "3.1.0", "paths": {
        "/rooms": { "$ref": "paths/rooms.yaml" },
        "/long": { "get": answering("*/*", json!({ "properties": { "size": { "type": "integer" } } })) },
        "/grant": { "get": answering("application/json", grant) },
        "/plain": { "get": by_media_type },
        "/lost": { "get": answering("application/json", json!({ "$ref": "lost.yaml" })) },
    } });
    let workspace = Workspace::new()
        .with_file(
            "api/paths/rooms.yaml",
            "get: {responses: {default: {content: {application/json: {schema: {$ref: '../room.yaml#/A%20room'}}}}}}",
        )
        .with_file("api/room.yaml", "{A room: {properties: {floor: {$ref: '#/Floor'}}}, Floor: {type: integer}}");
    let run = explore(workspace, &site, contract, "");
    let mut titles = column(&run.json["findings"], "title");
    titles.retain(|it| it.contains("contract"));
    titles.sort();
    let expected = [("grant", "secret"), ("long", "size"), ("rooms", "floor")];
    assert_eq!(titles, expected.map(|(path, field)| format!("GET /{path} differs from its contract at /{field}")));
    assert!(!run.stdout.contains("sesame") && !run.log.to_string().contains("sesame"));
    assert_has(run.covered("GET /lost"), "which was not checked");
    assert_has(run.covered("lost.yaml"), "it was not read");
}

#[test]
fn a_token_comes_from_the_declared_flow_and_an_id_from_a_link() {
    let site = Site::serve(|call| match call.path.as_str() {
        "/entry" if call.body == "grant_type=password&username=ada&password=ada-pass-2026&scope=read" => {
            Reply::json(json!({ "access_token": "t-7f3a9c0d11e2b4c6" }))
        }
        _ if call.header("authorization") != "Bearer t-7f3a9c0d11e2b4c6" => Reply::json("{}").status(401),
        _ => Reply::json(json!({ "latest": { "ticket": "K-9" } })),
    });
    let link = json!({ "operationId": "parcel", "parameters": { "code": "$response.body#/latest/ticket" } });
    let contract = json!({
        "swagger": "2.0",
        "securityDefinitions": { "oauth": { "type": "oauth2", "flow": "password", "tokenUrl": "/entry", "scopes": { "read": "" } } },
        "paths": {
            "/desk": { "get": { "responses": { "200": { "x-links": { "next": link } } } } },
            "/parcels/{code}": { "get": { "operationId": "parcel" } },
        },
    });
    explore(Workspace::new().with_account("ada", "ada-pass-2026"), &site, contract, "").assert_no_finding();
    site.assert_got("GET /parcels/K-9");
}

#[test]
fn a_record_that_goes_by_its_name_or_lives_elsewhere_is_read_back_and_removed() {
    let stored = Arc::new(Mutex::new(HashMap::new()));
    let records = stored.clone();
    let site = Site::serve(move |call| {
        let all = &mut *records.lock();
        match (call.method.as_str(), all.get(&call.path)) {
            ("POST", _) => {
                let mut record: Value = serde_json::from_str(&call.body).unwrap();
                let address = if call.path == "/teams" {
                    format!("/teams/{}", record["name"].as_str().unwrap())
                } else {
                    format!("/boats/{}", all.len() + 1)
                };
                (record["id"], record["number"]) = (json!(900 + all.len()), json!(all.len() + 1));
                record["url"] = json!((call.path != "/teams").then(|| format!("https://app.test{address}")));
                Reply::json(all.entry(address).or_insert(record)).status(201)
            }
            ("GET", Some(record)) => Reply::json(record),
            ("DELETE", Some(_)) => Reply::json(all.remove(&call.path).unwrap()),
            _ => Reply::json("{}").status(404),
        }
    });
    let named = json!({ "required": ["name"], "properties": { "name": { "type": "string" } } });
    let one = |name| json!({ "parameters": [{ "name": name, "in": "path", "schema": { "type": "string" } }], "get": {}, "delete": {} });
    let paths = json!({
        "/teams": taking("application/json", named.clone()),
        "/teams/{team}": one("team"),
        "/harbour/boats": taking("application/json", named),
        "/boats/{index}": one("index"),
    });
    let workspace = Workspace::new().with_file("api.json", json!({ "openapi": "3.1.0", "paths": paths }).to_string());
    workspace
        .explore(&[
            &site.url,
            "--api-base",
            &site.url,
            "--contract",
            "api.json",
            "--tour",
            "contract",
            "--tour",
            "records",
        ])
        .assert_no_finding();
    ["GET /teams/sample", "DELETE /boats/"].iter().for_each(|it| site.assert_got(it));
    assert_eq!(*stored.lock(), HashMap::new());
}

#[test]
fn a_record_with_a_slug_and_no_id_is_edited_and_a_lost_edit_is_one_finding() {
    for (saves, expected) in [(true, &[][..]), (false, &["PATCH /sites/{slug} saves nothing"])] {
        let stored = Mutex::new(HashMap::<String, Value>::new());
        let site = Site::serve(move |call| {
            let (all, sent) = (&mut *stored.lock(), serde_json::from_str::<Value>(&call.body).unwrap_or_default());
            match (call.method.as_str(), all.get_mut(&call.path)) {
                ("POST", _) => {
                    let address = format!("/sites/{}", sent["slug"].as_str().unwrap());
                    Reply::json(all.entry(address).or_insert(sent)).status(201)
                }
                ("PATCH", Some(record)) => {
                    let kept = sent.as_object().unwrap().iter().filter(|(key, _)| saves && *key != "slug");
                    kept.for_each(|(key, value)| record[key] = value.clone());
                    Reply::json(record)
                }
                ("GET", Some(record)) => Reply::json(record),
                ("DELETE", Some(_)) => Reply::json(all.remove(&call.path).unwrap()),
                _ => Reply::json("{}").status(404),
            }
        });
        let text = json!({ "type": "string" });
        let body = |schema| taking("application/json", schema)["post"].clone();
        let paths = json!({
            "/sites": { "post": body(json!({ "required": ["slug", "name"], "properties": { "slug": text, "name": text, "notes": text } })) },
            "/sites/{slug}": {
                "parameters": [{ "name": "slug", "in": "path", "schema": text }],
                "get": {},
                "patch": body(json!({ "properties": { "name": text, "notes": text } })),
                "delete": {},
            },
        });
        let workspace =
            Workspace::new().with_file("api.json", json!({ "openapi": "3.1.0", "paths": paths }).to_string());
        let run =
            workspace.explore(&[&site.url, "--api-base", &site.url, "--contract", "api.json", "--tour", "records"]);
        assert_eq!(column(&run.json["findings"], "title"), expected);
        assert!(column(&run.json["records"], "left").iter().all(|it| it == "removed"));
        site.assert_got("PATCH /sites/sample");
    }
}
