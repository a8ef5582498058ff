//! A column was clicked twice, and its values are in no order, or in the same order both times.
//!
//! Names of states or of other records may sort by a rank that does not show, so a text that is merely not in
//! alphabetical order convicts only if equal ones lie apart or nothing moved.

use super::Case;
use explore_sdk::{
    Decimal, Element, Page, Rule, States, Strength, Verdict, amounts, date_parts, gist, mentions_any, parse_number,
};

pub const RULE: Rule = Rule::new("ordered", "a column that is sorted is in order, as numbers, dates or text");
/// Fewer values than this may be in an order by chance.
const FEWEST_TO_TELL: usize = 6;
const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Rising,
    Falling,
    Flat,
    None,
}

/// A column as one page shows it.
struct Column {
    header: Element,
    cells: Vec<String>,
    /// The direction that its header states, or else the address.
    state: String,
    is_marked: bool,
}

pub fn check(case: &Case) -> Option<Vec<Verdict>> {
    let position = case.claim.get("column")?.parse().ok()?;
    let [before, first, second] = case.pages_from(case.earlier) else { return None };
    let [before, first, second] = [before, first, second].map(|page| column(page, &case.claim.value, position));
    let (before, first, second) = (before?, first?, second?);
    let is_a_sort = first.state != before.state || first.cells != before.cells;
    if !is_a_sort || first.cells.len() < 3 || first.cells.len() != second.cells.len() {
        return None;
    }
    let (is_text, orders) = match (as_values(&first.cells), as_values(&second.cells)) {
        (Some(first), Some(second)) => (false, [first, second]),
        _ => (true, [as_texts(&first.cells), as_texts(&second.cells)]),
    };
    let is_scattered = |cells: &[String]| {
        cells.chunk_by(|one, other| one == other).count() > cells.iter().collect::<std::collections::HashSet<_>>().len()
    };
    let is_unsorted = |column: &Column, order: Order| order == Order::None && (!is_text || is_scattered(&column.cells));
    let is_sorted_as_texts =
        |column: &Column| column.cells.len() >= FEWEST_TO_TELL && order_of(&column.cells) != Order::None;
    // A first click can only switch an order off if there was one.
    let was_unsorted = !is_text && first.cells != before.cells && as_values(&before.cells) == Some(Order::None);
    let has_not_turned = first.cells == second.cells && first.state != second.state && orders[0] != Order::Flat;
    // Numbers that are sorted as texts may be in order on each first page, and still start with the wrong one.
    let beyond_the_ends = [&before, &first, &second].into_iter().flat_map(|it| &it.cells).find(|cell| {
        as_values(&[first.cells[0].clone(), cell.to_string(), second.cells[0].clone()]) == Some(Order::None)
    });
    let are_opposite = !orders.contains(&Order::None)
        && first.cells[0] != second.cells[0]
        && (orders[0] != orders[1] || orders[0] == Order::Flat)
        && (second.cells != before.cells || orders[1] != Order::Flat);
    let mut evidence = format!("its header was clicked twice, up to {}", case.page.url());
    let (fault, strength, shown) = match () {
        () if is_unsorted(&first, orders[0])
            && (first.is_marked || was_unsorted || is_unsorted(&second, orders[1])) =>
        {
            ("is not in order when it is sorted", Strength::STRONG, &first)
        }
        // A second click may switch the order off, which would not leave numbers in the order of texts.
        () if is_unsorted(&second, orders[1]) && (second.is_marked || (!is_text && is_sorted_as_texts(&second))) => {
            ("is not in order when it is sorted", Strength::STRONG, &second)
        }
        () if let Some(cell) = beyond_the_ends.filter(|_| !is_text && are_opposite) => {
            evidence =
                format!("it starts with {} and with {}, and the list also has {cell}", first.cells[0], second.cells[0]);
            ("is not in order when it is sorted", Strength::STRONG, &second)
        }
        () if has_not_turned && first.cells == before.cells && orders[0] == Order::None => {
            ("does not move when it is sorted", Strength::STRONG, &second)
        }
        () if has_not_turned && (second.is_marked || first.cells != before.cells) => {
            ("sorts the same way in both directions", Strength::STRONG, &second)
        }
        () if orders == [Order::None; 2]
            && first.cells.chunk_by(|one, other| one == other).count() == first.cells.len()
            && first.cells.len() > 5 =>
        {
            ("is not in alphabetical order when it is sorted", Strength::WEAK, &first)
        }
        () => return Some(Vec::new()),
    };
    let verdict = case.verdict(
        RULE,
        format!("The column \"{}\" {fault}", case.claim.value),
        "rising or falling values",
        format!("{:.300}", shown.cells.join(", ")),
    );
    let verdict = verdict.fingerprint(format!(
        "{} sorts {}",
        case.place(),
        if has_not_turned { "one way" } else { &case.claim.value }
    ));
    Some(vec![verdict.evidence(evidence).at(&second.header).strength(strength)])
}

