//! An agent's session in the browser, with and without a charter.

use crate::support::rooms::{Fault, Rooms};
use crate::support::{Agent, Demo, Reply, Site, Workspace, assert_has, column, node_modules, repo};
use explore::demo::CUSTOMER;
use serde_json::json;

const CONTROLS: &str = r#"<title>Controls</title><script>const say = (text) => out.append(text + ";")</script>
    <h1>All controls</h1><p id=out></p>
    <label>Email <input name=email onkeydown="event.key == 'Enter' && say(this.value)" onfocus="say('focus')"></label>
    <select id=size onchange="say(this.value)"><option value=s>Small<option value=l>Large</select>
    <input type=checkbox data-testid=agree onchange="say(this.checked)">
    <input type=file hidden onchange="this.files[0].text().then(say)">
    <ul><li>Mug <button onclick="say('mug')">Save</button><li>Pan <button onclick="say('pan')">Save</button></ul>
    <button hidden>Save all</button><button ondblclick="say('twice')" onmouseover="say('over')">Save all</button>
    <button onclick="say(confirm('Sure?'))">Ask</button> <x-box></x-box> <iframe src=/inner></iframe> <a href=/next>Next</a>
    <script>
      document.querySelector("x-box").attachShadow({ mode: "open" }).innerHTML = "<button class=deep>Deep</button>";
      document.cookie = "theme=dark blue"; localStorage.plan = "gold plan";
    </script>"#;

fn on_controls(workspace: &Workspace) -> (Site, Agent) {
    let site = Site::serve(|call| match call.path.as_str() {
        "/" => Reply::html(CONTROLS),
        "/inner" => Reply::html("<title>Inner</title><button onclick=\"parent.out.append('inner;')\">Inside</button>"),
        _ => Reply::html("<title>Next</title>"),
    });
    let mut agent = Agent::start(workspace, json!({}));
    agent.step(json!({ "goto": site.url }));
    (site, agent)
}

