//! Breaks off halfway, and comes back.

use explore_sdk::{
    Action, Element, Expectation, Form, Lens, LensInfo, OncePer, Page, Priority, Probe, Script, ScriptResult,
};

pub struct Interruption;

impl Lens for Interruption {
    fn describe(&self) -> LensInfo {
        LensInfo::heuristic("interruption", "users finish the flow")
            .companions(&["feature"])
            .oracles(&["user-expectation", "api-ui", "console-error"])
            .expects(&["restored"])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let mut probes = Vec::from_iter(leave_the_cart(page).or_else(|| reload_the_list(page)));
        for form in page.forms() {
            let Some(button) = form.writing_button() else { continue };
            let probe = |plan, summary: &str| {
                let reason = format!("a user may be cut off before \"{}\" is done", button.label);
                Probe::new(button, format!("fill in the form of \"{}\", then {summary}", button.label), reason)
                    .scripted(plan)
            };
            match button.is_about("proceed") {
                true => probes.push(
                    probe("halfway", "go on, reload and go back")
                        .once_per(OncePer::State)
                        .priority(Priority::LOWEST.raised()),
                ),
                false => probes.push(probe("offline", "submit it offline").provoking().priority(Priority::VERY_LOW)),
            }
        }
        probes
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        if script.plan() == "offline" {
            script.clear_success_notice()?;
        }
        script.prepare_to_submit(3)?;
        if script.plan() == "offline" {
            script.act(Action::condition("go-offline", ""))?;
            return script.target().map_or(Ok(()), |button| script.click(&button).map(drop));
        }
        script.click(&script.target()?)?;
        script.act(Action::reload())?;
        script.act(Action::back()).map(drop)
    }
}

fn leave_the_cart(page: &Page) -> Option<Probe> {
    let link = page.cart_link().filter(|link| !link.counts_nothing() && page.is_about_any(&["cart", "checkout"]))?;
    let probe = Probe::new(&link, "reload with a full cart", format!("\"{}\" counts something", link.label));
    Some(
        probe
            .act(Action::reload())
            .expect(Expectation::restored(&link, "a reload keeps the cart"))
            .priority(Priority::LOW.lowered()),
    )
}

/// A list that its user can tick and delete from is theirs, and should be kept.
fn reload_the_list(page: &Page) -> Option<Probe> {
    let controls = page.controls_in(&page.element(*page.main_list()?.members.first()?)?);
    let is_managed = controls.iter().any(Element::is_toggle) && controls.iter().any(|it| it.is_about("delete"));
    // The lines of a form are kept only once it is sent.
    let is_a_draft = |field: &Element| {
        let waits_for_a_button = |form: Form| form.writing_button().is_some_and(|it| page.item_of(it).is_none());
        field.takes_text() && Form::holding(page, field).is_some_and(waits_for_a_button)
    };
    let list = page.element(page.main_list().filter(|_| is_managed && !controls.iter().any(is_a_draft))?.container)?;
    let probe = Probe::new(&list, "open the page afresh", "the list holds what its user entered");
    let kept = Expectation::restored(&list, "a list is the same when its page is opened again").by_convention();
    Some(probe.act(Action::reload()).expect(kept).about("persistence").priority(Priority::LOW))
}
