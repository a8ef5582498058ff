//! Finds a record's row, its page or its form.

use super::sightings::path_of;
use super::{Effect, Walk};
use crate::knowledge::forms::Progress;
use crate::model::action::Verb;
use crate::model::page::States;
use crate::model::probe::Move;
use crate::model::record::{Storage, View};

const MOST_ACTIONS: usize = 18;
const MOST_PAGES: usize = 6;

impl Walk<'_> {
    /// With `afresh`, it starts with a load, so that what shows is what the app has stored.
    pub fn open(&self, view: View, afresh: bool) -> Progress {
        let must_load = afresh && self.actions() == 0;
        if let Some(load) =
            self.load(self.address_for(view)).filter(|_| must_load && self.record.storage != Storage::Memory)
        {
            return Progress::Act(load.into());
        }
        let (page, marks) = (self.page(), &self.record.marks);
        let is_in_front = |row| {
            page.controls(page.subtree(row)).all(|id| !page.node(id).is(States::COVERED)) || self.close().is_none()
        };
        let (is_there, next, lack): (_, &dyn Fn() -> Option<Move>, _) = match view {
            View::List => (
                page.rows_of(marks).first().is_some_and(|row| is_in_front(*row)),
                &|| self.towards_its_row(),
                "no list shows the record",
            ),
            View::Page => {
                (page.part_about(marks).is_some(), &|| self.towards(Effect::Opens), "the record has no page of its own")
            }
            // A form that was just sent may only still show what was typed.
            _ => (
                page.form_holding(marks).is_some() && !must_load,
                &|| self.towards(Effect::Edits),
                "no form to edit the record was found",
            ),
        };
        if is_there { self.done() } else { Progress::of((self.actions() < MOST_ACTIONS).then(next).flatten(), lack) }
    }

    fn address_for(&self, view: View) -> &str {
        let own = match view {
            View::List => None,
            View::Page => self.record.view(View::Page),
            _ => self.record.view(View::Form).or(self.record.view(View::Page)),
        };
        let shows_it = view != View::List && !self.page().views_of(&self.record.marks).is_empty();
        let here = Some(self.page().url()).filter(|_| shows_it && !self.page().changed("document"));
        own.or(self.record.view(View::List)).or(here).or(self.lists().next()).unwrap_or(self.page().url())
    }

    /// The addresses that may list it. Once one has, of it or of its like, there is no other.
    fn lists(&self) -> impl Iterator<Item = &str> {
        let mut alike =
            self.records.all.iter().filter(|it| (&it.kind, &it.made_at) == (&self.record.kind, &self.record.made_at));
        let known = self.record.view(View::List).or_else(|| alike.find_map(|it| it.view(View::List)));
        known.into_iter().chain(self.record.lists_to_try.iter().filter(move |_| known.is_none()).map(String::as_str))
    }

    pub(super) fn towards_its_row(&self) -> Option<Move> {
        let page = self.page();
        let list = self.lists().take(3).find(|it| path_of(it) == path_of(page.url()));
        let within_the_list = || {
            let back_from_a_search = || self.go(list?, 2);
            self.search()
                .or_else(|| self.turn_the_page())
                .or_else(|| back_from_a_search().filter(|_| self.has_searched()))
        };
        let elsewhere = || self.lists().find_map(|url| self.go(url, 1 + usize::from(self.lists().count() == 1)));
        self.close().or_else(|| list.and_then(|_| within_the_list())).or_else(elsewhere)
    }

    fn has_searched(&self) -> bool {
        self.page().search_box().is_some_and(|(field, _)| self.page().node(field).has_value())
    }

    fn search(&self) -> Option<Move> {
        let (page, (field, form)) = (self.page(), self.page().search_box()?);
        // A box that is sent elsewhere searches the whole app.
        let action = page.node(form.container).attribute("action").map_or("", path_of);
        page.url().split(['?', '#']).next().filter(|it| it.ends_with(action))?;
        let is_just_typed = self.actions() > 0 && self.trail.actions().last().is_some_and(|it| it.verb == Verb::Fill);
        if is_just_typed {
            let button = form
                .submit
                .filter(|id| page.is_about_any(*id, &["search", "apply"]) && page.node(form.container).tag != "form");
            return button.map_or_else(
                || self.untried(Verb::Press, Some(field), "Enter"),
                |id| self.untried(Verb::Click, Some(id), ""),
            );
        }
        let mut pages = self.trail.pages.iter().zip(self.trail.actions()).skip(self.start);
        let was_searched =
            pages.any(|(it, action)| action.verb == Verb::Fill && path_of(it.url()) == path_of(page.url()));
        // A search may match whole words only.
        let word = self.record.label.split(' ').find(|it| self.record.has_mark_in(it))?.trim_end_matches(':');
        self.untried(Verb::Fill, Some(field), word).filter(|_| !was_searched)
    }

    fn turn_the_page(&self) -> Option<Move> {
        let clicks = self.trail.actions().skip(self.start).filter(|it| it.verb == Verb::Click).count();
        self.click_again(self.page().next_page().filter(|_| clicks < MOST_PAGES)?, MOST_PAGES)
    }
}

#[cfg(test)]
mod tests {
    use crate::config::lexicon;
    use crate::model::page::{Observation, Snapshot};
    use crate::model::role::Role;

    #[test]
    fn the_link_to_the_next_page_number_is_the_pager_in_any_language() {
        let html =
            "<main><a href='/fahrer?page=1'>Edellinen</a> <a href='/fahrer?sort=name&page=3'>Seuraava</a></main>";
        let page = Snapshot::from_html(&"http://app.test/fahrer?page=2".parse().unwrap(), html);
        let page = Observation::new(page, Role::Main, lexicon::builtin());
        assert_eq!(page.next_page().map(|id| page.node(id).name.as_str()), Some("Seuraava"));
    }
}
