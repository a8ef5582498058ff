//! The links and buttons that may lead to another kind of record. One of each kind is taken, wherever it is offered.

use explore_sdk::{Action, Element, Form, Page, Priority, Probe, Record, States, mark_in, mentions, mentions_any};

/// Each form behind it is worth more than anything else on the page.
const TO_A_FORM: Priority = Priority::HIGHEST;
const TO_A_LIST: Priority = Priority::new(0.8);
/// What only a menu links to is more often a digest, a setting or a text.
const TO_A_SIDE_PAGE: Priority = Priority::HIGH;
const FEWEST_TOOLS: usize = 5;
const LONGEST_NAME: usize = 4;
const NO_LIST: &[&str] = &[
    "sign-out", "sign-in", "language", "help", "about", "cart", "register", "download", "delete", "password", "edit",
    "cancel", "back", "checkout",
];

pub fn probes(page: &Page) -> Vec<Probe> {
    let (url, mut controls) = (page.url(), page.usable_controls());
    let title = page.title() + &page.heading().unwrap_or_default();
    controls.retain(|it| {
        !it.is(States::FIELD)
            && it.region != "contentinfo"
            && it.label.split(' ').count() <= LONGEST_NAME
            && it.href.as_ref() != Some(&url)
            && (it.role != "link" || it.href.is_some() || !title.contains(&it.label))
    });
    let to_lists: Vec<_> = controls.iter().filter(|it| may_list(it)).collect();
    let is_in_a_menu = |link: &&&Element| {
        let holder = |it: &Element| {
            page.parent(it).map(|parent| if parent.tag == "li" { parent.parent } else { Some(parent.id) })
        };
        let near = to_lists.iter().filter(|it| it.id != link.id && it.id.abs_diff(link.id) < 16);
        link.region == "navigation" || near.into_iter().any(|it| holder(it) == holder(link))
    };
    // Where the run could make one kind of record, it can most likely make the others.
    let known: Vec<_> =
        Record::all().into_iter().filter(|it| it.ours).filter_map(|it| it.address("list").map(String::from)).collect();
    let is_beside_our_records = |href: &str| {
        let parent = |address: &str| Vec::from_iter(segments(address).rev().skip(1)).join("/");
        !parent(href).is_empty() && known.iter().any(|it| parent(it) == parent(href))
    };
    let lists = to_lists.iter().filter(is_in_a_menu).map(|link| {
        let href = link.href.as_deref().unwrap_or_default();
        let is_aside = link.is(States::ON_HOVER) || segments(href).any(|it| mentions_any(it, &["account", "settings"]));
        let name = format!(
            "list of {} at depth {}",
            noun_of(href),
            segments(href).filter(|it| it.contains(char::is_alphabetic)).count()
        );
        // Under one parent a list may be read-only, and under another not.
        open(link, name, "may list a kind of record").variant(Vec::from_iter(segments(href)).join("/")).priority(
            match () {
                () if is_aside => TO_A_SIDE_PAGE,
                () if is_beside_our_records(href) => TO_A_LIST.raised().raised(),
                () => TO_A_LIST,
            },
        )
    });
    let asks_for_a_kind = page.is_about("add") && page.forms().iter().all(Form::is_search);
    let is_a_kind = |link: &Element| {
        let says_add = |href: &str| segments(href).any(is_about_adding);
        asks_for_a_kind && matches!(link.region.as_str(), "main" | "") && link.href.as_deref().is_some_and(says_add)
    };
    let forms = controls.iter().filter(|it| may_open_a_form(page, it) || is_a_kind(it)).map(|control| {
        let name = match control.href.as_deref().filter(|it| !it.ends_with('#')) {
            Some(href) => format!("form for {}", noun_of(href)),
            None if matches!(control.region.as_str(), "navigation" | "banner") => {
                format!("\"{}\" of the app", control.label)
            }
            None => format!("\"{}\" among {}", control.label, noun_of(&page.route())),
        };
        let (name, priority) =
            if is_by_a_field(page, control) { (name + " beside a field", TO_A_SIDE_PAGE) } else { (name, TO_A_FORM) };
        // The last word of an address may be the same for two kinds.
        open(control, name, "may open a form that makes a record").variant(&control.label).priority(priority)
    });
    let menus = controls.iter().filter(|it| opens_a_menu_of_the_app(page, it)).map(|menu| {
        open(menu, format!("menu \"{}\"", menu.label), "may hold links to other kinds of record").priority(TO_A_LIST)
    });
    let tabs = controls.iter().filter(|it| is_a_closed_tab(page, it)).map(|tab| {
        let name = format!("tab \"{}\" among {}", tab.label.replace(char::is_numeric, ""), kind_shown(&page.route()));
        open(tab, name, "may show more of a record, or those under it").priority(TO_A_LIST)
    });
    forms.chain(lists).chain(menus).chain(tabs).chain(to_an_entry(page)).collect()
}

