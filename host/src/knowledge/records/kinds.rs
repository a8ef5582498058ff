//! What the records of a form are called, and where they may be listed.

use super::Records;
use super::sightings::path_of;
use crate::knowledge::forms::key_of;
use crate::model::mark::marks_in;
use crate::model::page::{Form, NodeId, Observation, decoded, route_of};
use crate::model::record::{RecordId, Storage};
use indexmap::IndexSet;

const LONGEST_MENU: usize = 8;
const MOST_LEVELS_UP: usize = 2;

impl Records {
    /// The last word of its address, and its first field where another form has that name already.
    pub(super) fn kind_of(&mut self, page: &Observation, form: &Form) -> String {
        let (key, noun) = (key_of(page, form), noun_of(page));
        let first =
            form.fields.iter().find(|id| page.node(**id).takes_text()).map(|id| page.label(*id)).unwrap_or_default();
        let is_taken = self.names.values().any(|it| *it == noun);
        let name = if is_taken || noun.is_empty() { format!("{noun} ({first})").trim_start().into() } else { noun };
        self.names.entry(key).or_insert(name).clone()
    }

    /// The page just above a form's or its record's, those that led to the form, one further up, and then those of a
    /// short menu.
    pub(super) fn lists_near(
        &self,
        form_page: &Observation,
        next: &Observation,
        is_in_a_dialog: bool,
        storage: Storage,
    ) -> Vec<String> {
        let links = |page: &'_ Observation, is_wanted: &dyn Fn(NodeId) -> bool| -> Vec<String> {
            let ids = page
                .controls(page.ids())
                .filter(|id| is_wanted(*id) && !page.is_about_any(*id, &["sign-out", "delete", "add"]));
            let is_own = |href: &&str| href.split('/').nth(2) == page.url().split('/').nth(2);
            ids.filter_map(|id| page.node(id).href.as_deref()).filter(is_own).map(Into::into).collect()
        };
        let new_id = RecordId::last_in(next.url()).filter(|id| !id.is_in(form_page.url()));
        let is_above = |href: &String| {
            let folder = format!("{}/", href.trim_end_matches('/'));
            marks_in(href).all(|mark| form_page.url().contains(&mark))
                && new_id.as_ref().is_none_or(|id| !id.is_in(href))
                && folder.matches('/').count() > 3
                && [form_page, next].iter().any(|it| it.url().starts_with(&folder) && it.url() != href)
        };
        let mut above: Vec<_> = [form_page, next].iter().flat_map(|it| links(it, &|_| true)).filter(is_above).collect();
        above.sort_by_key(|it| std::cmp::Reverse(it.len()));
        above.dedup();
        let has_a_list = is_in_a_dialog || form_page.url() == next.url();
        let menu = links(next, &|id| matches!(next.region(id), "navigation" | "banner"));
        let is_lost = storage != Storage::Server || (above.is_empty() && !has_a_list);
        let depth = |url: &str| path_of(url).trim_end_matches('/').matches('/').count();
        // A start page may show the latest records too, with none of their controls.
        let is_near = |href: &&String| depth(href) + MOST_LEVELS_UP >= depth(form_page.url()).min(depth(next.url()));
        let nearest = above.first().filter(is_near).cloned();
        let origins = std::iter::successors(self.origins.get(form_page.url()), |it| self.origins.get(*it));
        let offers_forms = |url: &&String| next.lexicon.concepts(&route_of(url)).contains("add");
        let origin = origins.take(MOST_LEVELS_UP).find(|it| !offers_forms(it)).cloned();
        let menu = Some(menu).filter(|it| is_lost && it.len() <= LONGEST_MENU).into_iter().flatten();
        let likeliest = has_a_list.then(|| form_page.url().to_string()).into_iter().chain(nearest).chain(origin);
        IndexSet::<String>::from_iter(likeliest.chain(above.into_iter().take(2)).chain(menu)).into_iter().collect()
    }
}

pub fn noun_of(page: &Observation) -> String {
    let is_a_noun = |word: &&str| {
        let concepts = page.lexicon.concepts(word);
        word.starts_with(char::is_alphabetic) && !concepts.contains("add") && !concepts.contains("edit")
    };
    decoded(&page.route).rsplit(['/', '#']).find(is_a_noun).unwrap_or_default().into()
}
