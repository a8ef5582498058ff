//! The forms that the run has met: which values worked, which were refused, and where it is stuck.

mod blanks;
mod filling;
#[cfg(test)]
mod tests;

pub use blanks::Extent;
pub use filling::{Filling, Progress};

use crate::model::form::{Complaints, Entry, Field, Outcome, Values, gist};
use crate::model::mark::without_marks;
use crate::model::page::{Departure, Form, NodeId, Observation, without_digits};
use crate::model::probe::Trail;
use indexmap::IndexMap;
use jiff::civil::Date;
use std::collections::{HashMap, HashSet};

#[derive(Clone, Default, PartialEq)]
pub enum FormStatus {
    #[default]
    Unsent,
    Accepted,
    Stuck(Obstacle),
}

/// Why a form could not be sent.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    /// The label of the field that is in the way.
    pub field: Option<String>,
    pub message: String,
    /// The field offers nothing to choose, so another record must be made first.
    pub lacks_a_parent: bool,
    /// The charter gave the value that was refused.
    pub was_given: bool,
}

impl Obstacle {
    pub(super) fn of_no_field(message: String) -> Self {
        Self { field: None, message, lacks_a_parent: false, was_given: false }
    }
}

impl std::fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.field {
            Some(label) => write!(formatter, "the field \"{label}\" is in the way: {}", self.message),
            None => formatter.write_str(&self.message),
        }
    }
}

#[derive(Default)]
pub struct KnownForm {
    /// What to call it in a sentence.
    pub name: String,
    pub status: FormStatus,
    /// These three are by the key of the field.
    worked: HashMap<String, Entry>,
    refused: HashMap<String, Vec<Entry>>,
    /// With the reason why no value went in.
    unfillable: HashMap<String, String>,
}

pub struct Forms {
    /// The charter's `values`, by label or name.
    given: IndexMap<String, String>,
    matched: HashSet<String>,
    today: Date,
    known: IndexMap<String, KnownForm>,
}

impl Default for Forms {
    fn default() -> Self {
        Self::new(IndexMap::new())
    }
}

impl Forms {
    pub fn new(given: IndexMap<String, String>) -> Self {
        Self { given, matched: HashSet::new(), today: jiff::ZonedDateTime::now().date(), known: IndexMap::new() }
    }

    pub fn all(&self) -> impl Iterator<Item = &KnownForm> {
        self.known.values()
    }

    /// The keys of `values` that named no field.
    pub fn unmatched(&self) -> impl Iterator<Item = &String> {
        self.given.keys().filter(|name| !self.matched.contains(*name))
    }

    pub fn values<'a>(&self, language: &'a str, lexicon: &'a crate::model::lexicon::Lexicon) -> Values<'a> {
        Values::new(language, lexicon, self.today)
    }

    /// The charter's value for a field, with its key.
    pub fn given_for(&self, field: &Field) -> Option<(&String, &String)> {
        let names = [Some(field.label.as_str()), field.attribute("name"), field.attribute("id")];
        let names: Vec<_> = names.into_iter().flatten().map(gist).collect();
        self.given.iter().find(|(name, _)| names.contains(&gist(name)))
    }

    /// For a form that a lens wants to send.
    pub fn note_seen(&mut self, page: &Observation, form: &Form) -> &mut KnownForm {
        let matched: Vec<_> =
            page.fields_of(form).iter().filter_map(|it| Some(self.given_for(it)?.0.clone())).collect();
        self.matched.extend(matched);
        self.known
            .entry(key_of(page, form))
            .or_insert_with(|| KnownForm { name: name_of(page, form), ..KnownForm::default() })
    }

    /// For a field that took no value when a probe tried to enter one. Says whether that is news.
    pub fn note_unfillable(&mut self, trail: &Trail, field: NodeId, reason: String) -> bool {
        let page = trail.last();
        let key = page.form_of(field).and_then(|form| page.fields_of(form).into_iter().find(|it| it.id == field));
        let first =
            first_form_of(trail).filter(|_| !trail.is_long).or_else(|| Some((trail.turns.len(), page.form_of(field)?)));
        let (Some(field), Some((at, form))) = (key, first) else { return false };
        self.note_seen(&trail.pages[at], form).unfillable.insert(field.key, reason).is_none()
    }

