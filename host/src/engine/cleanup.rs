//! Leaves the app as it was: removes the records that the run made, and puts back what it changed in stored ones.

use super::plan::Plan;
use super::walking::{Arrival, walk};
use crate::findings::store::journal;
use crate::findings::store::log::RecordRow;
use crate::knowledge::records::{DELETES_OTHERS, Records, SharedRecords};
use crate::model::action::Action;
use crate::model::call::Call;
use crate::model::http::Request;
use crate::model::probe::Trail;
use crate::model::record::{Event, Left, Record, Storage, View};
use crate::model::role::Role;
use crate::transport::Transport;
use crate::transport::driver::Wait;
use crate::transport::pool::{RoleSessions, SessionPool};
use anyhow::{Result, bail};
use std::path::Path;
use std::time::Duration;

const TIME_EACH: Duration = Duration::from_millis(1500);
const MOST_COPIES: usize = 4;
/// After this many of one kind in a row had no way to be removed, the rest are not tried.
const MOST_OBSTACLES: usize = 2;
const STILL_THERE: &str = "it is still there after it was deleted";

/// What became of one record.
enum Fate {
    Settled(Left),
    /// With the reason.
    Kept(String),
}

pub struct Cleanup<'c, 'a> {
    pool: &'c mut SessionPool<'a>,
    sessions: &'c mut RoleSessions,
    records: SharedRecords,
    /// A later clean-up will follow.
    is_early: bool,
}

/// `explore clean`: goes on from what a session has written down.
pub async fn clean(plan: &Plan, transport: Transport, session: &Path) -> Result<Vec<RecordRow>> {
    let records = transport.guard.records();
    journal::attach(&mut records.write(), session)?;
    if records.read().all().iter().any(is_pending) {
        let mut pool = SessionPool::new(&plan.charter, transport, plan.plugin_set(0).knowledge);
        let mut sessions = pool.open_signed_in(Role::Main).await?.into();
        if let Some(problem) = pool.why_never_signed_in() {
            bail!(problem);
        }
        Cleanup::new(&mut pool, &mut sessions).run(0).await?;
    }
    Ok(rows(&records.read(), ""))
}

/// `untried` is the reason for those that have no other.
pub fn rows(records: &Records, untried: &str) -> Vec<RecordRow> {
    let row = |record: &Record| {
        let mut row = RecordRow::from(record);
        // What only the run's browser held has gone with it.
        row.left = if record.storage == Storage::Server { row.left } else { Left::Removed };
        row.why = if row.left == Left::Kept && row.why.is_empty() { untried.into() } else { row.why };
        row
    };
    records.all().iter().filter(|it| !it.did.is_empty()).map(row).collect()
}

pub fn time_needed(records: &Records) -> Duration {
    TIME_EACH * records.all().iter().filter(|it| is_pending(it) && it.why.is_empty()).count() as u32
}

fn is_pending(record: &Record) -> bool {
    record.storage == Storage::Server && record.left == Left::Kept && !record.did.is_empty()
}

impl<'c, 'a> Cleanup<'c, 'a> {
    pub fn new(pool: &'c mut SessionPool<'a>, sessions: &'c mut RoleSessions) -> Self {
        Self { records: pool.transport.guard.records(), pool, sessions, is_early: false }
    }

    /// For records that have only just been made, and that a server may still be storing.
    pub fn early(self) -> Self {
        Self { is_early: true, ..self }
    }

    /// For the records from a number on. A stored record may refer to one of ours by now, so those come first. Ours
    /// go from the newest, and one that the app held on to gets a second try once others are gone.
    pub async fn run(&mut self, first: usize) -> Result<()> {
        let mut pending: Vec<_> =
            self.records.read().all()[first..].iter().rev().filter(|it| is_pending(it)).cloned().collect();
        pending.sort_by_key(|it| it.ours);
        let mut held_on_to = Vec::new();
        for record in &pending {
            match self.settle(record.number).await? {
                Fate::Settled(_) => held_on_to.iter_mut().for_each(|(_, may_be_free)| *may_be_free = true),
                Fate::Kept(_) => held_on_to.push((record, false)),
            }
        }
        for (record, _) in held_on_to.into_iter().filter(|(record, may_be_free)| *may_be_free && record.ours) {
            let record = self.record(record.number);
            if record.why == STILL_THERE || record.parent.is_some_and(|it| self.record(it).left == Left::Removed) {
                self.settle(record.number).await?;
            }
        }
        Ok(())
    }

