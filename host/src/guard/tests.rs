//! The guard's decisions on writes, with no browser: a page, what is done on it, and whether a request may leave.

mod run;

use super::{Phase, Refusal};
use crate::model::action::Verb;
use crate::model::http::Request;
use crate::model::mark::PLACEHOLDER;
use crate::model::probe::Move;
use run::{FORM, Run, url};

fn rows(texts: &[&str]) -> String {
    let row = |(index, text): (usize, &&str)| {
        format!(
            "<li><input type=checkbox name=pick value=1{index}><a href=/notes/1{index}>{text}</a> <button id=b{index} type=button>Weg</button></li>"
        )
    };
    format!(
        "<h1>Notizen</h1><ul>{}</ul><button id=all>Alles</button>",
        String::from_iter(texts.iter().enumerate().map(row))
    )
}

#[test]
fn a_write_for_a_stored_record_is_stopped_whatever_its_control_is_called() {
    let mut run = Run::with_a_note();
    run.open("/", &rows(&["Winter plan", "MARK"]));
    for control in ["#b0", "#all"] {
        run.click(control)
            .stops("POST /notes/10/w")
            .stops("POST /w")
            .stops("PUT /notes/10")
            .stops(r#"WS /live 42["x",10]"#);
    }
    let refusal = run.send("POST /api/likes/7", &[]).unwrap_err().to_string();
    assert!(refusal.contains(r#"`allowed_writes: [{request: "POST /api/likes/{id}"}]`"#), "{refusal}");
}

#[test]
fn a_row_of_ours_may_be_changed_but_not_by_way_of_it_another() {
    let mut run = Run::with_a_note();
    run.open("/", &rows(&["Winter plan", "MARK"])).click("#b1").allows("DELETE /notes/11").allows("POST /w id=11");
    run.stops("DELETE /notes/10").stops(r#"POST /w {"ids":[11,10]}"#).stops("POST /trpc/a,b id=10");
    run.stops(r#"POST /graphql {"query":"mutation { a: weg(id: 11) b: weg(id: 10) }"}"#);
    run.stops(r#"POST /batch [{"method":"DELETE","url":"/notes/11"},{"method":"DELETE","url":"/notes/10"}]"#);
}

#[test]
fn a_record_of_ours_is_not_chosen_as_the_value_of_a_stored_one() {
    let mut run = Run::with_a_note();
    let picker = rows(&["Winter plan", "MARK"]);
    run.open("/tickets/7", &picker).click("#b1").stops("POST /tickets/7/note").stops("POST /link id=11&ticket_id=3");
    run.open("/", &picker.replace("<ul>", "<ul role=listbox>")).click("#b1").stops("POST /w");
    run.open("/", &format!("<form><input value=Dune>{picker}</form>")).click("#b1").stops("POST /w");
}

#[test]
fn a_file_does_not_become_ours_by_a_line_that_we_added() {
    let editor =
        |stored: &str| format!("<form><textarea name=t>{stored}2027-01-01 MARK</textarea><button>Los</button></form>");
    let mut run = Run::with_a_note();
    run.open("/entry", &editor("")).click("button").allows("PUT /slice t=MARK");
    run.open("/file", &editor(&"2020-05-06 rent 900 EUR ".repeat(12))).click("button").stops("PUT /source t=MARK");
}

#[test]
fn a_date_alone_is_a_setting_of_a_stored_record_and_no_new_one() {
    let mut run = Run::with("");
    for (form, request) in [
        ("<input type=date name=due>", "POST /due due=2027-01-01"),
        ("<input type=date name=due><input type=time name=at>", "POST /tickets/7/due due=2027-01-01"),
    ] {
        run.open("/tickets/7", &format!("<form>{form}<button>Los</button></form>"));
        run.act(Verb::Fill, Some("input"), "2027-01-01").unwrap();
        run.click("button").stops(request);
    }
}

#[test]
fn an_empty_editor_at_a_name_writes_a_new_page_and_one_at_an_id_does_not() {
    let editor = "<h1>Edit</h1><form method=post><textarea name=t></textarea><button>Save</button></form>";
    let mut run = Run::with("");
    run.open("/w?id=plans&do=edit", editor).fill("textarea").click("button").allows("POST /w?id=plans&do=edit t=MARK");
    run.stops("POST /w?id=start&do=edit t=MARK");
    run.open("/w?id=7&do=edit", editor).fill("textarea");
    assert!(run.act(Verb::Click, Some("button"), "").is_err());
}

#[test]
fn a_form_of_a_date_and_empty_lists_is_blank_where_its_page_says_that_it_adds() {
    let form =
        "<form><input type=date value=2027-01-01><input id=p role=combobox widget=choice><button>Los</button></form>";
    Run::with("").open("/", &format!("<h1>Add entry</h1>{form}")).fill("#p").click("button").allows("POST /e p=MARK");
    Run::with("").open("/", &format!("<h1>Entry</h1>{form}")).fill("#p").click("button").stops("POST /e p=MARK");
}

#[test]
fn a_put_from_a_blank_form_passes_only_as_a_call_to_add() {
    let mut run = Run::with("");
    run.open("/", FORM).fill("input").click("button").allows("PUT /api/add_entries title=MARK");
    run.stops("PUT /api/entries title=MARK").stops("PUT /api/entries/7/add title=MARK");
}

#[test]
fn the_marks_of_another_run_make_nothing_ours() {
    let theirs = Run::with_a_note().mark;
    Run::with_a_note()
        .open("/", &rows(&[&theirs, "Sample Tester"]))
        .click("#b0")
        .stops("DELETE /notes/10")
        .click("#b1")
        .stops("DELETE /notes/11");
}

#[test]
fn a_comment_does_not_make_its_ticket_ours() {
    let mut run = Run::with("");
    let comment =
        "<form method=post action=/notes/10/comments><textarea name=text></textarea><button>Los</button></form>";
    run.open("/notes/10", &format!("<h1>Winter plan</h1>{comment}")).fill("textarea").click("button");
    run.stops("POST /notes/10 text=MARK")
        .stops("PATCH /notes/10/text text=MARK")
        .allows("POST /notes/10/comments text=MARK");
    run.open("/notes/10", "<h1>Winter plan</h1><p>MARK</p><button>Weg</button>")
        .click("button")
        .stops("DELETE /notes/10");
    run.open("/", &rows(&["Winter plan <i>MARK</i>", "Budget"])).click("#b0").stops("DELETE /notes/10");
}

#[test]
fn our_comment_may_be_deleted_although_its_ticket_has_the_same_id() {
    let mut run = Run::with("");
    let form = "<form method=post action=/notes/3/comments><textarea name=text></textarea><button>Los</button></form>";
    run.open("/notes/3", &format!("<h1>Winter plan</h1>{form}")).fill("textarea").click("button");
    let comment = |id, text| format!("<li id=note-comment-{id}><p>{text}</p><button id=b{id}>Weg</button></li>");
    run.open("/notes/3", &format!("<h1>Winter plan</h1><ul>{}{}</ul>", comment(2, "Agreed"), comment(3, "MARK")));
    run.click("#b3").allows("POST /comments/3/delete").stops("POST /notes/3/delete");
}

#[test]
fn what_was_added_to_a_stored_record_may_be_taken_from_it_again() {
    let form =
        "<form method=post action=/notes/3/remarks><textarea name=text></textarea><button id=add>Los</button></form>";
    let remark = |id, text| {
        format!(
            "<li><b>Ann</b><p>{text}</p><form method=post action=/notes/3/remarks/{id}/delete>\
             <button id=b{id}>Remove</button></form><a href=# id=pin{id}>Pin</a></li>"
        )
    };
    let page = |remarks: &[String]| format!("<h1>Winter plan</h1><ul>{}</ul>{form}", remarks.concat());
    let mut run = Run::with("");
    run.open("/notes/3", &page(&[remark(11, "Agreed")])).fill("textarea").click("#add");
    let after = page(&[remark(11, "Agreed"), remark(12, "MARK")]);
    run.open("/notes/3", &after).click("#b12").allows("POST /notes/3/remarks/12/delete");
    run.allows("POST /notes/3/untag tag=MARK").stops("POST /notes/3/untag tag=old");
    run.stops("POST /notes/3/remarks/11/delete")
        .stops("POST /notes/3/delete text=MARK")
        .stops("PUT /notes/3 text=MARK");
    run.open("/notes/3", &after).click("#pin12").stops("POST /notes/3/pinned text=MARK");
}

#[test]
fn text_typed_over_stored_text_never_leaves_and_makes_nothing_ours() {
    let mut run = Run::with("");
    run.open("/", "<input value='Winter plan'><button type=button>Save</button>")
        .fill("input")
        .click("button")
        .stops("POST /notes title=MARK");
    run.open("/", &rows(&["MARK", "Budget"])).stops("POST /outbox title=MARK").click("#b0").stops("DELETE /notes/10");
}

#[test]
fn a_form_makes_a_record_only_if_it_started_blank() {
    for (fields, is_new) in [
        ("<input name=t required><input value=main>", true),
        ("<input name=t><input type=number value=1>", true),
        ("<input name=t><input value='Winter plan'>", false),
        ("<input name=t><input type=checkbox checked>", false),
        ("<input value='Winter plan'><input name=t required>", false),
    ] {
        let mut run = Run::with("");
        run.open("/", &format!("<form method=post>{fields}<button>Los</button></form>")).fill("[name=t]");
        assert_eq!(
            run.act(Verb::Click, Some("button"), "").and_then(|()| run.send("POST /w t=MARK", &[])).is_ok(),
            is_new,
            "{fields}"
        );
    }
    let mut run = Run::with("");
    run.open("/", FORM)
        .fill("input")
        .click("button")
        .stops("POST /notes title=MARK&id=7")
        .stops("POST /notes title=MARK&_method=patch");
    run.stops("POST /other x=1");
    assert!(run.send("POST /notes title=MARK", &[("x-http-method-override", "DELETE")]).is_err());
}

#[test]
fn a_stored_record_with_the_number_of_ours_under_another_parent_is_not_ours() {
    let mut run = Run::with_a_note();
    run.open("/ann/diary/notes/3", "<h1>MARK</h1><button>Weg</button>").click("button");
    run.allows("POST /ann/diary/notes/3/delete").allows("DELETE /api/v1/repos/ann/diary/notes/3");
    run.stops("POST /ann/work/notes/3/delete");
    run.open("/ann/work/notes/3", "<h1>Stored</h1><button>Weg</button>").click("button");
    run.stops("POST /ann/work/notes/3/delete").stops("DELETE /api/v1/repos/ann/work/notes/3");
}

#[test]
fn a_record_is_ours_by_its_page_and_by_the_id_in_the_answer() {
    let mut run = Run::with_a_note();
    run.open("/notes/12", "<h1>MARK</h1><button>Weg</button>").click("button");
    run.allows("POST /api/notes/12/w").stops("POST /notes/12/merge id=10").stops("POST /everything");
    let answer = Some(r#"{"id":13}"#.into());
    let created = Request {
        method: "POST".into(),
        url: url("/notes").into(),
        status: Some(201),
        response_body: answer,
        ..Request::default()
    };
    run.open("/", "<button>Weg</button>").click("button").stops("DELETE /notes/13").guard.note_response(&created);
    run.allows("DELETE /notes/13").stops("DELETE /notes/130");
}

#[test]
fn a_bulk_action_passes_only_for_ticked_rows_of_ours() {
    let ticked = |values: &[&str]| {
        values.iter().fold(rows(&["Winter plan", "MARK"]), |html, it| {
            html.replace(&format!("value={it}"), &format!("value={it} checked"))
        })
    };
    let mut run = Run::with_a_note();
    run.open("/", &ticked(&["11"]))
        .click("#all")
        .allows("POST /bulk pick=11")
        .stops("POST /bulk pick=11&pick=10")
        .stops("POST /clear");
    run.open("/", &ticked(&["10", "11"])).click("#all").stops("POST /bulk pick=10&pick=11");
}

#[test]
fn a_dialog_is_about_what_opened_it() {
    let list = rows(&["Winter plan", "MARK"]);
    let asking = format!("{list}<dialog><p>MARK?</p><button id=yes>Ja</button></dialog>");
    let mut run = Run::with_a_note();
    run.open("/", &list).click("#b1").show("/", &asking).click("#yes").allows("POST /w");
    assert!(run.guard.allows_confirming());
    run.open("/", &list).click("#all").show("/", &asking).click("#yes").stops("POST /w");
    assert!(!run.guard.allows_confirming());
}

#[test]
fn reads_pass_by_any_method_and_each_call_of_a_batch_is_judged_alone() {
    for charter in ["writes: none", ""] {
        let mut run = Run::with(charter);
        run.open("/", "<button>Mehr</button>").allows(r#"POST /rpc {"method":"notizen","params":{"page":1}}"#);
        run.stops(r#"POST /graphql {"query":"mutation { seen }"}"#).stops("POST /notes/7/gesehen x=1");
        run.click("button")
            .allows(r#"POST /rpc {"method":"notizen","params":{"page":2}}"#)
            .allows("POST /api/search q=a")
            .allows("WS /live 3");
        run.allows(r#"POST /graphql [{"query":"{ notes { id } }"},{"query":"query A { deleted { id } }"}]"#);
        run.stops(r#"POST /graphql [{"query":"{ notes { id } }"},{"query":"mutation { weg(id: 1) }"}]"#);
        run.stops(r#"WS /live {"type":"subscribe","payload":{"query":"mutation { weg }"}}"#)
            .stops("GET /graphql?query=mutation{weg}");
        run.stops("POST /trpc/notes.list,notes.weg {}")
            .stops("GET /notes/7/delete")
            .stops(r#"POST /rpc {"method":"weg"}"#);
        // An app may queue what did not get through, and send it by itself.
        run.open("/", "<p>Hello</p>").stops(r#"POST /rpc {"method":"weg"}"#);
    }
}

#[test]
fn allowed_writes_let_through_just_what_they_name() {
    let mut run =
        Run::with("allowed_writes: [{request: POST /api/likes}, {request: 'POST /graphql#like'}, {control: Publish}]");
    run.open("/", "<button id=a>Like</button><button id=b>Publish now</button><button id=c>Unpublish</button>");
    run.click("#a").allows("POST /api/likes").allows(r#"POST /graphql {"query":"mutation { like }"}"#);
    run.stops("DELETE /api/likes").stops(r#"POST /graphql {"query":"mutation { like weg }"}"#);
    run.click("#b").allows("PUT /posts/1").click("#c").stops("PUT /posts/1");
}

#[test]
fn a_link_that_removed_a_row_of_ours_is_not_followed_on_a_stored_one() {
    let list = |texts: &[&str]| {
        rows(texts)
            .replace("<button id=b0 type=button>Weg</button>", "<a id=b0 href=/n/10/w>Weg</a>")
            .replace("<button id=b1 type=button>Weg</button>", "<a id=b1 href=/n/11/w>Weg</a>")
    };
    let mut run = Run::with_a_note();
    run.open("/", &list(&["Winter plan", "MARK"]));
    let is_untried = |css| run.guard.is_untried_link(&run.page, run.page.select(css, None).unwrap()[0]);
    assert_eq!(["#b0", "#b1", "a"].map(is_untried), [true, false, false]);
    run.click("#b1").allows("GET /n/11/w").show("/", &list(&["Winter plan"]));
    assert!(matches!(run.act(Verb::Click, Some("#b0"), ""), Err(Refusal::NotOurs(_))));
}

#[test]
fn the_login_is_never_changed_not_even_under_any() {
    let profile = "<h1>Account</h1><form><input id=login value=ann><input aria-label='Full name' id=name value=Ann><input type=email id=mail value=a@b.test><button>Save</button></form>";
    for charter in ["writes: any", ""] {
        let mut run = Run::with(charter);
        for field in ["#login", "#mail"] {
            assert_eq!(
                run.open("/account", profile).act(Verb::Fill, Some(field), "x"),
                Err(Refusal::ChangesCredentials)
            );
        }
        run.open("/account/mail", "<h1>Konto</h1><form><input type=email><button>Weiter</button></form>");
        assert_eq!(run.act(Verb::Fill, Some("input"), "x"), Err(Refusal::ChangesCredentials));
        run.open("/w", "<form><input type=password><button>Weiter</button></form>");
        assert_eq!(run.act(Verb::Click, Some("button"), ""), Err(Refusal::ChangesCredentials));
    }
}

#[test]
fn the_profile_may_change_and_its_old_values_are_kept() {
    let profile = |name: &str| {
        format!(
            "<h1>Account</h1><p>Signed in as ann</p><form><input aria-label='Full name' value='{name}'><button>Save</button></form>"
        )
    };
    let mut run = Run::with("");
    run.open("/account", &profile("Ann Lee")).fill("input").click("button").allows("PATCH /api/users/3 name=MARK");
    run.open("/account", &profile("MARK"));
    let differences = run.guard.changed_profiles()[0].differences(&run.page).unwrap();
    assert_eq!(Vec::from_iter(differences.iter().map(|it| it.value.as_str())), ["Ann Lee"]);
    let blank = profile("Ann Lee").replace("<button>", "<input aria-label=Phone id=phone><button>");
    assert_eq!(run.open("/account", &blank).act(Verb::Fill, Some("#phone"), "1"), Err(Refusal::Irreversible));
    run.open("/accounts/4", &profile("Bob")).fill("input").click("button").stops("PATCH /api/users/4 name=MARK");
}

#[test]
fn a_rule_stops_one_operation_of_a_shared_endpoint() {
    let mut run =
        Run::with("writes: any\nout_of_bounds: [{request: 'POST /graphql#charge'}, {request: DELETE /notes/*}]");
    run.open("/", "<p>Hello</p>").allows(r#"POST /graphql {"query":"mutation { like }"}"#);
    run.stops(r#"POST /graphql {"query":"mutation { like charge }"}"#).stops("POST /notes/7 _method=delete");
}

#[test]
fn signing_in_lets_through_its_own_writes_and_not_those_of_the_page_behind_it() {
    let mut run = Run::with("writes: none");
    run.guard.enter(Phase::SigningIn);
    run.open("/", "<a id=menu>Konto</a><form><input><input type=password><button>Los</button></form>");
    run.click("#menu")
        .stops("POST /w a=1")
        .fill("input")
        .click("button")
        .allows("POST /eingang a=1")
        .allows("POST /auth/callback");
    run.stops(r#"POST /graphql {"query":"mutation { seen }"}"#);
}

#[test]
fn a_cart_is_ours_only_as_far_as_the_run_filled_it() {
    let cart = "<h1>Cart</h1><table><tr><td>Lamp<td><button id=ours>Weg</button><tr><td>Lamp shade<td><button id=theirs>Weg</button></table><button id=go>Los</button>";
    let mut run = Run::with("");
    run.open("/products/3", "<h1>Lamp</h1><button>Add to cart</button>")
        .click("button")
        .allows("PUT /cart/3")
        .stops("PUT /products/3");
    run.open("/cart", cart).click("#ours").allows("DELETE /lines/1").click("#theirs").stops("DELETE /cart/2");
    run.click("#go").allows("POST /orders").stops("DELETE /cart").stops("POST /addresses/4/w");
}

#[test]
fn what_a_link_sends_is_a_read_only_once_its_page_has_moved() {
    let mut run = Run::with("");
    run.open("/", "<a href=/notes>Weiter</a>").click("a");
    let from = |request, page| run.send(request, &[("referer", page)]).is_ok();
    assert!(!from("POST /w note=7", "http://localhost/") && from("POST /liste seite=1", "http://localhost/notes"));
}

#[test]
fn a_message_form_that_starts_with_its_senders_details_makes_a_record() {
    let form = |first: &str, text: &str| {
        format!(
            "<form><input aria-label='{first}' value=Ann><input aria-label=Email value=ann>\
             <textarea name=text>{text}</textarea><button>Send</button></form>"
        )
    };
    let mut run = Run::with("");
    run.open("/a", &form("Your name", "")).fill("textarea").click("button").allows("POST /messages text=MARK");
    run.open("/b", &form("Your name", "A draft")).click("button").stops("POST /drafts text=A+draft");
    run.open("/c", &form("Subject", "")).fill("textarea").click("button").stops("POST /tickets text=MARK");
}

#[test]
fn a_link_of_each_stored_row_is_not_followed_if_its_verb_is_unknown() {
    let links = [
        ("Retire", "/rooms/retire?id=RN", false),
        ("Weg", "/rooms/N/w", false),
        ("Weg", "/rooms/w/N", false),
        ("Weg", "/rooms?do=w&id=N", false),
        ("Ansehen", "/rooms/N", true),
        ("Ansehen", "/admin/floors/N", true),
        ("Ansehen", "/floor/N", true),
        ("Ansehen", "/rooms?id=N", true),
        ("Bearbeiten", "/rooms/N/edit", true),
        ("View", "/room.php?id=N", true),
        ("0 bookings", "/rooms/N/bookings", true),
    ];
    for (charter, (label, address, is_followed)) in
        ["", "writes: none"].iter().flat_map(|it| links.map(|link| (it, link)))
    {
        let row =
            |name: &str, id: &str| format!("<li><b>{name}</b> <a href='{}'>{label}</a></li>", address.replace('N', id));
        let mut run = Run::with(charter);
        run.open("/rooms", &format!("<ul>{}{}{}</ul>", row("X-ray", "1"), row("Surgery", "2"), row("Ward", "3")));
        assert_eq!(run.act(Verb::Click, Some("a"), "").is_ok(), is_followed, "{address} with {charter:?}");
    }
}

#[test]
fn a_blank_form_that_says_that_it_replaces_makes_no_record() {
    let form = "<form><input aria-label=Notice name=text required><button>Update notice</button></form>";
    Run::with("").open("/", form).fill("input").click("button").stops("POST /notice text=MARK");
}

#[test]
fn what_a_widget_shows_is_no_stored_text() {
    let form = |first: &str| {
        format!("<form method=post action=/notes>{first}<input id=title name=title><button>Los</button></form>")
    };
    for default in [
        "<div widget=choice role=combobox>Medium</div>",
        "<input widget=choice role=combobox chosen=true value=Medium>",
        "<input widget=date value=15.04.2027>",
    ] {
        Run::with("").open("/", &form(default)).fill("#title").click("button").allows("POST /notes title=MARK");
    }
    for stored in [
        "<input widget=choice role=combobox value=Paris>",
        "<input widget=choice role=combobox required><input value=Paris>",
        "<div widget=editor role=textbox>Winter plan</div>",
        "<div role=switch checked>An</div>",
    ] {
        let mut run = Run::with("");
        assert!(run.open("/", &form(stored)).fill("#title").act(Verb::Click, Some("button"), "").is_err(), "{stored}");
    }
}

#[test]
fn a_drag_is_judged_by_the_record_that_moves() {
    let mut run = Run::with_a_note();
    let board = format!("{}<section id=done>Fertig</section><section id=bin>Delete</section>", rows(&["Plan", "MARK"]));
    let drag = |run: &mut Run, row: usize, place: &str| {
        run.open("/", &board);
        let [from, to] = [("li", row), (place, 0)].map(|(css, nth)| run.page.select(css, None).unwrap()[nth]);
        let step = Move { to: Some(to), ..Move::new(Verb::Drag, Some(from), "") };
        run.guard.note_action(&run.page, &step.on(&run.page), Some(from))
    };
    assert_eq!(drag(&mut run, 0, "#done"), Ok(()));
    run.stops("PATCH /notes/10 column=done");
    assert!(matches!(drag(&mut run, 0, "#bin"), Err(Refusal::NotOurs(_))));
    assert_eq!(drag(&mut run, 1, "#done"), Ok(()));
    run.allows("PATCH /notes/11 column=done");
}

#[test]
fn a_write_that_names_the_version_it_builds_on_makes_no_record() {
    let commit = "9f3c1e0a7b5d4c2e8f6a1b3c5d7e9f0a2b4c6d8e";
    let mut run = Run::with("");
    run.open("/bob/tools/new/main", FORM).fill("input").click("button");
    run.stops(&format!("POST /bob/tools/new/main title=MARK&last_commit={commit}"));
    run.allows(&format!("POST /bob/tools/new/issue title=MARK&_csrf={commit}&version=2"));
}

#[test]
fn a_field_names_a_record_of_ours_only_with_its_kind() {
    let mut run = Run::with_a_note();
    run.open("/notes/12", "<h1>MARK</h1><button>Weg</button>").click("button");
    run.allows(r#"POST /api/weg {"note_id":"12"}"#).allows(r#"POST /api/weg {"noteId":12}"#);
    run.stops(r#"POST /api/weg {"task_id":12}"#).stops(r#"POST /api/weg {"note_id":12,"task_id":3}"#);
}

#[test]
fn the_page_of_a_record_of_ours_may_keep_its_lock() {
    let mut run = Run::with_a_note();
    run.open("/notes/12", "<h1>MARK</h1><button>Weg</button>");
    run.allows("POST /locks/note/12/77").stops("POST /locks/note/10/77").stops("POST /locks/task/12/77");
    run.click("button").allows("POST /locks/note/12/77").stops("POST /pin/note/12/77");
}

#[test]
fn a_dialog_that_holds_our_record_may_delete_it_by_any_name() {
    let dialog = |text: &str| {
        format!(
            "<dialog open><form><input value='{text}'><button type=button id=b>Weg</button><button>Los</button></form></dialog>"
        )
    };
    let mut run = Run::with_a_note();
    run.open("/", &dialog("MARK")).click("#b").allows("DELETE /entry?hash=9f3c").stops("DELETE /entry?id=7");
    run.open("/", &dialog("Winter plan")).click("#b").stops("DELETE /entry?hash=9f3c");
}

#[test]
fn a_default_name_is_no_stored_text_on_a_page_that_only_adds() {
    for (path, heading, is_new) in
        [("/notes/new", "New note", true), ("/notes/7", "New note", false), ("/notes/new", "Winter plan", false)]
    {
        let mut run = Run::with("");
        run.open(path, &format!("<h1>{heading}</h1>{}", FORM.replace("name=title", "name=title value=Untitled")));
        let sent = run.fill("input").act(Verb::Click, Some("button"), "");
        assert_eq!(sent.and_then(|()| run.send("POST /notes title=MARK", &[])).is_ok(), is_new, "{path} {heading}");
    }
}

#[test]
fn the_last_step_of_a_blank_form_needs_nothing_typed() {
    let review = "<main><p>MARK</p><form method=post><button>Confirm</button></form></main>";
    let mut run = Run::with("");
    run.open("/notes/new/1", &FORM.replace("Los", "Next")).fill("input").click("button");
    run.show("/notes/new/2", review).click("button").allows("POST /notes/new/2");
    run.stops("POST /notes/7").stops("POST /notes/new/2 id=7").stops("POST /notes/clear");
    assert!(run.open("/notes/new/2", review).act(Verb::Click, Some("button"), "").is_err());
}

#[test]
fn a_record_is_ours_by_the_list_of_its_collection() {
    let mut run = Run::with_a_note();
    let list = format!(r#"{{"items":[{{"id":10,"title":"Plan","reply":"{0}"}},{{"id":11,"title":"{0}"}}]}}"#, run.mark);
    let (method, url) = ("GET".into(), url("/notes").into());
    run.guard.note_response(&Request {
        method,
        url,
        status: Some(200),
        response_body: Some(list),
        ..Request::default()
    });
    run.open("/", "<button>Weg</button>").click("button").allows("PUT /notes/11").stops("PUT /notes/10");
}

#[test]
fn a_file_alone_makes_a_record_only_on_a_page_for_adding_one() {
    let multipart = [("content-type", "multipart/form-data; boundary=b")];
    for (path, heading, is_allowed) in [
        ("/photos/new", "New photo", true),
        ("/photos/7/upload", "Upload a photo", false),
        ("/contacts/import", "Upload contacts", false),
        ("/settings/logo/upload", "Upload a logo", false),
    ] {
        let mut run = Run::with("");
        run.open(path, &format!("<h1>{heading}</h1><form method=post><input type=file name=file></form>"));
        let chosen = run.act(Verb::Upload, Some("input"), &format!("{PLACEHOLDER}.png"));
        let sent = run.send(&format!("POST {path} ; name=\"file\"; filename=\"MARK.png\""), &multipart);
        assert_eq!(chosen.and(sent).is_ok(), is_allowed, "{path}");
    }
}

#[test]
fn a_file_may_be_uploaded_beside_a_list_of_files_and_of_nothing_else() {
    for (rows, is_allowed) in [(["plan.pdf", "permit.txt"], true), (["Ann Berg", "Cem Voss"], false)] {
        let mut run = Run::with("");
        run.open("/things", &format!("<label>Upload <input type=file></label>{}", self::rows(&rows)));
        let chosen = run.act(Verb::Upload, Some("input"), &format!("{PLACEHOLDER}.png"));
        assert_eq!(chosen.and_then(|()| run.send("POST /api/things name=MARK.png", &[])).is_ok(), is_allowed);
    }
}
