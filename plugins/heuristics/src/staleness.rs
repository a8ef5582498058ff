//! Acts on a page after the world behind it has moved on.

use explore_sdk::{Action, Element, Lens, LensInfo, OncePer, Page, Priority, Probe, Script, ScriptResult};

pub struct Staleness;

impl Lens for Staleness {
    fn describe(&self) -> LensInfo {
        LensInfo::heuristic("staleness", "data is always fresh").companions(&["feature"]).oracles(&[
            "api-ui",
            "http-error",
            "console-error",
        ])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let mut probes = Vec::new();
        for form in page.forms() {
            let Some(button) = form.writing_button().filter(|it| !it.is_about_any(&["proceed", "add-to-cart"])) else {
                continue;
            };
            let probe = |plan, when: &str| {
                let reason = format!("a user may leave the form of \"{}\" open for long", button.label);
                Probe::new(button, format!("click \"{}\" {when}", button.label), reason).scripted(plan).provoking()
            };
            probes.push(probe("age-clock", "a day later").once_per(OncePer::App).priority(Priority::LOWEST));
            probes.extend(
                (page.identity() != "anonymous")
                    .then(|| probe("expire-session", "after the session has expired").priority(Priority::VERY_LOW)),
            );
        }
        let is_a_removal = |it: &Element| it.is_usable() && page.item_of(it).is_some();
        probes.extend(page.controls_about(&["delete"]).into_iter().rfind(is_a_removal).map(|button| {
            let reason = format!("the entry of \"{}\" may be gone while this tab still shows it", button.label);
            Probe::new(&button, "remove an entry in another tab, then here", reason)
                .scripted("other-tab")
                .provoking()
                .priority(Priority::VERY_LOW)
        }));
        probes
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        if script.plan() == "other-tab" {
            script.act(Action::condition("open-tab", &script.page().url()))?;
            script.click(&script.target()?)?;
            script.act(Action::condition("switch-tab", ""))?;
        } else {
            script.clear_success_notice()?;
            script.prepare_to_submit(2)?;
            script.act(Action::condition(script.plan(), if script.plan() == "age-clock" { "25h" } else { "" }))?;
        }
        // A page that has noticed, and has taken the control away, is right.
        script.target().map_or(Ok(()), |control| script.click(&control).map(drop))
    }
}
