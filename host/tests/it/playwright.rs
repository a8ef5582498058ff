//! Selectors and exported tests, beside Playwright itself.

use crate::support::{Agent, Reply, Site, Workspace, assert_has, column, node_modules};
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Runs the workspace's `*.spec.mjs` files.
fn playwright(workspace: &Workspace) -> String {
    let _ = std::os::unix::fs::symlink(node_modules(), workspace.path("node_modules"));
    let mut command = workspace.program(node_modules().join(".bin/playwright"));
    command.args(["test", "--reporter=line", "--workers=1", "--timeout=120000"]);
    String::from_utf8(command.env("EXPLORE_BROWSER", explore::find_chromium(None).unwrap()).output().unwrap().stdout)
        .unwrap()
}

#[test]
fn a_selector_matches_what_it_matches_in_playwright() {
    let site = Site::page(
        r#"<h1 id=a>Rota</h1><h2 id=b>This&nbsp;week</h2><button id=c>Swap all</button><button id=d aria-pressed=true>Swap</button>
        <button id=e disabled>Send <b id=f>2</b></button><input id=g type=checkbox checked aria-label=Nights data-test-id=n>
        <input id=h placeholder="Find a name" data-testid=find><select id=i multiple><option id=j selected>Ada</select>
        <ul id=k><li id=l class=done><span id=m>Ada</span><a id=n href=/a>Edit</a><li id=o><span id=p>Tim</span></ul>
        <div id=q></div><x-card id=r></x-card><button id=s hidden>Swap</button><p id=t>It's 設定</p>
        <script>r.attachShadow({mode: 'open'}).innerHTML = '<p id=u><button id=v>Inner</button></p>'</script>"#,
    );
    let selectors = r#"role=button[name="Swap"] | role=button[name="swap"] | role=button[name="swap"i] | role=button[name*="wap"]
        role=button[name=/^s/i] | internal:role=button[name="swap"i] | role=button[pressed] | role=button[disabled=false]
        role=button[name="Swap"][include-hidden] | role=heading[level=2] | role=checkbox[checked] | role=listbox | role=option[selected]
        text=swap | text="Send" | internal:text="Send"s | internal:text="Send 2"s | text=/^sw/i | text=This week | 'Tim' | text=It's
        internal:label="night"i | internal:attr=[placeholder="find"i] | internal:testid=[data-testid="find"s] | data-test-id=n | id=q
        li:has(span:text("Ada")) | li:has(> a) | li:not(:has-text("ada")) | li:has-text("a").done > a | span + a | h1 ~ ul li
        :is(h1, h2):visible | #q:visible | button:text-is("Send") | button:text-matches("^S.*l$") | :nth-match(li, 2)
        x-card button | x-card > p | text=Inner | #d, #c | #d, #c >> nth=0 | //li >> nth=-1 | #m >> .. | li >> internal:has="a"
        li >> internal:has-not-text="ada"i | button >> visible=false | ul >> :scope > li:first-child | a[href='/a']"#;
    let (workspace, mut expected) = (Workspace::new(), Vec::new());
    let mut agent = Agent::start(&workspace, json!({}));
    agent.step(json!({ "goto": site.url }));
    for selector in selectors.lines().flat_map(|it| it.split(" | ")).map(str::trim) {
        let mut actual = |assertion: Value| {
            let reply = agent.act(json!({ "browser_assertion": assertion }));
            reply.lines().find_map(|it| it.strip_prefix("**Actual:** ")).unwrap_or(&reply).to_string()
        };
        let count = actual(json!({ "type": "element_count", "selector": selector, "expected": 99 }));
        let first = json!({ "type": "element_attribute", "selector": selector, "attribute": "id", "expected": "?" });
        expected.push((selector, if count == "0" { count } else { format!("{count} {}", actual(first)) }));
    }
    let test = format!(
        "import {{ expect, test }} from '@playwright/test';
        test.use({{ launchOptions: {{ executablePath: process.env.EXPLORE_BROWSER }} }});
        test('selectors', async ({{ page }}) => {{
          await page.goto('{}');
          for (const [selector, ours] of {}) {{
            const theirs = await page.locator(selector).evaluateAll((all) => `${{all.length}} ${{all[0]?.id ?? ''}}`.trim());
            expect.soft(ours, selector).toBe(theirs);
          }}
        }});",
        site.url,
        json!(expected)
    );
    std::fs::write(workspace.path("selectors.spec.mjs"), test).unwrap();
    assert_has(playwright(&workspace), "1 passed");
}

