//! Which records are the run's own, and so may be changed.

use super::*;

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
