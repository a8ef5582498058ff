//! One identity got another's private data, or changed their record. A status code alone proves nothing, and what is
//! public is no finding.

mod attempt;
mod foreign;
mod functions;
mod matrix;
mod pages;
mod policy;
mod private;
mod reads;
mod records;
mod revoked;
mod server_fields;
mod signed_out;
mod untouched;
mod writes;

use attempt::Outcome;
use explore_sdk::{Judgement, Level, Oracle, OracleInfo, Page, Rule, Step, Strength, Verdict, path_of, topics};

/// Things that are somebody's own by their nature, unlike a profile, which may be meant for all to see.
const TRANSACTIONS: &[&str] = &["order", "confirmation", "billing", "payment", "correspondence"];
const DETAILS: &[&str] = &["address", "phone", "postcode", "birth-date", "card-number", "iban", "account-number"];

const OF_ONE_PAGE: &[&str] = &["private", "foreign", "untouched", "revoked", "ignored"];
const OF_EVERY_ROLE: &[&str] = &["role-reads", "role-writes", "role-sets", "role-opens"];

pub struct AccessControl;

impl Oracle for AccessControl {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("access-control", "one identity gets another's private data, or changes their record")
            .level(Level::Fail)
            .category("security")
            .keywords(&["#authorisation", "#access-control"])
            .settings(&["access"])
            .judges(&[OF_ONE_PAGE, OF_EVERY_ROLE].concat())
            .rules(&[
                reads::RULE,
                writes::RULE,
                writes::FIELDS,
                functions::RULE,
                policy::RULE,
                private::RULE,
                foreign::RULE,
                signed_out::RULE,
                untouched::RULE,
                revoked::RULE,
                server_fields::RULE,
            ])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        let reads = reads::Reads::of(step);
        let writes = writes::attempts(step, &reads);
        let mut attempts = [reads.attempts(&writes), writes, functions::attempts(step, judgement)].concat();
        judgement.checked |= attempts.iter().any(|it| !it.is_the_owners() && it.outcome != Outcome::NotTried);
        let mut with_the_same = Vec::new();
        for (claim, earlier, later) in step.claims(OF_ONE_PAGE) {
            judgement.checked();
            let is_a_page = earlier.answer().is_none() && earlier.is_drawn_by_the_app();
            let mut verdict = match claim.kind.as_str() {
                "private" if claim.is_convention() => signed_out::check(earlier, later),
                "private" if is_a_page => private::on_a_page(step, earlier, later),
                "private" => private::in_an_answer(step, earlier, later),
                "foreign" if is_a_page => foreign::on_a_page(step, earlier, later),
                "foreign" => foreign::in_an_answer(step, earlier, later),
                "untouched" => untouched::check(step, earlier, later),
                "revoked" => revoked::check(&claim, earlier, later),
                _ => server_fields::check(&claim, later),
            };
            if claim.kind == "private" && !claim.is_convention() {
                let has_it = verdict.is_some() || private::gets_the_same(earlier, later);
                let [owners, mut strangers] = private::attempts(earlier, later, has_it);
                verdict.take_if(|_| policy::allows(&strangers));
                match &verdict {
                    Some(it) if Strength::from(it.strength) >= Strength::STRONG.lowered() => {
                        strangers.finding = Some(it.fingerprint.clone())
                    }
                    Some(_) => strangers.intent = attempt::Intent::Unknown,
                    None => {}
                }
                with_the_same.extend((has_it && !policy::allows(&strangers)).then_some(attempts.len() + 1));
                attempts.extend([owners, strangers]);
            }
            judgement.report_on(later, verdict);
        }
        // What is open to a visitor has no finding of its own for other users, and is a leak to them too.
        for at in with_the_same {
            let of_a_visitor =
                attempts.iter().find(|it| it.identity == "anonymous" && it.resource == attempts[at].resource);
            attempts[at].finding = attempts[at].finding.clone().or(of_a_visitor.and_then(|it| it.finding.clone()));
        }
        attempt::report(&attempts, judgement);
    }

    fn check_settings(&self) -> Result<(), String> {
        policy::rules().map(drop)
    }

    fn conclude(&self, judgement: &mut Judgement) {
        judgement.tables.extend(matrix::table().into_iter().chain(policy::unmatched()));
    }
}

fn is_a_transaction(route: &str) -> bool {
    route.split(['/', '#']).flat_map(topics).any(|concept| TRANSACTIONS.contains(&concept.as_str()))
}

/// Whether a label or a key names a detail that people keep to themselves.
fn is_a_detail(name: &str) -> bool {
    let concepts = topics(name);
    concepts.iter().any(|it| DETAILS.contains(&it.as_str())) && concepts.iter().all(|it| it != "email")
}

/// An address that cannot be guessed may itself be the key, as in a link to a guest's order.
fn is_unguessable(url: &str) -> bool {
    let is_a_token = |part: &str| part.len() >= 16 && part.contains(|c: char| c.is_ascii_digit());
    path_of(url).split(['/', '?', '=', '&']).any(is_a_token)
}

fn stranger(identity: &str) -> &'static str {
    if identity == "anonymous" { "A signed-out visitor" } else { "Another user" }
}

fn leak(rule: Rule, who: &str, resource: &str, actual: String) -> Verdict {
    rule.verdict(format!("{who} can read {resource}, which is not theirs"), "a refusal", actual)
        .fingerprint(format!("{who} reads {resource}"))
}

fn page_after<'s, 'a>(step: &'s Step<'a>, page: &Page) -> Option<&'s Page<'a>> {
    step.pages().get(page.index() as usize + 1)
}
