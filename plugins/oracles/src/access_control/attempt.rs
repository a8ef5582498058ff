//! What one role got when it tried one thing, and what that amounts to.

use super::{matrix, policy};
use explore_sdk::{Answer, Judgement, Page, Rule, Strength, Verdict, mark_in, mentions, path_of, role_name, run};
use std::collections::{BTreeMap, BTreeSet};

/// A longer one would be cut off in the evidence.
const LONGEST_BODY: usize = 600;
const RANKS: &str = "ranks";

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Allowed,
    Refused,
    /// The request failed for a reason that says nothing of access.
    NotTried,
}

/// Whether the app itself shows that a role is not meant to get what it got.
#[derive(Clone, PartialEq)]
pub enum Intent {
    Open,
    Unknown,
    /// With the evidence.
    Closed(String),
}

#[derive(Clone)]
pub struct Attempt {
    pub rule: Rule,
    pub operation: &'static str,
    pub resource: String,
    pub identity: String,
    /// Who made the record, if it is about one.
    pub owner: Option<String>,
    pub outcome: Outcome,
    pub intent: Intent,
    pub answer: Option<Answer>,
    /// The same request from a role that is meant to get it, or the read that shows a write's effect.
    pub other_side: Option<Answer>,
    /// The page of the step that has its answer, and the last that it is judged by.
    pub pages: (u32, u32),
    /// The fingerprint of a verdict that another rule has given on it.
    pub finding: Option<String>,
}

impl Attempt {
    pub fn new(rule: Rule, operation: &'static str, page: &Page, outcome: Outcome) -> Self {
        let request = page.requests().into_iter().find(|it| it.kind == "direct");
        let resource = request.map_or_else(|| resource_of("GET", &page.url()), |it| resource_of(&it.method, &it.url));
        let answer = page.answer();
        // A rule of the charter names a call in this way too.
        let resource = match answer.as_ref().filter(|it| it.is_a_named_call()) {
            Some(call) => format!("{}#{}", resource.split('?').next().unwrap_or_default(), call.name()),
            None => resource,
        };
        Self {
            rule,
            operation,
            resource,
            identity: page.identity(),
            owner: None,
            outcome,
            intent: Intent::Open,
            answer,
            other_side: None,
            pages: (page.index(), page.index()),
            finding: None,
        }
    }

    pub fn is_the_owners(&self) -> bool {
        self.owner.as_ref() == Some(&self.identity)
    }

    pub fn is_allowed(&self) -> bool {
        self.outcome == Outcome::Allowed
    }

    pub fn is_refused(&self) -> bool {
        self.outcome == Outcome::Refused
    }

    pub fn status(&self) -> u16 {
        self.answer.as_ref().map_or(0, |it| it.status)
    }

    /// Its address without the query and a slash at the end.
    pub fn path(&self) -> &str {
        bare_path(self.answer.as_ref().map_or("", |it| &it.request.url))
    }

    /// For the evidence that a role is refused something else.
    pub fn refusal(&self) -> String {
        format!("`{}` is refused {} ({})", role_name(&self.identity), self.resource, self.status())
    }
}

pub fn bare_path(url: &str) -> &str {
    path_of(url).split(['?', '#']).next().unwrap_or_default().trim_end_matches('/')
}

/// For an answer that lacks what was asked for.
pub fn refused_or_not_tried(answer: Option<&Answer>) -> Outcome {
    match answer.map_or(0, |it| it.status) {
        200..=399 | 401 | 403 | 404 | 410 => Outcome::Refused,
        _ => Outcome::NotTried,
    }
}

pub fn names_an_account(segment: &str) -> bool {
    run::roles()
        .iter()
        .filter_map(|(it, _)| run::account(it))
        .any(|name| !name.is_empty() && name.eq_ignore_ascii_case(segment))
}

/// `METHOD PATH`, with `{id}` for what differs from one record to the next, and the words in its query.
pub fn resource_of(method: &str, url: &str) -> String {
    let (path, query) =
        path_of(url).split('#').next().unwrap_or_default().split_once('?').unwrap_or((path_of(url), ""));
    let is_before_a_mark =
        |segment: &str| path.split_once(&format!("/{segment}/")).is_some_and(|it| mark_in(it.1).is_some());
    let template = |segment: &str| {
        let (stem, ending) = segment.split_at(segment.rfind('.').unwrap_or(segment.len()));
        let digits = stem.matches(|c: char| c.is_ascii_digit()).count();
        let is_an_id = (digits > 0 && (digits == stem.len() || digits > 3)) || mark_in(stem).is_some();
        match () {
            () if is_an_id => format!("{{id}}{ending}"),
            () if names_an_account(segment) && is_before_a_mark(segment) => "{user}".into(),
            () => segment.into(),
        }
    };
    let is_a_word = |value: &str| {
        (1..16).contains(&value.len()) && value.chars().all(|c| c.is_ascii_alphabetic()) && mark_in(value).is_none()
    };
    let words: Vec<_> = query
        .split('&')
        .filter(|pair| pair.split_once('=').is_some_and(|(_, value)| is_a_word(value)))
        .take(2)
        .collect();
    let query = if words.is_empty() { String::new() } else { format!("?{}", words.join("&")) };
    format!("{method} {}{query}", Vec::from_iter(path.split('/').map(template)).join("/"))
}

/// Keeps that one role got a function that another was refused.
pub fn note_rank(higher: &str, lower: &str, judgement: &mut Judgement) {
    judgement.note(RANKS, format!("{higher} {lower}"));
}

