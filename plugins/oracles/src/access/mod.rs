//! One identity got another's private data, or changed their record. A status code alone proves nothing, and what is
//! public is no finding.

mod matrix;
mod pages;
mod records;

use explore_sdk::{Judgement, Level, Oracle, OracleInfo, Page, Step, Verdict, topics};

/// Things that are somebody's own by their nature, unlike a profile, which may be meant for all to see.
const DEALINGS: &[&str] = &["order", "confirmation", "billing", "payment", "correspondence"];
const DETAILS: &[&str] = &["address", "phone", "postcode", "birth-date", "card-number", "iban", "account-number"];

pub struct AccessControl;

impl Oracle for AccessControl {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("access-control", "one identity gets another's private data, or changes their record")
            .level(Level::Fail)
            .category("security")
            .keywords(&["#authorisation", "#access-control"])
            .judges(&["private", "foreign", "untouched", "revoked", "ignored"])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for (claim, earlier, later) in step.claims(&["private", "foreign", "untouched", "revoked", "ignored"]) {
            judgement.checked();
            let is_a_page = earlier.answer().is_none() && earlier.is_drawn_by_the_app();
            let verdict = match claim.kind.as_str() {
                "private" if claim.is_convention() => pages::shown_after_signing_out(earlier, later),
                "private" if is_a_page => pages::shown(step, earlier, later),
                "private" => records::given(step, earlier, later),
                "foreign" if is_a_page => pages::foreign(step, earlier, later),
                "foreign" => records::foreign(step, earlier, later),
                "untouched" => records::changed(step, earlier, later),
                "revoked" => records::still_open(&claim, earlier, later),
                _ => records::field_taken(&claim, later),
            };
            if claim.kind == "private" && !claim.is_convention() {
                matrix::note(earlier, later, verdict.as_ref().is_some_and(|it| it.strength >= 0.7), judgement);
            }
            judgement.report_on(later, verdict);
        }
    }

    fn conclude(&self, judgement: &mut Judgement) {
        judgement.tables.extend(matrix::table());
    }
}

fn is_a_dealing(route: &str) -> bool {
    route.split(['/', '#']).flat_map(topics).any(|concept| DEALINGS.contains(&concept.as_str()))
}

/// Whether a label or a key names a detail that people keep to themselves.
fn is_a_detail(name: &str) -> bool {
    let concepts = topics(name);
    concepts.iter().any(|it| DETAILS.contains(&it.as_str())) && concepts.iter().all(|it| it != "email")
}

/// An address that cannot be guessed may itself be the key, as in a link to a guest's order.
fn is_unguessable(url: &str) -> bool {
    let is_a_token = |part: &str| part.len() >= 16 && part.contains(|c: char| c.is_ascii_digit());
    explore_sdk::path_of(url).split(['/', '?', '=', '&']).any(is_a_token)
}

fn stranger(identity: &str) -> &'static str {
    if identity == "anonymous" { "A signed-out visitor" } else { "Another user" }
}

fn leak(who: &str, resource: &str, actual: String) -> Verdict {
    Verdict::new(format!("{who} can read {resource}, which is not theirs"), "a refusal", actual)
        .rule("what is private is shown to its owner only")
        .fingerprint(format!("{who} reads {resource}"))
}

fn page_after<'s, 'a>(step: &'s Step<'a>, page: &Page) -> Option<&'s Page<'a>> {
    step.pages().get(page.index() as usize + 1)
}

/// Whether a signed-out visitor got the same in this step, which is then the finding.
fn is_open_to_all(step: &Step, gets_it: impl Fn(&Page) -> bool) -> bool {
    step.pages().iter().any(|page| page.identity() == "anonymous" && gets_it(page))
}
