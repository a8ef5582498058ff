//! Which control of a record to press next. What one has been seen to do comes first, then what it says.

use super::walk::is_usable;
use super::{Effect, Walk};
use crate::model::action::Verb;
use crate::model::mark::marks_in;
use crate::model::page::{NodeId, Observation, States};
use crate::model::probe::Move;
use crate::model::record::RecordId;
use crate::model::record::Storage;
use crate::model::record::View;

/// What a control may say and still be tried for another purpose.
const NEUTRAL: &[&str] = &["entry", "title", "more", "settings"];
const MOST_MENUS: usize = 3;
const MOST_UNKNOWN: usize = 4;
const FEWEST_KNOWN_WORDS: usize = 5;

/// From the most to the least promising.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Promise {
    Known,
    Says,
    MenuThatHasIt,
    SaysMore,
    LeadsToTheRecord,
    Menu,
    /// On its page, that may be about a part of the record, as "Remove link" is.
    SaysMoreOnItsPage,
    LeadsFurther,
    /// Another page that goes by its name.
    LeadsOn,
    Unknown,
}

impl Walk<'_> {
    /// The next action on the way to a control with this effect.
    pub(super) fn towards(&self, effect: Effect) -> Option<Move> {
        let (page, record) = (self.page(), self.record);
        let by_address = |view| self.go(record.view(view)?, 1);
        let has_a_row = self.trail.pages[self.start..].iter().any(|it| !it.rows_of(&record.marks).is_empty());
        let to_the_list = || {
            let is_covered = self.close().is_some();
            let is_worth_it = page.rows_of(&record.marks).is_empty() || is_covered;
            self.towards_its_row().filter(|_| is_worth_it && (effect != Effect::Opens || !has_a_row || is_covered))
        };
        self.press(effect, Promise::Says)
            .or_else(|| by_address(View::Form).filter(|_| effect == Effect::Edits && record.storage == Storage::Server))
            .or_else(|| self.press(effect, Promise::LeadsOn))
            .or_else(|| by_address(View::Page))
            .or_else(|| by_address(View::Form).filter(|_| effect != Effect::Opens))
            .or_else(|| (!has_a_row).then(to_the_list).flatten())
            .or_else(|| self.in_place().filter(|_| effect == Effect::Edits))
            .or_else(|| self.press(effect, Promise::Unknown).filter(|_| effect != Effect::Opens))
            .or_else(|| self.select_its_row().filter(|_| effect == Effect::Deletes))
            .or_else(to_the_list)
    }

    fn press(&self, effect: Effect, least: Promise) -> Option<Move> {
        let page = self.page();
        let mut ranked: Vec<_> =
            self.own_controls().into_iter().filter_map(|id| Some((self.promise_of(id, effect)?, id))).collect();
        // Editing comes before deleting in most rows.
        ranked.sort_by_key(|(promise, id)| {
            (*promise, *promise == Promise::Unknown && looks_dangerous(page, *id) != (effect == Effect::Deletes))
        });
        let count = |wanted: Promise| ranked.iter().filter(|it| it.0 == wanted).count();
        let mut allowed = ranked.iter().enumerate().filter(|(at, (promise, _))| {
            let first = ranked.iter().position(|it| it.0 == *promise).unwrap_or(0);
            let most = match promise {
                Promise::Menu => MOST_MENUS,
                Promise::Unknown => MOST_UNKNOWN,
                _ => count(*promise),
            };
            *promise <= least && at - first < most
        });
        allowed.find_map(|(_, (_, id))| self.untried(Verb::Click, Some(*id), ""))
    }

    /// Those of a menu that was just opened, and those of the record's row or else of its page.
    pub(super) fn own_controls(&self) -> Vec<NodeId> {
        let (page, marks) = (self.page(), &self.record.marks);
        let views = page.views_of(marks);
        let whole = views.iter().find_map(|(view, part)| match view {
            View::Page => Some(*part),
            View::Form if page.rows_of(marks).is_empty() => Some(0),
            View::Form => Some(*part),
            _ => None,
        });
        let is_at_its_address = [View::Page, View::Form].iter().any(|it| self.record.view(*it) == Some(page.url()));
        let row = views.iter().find(|it| it.0 == View::List).map(|it| it.1);
        let whole = whole.or((is_at_its_address
            && row.is_none()
            && self.records.on(page).any(|it| it.number == self.record.number))
        .then_some(0));
        let is_anothers = |id: NodeId, part: NodeId| {
            let items = std::iter::successors(page.item_of(id), |item| page.item_of(page.node(*item).parent?));
            items.take_while(|it| *it > part).any(|item| {
                let says_more = page.lines(Some(item)).iter().any(|it| {
                    page.subtree(it.node).chain(page.lineage(it.node)).all(|id| !page.node(id).is(States::CONTROL))
                });
                let has_its_name =
                    marks_in(&page.text(item, 2000)).any(|mark| self.record.label.to_lowercase().contains(&mark));
                (says_more || page.node(item).role == "row") && !has_its_name && !page.is_a_setting(id, item)
            })
        };
        let of_a_part = |part: NodeId| {
            let around = page.lineage(part).take(2).filter(move |id| part > 0 && page.node(*id).is(States::CONTROL));
            page.controls(page.subtree(part))
                .chain(around)
                .filter(move |id| page.is_beside_the_content(*id) && !is_anothers(*id, part))
        };
        let all = self.revealed().into_iter().chain(row.into_iter().chain(whole).flat_map(of_a_part));
        all.filter(|id| {
            is_usable(page, *id) && !page.node(*id).is(States::FIELD) && !self.is_about_something_else(*id, row)
        })
        .collect()
    }

    /// A link to another record, or a button among the fields of the record's form.
    fn is_about_something_else(&self, id: NodeId, row: Option<NodeId>) -> bool {
        let page = self.page();
        let href = page.node(id).href.as_deref();
        if let Some(row) = row.map(|it| page.subtree(it)).filter(|it| it.contains(&id)) {
            let is_in_other_rows = |href: &str| {
                page.groups()
                    .iter()
                    .filter(|it| it.members.contains(&row.start))
                    .flat_map(|it| &it.members)
                    .filter(|it| **it != row.start)
                    .flat_map(|it| page.subtree(*it))
                    .any(|it| page.node(it).href.as_deref() == Some(href))
            };
            let is_an_anchor = |href: &str| {
                href.split_once('#').is_some_and(|(_, it)| page.node(row.start).attribute("id") == Some(it))
            };
            return href.is_some_and(|it| !it.ends_with('#') && (is_an_anchor(it) || is_in_other_rows(it)));
        }
        let names_another = href.and_then(RecordId::last_in).is_some_and(|named| {
            !named.is_in(page.url())
                && self.record.ids.iter().all(|it| it.id != named.id)
                && !self.record.has_mark_in(&page.text(id, 300))
                && !self.revealed().contains(&id)
        });
        let fields = page.form_holding(&self.record.marks).map_or(&[][..], |form| &form.fields);
        let is_among_its_fields = fields.first().is_some_and(|it| *it < id)
            && fields.last().is_some_and(|it| id < *it)
            && page.region(id) == page.region(fields[0]);
        names_another || is_among_its_fields
    }

    /// The controls that the latest click brought up on the same page.
    pub(super) fn revealed(&self) -> Vec<NodeId> {
        let (page, turns) = (self.page(), &self.trail.turns[self.start..]);
        let Some(click) = turns.last().filter(|it| it.action.verb == Verb::Click) else { return Vec::new() };
        let before = &self.trail.pages[self.trail.turns.len() - 1];
        if page.changed("document")
            || page.changed("url")
            || !page.snapshot.requests.iter().all(|it| !it.own || !it.changes_data())
        {
            return Vec::new();
        }
        // A link in a closed menu is a control too, since a hover may show it.
        let was_shown =
            |id: NodeId| before.with_handle(page.node(id).handle).is_some_and(|it| before.node(it).is(States::VISIBLE));
        let is_new = |id: NodeId| page.node(id).is(States::VISIBLE) && !was_shown(id);
        let is_in_a_row = |id: NodeId| {
            page.item_of(id).is_some_and(|it| page.node(it).role == "row" || page.lines(Some(it)).len() > 2)
        };
        let holder = click.target.and_then(|id| page.node(page.counterpart(before, id)?).parent);
        let is_in_its_menu = |id: NodeId| holder.is_some_and(|it| page.subtree(it).contains(&id));
        page.controls(page.ids())
            .filter(|id| is_new(*id) && (!is_in_a_row(*id) || page.region(*id) == "dialog" || is_in_its_menu(*id)))
            .collect()
    }

    fn promise_of(&self, id: NodeId, effect: Effect) -> Option<Promise> {
        let (page, node) = (self.page(), self.page().node(id));
        let concept = match effect {
            Effect::Edits => "edit",
            Effect::Deletes => "delete",
            _ => "",
        };
        let is_a_title = self.record.has_mark_in(&page.text(id, 300)) && !page.is_about_any(id, &["edit", "delete"]);
        let is_elsewhere =
            page.part_about(&self.record.marks).is_none() && page.form_holding(&self.record.marks).is_none();
        let has_it_inside = || {
            let holds_items = |it: &NodeId| {
                page.subtree(*it).any(|it| !page.node(it).is_reachable() && !page.node(it).text.trim().is_empty())
            };
            let near = page
                .subtree(page.lineage(id).take(3).find(holds_items).unwrap_or(id))
                .take(200)
                .map(|it| page.node(it));
            near.filter(|it| !it.is_reachable()).any(|it| page.lexicon.concepts(&it.text).contains(concept))
        };
        let says_nothing = page.topics_of(id).iter().all(|it| NEUTRAL.contains(&it.as_str()));
        let is_a_form_button = page
            .form_of(id)
            .is_some_and(|form| form.submit == Some(id) && form.fields.iter().any(|it| page.node(*it).takes_text()));
        Some(match self.effect_of(page, id) {
            Some(known) if known == effect => Promise::Known,
            _ if page.is_about_any(id, &["all", "add", "password", "sign-out", "language"]) && !is_a_title => {
                return None;
            }
            _ if page.is_about_any(id, &[concept]) && !is_a_title => {
                let kind = self.record.kind.split(' ').next().unwrap_or_default().trim_end_matches('s').to_lowercase();
                let names_its_kind = kind.len() > 2
                    && node.name.to_lowercase().split(' ').next_back().is_some_and(|it| it.starts_with(&kind));
                match node.name.trim().contains(' ') && !names_its_kind {
                    true if is_elsewhere || self.revealed().contains(&id) => Promise::SaysMore,
                    true => Promise::SaysMoreOnItsPage,
                    false => Promise::Says,
                }
            }
            _ if is_a_title || self.effect_of(page, id) == Some(Effect::Opens) => {
                let leads_on = is_a_title
                    && effect != Effect::Opens
                    && node.href.as_deref().is_some_and(|it| it != page.url() && self.record.has_mark_in(it));
                if is_elsewhere { Promise::LeadsToTheRecord } else { leads_on.then_some(Promise::LeadsOn)? }
            }
            _ if effect == Effect::Opens => {
                page.lexicon.concepts(&node.name).contains("view").then_some(Promise::Says)?
            }
            Some(Effect::Deletes | Effect::ChangesState | Effect::Nothing) => return None,
            _ if is_a_form_button || page.is_about_any(id, &["delete"]) => return None,
            _ if opens_a_menu(page, id) => {
                if has_it_inside() {
                    Promise::MenuThatHasIt
                } else {
                    Promise::Menu
                }
            }
            _ if node.href.as_deref() == Some(page.url()) => return None,
            Some(Effect::Edits) => Promise::LeadsFurther,
            _ if page.is_about_any(id, &["settings", "edit"]) => Promise::LeadsFurther,
            _ if !says_nothing || node.role == "tab" => return None,
            // Where the page's words are known, one that is not means something else.
            _ if !is_elsewhere && node.name.contains(char::is_alphabetic) && self.knows_the_language() => return None,
            // On a page, a link with no known word is most likely about something else.
            _ if node
                .href
                .as_deref()
                .is_some_and(|href| !is_elsewhere && !self.record.ids.iter().any(|it| it.is_in(href))) =>
            {
                return None;
            }
            _ => Promise::Unknown,
        })
    }

    fn knows_the_language(&self) -> bool {
        let page = self.page();
        let named = page.controls(page.ids()).filter(|id| !page.lexicon.concepts(&page.node(*id).name).is_empty());
        named.count() >= FEWEST_KNOWN_WORDS
    }

    /// A row may turn into a form on a double click.
    fn in_place(&self) -> Option<Move> {
        let (page, row) = (self.page(), *self.page().rows_of(&self.record.marks).first()?);
        let (title, _) = page.marks_shown().iter().find(|(id, _)| page.subtree(row).contains(id))?;
        let is_plain =
            page.lineage(*title).all(|id| page.node(id).href.is_none() && page.node(id).attribute("for").is_none());
        self.untried(Verb::DoubleClick, Some(*title), "").filter(|_| is_plain)
    }

    /// Ticks its row, and then presses what deletes the ticked ones.
    fn select_its_row(&self) -> Option<Move> {
        let (page, row) = (self.page(), *self.page().rows_of(&self.record.marks).first()?);
        let tick = page
            .controls(page.subtree(row))
            .find(|id| page.node(*id).role == "checkbox" && page.node(row).role == "row")?;
        if !page.node(tick).is(States::CHECKED) {
            return self.untried(Verb::Check, Some(tick), "");
        }
        let is_in_a_row = |id: NodeId| page.lineage(id).any(|it| page.node(it).role == "row");
        let deletes = |id: &NodeId| {
            page.is_about_any(*id, &["delete"])
                && !page.is_about_any(*id, &["all"])
                && is_usable(page, *id)
                && !is_in_a_row(*id)
        };
        page.controls(page.ids()).filter(deletes).find_map(|id| self.untried(Verb::Click, Some(id), ""))
    }
}

