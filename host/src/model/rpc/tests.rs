use crate::model::http::Request;
use serde_json::{Value, json};

fn exchange(method: &str, path: &str, sent: Value, answer: Value) -> Request {
    Request {
        method: method.into(),
        url: format!("http://app.test{path}"),
        kind: "fetch".into(),
        status: Some(200),
        request_body: (!sent.is_null()).then(|| sent.to_string()),
        response_body: Some(answer.to_string()),
        ..Request::default()
    }
}

fn lines(request: &Request) -> Vec<String> {
    let line =
        |it: &Request| format!("{} {} {}", it.method, it.url.trim_start_matches("http://app.test"), it.outcome());
    request.calls().iter().map(line).collect()
}

#[test]
fn each_field_of_a_document_is_a_call_with_its_own_outcome() {
    let query = "query Home($n: ID!) { mine: note(id: $n) { id } allNotes(first: 2) { edges { node { id } } } ...Rest }
        fragment Rest on Query { me { id } }";
    let errors = json!([{ "message": "Not yours", "path": ["me"], "extensions": { "code": "FORBIDDEN" } }]);
    let data = json!({ "mine": null, "allNotes": { "edges": [{ "node": { "id": 1 } }] }, "me": null });
    let request = exchange(
        "POST",
        "/gql",
        json!({ "query": query, "variables": { "n": "7" } }),
        json!({ "data": data, "errors": errors }),
    );
    assert_eq!(
        lines(&request),
        ["GET /gql/note/7?_call=note 404", "GET /gql/note?_call=allNotes&first=2 200", "GET /gql/me?_call=me 403"]
    );
    assert_eq!(request.calls()[1].response_json(), Some(json!([{ "id": 1 }])));
}

#[test]
fn a_mutation_is_read_as_the_write_that_its_name_says() {
    for (field, line) in [
        ("createEntry(input: {title: \"a\"})", "POST /gql/entry?_call=createEntry"),
        ("entryUpdate(input: {id: 3, title: \"a\"})", "PATCH /gql/entry/3?_call=entryUpdate"),
        ("delete_entries_by_pk(id: 3)", "DELETE /gql/entry/3?_call=delete_entries_by_pk"),
        ("removeEntryComment(id: 3)", "DELETE /gql/entry-comment/3?_call=removeEntryComment"),
        ("addComment(entryId: 3)", "POST /gql/comment?_call=addComment"),
        ("archiveEntry(entryId: 3)", "POST /gql/entry/3/archive?_call=archiveEntry"),
        ("signIn(name: \"a\")", "POST /gql/sign-in?_call=signIn"),
    ] {
        let request = exchange("POST", "/gql", json!({ "query": format!("mutation {{ {field} }}") }), json!({}));
        assert_eq!(lines(&request), [format!("{line} 200")]);
    }
}

#[test]
fn only_an_error_that_is_no_refusal_is_a_crash() {
    for (code, message, status) in [
        ("INTERNAL_SERVER_ERROR", "The pool is exhausted", 500),
        ("INTERNAL_SERVER_ERROR", "Cannot read properties of undefined (reading 'name')", 500),
        ("", "'NoneType' object has no attribute 'name'", 500),
        ("", "integer division or modulo by zero", 500),
        ("", "Cannot return null for non-nullable field Note.title.", 500),
        ("INTERNAL_SERVER_ERROR", "Note not found", 404),
        ("INTERNAL_SERVER_ERROR", "Title is required", 400),
        ("UNAUTHENTICATED", "Who are you?", 401),
        ("", "Variable \"$title\" got invalid value \"TypeError\"", 400),
        ("", "Der Titel fehlt", 400),
    ] {
        let errors = json!([{ "message": message, "path": ["save"], "extensions": { "code": code } }]);
        let request = exchange("POST", "/gql", json!({ "query": "mutation { save }" }), json!({ "errors": errors }));
        assert_eq!(request.as_one_call().status, Some(status), "{message}");
    }
}

#[test]
fn a_result_with_messages_and_no_record_is_a_refusal() {
    for (note, status) in [(Value::Null, 400), (json!({ "id": 4 }), 200)] {
        let data = json!({ "data": { "save": { "note": note, "problems": [{ "message": "Too far" }] } } });
        let request = exchange("POST", "/gql", json!({ "query": "mutation { save { note { id } } }" }), data);
        assert_eq!(request.as_one_call().status, Some(status));
    }
}

#[test]
fn the_calls_of_other_protocols_are_told_apart() {
    let call = |id, method| json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": { "id": 4 } });
    let answers =
        json!([{ "id": 2, "error": { "code": -32603, "message": "Oops" } }, { "id": 1, "result": { "id": 4 } }]);
    let batch = exchange("POST", "/rpc", json!([call(1, "room.get"), call(2, "room.lock")]), answers);
    assert_eq!(lines(&batch), ["GET /rpc/room/4?_call=room.get 200", "POST /rpc/room/4/lock?_call=room.lock 500"]);

    let answers = json!([{ "result": { "data": [] } }, { "error": { "json": { "data": { "httpStatus": 401 } } } }]);
    let batch = exchange("GET", "/api/room.list,user.me?batch=1&input={}", Value::Null, answers);
    assert_eq!(lines(&batch), ["GET /api/room?_call=room.list 200", "GET /api/user-me?_call=user.me 401"]);

    let request_headers = vec![("next-action".into(), "7f3a9c0d11e2b4".into())];
    let action = Request { request_headers, ..exchange("POST", "/rooms", json!([]), json!({})) };
    assert_eq!(lines(&action), ["POST /rooms?_call=action-7f3a9c0d11 200"]);
    assert_eq!(lines(&exchange("POST", "/search", json!({ "query": "blue room" }), json!([]))), [""; 0]);
}
