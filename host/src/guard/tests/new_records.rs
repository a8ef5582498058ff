//! Which writes make a new record.

use super::*;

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
fn a_write_that_names_the_version_it_builds_on_makes_no_record() {
    let commit = "9f3c1e0a7b5d4c2e8f6a1b3c5d7e9f0a2b4c6d8e";
    let mut run = Run::with("");
    run.open("/bob/tools/new/main", FORM).fill("input").click("button");
    run.stops(&format!("POST /bob/tools/new/main title=MARK&last_commit={commit}"));
    run.allows(&format!("POST /bob/tools/new/issue title=MARK&_csrf={commit}&version=2"));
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
