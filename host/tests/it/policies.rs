//! Policies, the `rules` oracle, and judging a stored run again.

use crate::support::{Reply, Site, Workspace, assert_has, column, repo};

const DEAD_AND_THROWING: &str = r#"<h1>Tools</h1><button>Export</button> <button onclick="null.x">Chart</button>"#;

#[test]
fn one_run_judged_under_other_policies_gives_other_statuses_and_exit_codes() {
    let site = Site::page(DEAD_AND_THROWING);
    let workspace = Workspace::new()
        .with_file(
            "known.yaml",
            "known_false_positives: [{oracle: console-error, match: typeerror, when: anonymous, reason: vendor chart}]",
        )
        .with_file(
            "rule.yaml",
            "oracles: {console-error: off}\nrules: [{name: one button, always: \"count('button') == 1\"}]",
        );
    let run = workspace.explore(&[&site.url]);
    drop(site);
    let session = run.json["session"].as_str().unwrap();
    let originals = workspace.files(session);
    let judge = |policy: &[&str]| workspace.run(&[&["judge", session, "--json"], policy].concat());

    for (policy, code, findings) in [
        (&[][..], 1, &["anomaly dead-control", "fail console-error"][..]),
        (&["--policy", "strict"], 1, &["fail console-error", "fail dead-control"]),
        (&["--policy", "lenient"], 0, &["anomaly console-error", "anomaly dead-control"]),
        (&["--policy", "known.yaml"], 0, &["anomaly dead-control"]),
        (&["--policy", "rule.yaml"], 1, &["anomaly dead-control", "fail rules"]),
    ] {
        let judged = judge(policy);
        assert_eq!(
            (judged.code, judged.findings()),
            (code, findings.iter().map(ToString::to_string).collect()),
            "{policy:?}"
        );
    }
    assert_eq!(column(&judge(&["--policy", "rule.yaml"]).json["findings"], "reproduced"), ["1/1, not replayed", "2/2"]);
    assert_has(judge(&["--policy", "known.yaml"]).json["dropped_hypotheses"].to_string(), "vendor chart");
    assert!(originals.iter().all(|original| workspace.files(&original.0) == [original.clone()]));
}

#[test]
fn a_decoy_that_the_run_dropped_stays_dropped_under_a_strict_policy() {
    let workspace = Workspace::new();
    let run = workspace.explore(&["demo", "--bugs", "total-on-blur", "--max-steps", "20"]);
    let judged = workspace.run(&["judge", run.json["session"].as_str().unwrap(), "--policy", "strict", "--json"]);
    assert_eq!((judged.code, judged.findings()), (0, vec![]));
    assert_eq!(column(&judged.json["dropped_hypotheses"], "cause"), ["right-at-rest"]);
}

fn todo_list(counted: &str) -> Site {
    Site::page(format!(
        r##"<input aria-label=Task placeholder="What needs doing?" onkeydown="if (event.key == 'Enter') {{ items.push({{text: this.value}}); this.value = ''; draw() }}">
        <ul class=todo-list></ul> <span class=todo-count></span>
        <ul class=filters><li><a href="#/" class=selected>All</a><li><a href="#/active">Active</a></ul>
        <script>
          const items = [{{text: 'Milk'}}, {{text: 'Tea', done: true}}];
          const open = () => items.filter((item) => !item.done);
          const draw = onhashchange = () => {{
            const shown = location.hash == '#/active' ? open() : items;
            document.querySelector('.todo-list').innerHTML = shown.map((it) => `<li class="${{it.done ? 'completed' : ''}}"><label>${{it.text}}</label>`).join('');
            document.querySelector('.todo-count').textContent = {counted}.length + ' items left';
          }};
          draw();
        </script>"##
    ))
}

#[test]
fn the_example_rules_convict_a_wrong_counter_and_pass_a_right_one() {
    let policy = repo("examples/policies/todo-list.yaml");
    let explore =
        |site: Site| Workspace::new().explore(&[&site.url, "--policy", policy.to_str().unwrap(), "--oracle", "rules"]);
    explore(todo_list("open()")).assert_no_finding().assert_oracle_checked("rules");
    let titles = column(&explore(todo_list("items")).json["findings"], "title");
    assert_eq!(
        titles,
        ["Broken rule: the counter equals the open items", "Broken rule: the Active filter shows every open item"]
    );
}

#[test]
fn a_bad_policy_is_refused_before_the_run() {
    for (policy, part) in [
        ("oracles: {dead-control: sometimes}", "write fail, anomaly or off"),
        ("min_confidence: 70", "from 0 to 1"),
        ("rules: [{name: sums, always: '1 +'}]", "rule \"sums\""),
        ("rules: [{name: sums, alwys: 'true'}]", "unknown field `alwys`"),
        ("rules: [{name: sums, always: \"before.count('a') == 1\"}]", "needs an `after:`"),
        ("oracles: {dead-contrl: off}", "did you mean `dead-control`?"),
        ("overrides: [{where: /a, oracles: {sort-filter/ordr: off}}]", "did you mean `sort-filter/order`?"),
        ("overrides: [{oracles: {stuck: off}}]", "give it `where`, `roles` or both"),
        ("overrides: [{roles: admin, oracles: {stuck: off}}]", "there is no role `admin`"),
        ("oracles: {stuck: {aftr: 9s}}", "did you mean `after`?"),
        ("oracles: {feature: off}", "`feature` is a lens"),
        ("oracels: {stuck: off}", "did you mean `oracles`?"),
        ("known_false_positives: [{match: a, untill: 2030-01-01}]", "did you mean `until`?"),
        ("known_false_positives: [{match: a, until: soon}]", "write it as YYYY-MM-DD"),
        ("known_false_positives: [{match: ''}]", "would drop every finding"),
        ("rules: [{name: rows, always: \"cuont('tr') > 0\"}]", "Undeclared reference to 'cuont'"),
        ("extends: strct", "did you mean `strict`?"),
        ("extends: [lenient, p.yaml]", "p.yaml extends itself"),
        ("plugins: [missing.wasm]", "no plugin at missing.wasm"),
    ] {
        let run = Workspace::new().with_file("p.yaml", policy).run(&["http://localhost:1", "--policy", "p.yaml"]);
        assert_eq!(run.code, 2, "{policy}");
        assert_has(&run.stderr, part);
    }
    assert_has(Workspace::new().run(&["judge", "nowhere"]).stderr, "nowhere is no session");
}

