//! One thing that differs between two views of it.

use explore_sdk::{
    Amount, Decimal, Element, Judgement, Level, Oracle, OracleInfo, Page, Step, Tone, Turn, Verdict, amounts, gist,
    mentions, mentions_any, path_of, topics,
};

/// Places that a link names plainly.
const PLACES: &[&str] = &["home", "help", "about", "contact", "cart", "sign-in", "register"];
const PURCHASE: &[&str] = &["cart", "checkout", "order", "confirmation"];

pub struct CrossView;

impl Oracle for CrossView {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("cross-view", "a name, price or picture differs between list, detail, cart and confirmation, or a link opens something else")
            .level(Level::Fail)
            .category("consistency")
            .keywords(&["#consistent & #cart", "#consistent & #product", "#consistent & #checkout"])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for turn in
            step.turns().filter(|turn| turn.action.kind == "click" && turn.after.is_settled() && !step.provokes())
        {
            let Some(target) = &turn.target else { continue };
            // Later in the step the line may have been changed or removed.
            let cart = step.pages().iter().skip(turn.after.index() as usize).take(2).find(|it| it.is_about("cart"));
            if let Some(cart) = cart.filter(|_| target.is_about("add-to-cart") && !turn.before.is_about("cart")) {
                judgement.checked();
                judgement.report_on(cart, product_in_cart(&turn, target, cart));
            } else if advances_a_purchase(turn.before, target) {
                judgement.checked();
                judgement.report_on(turn.after, carried_amount(&turn));
            } else if let Some(card) = Card::opened_by(&turn, target) {
                judgement.checked();
                judgement.report_on(
                    turn.after,
                    card.other_name().or_else(|| card.other_price()).or_else(|| card.other_picture()),
                );
            }
        }
        for page in step.views() {
            judgement.report_on(page, misdirected(page));
        }
    }
}

/// An entry with a price, and the page that it opened.
struct Card<'s, 'a> {
    list: &'s Page<'a>,
    detail: &'s Page<'a>,
    item: Element,
    title: String,
    prices: Vec<Amount>,
}

impl<'s, 'a> Card<'s, 'a> {
    fn opened_by(turn: &Turn<'s, 'a>, link: &Element) -> Option<Self> {
        let (list, detail) = (turn.before, turn.after);
        let item = list.item_of(link).filter(|_| turn.moves() && !list.is_about_any(PURCHASE))?;
        let (title, prices) = (list.title_of(&item)?, list.amounts_in(&item));
        let is_its_link = link.text.contains(&title) || link.text.is_empty();
        let has_loaded =
            detail.answers().iter().all(|it| it.status < 400 || it.status == 401) && !page_prices(detail).is_empty();
        let is_a_product =
            detail.controls().iter().any(|it| it.is_about("add-to-cart") && detail.item_of(it).is_none());
        (is_its_link && has_loaded && is_a_product && !prices.is_empty()).then_some(Self {
            list,
            detail,
            item,
            title,
            prices,
        })
    }

    fn verdict(&self, aspect: &str, expected: String, actual: String) -> Verdict {
        Verdict::new(
            format!("\"{}\" has another {aspect} on its own page than in the list", self.title),
            expected,
            actual,
        )
        .rule(format!("a thing has one {aspect} in every view"))
        .fingerprint(format!("{aspect} on {}", self.detail.route()))
        .evidence(format!(
            "the entry at {} reads \"{}\", and opens {}",
            self.list.url(),
            self.item.text,
            self.detail.url()
        ))
    }

    /// A card's first line may be a badge or a brand, so any of its lines will do.
    fn other_name(&self) -> Option<Verdict> {
        let heading = self.detail.heading()?;
        let is_named = gist(&self.item.text).contains(&gist(&heading))
            || self.detail.lines().iter().any(|it| gist(&it.text).contains(&gist(&self.title)));
        (!is_named).then(|| self.verdict("name", self.title.clone(), heading).strength(0.75))
    }

    fn other_price(&self) -> Option<Verdict> {
        let shown = page_prices(self.detail);
        let is_shown = self
            .prices
            .iter()
            .any(|price| shown.iter().any(|it| it.value == price.value || it.currency != price.currency));
        let is_a_range = self
            .list
            .lines_in(&self.item)
            .iter()
            .any(|line| !amounts(&line.text).is_empty() && mentions(&line.text, "threshold"));
        (!is_shown && !is_a_range).then(|| self.verdict("price", written(&self.prices[0]), written(&shown[0])))
    }

    /// A thumbnail is another file than the full picture, so only the picture of another entry counts.
    fn other_picture(&self) -> Option<Verdict> {
        let source = |image: &Element| image.attribute("src")?.rsplit('/').next().map(String::from);
        let own: Vec<_> = self.list.select_in(&self.item, "img").iter().filter_map(source).collect();
        let pictures = self.detail.visible("img");
        let largest = pictures
            .iter()
            .filter(|it| self.detail.item_of(it).is_none() && it.region != "banner")
            .max_by_key(|it| it.rect.width * it.rect.height)?;
        let is_anothers =
            self.list.visible("img").iter().any(|it| source(it) == source(largest) && self.list.item_of(it).is_some());
        let is_wrong = is_anothers && !pictures.iter().filter_map(source).any(|it| own.contains(&it));
        let verdict = self.verdict("picture", own.first()?.clone(), source(largest)?);
        is_wrong.then(|| verdict.strength(0.75).at(largest))
    }
}

fn written(amount: &Amount) -> String {
    amount.with_value(amount.value)
}

