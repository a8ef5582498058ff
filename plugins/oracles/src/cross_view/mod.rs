//! One thing that differs between two views of it.

mod cart_price;
mod checkout_amount;
mod in_cart;
mod link_target;
mod name;
mod picture;
mod price;

use explore_sdk::{Amount, Element, Judgement, Level, Oracle, OracleInfo, Page, Rule, Step, Turn, Verdict, amounts};

const PURCHASE: &[&str] = &["cart", "checkout", "order", "confirmation"];

pub struct CrossView;

impl Oracle for CrossView {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("cross-view", "a name, price or picture differs between list, detail, cart and confirmation, or a link opens something else")
            .level(Level::Fail)
            .category("consistency")
            .keywords(&["#consistent & #cart", "#consistent & #product", "#consistent & #checkout"])
.rules(&[name::RULE, price::RULE, picture::RULE, in_cart::RULE, cart_price::RULE, checkout_amount::RULE, link_target::RULE])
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
                judgement.report_on(turn.after, checkout_amount::check(&turn));
            } else if let Some(card) = Card::opened_by(&turn, target) {
                judgement.checked();
                judgement.report_on(
                    turn.after,
                    name::check(&card).or_else(|| price::check(&card)).or_else(|| picture::check(&card)),
                );
            }
        }
        for page in step.views() {
            judgement.report_on(page, link_target::check(page));
        }
    }
}

fn product_in_cart(adding: &Turn, button: &Element, cart: &Page) -> Option<Verdict> {
    let name = adding.before.subject_of(button)?;
    match cart.items_showing(&name).first() {
        Some(line) => cart_price::check(adding.before, button, &name, cart, line),
        None => in_cart::check(adding, &name, cart),
    }
}

/// Outside a checkout, "Next" turns the page of a list. The total on a product's page is not yet the cart's.
fn advances_a_purchase(page: &Page, control: &Element) -> bool {
    control.is_about_any(&["checkout", "proceed", "place-order"])
        && (page.is_about("checkout") || !control.is_about("more"))
        && (page.is_about_any(&["cart", "checkout"]) || page.control_about("add-to-cart").is_none())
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
        let is_a_product = detail.controls_about(&["add-to-cart"]).iter().any(|it| detail.item_of(it).is_none());
        (is_its_link && has_loaded && is_a_product && !prices.is_empty()).then_some(Self {
            list,
            detail,
            item,
            title,
            prices,
        })
    }

    fn verdict(&self, rule: Rule, aspect: &str, expected: String, actual: String) -> Verdict {
        rule.verdict(
            format!("\"{}\" has another {aspect} on its own page than in the list", self.title),
            expected,
            actual,
        )
        .fingerprint(format!("{aspect} on {}", self.detail.route()))
        .evidence(format!(
            "the entry at {} reads \"{}\", and opens {}",
            self.list.url(),
            self.item.text,
            self.detail.url()
        ))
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
