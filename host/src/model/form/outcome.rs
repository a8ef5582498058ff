//! Whether the app took a form.

use super::complaints::{Complaint, Complaints};
use super::field::{Field, Kind};
use crate::model::http::Request;
use crate::model::mark::marks_in;
use crate::model::page::{Form, Observation, address_of};
use crate::model::record::RecordId;

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Accepted,
    /// With no complaint if nothing happened.
    Refused(Vec<Complaint>),
    /// The bounds or a server error ended it, so other values would not help.
    Failed(String),
}

/// The pages around the sending of a form.
pub struct Submission<'a> {
    /// Before anything was entered.
    pub start: &'a Observation,
    pub before: &'a Observation,
    /// On `before`.
    pub form: &'a Form,
    pub after: &'a Observation,
}

impl Submission<'_> {
    /// `earlier` is what the app said of the try before, which it may still show.
    pub fn outcome(&self, earlier: &[Complaint]) -> Outcome {
        let Self { start, before, form, after } = *self;
        let writes = || after.snapshot.requests.iter().filter(|it| it.own && it.is_write());
        let is_written = writes().any(|it| it.succeeded() && !it.is_refused());
        let describe = |it: &Request| format!("{} {} → {}", it.method, address_of(&it.url), it.outcome());
        let broke = |it: &&Request| it.status.is_none_or(|status| status >= 500 || matches!(status, 401 | 403 | 429));
        if let Some(request) = writes().find(broke).filter(|it| !is_written || it.kind == "document") {
            return Outcome::Failed(describe(request));
        }
        if self.has_saved_itself() && writes().next().is_none() {
            return Outcome::Accepted;
        }
        let again = after.same_form(before, form);
        let complaints = Complaints::on(after, again, Some(start));
        let mut certain = complaints.certain();
        if let Some(request) = writes().find(|it| it.is_refused()).filter(|_| !is_written) {
            certain.extend(complaints.news.iter().flat_map(|line| complaints.possible(line)));
            certain.push(Complaint { field: None, message: describe(request) });
            return Outcome::Refused(certain);
        }
        let sent = before.fields_of(form);
        // What a page says after a call has taken a file is about the file's next form.
        let is_for_a_file = sent.iter().any(|it| it.kind == Kind::File) && !sent.iter().any(|it| it.kind.is_typed());
        if is_for_a_file && is_written && !after.changed("document") {
            return Outcome::Accepted;
        }
        let is_listed = self.shows_more_of(&sent, &certain);
        let Some(again) = again else {
            // A form that is refused may send its user elsewhere, with a message.
            let says_failure = |it: &Complaint| after.lexicon.concepts(&it.message).iter().any(|it| it == "failure");
            let is_refused = !is_listed && certain.iter().any(says_failure);
            let asks_for_a_password =
                |page: &Observation| page.controls(page.ids()).any(|id| page.node(id).input_type() == "password");
            if !is_listed && asks_for_a_password(after) && !asks_for_a_password(before) && after.is_about("sign-in") {
                return Outcome::Failed("it ran into a login form".into());
            }
            return if is_refused { Outcome::Refused(certain) } else { Outcome::Accepted };
        };

        let now = after.fields_of(again);
        let texts = || sent.iter().filter(|it| it.kind.is_typed() && !it.is_empty());
        let is_gone = |field: &Field| now.iter().any(|it| it.key == field.key && it.is_empty());
        let was_cleared =
            texts().next().is_some_and(is_gone) && texts().filter(|it| is_gone(it)).count() * 2 >= texts().count();
        let is_redrawn = writes().any(|it| it.kind == "document" && it.status < Some(300));
        let is_loaded = after.changed("document");
        if (was_cleared && !is_loaded)
            || (is_listed && certain.iter().all(|it| it.field.is_none()) && (!is_redrawn || was_cleared))
        {
            return Outcome::Accepted;
        } else if !certain.is_empty() {
            return Outcome::Refused(certain);
        }
        // A form that began with an error may come back with the same one.
        let standing = (is_redrawn && !was_cleared).then(|| Complaints::on(after, Some(again), None).certain());
        if let Some(standing) = standing.filter(|all| all.iter().any(|it| it.field.is_some())) {
            return Outcome::Refused(standing);
        }
        let is_redirected = writes().any(|it| it.status >= Some(300)) || (after.changed("url") && !is_redrawn);
        if is_redirected || complaints.news.iter().any(|line| complaints.says_success(&line.text)) {
            return Outcome::Accepted;
        }
        let shown = before.lines(None);
        let is_an_answer =
            |text: &String| shown.iter().all(|it| it.text != *text) || earlier.iter().any(|it| it.message == *text);
        let answers: Vec<_> = complaints.news.iter().filter(|line| is_an_answer(&line.text)).collect();
        let possible: Vec<_> = answers.iter().flat_map(|line| complaints.possible(line)).collect();
        // A result has more lines than a refusal has.
        if !possible.is_empty() && answers.len() <= possible.len() + 2 {
            return Outcome::Refused(possible);
        }
        let has_effect =
            is_written || !answers.is_empty() || ["storage", "value", "style"].iter().any(|it| after.changed(it));
        // A form that is meant to be posted has not been taken before it was.
        let posts = before.node(form.container).attribute("method").is_some_and(|it| it.eq_ignore_ascii_case("post"));
        if (has_effect && (is_written || !posts)) || is_loaded {
            Outcome::Accepted
        } else {
            Outcome::Refused(Vec::new())
        }
    }

    /// An editor that saves a draft after each entry takes that draft's address, and may leave its button nothing to do.
    fn has_saved_itself(&self) -> bool {
        let Self { start, before, .. } = *self;
        let has_a_mark = |it: &Request| it.request_body.iter().any(|body| marks_in(body).next().is_some());
        start.snapshot.document == before.snapshot.document
            && RecordId::last_in(before.url()).is_some_and(|id| !id.is_in(start.url()))
            && before.snapshot.requests.iter().any(|it| it.own && it.changes_data() && it.succeeded() && has_a_mark(it))
    }

    /// Whether what was typed shows in more places than before, other than in a complaint.
    fn shows_more_of(&self, sent: &[Field], complaints: &[Complaint]) -> bool {
        let marks: Vec<_> = sent.iter().flat_map(|field| marks_in(field.text())).collect();
        let count = |page: &Observation| {
            let lines = page.lines(None).into_iter().filter(|line| complaints.iter().all(|it| it.message != line.text));
            lines.filter(|line| marks_in(&line.text).any(|mark| marks.contains(&mark))).count()
        };
        !marks.is_empty() && count(self.after) > count(self.before)
    }
}
