//! A list whose order, filter or search is not what its control says.

mod category;
mod column;
mod filter_keeps;
mod filter_narrows;
mod labelled;
mod order;
mod price_limit;
mod search_finds;
mod search_narrows;
mod state;

use explore_sdk::{
    Element, Form, Judgement, Level, Oracle, OracleInfo, Page, Request, Rule, States, Step, Turn, Verdict, amounts,
    mentions_any,
};

pub struct SortFilter;

impl Oracle for SortFilter {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("sort-filter", "the order or the filter of a list is not what its control says")
            .level(Level::Fail)
            .category("consistency")
            .keywords(&["#sort", "#filter"])
            .judges(&["search-finds", "search-narrows"])
            .rules(&[
                order::RULE,
                column::RULE,
                price_limit::RULE,
                state::RULE,
                category::RULE,
                filter_keeps::RULE,
                filter_narrows::RULE,
                search_finds::RULE,
                search_narrows::RULE,
            ])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for turn in step.turns().filter(|turn| turn.after.is_settled() && turn.action.kind != "fill") {
            let Some(control) = turn.target.as_ref() else { continue };
            let Some(after) = outcome(step, &turn, control) else { continue };
            let turn = Turn { after, target: None, ..turn };
            let choice = if turn.action.kind == "select" { &turn.action.value } else { &control.label };
            let by_labels = check_labels(step, &turn, control, choice, judgement);
            let entries = priced_entries(turn.after).unwrap_or_else(|| turn.after.entries());
            if entries.is_empty() || turn.after.answers().iter().any(|it| it.status >= 400 && it.status != 401) {
                judgement.report_on(turn.after, by_labels);
                continue;
            }
            let list = List { page: turn.after, entries, control, choice };
            let verdict = match () {
                _ if mentions_any(choice, &["ascending", "descending"]) => order::check(&list),
                _ if control.role == "slider" => price_limit::check(&list, turn.before),
                _ if control.is_about("filter") && control.href.is_some() => state::check(&list),
                _ if control.tag == "select" || control.is_toggle() || control.role == "radio" => {
                    category::check(&list, turn.before)
                }
                _ => column::check(&list),
            };
            if control.is_about_any(&["sort", "filter", "category"]) {
                judgement.checked();
            }
            judgement.report_on(turn.after, verdict.or(by_labels));
        }
        for (claim, whole, searched) in step.claims(&["search-finds", "search-narrows"]) {
            judgement.checked();
            let verdict = match claim.kind.as_str() {
                "search-finds" => search_finds::check(&claim, whole, searched),
                _ => search_narrows::check(step, &claim, whole, searched),
            };
            judgement.report_on(searched, verdict);
        }
    }
}

/// Judges a choice by the labels that the entries had before it.
fn check_labels(
    step: &Step,
    turn: &Turn,
    control: &Element,
    choice: &str,
    judgement: &mut Judgement,
) -> Option<Verdict> {
    let is_a_choice = matches!(turn.action.kind.as_str(), "select" | "click" | "check") && control.region != "dialog";
    let stays = turn.before.route() == turn.after.route() && turn.writes().is_empty();
    if !is_a_choice || !stays || control.is(States::CHECKED) || !is_undisturbed(turn.after) {
        return None;
    }
    // One option after another is compared with the list before the first.
    let mut earlier = step.turns().take(turn.before.index() as usize).filter_map(|it| Some((it.target?, it.before)));
    let is_alone = control.is_choice()
        && earlier.all(|(it, page)| {
            it.role == "option" || turn.before.counterpart(page, &it).is_some_and(|it| it.id == control.id)
        });
    let whole = if is_alone { step.before() } else { turn.before };
    let control = whole.counterpart(turn.before, control)?;
    let entries = labelled::read(whole, turn.after, &control, choice)?;
    judgement.checked();
    filter_keeps::check(&entries, turn.after, &control, choice)
        .or_else(|| filter_narrows::check(&entries, whole, turn.after, &control, choice))
}

/// Whether the page came to rest, and got an answer to all that it asked the app for.
fn is_undisturbed(page: &Page) -> bool {
    let is_for_data = |it: &Request| matches!(it.kind.as_str(), "document" | "xhr" | "fetch");
    page.is_settled()
        && page.requests().iter().filter(|it| is_for_data(it)).all(|it| it.status.is_some_and(|it| it < 400))
}

/// The longest list whose entries have prices. A long list of facets beside it may outweigh it as the main one.
fn priced_entries(page: &Page) -> Option<Vec<Element>> {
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
    fn verdict(&self, rule: Rule, title: String, expected: String, actual: String) -> Verdict {
        let evidence = format!("after \"{}\", {} lists {actual}", self.choice, self.page.url());
        rule.verdict(title, expected, actual).evidence(evidence)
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