fn opens_a_menu(page: &Observation, id: NodeId) -> bool {
    let node = page.node(id);
    let is_styled_so = page.lineage(id).take(2).any(|it| {
        let classes = page.node(it).attribute("class").unwrap_or_default().to_lowercase();
        classes.contains("dropdown") || classes.contains("menu")
    });
    let says_so = node.attribute("aria-haspopup").is_some_and(|it| it != "dialog" && it != "false")
        || node.attribute("aria-expanded") == Some("false") && node.attribute("aria-haspopup").is_none();
    let hides_others = node.parent.is_some_and(|parent| {
        let others = || {
            page.subtree(parent).filter(|it| page.node(*it).is(States::CONTROL) && *it != id).map(|it| page.node(it))
        };
        others().next().is_some() && others().all(|it| !it.is_reachable() && !it.is(States::FIELD))
    });
    node.href.is_none()
        && !node.is(States::EXPANDED)
        && node.role != "menuitem"
        && (says_so
            || node.tag == "summary"
            || is_styled_so
            || hides_others
            || matches!(node.name.trim(), "…" | "..." | "⋯" | "⋮"))
}

pub(super) fn looks_dangerous(page: &Observation, id: NodeId) -> bool {
    let classes =
        page.node(id).attribute("class").unwrap_or_default().split_whitespace().filter(|it| !it.contains(':'));
    classes
        .flat_map(|it| it.split(['-', '_']))
        .any(|it| matches!(it, "danger" | "destructive" | "negative" | "red" | "del"))
}
