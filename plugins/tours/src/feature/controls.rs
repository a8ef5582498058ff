//! Links, buttons and fields that act on their own.

use super::ADVANCING;
use crate::records::ways::{adds, opening};
use explore_sdk::{Action, Element, OncePer, Page, Priority, Probe, States, amounts, path_of};

pub const BUY: &str = "buy";
const ORDERS: &[&str] = &["ascending", "descending"];
/// A link to a product or an editor comes just before the controls that only rearrange its page.
const RECORD_PRIORITY: Priority = Priority::new(0.62);

pub fn probe(page: &Page, control: &Element) -> Option<Probe> {
    if control.is_about_any(&["sign-out", "skip-link"]) {
        return None;
    }
    if control.is_about("add-to-cart") {
        return Some(buy(page, control));
    }

    if control.role == "slider" {
        let probe =
            Probe::new(control, format!("move \"{}\"", control.label), format!("\"{}\" is a slider", control.label));
        // A long way, so that a list which it bounds must change.
        let is_an_upper_bound = page.beside(control, |it| it.role == "slider" && it.id > control.id).is_none();
        let is_at_its_bottom = control.attribute("aria-valuenow").or(control.value.as_deref())
            == control.attribute("aria-valuemin").or(control.attribute("min"));
        let key = if is_an_upper_bound && !is_at_its_bottom { "Home" } else { "PageUp" };
        return Some(probe.act(Action::press(control, key)).priority(Priority::NORMAL.raised()));
    }
    if control.is(States::DOUBLE_CLICK) {
        let reason = format!("\"{}\" answers to a double click", control.label);
        let probe = Probe::new(control, format!("double-click \"{}\"", control.label), reason);
        return Some(probe.act(Action::double_click(control)).variant("double-click"));
    }
    match &control.href {
        Some(href) => follow(page, control, href),
        None if control.is(States::FIELD) && !control.is_toggle() && control.role != "radio" => None,
        None => press(control),
    }
}

fn buy(page: &Page, button: &Element) -> Probe {
    let subject = page.subject_of(button).unwrap_or_else(|| page.title());
    let reason = format!("\"{}\" starts a purchase of \"{subject}\"", button.label);
    let probe = Probe::new(button, format!("add \"{subject}\" to the cart and open the cart"), reason);
    probe.scripted(BUY).once_per(OncePer::Page).about("cart").priority(Priority::VERY_HIGH)
}

/// Each order of a sort is code of its own; of other options, one stands for the rest.
pub fn choose(page: &Page, select: &Element) -> Vec<Probe> {
    if select.tag != "select" {
        let probe = Probe::new(
            select,
            format!("choose another option in \"{}\"", select.label),
            "it has kept its first choice",
        );
        return vec![probe.act(Action::select(select, "")).priority(Priority::LOW.raised())];
    }
    let probe = |option: Element| {
        let reason = format!("\"{}\" offers \"{}\", which is not chosen", select.label, option.name);
        let probe = Probe::new(select, format!("choose \"{}\" in \"{}\"", option.name, select.label), reason);
        let order = if option.is_about_any(ORDERS) { option.name.as_str() } else { "" };
        let sorts_a_list = !order.is_empty() && page.main_list().is_some();
        let priority = if sorts_a_list { Priority::HIGH.lowered() } else { Priority::LOW.raised() };
        probe.act(Action::select(select, &option.name)).variant(order).priority(priority)
    };
    let options = page.other_options(select).into_iter().filter(|option| !option.is_about("delete")).enumerate();
    options
        .filter(|(index, option)| *index == 0 || option.is_about_any(ORDERS))
        .map(|(_, option)| probe(option))
        .collect()
}

fn follow(page: &Page, link: &Element, href: &str) -> Option<Probe> {
    if href == page.url() || link.attribute("download").is_some() {
        return None;
    }
    let reason = format!("the link \"{}\" leads to {}, which no step has opened", link.label, path_of(href));
    let probe = Probe::new(link, format!("open \"{}\" ({})", link.label, path_of(href)), reason);
    // The forms behind a link are too much to lose to a menu that stays closed.
    let action = if adds(href) { opening(link) } else { Action::click(link) };
    let probe = probe.act(action).once_per(OncePer::App);
    if link.is_about("cart") {
        return Some(probe.priority(if link.counts_nothing() { Priority::VERY_LOW } else { Priority::HIGH.raised() }));
    }
    let item = page.item_of(link).filter(|_| matches!(link.region.as_str(), "main" | ""));
    let is_for_sale = item.as_ref().is_some_and(|item| !amounts(&item.text).is_empty());
    let priority = match link.region.as_str() {
        _ if link.is_about_any(&["back", "cancel", "sign-in"]) => Priority::VERY_LOW,
        "contentinfo" => Priority::LOWEST,
        // The "Next" of a pager advances no flow.
        _ if link.is_about_any(ADVANCING) && !href.contains('?') => Priority::VERY_HIGH,
        _ if is_for_sale || link.is_about_any(&["add", "edit"]) => RECORD_PRIORITY,
        _ if item.is_some() => Priority::NORMAL.raised(),
        _ => Priority::NORMAL,
    };
    Some(if is_for_sale { probe.about("product") } else { probe }.priority(priority))
}

fn press(control: &Element) -> Option<Probe> {
    if control.is(States::SELECTED) || (control.role == "radio" && control.is(States::CHECKED)) {
        return None;
    }
    let reason = format!("the {} \"{}\" has not been tried here", role_of(control), control.label);
    let probe = Probe::new(control, format!("click \"{}\"", control.label), reason).act(Action::click(control));
    Some(match control.region.as_str() {
        _ if control.is_about_any(&["back", "cancel", "increase", "decrease", "clear"]) => {
            probe.priority(Priority::LOWEST.raised())
        }
        _ if control.is_about_any(ADVANCING) => probe.once_per(OncePer::State).priority(Priority::VERY_HIGH),
        _ if control.is_about("delete") => probe.priority(Priority::LOW.lowered()),
        // A list that has just dropped open closes again when the page is left.
        _ if control.role == "option" => probe.priority(Priority::HIGH.lowered()),
        "dialog" => probe.once_per(OncePer::State).priority(Priority::HIGH.lowered()),
        "navigation" | "banner" if control.attribute("aria-expanded") == Some("false") => {
            probe.once_per(OncePer::App).priority(Priority::HIGH.raised())
        }
        "navigation" | "banner" => probe.once_per(OncePer::App).priority(Priority::LOW.raised()),
        "contentinfo" => probe.once_per(OncePer::App).priority(Priority::LOWEST),
        _ if control.is_about_any(&["add", "edit"]) && !control.is(States::FIELD) => probe.priority(RECORD_PRIORITY),
        _ if control.is_about("favourites") => probe.once_per(OncePer::Page).priority(Priority::HIGH.lowered()),
        _ => probe.priority(Priority::LOW.raised()),
    })
}

fn role_of(control: &Element) -> &str {
    if control.role.is_empty() { "control" } else { &control.role }
}
