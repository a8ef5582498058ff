//! Does something, undoes it, and expects the earlier state back.

use explore_sdk::{
    Action, Decimal, Element, Expectation, Form, Lens, LensInfo, Page, Priority, Probe, Script, ScriptResult, States,
    Stepper, mark_in, parse_number, plausible_value, sample,
};

/// The host lets only the run's own entries be deleted, and they may be anywhere in a list.
const MOST_ROWS: usize = 50;

pub struct Inverse;

impl Lens for Inverse {
    fn describe(&self) -> LensInfo {
        LensInfo::heuristic("inverse", "what is added can be undone")
            .companions(&["feature"])
            .oracles(&["user-expectation"])
            .expects(&["restored", "changed", "removed"])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let controls = page.usable_controls();
        let all = |is_wanted: fn(&Element) -> bool| sample(controls.iter().filter(|it| is_wanted(it)).collect());
        let forms = page.forms();
        let is_part_of_form = |it: &Element| forms.iter().any(|form| form.submit.is_some() && form.has(it));

        let mut probes = Vec::new();
        probes.extend(sample(page.steppers()).iter().map(step_up_and_down));
        probes.extend(all(|it| it.is_about("add-to-cart")).into_iter().take(1).map(add_and_remove));
        probes.extend(all(is_switch).into_iter().filter(|it| !is_part_of_form(it)).map(toggle_twice));
        probes.extend(all(|it| it.tag == "select").into_iter().filter_map(|select| filter_and_reset(page, select)));
        probes.extend(
            controls.iter().filter(|it| it.is_about("delete")).take(MOST_ROWS).filter_map(|it| delete(page, it)),
        );
        probes.extend(forms.iter().filter_map(create_and_delete));
        probes.extend(forms.iter().filter(|form| form.is_search()).filter_map(|form| search_and_clear(page, form)));
        probes
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        match script.plan() {
            "up-down" => run_up_and_down(script),
            "add-remove" => {
                let name = script.page().subject_of(&script.target()?).ok_or("the item has no name to look for")?;
                script.add_and_open_cart()?;
                remove(script, &name)
            }
            "create-delete" => {
                let page = script.fill(&script.target()?, &plausible_value(&script.target()?))?;
                let name = script.typed();
                let form = Form::holding(&page, &script.target()?).ok_or("the form left the page")?;
                script.act(form.submission().ok_or("the form cannot be submitted")?)?;
                remove(script, &name)
            }
            "delete" => {
                let name = script.page().subject_of(&script.target()?).ok_or("the entry has no name to look for")?;
                remove(script, &name)
            }
            "twice" => run_twice(script),
            "search-clear" => run_search_and_clear(script),
            _ => run_filter_and_reset(script),
        }
    }
}

fn is_switch(control: &Element) -> bool {
    control.is_toggle() || control.attribute("aria-pressed").is_some()
}

fn step_up_and_down(Stepper { count, up, down }: &Stepper) -> Probe {
    let summary = format!("click \"{}\", then \"{}\"", up.label, down.label);
    let reason = format!("a count of {} has a button for each direction", count.content());
    Probe::new(count, summary, reason)
        .citing(up)
        .citing(down)
        .scripted("up-down")
        .about("quantity")
        .priority(Priority::VERY_HIGH.raised())
}

fn run_up_and_down(script: &mut Script) -> ScriptResult {
    // At 1, a step down may rightly do nothing.
    if script.target()?.takes_text() && script.target()?.number() < Some(Decimal::TWO) {
        script.fill(&script.target()?, "2")?;
    }
    let (start, before) = (script.page(), script.target()?);
    script.click(&script.cited(1)?)?;
    let went_up = script.target()?.number() > before.number();
    if went_up || before.number() >= Some(Decimal::TWO) {
        script.click(&script.cited(2)?)?;
    }
    if went_up {
        script.expect(
            Expectation::restored(&before, "a step up and a step down leave the count as it was").since(&start),
        );
    } else if script.target()?.number() < before.number() {
        return step_back_up(script, &before);
    }
    Ok(())
}

/// The step up may have done nothing because the count was at its limit. One below that, it has no such reason.
fn step_back_up(script: &mut Script, highest: &Element) -> ScriptResult {
    let (lowered, count, up) = (script.page(), script.target()?, script.cited(1)?);
    let limit = ["max", "aria-valuemax"].iter().find_map(|name| count.attribute(name)).and_then(parse_number);
    if !up.is_usable() || limit.is_some_and(|limit| Some(limit) < highest.number()) {
        return Ok(());
    }
    let page = script.click(&up)?;
    // A message, now or after the first try, may name a limit that the field does not declare.
    let start = script.start();
    if page.requests().is_empty() && page.events().is_empty() && page.lines().iter().all(|it| start.shows(&it.text)) {
        let description = format!("\"{}\" raises a count that was just lowered", up.label);
        script.expect(Expectation::changed(&count, description).since(&lowered));
    }
    Ok(())
}

fn add_and_remove(button: &Element) -> Probe {
    let reason = format!("\"{}\" puts something in the cart, so the cart should let it go again", button.label);
    let probe = Probe::new(button, "add to the cart, then remove that line", reason);
    probe.scripted("add-remove").about("cart").about("delete").priority(Priority::NORMAL.raised())
}