const TEAM: &str = "
extends: lenient
oracles: {console-error: fail, accessibility: off}
rules:
  - {name: a heading, always: \"count('h1') == 1\"}
  - {name: no empty shelf, where: /shelves, always: \"count('li') > 0\"}
known_false_positives: [{match: vendor-chart.js, reason: fixed upstream}]
";

#[test]
fn two_projects_that_extend_one_file_judge_one_run_as_their_files_say() {
    let site = Site::serve(|call| match call.path.as_str() {
        "/" => Reply::html("<h1>Home</h1><a href=/staff>Staff</a>"),
        _ => Reply::html(DEAD_AND_THROWING),
    });
    let excuse = "known_false_positives: [{oracle: console-error/uncaught, match: typeerror, until: DAY}]";
    let workspace = Workspace::new()
        .with_file("team.yaml", TEAM)
        .with_file(
            "config/desk/policy.yaml",
            format!("extends: ../../team.yaml\noverrides: [{{where: /staff, oracles: {{dead-control: fail}}}}]\n{}", excuse.replace("DAY", "2999-01-01")),
        )
        .with_file(
            "config/site/policy.yaml",
            format!("extends: ../../team.yaml\noverrides: [{{roles: anonymous, oracles: {{dead-control: off}}}}, {{where: /news, oracles: {{'*': off}}}}]\n{}", excuse.replace("DAY", "2020-01-01")),
        );
    let run = workspace.explore(&[&site.url, "--policy", "team.yaml"]);
    assert_eq!(run.findings(), ["anomaly dead-control", "fail console-error"]);
    assert_has(run.covered("no empty shelf"), "not-reached");
    assert_has(run.covered("a heading"), "done");
    assert_eq!(run.json["tables"][0]["rows"][0][0], "vendor-chart.js");
    assert_has(workspace.run(&["why", "no empty shelf"]).stdout, "never applied");

    let session = run.json["session"].as_str().unwrap();
    let judge = |project| workspace.run(&["judge", session, "--json", "--project", project]);
    let (desk, site) = (judge("desk"), judge("site"));
    assert_eq!(
        (desk.findings(), site.findings()),
        (vec!["fail dead-control".into()], vec!["fail console-error".into()])
    );
    assert_eq!(column(&desk.json["changes"], "was"), ["anomaly", "fail"]);
    assert_has(desk.json["changes"][0]["why"].to_string(), "its level is fail (config/desk/policy.yaml)");
    assert_has(site.json["changes"][0]["why"].to_string(), "its level is off");
    assert_has(site.stderr, "ended on 2020-01-01");

    let levels =
        workspace.run(&["check", "--url", "http://localhost:1", "--project", "desk", "--json"]).json["levels"].clone();
    let origins =
        |id: &str| column(&levels.as_array().unwrap().iter().filter(|it| it["id"] == id).cloned().collect(), "from");
    assert_eq!(origins("dead-control"), ["lenient", "config/desk/policy.yaml"]);
    assert_has(&origins("console-error")[0], "team.yaml");

    std::fs::remove_file(workspace.path("team.yaml")).unwrap();
    let again = workspace.run(&["judge", session, "--json"]);
    assert_eq!((again.findings(), &again.json["changes"]), (run.findings(), &serde_json::json!([])));
}

#[test]
fn a_bug_that_was_first_seen_where_it_is_an_anomaly_convicts_where_it_is_a_fail() {
    let site = Site::serve(|_| {
        Reply::html("<h1>Rooms</h1><a href=/staff>Staff</a><script>throw new Error('no chart')</script>")
    });
    let policy =
        "extends: lenient\noracles: {accessibility: off}\noverrides: [{where: /staff, oracles: {console-error: fail}}]";
    let run =
        Workspace::new().with_file("p.yaml", policy).explore(&[&site.url, "--policy", "p.yaml", "--tour", "feature"]);
    assert_eq!(run.findings(), ["fail console-error"]);
    assert_has(&column(&run.json["findings"], "where")[0], "/staff");
}

#[test]
fn a_rule_that_cannot_be_evaluated_spares_the_others_and_is_no_pass() {
    let site = Site::page("<h1>Rooms</h1><a href=/a>A</a><a href=/b>B</a><a href=/c>C</a>");
    let broken = "{name: mixed, always: \"count('h1') + 0.5 > 0.0\"}";
    for (other, code) in [("count('h1') == 1", 3), ("!url.endsWith('/c')", 1)] {
        let policy = format!("rules: [{broken}, {{name: sound, always: \"{other}\"}}]");
        let run = Workspace::new().with_file("p.yaml", policy).explore(&[&site.url, "--policy", "p.yaml"]);
        assert_eq!(run.code, code, "{}", run.stderr);
        assert_has(run.stop().1, "the rule \"mixed\" was never checked");
    }
}
