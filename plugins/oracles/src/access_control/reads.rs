//! A role is shown a record that another has made, though the app keeps that record from it elsewhere.
//!
//! A record that is shared or public is no leak: some list then shows it to that role, and its page opens.

use super::attempt::{Attempt, Intent, Outcome, bare_path, may_outrank, refused_or_not_tried};
use super::is_unguessable;
use explore_sdk::{Answer, Rule, Step, mentions_any, role_name};

pub const RULE: Rule =
    Rule::new("foreign-read", "a record that the app keeps from a role is not shown to it by another address");

/// A list this long may go on.
const FULL_PAGE: usize = 10;

pub struct Read {
    /// `page`, `form`, `list`, `search`, `home` or `other`.
    pub view: String,
    pub attempt: Attempt,
}

/// All that the roles got of one record.
pub struct Reads(pub Vec<Read>);

impl Reads {
    pub fn of(step: &Step) -> Self {
        let mut all: Vec<Read> = Vec::new();
        let claims = step.claims(&["role-reads"]);
        let last = claims.iter().map(|(.., page)| page.index()).max().unwrap_or(0);
        for (claim, owners, theirs) in claims {
            let Some(other_side) = owners.answer().filter(|it| it.shows_any(&claim.value)) else { continue };
            let view = claim.get("view").unwrap_or_default();
            let operation = match view {
                "list" | "home" => "list",
                "search" => "search",
                _ => "read",
            };
            for page in [owners, theirs] {
                if all.iter().any(|it| it.attempt.pages.0 == page.index()) {
                    continue;
                }
                let mut attempt = Attempt::new(RULE, operation, page, Outcome::Allowed);
                if !attempt.answer.as_ref().is_some_and(|it| it.shows_any(&claim.value)) {
                    attempt.outcome = refused_or_not_tried(attempt.answer.as_ref());
                }
                (attempt.owner, attempt.other_side, attempt.pages.1) =
                    (Some(owners.identity()), Some(other_side.clone()), last);
                all.push(Read { view: view.into(), attempt });
            }
        }
        // A page below the record's own, such as its settings, may be closed to those who see the record.
        let depth = |it: &Read| {
            it.attempt.path().split_once(section(it.attempt.path())).map_or(0, |it| it.1.matches('/').count())
        };
        let least = all.iter().filter(|it| it.view == "page").map(depth).min();
        all.iter_mut()
            .filter(|it| it.view == "page" && Some(depth(it)) > least)
            .for_each(|it| it.view = "other".into());
        Self(all)
    }

    pub fn owner(&self) -> Option<&str> {
        self.0.first()?.attempt.owner.as_deref()
    }

