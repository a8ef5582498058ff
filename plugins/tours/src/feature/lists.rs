//! What a list offers without a control for it: more entries at its end, editing in place, and dragging.

use explore_sdk::{Action, Element, Page, Priority, Probe, Script, ScriptResult, States, mark_in};

pub const SCROLL: &str = "scroll";
const SHORTEST_FEED: usize = 8;
const MOST_SCROLLS: usize = 3;
/// In elements. A whole part of the page may listen for drags too.
const LARGEST_CARD: u32 = 80;

pub fn probes(page: &Page) -> impl Iterator<Item = Probe> {
    [scroll_for_more(page), edit_in_place(page), drag(page)].into_iter().flatten()
}

fn scroll_for_more(page: &Page) -> Option<Probe> {
    let list = page.main_list().filter(|it| it.members.len() >= SHORTEST_FEED)?;
    let last = page.element(*list.members.last()?)?;
    let has_a_pager = page.controls().iter().any(|it| it.id >= last.end && it.is_about_any(&["more", "pagination"]));
    let is_covered = page.controls_in(&last).iter().any(|it| it.is(States::COVERED));
    let reason = format!("the list of {} entries runs past the window, and has no pager", list.members.len());
    let probe = Probe::new(&page.element(list.container)?, "scroll to the end of the list", reason);
    (last.rect.y > page.viewport().1 as i32 && !has_a_pager && !is_covered)
        .then(|| probe.scripted(SCROLL).priority(Priority::NORMAL.raised()))
}

/// What loads more may lie below the last entry, in the list's own box or at the end of the page.
pub fn scroll(script: &mut Script) -> ScriptResult {
    for _ in 0..MOST_SCROLLS {
        let page = script.page();
        let (entries, list) = (page.entries(), script.target()?);
        let last = entries.last().ok_or("the list left the page")?;
        script.act(Action::scroll(last))?;
        let around = page.ancestors(&list).take(2).last().unwrap_or(list);
        let below =
            page.select_in(&around, ":visible").into_iter().filter(|it| it.id >= last.end && it.rect.height > 1);
        if let Some(end) = below.max_by_key(|it| it.rect.y).and_then(|it| script.page().counterpart(&page, &it)) {
            script.act(Action::scroll(&end))?;
        }
        if script.page().entries().len() <= entries.len() {
            break;
        }
    }
    Ok(())
}

/// A list whose entries can be ticked or removed often lets them be edited in place, by a handler that we cannot see.
fn edit_in_place(page: &Page) -> Option<Probe> {
    let entries = page.entries();
    let entry = entries.iter().find(|it| mark_in(&it.text).is_some()).or(entries.first())?;
    let controls = page.controls_in(entry);
    let is_managed = controls.iter().any(Element::is_toggle) && controls.iter().any(|it| it.is_about("delete"));
    let is_plain = |it: &Element| it.is(States::VISIBLE) && !it.is(States::CONTROL) && it.attribute("for").is_none();
    let label = page.select_in(entry, "label").into_iter().find(is_plain).filter(|_| is_managed)?;
    let reason = format!("\"{}\" can be ticked and removed, but has no control to edit it", label.text);
    let probe = Probe::new(&label, format!("double-click \"{}\"", label.text), reason);
    Some(probe.act(Action::double_click(&label)).about("edit").priority(Priority::NORMAL.lowered()))
}

/// To another drop zone, or else to the place of another entry. A record of ours is moved if there is one.
fn drag(page: &Page) -> Option<Probe> {
    let mut things = page.visible("[drags]");
    things.retain(|it| it.end - it.id <= LARGEST_CARD && it.role != "region" && !it.is(States::COVERED));
    let text_of = |it: &Element| page.item_of(it).map_or_else(|| it.text.clone(), |item| item.text);
    let thing = things.iter().find(|it| mark_in(&text_of(it)).is_some()).or(things.first())?;
    let zone = page.visible("[drops]").into_iter().find(|it| !it.contains(thing.id) && it.attribute("drags").is_none());
    let to = zone.or_else(|| things.iter().rfind(|it| it.id != thing.id).cloned())?;
    let probe = Probe::new(
        thing,
        format!("drag \"{}\" to \"{}\"", thing.label, to.label),
        format!("\"{}\" can be dragged", thing.label),
    );
    Some(probe.citing(&to).act(Action::drag(thing, &to)).variant("drag").priority(Priority::NORMAL))
}
