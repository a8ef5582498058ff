//! Takes the wrong paths: bad input, ids that do not exist, cancelling, and one wrong password.

use explore_sdk::{
    Action, Expectation, Form, Lens, LensInfo, OddValue, OncePer, Page, Priority, Probe, Script, ScriptResult, Validity,
};

pub struct Error;

impl Lens for Error {
    fn describe(&self) -> LensInfo {
        super::chosen_tour("error", "users make no mistakes")
            .oracles(&["http-error", "console-error", "error-text", "user-expectation", "stuck"])
            .expects(&["refused", "unwritten"])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let mut probes = unknown_ids(page);
        for form in page.forms().iter().filter(|form| form.writing_button().is_some()) {
            probes.extend(bad_input(form));
            probes.extend(cancel(page, form));
        }
        let sign_in = Probe::of_page("sign in once with an account that does not exist", "the app has a login");
        let has_a_login = page.identity() != "anonymous" || page.control_about("sign-in").is_some();
        probes.extend(has_a_login.then(|| {
            sign_in.scripted("stranger").once_per(OncePer::App).provoking().priority(Priority::LOW.lowered())
        }));
        probes
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        match script.plan() {
            "stranger" => sign_in_as_nobody(script),
            "cancel" => {
                script.prepare_to_submit(1)?;
                script.click(&script.cited(1)?)?;
                script.expect(Expectation::new("unwritten", "cancelling saves nothing"));
                Ok(())
            }
            _ => script.submit_odd_value(),
        }
    }
}

fn unknown_ids(page: &Page) -> Vec<Probe> {
    let (url, route) = (page.url(), page.route());
    let Some(from_the_end) = route.rsplit('/').position(|segment| segment == "{id}") else { return Vec::new() };
    let probe = |id| {
        let mut segments: Vec<_> = url.split('?').next().unwrap_or_default().rsplit('/').collect();
        segments[from_the_end] = id;
        segments.reverse();
        let probe = Probe::of_page(
            format!("open {route} with the id {id}"),
            "its address holds an id, which a user may mistype",
        );
        probe.act(Action::navigate(&segments.join("/"))).variant(id).provoking().priority(Priority::HIGH.lowered())
    };
    ["987654321", "sample"].map(probe).into()
}

fn bad_input(form: &Form) -> Option<Probe> {
    form.fields.iter().filter(|it| it.takes_text() && it.is_usable()).find_map(|field| {
        let odd = OddValue::all_for(field)
            .into_iter()
            .rfind(|odd| odd.validity == Validity::Forbidden && odd.class != "empty")?;
        Some(odd.probe(form, field).priority(Priority::NORMAL))
    })
}

fn cancel(page: &Page, form: &Form) -> Option<Probe> {
    let submit = form.submit.as_ref()?;
    let cancel = page.beside(submit, |it| it.is_about("cancel") && it.is_usable())?;
    let reason = format!("\"{}\" stands beside \"{}\"", cancel.label, submit.label);
    Some(
        Probe::new(submit, "fill in the form, then cancel", reason)
            .citing(&cancel)
            .scripted("cancel")
            .priority(Priority::LOW.raised()),
    )
}

/// The name is made up too, so that no real account gets a wrong password.
fn sign_in_as_nobody(script: &mut Script) -> ScriptResult {
    let login = |page: &Page| page.forms().into_iter().find(Form::is_sign_in);
    let mut page = script.act(Action::become_identity("anonymous"))?;
    if login(&page).is_none() {
        page = script.click(&page.control_about("sign-in").ok_or("nothing leads to a login")?)?;
    }
    for _ in 0..2 {
        let (_, filling) =
            login(&page).and_then(|form| form.blanks(&page).into_iter().next()).ok_or("no login form was found")?;
        page = script.act(filling)?;
    }
    script.act(login(&page).and_then(|form| form.submission()).ok_or("the form cannot be submitted")?).map(drop)
}
