//! One-time codes: the fields that take one, and making sure that none is sent twice.

use super::form::{FEW_CONTROLS, is_the_apps};
use crate::config::project_dir::cache_folder;
use crate::model::action::Verb;
use crate::model::http::Request;
use crate::model::page::{NodeId, Observation, States, digest};
use crate::model::probe::Move;
use crate::transport::driver::Wait;
use crate::transport::session::Session;
use anyhow::Result;
use parking_lot::Mutex;
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use totp_rs::Totp;

/// A code with less time left than this may run out while it is typed.
const LEAST_LIFE: Duration = Duration::from_secs(2);
const LENGTHS: std::ops::RangeInclusive<usize> = 6..=8;

/// The codes of one account at one app.
pub struct Codes {
    totp: Totp,
    /// The latest period whose code has been given out.
    spent: Mutex<u64>,
    /// Holds a file for that period, since other shards and the next run may be within the same.
    folder: Option<PathBuf>,
}

impl Codes {
    /// `account` tells this account at this app from any other.
    pub fn new(totp: Totp, account: &str) -> Self {
        let folder = cache_folder().map(|it| it.join("codes").join(digest(account, 16)));
        Self { totp, spent: Mutex::default(), folder }
    }

    /// A code that has never been given out. It waits for the next period if this one's has.
    pub async fn next(&self) -> String {
        let length = self.totp.step().max(1);
        loop {
            let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
            let period = now.as_secs() / length;
            let left = Duration::from_secs((period + 1) * length) - now;
            if left >= LEAST_LIFE.min(Duration::from_secs(length) / 4) && self.claim(period) {
                return self.totp.generate(now.as_secs()).to_string();
            }
            tokio::time::sleep(left).await;
        }
    }

    fn claim(&self, period: u64) -> bool {
        if std::mem::replace(&mut *self.spent.lock(), period) == period {
            return false;
        }
        let Some(folder) = self.folder.as_ref().filter(|it| std::fs::create_dir_all(it).is_ok()) else { return true };
        let file = folder.join(period.to_string());
        for earlier in folder.read_dir().into_iter().flatten().flatten().filter(|it| it.path() != file) {
            let _ = std::fs::remove_file(earlier.path());
        }
        !std::fs::File::create_new(file).is_err_and(|error| error.kind() == std::io::ErrorKind::AlreadyExists)
    }
}

fn typed_fields(page: &Observation) -> Vec<NodeId> {
    let is_typed = |id: &NodeId| {
        let node = page.node(*id);
        node.takes_text()
            && node.tag == "input"
            && matches!(node.input_type(), "" | "text" | "tel" | "number" | "password")
            && !node.states.intersects(States::READ_ONLY | States::DISABLED | States::COVERED)
    };
    page.controls(page.ids()).filter(|id| is_typed(id) && is_the_apps(page, *id)).collect()
}

fn limit_of(page: &Observation, id: NodeId) -> Option<usize> {
    page.node(id).attribute("maxlength")?.parse().ok()
}

pub fn says_that_it_takes_one(page: &Observation, id: NodeId) -> bool {
    page.node(id).attribute("autocomplete") == Some("one-time-code") || page.is_about_any(id, &["one-time-code"])
}

/// A row of boxes that take a digit each.
pub fn boxes_on(page: &Observation) -> Vec<NodeId> {
    let is_a_box = |id: &NodeId| limit_of(page, *id) == Some(1) || (1..=90).contains(&page.node(*id).rect[2]);
    let mut boxes = typed_fields(page);
    boxes.retain(is_a_box);
    let is_a_row = || boxes.iter().all(|id| page.node(*id).rect[1].abs_diff(page.node(boxes[0]).rect[1]) < 10);
    let are_for_digits = boxes.iter().all(|id| limit_of(page, *id) == Some(1)) || is_a_row();
    if LENGTHS.contains(&boxes.len()) && are_for_digits { boxes } else { Vec::new() }
}

