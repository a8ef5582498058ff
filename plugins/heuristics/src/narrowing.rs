//! Searches and filters a list by what its own entries show, so that the right result is known.

use explore_sdk::{
    Action, Element, Expectation, Form, Lens, LensInfo, Page, Priority, Probe, Script, ScriptResult, States, gist,
    mark_in, mentions_any,
};

const SHORTEST_LIST: usize = 2;
const LONGEST_LIST: usize = 60;
const MOST_OPTIONS: usize = 4;
const NONSENSE: &str = "xjvwkqhy";

pub struct Narrowing;

impl Lens for Narrowing {
    fn describe(&self) -> LensInfo {
        LensInfo::heuristic("narrowing", "a search or a filter lists what was asked for")
            .companions(&["feature"])
            .oracles(&["sort-filter"])
            .expects(&["search-finds", "search-narrows"])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let entries = page.entries();
        let Some(first) = entries.first().filter(|_| entries.len() >= SHORTEST_LIST) else { return Vec::new() };
        let mut fields = page.fields();
        fields.retain(|it| it.is_usable() && it.id < first.id && it.region != "dialog" && !writes(page, it));
        let reason = format!("the {} entries show what it should list", entries.len());
        let probe = |field: &Element| match field.is_choice() {
            true => (shapes_the_list(page, field) || may_sort(page, field)).then(|| {
                Probe::new(field, format!("try the options of \"{}\"", field.label), &reason).scripted("options")
            }),
            false => searches(field).then(|| {
                let summary = format!("search in \"{}\" for an entry, then for nonsense", field.label);
                Probe::new(field, summary, &reason).scripted("search")
            }),
        };
        fields.iter().filter_map(probe).map(|it| it.about("filter").priority(Priority::NORMAL.lowered())).collect()
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        if script.plan() == "search" { search(script) } else { try_options(script) }
    }
}

/// Enter in such a field would send its form.
fn writes(page: &Page, field: &Element) -> bool {
    Form::holding(page, field).is_some_and(|form| {
        form.submit.is_some() && form.narrowing_button().is_none() && page.ancestors(field).any(|it| it.tag == "form")
    })
}

fn searches(field: &Element) -> bool {
    let is_for_searching = field.role == "searchbox" || field.is_about_any(&["search", "filter"]);
    is_for_searching && field.takes_text() && field.content().is_empty() && field.role != "combobox"
}

fn shapes_the_list(page: &Page, choice: &Element) -> bool {
    const SHAPING: &[&str] = &["filter", "sort", "all", "ascending", "descending"];
    let is_beside_a_search = || Form::holding(page, choice).is_some_and(|form| form.fields.iter().any(searches));
    !choice.is_about("language")
        && (choice.is_about_any(SHAPING) || mentions_any(choice.content(), SHAPING) || is_beside_a_search())
}

/// A custom widget that shows "Most popular" does not say what its other options are.
fn may_sort(page: &Page, choice: &Element) -> bool {
    choice.tag != "select"
        && matches!(choice.region.as_str(), "main" | "")
        && !choice.content().is_empty()
        && !choice.is_about("language")
        && Form::holding(page, choice).is_none_or(|form| form.submit.is_none())
}

fn search(script: &mut Script) -> ScriptResult {
    let (start, field) = (script.page(), script.target()?);
    let mut entries = start.entries();
    entries.retain(|it| start.select_in(it, "th + th").is_empty());
    entries.truncate(LONGEST_LIST);
    // An index may not yet hold what the run has just made.
    let mut titles = start.titles_of(&entries).into_iter().flatten().filter(|it| mark_in(it).is_none());
    let title = titles.next_back().ok_or("no entry has a title of its own")?;
    let words = title.split_whitespace().filter(|word| word.chars().all(char::is_alphabetic));
    // A capital shows a search that folds the case of only one side.
    let word =
        words.filter(|it| it.len() > 3).max_by_key(|it| (it.contains(char::is_uppercase), it.len())).unwrap_or(&title);
    for (text, kind, value) in [(word, "search-finds", title.as_str()), (NONSENSE, "search-narrows", NONSENSE)] {
        let page = script.fill(&script.target()?, text)?;
        let typed_in = script.target()?;
        let button = narrowing_button(&page, &typed_in);
        let page = script.act(button.as_ref().map_or_else(|| Action::press(&typed_in, "Enter"), Action::click))?;
        // It searches the whole app, and not this list.
        if page.route() != start.route() {
            break;
        }
        script.expect(
            Expectation::new(kind, format!("a search for \"{text}\" lists what has it")).of(&field).with_value(value),
        );
    }
    Ok(())
}

fn narrowing_button(page: &Page, field: &Element) -> Option<Element> {
    Form::holding(page, field)?.narrowing_button().cloned()
}

/// Chooses each order, and each value that some entry shows.
fn try_options(script: &mut Script) -> ScriptResult {
    let (start, choice) = (script.page(), script.target()?);
    let lines = start.entries().into_iter().take(LONGEST_LIST).flat_map(|entry| start.lines_in(&entry));
    let shown = gist(&String::from_iter(lines.map(|line| line.text)));
    let filters = shapes_the_list(&start, &choice);
    let mut options = if choice.tag == "select" { start.other_options(&choice) } else { read_options(script)? };
    // The feature tour tries the orders of a plain select.
    let is_an_order = |it: &Element| choice.tag != "select" && mentions_any(&it.name, &["ascending", "descending"]);
    options.retain(|it| {
        !it.is_about("delete")
            && !gist(&it.name).is_empty()
            && (is_an_order(it) || filters && shown.contains(&gist(&it.name)))
    });
    for option in options.iter().take(MOST_OPTIONS) {
        let page = script.act(Action::select(&script.target()?, &option.name))?;
        if let Some(button) = script.target().ok().and_then(|it| narrowing_button(&page, &it)) {
            script.click(&button)?;
        }
    }
    Ok(())
}

/// A custom widget has its options only while it is open.
fn read_options(script: &mut Script) -> ScriptResult<Vec<Element>> {
    let mut options = script.click(&script.target()?)?.usable_controls();
    options.retain(|it| it.role == "option");
    script.act(Action::press(options.first().ok_or("it opens no list of options")?, "Escape"))?;
    options.retain(|it| !it.states.intersects(States::SELECTED | States::CHECKED));
    Ok(options)
}
