//! Widgets of real libraries. The pages, and what is done on each, are in `tests/widgets`.

use crate::support::{Agent, Reply, Site, Workspace, assert_has, node_modules, repo};
use indexmap::IndexMap;
use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};

const FIELD: &str = ":is([role=combobox], [role=slider], [role=switch], [role=checkbox], [role=group], \
                     [contenteditable=true], [aria-haspopup], input):not([aria-hidden=true])";

#[derive(Deserialize)]
struct Case {
    fields: Vec<String>,
    /// Each begins with what is done, and ends with the state that follows.
    steps: Vec<IndexMap<String, Value>>,
    then: Vec<String>,
}

fn site() -> Site {
    let built = repo("host/tests/widgets/dist");
    assert!(built.is_dir(), "run `make host/tests/widgets/dist`, or `make test`");
    Site::serve(move |call| {
        let name = &call.path[1..];
        let file = || std::fs::read_to_string(built.join(name)).unwrap_or_default();
        match name.rsplit_once('.') {
            Some((_, "js")) => Reply::script(&file()),
            Some(_) => Reply::style(&file()),
            None if name == "people" => Reply::json(json!(["Ann", "Bob"])).after_ms(200),
            None => Reply::html(format!(
                "<html lang=en><link rel=stylesheet href={name}.css><main></main><script src={name}.js></script>"
            )),
        }
    })
}

