//! A column of numbers or amounts is not in the order that the `aria-sort` of its header gives.

use super::{List, Order};
use explore_sdk::{Rule, Strength, Verdict, amounts, parse_number};

pub const RULE: Rule = Rule::new("column", "a column is sorted as its header says");

pub fn check(list: &List) -> Option<Verdict> {
    let header = list
        .page
        .visible("th[aria-sort=ascending], th[aria-sort=descending]")
        .pop()
        .filter(|it| it.text.contains(list.control.text.trim_matches(|c: char| !c.is_alphanumeric())))?;
    let column = list.page.select_in(&list.page.parent(&header)?, "th, td").iter().position(|it| it.id == header.id)?;
    let cells: Vec<_> = list
        .entries
        .iter()
        .filter_map(|row| list.page.select_in(row, "th, td").into_iter().nth(column))
        .map(|it| it.text)
        .collect();
    let number = |text: &String| amounts(text).first().map(|it| it.value).or_else(|| parse_number(text));
    let order = Order::of(&cells.iter().map(number).collect::<Option<Vec<_>>>()?);
    let claimed = header.attribute("aria-sort")?;
    let is_wrong = cells.len() > 2
        && order != Order::Flat
        && order != if claimed == "ascending" { Order::Rising } else { Order::Falling };
    let title = format!("The column \"{}\" is not sorted as its header says", header.text);
    is_wrong.then(|| {
        list.verdict(RULE, title, format!("{claimed} order"), cells.join(", ")).strength(Strength::STRONG).at(&header)
    })
}