/// Each tab of a record may have an address of its own, so what follows the id does not count.
fn kind_shown(route: &str) -> &str {
    noun_of(route.rsplit_once('{').map_or(route, |(before, _)| before))
}

/// The tabs of a form are opened by whatever fills it.
fn is_a_closed_tab(page: &Page, control: &Element) -> bool {
    control.role == "tab"
        && control.href.is_none()
        && !control.is(States::SELECTED)
        && control.region != "dialog"
        && !page.ancestors(control).any(|it| it.tag == "form")
}

/// A button beside a field opens a short form for that field's sake, and the whole one is elsewhere.
fn is_by_a_field(page: &Page, control: &Element) -> bool {
    page.parent(control).is_some_and(|it| page.controls_in(&it).iter().any(Element::is_choice))
        && page.ancestors(control).any(|it| it.tag == "form")
}

fn opens_a_menu_of_the_app(page: &Page, control: &Element) -> bool {
    let is_closed = control.attribute("aria-expanded") == Some("false")
        || (control.attribute("aria-haspopup").is_some() && !control.is(States::EXPANDED));
    let is_in = |tag: &str| page.ancestors(control).any(|it| it.tag == tag);
    let is_in_the_navigation = (control.region == "navigation" || is_in("aside")) && !is_in("main");
    control.href.is_none()
        && is_closed
        && is_in_the_navigation
        && !control.is_about_any(NO_LIST)
        && !control.is_about("add")
}

/// The page of a record has forms for what belongs to it, such as its comments.
fn to_an_entry(page: &Page) -> Option<Probe> {
    let is_its_title = |it: &Element| {
        let is_below_the_list = |href: &str| {
            !href.contains('?') && !adds(href) && href.rsplit_once('/').is_some_and(|it| it.0 == page.url())
        };
        let names_a_record = |href: &str| is_below_the_list(href) || segments(href).next_back().is_some_and(is_an_id);
        it.is_usable()
            && it.href.as_deref().is_some_and(names_a_record)
            && !it.is_about_any(NO_LIST)
            && it.name.contains(char::is_alphabetic)
    };
    let link = page.entries().iter().take(2).find_map(|row| page.controls_in(row).into_iter().rfind(is_its_title))?;
    let name = format!("one of {}", noun_of(link.href.as_deref()?.trim_end_matches('/').rsplit_once('/')?.0));
    Some(open(&link, name, "shows a record, which may have others under it").priority(TO_A_LIST))
}

fn open(control: &Element, name: String, reason: &str) -> Probe {
    let probe = Probe::new(control, format!("open \"{}\"", control.label), format!("\"{}\" {reason}", control.label));
    probe.act(opening(control)).once_as(name)
}

/// A link in a closed menu is opened by its address, since the menu may need a click and not a hover.
pub fn opening(control: &Element) -> Action {
    let hidden_link = control.href.as_deref().filter(|_| !control.is(States::VISIBLE));
    hidden_link.map_or_else(|| Action::click(control), Action::navigate)
}

