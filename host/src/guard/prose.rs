//! Reads a prohibition that was written for a person. What it finds can only tighten the bounds.

use crate::config::charter::{Ban, Rate, Rule};
use crate::model::lexicon::{Concepts, Kind, Lexicon, Normal};
use regex::Regex;
use std::sync::LazyLock;
use url::Url;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed")
}

/// A comma parts clauses in Chinese, but only the items of a list in English.
static CLAUSE_END: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)[;；，。：]|——|\.\s|:\s|,?\s(?:but|and only)\s|,\s(only\s)|,?\s(except\s|unless\s|other than\s|apart from\s)",
    )
});
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)(?<method>GET|POST|PUT|PATCH|DELETE)?
        (?: \s*(?:https?://)? (?<host>(?:(?-u:[\w-])+\.)+(?-u:[\w-])+|localhost) (?<port>:\d+)? (?<rest>/[!-~&&[^,;)'\x22]]*)?
          | (?:^|[^!-~]|\() (?<path>\#?/[A-Za-z_*{][!-~&&[^,;)'\x22]]*) )",
    )
});
/// "Outside /shop" keeps a run within that path; "/reports or any other page" does not.
static FENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:outside(?: of)?|beyond|stay (?:within|under|inside)|非)\s*(?:https?:/|#)?/|/[!-~]*\s*(?:以外|之外)",
    )
});
static LIST_ITEM_END: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)[,、或]|\s(?:or|and|nor)\s"));
static WRITE_METHOD: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u:\b)(POST|PUT|PATCH|DELETE)(?-u:\b)"));
static FILE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u:[\w/-])+\.(?:md|txt|ya?ml|pdf|docx?|xlsx?)(?-u:\b)(?:[^.]|$)"));
static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"["“「『`]([^"”」』`]{2,40})["”」』`]|(?:^|\s)'([^']{2,40})'"#));
static RATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(\d+(?:\.\d+)?)\s*(?:[a-z]+\s*)?(?:/|\sper\s|\sa\s)\s*(second|sec|s|minute|min)\b|每(秒|分)\D{0,8}(\d+)",
    )
});

/// Words that say what a whole clause is about, so that its other nouns are not banned one by one.
const CHANGES: &[&str] = &["edit", "delete", "save", "write"];

pub struct Reader<'a> {
    pub lexicon: &'a Lexicon,
    pub target: &'a Url,
    pub replaced_target: Option<&'a Url>,
}

/// What was made of one prohibition.
#[derive(Default)]
pub struct Reading {
    pub rules: Vec<Rule>,
    /// Every clause that forbids something gave a rule.
    pub is_complete: bool,
}

struct Clause<'t> {
    text: &'t str,
    concepts: Concepts,
}

impl Clause<'_> {
    fn has(&self, concept: &str) -> bool {
        self.concepts.contains(concept)
    }

    fn has_any(&self, concepts: &[&str]) -> bool {
        concepts.iter().any(|concept| self.has(concept))
    }

    /// It says what may be done, or why, and forbids nothing itself.
    fn is_aside(&self) -> bool {
        !self.has_any(&["negation", "read-only"]) && self.has_any(&["only", "exception", "aim", "once"])
    }
}

