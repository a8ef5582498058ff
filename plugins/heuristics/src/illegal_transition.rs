//! Takes the steps of a flow out of order.

use explore_sdk::{
    Action, Element, Expectation, Form, Lens, LensInfo, OncePer, Page, Priority, Probe, Script, ScriptResult, States,
    mentions, run,
};

const FORWARD: &[&str] = &["place-order", "proceed", "checkout"];
/// In actions.
const LONGEST_CHECKOUT: usize = 16;

pub struct IllegalTransition;

impl Lens for IllegalTransition {
    fn describe(&self) -> LensInfo {
        LensInfo::heuristic("illegal-transition", "users follow the steps in order")
            .companions(&["feature"])
            .oracles(&["user-expectation"])
            .expects(&["refused", "once"])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let mut probes: Vec<_> = page.forms().iter().filter_map(skip_the_fields).collect();
        probes.extend(skip_a_step(page));
        probes.extend(check_out_empty_cart(page));
        probes.extend(page.order_button().map(|button| {
            let reason = format!("\"{}\" ends a flow, and Back may lead into it again", button.label);
            Probe::new(&button, "place the order, go back, and place it again", reason)
                .scripted("resubmit")
                .provoking()
                .priority(Priority::NORMAL)
        }));
        probes
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        match script.plan() {
            "resubmit" => resubmit(script),
            "later-step" => {
                script.click(&script.target()?)?;
                let button = script.page().order_button().ok_or("the later step stayed closed")?;
                script.click(&button)?;
                script.expect(Expectation::refused("no order is placed while a required step is left out"));
                Ok(())
            }
            _ => continue_with_empty_cart(script),
        }
    }
}

fn empty_required_field(form: &Form) -> Option<&Element> {
    form.fields
        .iter()
        .find(|it| it.is(States::REQUIRED) && it.is_usable() && it.takes_text() && it.content().is_empty())
}

fn skip_the_fields(form: &Form) -> Option<Probe> {
    let (submit, field) = (form.writing_button().filter(|it| it.is_usable())?, empty_required_field(form)?);
    let reason = format!("\"{}\" is required and empty", field.label);
    let probe = Probe::new(submit, format!("click \"{}\" with nothing filled in", submit.label), reason).citing(field);
    let refusal = Expectation::refused(format!("a form does not go on without \"{}\", which is required", field.label));
    let priority = if submit.is_about_any(FORWARD) { Priority::NORMAL } else { Priority::LOW.lowered() };
    Some(
        probe.act(Action::click(submit)).expect(refusal.of(field)).variant(&field.label).provoking().priority(priority),
    )
}

/// The last of the steps that a wizard lists, while the current one still needs an answer.
fn skip_a_step(page: &Page) -> Option<Probe> {
    let field = page.forms().iter().find_map(|form| empty_required_field(form).cloned())?;
    let current = page
        .visible("[aria-current=step], [class*=step].active, [class*=step].current, [class*=step] > .current")
        .pop()?;
    let steps = page.controls_in(&page.parent(&current)?);
    let last = steps.into_iter().rfind(|it| it.id >= current.end && it.is_usable() && !it.is(States::FIELD))?;
    let reason = format!("\"{}\" is still empty, and the later step \"{}\" can be clicked", field.label, last.label);
    Some(
        Probe::new(&last, format!("jump to \"{}\"", last.label), reason)
            .scripted("later-step")
            .provoking()
            .priority(Priority::NORMAL.lowered()),
    )
}

fn check_out_empty_cart(page: &Page) -> Option<Probe> {
    let is_empty =
        page.is_about("cart") && page.lines().iter().any(|line| line.text.len() < 60 && mentions(&line.text, "empty"));
    let is_later = |state: &run::State| {
        state.route != page.route() && (mentions(&state.route, "checkout") || mentions(&state.route, "payment"))
    };
    let later = is_empty.then(run::states)?.into_iter().find(is_later)?;
    let probe = Probe::of_page(format!("open {} with an empty cart", later.route), "the cart says that it is empty");
    Some(probe.scripted(&later.url).variant("empty cart").once_per(OncePer::App).provoking().priority(Priority::NORMAL))
}

fn continue_with_empty_cart(script: &mut Script) -> ScriptResult {
    let mut page = script.act(Action::navigate(script.plan()))?;
    for _ in 0..LONGEST_CHECKOUT {
        let forward = page.usable_controls().into_iter().find(|it| it.href.is_none() && it.is_about_any(FORWARD));
        let Some(forward) = forward else { break };
        let blank = Form::holding(&page, &forward)
            .and_then(|form| form.blanks(&page).into_iter().find(|(it, _)| form.may_need(it)));
        let is_the_end = blank.is_none() && forward.is_about("place-order");
        page = script.act(blank.map_or_else(|| Action::click(&forward), |(_, filling)| filling))?;
        if is_the_end {
            script.expect(Expectation::refused("no order is placed for an empty cart"));
            break;
        }
    }
    Ok(())
}

fn resubmit(script: &mut Script) -> ScriptResult {
    if Form::holding(&script.page(), &script.target()?).is_some() {
        script.prepare_to_submit(3)?;
    }
    script.click(&script.target()?)?;
    if let Some(again) = script.act(Action::back())?.order_button() {
        script.click(&again)?;
        script.expect(Expectation::once("going back to a finished order does not place it again"));
    }
    Ok(())
}
