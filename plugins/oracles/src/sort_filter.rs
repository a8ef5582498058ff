//! A list whose order or filter is not what its control says.

use explore_sdk::{
    Decimal, Element, Form, Judgement, Level, Oracle, OracleInfo, Page, States, Step, Turn, Verdict, amounts, gist,
    mentions, mentions_any, parse_number,
};

pub struct SortFilter;

impl Oracle for SortFilter {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("sort-filter", "the order or the filter of a list is not what its control says")
            .level(Level::Fail)
            .category("consistency")
            .keywords(&["#sort", "#filter"])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for turn in step.turns().filter(|turn| turn.after.is_settled() && turn.action.kind != "fill") {
            let Some(control) = turn.target.as_ref() else { continue };
            let Some(after) = outcome(step, &turn, control) else { continue };
            let turn = Turn { after, target: None, ..turn };
            let entries = wares(turn.after).unwrap_or_else(|| turn.after.entries());
            if entries.is_empty() || turn.after.answers().iter().any(|it| it.status >= 400 && it.status != 401) {
                continue;
            }
            let choice = if turn.action.kind == "select" { &turn.action.value } else { &control.label };
            let list = List { page: turn.after, entries, control, choice };
            let verdict = match () {
                _ if mentions_any(choice, &["ascending", "descending"]) => list.out_of_order(),
                _ if control.role == "slider" => list.over_the_limit(turn.before),
                _ if control.is_about("filter") && control.href.is_some() => list.in_the_other_state(),
                _ if control.tag == "select" || control.is_toggle() || control.role == "radio" => {
                    list.of_another_kind(turn.before)
                }
                _ => list.column_reversed(),
            };
            if control.is_about_any(&["sort", "filter", "category"]) {
                judgement.checked();
            }
            judgement.report_on(turn.after, verdict);
        }
    }
}

/// The longest list whose entries have prices. A long list of facets beside it may outweigh it as the main one.
fn wares(page: &Page) -> Option<Vec<Element>> {
    let is_priced = |id: &u32| {
        page.element(*id).is_some_and(|it| {
            !amounts(&it.text).is_empty() && page.select_in(&it, "[type=checkbox], [type=radio]").is_empty()
        })
    };
    let asides = page.select("aside, [role=complementary]");
    let lists = page.groups().into_iter().filter(|it| it.members.len() > 2 && it.members.iter().take(3).all(is_priced));
    let lists = lists.filter(|list| asides.iter().all(|aside| !aside.contains(list.container)));
    Some(lists.max_by_key(|it| it.members.len())?.members.into_iter().filter_map(|id| page.element(id)).collect())
}

/// The page on which a choice has taken effect: the next, or the one after its form's button was pressed.
fn outcome<'s, 'a>(step: &'s Step<'a>, turn: &Turn<'s, 'a>, control: &Element) -> Option<&'s Page<'a>> {
    let form = control.is(States::FIELD).then(|| Form::holding(turn.before, control)).flatten();
    let Some(button) = form.and_then(|form| form.submit) else { return Some(turn.after) };
    let presses_it = |next: &Turn| {
        next.target.as_ref().zip(next.before.counterpart(turn.before, &button)).is_some_and(|(one, it)| one.id == it.id)
    };
    let next = step.turns().nth(turn.after.index() as usize).filter(presses_it);
    let acts_at_once = !turn.after.answers().is_empty() || turn.after.changes().iter().any(|it| it == "dom");
    next.map(|it| it.after).or(acts_at_once.then_some(turn.after)).filter(|page| page.is_settled())
}

/// The main list after a choice was made.
struct List<'s, 'a> {
    page: &'s Page<'a>,
    entries: Vec<Element>,
    control: &'s Element,
    choice: &'s str,
}

impl List<'_, '_> {
    fn verdict(&self, title: String, expected: String, actual: String) -> Verdict {
        let evidence = format!("after \"{}\", {} lists {actual}", self.choice, self.page.url());
        Verdict::new(title, expected, actual).rule("a list is as its control says").evidence(evidence)
    }

