//! Walks the app's main flows to their end, as a user in good faith would.

mod controls;
mod forms;
mod lists;

use explore_sdk::{
    Action, Element, Form, Lens, LensInfo, Page, Probe, Script, ScriptResult, States, mark_in, run, sample,
};

/// Controls that carry a flow forward.
const ADVANCING: &[&str] = &["add-to-cart", "checkout", "proceed", "place-order"];
/// A list longer than this is data: a sample stands for the rest.
const LONGEST_MENU: usize = 12;
/// The entries of a menu may each lead somewhere new, so those outside the sample keep this share of their priority.
const UNSAMPLED_WEIGHT: f32 = 0.7;
const LONGEST_TOOLBAR: usize = 4;
const IN_A_PALETTE_WEIGHT: f32 = 0.2;

pub struct Feature;

impl Lens for Feature {
    fn describe(&self) -> LensInfo {
        LensInfo::tour("feature", "every feature works when it is used as intended").expects(&["saved"]).flow(
            "cart",
            &["add-to-cart"],
            &["cart", "checkout"],
            &["place-order"],
        )
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let forms = page.forms();
        let (mut probes, handled) = forms::probes(page, &forms);
        let unsampled = Unsampled::of(page);
        // The lexicon, and with it the bounds, may not know the language that a switch would lead to.
        for control in page.usable_controls().iter().filter(|it| !handled.contains(&it.id) && !it.is_about("language"))
        {
            let own = match control.is_choice() {
                true => controls::choose(page, control),
                false => Vec::from_iter(controls::probe(page, control)),
            };
            let form = forms.iter().find(|form| control.is(States::FIELD) && form.has(control));
            let button = form.and_then(Form::narrowing_button);
            probes.extend(own.into_iter().map(|it| button.into_iter().map(Action::click).fold(it, Probe::act)));
        }
        probes.extend(lists::probes(page));
        probes.retain_mut(|probe| {
            probe.priority *= unsampled.weight(probe.cites[0]);
            probe.priority > 0.0
        });
        probes
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        match script.plan() {
            controls::BUY => script.add_and_open_cart().map(drop),
            lists::SCROLL => lists::scroll(script),
            _ => forms::submit(script),
        }
    }
}

/// The members of repeated groups that were not sampled, with how much their controls still count.
struct Unsampled(Vec<(Element, f32)>);

impl Unsampled {
    fn of(page: &Page) -> Self {
        let mut left_out = Vec::new();
        let is_wanted = |member: &Element| mark_in(&member.text).is_some() || run::is_wanted(&member.text);
        for group in page.groups() {
            let sampled = sample(group.members.clone());
            let rest = group.members.iter().filter(|id| !sampled.contains(id)).filter_map(|id| page.element(*id));
            left_out.extend(rest.filter(|member| member.region != "navigation" && !is_wanted(member)).map(|member| {
                let weight = if group.members.len() > LONGEST_MENU { 0.0 } else { UNSAMPLED_WEIGHT };
                (member, weight)
            }));
        }
        // A palette or a row of stars is one choice, although each of its buttons has a name of its own.
        let mut buttons = page.usable_controls();
        buttons.retain(|it| {
            it.role == "button" && it.topics.is_empty() && it.name.matches(char::is_alphabetic).count() <= 2
        });
        for row in buttons.chunk_by(|one, other| one.parent == other.parent).filter(|row| row.len() > LONGEST_TOOLBAR) {
            let sampled = sample(row.iter().map(|it| it.id).collect());
            left_out
                .extend(row.iter().filter(|it| !sampled.contains(&it.id)).map(|it| (it.clone(), IN_A_PALETTE_WEIGHT)));
        }
        Self(left_out)
    }

    fn weight(&self, id: u32) -> f32 {
        self.0.iter().filter(|(member, _)| member.contains(id)).map(|(_, weight)| *weight).fold(1.0, f32::min)
    }
}