pub fn may_open_a_form(page: &Page, control: &Element) -> bool {
    let is_plain =
        control.is_about("add") && !control.is_about_any(&["add-to-cart", "favourites", "filter", "search", "sort"]);
    // A record may be called "Add an index".
    let is_a_title =
        || page.item_of(control).is_some_and(|item| page.lines_in(&item).len() > 1 && item.text != control.text);
    is_plain
        && match control.href.as_deref().filter(|it| !it.ends_with('#')) {
            Some(href) => adds(href) || (!is_a_title() && segments(href).next_back().is_some_and(is_a_word)),
            None => {
                // It adds a line to the record that the form is for.
                let is_among_its_fields = |form: &Form| {
                    let is_in_a_dialog = |it: &Element| it.region == "dialog";
                    let ends = form.fields.first().zip(form.submit.as_ref());
                    form.writing_button().is_some()
                        && ends.is_some_and(|(first, last)| {
                            (first.id..last.id).contains(&control.id)
                                && is_in_a_dialog(first) == is_in_a_dialog(control)
                        })
                };
                Form::holding(page, control).is_none_or(|it| it.is_search())
                    && !is_a_title()
                    && !edits_a_text(page, control)
                    && (is_by_a_field(page, control) || !page.forms().iter().any(is_among_its_fields))
            }
        }
}

/// One of the many icons above an editor, such as "Add a link".
fn edits_a_text(page: &Page, button: &Element) -> bool {
    let is_a_toolbar = |it: Element| it.role == "toolbar" && page.ancestors(&it).any(|it| it.tag == "form");
    let is_an_editor = |it: Element| {
        let icons = page.controls_in(&it).into_iter().filter(|it| it.role == "button" && it.text.is_empty());
        icons.count() >= FEWEST_TOOLS && !page.select_in(&it, "textarea, [contenteditable]").is_empty()
    };
    page.ancestors(button).any(is_a_toolbar)
        || (button.text.is_empty() && page.ancestors(button).take(5).any(is_an_editor))
}

fn may_list(link: &Element) -> bool {
    let is_plain = |href: &str| {
        !href.contains('?')
            && (!href.contains('#') || href.contains("#/"))
            && !adds(href)
            && segments(href).next_back().is_some_and(is_a_word)
    };
    link.href.as_deref().is_some_and(is_plain) && !link.is_about_any(NO_LIST)
}

/// Those of the path, and of a fragment that stands for one.
pub fn segments(address: &str) -> impl DoubleEndedIterator<Item = &str> {
    let path = address.split_once("://").map_or(address, |(_, it)| it.split_once('/').map_or("", |it| it.1));
    path.split('#').flat_map(|it| it.split('?').next().unwrap_or_default().split('/')).filter(|it| !it.is_empty())
}

/// A number, a hash or a UUID.
fn is_an_id(segment: &str) -> bool {
    segment.parse::<u64>().is_ok()
        || (segment.len() >= 16 && segment.chars().all(|c| c.is_ascii_hexdigit() || c == '-'))
}

fn is_a_word(segment: &str) -> bool {
    let name = segment.trim_end_matches(".php").trim_end_matches(".html");
    !name.contains(|c: char| c.is_ascii_digit() || c == '.' || c == '{') && mark_in(name).is_none()
}

pub fn adds(address: &str) -> bool {
    let query = address.split_once('?').map_or("", |it| it.1);
    let verbs = query
        .split('&')
        .filter_map(|it| it.split_once('='))
        .filter(|it| matches!(it.0, "action" | "do" | "op" | "mode"))
        .map(|it| it.1);
    segments(address).rev().take(2).chain(verbs).any(is_about_adding)
}

/// A longer one is the title of a record.
fn is_about_adding(segment: &str) -> bool {
    segment.len() < 20 && mentions(segment, "add")
}

/// The last word of an address that names what it is about.
pub fn noun_of(address: &str) -> &str {
    let only_adds = |it: &str| it.trim_matches('_').chars().all(char::is_lowercase) && mentions(it, "add");
    segments(address).rfind(|it| is_a_word(it) && !only_adds(it)).unwrap_or("the start page")
}