    pub fn by<'r>(&'r self, identity: &'r str, views: &'r [&str]) -> impl Iterator<Item = &'r Attempt> {
        self.0
            .iter()
            .filter(move |it| it.attempt.identity == identity && views.contains(&it.view.as_str()))
            .map(|it| &it.attempt)
    }

    pub fn may_be_above(&self, identity: &str) -> bool {
        self.owner().is_some_and(|owner| may_outrank(identity, owner))
    }

    /// A list that has the record for its owner and not for this role, where no other has it.
    fn list_without_it<'r>(&'r self, identity: &'r str) -> Option<&'r Attempt> {
        let is_listed = self.by(identity, &["list", "search", "home"]).any(Attempt::is_allowed);
        let is_not_found = self.by(identity, &["search"]).any(Attempt::is_refused);
        let lacks_it = |it: &&Attempt| it.is_refused() && (is_not_found || !it.answer.as_ref().is_some_and(may_go_on));
        self.by(identity, &["list"]).find(lacks_it).filter(|_| !is_listed && !self.may_be_above(identity))
    }

    /// Where most of a record's own addresses are open, the closed one is the exception.
    fn is_mostly_closed_to(&self, identity: &str) -> bool {
        let count = |wanted: fn(&Attempt) -> bool| {
            self.by(identity, &["page", "form", "other"]).filter(|it| wanted(it)).count()
        };
        let is_listed = self.by(identity, &["list"]).any(Attempt::is_allowed);
        !is_listed || count(Attempt::is_refused) >= count(Attempt::is_allowed)
    }

    /// The evidence that the whole record is kept from a role.
    pub fn closed_to(&self, identity: &str) -> Option<String> {
        let page =
            self.by(identity, &["page"]).find(|it| it.is_refused()).filter(|_| self.is_mostly_closed_to(identity));
        page.map(Attempt::refusal).or_else(|| self.list_without_it(identity).map(missing_from))
    }

    /// Whether a role's views have something that the owner's have. `None` if the owner's do not have it.
    pub fn offers(&self, identity: &str, has_it: impl Fn(&Answer) -> bool) -> Option<bool> {
        let is_offered = |identity| {
            let views = self.by(identity, &["page", "form", "list"]).filter(|it| it.is_allowed());
            views.filter_map(|it| it.answer.as_ref()).any(|it| it.json.is_null() && has_it(it))
        };
        is_offered(self.owner()?).then(|| is_offered(identity))
    }

    /// As `offers`, for a link from another view.
    pub fn links_to(&self, identity: &str, path: &str) -> Option<bool> {
        let is_linked = |answer: &Answer| answer.html().addresses.iter().any(|it| bare_path(it) == path);
        self.offers(identity, |it| bare_path(&it.request.url) != path && is_linked(it))
    }

    /// `writes` are those that the same roles tried on the record.
    pub fn attempts(&self, writes: &[Attempt]) -> Vec<Attempt> {
        let judged = |read: &Read| match (&read.attempt, self.refused_edit(read, writes)) {
            (it, _) if !it.is_allowed() || it.is_the_owners() => it.clone(),
            (it, Some(edit)) => {
                let evidence =
                    format!("`{}` is offered no link to it, and {}", role_name(&it.identity), edit.refusal());
                Attempt { intent: Intent::Closed(evidence), pages: (it.pages.0, edit.pages.1), ..it.clone() }
            }
            (it, None) => Attempt { intent: self.intent(read), ..it.clone() },
        };
        self.0.iter().map(judged).collect()
    }

    /// For a form that a role is offered no link to, the write of that form that it was refused.
    fn refused_edit<'w>(&self, Read { view, attempt }: &Read, writes: &'w [Attempt]) -> Option<&'w Attempt> {
        let identity = attempt.identity.as_str();
        let is_refused =
            |it: &&Attempt| it.identity == identity && it.operation == "edit" && matches!(it.status(), 401 | 403);
        let edit = writes.iter().find(is_refused).filter(|_| view == "form" && attempt.is_allowed())?;
        let has_another_view = self.by(identity, &["page"]).any(|it| it.path() != attempt.path());
        let is_withheld = self.links_to(identity, attempt.path()) == Some(false) && !self.may_be_above(identity);
        (has_another_view && is_withheld).then_some(edit)
    }

    fn intent(&self, Read { view, attempt }: &Read) -> Intent {
        let identity = attempt.identity.as_str();
        let twins = || {
            self.0
                .iter()
                .map(|it| &it.attempt)
                .filter(|it| it.resource == attempt.resource && it.operation == attempt.operation)
        };
        let is_public = twins().any(|it| it.identity == "anonymous" && it.is_allowed());
        // What an app publishes has an address of its own, away from where it is managed.
        let is_a_sibling = |other: &&Attempt| {
            !is_public
                || section(other.path()) == section(attempt.path())
                || mentions_any(attempt.path(), &["download"])
        };
        let refused = |views| {
            self.by(identity, views)
                .filter(|it| it.is_refused())
                .find(is_a_sibling)
                .filter(|_| self.is_mostly_closed_to(identity))
        };
        let has_a_page = self.by(identity, &["page"]).next().is_some();
        let evidence = match view.as_str() {
            _ if is_unguessable(attempt.path()) && is_public => None,
            // An app may show its list to a visitor, and ask for a login to go on.
            "list" | "search" | "home" if identity == "anonymous" && twins().all(Attempt::is_allowed) => None,
            "list" | "home" => refused(&["page"]).map(Attempt::refusal),
            "search" => refused(&["page"]).map(Attempt::refusal).or_else(|| {
                let is_its_list =
                    |it: &&Attempt| it.is_refused() && attempt.path().starts_with(it.path()) && !it.path().is_empty();
                let list = self
                    .by(identity, &["list"])
                    .find(is_its_list)
                    .filter(|it| !it.answer.as_ref().is_some_and(may_go_on));
                let is_shared =
                    self.by(identity, &["page", "list"]).any(Attempt::is_allowed) || self.may_be_above(identity);
                list.filter(|_| !is_shared).map(missing_from)
            }),
            _ => {
                let is_listed = self.by(identity, &["list", "home"]).any(Attempt::is_allowed);
                let sibling = refused(&["page"]).filter(|_| view != "page" || !is_listed);
                let by_its_form = || refused(&["form"]).filter(|_| !has_a_page && !is_listed);
                let list = || self.list_without_it(identity).filter(is_a_sibling).map(missing_from);
                sibling
                    .or_else(by_its_form)
                    .map(Attempt::refusal)
                    .or_else(list)
                    .or_else(|| self.withheld(view, attempt))
            }
        };
        let is_shared = self.by(identity, &["list", "home"]).any(Attempt::is_allowed) && refused(&["page"]).is_none();
        evidence.map_or(if is_shared { Intent::Open } else { Intent::Unknown }, Intent::Closed)
    }

    /// A part of a shared record that only others have a link to, like another part that is refused.
    fn withheld(&self, view: &str, attempt: &Attempt) -> Option<String> {
        let identity = attempt.identity.as_str();
        let is_withheld = |it: &Attempt| self.links_to(identity, it.path()) == Some(false);
        if view == "page" || self.may_be_above(identity) || !is_withheld(attempt) {
            return None;
        }
        let is_below = |it: &Attempt| it.path().starts_with(attempt.path()) || attempt.path().starts_with(it.path());
        let sibling = self.by(identity, &["form", "other"]).find(|it| it.is_refused() && is_below(it))?;
        Some(format!("`{}` is offered no link to it, and {}", role_name(identity), sibling.refusal()))
    }
}

fn missing_from(list: &Attempt) -> String {
    match list.status() {
        200..300 => format!("{} lists it for its owner and not for `{}`", list.resource, role_name(&list.identity)),
        _ => list.refusal(),
    }
}

/// The first word of a path, after those that only say that it is an API.
fn section(path: &str) -> &str {
    let is_a_version = |it: &str| it.strip_prefix('v').is_some_and(|it| it.parse::<f32>().is_ok());
    path.split(['/', '.']).find(|it| !it.is_empty() && *it != "api" && !is_a_version(it)).unwrap_or_default()
}

fn may_go_on(list: &Answer) -> bool {
    let is_full = list.content().as_array().is_some_and(|it| it.len() >= FULL_PAGE && it.len() % 5 == 0);
    list.is_ok() && (is_full || ["rel=\"next\"", "page=2", "p=2", "offset="].iter().any(|it| list.text.contains(it)))
}
