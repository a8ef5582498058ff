//! Does twice what is meant to be done once.

use explore_sdk::{Action, Element, Expectation, Form, Lens, LensInfo, Page, Priority, Probe, Script, ScriptResult};

pub struct Repeat;

impl Lens for Repeat {
    fn describe(&self) -> LensInfo {
        LensInfo::heuristic("repeat", "users act once")
            .companions(&["feature"])
            .oracles(&["user-expectation"])
            .expects(&["once"])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let probe = |button: &Element, plan, summary: &str, priority| {
            let reason = format!("\"{}\" may create a record each time it is clicked", button.label);
            Probe::new(button, format!("{summary} \"{}\"", button.label), reason)
                .scripted(plan)
                .provoking()
                .priority(priority)
        };
        let mut probes = Vec::new();
        for form in page.forms() {
            let Some(button) = form.creating_button() else { continue };
            probes.push(probe(button, "double-click", "fill in the form and double-click", Priority::LOW));
            let loads_a_page = page
                .element(form.container)
                .is_some_and(|it| it.attribute("method").is_some_and(|method| method.eq_ignore_ascii_case("post")));
            probes.extend(
                loads_a_page
                    .then(|| probe(button, "reload", "fill in the form and reload after", Priority::LOWEST.raised())),
            );
        }
        if let Some(button) = page.order_button() {
            probes.push(probe(&button, "double-click", "double-click", Priority::NORMAL.lowered()));
            probes.push(probe(&button, "two-tabs", "in each of two tabs, click", Priority::VERY_LOW));
        }
        probes
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        if script.plan() == "two-tabs" {
            return in_two_tabs(script);
        }
        let is_in_a_form = Form::holding(&script.page(), &script.target()?).is_some();
        let button = if is_in_a_form { script.prepare_to_submit(2)? } else { script.target()? };
        if script.plan() == "double-click" {
            script.act(Action::double_click(&button))?;
            script.expect(Expectation::once(format!("a double click on \"{}\" counts once", button.label)));
        } else if script.click(&button)?.answers().last().is_some_and(|it| it.is_write() && it.is_ok()) {
            script.act(Action::reload())?;
            script.expect(
                Expectation::once(format!("a reload after \"{}\" does not send it again", button.label))
                    .by_convention(),
            );
        }
        Ok(())
    }
}

fn in_two_tabs(script: &mut Script) -> ScriptResult {
    let second = script.act(Action::condition("open-tab", &script.page().url()))?;
    script.click(&second.order_button().ok_or("a second tab starts the flow anew")?)?;
    let first = script.act(Action::condition("switch-tab", ""))?;
    script.click(&first.order_button().ok_or("the first tab noticed")?)?;
    script.expect(Expectation::once("one cart makes one order, also from two tabs"));
    Ok(())
}