const CONTROLS: &str = r#"<style>.pen::before { content: "\f044" }</style><script>
    const [done, hit] = [new Set(JSON.parse(sessionStorage.done ?? "[]")), (name) => sessionStorage.done = JSON.stringify([...done.add(name)])];
    onoffline = () => hit("offline"); ononline = () => hit("online"); new EventSource("/events");
    onkeydown = (event) => event.key == "F2" && hit("key");
    hit(performance.getEntriesByType("navigation")[0].type + location.search);
    </script><button class=pen title=Edit onclick="hit('icon')"></button><details ontoggle="hit('summary')"><summary>More</summary>x</details>
    <input list=towns aria-label=Town oninput="hit('list')" onblur="hit('blur')" onkeydown="event.key == 'Enter' && hit('enter')">
    <datalist id=towns></datalist><select multiple aria-label=Days onchange="hit('select')"><option>Mon</select>
    <div contenteditable aria-label=Notes oninput="hit('editor')">x</div><a href=# ondblclick="hit('twice')">LONG</a>
    <ul><li>Ada <input type=checkbox aria-label=Away onchange="hit(`ada ${this.checked}`)"><li>Tim <input type=checkbox aria-label=Away></ul>
    <button onmouseover="hit('hover')" onfocus="hit('focus')">Tip</button>
    <button role=combobox aria-label=Size onclick="sizes.hidden = false"></button>
    <ul id=sizes role=listbox hidden onclick="hit('widget'); this.hidden = true"><li role=option>Large</ul>
    <div id=parcel draggable=true>Parcel</div><div id=van style="height: 60px" ondragover="return false" ondrop="hit('drop')">Van</div>
    <iframe srcdoc="<button onclick=&quot;top.postMessage(1, '*')&quot;>Inside</button>"></iframe><script>onmessage = () => hit("frame")</script>
    <button style="margin-top: 2000px" onclick="confirm('Sure?') && console.error('Failed', { left: BROKEN ? 23 - done.size : 1 })">Finish</button>"#;

#[test]
fn every_statement_of_an_exported_test_runs_and_it_fails_only_while_the_bug_is_there() {
    let (is_broken, long) = (Arc::new(AtomicBool::new(true)), "A long name. ".repeat(12));
    let (state, page) = (is_broken.clone(), CONTROLS.replace("LONG", &long));
    let site = Site::serve(move |call| match call.path.as_str() {
        "/events" => Reply::json("").after_ms(600_000),
        "/start" => Reply::html("<script>console.error('Failed', { left: 0 })</script>"),
        _ => Reply::html(page.replace("BROKEN", &state.load(Ordering::SeqCst).to_string())),
    });
    let workspace = Workspace::new();
    let run = workspace.explore(&[&format!("{}start", site.url), "--max-steps", "1"]);
    let file = &column(&run.json["findings"], "file")[0];
    let control = |role: &str, name: &str, tag: &str| json!({ "role": role, "name": name, "tag": tag });
    let (town, tip) = (control("textbox", "Town", "input"), control("button", "Tip", "button"));
    let away = json!({ "role": "checkbox", "name": "Away", "tag": "input", "within": "Ada" });
    let mut finding = workspace.yaml(file);
    finding["repro"] = json!([
        { "do": "navigate", "value": site.url },
        { "do": "navigate", "value": format!("{}?next", site.url) },
        { "do": "back" }, { "do": "forward" }, { "do": "reload" }, { "do": "go-offline" }, { "do": "go-online" },
        { "do": "click", "target": control("button", "Edit", "button") },
        { "do": "click", "target": control("button", "More", "summary") },
        { "do": "fill", "target": town, "value": "Ulm" }, { "do": "press", "target": town, "value": "Enter" }, { "do": "blur" },
        { "do": "select", "target": control("combobox", "Days", "select"), "value": "Mon" },
        { "do": "fill", "target": control("textbox", "Notes", "div"), "value": "y" },
        { "do": "double-click", "target": control("link", &long[..120], "a") },
        { "do": "check", "target": away }, { "do": "uncheck", "target": away },
        { "do": "hover", "target": tip }, { "do": "focus", "target": tip }, { "do": "press", "value": "F2" },
        { "do": "select", "target": control("combobox", "Size", "button"), "value": "Large", "by_widget": true },
        { "do": "drag", "target": { "tag": "div", "hint": "id=parcel" }, "to": "#van" },
        { "do": "click", "target": control("button", "Inside", "button") },
        { "do": "scroll", "target": control("button", "Finish", "button") },
        { "do": "click", "target": control("button", "Finish", "button") },
    ]);
    std::fs::write(workspace.path(file), finding.to_string()).unwrap();
    let test = workspace.run(&["export", file, "--as", "playwright"]).stdout;
    assert!(!test.contains("spawnSync"), "{test}");
    std::fs::write(workspace.path("bug.spec.mjs"), test).unwrap();
    assert_has(playwright(&workspace), "Expected substring: not \"Failed Object {left: 0}\"");
    is_broken.store(false, Ordering::SeqCst);
    assert_has(playwright(&workspace), "1 passed");
}