/// An option that names the column was chosen. It may say the direction too.
pub fn check_a_choice(case: &Case) -> Option<Vec<Verdict>> {
    let (option, position) = (case.claim.get("option")?, case.claim.get("column")?.parse().ok()?);
    let column = column(case.page, &case.claim.value, position).filter(|it| it.cells.len() > 3)?;
    let is_chosen = case.page.visible("select").iter().any(|it| {
        gist(it.content()) == gist(option)
            || case.page.select_in(it, "option").iter().any(|it| it.is(States::SELECTED) && it.name == option)
    });
    let order = as_values(&column.cells).filter(|_| is_chosen)?;
    let wanted = match () {
        () if mentions_any(option, &["ascending", "oldest"]) => Order::Rising,
        () if mentions_any(option, &["descending", "newest"]) => Order::Falling,
        () => order,
    };
    let verdict = case.verdict(
        RULE,
        format!("The column \"{}\" is not in the order \"{option}\"", case.claim.value),
        "rising or falling values, as chosen",
        format!("{:.300}", column.cells.join(", ")),
    );
    let verdict = verdict.fingerprint(format!("{} sorts {}", case.place(), case.claim.value)).at(&column.header);
    let is_wrong = order == Order::None || (order != Order::Flat && order != wanted);
    Some(Vec::from_iter(is_wrong.then(|| verdict.strength(Strength::STRONG))))
}

fn column(page: &Page, heading: &str, position: usize) -> Option<Column> {
    let name = gist(&heading.replace(char::is_numeric, ""));
    let header = page
        .visible("th, [role=columnheader]")
        .into_iter()
        .find(|it| gist(&it.text.replace(char::is_numeric, "")) == name)?;
    let table = page.ancestors(&header).find(|it| it.tag == "table" || matches!(it.role.as_str(), "table" | "grid"))?;
    let cells = page.select_in(&table, "td, th, [role=cell], [role=gridcell], [role=columnheader]");
    let rows: Vec<_> = cells.chunk_by(|one, other| one.parent == other.parent).collect();
    let width = rows.iter().find(|row| row[0].parent == header.parent)?.len();
    let is_data = |row: &&&[Element]| row[0].id > header.id && row[0].parent != header.parent;
    // Rows that head a group or add one up part the list into several.
    let foot = page.select_in(&table, "tfoot").pop();
    let rows: Vec<_> =
        rows.iter().filter(is_data).filter(|row| foot.as_ref().is_none_or(|it| !it.contains(row[0].id))).collect();
    let classes = [header.clone()]
        .into_iter()
        .chain(page.select_in(&header, "a, button").into_iter().filter(|it| !it.text.is_empty()))
        .filter_map(|it| it.attribute("class").map(String::from));
    let classes = Vec::from_iter(classes).join(" ");
    let stated = header.attribute("aria-sort").or_else(|| {
        classes.split([' ', '-', '_']).find(|it| matches!(*it, "asc" | "ascending" | "desc" | "descending"))
    });
    let stated = stated.filter(|it| *it != "none").map(String::from);
    let is_whole = rows.iter().all(|row| row.len() == width) && page.answers().iter().all(|it| it.status < 400);
    let cells =
        rows.iter().filter_map(|row| row.get(position)).map(|it| it.text.clone()).filter(|it| !gist(it).is_empty());
    is_whole.then(|| Column {
        cells: cells.collect(),
        is_marked: stated.is_some(),
        state: stated.unwrap_or_else(|| page.url()),
        header,
    })
}

