//! Looks at one view in states that a happy path does not reach, and at pairs of settings.

use explore_sdk::{
    Action, Decimal, Element, Expectation, Form, Lens, LensInfo, OddValue, OncePer, Page, Priority, Probe, Script,
    ScriptResult, States, is_personal, parse_number, sample,
};

/// Of the other views of a page, the one on a phone comes just before the signed-out one.
const PHONE_PRIORITY: Priority = Priority::new(0.12);

pub struct StateCombination;

impl Lens for StateCombination {
    fn describe(&self) -> LensInfo {
        LensInfo::heuristic("state-combination", "every state looks right")
            .companions(&["feature"])
            .oracles(&["user-expectation", "arithmetic", "error-text"])
            .expects(&["restored", "refused"])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let fields = Vec::from_iter(page.fields().into_iter().filter(Element::is_usable));
        let quantities = sample(fields.iter().filter(|it| it.is_quantity() && it.takes_text()).collect());
        let mut probes: Vec<_> = quantities.iter().filter_map(|field| several(page, field)).collect();
        probes.extend(quantities.iter().take(1).flat_map(|field| below_one(page, field)));
        probes.extend(other_views(page));
        probes.extend(empty_cart(page));
        probes.extend(filter_with_sort(page, &fields));
        probes
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        match script.plan() {
            "filter-sort" => return run_filter_with_sort(script),
            "entrance" => return run_sign_in_pages(script),
            "zero" | "negative" => return script.submit_odd_value(),
            _ => {}
        }
        if let Ok(select) = script.cited(2) {
            choose_last(script, &select)?;
        }
        let quantity = script.cited(1)?;
        script.fill(&quantity, &larger(&quantity).ok_or("the quantity cannot grow")?.to_string())?;
        script.add_and_open_cart().map(drop)
    }
}

/// At quantity 1 a price and a line total are the same, which hides a wrong one.
fn several(page: &Page, field: &Element) -> Option<Probe> {
    let count = larger(field)?;
    let reason = format!("\"{}\" is {}; amounts that hold there may not hold at {count}", field.label, field.content());
    let Some(buy) = page.beside(field, |it| it.is_about("add-to-cart")) else {
        let subject = page.subject_of(field).unwrap_or_else(|| page.title());
        let probe = Probe::new(field, format!("set the quantity of \"{subject}\" to {count}"), reason);
        let actions = [Action::fill(field, &count.to_string())]
            .into_iter()
            .chain(page.update_button_for(field).as_ref().map(Action::click));
        return Some(actions.fold(probe, Probe::act).variant("larger").priority(Priority::HIGHEST.lowered()));
    };
    let option = page.beside(field, |it| it.tag == "select" && it.is_usable());
    let with_option = option.as_ref().map(|it| format!(", with the last \"{}\",", it.label)).unwrap_or_default();
    let probe =
        Probe::new(&buy, format!("add {count}{with_option} to the cart and open the cart"), reason).citing(field);
    let probe = option.iter().fold(probe, Probe::citing).scripted("several");
    buy.is_usable().then(|| probe.about("cart").about("quantity").priority(Priority::HIGH.raised()))
}

fn below_one(page: &Page, field: &Element) -> Vec<Probe> {
    let Some(form) = Form::holding(page, field) else { return Vec::new() };
    let wanted = OddValue::all_for(field).into_iter().filter(|it| matches!(it.class, "zero" | "negative"));
    wanted.map(|odd| odd.probe(&form, field).priority(Priority::NORMAL.lowered())).collect()
}

/// The same page on a phone and signed out, and the pages that only a signed-out visitor gets.
fn other_views(page: &Page) -> Vec<Probe> {
    let narrow = Probe::of_page("look at it on a phone", "it has only been seen on a wide screen");
    let mut probes =
        Vec::from_iter((page.viewport().0 > 500).then(|| {
            narrow.act(Action::condition("set-viewport", "mobile")).variant("narrow").priority(PHONE_PRIORITY)
        }));
    if page.identity() != "anonymous" && !is_personal(page) {
        let reason = "it has only been seen signed in";
        probes.push(
            Probe::of_page("look at it signed out", reason)
                .act(Action::become_identity("anonymous"))
                .variant("signed out")
                .provoking()
                .priority(Priority::LOWEST),
        );
        probes.push(
            Probe::of_page("sign out, and open the pages around signing in", reason)
                .scripted("entrance")
                .once_per(OncePer::App)
                .priority(Priority::NORMAL.lowered()),
        );
    }
    probes
}

fn run_sign_in_pages(script: &mut Script) -> ScriptResult {
    let page = script.act(Action::become_identity("anonymous"))?;
    let login = match page.control_about("sign-in").filter(|it| it.href.is_some()) {
        Some(link) => script.click(&link)?,
        None => page,
    };
    let beside = login.usable_controls().into_iter().filter(|it| it.is_about_any(&["register", "forgotten"]));
    let mut addresses: Vec<_> = beside.filter_map(|link| link.href).collect();
    addresses.dedup();
    addresses.iter().take(3).try_for_each(|url| script.act(Action::navigate(url)).map(drop))
}

fn larger(field: &Element) -> Option<Decimal> {
    let current = field.number()?;
    let wanted = current + Decimal::TWO;
    let allowed = field.attribute("max").and_then(parse_number).map_or(wanted, |max| wanted.min(max));
    (allowed > current).then_some(allowed)
}

fn empty_cart(page: &Page) -> Option<Probe> {
    let link = page.cart_link().filter(|link| link.counts_nothing() && !page.is_about("cart"))?;
    let reason = format!("\"{}\" counts nothing, and an empty view is drawn by other code than a full one", link.label);
    let probe = Probe::new(&link, "open the cart while it is empty", reason).act(Action::click(&link));
    Some(probe.once_per(OncePer::App).priority(Priority::LOW.raised()))
}

fn filter_with_sort(page: &Page, fields: &[Element]) -> Option<Probe> {
    let sort = fields.iter().find(|it| it.tag == "select" && it.is_about("sort"))?;
    let narrows = |it: &&Element| it.id != sort.id && !it.is(States::REQUIRED) && page.item_of(it).is_none();
    let select = fields.iter().filter(narrows).find(|it| it.tag == "select");
    let toggle =
        || page.controls_about(&["filter", "category"]).into_iter().find(|it| it.is_usable() && it.is_toggle());
    let filter = select.cloned().or_else(toggle)?;
    let reason = format!("\"{}\" and \"{}\" shape the same list", filter.label, sort.label);
    let probe = Probe::new(&filter, format!("set \"{}\", then \"{}\"", filter.label, sort.label), reason);
    Some(probe.citing(sort).scripted("filter-sort").about("filter").about("sort").priority(Priority::NORMAL.lowered()))
}

fn run_filter_with_sort(script: &mut Script) -> ScriptResult {
    let filter = script.target()?;
    let filtered = if filter.is_toggle() { script.click(&filter)? } else { choose_last(script, &filter)? };
    let filter = script.target()?;
    choose_last(script, &script.cited(1)?)?;
    let description = format!("sorting leaves \"{}\" as it was set", filter.label);
    script.expect(Expectation::restored(&filter, description).since(&filtered).by_convention());
    Ok(())
}

fn choose_last<'a>(script: &mut Script<'a>, select: &Element) -> ScriptResult<Page<'a>> {
    let option = script.page().other_options(select).pop().ok_or("there is no other option")?;
    script.act(Action::select(select, &option.name))
}