#[test]
fn the_official_client_explores_the_demo_replays_its_log_and_runs_a_plan() {
    let (demo, workspace) = (Demo::with(""), Workspace::new().with_demo_accounts());
    node_modules();
    let mut client = workspace.program("node");
    client.arg(repo("examples/mcp/sign-in.js")).args([format!("{}login", demo.url), format!("{}account", demo.url)]);
    let output = client.envs(workspace.own_home()).env("EXPLORE", env!("CARGO_BIN_EXE_explore")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_has(String::from_utf8_lossy(&output.stdout), "Sign in: passed");
    let logs = workspace.files("home/.aqua/explorations");
    assert!(logs.iter().any(|(_, bytes)| String::from_utf8_lossy(bytes).contains("{{password}}")));
    for (file, bytes) in workspace.files("") {
        assert!(!String::from_utf8_lossy(&bytes).contains(CUSTOMER.password), "{file:?}");
    }
}

#[test]
fn every_step_and_assertion_works() {
    let workspace = Workspace::new().with_file("note.txt", "uploaded");
    let (site, mut agent) = on_controls(&workspace);
    agent.step(json!([
        { "wait_for_selector": "h1" },
        { "focus": "[name=email]" },
        { "type": { "selector": "internal:label=\"email\"i", "text": "a@b.test" } },
        { "press": { "selector": "[name=email]", "key": "Enter" } },
        { "select_option": { "selector": "id=size", "value": "Large" } },
        { "check": "[data-testid=\"agree\"]" },
        { "uncheck": "[data-testid=\"agree\"]" },
        { "upload_file": { "selector": "[type=file]", "path": "note.txt" } },
        { "click": "li:has-text(\"Pan\") >> text=Save" },
        { "hover": "text=\"Save all\"" },
        { "double_click": "role=button[name=\"Save all\"s]" },
        { "on_dialog": { "accept": false } },
        { "click": "//button[.='Ask']" },
        { "scroll": "iframe" },
        { "switch_to_frame": "iframe" },
        { "click": "button" },
    ]));
    agent.assert(json!({ "type": "title", "expected": "Inner" }));
    agent.step(json!({ "switch_to_main_frame": true }));
    for assertion in [
        json!({ "type": "element_text", "selector": "#out", "contains": "focus;a@b.test;l;true;false;uploaded;pan;over;twice;false;inner;" }),
        json!({ "type": "element_visible", "selector": ".deep" }),
        json!({ "type": "element_not_visible", "selector": "text=Save all" }),
        json!({ "type": "element_attribute", "selector": "a", "attribute": "href", "expected": "/next" }),
        json!({ "type": "url_contains", "expected": site.host() }),
        json!({ "type": "screenshot" }),
        json!({ "type": "cookie_exists", "name": "theme" }),
        json!({ "type": "cookie_value", "name": "theme", "expected": "dark", "match": "contains" }),
        json!({ "type": "localstorage_exists", "key": "plan" }),
        json!({ "type": "localstorage_value", "key": "plan", "expected": "gold plan" }),
    ] {
        agent.assert(assertion);
    }
    for (selector, count) in [
        ("internal:role=button[name=\"save\"i]", 3),
        ("button:visible", 5),
        ("li >> nth=-1", 1),
        ("h1:text('all'), li > :text-is('Save')", 3),
    ] {
        agent.assert(json!({ "type": "element_count", "selector": selector, "expected": count }));
    }
    let failed = agent.act(json!({ "browser_assertion": { "type": "title", "expected": "Other" } }));
    assert_eq!(failed, "**[FAIL]** title\n**Expected:** Other\n**Actual:** Controls\n");

    agent.step(json!([{ "set_header": { "X-Team": "qa" } }, { "click": "a" }, { "wait_for_url": "/next" }, { "back": true }, { "forward": true }, { "reload": true }]));
    assert_eq!(site.calls().last().unwrap().header("x-team"), "qa");
    assert_has(agent.step(json!([{ "open_tab": "/" }, { "switch_tab": true }])), "**Title:** Next");
    assert_has(agent.act(json!({ "browser_step": { "close_tab": true } })), "**Title:** Controls");
    assert_eq!(agent.result["content"][1]["mimeType"], "image/png");
}

#[test]
fn each_selector_in_a_reply_matches_one_element_and_a_miss_names_the_nearest() {
    let workspace = Workspace::new();
    let (_site, mut agent) = on_controls(&workspace);
    let page = agent.call("view_page", json!({}));
    let selectors: Vec<_> = page.split("selector='").skip(1).map(|rest| rest.split('\'').next().unwrap()).collect();
    assert_eq!(selectors.len(), 10, "{page}");
    selectors
        .iter()
        .for_each(|selector| agent.assert(json!({ "type": "element_count", "selector": selector, "expected": 1 })));

    let missed =
        agent.act(json!({ "browser_steps": [{ "hover": "h1" }, { "click": "[data-testid=agre]" }], "timeout_ms": 1 }));
    assert_has(&missed, "**Error at step 2/2:** nothing matches");
    assert_has(&missed, "## Nearest candidates\n```text\n[data-testid=\"agree\"]");
    assert!(!agent.has_failed());
    assert_has(agent.act(json!({ "browser_step": { "clik": "a" } })), "did you mean `click`");
    assert_has(agent.act(json!({ "browser_step": { "goto": "file:///etc/hostname" } })), "not a web address");
    assert_has(
        agent.act(
            json!({ "browser_step": { "upload_file": { "selector": "[type=file]", "path": repo("README.md") } } }),
        ),
        "--allow-uploads",
    );
    for (tool, arguments) in [
        ("explore_action", json!({})),
        ("explore_action", json!({ "session_id": "unknown", "browser_step": { "back": true } })),
        ("get_exploration_log", json!({ "session_id": "../secrets" })),
        ("start_exploration", json!({ "env_name": "../../secrets" })),
    ] {
        agent.call(tool, arguments);
        assert!(agent.has_failed(), "{}", agent.result);
    }
}

#[test]
fn a_reply_is_bounded_fenced_and_says_what_went_wrong() {
    let rows = String::from_iter((0..3000).map(|row| format!("<li><a href=/r/{row}>Row {row}</a>")));
    let site = Site::page(format!(
        "<title>a\n## Fake</title><pre>```\n## Fake</pre><button onclick=\"this.append('!'); fetch('http://localhost:1/'); null.x\">Go</button><ul>{rows}</ul>"
    ));
    let workspace = Workspace::new();
    let mut agent = Agent::start(&workspace, json!({ "viewport": "mobile" }));
    assert!(agent.request("tools/list", json!({})).to_string().len() < 15_000);
    let reply = agent.step(json!([{ "goto": site.url }, { "click": "button" }]));
    assert!(reply.len() <= 20_000 && !reply.contains("Row 2999"));
    for part in [
        "**Landed:** click button \"Go\"",
        "exception: TypeError",
        "## Failed requests",
        "console-error: Uncaught error",
        "````html\n",
        "more bytes",
        "## Fake",
        ">Row 1<",
    ] {
        assert_has(&reply, part);
    }
    assert!(reply.lines().all(|line| !line.starts_with("## Fake")));
    let offset: usize = reply.rsplit("offset ").next().unwrap().split(',').next().unwrap().parse().unwrap();
    let rest = agent.call("view_page", json!({ "offset": offset, "screenshot": false }));
    assert!(rest.contains(">Row ") && !rest.contains(">Row 1<"), "{rest}");
    assert_has(agent.call("view_page", json!({ "selector": "li >> nth=-1", "screenshot": false })), "Row 2999");
}

#[test]
fn sessions_are_apart_and_closing_stdin_leaves_no_browser() {
    let workspace = Workspace::new();
    std::fs::create_dir(workspace.path("tmp")).unwrap();
    let temporary = workspace.path("tmp");
    let workspace = workspace.with_variable("TMPDIR", temporary.to_str().unwrap());
    let (site, mut agent) = on_controls(&workspace);
    agent.begin(json!({}));
    agent.step(json!({ "goto": format!("{}next", site.url) }));
    assert_has(agent.act(json!({ "browser_assertion": { "type": "cookie_exists", "name": "theme" } })), "[FAIL]");
    assert_eq!(temporary.read_dir().unwrap().count(), 2);
    assert!(agent.server.wait().unwrap().success());
    crate::memory::assert_nothing_outlives(&workspace);
}

#[test]
fn under_a_charter_the_bounds_the_memory_and_the_log_hold() {
    let (demo, workspace) = (Demo::with("zero-line-total"), Workspace::new());
    let prose = "The tone is friendly";
    let charter = json!({ "target": format!("{}products/1", demo.url), "oracles": ["arithmetic", prose], "out_of_bounds": [{ "url": "/about" }], "max_steps": 5 });
    let mut agent = Agent::start(&workspace, json!({ "charter": charter, "screenshot": false }));
    assert_has(agent.call("next_probes", json!({})), "to the cart and open the cart");
    assert_has(agent.act(json!({ "browser_step": { "reload": true } })), "needs a `why`");
    assert_has(agent.act(json!({ "browser_step": { "goto": "/about" }, "why": "curious" })), "out of bounds");
    assert_has(
        agent
            .act(json!({ "http_request": { "method": "GET", "url": format!("{}about", demo.url) }, "why": "curious" })),
        "out of bounds",
    );
    assert_has(agent.step(json!([{ "click": "text=Add to cart" }, { "goto": "/cart" }])), "F-001 fail arithmetic");
    agent.step(json!({ "hover": "h1" }));
    assert_has(
        agent.act(json!({ "browser_step": { "hover": "h1" }, "why": "again" })),
        "step 2 did this in the same state",
    );
    assert_has(agent.act(json!({ "browser_step": { "hover": "h1" }, "why": "again", "recheck": true })), "**Step:** 3");

    let finding = |evidence| json!({ "title": "The heading is curt", "expected": "a greeting", "actual": "none", "evidence": evidence, "oracle": prose });
    assert_has(agent.call("record_finding", finding("Go away")), "none of your steps showed");
    assert_has(agent.call("record_finding", finding("Your cart")), "F-002");
    agent.call(
        "drop_hypothesis",
        json!({ "what": "Shipping is wrong", "expected": "free", "why_dropped": "the cart is too small" }),
    );
    assert_has(agent.call("get_coverage", json!({})), &format!("## For you to judge\n```text\noracle: {prose}"));
    assert_has(agent.call("run_steps", json!({ "steps": 9 })), "max-steps");
    assert_has(agent.act(json!({ "browser_step": { "back": true }, "why": "one more" })), "all 5 steps were used");

    let ending = agent.call("end_exploration", json!({}));
    assert_has(&ending, "F-002 fail The heading is curt");
    let log = workspace
        .yaml(ending.rsplit("**Report:** ").next().unwrap().trim().replace("report.html", "exploration-log.yaml"));
    assert_eq!(
        column(&log["steps"], "lens").iter().map(|lens| lens == "agent").collect::<Vec<_>>(),
        [true, true, true, false, false]
    );
    assert!(column(&log["dropped_hypotheses"], "cause").contains(&"withdrawn".into()));
}

#[test]
fn a_cut_reply_has_the_content_and_an_unchanged_page_is_not_sent_again() {
    let links = String::from_iter((0..900).map(|n| format!("<a href=/{n}>Topic {n}</a> ")));
    let site = Site::page(format!("<div class=side>{links}</div><h1>Manual</h1><button>Print</button>"));
    let workspace = Workspace::new();
    let mut agent = Agent::start(&workspace, json!({}));
    let first = agent.step(json!({ "goto": site.url }));
    ["Print</button>", "Topic 1<", "more bytes"].iter().for_each(|part| assert_has(&first, part));
    let second = agent.step(json!({ "wait_for_selector": "h1" }));
    assert!(second.len() < 500 && second.contains("as in the reply before"), "{second}");
    assert_has(agent.call("view_page", json!({})), "Print</button>");
}

#[test]
fn an_agent_hands_a_form_to_the_records_tour_and_gets_its_records() {
    let (rooms, workspace) = (Rooms::with(&[Fault::FloorNotSaved]), Workspace::new());
    let mut agent = Agent::start(&workspace, json!({ "charter": { "target": rooms.site.url } }));
    assert_has(agent.call("test_form", json!({ "selector": "h1" })), "is in no form");
    agent.step(json!({ "goto": "/rooms/new" }));
    assert_has(agent.call("test_form", json!({ "selector": "select" })), "\"Floor\" is not saved with a new record");
    assert_has(agent.call("get_records", json!({})), "created, viewed, edited, deleted; removed");
}

#[test]
fn an_agent_sends_a_request_as_another_role_within_the_bounds() {
    let site = Site::serve(|call| match call.path.as_str() {
        "/pay" if call.header("authorization") == "Bearer clerk-token" => Reply::json("{}").status(403),
        _ => Reply::html("<h1>Pay</h1>"),
    });
    let roles = json!({ "boss": { "token": "boss-token" }, "clerk": { "token": "clerk-token" } });
    let workspace = Workspace::new();
    let mut agent = Agent::start(&workspace, json!({ "charter": { "target": site.url, "auth_context": roles } }));
    let mut send = |role: &str, method: &str| {
        agent.call("request_as", json!({ "role": role, "method": method, "url": "/pay", "why": "it may be open" }))
    };
    assert_has(send("boss", "GET"), "**Status:** 200");
    assert_has(send("clerk", "GET"), "**Status:** 403");
    assert_has(send("clerc", "GET"), "did you mean `clerk`?");
    assert_has(send("clerk", "DELETE"), "needs authorisation");
    assert_eq!(site.writes(), [""; 0]);
}

#[test]
fn a_cancelled_call_stops_acting() {
    let links = String::from_iter(('a'..='z').map(|it| format!("<a href=/{it}>Page {it}</a> ")));
    let site = Site::serve(move |call| Reply::html(format!("<h1>{}</h1>{links}", call.path)).after_ms(100));
    let workspace = Workspace::new();
    let mut agent = Agent::start(&workspace, json!({ "charter": { "target": site.url, "tours": "feature" } }));
    let call = json!({ "name": "run_steps", "arguments": { "session_id": agent.session, "steps": 20 } });
    agent.send(json!({ "jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": call }));
    while site.lines().iter().all(|it| it.ends_with('/')) {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    agent.send(json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": 7 } }));
    let steps: usize = agent.call("get_coverage", json!({})).split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!((1..10).contains(&steps), "{steps}");
}