    /// Takes in a trail that may have sent a form in good faith, and returns how that went. `cut_short` is why its
    /// probe stopped early, which may be for the bounds and not for the app.
    pub fn learn(&mut self, trail: &Trail, cut_short: Option<&str>) -> Option<FormStatus> {
        let (start, form) = first_form_of(trail)?;
        let page = &trail.pages[start];
        if trail.intent != "use" || page.is_a_search(form) {
            return None;
        }
        let mut filling = Filling::new(self, trail, start, form, Extent::All);
        let outcome = filling.follow().map(|(_, outcome)| outcome);
        let status = match (outcome, cut_short) {
            (Some(Outcome::Accepted), _) => FormStatus::Accepted,
            (Some(Outcome::Failed(message)), _) => FormStatus::Stuck(Obstacle::of_no_field(message)),
            (_, Some(reason)) => {
                let own = Some(filling.obstacle()).filter(|it| reason.ends_with(&it.to_string()));
                FormStatus::Stuck(own.unwrap_or_else(|| Obstacle::of_no_field(reason.into())))
            }
            (_, None) => return None,
        };
        let (entered, refused) = filling.into_lessons();
        if status == FormStatus::Accepted {
            // The new record may be what an empty list was waiting for.
            self.known.values_mut().filter(|it| it.status != FormStatus::Accepted).for_each(|it| it.unfillable.clear());
        }
        let known = self.note_seen(page, form);
        known.worked.retain(|key, entry| refused.get(key).is_none_or(|all| !all.contains(entry)));
        refused.into_iter().for_each(|(key, entries)| known.refused.entry(key).or_default().extend(entries));
        if status == FormStatus::Accepted {
            // The values of a long probe are picked to be odd.
            known
                .worked
                .extend(entered.into_iter().filter(|(key, _)| !trail.is_long || known.refused.contains_key(key)));
        }
        if known.status != FormStatus::Accepted {
            known.status = status.clone();
        }
        Some(status)
    }
}

/// The first form that a trail entered something into or sent, with the position of its page.
fn first_form_of(trail: &Trail) -> Option<(usize, &Form)> {
    trail.turns.iter().zip(&trail.pages).enumerate().find_map(|(at, (turn, page))| {
        let target = turn.target?;
        page.forms()
            .iter()
            .find(|form| form.submit == Some(target) || form.fields.contains(&target))
            .map(|form| (at, form))
    })
}

/// Whether a trail ends on the form that it sent, with an error at a field.
pub fn ends_refused(trail: &Trail) -> bool {
    first_form_of(trail).is_some_and(|(at, form)| {
        let (start, last) = (&trail.pages[at], trail.last());
        let shown = last.same_form(start, form).map(|form| Complaints::on(last, Some(form), Some(start)).certain());
        shown.into_iter().flatten().any(|it| it.field.is_some())
    })
}

/// One script may serve every form, by a word or two in the query. A longer query is a list's filter.
fn place_of(page: &Observation) -> String {
    let query = Departure::between("http://elsewhere.invalid/", page.url()).query_family;
    if query.matches('=').count() <= 2 { page.route.clone() + &query } else { page.route.clone() }
}

/// A form of the layout is the same on every page.
pub(super) fn key_of(page: &Observation, form: &Form) -> String {
    let is_content = matches!(page.region(form.container), "main" | "" | "dialog") && form.submit.is_some();
    let first = page.fields_of(form).into_iter().next().map(|it| it.key).unwrap_or_default();
    let button = form.submit.map(|id| without_digits(&page.label(id))).unwrap_or_default();
    without_marks(&format!("{} {first} {button}", if is_content { place_of(page) } else { String::new() })).into()
}

fn name_of(page: &Observation, form: &Form) -> String {
    let typed = form.fields.iter().find(|id| page.node(**id).takes_text());
    let first = typed.or(form.fields.first()).map(|id| page.label(*id)).unwrap_or_default();
    let button = form.submit.map(|id| format!(" … \"{}\"", page.label(id))).unwrap_or_default();
    format!("\"{first}\"{button} at {}", place_of(page))
}