/// The fields of a reply's DOM, as the cases write them.
fn fields_in(reply: &str) -> Vec<String> {
    let is_a_field =
        Regex::new(r#"^<(input|select|textarea) | widget=| role="(checkbox|switch|radio|slider)""#).unwrap();
    let describe = |tag: &str| {
        let attribute = |name: &str| Some(tag.split_once(&format!(" {name}=\""))?.1.split_once('"')?.0);
        let label = ["caption", "label", "aria-label"].into_iter().find_map(attribute).unwrap_or_default();
        let star = if tag.contains(" required") { "*" } else { "" };
        let [widget, value] = ["widget", "value"].map(|name| attribute(name).unwrap_or_default());
        let label = label.trim_end_matches(|c: char| c == '*' || c.is_whitespace());
        format!("{label}{star} | {widget} | {value}").replace("  ", " ").trim().to_string()
    };
    let tags = reply.lines().filter_map(|line| Some(line.trim().split_once(" selector=")?.0));
    tags.filter(|tag| is_a_field.is_match(tag)).map(describe).collect()
}

fn browser_step(verb: &str, value: &Value, selector: &str) -> Value {
    match verb {
        "select" => json!({ "select_option": { "selector": selector, "value": value } }),
        "fill" => json!({ "type": { "selector": selector, "text": value, "finish": true } }),
        "upload" => json!({ "upload_file": { "selector": selector, "path": value } }),
        "drag" => json!({ "drag": { "selector": selector, "to": value } }),
        _ if *value == true => json!({ "check": selector }),
        _ => json!({ "uncheck": selector }),
    }
}

fn operate(page: &str) {
    let cases = std::fs::read_to_string(repo("host/tests/widgets/cases.yaml")).unwrap();
    let case = &serde_yaml::from_str::<IndexMap<String, Case>>(&cases).unwrap()[page];
    let (site, workspace) = (site(), Workspace::new().with_file("scan.txt", "A scan"));
    let mut agent = Agent::start(&workspace, json!({ "screenshot": false }));
    assert_eq!(fields_in(&agent.step(json!({ "goto": format!("{}{page}", site.url) }))), case.fields);
    for step in &case.steps {
        let ((verb, value), (state, expected)) = (step.first().unwrap(), step.last().unwrap());
        let selector = step.get("at").map_or(format!("#{state} {FIELD}"), |at| at.as_str().unwrap().into());
        let action = browser_step(verb, value, &selector);
        match (step.get("frame"), step.get("fails")) {
            (Some(frame), _) => {
                agent.step(json!([{ "switch_to_frame": frame }, action, { "switch_to_main_frame": true }]));
            }
            (_, Some(reason)) => assert_has(agent.act(json!({ "browser_step": action })), reason.as_str().unwrap()),
            _ => {
                let reply = agent.step(action);
                step.get("logs").iter().for_each(|part| assert_has(&reply, part.as_str().unwrap()));
            }
        }
        agent.assert(json!({ "type": "localstorage_value", "key": state, "expected": expected }));
    }
    agent.assert(json!({ "type": "localstorage_value", "key": "submitted", "expected": "no" }));
    // No popup is left over the form, and a dialog around it is still open.
    agent.step(json!({ "click": "#save" }));
    assert_eq!(fields_in(&agent.call("view_page", json!({ "screenshot": false }))), case.then);
    agent.assert(json!({ "type": "localstorage_value", "key": "submitted", "expected": "yes" }));
}

#[test]
fn react_select() {
    operate("react-select");
}

#[test]
fn mui_in_a_dialog() {
    operate("mui");
}

#[test]
fn radix_with_a_command_list_and_a_calendar_in_a_dialog() {
    operate("radix");
}

#[test]
fn ant_design() {
    operate("antd");
}

#[test]
fn rich_text_and_code_editors() {
    operate("editors");
}

#[test]
fn pickers_masks_and_dropdowns_around_native_fields() {
    operate("classic");
}

#[test]
fn drag_and_drop() {
    operate("boards");
}

#[test]
fn widgets_of_no_library() {
    operate("handmade");
}

/// Gives a page `afterFrames`, by which it acts as late as on a busy machine, with no timer to wait for.
const LATE: &str = "<script>const afterFrames = (n, then) => n ? requestAnimationFrame(() => afterFrames(n - 1, then)) : then()</script>";

#[test]
fn a_list_that_is_closing_frame_by_frame_is_not_taken_for_an_open_one() {
    let site = Site::page(format!(
        r#"{LATE}<button role=combobox aria-label=Size id=size aria-controls=sizes aria-expanded=false
          onclick="sizes.hidden = false; this.ariaExpanded = true"></button>
        <ul id=sizes role=listbox hidden onclick="if (size.ariaExpanded == 'true') pick(event.target)">
        <li role=option>Large<li role=option>Small</ul>
        <script>
          const fade = (left) => left ? afterFrames(3, () => fade(sizes.dataset.left = left - 1)) : sizes.hidden = true;
          const pick = (option) => (size.innerText = localStorage.size = option.innerText, size.ariaExpanded = false, fade(10));
        </script>"#
    ));
    let workspace = Workspace::new();
    let mut agent = Agent::start(&workspace, json!({}));
    let choose = |value| json!({ "select_option": { "selector": "#size", "value": value } });
    agent.step(json!([{ "goto": site.url }, choose("Large"), choose("Small")]));
    agent.assert(json!({ "type": "localstorage_value", "key": "size", "expected": "Small" }));
}

#[test]
fn a_calendar_that_closes_while_it_is_read_is_opened_again() {
    let site = Site::page(format!(
        r#"{LATE}<input id=day aria-label=Date readonly onclick="month = 2; draw()">
        <div id=calendar hidden style="position: absolute; width: 300px"></div>
        <script>
          let month, closes = 1;
          const days = Array.from({{ length: 30 }}, (_, n) => `<button onclick="pick(${{n + 1}})">${{n + 1}}</button>`).join("");
          const draw = () => (calendar.hidden = false, calendar.innerHTML = `<p>2027-${{month}} <button onclick="next()">Next</button></p>${{days}}`);
          const next = () => closes-- > 0 ? afterFrames(3, () => calendar.hidden = true) : (month++, draw());
          const pick = (n) => (day.value = localStorage.day = `${{n}}.${{month}}.2027`, calendar.hidden = true);
        </script>"#
    ));
    let workspace = Workspace::new();
    let mut agent = Agent::start(&workspace, json!({}));
    agent.step(json!([{ "goto": site.url }, browser_step("fill", &json!("2027-04-15"), "#day")]));
    agent.assert(json!({ "type": "localstorage_value", "key": "day", "expected": "15.4.2027" }));
}

#[test]
fn an_option_that_is_out_of_bounds_is_not_picked() {
    let site = Site::page(
        r#"<button role=combobox aria-label=Action aria-controls=list onclick="list.hidden = !list.hidden"></button>
        <ul id=list role=listbox hidden onclick="fetch('/picked/' + (this.previousElementSibling.innerText = event.target.innerText))">
        <li role=option>Shred<li role=option>Print</ul>"#,
    );
    let charter = json!({ "target": site.url, "out_of_bounds": [{ "control": "Shred" }] });
    let workspace = Workspace::new();
    let mut agent = Agent::start(&workspace, json!({ "charter": charter }));
    let choose = |value| json!({ "select_option": { "selector": "button", "value": value } });
    assert_has(agent.act(json!({ "browser_step": choose("Shr"), "why": "it is there" })), "out of bounds");
    assert_has(agent.step(choose("")), "select \"Print\"");
    assert_eq!(site.lines().iter().filter(|it| it.contains("picked")).collect::<Vec<_>>(), ["GET /picked/Print"]);
}

#[test]
fn typing_leaves_suggestions_open_until_they_are_in_the_way() {
    let site = Site::page(
        r#"<input role=combobox oninput="towns.hidden = false" onblur="towns.hidden = true"><br>
        <ul id=towns role=listbox hidden style="position: absolute; margin: 0; width: 200px; height: 90px"><li role=option>Paris</ul>
        <button onclick="fetch('/sent')">Send</button>"#,
    );
    let workspace = Workspace::new();
    let mut agent = Agent::start(&workspace, json!({}));
    assert_has(agent.step(json!([{ "goto": site.url }, { "type": { "selector": "input", "text": "Pa" } }])), "Paris");
    agent.step(json!({ "click": "button" }));
    site.assert_got("GET /sent");
}

#[test]
fn a_choice_and_a_drag_are_replayed_and_exported() {
    let site = Site::page(
        r#"<button role=combobox aria-label=Size id=size aria-controls=sizes onclick="sizes.hidden = false"></button>
        <ul id=sizes role=listbox hidden onclick="size.innerText = event.target.innerText; this.hidden = true">
        <li role=option>Large<li role=option>Small</ul> <div id=parcel draggable=true>Parcel</div>
        <div id=van style="height: 90px" ondragover="return false"
          ondrop="if (size.innerText == 'Large') throw Error('It does not fit')">Van</div>"#,
    );
    let workspace = Workspace::new();
    let mut agent = Agent::start(&workspace, json!({ "charter": { "target": site.url } }));
    let steps = json!([
        { "select_option": { "selector": "#size", "value": "" } },
        { "drag": { "selector": "text=Parcel", "to": "#van" } },
    ]);
    assert_has(agent.step(steps), "F-001 fail console-error");
    let ending = agent.call("end_exploration", json!({}));
    let findings = ending.rsplit("**Report:** ").next().unwrap().trim().replace("report.html", "findings");
    let file = std::fs::read_dir(workspace.path(&findings)).unwrap().next().unwrap().unwrap().path();

    let test = workspace.run(&["export", file.to_str().unwrap(), "--as", "playwright"]).stdout;
    std::fs::write(workspace.path("bug.spec.mjs"), &test).unwrap();
    std::os::unix::fs::symlink(node_modules(), workspace.path("node_modules")).unwrap();
    let mut playwright = workspace.program(node_modules().join(".bin/playwright"));
    playwright.args(["test", "--reporter=line"]).env("EXPLORE_BROWSER", explore::find_chromium(None).unwrap());
    assert!(!test.contains("spawnSync"), "{test}");
    assert_has(String::from_utf8(playwright.output().unwrap().stdout).unwrap(), "\"Error: It does not fit");
}

#[test]
fn a_secret_among_the_options_is_masked() {
    let site = Site::page("<input type=password><select><option>First<option>key sesame-4711</select>");
    let workspace = Workspace::new();
    let mut agent = Agent::start(&workspace, json!({}));
    agent.step(json!([{ "goto": site.url }, { "type": { "selector": "input", "text": "sesame-4711" } }]));
    let reply = agent.step(json!({ "select_option": { "selector": "select", "value": "" } }));
    assert_has(&reply, "select \"key ***\"");
    assert!(!reply.contains("sesame"), "{reply}");
}
