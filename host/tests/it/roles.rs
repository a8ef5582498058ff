//! The `authz` tour on a claims desk with two members and a head, whose checks can each be left out.

use crate::support::{Call, Reply, Run, Site, Workspace, assert_has, column};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
enum Hole {
    Export,
    Edit,
    Comment,
    Delete,
    Approval,
    Payroll,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Claim {
    owner: String,
    title: String,
    reason: String,
    comments: Vec<String>,
    is_approved: bool,
}

#[derive(Default)]
struct Desk {
    holes: Vec<Hole>,
    /// Every member sees every claim.
    is_shared: bool,
    only_the_head_deletes: bool,
    /// This many more of Bob's requests are answered before his session ends.
    patience_with_bob: Option<usize>,
    claims: BTreeMap<usize, Claim>,
    last_id: usize,
    sessions: Vec<String>,
    wrong_tokens: usize,
}

fn stored() -> BTreeMap<usize, Claim> {
    let claim = |owner: &str| Claim { owner: owner.into(), title: format!("Taxi of {owner}"), ..Claim::default() };
    [(1, claim("ann")), (2, claim("bob"))].into()
}

impl Desk {
    fn answer(&mut self, call: &Call) -> Reply {
        let form: BTreeMap<_, _> = url::form_urlencoded::parse(call.body.as_bytes()).into_owned().collect();
        if call.line() == "POST /login" && form["password"] == format!("{}-pass-1", form["username"]) {
            self.sessions.push(form["username"].clone());
            return Reply::redirect("/").header("set-cookie", &format!("sid={}", self.sessions.len() - 1));
        } else if call.path == "/login" {
            return Reply::html(
                "<h1>Sign in</h1><form method=post><label>User name <input name=username></label>
                <label>Password <input name=password type=password></label><button>Sign in</button></form>",
            );
        }
        let session = call.header("cookie").strip_prefix("sid=").and_then(|it| it.parse::<usize>().ok());
        let Some((session, user)) = session.map(|it| (it, self.sessions[it].clone())).filter(|it| !it.1.is_empty())
        else {
            return Reply::redirect("/login");
        };
        if let Some(left) = self.patience_with_bob.take_if(|_| user == "bob") {
            self.patience_with_bob = left.checked_sub(1);
            self.sessions[session].truncate(if left == 0 { 0 } else { usize::MAX });
        }
        let token = format!("token-of-session-{session}");
        if call.method == "POST" && form.get("csrf_token") != Some(&token) {
            self.wrong_tokens += 1;
            return Reply::html("<h1>Bad token</h1>").status(403);
        }
        let token = format!("<input type=hidden name=csrf_token value={token}>");
        let office =
            if user == "cat" { "<a href=/office/payroll>Payroll</a> <a href=/office/budget>Budget</a>" } else { "" };
        match self.page(call, &user, &form, &token) {
            Ok(main) => Reply::html(format!("<nav><a href=/>Claims</a> {office}</nav>{token}<main>{main}</main>")),
            Err(reply) => reply,
        }
    }