/// The field or the boxes for a code, on the page that follows the password. A field that does not say what it takes
/// counts only if the account `has_codes`.
pub fn fields_on(page: &Observation, has_codes: bool) -> Vec<NodeId> {
    let (boxes, mut fields) = (boxes_on(page), typed_fields(page));
    let is_bare = page.controls(page.ids()).filter(|id| !boxes.contains(id)).count() <= FEW_CONTROLS;
    let is_asked_for = |id: NodeId| is_bare || page.region(id) == "dialog" || page.is_about("one-time-code");
    if boxes.first().is_some_and(|id| is_asked_for(*id) && (has_codes || limit_of(page, *id) == Some(1))) {
        return boxes;
    }
    fields.retain(|id| !page.is_about_any(*id, &["search"]));
    let is_alone = fields.len() == 1;
    let is_named = |id: &NodeId| says_that_it_takes_one(page, *id) && (is_alone || (has_codes && is_bare));
    let is_shaped_so = |id: &NodeId| {
        let node = page.node(*id);
        let is_for_digits = limit_of(page, *id).is_some_and(|it| LENGTHS.contains(&it))
            || node.attribute("inputmode") == Some("numeric")
            || matches!(node.input_type(), "tel" | "number");
        // The app's own first page may have one field too, but then has more to it than a form.
        let is_all_there_is = || {
            let links = page.controls(page.ids()).filter(|it| page.node(*it).href.is_some());
            let adds = page.form_of(*id).and_then(|form| form.submit).is_some_and(|it| page.is_about_any(it, &["add"]));
            links.filter(|it| page.region(*it) != "contentinfo").count() <= 4
                && !adds
                && !page.is_about_any(*id, &["add", "email", "username", "password"])
        };
        has_codes && is_alone && !node.has_value() && is_asked_for(*id) && (is_for_digits || is_all_there_is())
    };
    Vec::from_iter(fields.iter().copied().find(is_named).or_else(|| fields.iter().copied().find(is_shaped_so)))
}

pub enum Entry {
    /// The form is still to be submitted.
    Typed,
    /// It may have submitted itself at the last digit.
    Sent,
    Missed,
}

/// `fields` are of `page`. A code that `is_alone` on its form is sent by Enter, since a button may also ask for another.
pub async fn enter(
    session: &mut Session,
    page: &Observation,
    fields: &[NodeId],
    code: &str,
    is_alone: bool,
) -> Result<Entry> {
    // The last digit is a key of its own, which is pressed once even if the page then empties the field.
    let moves = match fields {
        [only] => {
            let (start, last) = code.split_at(code.len() - 1);
            vec![(Verb::Fill, *only, start.into()), (Verb::Press, *only, last.into())]
        }
        boxes => boxes.iter().zip(code.chars()).map(|(id, digit)| (Verb::Press, *id, digit.to_string())).collect(),
    };
    for (verb, field, value) in moves {
        let Some(field) = session.page.counterpart(page, field) else { return Ok(Entry::Missed) };
        if session.make(&Move::new(verb, Some(field), value), Wait::Usual).await?.is_err() {
            return Ok(Entry::Missed);
        }
    }
    let carries_it = |it: &Request| it.own && ((it.is_write() && it.kind != "ping") || it.url.contains(code));
    let is_sent = |after: &Observation| {
        let holds_it = |id: NodeId| after.node(id).is_reachable() && after.node(id).has_value();
        after.snapshot.document != page.snapshot.document
            || after.snapshot.requests.iter().any(carries_it)
            || !fields.last().and_then(|id| after.counterpart(page, *id)).is_some_and(holds_it)
    };
    if is_sent(&session.page) || (session.wait_for_a_debounce().await? && is_sent(&session.page)) {
        return Ok(Entry::Sent);
    }
    if let Some(last) = fields.last().and_then(|id| session.page.counterpart(page, *id)).filter(|_| is_alone) {
        let _ = session.make(&Move::new(Verb::Press, Some(last), "Enter"), Wait::Usual).await?;
    }
    Ok(if is_sent(&session.page) { Entry::Sent } else { Entry::Typed })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn no_code_is_given_out_twice_even_by_another_process() {
        let folder = tempfile::tempdir().unwrap();
        let codes = |folder| {
            let totp = crate::config::charter::totp("otpauth://totp/a?secret=JBSWY3DPEHPK3PXP&period=1").unwrap();
            Codes { folder, ..Codes::new(totp, "") }
        };
        let [first, second] = [0, 1].map(|_| codes(Some(folder.path().into())));
        assert!(first.claim(7) && !first.claim(7) && !second.claim(7) && second.claim(8));
        let with_no_folder = codes(None);
        assert_ne!(with_no_folder.next().await, with_no_folder.next().await);
    }
}