    fn record(&self, number: usize) -> Record {
        self.records.read().all()[number].clone()
    }

    async fn settle(&mut self, number: usize) -> Result<Fate> {
        let record = self.record(number);
        let obstacles = self.records.read().kinds[&record.kind].obstacles.clone();
        let is_orphaned = record.parent.is_some_and(|it| self.record(it).left == Left::Removed);
        let fate = match () {
            () if record.left != Left::Kept => Fate::Settled(record.left),
            () if record.ours && !is_orphaned && self.records.read().deletes_others(&record) => {
                Fate::Kept(DELETES_OTHERS.into())
            }
            () if record.ours
                && !is_orphaned
                && obstacles.len() >= MOST_OBSTACLES
                && record.view(View::Api).is_none() =>
            {
                Fate::Kept(obstacles[0].clone())
            }
            () if let Some(problem) = self.sign_in_as(record.by).await? => Fate::Kept(problem),
            () if record.ours => match self.remove(&record, is_orphaned).await? {
                Fate::Kept(_) if self.remove_as_another_role(&record).await? => {
                    self.remove(&record, is_orphaned).await?
                }
                fate => fate,
            },
            () => self.restore(&record).await?,
        };
        let records = &mut *self.records.write();
        match &fate {
            Fate::Settled(_) if is_orphaned => {}
            Fate::Settled(_) => records.kinds[&record.kind].obstacles.clear(),
            Fate::Kept(why) => records.kinds[&record.kind]
                .obstacles
                .extend((why != STILL_THERE && record.did.contains(&Event::Viewed)).then(|| why.clone())),
        }
        records.change(number, |it| match &fate {
            // This reason is also what keeps the rest of its kind from being deleted.
            Fate::Settled(left) if it.why == DELETES_OTHERS => it.left = *left,
            Fate::Kept(_) if it.why == DELETES_OTHERS => {}
            Fate::Settled(left) => (it.left, it.why) = (*left, String::new()),
            Fate::Kept(why) => (it.left, it.why) = (Left::Kept, why.clone()),
        });
        Ok(fate)
    }

    /// Returns the problem, if there is one.
    async fn sign_in_as(&mut self, role: Role) -> Result<Option<String>> {
        if self.sessions.active.role == role && !self.sessions.active.is_spare {
            return Ok(None);
        }
        Ok(self.pool.activate(self.sessions, role).await?.err().map(|it| it.to_string()))
    }

    /// For a record that its maker may not delete. Says whether a role has, and the maker is back to see that.
    async fn remove_as_another_role(&mut self, record: &Record) -> Result<bool> {
        let may_delete = self.record(record.number).did.contains(&Event::Deleted) || record.marks.is_empty();
        let others =
            Vec::from_iter(self.pool.charter.role_names.keys().copied().filter(|it| *it != record.by && !may_delete));
        for role in others {
            if self.sign_in_as(role).await?.is_none()
                && self.find(record.number).await?
                && let Arrival::Arrived = walk(&mut self.sessions.active, record.number, |it| it.remove()).await?
            {
                return Ok(self.sign_in_as(record.by).await?.is_none());
            }
        }
        Ok(false)
    }

    async fn remove(&mut self, record: &Record, is_orphaned: bool) -> Result<Fate> {
        let is_of_the_pages = !record.marks.is_empty() && record.recipe.iter().all(|it| it.request.is_none());
        let on_the_pages = match is_of_the_pages {
            true => self.remove_on_the_pages(record.number, is_orphaned).await?,
            false => Fate::Kept("the answer that made it gave no id".into()),
        };
        let address = record.view(View::Api).filter(|_| !self.records.read().deletes_others(record));
        let Some(address) = address else { return Ok(on_the_pages) };
        let Fate::Kept(why) = &on_the_pages else {
            // A page may only have hidden its row, or have deleted a copy. What stays after that is in the app's bin.
            if self.records.read().is_known_to_answer(address)
                && self.send("GET", address, record).await?.is_ok_and(|it| self.is_ours(&it))
            {
                self.remove_by_the_api(record, address).await?;
            }
            return Ok(on_the_pages);
        };
        Ok(match self.remove_by_the_api(record, address).await? {
            Fate::Settled(_) if is_of_the_pages && self.find(record.number).await? => Fate::Kept(why.clone()),
            Fate::Kept(_) if is_of_the_pages => on_the_pages,
            fate => fate,
        })
    }