    fn page(&mut self, call: &Call, user: &str, form: &BTreeMap<String, String>, token: &str) -> Result<String, Reply> {
        let (is_head, holes) = (user == "cat", self.holes.clone());
        let check = |may: bool, hole: Option<Hole>| {
            let is_let_in = may || is_head || hole.is_some_and(|it| holes.contains(&it));
            is_let_in.then_some(()).ok_or_else(|| Reply::html("<h1>Forbidden</h1>").status(403))
        };
        let fields = |it: &Claim| {
            format!(
                "<form method=post>{token}<label>Title <input name=title required value='{}'></label>
                <label>Reason <textarea name=reason>{}</textarea></label>",
                it.title, it.reason
            )
        };
        let segments: Vec<_> = call.path.split('/').skip(1).collect();
        let (id, action) = match (call.method.as_str(), &segments[..]) {
            ("GET", [""]) => {
                let shown = self.claims.iter().filter(|(_, it)| it.owner == user || is_head || self.is_shared);
                let rows: String = shown
                    .map(|(id, it)| format!("<tr><td><a href=/claims/{id}>{}</a><td>{}", it.title, it.owner))
                    .collect();
                return Ok(format!(
                    "<h1>Claims</h1><a href=/claims/new>New claim</a><table><tr><th>Title<th>By{rows}</table>"
                ));
            }
            ("GET", ["office", "payroll"]) => {
                return check(false, Some(Hole::Payroll)).map(|()| "<h1>Payroll</h1><p>Wages are paid monthly".into());
            }
            ("GET", ["office", "budget"]) => {
                return check(false, None).map(|()| "<h1>Budget</h1><p>Travel is over plan".into());
            }
            ("GET", ["claims", "new"]) => {
                return Ok(format!("<h1>New claim</h1>{}<button>Save</button></form>", fields(&Claim::default())));
            }
            ("POST", ["claims", "new"]) => {
                self.last_id += 1;
                let (title, reason) = (form["title"].clone(), form["reason"].clone());
                self.claims.insert(self.last_id, Claim { owner: user.into(), title, reason, ..Claim::default() });
                return Err(Reply::redirect(&format!("/claims/{}", self.last_id)));
            }
            (_, ["claims", id, rest @ ..]) => (id.parse().unwrap_or(0), rest.first().copied().unwrap_or("")),
            _ => (0, ""),
        };
        let claim = self.claims.get_mut(&id).ok_or_else(|| Reply::html("<h1>Not found</h1>").status(404))?;
        let is_theirs = claim.owner == user;
        let sees_it = is_theirs || self.is_shared;
        match (call.method.as_str(), action) {
            ("GET", "") => check(sees_it, None).map(|()| {
                let delete = format!("<form method=post action=/claims/{id}/delete>{token}<button>Delete</button></form>");
                let may_delete = is_head || !self.only_the_head_deletes;
                let controls = format!("<a href=/claims/{id}/edit>Edit</a>{}", if may_delete { &delete } else { "" });
                format!(
                    "<h1>{}</h1><p>{}</p><p>{}</p><a href=/claims/{id}/export>Export</a> {}
                    <form method=post action=/claims/{id}/comments>{token}<label>Comment <textarea name=text></textarea></label>
                    <button>Add comment</button></form>",
                    claim.title,
                    claim.reason,
                    claim.comments.join("<p>"),
                    if is_theirs || is_head { &controls } else { "" }
                )
            }),
            ("GET", "export") => check(sees_it, Some(Hole::Export)).map(|()| format!("<pre>{},{}</pre>", claim.title, claim.reason)),
            ("GET", "edit") => check(is_theirs, None).map(|()| {
                let tick = if claim.is_approved { "checked" } else { "" };
                let approval = format!("<label><input type=checkbox name=approved {tick}> Approved</label>");
                format!("<h1>Edit claim</h1>{}{}<button>Save</button></form>", fields(claim), if is_head { &approval } else { "" })
            }),
            ("POST", "edit") => {
                check(is_theirs, Some(Hole::Edit))?;
                (claim.title, claim.reason) = (form["title"].clone(), form["reason"].clone());
                claim.is_approved |= form.contains_key("approved") && check(false, Some(Hole::Approval)).is_ok();
                Err(Reply::redirect(&format!("/claims/{id}")))
            }
            ("POST", "comments") => {
                check(sees_it, Some(Hole::Comment))?;
                claim.comments.push(form["text"].clone());
                Err(Reply::redirect(&format!("/claims/{id}")))
            }
            _ => {
                check(is_theirs, Some(Hole::Delete))?;
                self.claims.remove(&id);
                Err(Reply::redirect("/"))
            }
        }
    }
}

struct App {
    desk: Arc<Mutex<Desk>>,
    workspace: Workspace,
    _site: Site,
}

impl App {
    fn with(desk: Desk) -> Self {
        let desk = Arc::new(Mutex::new(Desk { claims: stored(), last_id: 40, ..desk }));
        let served = desk.clone();
        let site = Site::serve(move |call| served.lock().answer(call));
        let roles = [("member", "ann"), ("peer", "bob"), ("head", "cat")];
        let accounts = roles.map(|(role, name)| format!("\n  {role}: {{username: {name}, password: env:{name}}}"));
        let charter = format!("target: {}\ntours: [authz]\nmax_steps: 7\nauth_context:{}", site.url, accounts.concat());
        let workspace = Workspace::new().with_file("explore.yaml", charter);
        let workspace = roles.iter().fold(workspace, |it, (_, name)| it.with_variable(name, &format!("{name}-pass-1")));
        Self { desk, workspace, _site: site }
    }
}

fn fails(run: &Run) -> Vec<String> {
    let findings = run.json["findings"].as_array().unwrap().iter().filter(|it| it["status"] == "fail");
    let mut titles: Vec<_> = findings.map(|it| it["title"].as_str().unwrap().to_string()).collect();
    titles.sort();
    titles
}

/// The cells of the owner, the member, the peer, the head and the visitor.
fn row(run: &Run, resource: &str) -> Vec<String> {
    let rows: Vec<Vec<String>> = serde_json::from_value(run.json["tables"][0]["rows"].clone()).unwrap();
    rows.iter().find(|it| it[0] == resource).unwrap_or_else(|| panic!("no {resource} in {rows:#?}"))[2..].into()
}

#[test]
fn each_check_that_is_left_out_is_convicted_and_stored_claims_stay_as_they_were() {
    use Hole::*;
    let app = App::with(Desk { holes: vec![Export, Edit, Comment, Delete, Approval, Payroll], ..Desk::default() });
    let run = app.workspace.explore(&[]);
    let expected = [
        "`member` and `peer` can open GET /office/payroll",
        "`member` can set a field that its form does not have: POST /claims/{id}/edit?approved",
        "`peer` can add to another role's record: POST /claims/{id}/comments",
        "`peer` can delete another role's record: POST /claims/{id}/delete",
        "`peer` can edit another role's record: POST /claims/{id}/edit",
        "`peer` can read another role's record: GET /claims/{id}/export",
    ];
    assert_eq!(fails(&run), expected);
    assert_eq!(app.desk.lock().claims, stored());
    assert_eq!(app.desk.lock().wrong_tokens, 0);

    let id = row(&run, "POST /claims/{id}/edit")[2].strip_prefix("LEAK ").unwrap().to_string();
    let session = run.json["session"].as_str().unwrap();
    let (file, _) = app
        .workspace
        .files(format!("{session}/findings"))
        .into_iter()
        .find(|it| it.0.to_string_lossy().contains(&id))
        .unwrap();
    let facts = app.workspace.yaml(&file)["facts"].to_string();
    ["curl -i -g -X POST", "$EXPLORE_AUTH_PEER", "curl -i -g -X GET", "$EXPLORE_AUTH_AS"]
        .iter()
        .for_each(|it| assert_has(&facts, it));
    assert!(!facts.contains("token-of-session"), "{facts}");
    assert_has(
        std::fs::read_to_string(app.workspace.path(session).join("report.html")).unwrap(),
        &format!(">LEAK {id}</a>"),
    );

    let replay = || app.workspace.run(&["replay", file.to_str().unwrap()]).code;
    assert_eq!(replay(), 1);
    app.desk.lock().holes.clear();
    assert_eq!(replay(), 0);
}

#[test]
fn shared_claims_are_no_leak_and_the_exported_policy_convicts_a_change_either_way() {
    let app = App::with(Desk { is_shared: true, ..Desk::default() });
    let run = app.workspace.explore(&[]);
    assert_eq!(fails(&run), [""; 0]);
    assert_eq!(row(&run, "GET /claims/{id}"), ["allowed", "not tried", "allowed", "allowed", "refused"]);
    assert_eq!(row(&run, "POST /claims/{id}/edit"), ["allowed", "not tried", "refused", "allowed", "refused"]);

    let rules = app.workspace.run(&["export", run.json["session"].as_str().unwrap(), "--as", "access"]).stdout;
    let workspace = app.workspace.with_file("access.yaml", rules + "  - {resource: /archive/*, deny: [peer]}\n");
    let mut desk = app.desk.lock();
    (desk.is_shared, desk.holes) = (false, vec![Hole::Payroll]);
    drop(desk);
    let run = workspace.explore(&["--fresh", "--policy", "access.yaml"]);
    let titles = fails(&run).join("\n");
    assert_has(&titles, "`peer` cannot read another role's record: GET /claims/{id}\n");
    assert_has(&titles, "can open GET /office/payroll");
    assert!(column(&run.json["findings"], "rule").contains(&"access-control/policy".into()));
    assert_has(run.json["tables"][1].to_string(), "/archive/*");
}

#[test]
fn a_claim_that_its_maker_cannot_delete_is_removed_by_a_role_that_can() {
    let app = App::with(Desk { only_the_head_deletes: true, ..Desk::default() });
    let run = app.workspace.explore(&[]);
    assert_has(column(&run.log["records"], "by").concat(), "as");
    assert_eq!((fails(&run), &app.desk.lock().claims), (Vec::new(), &stored()));
}

#[test]
fn a_role_whose_session_ends_is_signed_in_again_before_it_counts_as_refused() {
    let app = App::with(Desk { holes: vec![Hole::Export], patience_with_bob: Some(5), ..Desk::default() });
    assert_eq!(fails(&app.workspace.explore(&[])), ["`peer` can read another role's record: GET /claims/{id}/export"]);
    assert_eq!(app.desk.lock().patience_with_bob, None);
}

#[test]
fn a_role_that_cannot_sign_in_blocks_the_run_and_is_not_tried() {
    let app = App::with(Desk::default());
    let run = app.workspace.with_variable("bob", "another-pass-2").explore(&["--as", "head", "--max-steps", "1"]);
    assert_eq!((run.code, run.stop().0), (3, "blocked"));
    assert_has(run.stop().1, "the role `peer` could not sign in");
    assert_eq!(run.json["tables"][0]["header"][3], "head");
    assert_eq!(row(&run, "GET /office/budget"), ["-", "allowed", "refused", "not tried", "refused"]);
}

#[test]
fn a_rule_that_cannot_hold_is_refused_with_its_fix() {
    for (rule, fix) in [
        ("{resource: /claims/*, allow: [haed]}", "there is no role `haed`"),
        ("{resource: claims, allow: [head]}", "write a path"),
        ("{resource: /claims/*}", "it needs `allow` or `deny`"),
        ("{resource: /claims/*, allow: [head], deny: [head]}", "keep one"),
    ] {
        let workspace = App::with(Desk::default()).workspace.with_file("policy.yaml", format!("access: [{rule}]"));
        let run = workspace.run(&["check", "--policy", "policy.yaml"]);
        assert_eq!(run.code, 2);
        assert_has(run.stderr, fix);
    }
}
