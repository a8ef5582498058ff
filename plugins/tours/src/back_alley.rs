//! Goes where few users do: behind collapsed menus, into the footer, and to the last option of each filter.

use explore_sdk::{Action, Element, Lens, LensInfo, OncePer, Page, Priority, Probe, Script, ScriptResult, States};

pub struct BackAlley;

impl Lens for BackAlley {
    fn describe(&self) -> LensInfo {
        super::chosen_tour("back-alley", "what few users see was tested as well as the rest").oracles(&[
            "http-error",
            "console-error",
            "error-text",
        ])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        page.usable_controls().iter().filter_map(|control| probe(page, control)).collect()
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        let closed = script.page();
        let open = script.click(&script.target()?)?;
        let known: Vec<_> = closed.usable_controls().into_iter().filter_map(|it| it.href).collect();
        let is_revealed =
            |it: &Element| it.href.as_ref().is_some_and(|href| !known.contains(href)) && !it.is_about("sign-out");
        open.usable_controls().into_iter().rfind(is_revealed).map_or(Ok(()), |link| script.click(&link).map(drop))
    }
}

fn probe(page: &Page, control: &Element) -> Option<Probe> {
    let label = &control.label;
    let opens = control.tag == "summary"
        || control.attribute("aria-expanded").is_some()
        || control.attribute("aria-haspopup").is_some();
    if opens && !control.states.intersects(States::EXPANDED | States::FIELD) {
        let probe = Probe::new(
            control,
            format!("open \"{label}\" and follow its last link"),
            format!("\"{label}\" is collapsed"),
        );
        return Some(
            probe
                .scripted("unfold")
                .once_per(if control.region == "main" { OncePer::Route } else { OncePer::App })
                .priority(Priority::NORMAL),
        );
    }
    if control.region == "contentinfo" && control.href.is_some() {
        let probe = Probe::new(control, format!("open \"{label}\""), format!("\"{label}\" is in the footer"));
        return Some(probe.act(Action::click(control)).once_per(OncePer::App).priority(Priority::NORMAL));
    }
    let shapes_a_list = control.tag == "select" && control.is_about_any(&["filter", "sort", "category"]);
    let last = page.other_options(control).pop().filter(|_| shapes_a_list)?;
    let probe = Probe::new(
        control,
        format!("choose \"{}\" in \"{label}\"", last.name),
        "it is the last option, which few choose",
    );
    Some(probe.act(Action::select(control, &last.name)).priority(Priority::LOW.raised()))
}
