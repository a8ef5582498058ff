//! Follows the costliest path: the most expensive thing, several of it, and the most expensive of each option.

use explore_sdk::{
    Action, Decimal, Element, Lens, LensInfo, OncePer, Page, Priority, Probe, Script, ScriptResult, States, amounts,
    parse_number,
};

const SEVERAL: u8 = 7;

pub struct Money;

impl Lens for Money {
    fn describe(&self) -> LensInfo {
        super::chosen_tour("money", "amounts that are right for a small purchase are right for a large one").oracles(&[
            "arithmetic",
            "cross-view",
            "error-text",
        ])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let controls = page.usable_controls();
        let mut probes = Vec::from_iter(open_the_priciest(page));
        probes.extend(
            controls.iter().find(|it| it.is_quantity() && it.takes_text()).map(|field| buy_several(page, field)),
        );
        probes.extend(controls.iter().filter_map(|it| choose_the_priciest(page, it)));
        let onward = controls.iter().filter(|it| it.href.is_some() && it.is_about("checkout") && page.is_about("cart"));
        probes.extend(onward.map(|link| {
            let probe = Probe::new(
                link,
                "carry the amounts on to the checkout",
                "the cart shows what the checkout must show too",
            );
            probe.act(Action::click(link)).variant("costly").priority(Priority::HIGH.lowered())
        }));
        probes.into_iter().map(|probe| probe.about("amount")).collect()
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        let field = script.target()?;
        let most = field.attribute("max").and_then(parse_number).map_or(SEVERAL.into(), |max| max.min(SEVERAL.into()));
        let page = script.fill(&field, &most.to_string())?;
        let page = match script.cited(1) {
            Ok(button) => script.click(&button)?,
            Err(_) => page,
        };
        page.cart_link().filter(|_| !page.is_about("cart")).map_or(Ok(()), |link| script.click(&link).map(drop))
    }
}

fn priciest<T>(priced: impl Iterator<Item = (Option<Decimal>, T)>) -> Option<T> {
    priced.filter_map(|(price, thing)| Some((price?, thing))).max_by_key(|(price, _)| *price).map(|(_, thing)| thing)
}

fn price_in(text: &str) -> Option<Decimal> {
    amounts(text).first().map(|amount| amount.value)
}

fn open_the_priciest(page: &Page) -> Option<Probe> {
    let entry = priciest(page.entries().into_iter().map(|entry| (price_in(&entry.text), entry)))?;
    let link = page.controls_in(&entry).into_iter().find(|it| it.href.is_some() && it.is_usable())?;
    let probe = Probe::new(&link, format!("open \"{}\"", link.label), "it is the dearest of its list");
    Some(probe.act(Action::click(&link)).once_per(OncePer::App).priority(Priority::HIGH.lowered()))
}

fn buy_several(page: &Page, field: &Element) -> Probe {
    let button =
        page.beside(field, |it| it.is_about("add-to-cart") && it.is_usable()).or_else(|| page.update_button_for(field));
    let probe = Probe::new(
        field,
        format!("take {SEVERAL} and look at the cart"),
        "a large amount crosses thresholds that a small one does not",
    );
    button
        .iter()
        .fold(probe, Probe::citing)
        .scripted("several")
        .once_per(OncePer::Page)
        .priority(Priority::HIGH.raised())
}

fn choose_the_priciest(page: &Page, control: &Element) -> Option<Probe> {
    let action = if control.tag == "select" {
        Action::select(
            control,
            &priciest(page.other_options(control).into_iter().map(|it| (price_in(&it.name), it)))?.name,
        )
    } else {
        let is_a_priced_choice = (control.role == "radio" || control.is_toggle()) && price_in(&control.name).is_some();
        (is_a_priced_choice && !control.is(States::CHECKED)).then(|| Action::check(control))?
    };
    let probe =
        Probe::new(control, format!("choose the costly option of \"{}\"", control.label), "it has a price of its own");
    Some(probe.act(action).priority(Priority::HIGH.raised()))
}