fn order_of<T: Ord>(values: &[T]) -> Order {
    match (values.is_sorted(), values.iter().rev().is_sorted()) {
        (true, true) => Order::Flat,
        (true, false) => Order::Rising,
        (false, true) => Order::Falling,
        (false, false) => Order::None,
    }
}

fn best(orders: impl IntoIterator<Item = Order>) -> Order {
    orders.into_iter().find(|it| *it != Order::None).unwrap_or(Order::None)
}

/// `None` unless all are numbers, or all are dates.
fn as_values(cells: &[String]) -> Option<Order> {
    // Sizes in several units, such as kB and MB, are texts.
    let unit = cells.first()?.rsplit(|it: char| it.is_ascii_digit()).next().unwrap_or_default();
    let number = |text: &String| match &amounts(text)[..] {
        [amount] => Some(amount.value),
        _ => parse_number(text.strip_suffix(unit).unwrap_or(text).trim_matches(['#', '%']).trim()),
    };
    if let Some(numbers) = cells.iter().map(number).collect::<Option<Vec<Decimal>>>() {
        let as_decimals: Option<Vec<Decimal>> = cells.iter().map(|it| it.parse().ok()).collect();
        // Codes with leading zeros, and versions, are texts.
        let is_a_code = cells.iter().any(|it| it.len() > 1 && it.starts_with('0') && !it.contains(['.', ',']));
        return (!is_a_code).then(|| best([order_of(&numbers)].into_iter().chain(as_decimals.map(|it| order_of(&it)))));
    }
    let readings = [[0, 1, 2], [2, 1, 0], [2, 0, 1]]
        .into_iter()
        .filter_map(|positions| cells.iter().map(|it| date(it, positions)).collect::<Option<Vec<_>>>());
    let orders: Vec<_> = readings.map(|it| order_of(&it)).collect();
    (!orders.is_empty()).then(|| best(orders))
}

/// The year, the month and the day, from their positions among its numbers or from a month's name.
fn date(text: &str, positions: [usize; 3]) -> Option<[u32; 3]> {
    let (parts, lower) = (date_parts(text), text.to_lowercase());
    let [year, month, day] =
        match MONTHS.iter().position(|it| lower.split(|c: char| !c.is_alphabetic()).any(|word| word.starts_with(it))) {
            Some(month) => [*parts.get(1)?, month as u32 + 1, *parts.first()?],
            None => [*parts.get(positions[0])?, *parts.get(positions[1])?, *parts.get(positions[2])?],
        };
    let is_only_a_date = text.matches(char::is_alphabetic).count() <= 16 && text.len() < 40;
    (is_only_a_date && (1800..2200).contains(&year) && (1..=12).contains(&month) && (1..=31).contains(&day))
        .then_some([year, month, day])
}

/// By any of the ways in which apps compare texts.
fn as_texts(cells: &[String]) -> Order {
    let padded = |text: &str| {
        String::from_iter(
            text.to_lowercase().split_inclusive(|c: char| !c.is_ascii_digit()).map(|it| format!("{it:0>12}")),
        )
    };
    let ways: [&dyn Fn(&str) -> String; 6] = [
        &|it| it.to_lowercase(),
        &|it| it.into(),
        &|it| gist(it),
        &|it| it.to_lowercase().rsplit(' ').next().unwrap_or_default().into(),
        &|it| it.to_lowercase().trim_start_matches("the ").into(),
        &padded,
    ];
    let plain: Vec<_> = cells.iter().filter(|it| it.is_ascii()).collect();
    best(ways.map(|key| order_of(&Vec::from_iter(plain.iter().map(|it| key(it))))))
}