    /// A list may be sorted by the price before or after a discount, and by any common collation.
    fn out_of_order(&self) -> Option<Verdict> {
        let is_descending = mentions(self.choice, "descending");
        let is_by_name = mentions_any(self.choice, &["title", "person-name"])
            || ["az", "za", "atoz", "ztoa"].iter().any(|it| gist(self.choice).ends_with(it));
        let is_by_price = mentions(self.choice, "price")
            || mentions(&self.control.label, "price")
            || gist(self.choice).contains("cheap");
        let (shown, readings) = if is_by_price {
            let all = |entry| {
                Vec::from_iter(self.page.lines_in(entry).iter().flat_map(|line| amounts(&line.text)).map(|it| it.value))
            };
            let prices: Vec<_> = self.entries.iter().map(all).filter(|it| !it.is_empty()).collect();
            let by =
                |pick: fn(&Vec<Decimal>) -> Option<&Decimal>| Vec::from_iter(prices.iter().filter_map(pick).copied());
            let readings = [by(|it| it.first()), by(|it| it.iter().min()), by(|it| it.iter().max())];
            (
                Vec::from_iter(readings[0].iter().map(ToString::to_string)),
                Vec::from_iter(readings.iter().map(|it| Order::of(it))),
            )
        } else if is_by_name {
            let names: Vec<_> = self.entries.iter().filter_map(|entry| self.page.title_of(entry)).collect();
            let by = |key: fn(&str) -> String| Order::of(&Vec::from_iter(names.iter().map(|name| key(name))));
            let readings = vec![by(str::to_lowercase), by(gist), by(str::to_string)];
            (names, readings)
        } else {
            return None;
        };
        let (wanted, opposite) =
            if is_descending { (Order::Falling, Order::Rising) } else { (Order::Rising, Order::Falling) };
        let strength = match () {
            _ if shown.len() < 3 || readings.contains(&wanted) || readings.contains(&Order::Flat) => return None,
            _ if readings.contains(&opposite) => 0.85,
            // A title may not be the name that is sorted by.
            _ if !is_by_price => 0.45,
            // A shop may pin entries to the top, or put those that are sold out last.
            _ if readings.contains(&Order::InTwoRuns) => 0.55,
            _ => 0.7,
        };
        let expected = format!("{} order", if is_descending { "falling" } else { "rising" });
        let title = format!("\"{}\" does not sort the list that way", self.choice);
        Some(
            self.verdict(title, expected, shown[..shown.len().min(12)].join(", "))
                .fingerprint(format!("order by {}", self.control.label))
                .strength(strength),
        )
    }

    fn column_reversed(&self) -> Option<Verdict> {
        let header = self
            .page
            .visible("th[aria-sort=ascending], th[aria-sort=descending]")
            .pop()
            .filter(|it| it.text.contains(self.control.text.trim_matches(|c: char| !c.is_alphanumeric())))?;
        let column =
            self.page.select_in(&self.page.parent(&header)?, "th, td").iter().position(|it| it.id == header.id)?;
        let cells: Vec<_> = self
            .entries
            .iter()
            .filter_map(|row| self.page.select_in(row, "th, td").into_iter().nth(column))
            .map(|it| it.text)
            .collect();
        let number = |text: &String| amounts(text).first().map(|it| it.value).or_else(|| parse_number(text));
        let order = Order::of(&cells.iter().map(number).collect::<Option<Vec<_>>>()?);
        let claimed = header.attribute("aria-sort")?;
        let is_wrong = cells.len() > 2
            && order != Order::Flat
            && order != if claimed == "ascending" { Order::Rising } else { Order::Falling };
        let title = format!("The column \"{}\" is not sorted as its header says", header.text);
        is_wrong.then(|| self.verdict(title, format!("{claimed} order"), cells.join(", ")).strength(0.75).at(&header))
    }

