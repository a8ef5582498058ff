//! The links of a page that any role may follow with no harm.

use super::views::ancestors;
use crate::records::ways::segments;
use explore_sdk::{Action, Element, Page, Priority, Probe, mark_in, mentions_any, path_of, run};

const MOST_ROWS_OF_A_LIST: usize = 8;
pub const ACTS: &[&str] = &[
    "sign-out",
    "sign-in",
    "register",
    "delete",
    "clear",
    "toggle",
    "change-status",
    "complete",
    "publish",
    "send",
    "subscribe",
    "transfer",
    "refund",
    "language",
    "add-to-cart",
    "favourites",
    "confirm",
    "cancel",
    "password",
];
/// After an id, other words may act on a stored record.
const VIEWS: &[&str] = &["edit", "settings", "download", "view"];

/// Whether a link stays in the app, and says nothing of changing something.
pub fn only_reads(page: &Page, link: &Element) -> bool {
    let (url, href) = (page.url(), link.href.as_deref().unwrap_or_default());
    let is_scripted = link.attributes.iter().any(|(name, _)| name.ends_with("-method") || name.contains("confirm"));
    let acts = link.is_about_any(ACTS) || segments(href).any(|it| mentions_any(it, ACTS));
    href.starts_with(&url[..=url.len() - path_of(&url).len()]) && !href.contains(['#', '*']) && !is_scripted && !acts
}

pub struct Link {
    pub element: Element,
    pub url: String,
    /// In a row with other texts, it may lead to a record and not to a function.
    is_in_a_row: bool,
}

pub fn is_an_id(segment: &str) -> bool {
    segment.contains(|c: char| c.is_ascii_digit())
}

pub fn links_on(page: &Page) -> Vec<Link> {
    let is_plain = |href: &str| {
        let ends_safely = segments(href).next_back().is_some_and(|it| is_an_id(it) || mentions_any(it, VIEWS));
        !href.contains('?') && mark_in(href).is_none() && (ends_safely || !segments(href).any(is_an_id))
    };
    let shape = |url: &str| Vec::from_iter(segments(url).map(|it| if is_an_id(it) { "" } else { it })).join("/");
    let (mut links, mut shapes): (Vec<Link>, Vec<String>) = Default::default();
    for link in page.select("a[href]") {
        let Some(url) = link.href.clone().filter(|it| is_plain(it) && !shapes.contains(&shape(it))) else { continue };
        shapes.push(shape(&url));
        if link.region == "contentinfo" || !only_reads(page, &link) {
            continue;
        }
        let is_in_a_row = page.item_of(&link).is_some_and(|it| it.tag == "tr" || page.lines_in(&it).len() > 1);
        let parent = ancestors(&url).into_iter().next();
        let rows = links.iter().filter(|it| it.is_in_a_row && ancestors(&it.url).first() == parent.as_ref());
        if !is_in_a_row || rows.count() < MOST_ROWS_OF_A_LIST {
            links.push(Link { element: link, url, is_in_a_row });
        }
    }
    links
}

impl Link {
    /// `row`, or `menu` and the id of the element that holds it with its like.
    pub fn place_on(&self, page: &Page) -> String {
        let is_a_menu = |it: &Element| matches!(it.tag.as_str(), "nav" | "ul" | "ol") || it.role == "menu";
        let menu = || page.ancestors(&self.element).take(3).find(is_a_menu).map(|it| it.id).or(self.element.parent);
        if self.is_in_a_row { "row".into() } else { format!("menu {}", menu().unwrap_or(0)) }
    }
}

/// For an address with no link at hand to say what it does: it has no id to act on, and says that it only shows a form.
pub fn is_a_plain_read(url: &str) -> bool {
    let shows = segments(url).rev().take(2).any(|it| mentions_any(it, &["add", "edit", "settings"]));
    shows && !url.contains(['?', '#']) && !segments(url).any(|it| is_an_id(it) || mentions_any(it, ACTS))
}

/// An address that starts with a role's own name leads to what is that role's alone to manage.
pub fn to_its_own_things(page: &Page) -> Option<Probe> {
    let account = run::account(&page.identity()).filter(|_| page.identity() != "as")?;
    let is_its_own =
        |href: &str| segments(href).count() == 2 && segments(href).next() == Some(&account) && !href.contains('?');
    let link = page
        .usable_controls()
        .into_iter()
        .find(|it| it.href.as_deref().is_some_and(is_its_own) && only_reads(page, it))?;
    let probe = Probe::new(&link, format!("open \"{}\"", link.label), "its address has this role's own name");
    Some(
        probe
            .act(Action::click(&link))
            .once_as(format!("own things of {}", page.identity()))
            .priority(Priority::HIGHEST),
    )
}
