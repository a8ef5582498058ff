//! Deletes a record of ours as a user would: finds its control, and answers the question that follows.

use super::controls::looks_dangerous;
use super::walk::is_usable;
use super::{DELETES_OTHERS, Effect, Walk};
use crate::knowledge::forms::Progress;
use crate::model::action::Verb;
use crate::model::page::{NodeId, Observation, States};
use crate::model::probe::Move;
use crate::model::record::View;

const MOST_ACTIONS: usize = 24;
/// More buttons than this are no question.
const MOST_ANSWERS: usize = 4;

impl Walk<'_> {
    /// It is done when a control that deletes has been pressed and confirmed, whether or not the record is gone.
    pub fn remove(&self) -> Progress {
        let turns = self.trail.turns.len();
        let is_known = |at: &usize| {
            let (page, turn) = (&self.trail.pages[*at], &self.trail.turns[*at]);
            let deletes = |id| page.is_about_any(id, &["delete"]) || self.effect_of(page, id) == Some(Effect::Deletes);
            turn.action.verb == Verb::Click && turn.target.is_some_and(deletes)
        };
        let known = (self.start..turns).find(is_known);
        let latest = (self.start..turns).next_back().filter(|at| self.trail.turns[*at].action.verb == Verb::Click);
        if let Some(pressed) = known.or(latest).filter(|_| self.actions() < MOST_ACTIONS) {
            let mut since = self.trail.pages[pressed + 1..].iter().flat_map(|it| &it.snapshot.requests);
            if let Some(stopped) = since.find(|it| {
                it.is_write()
                    && it.is_missed_by_its_page()
                    && self.page().snapshot.requests.iter().all(|it| !it.is_write() || !it.succeeded())
            }) {
                return Progress::stuck(format!("the bounds stopped {} {}", stopped.method, stopped.url));
            }
            let latest_write = (pressed..turns).flat_map(|at| self.trail.writes_of(at)).next_back();
            let has_written = latest_write
                .is_some_and(|it| it.kind != "document" || it.status != Some(200) || !self.asks_once_more());
            let answer = (!has_written).then(|| self.answer(pressed, known.is_some())).flatten();
            match (answer, known) {
                (Some(answer), _) => return Progress::Act(answer.into()),
                (None, Some(_)) if !has_written && (latest_write.is_some() || self.close().is_some()) => {
                    return Progress::stuck("its question could not be answered");
                }
                (None, Some(_)) => return self.done(),
                (None, None) => {}
            }
        }
        if self.records.deletes_others(self.record) {
            return Progress::stuck(DELETES_OTHERS);
        }
        let next = (self.actions() < MOST_ACTIONS).then(|| self.towards(Effect::Deletes)).flatten();
        let was_seen = self.trail.pages[self.start..].iter().any(|it| !it.views_of(&self.record.marks).is_empty());
        Progress::of(next, if was_seen { "no control that deletes it was found" } else { "no page shows it" })
    }

    /// An app may answer a delete with a page that names the record, and has one button to go through with it.
    fn asks_once_more(&self) -> bool {
        let page = self.page();
        let deletes = |id: &NodeId| page.is_content(*id) && page.is_about_any(*id, &["delete"]);
        let is_named = page.marks_shown().iter().any(|(id, mark)| {
            self.record.marks.contains(mark) && page.lineage(*id).any(|it| page.node(it).tag == "form")
        });
        is_named
            && matches!(Vec::from_iter(page.controls(page.ids()).filter(deletes))[..], [only] if posts_a_form(page, only) && page.item_of(only).is_none())
    }

    /// The next action that says yes to what the control at `pressed` has asked.
    fn answer(&self, pressed: usize, is_known: bool) -> Option<Move> {
        let (page, asked_on) = (self.page(), &self.trail.pages[pressed]);
        let parts = self.question(asked_on)?;
        let (fields, mut buttons): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|id| page.node(*id).is(States::FIELD));
        buttons.retain(|id| !page.is_about_any(*id, &["cancel", "back", "undo", "negation", "search", "sign-out"]));
        let says_yes = |id: NodeId| {
            page.is_about_any(id, &["delete", "confirm"]) && page.node(id).href.as_deref() != Some(page.url())
        };
        let has_a_text = fields.iter().any(|id| page.node(*id).takes_text());
        let is_a_question = buttons.len() <= MOST_ANSWERS
            && (is_known || (!has_a_text && buttons.iter().any(|id| page.node(*id).href.is_none())));
        buttons.retain(|id| {
            (is_known && says_yes(*id))
                || (is_a_question
                    && page.node(*id).href.is_none()
                    && (page.region(*id) == "dialog" || posts_a_form(page, *id)))
        });
        let button = buttons.into_iter().max_by_key(|id| {
            (says_yes(*id), page.node(*id).href.is_none(), looks_dangerous(page, *id), posts_a_form(page, *id))
        })?;
        let is_its_own =
            |id: &&NodeId| page.form_of(**id).is_none_or(|form| !page.is_a_search(form)) && is_usable(page, **id);
        let entry = fields.iter().filter(is_its_own).find_map(|id| match page.node(*id) {
            node if node.takes_text() && !node.has_value() && node.input_type() != "password" => {
                self.untried(Verb::Fill, Some(*id), &self.name_asked_for(*id))
            }
            node if node.role == "checkbox"
                && !node.is(States::CHECKED)
                && (node.is(States::REQUIRED) || page.node(button).is(States::DISABLED)) =>
            {
                self.untried(Verb::Check, Some(*id), "")
            }
            _ => None,
        });
        entry.or_else(|| self.untried(Verb::Click, Some(button), "").filter(|_| is_usable(page, button)))
    }

    /// The controls of the dialog, the popover or the page that has come up since another reading.
    fn question(&self, earlier: &Observation) -> Option<Vec<NodeId>> {
        let page = self.page();
        let on_top = || page.controls(page.ids()).filter(|id| !page.node(*id).is(States::COVERED));
        if page.url() != earlier.url() || page.snapshot.document != earlier.snapshot.document {
            let is_about_it = self.records.on(page).any(|it| it.number == self.record.number)
                || self.record.ids.iter().any(|it| it.is_in(page.url()));
            let is_a_list = self.record.view(View::List) == Some(page.url())
                || page.form_holding(&self.record.marks).is_some_and(|form| form.fields.len() > 2);
            let is_loose =
                |id: &NodeId| page.is_content(*id) && page.lineage(*id).all(|it| page.node(it).role != "row");
            return (is_about_it && !is_a_list).then(|| on_top().filter(is_loose).collect());
        }
        let is_new = |id: &NodeId| {
            let was = earlier.with_handle(page.node(*id).handle).map(|it| earlier.node(it));
            was.is_none_or(|it| !it.is_reachable() || it.name != page.node(*id).name)
        };
        // A list that is drawn again has new controls too.
        let is_anothers = |id: &NodeId| {
            let row = page.item_of(*id).filter(|it| {
                page.lines(Some(*it)).len() > 1
                    || page.node(*it).role == "row"
                    || page.text(*it, 99) != page.text(*id, 99)
            });
            page.region(*id) != "dialog" && row.is_some_and(|it| !self.record.has_mark_in(&page.text(it, 2000)))
        };
        let has_lost_a_row = page.rows_of(&self.record.marks).len() < earlier.rows_of(&self.record.marks).len()
            && self.close().is_none();
        (!has_lost_a_row).then(|| on_top().filter(is_new).filter(|id| !is_anothers(id)).collect())
    }

    /// What a question wants typed: the name that it shows last before the field.
    fn name_asked_for(&self, field: NodeId) -> String {
        let page = self.page();
        let shown = page.marks_shown().iter().filter(|(id, mark)| self.record.marks.contains(mark) && *id < field);
        let name = shown.max_by_key(|(id, _)| *id).and_then(|(id, mark)| {
            let text = page.text(*id, 2000);
            let word = text
                .split(' ')
                .find(|it| it.to_lowercase().contains(mark))?
                .trim_matches(|c: char| !c.is_alphanumeric());
            Some(if page.node(*id).is(States::INLINE) && page.node(*id).tag != "label" {
                text.clone()
            } else {
                word.into()
            })
        });
        name.or(page.node(field).attribute("placeholder").map(Into::into)).unwrap_or_else(|| self.record.label.clone())
    }
}

fn posts_a_form(page: &Observation, id: NodeId) -> bool {
    let is_posted = |it| page.node(it).attribute("method").is_some_and(|method| method.eq_ignore_ascii_case("post"));
    page.node(id).role == "button" && page.node(id).input_type() != "button" && page.lineage(id).any(is_posted)
}