/// The amounts of a page that are not those of other things that it links to.
fn page_prices(page: &Page) -> Vec<Amount> {
    let is_its_own = |element: Element| {
        let leads_away =
            |item: Element| item.href.is_some() || page.controls_in(&item).iter().any(|it| it.href.is_some());
        matches!(element.region.as_str(), "main" | "") && !page.item_of(&element).is_some_and(leads_away)
    };
    let priced =
        page.lines().into_iter().map(|line| (amounts(&line.text), line.element)).filter(|(found, _)| !found.is_empty());
    priced.filter(|(_, id)| page.element(*id).is_some_and(is_its_own)).flat_map(|(found, _)| found).collect()
}

fn product_in_cart(adding: &Turn, button: &Element, cart: &Page) -> Option<Verdict> {
    let page = adding.before;
    let name = page.subject_of(button)?;
    let Some(line) = cart.items_showing(&name).into_iter().next() else {
        let is_empty = cart.lines().iter().any(|line| line.text.len() < 60 && mentions(&line.text, "empty"));
        let verdict = Verdict::new(
            format!("The cart is empty after \"{name}\" was added"),
            format!("\"{name}\" is in the cart"),
            "the cart says that it is empty",
        );
        let told = adding.notice(Tone::Success).filter(|_| is_empty)?;
        return Some(
            verdict
                .rule("what is added is in the cart")
                .fingerprint("not in the cart")
                .evidence(format!("the page said \"{}\"", told.text)),
        );
    };
    let offered = page.item_of(button).map_or_else(|| page_prices(page), |item| page.amounts_in(&item));
    let charged = cart.amounts_in(&line);
    let is_a_multiple = |price: &Amount| {
        charged
            .iter()
            .any(|it| price.value <= Decimal::ZERO || (!it.value.is_zero() && (it.value % price.value).is_zero()))
    };
    let is_explained = mentions_any(&line.text, &["discount", "offer", "tax"]) || offered.iter().any(is_a_multiple);
    let verdict = Verdict::new(
        format!("\"{name}\" has another price in the cart"),
        written(offered.first()?),
        written(charged.first()?),
    )
    .rule("a thing has one price in every view")
    .fingerprint("price in the cart")
    .evidence(format!("it was added at {}, and its line reads \"{}\"", page.url(), line.text));
    // An option may cost extra.
    let has_options = page
        .controls()
        .iter()
        .any(|it| (it.tag == "select" || it.role == "radio") && !it.is_about_any(&["sort", "quantity"]));
    (!is_explained).then(|| verdict.strength(if has_options { 0.55 } else { 0.75 }).at(&line))
}

/// Outside a checkout, "Next" turns the page of a list. The total on a product's page is not yet the cart's.
fn advances_a_purchase(page: &Page, control: &Element) -> bool {
    control.is_about_any(&["checkout", "proceed", "place-order"])
        && (page.is_about("checkout") || !control.is_about("more"))
        && (page.is_about_any(&["cart", "checkout"]) || page.control_about("add-to-cart").is_none())
}

/// A later step may add shipping or tax to the total, but then it says so.
fn carried_amount(turn: &Turn) -> Option<Verdict> {
    let shown = |page: &Page, concept| {
        let element = page.amount_labelled(concept)?;
        Some((amounts(&element.text).pop()?, element))
    };
    let concept = if shown(turn.before, "subtotal").is_some() && shown(turn.after, "subtotal").is_some() {
        "subtotal"
    } else {
        "total"
    };
    let ((was, _), (is, element)) = (shown(turn.before, concept)?, shown(turn.after, concept)?);
    let lines = turn.after.lines();
    let is_still_shown = lines.iter().flat_map(|line| amounts(&line.text)).any(|it| it.value == was.value);
    let is_adjusted = concept == "total"
        && lines.iter().any(|line| line.text.len() < 60 && mentions_any(&line.text, &["shipping", "tax", "discount"]));
    let verdict =
        Verdict::new(format!("The {concept} changes on the way through the checkout"), written(&was), written(&is))
            .rule("an amount is the same in the cart, the checkout and the confirmation")
            .evidence(format!(
                "{} shows {}, and {} shows {}",
                turn.before.url(),
                written(&was),
                turn.after.url(),
                written(&is)
            ));
    (!is_still_shown && !is_adjusted && !is.value.is_zero()).then(|| verdict.strength(0.75).at(&element))
}

/// A link that names one place, and has the address of the link beside it, which names another.
fn misdirected(page: &Page) -> Option<Verdict> {
    let place_of =
        |text: &str| Some(topics(text)).filter(|it| it.len() == 1 && PLACES.contains(&it[0].as_str()))?.pop();
    let links = page
        .controls()
        .into_iter()
        .filter(|it| it.name.split(' ').count() <= 2 && !matches!(it.region.as_str(), "main" | ""));
    let links: Vec<_> = links.filter_map(|link| Some((link.href.clone()?, place_of(&link.name)?, link))).collect();
    links.iter().find_map(|(href, place, link)| {
        let destination = place_of(path_of(href).rsplit('/').next()?)
            .filter(|it| it != place && !["register", "sign-in"].contains(&it.as_str()))?;
        let is_a_namesake =
            |it: &&(String, String, Element)| it.0 == *href && it.2.id != link.id && it.2.region == link.region;
        let beside = links.iter().find(is_a_namesake);
        let verdict = Verdict::new(
            format!("The link \"{}\" opens the {destination} page", link.name),
            format!("the {place} page"),
            path_of(href),
        );
        let verdict = verdict
            .rule("a link opens what it names")
            .evidence(format!("\"{}\" leads to {href}", link.name))
            .in_plain_sight()
            .at(link);
        // Help may well be a contact form, unless the menu has that too.
        (beside.is_some() || place == "home")
            .then(|| verdict.strength(if destination == "contact" && place == "home" { 0.75 } else { 0.6 }))
    })
}