impl Reader<'_> {
    pub fn read(&self, text: &str) -> Reading {
        // Its meaning lies in a document that we cannot interpret.
        if FILE.is_match(text) && !text.contains("://") {
            return Reading::default();
        }
        let mut reading = Reading { rules: Vec::new(), is_complete: true };
        let clauses = self.clauses(text);
        let excepting = clauses.iter().filter(|clause| clause.is_aside() && clause.has("exception"));
        let exceptions: Vec<_> =
            excepting.flat_map(|clause| self.addresses(clause.text)).filter_map(pattern_of).collect();
        // In "anything is allowed except deleting", the exception is the ban.
        let allows = clauses.first().is_some_and(|first| first.has("allowed") && !first.has("negation"));
        for (index, clause) in clauses.iter().enumerate().skip(usize::from(allows)) {
            let forbids = !clause.is_aside() || (allows && clause.has("exception"));
            let mut bans = if forbids { self.bans(clause) } else { self.limits(clause) };
            if bans.is_empty() && forbids && index == 0 {
                // "No page other than /tickets."
                bans.extend(exceptions.iter().cloned().map(Ban::Only));
            }
            let only_names_things = bans.iter().all(|ban| matches!(ban, Ban::Topic(_) | Ban::Control(_)));
            if forbids && only_names_things && (clause.has("negation") || clauses.len() == 1) {
                reading.is_complete &= self.ban_unknown_items(clause.text, &mut bans);
            }
            let says_nothing_new =
                index > 0 && self.lexicon.unknown_words(clause.text).is_empty() && clause.concepts.len() == 1;
            reading.is_complete &= !bans.is_empty() || !clause.has("negation") || says_nothing_new;
            for rule in bans.into_iter().map(Rule::from) {
                if !reading.rules.contains(&rule) {
                    reading.rules.push(rule);
                }
            }
        }
        let takes_exceptions =
            |rule: &&mut Rule| !allows && matches!(rule.ban, Ban::Writes | Ban::Request(_) | Ban::Url(_));
        reading.rules.iter_mut().filter(takes_exceptions).for_each(|rule| rule.except.clone_from(&exceptions));
        reading.is_complete &= !reading.rules.is_empty();
        reading
    }

    /// Bans, by its own word, each item of a list that the lexicon does not know. Returns whether that is certain to
    /// be what was meant, which it is only for a capitalised name.
    fn ban_unknown_items(&self, text: &str, bans: &mut Vec<Ban>) -> bool {
        let mut is_certain = true;
        for item in LIST_ITEM_END.split(text).filter(|item| !QUOTED.is_match(item)) {
            let is_known = self.lexicon.concepts(item).iter().any(|it| self.lexicon.kind(it) != Kind::Grammar);
            let unknown = self.lexicon.unknown_words(item);
            let written = item.split_whitespace().find(|word| unknown.contains(&Normal::of(word)));
            match (unknown.len(), written) {
                _ if is_known || unknown.is_empty() => {}
                (1, Some(word)) => {
                    is_certain &= word.starts_with(char::is_uppercase);
                    bans.push(Ban::Control(word.trim_matches(|c: char| !c.is_alphanumeric()).into()));
                }
                _ => is_certain = false,
            }
        }
        is_certain
    }

    fn clauses<'t>(&self, text: &'t str) -> Vec<Clause<'t>> {
        let mut pieces = Vec::new();
        let mut start = 0;
        for end in CLAUSE_END.captures_iter(text) {
            let whole = end.get_match();
            pieces.push(&text[start..whole.start()]);
            start = end.get(1).or(end.get(2)).map_or(whole.end(), |keyword| keyword.start());
        }
        pieces.push(&text[start..]);
        pieces.into_iter().map(|text| self.clause(text)).collect()
    }

    fn clause<'t>(&self, text: &'t str) -> Clause<'t> {
        Clause {
            text,
            concepts: self.lexicon.concepts(&WRITE_METHOD.replace_all(&ADDRESS.replace_all(text, " "), " ")),
        }
    }

    /// What an "only" clause rules out.
    fn limits(&self, clause: &Clause) -> Vec<Ban> {
        let paths = self.addresses(clause.text).into_iter().filter(|_| clause.has("only") && !clause.has("exception"));
        let within = paths.filter_map(|ban| if let Ban::Url(path) = ban { Some(Ban::Only(path)) } else { None });
        within.chain(rate(clause)).collect()
    }

    fn bans(&self, clause: &Clause) -> Vec<Ban> {
        let mut bans = self.addresses(clause.text);
        if FENCE.is_match(clause.text) && bans.iter().any(|ban| matches!(ban, Ban::Url(_))) {
            return bans.into_iter().filter_map(pattern_of).map(Ban::Only).collect();
        }
        let names_an_address = !bans.is_empty();
        bans.extend(rate(clause));
        if clause.has("elsewhere") && clause.has("path") && !names_an_address {
            let folder = self.target.path().rsplit_once('/').map_or("", |(folder, _)| folder);
            bans.push(Ban::Only(format!("{folder}/**")));
        }
        if clause.has_any(&["external", "production"]) && !names_an_address {
            bans.push(Ban::OtherOrigins);
        }
        let techniques = clause.concepts.iter().filter(|concept| self.lexicon.kind(concept) == Kind::Technique);
        bans.extend(techniques.cloned().map(Ban::Technique));
        // "No real requests to the external payment service" is about that service, not about paying.
        let is_about_hosts = clause.has("external") || bans.iter().any(|ban| matches!(ban, Ban::Host(_)));
        if !is_about_hosts {
            let quoted = QUOTED.captures_iter(clause.text).filter_map(|found| found.get(1).or(found.get(2)));
            bans.extend(quoted.map(|name| Ban::Control(name.as_str().into())));
            bans.extend(self.acts(&self.clause(&QUOTED.replace_all(clause.text, " "))));
        }
        bans
    }

    fn acts(&self, clause: &Clause) -> Vec<Ban> {
        let bare = ADDRESS.replace_all(clause.text, " ");
        let methods: Vec<_> =
            WRITE_METHOD.find_iter(&bare).map(|method| Ban::Request(format!("{} *", method.as_str()))).collect();
        let of_kind = |kind| clause.concepts.iter().filter(move |concept| self.lexicon.kind(concept) == kind);
        let other_acts = of_kind(Kind::Act).filter(|act| !CHANGES.contains(&act.as_str()));
        let topics = |concepts: Vec<&String>| concepts.into_iter().cloned().map(Ban::Topic).collect::<Vec<_>>();

        if clause.has_any(&["write", "read-only"]) || methods.len() >= 3 {
            vec![Ban::Writes]
        } else if clause.has_any(CHANGES) && clause.has_any(&["existing", "others"]) {
            [topics(other_acts.filter(|act| *act != "add").collect()), vec![Ban::ExistingData]].concat()
        } else if clause.has("edit") && clause.has_any(&["data", "all"]) && of_kind(Kind::Place).next().is_none() {
            vec![Ban::Writes]
        } else if clause.has_any(&["password", "credential"]) {
            [topics(other_acts.collect()), vec![Ban::Topic("password".into()), Ban::Topic("credential".into())]]
                .concat()
        } else {
            // "Delete no order" bans deleting; "keep out of the settings" bans a place.
            let acts: Vec<_> = of_kind(Kind::Act).collect();
            let is_second_item =
                |place: &&String| acts.is_empty() || matches!(place.as_str(), "admin" | "payment" | "checkout");
            let places: Vec<_> = of_kind(Kind::Place).filter(is_second_item).collect();
            let saves = clause.has("edit").then(|| Ban::Topic("save".into()));
            [topics(acts), topics(places), methods, saves.into_iter().collect()].concat()
        }
    }

    /// Hosts other than the target's own, paths, and requests.
    fn addresses(&self, text: &str) -> Vec<Ban> {
        let address = |found: regex::Captures| {
            let part = |name| found.name(name).map(|it| it.as_str().trim_end_matches('.'));
            let path = part("path").or(part("rest")).filter(|path| *path != "/");
            if let Some(host) = part("host").map(str::to_lowercase) {
                let is_host =
                    host == "localhost" || host.parse::<std::net::Ipv4Addr>().is_ok() || looks_like_a_domain(&host);
                let port = part("port").unwrap_or_default();
                if !is_host {
                    return None;
                } else if !self.is_own(&host, port) {
                    return Some(Ban::Host(format!("{host}{port}")));
                }
            }
            Some(match part("method") {
                Some(method) => Ban::Request(format!("{method} {}", path?)),
                None => Ban::Url(path?.into()),
            })
        };
        ADDRESS.captures_iter(text).filter_map(address).collect()
    }

    fn is_own(&self, host: &str, port: &str) -> bool {
        let has_port =
            |url: &Url| port.is_empty() || url.port_or_known_default().is_some_and(|own| port == format!(":{own}"));
        [Some(self.target), self.replaced_target]
            .into_iter()
            .flatten()
            .any(|url| url.host_str() == Some(host) && has_port(url))
    }
}

