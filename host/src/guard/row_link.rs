//! Links in a row that may act on its record, going by their shape: each row has one, and its address has a verb.

use super::operation::segments;
use super::subject::row_of;
use crate::model::mark::marks_in;
use crate::model::page::{NodeId, Observation, is_id};
use crate::model::written::words_of;
use url::Url;

/// Concepts and words of links that only lead to a page about the record.
const OPENING: &[&str] = &["add", "download", "edit", "more", "search"];
const OPENING_WORDS: &[&str] =
    &["detail", "details", "history", "info", "log", "open", "preview", "print", "read", "show", "view"];
const MOST_ROWS_COMPARED: usize = 4;

/// A link that names the record of its row, and is neither the row's title nor known to open a form.
pub struct RowLink {
    pub row: NodeId,
    url: Url,
    /// Where the link of the same name leads in another row.
    twin: Option<Url>,
    is_in_the_only_row: bool,
}

impl RowLink {
    pub fn of(page: &Observation, link: NodeId) -> Option<Self> {
        let url_of = |id: NodeId| Url::parse(page.node(id).href.as_deref()?).ok();
        let url = url_of(link).filter(|_| !page.is_about_any(link, &["edit"]))?;
        let row = row_of(page, link).filter(|it| !page.is_a_header(*it))?;
        let (title, text) = (page.title_of(row), page.text(link, 60));
        if !text.is_empty() && (title.starts_with(&text) || marks_in(&text).next().is_some()) {
            return None;
        }
        let is_alike = |id: &NodeId| *id != row && page.node(*id).tag == page.node(row).tag;
        let others: Vec<_> = page.children(page.node(row).parent?).filter(is_alike).take(MOST_ROWS_COMPARED).collect();
        let links = || others.iter().flat_map(|row| page.subtree(*row)).filter(|id| page.node(*id).href.is_some());
        let twin = links().filter(|id| page.label(*id) == page.label(link)).filter_map(url_of).find(|it| *it != url);
        let has_an_id = segments(&url).any(is_id) || url.query_pairs().any(|(_, value)| is_id(&value));
        let is_in_the_only_row = links().next().is_none();
        (has_an_id || twin.is_some()).then_some(Self { row, url, twin, is_in_the_only_row })
    }

    /// Whether nothing says that it only opens a page, as with `/rooms/7/retire` and unlike `/rooms/7`.
    pub fn has_an_unknown_verb(&self, page: &Observation, link: NodeId) -> bool {
        let opens = |text: &str| {
            let concepts = page.lexicon.concepts(text);
            OPENING.iter().any(|it| concepts.contains(*it))
                || words_of(text).first().is_some_and(|it| OPENING_WORDS.contains(&it.as_str()))
        };
        let (label, verbs) = (page.label(link), self.verbs(page.url()));
        let is_a_count = label.contains(|c: char| c.is_ascii_digit());
        (self.twin.is_some() || self.is_in_the_only_row)
            && !is_a_count
            && !verbs.is_empty()
            && !opens(&label)
            && !verbs.iter().any(|it| opens(it))
    }

    /// The parts of its address that name neither the record, nor its collection, nor the list's own page.
    fn verbs(&self, list: &str) -> Vec<String> {
        let (own, twin) = (parts_of(&self.url), self.twin.as_ref().map(parts_of));
        let of_the_list = Url::parse(list).map(|it| parts_of(&it)).unwrap_or_default();
        let names_the_record = |part: &String| is_id(part) || twin.as_ref().is_some_and(|twin| !twin.contains(part));
        let collection = own.iter().rposition(names_the_record).filter(|at| *at > 0 && own[at - 1].ends_with('s'));
        let rest = own.iter().skip(collection.unwrap_or(usize::from(segments(&self.url).count() > 1)));
        let is_a_word = |part: &&String| part.starts_with(char::is_alphabetic);
        rest.filter(is_a_word).filter(|it| !names_the_record(it) && !of_the_list.contains(it)).cloned().collect()
    }
}

fn parts_of(url: &Url) -> Vec<String> {
    segments(url).map(Into::into).chain(url.query_pairs().map(|(_, value)| value.into())).collect()
}