fn create_and_delete(form: &Form) -> Option<Probe> {
    let [field] = form.fields.as_slice() else { return None };
    let adds = form.submit.as_ref().is_none_or(|submit| submit.is_about("add"));

    let is_blank = field.takes_text() && field.is_usable() && field.content().is_empty() && field.role != "combobox";
    let is_free_text = is_blank && mark_in(&plausible_value(field)).is_some();
    if !adds || !is_free_text || field.is_about_any(&["search", "filter", "discount", "email", "password"]) {
        return None;
    }
    let reason = format!("\"{}\" takes one line of text, as a list that can be added to does", field.label);
    let probe = Probe::new(field, format!("add an entry with \"{}\", then delete it", field.label), reason);
    Some(probe.scripted("create-delete").about("add").about("delete").priority(Priority::HIGH.lowered()))
}

fn delete(page: &Page, button: &Element) -> Option<Probe> {
    let name = page.item_of(button).and(page.subject_of(button)).filter(|_| !button.is(States::FIELD))?;
    let reason = format!("\"{name}\" is listed with \"{}\"", button.label);
    Some(Probe::new(button, format!("remove \"{name}\""), reason).scripted("delete").priority(Priority::LOW))
}

fn remove(script: &mut Script, name: &str) -> ScriptResult {
    let full = script.page();
    let mut controls = full.items_showing(name).into_iter().flat_map(|item| full.controls_in(&item));
    // A checkbox only marks an entry, for a button elsewhere.
    let removes = |it: &Element| it.is_about("delete") && it.is_usable() && !it.is(States::FIELD);
    let button = controls.find(removes).ok_or("no entry that can be removed")?;
    let page = script.click(&button)?;
    let confirms = |it: &Element| it.region == "dialog" && it.is_about_any(&["confirm", "delete"]);
    if let Some(confirm) = page.usable_controls().into_iter().find(confirms).filter(|_| button.region != "dialog") {
        script.click(&confirm)?;
    }
    script.expect(Expectation::removed(name, "an entry that is removed leaves its list").since(&full));
    Ok(())
}

fn toggle_twice(switch: &Element) -> Probe {
    let state = if switch.is(States::CHECKED) { "on" } else { "off" };
    let reason = format!("\"{}\" is a switch and is {state}", switch.label);
    Probe::new(switch, format!("toggle \"{}\" twice", switch.label), reason)
        .scripted("twice")
        .about("toggle")
        .priority(Priority::NORMAL.lowered())
}

fn run_twice(script: &mut Script) -> ScriptResult {
    let before = script.target()?;
    script.click(&before)?;
    if script.target()?.is(States::CHECKED) == before.is(States::CHECKED) {
        return Err("the first click did not switch it".into());
    }
    script.click(&script.target()?)?;
    script.expect(Expectation::restored(&before, format!("toggling \"{}\" twice leaves it as it was", before.label)));
    Ok(())
}

fn search_and_clear(page: &Page, form: &Form) -> Option<Probe> {
    let field = form.fields.iter().find(|it| it.takes_text() && it.is_usable() && it.content().is_empty())?;
    let list = page.element(page.main_list()?.container)?;
    let reason = format!("\"{}\" is empty, and the list is whole", field.label);
    let probe = Probe::new(field, format!("search in \"{}\", then clear it", field.label), reason);
    Some(probe.citing(&list).scripted("search-clear").priority(Priority::VERY_LOW.raised()))
}

fn run_search_and_clear(script: &mut Script) -> ScriptResult {
    let (start, list) = (script.page(), script.cited(1)?);
    for text in [start.searchable_word().ok_or("the list has no word to look for")?, String::new()] {
        let page = script.fill(&script.target()?, &text)?;
        let form = Form::holding(&page, &script.target()?).ok_or("the form left the page")?;
        script.act(form.submission().ok_or("the form cannot be submitted")?)?;
    }
    // A search may also set the order and the page back.
    let (from, to) = (start.url(), script.page().url());
    let keeps_the_view = from.split(['?', '&']).skip(1).all(|pair| to.split(['?', '&']).any(|it| it == pair));
    if script.page().route() == start.route() && keeps_the_view {
        script.expect(Expectation::restored(&list, "clearing a search brings back the same entries").by_convention());
    }
    Ok(())
}

fn filter_and_reset(page: &Page, select: &Element) -> Option<Probe> {
    let shapes_list = select.is_about_any(&["filter", "sort", "category"]) && !select.is(States::REQUIRED);
    let list = page.element(page.main_list().filter(|_| shapes_list)?.container)?;
    let current = chosen_option(page, select)?;
    let reason = format!("\"{}\" is set to \"{}\" and shapes the list", select.label, current.name);
    let probe = Probe::new(select, format!("change \"{}\", then set it back", select.label), reason);
    Some(probe.citing(&list).scripted("filter-reset").priority(Priority::LOW))
}

fn run_filter_and_reset(script: &mut Script) -> ScriptResult {
    let (start, select, list) = (script.page(), script.target()?, script.cited(1)?);
    let original = chosen_option(&start, &select).ok_or("nothing is chosen")?;
    let other = start.other_options(&select).pop().ok_or("there is no other option")?;
    script.act(Action::select(&select, &other.name))?;
    script.act(Action::select(&script.target()?, &original.name))?;
    let description = format!("setting \"{}\" back brings back the same entries", select.label);
    script.expect(Expectation::restored(&list, description).by_convention());
    Ok(())
}

/// The current option, if choosing it again means something: a blank placeholder does not.
fn chosen_option(page: &Page, select: &Element) -> Option<Element> {
    let chosen = page.select_in(select, "option").into_iter().find(|option| option.is(States::SELECTED))?;
    (!chosen.is(States::DISABLED) && (!chosen.content().is_empty() || chosen.is_about("all"))).then_some(chosen)
}
