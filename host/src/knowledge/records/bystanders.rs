//! Notices a delete that removes another record than its own. Each further try would cost the app one more.

use super::{Effect, Records};
use crate::model::mark::marks_in;
use crate::model::page::{NodeId, Observation, States, route_of};
use crate::model::record::{Record, View};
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
    let Some(row) = before.rows_of(&record.marks).first().copied() else { return false };
    let stored = |page: &Observation, rows: Vec<NodeId>| {
        let rows = rows.into_iter().map(|id| (page.title_of(id), page.text(id, 2000)));
        Vec::from_iter(rows.filter(|(_, text)| marks_in(text).next().is_none()))
    };
    let is_alike = |id: &NodeId| after.node(*id).tag == before.node(row).tag && after.node(*id).is(States::VISIBLE);
    let (was, is) = (stored(before, before.siblings_of(row)), stored(after, after.ids().filter(is_alike).collect()));
    // A row whose text has only changed, as a time does, still has its title.
    let with_title = |rows: &[(String, String)], title: &str| rows.iter().filter(|it| it.0 == title).count();
    let missing = was.iter().filter(|it| !is.contains(it) && with_title(&is, &it.0) < with_title(&was, &it.0));
    let stays = !after.rows_of(&record.marks).is_empty();
    after.snapshot.settled && missing.count() == 1 && (stays || was.len() > 2)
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
