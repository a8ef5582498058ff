use crate::config::lexicon;
use crate::model::form::{Outcome, Submission, Values};
use crate::model::http::Request;
use crate::model::page::{Observation, Snapshot};
use crate::model::role::Role;
use url::Url;

fn page(html: &str) -> Observation {
    let snapshot = Snapshot::from_html(&Url::parse("http://localhost/new").unwrap(), html);
    Observation::new(snapshot, Role::Main, lexicon::builtin())
}

fn values(language: &str, html: &str, message: &str) -> Vec<String> {
    let page = page(&format!("<form>{html}</form>"));
    let field = page.fields_of(&page.forms()[0]).pop().unwrap();
    let values = Values::new(language, &page.lexicon, jiff::civil::date(2027, 3, 10));
    values.entries_for(&field, message).into_iter().map(|it| it.value).collect()
}

fn first(html: &str) -> String {
    values("en", html, "").remove(0)
}

#[test]
fn a_number_keeps_to_its_limits_and_its_step() {
    assert_eq!(first("<input type=number min=7 step=5>"), "7");
    assert_eq!(first("<input type=number min=0 step=15>"), "15");
    assert_eq!(first("<input type=number max=-3>"), "-3");
    assert_eq!(first("<input type=number min=0.1 max=0.95 step=0.2>"), "0.9");
    assert_eq!(first("<input type=number aria-label=Price>"), "12");
    assert_eq!(first("<input type=number aria-label=Price step=0.01>"), "12.5");
}

#[test]
fn a_text_matches_its_pattern_and_keeps_its_mark_where_it_can() {
    for pattern in [r"[A-Z]{3}-\d{4}", r"^\d{2}/\w+$", "[ァ-ヶ]{2,4}", "(red|green)_[^_ ]{3}"] {
        let value = first(&format!("<input name=code pattern='{pattern}'>"));
        assert!(regex::Regex::new(&format!("^(?:{pattern})$")).unwrap().is_match(&value), "{pattern} {value}");
    }
    assert!(first("<input name=code pattern='[A-Z]+'>").starts_with("ZQAAAA"));
    assert!(first("<input name=title maxlength=10>").starts_with("zqaaaa"));
    assert_eq!(first("<input name=title minlength=40>").len(), 40);
}

#[test]
fn no_pattern_makes_up_someones_address_or_number() {
    for value in values("en", r"<input name=a pattern='[a-z]+@corp\.com'>", "") {
        assert!(value.ends_with("@example.test"), "{value}");
    }
    assert_eq!(values("en", r"<input name=a pattern='\d{3}-\d{3}-\d{4}'>", ""), ["202-555-0143"]);
}

#[test]
fn dates_and_decimals_follow_the_page() {
    assert_eq!(first("<input type=date><input type=date>"), "2027-03-15");
    assert_eq!(first("<input type=date max=2020-01-01>"), "2020-01-01");
    assert_eq!(values("de", "<input name=a placeholder=TT.MM.JJJJ>", "")[0], "12.03.2027");
    assert_eq!(values("fr", "<input name=date>", "")[..2], ["2027-03-12", "12/03/2027"]);
    assert_eq!(values("de", "<input name=price>", "")[0], "12,5");
}

#[test]
fn a_message_gives_the_format_the_length_or_the_limit() {
    assert_eq!(values("ru", "<input name=a>", "Введите в формате ДД.ММ.ГГГГ")[0], "12.03.2027");
    assert_eq!(values("de", "<input name=a>", "muss wie RM-204 aussehen")[0], "RM-204");
    assert_eq!(values("de", "<input name=a>", "mindestens 120 Zeichen")[0].len(), 120);
    assert_eq!(values("de", "<input name=a type=number>", "mindestens 18")[0], "18");
}

#[test]
fn a_code_that_is_taken_keeps_its_shape() {
    assert_eq!(values("pl", "<input name=a value=XY-1234>", "Ten kod jest już zajęty")[0], "XY-5951");
}

#[test]
fn a_file_is_of_a_type_that_the_field_accepts() {
    assert!(first("<input type=file accept=application/pdf>").ends_with(".pdf"));
    assert!(first("<input type=file accept='.heic, image/*'>").ends_with(".png"));
    assert!(first("<input type=file accept=.ICS>").ends_with(".ics"));
    assert!(first("<input type=file aria-label='Liste (CSV)'>").ends_with(".csv"));
}

/// A form of two fields that holds `values`, with `beside` after its second field and `above` before it.
fn form(values: [&str; 2], above: &str, beside: &str) -> String {
    let [subject, effort] = values;
    format!(
        "{above}<form><div><input name=subject aria-label=Thema value='{subject}'></div>
        <div><input name=effort aria-label=Aufwand value='{effort}'>{beside}</div><button>Anlegen</button></form>"
    )
}

const TYPED: [&str; 2] = ["sample-zqbbbbbbb", "sample-zqbbbbbbc"];