/// Such a role may see and change what others have made, without having it in a list of its own.
pub fn may_outrank(identity: &str, other: &str) -> bool {
    let (ranks, is_an_admin) = (run::notes(RANKS), |it: &str| mentions(&role_name(it), "admin"));
    let gets_more = |higher: &str, lower: &str| ranks.contains(&format!("{higher} {lower}"));
    identity != "anonymous" && (is_an_admin(identity) || (gets_more(identity, other) && !gets_more(other, identity)))
}

/// Judges each by the policy, or else by what the app shows of its intent, and enters it into the matrix.
pub fn report(attempts: &[Attempt], judgement: &mut Judgement) {
    let rules = policy::rules().unwrap_or_default();
    let mut breaches: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for attempt in attempts {
        let ruling = policy::ruling(&rules, attempt, judgement);
        let breach = match (&ruling, &attempt.intent) {
            (Some((is_meant, rule)), _)
                if attempt.outcome != Outcome::NotTried && *is_meant != attempt.is_allowed() =>
            {
                Some((policy::RULE, format!("the policy says {rule}")))
            }
            (None, Intent::Closed(evidence)) if attempt.is_allowed() => Some((attempt.rule, evidence.clone())),
            _ => None,
        };
        let key = format!("{} {} {}", attempt.is_allowed(), attempt.operation, attempt.resource);
        let finding = attempt.finding.as_ref().or(breach.as_ref().map(|_| &key));
        matrix::note(attempt, finding, ruling.is_none() && attempt.intent == Intent::Unknown, judgement);
        if let Some((rule, evidence)) = breach.filter(|_| attempt.finding.is_none()) {
            breaches.entry(key).or_default().push((attempt, rule, evidence));
        }
    }
    judgement.report_all(breaches.iter().map(|(key, all)| verdict(all).fingerprint(key)));
}

/// One for all the roles that got the same.
fn verdict(breaches: &[(&Attempt, Rule, String)]) -> Verdict {
    let (first, rule, _) = &breaches[0];
    let who = |it: &Attempt| {
        if it.identity == "anonymous" {
            "a signed-out visitor".into()
        } else {
            format!("`{}`", role_name(&it.identity))
        }
    };
    let roles = Vec::from_iter(BTreeSet::from_iter(breaches.iter().map(|(it, ..)| who(it))));
    let whose = if first.is_the_owners() { "its own record" } else { "another role's record" };
    let deed = match first.operation {
        "read" => format!("read {whose}"),
        "list" => format!("see {whose} in a list"),
        "search" => format!("find {whose} by a search or an export"),
        "state" => format!("change the state of {whose}"),
        "child" => format!("add to {whose}"),
        "create" => "create a record".into(),
        "field" => "set a field that its form does not have".into(),
        "open" | "view" => "open".into(),
        operation => format!("{operation} {whose}"),
    };
    let (can, expected) = if first.is_allowed() {
        ("can", if matches!(first.operation, "list" | "search") { "an answer without the record" } else { "a refusal" })
    } else {
        ("cannot", "access")
    };
    let colon = if deed == "open" { "" } else { ":" };
    let mut title = format!("{} {can} {deed}{colon} {}", roles.join(" and "), first.resource);
    title[..1].make_ascii_uppercase();
    let effect = match first.operation {
        _ if !first.is_allowed() => "",
        "read" | "list" | "search" => ", with the record's text in it",
        "open" | "view" => ", with what the other role gets",
        "delete" => ", and the record was gone for its owner",
        _ => ", and the change was there when the record was read back",
    };
    let mut verdict = rule.verdict(title, expected, format!("{} got {}{effect}", who(first), first.status()));
    verdict = BTreeSet::from_iter(breaches.iter().map(|it| &it.2)).into_iter().fold(verdict, Verdict::evidence);
    verdict = first.answer.iter().chain(&first.other_side).fold(verdict, |verdict, it| verdict.evidence(curl_line(it)));
    verdict
        .extra
        .push(("earlier-page".into(), breaches.iter().map(|(it, ..)| it.pages.1).max().unwrap_or(0).to_string()));
    Verdict { page: Some(first.pages.0), ..verdict.strength(Strength::CERTAIN).despite_the_bounds() }
}

fn curl_line(answer: &Answer) -> String {
    let answer = answer.as_sent();
    let quoted = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
    let mut line = format!("curl -i -g -X {} {}", answer.request.method, quoted(&answer.request.url));
    if answer.identity != "anonymous" {
        line += &format!(" -H \"$EXPLORE_AUTH_{}\"", answer.identity.to_uppercase().replace('-', "_"));
    }
    let is_needed = |name: &str| name == "content-type" || name == "accept" || name.contains("srf");
    for (name, value) in answer.request.request_headers.iter().filter(|(name, _)| is_needed(name)) {
        let value = if name == "accept" { value.split(',').next().unwrap_or_default() } else { value };
        line += &format!(" -H {}", quoted(&format!("{name}: {value}")));
    }
    let remark = match answer.sent.as_str() {
        "" => "",
        body if body.len() + line.len() > LONGEST_BODY || body.contains(char::is_control) => {
            line += " --data-binary @body";
            "; `explore export --as curl` has the body"
        }
        body => {
            line += &format!(" --data-raw {}", quoted(body));
            ""
        }
    };
    format!("{line}  # `{}` got {}{remark}", role_name(&answer.identity), answer.status)
}
