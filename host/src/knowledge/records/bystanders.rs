//! Notices a delete that removes another record than its own. Each further try would cost the app one more.

use super::{Effect, Records};
use crate::model::mark::marks_in;
use crate::model::page::{NodeId, Observation, route_of};
use crate::model::record::{Record, View};
use std::collections::HashSet;
use std::sync::Arc;

pub const DELETES_OTHERS: &str = "deleting one of its kind removed another record, so that is not tried again";
/// A delete may start in the list, and go through the record's page, a menu and a question.
const PAGES_KEPT: usize = 6;
const MOST_PAGES_TO_THE_LIST: usize = 2;

#[derive(Default)]
pub(super) struct Bystanders {
    /// Those since the latest write.
    recent: Vec<Arc<Observation>>,
    watched: Option<Watched>,
}

/// A record that was just deleted, and its list as it was before.
struct Watched {
    record: usize,
    list: Arc<Observation>,
    pages_since: usize,
}

impl Bystanders {
    /// `deleted` is the record that the action between the two pages has deleted.
    pub fn note(
        &mut self,
        records: &mut Records,
        before: &Arc<Observation>,
        after: &Observation,
        deleted: Option<usize>,
    ) {
        self.recent.insert(0, before.clone());
        self.recent.truncate(PAGES_KEPT);
        if let Some(record) = deleted {
            let list = self.recent.iter().find(|it| !it.rows_of(&records.all[record].marks).is_empty());
            self.watched = list.map(|it| Watched { record, list: it.clone(), pages_since: 0 });
        }
        if after.snapshot.requests.iter().any(|it| it.own && it.is_write()) {
            self.recent.clear();
        }
        let Some(watched) = &mut self.watched else { return };
        watched.pages_since += 1;
        let (number, is_over) = (watched.record, watched.pages_since > MOST_PAGES_TO_THE_LIST);
        if after.url() == watched.list.url() && has_lost_another(&watched.list, after, &records.all[number]) {
            records.change(number, |it| it.why = DELETES_OTHERS.into());
        }
        self.watched.take_if(|_| is_over);
    }
}

/// More than one missing row is another page of the list, or another filter.
fn has_lost_another(before: &Observation, after: &Observation, record: &Record) -> bool {
    let siblings = before.rows_of(&record.marks).first().map(|row| before.siblings_of(*row)).unwrap_or_default();
    let stored: Vec<_> = siblings.into_iter().filter(|id| marks_in(&before.text(*id, 2000)).next().is_none()).collect();
    let times_shown =
        |page: &Observation, title: &str| page.lines(None).iter().filter(|it| it.text.starts_with(title)).count();
    let titles: HashSet<_> = stored.iter().map(|id| before.title_of(*id)).filter(|it| !it.is_empty()).collect();
    let missing = titles.iter().filter(|title| times_shown(after, title) < times_shown(before, title));
    let stays = !after.rows_of(&record.marks).is_empty();
    after.snapshot.settled && missing.count() == 1 && (stays || stored.len() > 2)
}

impl Records {
    pub fn deletes_others(&self, record: &Record) -> bool {
        self.all.iter().any(|it| it.kind == record.kind && it.why == DELETES_OTHERS)
            || record.view(View::Api).is_some_and(|it| self.deletes_others_at(it))
    }

    /// For an address in the API.
    pub fn deletes_others_at(&self, address: &str) -> bool {
        let harmful = self.all.iter().filter(|it| it.why == DELETES_OTHERS);
        harmful.filter_map(|it| it.view(View::Api)).any(|it| route_of(it) == route_of(address))
    }

    /// Whether a control deletes a record of a kind whose delete has removed another.
    pub fn is_a_harmful_delete(&self, page: &Observation, control: NodeId) -> bool {
        let deletes = |record: &&Record| {
            let effect = self.kinds[&record.kind].controls.get(&page.describe(control).kind());
            page.is_about_any(control, &["delete"]) || effect == Some(&Effect::Deletes)
        };
        self.all.iter().any(|it| it.why == DELETES_OTHERS)
            && self.owner_of(page, control).filter(deletes).is_some_and(|it| self.deletes_others(it))
    }
}