    fn over_the_limit(&self, before: &Page) -> Option<Verdict> {
        let slider = self.page.counterpart(before, self.control)?;
        let value = |it: &Element| it.attribute("aria-valuenow").or(it.value.as_deref()).and_then(parse_number);
        let limit = value(&slider).filter(|now| Some(*now) < value(self.control))?;
        let is_of_prices = slider.is_about("price")
            || self
                .page
                .lines()
                .iter()
                .rfind(|it| it.element < slider.id && it.text.contains(char::is_alphabetic))
                .is_some_and(|it| mentions(&it.text, "price"));
        let is_over = |entry: &&Element| {
            self.page.amounts_in(entry).iter().map(|it| it.value).min().is_some_and(|price| price > limit)
        };
        let entry = self.entries.iter().find(is_over).filter(|_| is_of_prices)?;
        // With no request and no change to the list, it may wait for a button that we did not recognise.
        let strength = if self.page.answers().is_empty() { 0.55 } else { 0.75 };
        Some(
            self.verdict(
                "Lowering the highest price leaves dearer entries".into(),
                format!("nothing over {limit}"),
                format!("\"{}\"", entry.text),
            )
            .strength(strength)
            .at(entry),
        )
    }

    fn in_the_other_state(&self) -> Option<Verdict> {
        let wants_done = mentions(self.choice, "complete");
        let is_misplaced = |entry: &&Element| {
            self.page
                .controls_in(entry)
                .iter()
                .find(|it| it.is_toggle())
                .is_some_and(|it| it.is(States::CHECKED) != wants_done)
        };
        let is_a_checklist =
            self.page.lines().iter().any(|line| line.text.len() < 30 && mentions(&line.text, "remaining"));
        let entry = self
            .entries
            .iter()
            .find(is_misplaced)
            .filter(|_| is_a_checklist && (wants_done || mentions(self.choice, "active")))?;
        let title =
            format!("\"{}\" lists an entry that is {}", self.choice, if wants_done { "not done" } else { "done" });
        Some(
            self.verdict(
                title,
                format!("only entries that are {}", self.choice.to_lowercase()),
                format!("\"{}\"", entry.text),
            )
            .at(entry),
        )
    }

    /// Most entries carry the chosen option as a label, and one carries another option instead.
    fn of_another_kind(&self, before: &Page) -> Option<Verdict> {
        let control = self
            .page
            .counterpart(before, self.control)
            .filter(|it| self.entries.iter().all(|entry| !entry.contains(it.id)))?;
        let is_a_peer = |it: &Element| it.role == control.role && it.attribute("name") == control.attribute("name");
        let peers = if control.tag == "select" {
            self.page.select_in(&control, "option")
        } else {
            self.page.controls().into_iter().filter(is_a_peer).collect()
        };
        let is_on = |it: &&Element| it.states.intersects(States::CHECKED | States::SELECTED);
        let carries = |entry: &Element, option: &str| {
            entry.text.to_lowercase().contains(&option.to_lowercase())
                && self.page.select_in(entry, "*").iter().any(|it| gist(&it.text) == gist(option))
        };
        let (right, wrong): (Vec<_>, Vec<_>) = self.entries.iter().partition(|entry| carries(entry, self.choice));
        let is_a_filter = peers.iter().filter(is_on).count() == 1
            && right.len() >= wrong.len()
            && (control.is_about_any(&["filter", "category"]) || self.entries.len() < before.entries().len());
        let (entry, option) = wrong
            .into_iter()
            .filter(|_| is_a_filter)
            .find_map(|entry| Some((entry, peers.iter().find(|it| carries(entry, &it.name))?)))?;
        let title = format!("The filter \"{}\" lets an entry of \"{}\" through", self.choice, option.name);
        let verdict = self.verdict(title, format!("only \"{}\"", self.choice), format!("\"{}\"", entry.text));
        Some(verdict.fingerprint(format!("{} leaks", self.page.route())).strength(0.75).at(entry))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Rising,
    Falling,
    Flat,
    /// It rises, or falls, but for one break.
    InTwoRuns,
    Mixed,
}

impl Order {
    fn of<T: PartialOrd>(values: &[T]) -> Self {
        let rises = values.windows(2).filter(|pair| pair[0] < pair[1]).count();
        let falls = values.windows(2).filter(|pair| pair[0] > pair[1]).count();
        match (rises, falls) {
            (0, 0) => Self::Flat,
            (_, 0) => Self::Rising,
            (0, _) => Self::Falling,
            (1, _) | (_, 1) => Self::InTwoRuns,
            _ => Self::Mixed,
        }
    }
}