    async fn remove_on_the_pages(&mut self, number: usize, is_orphaned: bool) -> Result<Fate> {
        for tries in 0.. {
            let is_there = self.find(number).await?;
            let record = self.record(number);
            if !is_there {
                let was_seen_to_go =
                    record.did.contains(&Event::Deleted) || is_orphaned || self.has_lost_its_address(&record).await?;
                if record.is_in_doubt && !was_seen_to_go && self.trouble().is_none() {
                    self.records.write().change(number, |it| it.did.clear());
                    return Ok(Fate::Settled(Left::Removed));
                }
                return Ok(match self.trouble() {
                    None if was_seen_to_go => Fate::Settled(Left::Removed),
                    trouble => Fate::Kept(trouble.unwrap_or("no page shows it".into())),
                });
            } else if tries > 0 && (tries == MOST_COPIES || !self.records.read().may_have_copies(&record)) {
                break;
            } else if let Arrival::Stuck(reason) = walk(&mut self.sessions.active, number, |it| it.remove()).await? {
                return Ok(Fate::Kept(reason));
            } else if self.record(number).left == Left::Removed {
                return Ok(Fate::Settled(Left::Removed));
            }
        }
        Ok(Fate::Kept(STILL_THERE.into()))
    }

    /// An address that still answers may hold the record under another name.
    async fn has_lost_its_address(&mut self, record: &Record) -> Result<bool> {
        let Some(address) = record.view(View::Page).or(record.view(View::Form)) else { return Ok(false) };
        self.load(address).await?;
        let page = &self.sessions.active.page;
        let is_absent = |it: &Request| it.own && matches!(it.status, Some(404 | 410));
        Ok(page.url() != address || record.has_mark_in(address) || page.snapshot.requests.iter().any(is_absent))
    }

    /// Goes to a page that shows a record, and says whether there is one.
    async fn find(&mut self, number: usize) -> Result<bool> {
        let record = self.record(number);
        if let Some(address) = record.view(View::Page).or(record.view(View::Form)) {
            self.load(address).await?;
            // An app may lead on to a page whose log of changes names the record.
            let page = &self.sessions.active.page;
            let is_there =
                page.views_of(&record.marks).iter().any(|(view, _)| *view != View::List || page.url() == address);
            let has_gone = record.did.contains(&Event::Deleted) && !self.records.read().may_have_copies(&record);
            // An address with a name in it may open an editor for any name, as in a wiki. Then only its list can tell.
            let may_be_any = has_gone
                && record.has_mark_in(address)
                && record.view(View::List).is_some()
                && page.form_holding(&record.marks).is_some();
            if !may_be_any && (is_there || has_gone || self.record(number).left == Left::Removed) {
                return Ok(is_there);
            }
        }
        let arrival = walk(&mut self.sessions.active, number, |it| it.open(View::List, true)).await?;
        Ok(matches!(arrival, Arrival::Arrived) || self.sessions.active.page.part_about(&record.marks).is_some())
    }

    async fn load(&mut self, address: &str) -> Result<()> {
        let session = &mut self.sessions.active;
        let _ = session.load(address).await?;
        if session.role == Role::Main
            && session.page.url() != address
            && self.pool.main().sign_in_if_asked(session).await?
        {
            let _ = session.load(address).await?;
        }
        Ok(())
    }

    /// Why a page that lacks a record does not show that it is gone.
    fn trouble(&self) -> Option<String> {
        let page = &self.sessions.active.page;
        let has_failed = |it: &&Request| it.is_unavailable() || (it.own && matches!(it.status, Some(401 | 500..)));
        page.snapshot.requests.iter().find(has_failed).map(|it| format!("{} {} → {}", it.method, it.url, it.outcome()))
    }