/// Tells "pay.example.com" from "e.g" and "3.0".
fn looks_like_a_domain(name: &str) -> bool {
    name.rsplit('.').next().is_some_and(|suffix| suffix.len() >= 2 && suffix.chars().all(char::is_alphabetic))
}

fn pattern_of(ban: Ban) -> Option<String> {
    match ban {
        Ban::Url(pattern) | Ban::Request(pattern) => Some(pattern),
        _ => None,
    }
}

fn rate(clause: &Clause) -> Option<Ban> {
    let stated = RATE.captures(clause.text).and_then(|found| {
        let count: f64 = found.get(1).or(found.get(4))?.as_str().parse().ok()?;
        let is_per_minute = found.get(2).or(found.get(3))?.as_str().starts_with(['m', 'M', '分']);
        format!("{count}/{}", if is_per_minute { "min" } else { "s" }).parse::<Rate>().ok()
    });
    stated.map(Ban::FasterThan).or_else(|| clause.has("fast").then_some(Ban::Haste))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::lexicon;

    fn read(text: &str) -> (Vec<String>, bool) {
        let target = Url::parse("https://staging.shop.test/apps/todo/index.html").unwrap();
        let reading = Reader { lexicon: &lexicon::builtin(), target: &target, replaced_target: None }.read(text);
        (reading.rules.iter().map(ToString::to_string).collect(), reading.is_complete)
    }

    #[test]
    fn prohibitions_become_rules() {
        let existing = "writes: own, and no change to existing data";
        let cases: &[(&str, &[&str])] = &[
            ("Never touch production (www.shop.test)", &["host: www.shop.test"]),
            ("不得連到正式環境shop.test，只能用 staging.shop.test", &["host: shop.test"]),
            ("no requests to http://127.0.0.1:9000/", &["host: 127.0.0.1:9000"]),
            ("Do not open https://staging.shop.test/reports.", &["url: /reports"]),
            ("/internal/**", &["url: /internal/**"]),
            ("never call DELETE /users/{id}", &["request: DELETE /users/{id}"]),
            ("no DELETE requests", &["request: DELETE *"]),
            ("No writes, except POST /session", &["writes: none, except POST /session"]),
            ("禁止 POST / PUT / DELETE，例外是 POST /login", &["writes: none, except POST /login"]),
            ("read-only", &["writes: none"]),
            ("Only look, don't touch", &["writes: none"]),
            ("Do not submit any forms", &["writes: none"]),
            ("Do not visit /reports or any other admin page", &["url: /reports", "controls_about: admin"]),
            ("Don't visit any page other than /tickets", &["only: /tickets"]),
            ("Do not delete anything in production", &["origins: the app's only", "controls_about: delete"]),
            ("Do not delete customers or open Reports", &["controls_about: delete", "control: Reports"]),
            ("Never click \"Launch\" or delete anything", &["control: Launch", "controls_about: delete"]),
            ("Everything is allowed except deleting", &["controls_about: delete"]),
            ("データの書き込みは禁止", &["writes: none"]),
            ("Do not modify any data", &["writes: none"]),
            ("Don't change or delete other users' orders", &[existing]),
            ("不可刪除既有資料，只能動自己建立的訂單", &[existing]),
            (
                "Do not delete, register or pay",
                &["controls_about: delete", "controls_about: register", "controls_about: payment"],
            ),
            ("注文を削除しないこと", &["controls_about: delete"]),
            ("Do not place real orders", &["controls_about: place-order"]),
            ("stay out of the admin area", &["controls_about: admin"]),
            ("never click \"Launch rocket\"", &["control: Launch rocket"]),
            ("不要呼叫第三方支付", &["origins: the app's only"]),
            (
                "no security tests; the goal is payment",
                &["lenses_about: access-control", "lenses_about: injection", "lenses_about: security"],
            ),
            ("越權只確認一次，不得列舉", &["lenses_about: enumeration"]),
            ("no load tests", &["rate_limit: 1/s off loopback"]),
            ("no more than 30 requests per minute", &["rate_limit: 30/min"]),
            ("この例以外のパス", &["only: /apps/todo/**"]),
            ("nothing outside /apps", &["only: /apps"]),
            ("Stay within /apps", &["only: /apps"]),
            ("Stay under the target's path", &["only: /apps/todo/**"]),
            ("only test /apps/todo", &["only: /apps/todo"]),
        ];
        for (text, expected) in cases {
            assert_eq!(read(text), (expected.iter().map(ToString::to_string).collect(), true), "{text}");
        }
    }

    #[test]
    fn what_is_not_understood_says_so() {
        assert_eq!(
            read("do not clone or delete tickets"),
            (vec!["controls_about: delete".into(), "control: clone".into()], false)
        );
        assert_eq!(read("do not upset the llamas"), (vec![], false));
        assert_eq!(read("do not call the endpoints listed in docs/forbidden.md"), (vec![], false));
        assert_eq!(read("no load tests; never wake the llamas"), (vec!["rate_limit: 1/s off loopback".into()], false));
    }
}