/// `answer` is the kind, the status and the body of the form's request.
fn outcome(html: &str, answer: Option<(&str, u16, &str)>) -> Outcome {
    let (start, before) = (page(&form(["", ""], "", "")), page(&form(TYPED, "", "")));
    let mut snapshot = page(html).snapshot;
    snapshot.requests.extend(answer.map(|(kind, status, body)| Request {
        method: "POST".into(),
        url: "http://localhost/new".into(),
        kind: kind.into(),
        own: true,
        status: Some(status),
        response_body: Some(body.into()),
        ..Request::default()
    }));
    snapshot.changes.extend(answer.filter(|it| it.0 == "document").map(|_| "document".into()));
    let after = Observation::new(snapshot, Role::Main, lexicon::builtin());
    Submission { start: &start, before: &before, form: &before.forms()[0], after: &after }.outcome(&[])
}

fn blamed(outcome: Outcome) -> Vec<String> {
    let Outcome::Refused(complaints) = outcome else { panic!("{outcome:?}") };
    complaints.into_iter().filter_map(|it| it.field).collect()
}

#[test]
fn a_refusal_names_its_field_by_label_place_colour_or_key() {
    let redrawn = Some(("document", 200, ""));
    assert_eq!(blamed(outcome(&form(["", ""], "<p>Aufwand ist keine Zahl</p>", ""), redrawn)), ["effort"]);
    assert_eq!(blamed(outcome(&form(TYPED, "", "<p style='color:rgb(220, 38, 38)'>Ungültig</p>"), None)), ["effort"]);
    for body in
        [r#"{"title": "Bad", "errors": {"Effort": ["keine Zahl"]}}"#, r#"[{"loc": ["body", "effort"], "msg": "no"}]"#]
    {
        assert_eq!(blamed(outcome(&form(TYPED, "", ""), Some(("fetch", 422, body)))), ["effort"], "{body}");
    }
    assert_eq!(outcome(&form(TYPED, "", ""), None), Outcome::Refused(Vec::new()));
}

#[test]
fn an_error_that_was_there_before_is_a_refusal_still() {
    let refused = form(TYPED, "", "<p class=error>Schon vergeben</p>");
    let (before, mut snapshot) = (page(&refused), page(&refused).snapshot);
    let post =
        Request { method: "POST".into(), kind: "document".into(), own: true, status: Some(200), ..Request::default() };
    (snapshot.requests, snapshot.changes) = (vec![post], vec!["document".into()]);
    let after = Observation::new(snapshot, Role::Main, lexicon::builtin());
    let submission = Submission { start: &before, before: &before, form: &before.forms()[0], after: &after };
    assert_eq!(blamed(submission.outcome(&[])), ["effort"]);
}

#[test]
fn a_form_is_taken_when_it_goes_is_emptied_or_its_record_shows() {
    let red_row = "<ul><li>sample-zqbbbbbbb <b class=text-danger>Überfällig</b></li></ul>";
    assert_eq!(outcome("<h1>Tickets</h1>", Some(("document", 302, ""))), Outcome::Accepted);
    assert_eq!(outcome(&form(["", ""], "", "<p class=error>Pflichtfeld</p>"), None), Outcome::Accepted);
    assert_eq!(outcome(&form(TYPED, red_row, ""), None), Outcome::Accepted);
    assert!(matches!(outcome(&form(TYPED, "", ""), Some(("fetch", 500, ""))), Outcome::Failed(_)));
}

#[test]
fn a_form_finds_its_button_by_place_in_any_language() {
    let button_of = |html: &str| {
        let page = page(html);
        Vec::from_iter(page.forms().iter().map(|form| form.submit.map(|id| page.label(id)).unwrap_or_default()))
    };
    assert_eq!(
        button_of("<dialog open><form><input></form><p><button>Zurück</button><button>Los</button></dialog>"),
        ["Los"]
    );
    assert_eq!(
        button_of("<div><p><input name=a></p><p><input name=b></p><p><button>Отправить</button></div>"),
        ["Отправить"]
    );
    assert_eq!(button_of("<form id=f><input></form><button form=f>Gem</button>"), ["Gem"]);
    assert_eq!(button_of("<div><input type=search><button>New task</button></div>"), [""]);
}

#[test]
fn a_range_of_allowed_characters_is_no_example() {
    let first = values("en", "<input name=a>", "may hold only 0-9 and A-Z").remove(0);
    assert_ne!(first, "0-9");
    assert_ne!(first, "A-Z");
}

#[test]
fn a_form_is_sent_by_its_primary_button_also_in_a_styled_dialog() {
    let button_of = |html: &str| {
        let page = page(html);
        page.label(page.forms()[0].submit.unwrap())
    };
    assert_eq!(
        button_of(
            "<form><input><button>Create tag only</button><button class='btn btn-primary'>Go live</button></form>"
        ),
        "Go live"
    );
    assert_eq!(
        button_of("<div class='ui small modal'><div><form><input></form></div><p><button>Save</button></div>"),
        "Save"
    );
}

#[test]
fn a_utility_class_says_nothing_of_what_an_icon_button_does() {
    let page = page("<button class='transition-all hover:clear'><i class='lucide-trash2'></i></button>");
    let button = page.controls(page.ids()).next().unwrap();
    assert_eq!(Vec::from_iter(page.topics_of(button).iter().map(String::as_str)), ["delete"]);
}