    async fn remove_by_the_api(&mut self, record: &Record, address: &str) -> Result<Fate> {
        let records = self.records.clone();

        // A missing address may also be a wrong guess, unless it has shown this record or one of its like.
        let collection = |address: &str| address.rsplit_once('/').map(|it| it.0.to_string());
        let was_there = records.read().all().iter().any(|it| {
            it.view(View::Api).is_some_and(|it| collection(it) == collection(address))
                && (it.did.contains(&Event::Deleted) || it.did.contains(&Event::Viewed))
        });
        let is_absent = |answer: &Request| matches!(answer.status, Some(404 | 410));
        // An id of an earlier process may be another record's by now.
        if !self.records.read().ownership.has_address(address) {
            match self.send("GET", address, record).await? {
                Ok(answer) if self.is_ours(&answer) => self.records.write().ownership.note_address(address),
                Ok(answer) if is_absent(&answer) && was_there => {
                    return Ok(Fate::Settled(Left::Removed));
                }
                _ => return Ok(Fate::Kept(format!("GET {address} does not show that it is this record"))),
            }
        }
        let deleted = match self.send("DELETE", address, record).await? {
            Ok(answer) => answer,
            Err(reason) => return Ok(Fate::Kept(reason)),
        };
        let read = self.send("GET", address, record).await?;
        let has_been_there = [Event::Viewed, Event::Deleted].iter().any(|it| record.did.contains(it));
        if self.is_early && is_absent(&deleted) && !has_been_there {
            return Ok(Fate::Settled(Left::Kept));
        }
        let was_deleted_there =
            record.did.contains(&Event::Deleted) && record.recipe.iter().any(|it| it.request.is_some());
        let was_seen_to_go = (was_deleted_there || records.read().is_known_to_answer(address))
            && (is_absent(&deleted) || read.as_ref().is_ok_and(is_absent));
        Ok(match read {
            _ if !matches!(deleted.status, Some(200..300)) && !was_seen_to_go => {
                Fate::Kept(format!("DELETE {address} → {}", deleted.outcome()))
            }
            Ok(answer) if self.is_ours(&answer) => Fate::Kept(STILL_THERE.into()),
            _ => Fate::Settled(Left::Removed),
        })
    }

    fn is_ours(&self, answer: &Request) -> bool {
        let body = answer.response_body.as_deref().unwrap_or_default();
        answer.succeeded() && self.records.read().named_in(body).is_some_and(|it| it.ours)
    }

    /// The answer, or why there is none.
    async fn send(
        &mut self,
        method: &str,
        address: &str,
        record: &Record,
    ) -> Result<std::result::Result<Request, String>> {
        let mut trail = Trail::starting_on(self.sessions.active.page.clone(), "", "use");
        let action = Action::request(Call::new(method, address, record.by));
        let attempt = self.pool.play(self.sessions, &action, Wait::Usual, &mut trail).await?;
        Ok(attempt.map(|()| trail.last().snapshot.requests[0].as_one_call()).map_err(|it| it.to_string()))
    }

    /// It counts as restored only if its form holds the old values when it is opened again.
    async fn restore(&mut self, record: &Record) -> Result<Fate> {
        let (setters, sending): (Vec<_>, Vec<_>) = record.original.iter().cloned().partition(|it| it.verb.is_entry());
        if record.did.contains(&Event::Deleted) {
            return Ok(Fate::Kept("it was deleted, which cannot be undone".into()));
        } else if setters.is_empty() {
            return Ok(Fate::Kept("its old values are not known".into()));
        }
        for is_a_check in [false, true] {
            self.open_form_of(record).await?;
            match self.sessions.active.page.differences_from(&setters) {
                None => return Ok(Fate::Kept("its form was not found again".into())),
                Some(differences) if differences.is_empty() => return Ok(Fate::Settled(Left::Restored)),
                Some(differences) => {
                    for action in differences.iter().chain(&sending).filter(|_| !is_a_check) {
                        if let Err(failure) = self.sessions.active.repeat(action, Wait::Usual).await? {
                            return Ok(Fate::Kept(failure.to_string()));
                        }
                    }
                }
            }
        }
        Ok(Fate::Kept("it did not take its old values again".into()))
    }

    /// Its row goes by its new name until that is put back.
    async fn open_form_of(&mut self, record: &Record) -> Result<()> {
        let Some((arrival, actions)) = record.recipe.split_first() else { return Ok(()) };
        self.load(&arrival.value).await?;
        for action in actions {
            let renamed = record.fields.iter().map(|field| action.with_name_replaced(&record.label, &field.value));
            for candidate in [action.clone()].into_iter().chain(renamed.filter(|it| it != action)) {
                if self.sessions.active.repeat(&candidate, Wait::Usual).await?.is_ok() {
                    break;
                }
            }
        }
        Ok(())
    }
}
