//! Reads a prohibition that was written for a person. What it finds can only tighten the bounds.

mod addresses;
mod audit;

use crate::config::charter::{Ban, Rate, Rule};
use crate::model::lexicon::{Concepts, Kind, Lexicon, Normal};
use audit::Audit;
use regex::Regex;
use std::sync::LazyLock;
use url::Url;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed")
}

/// Characters of private use, which stand for what has been read out of a clause.
mod mark {
    pub const HOST: char = '\u{e000}';
    pub const PATH: char = '\u{e001}';
    /// The target's own host.
    pub const TARGET: char = '\u{e002}';
    /// What may be a host, or the name of a file or a call.
    pub const DOUBT: char = '\u{e003}';
    pub const NAME: char = '\u{e004}';
    pub const RATE: char = '\u{e005}';
    pub const METHOD: char = '\u{e006}';
}

/// A comma parts clauses in Chinese, but in English only where a new command follows.
static CLAUSE_END: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix)[;；，。：\n] | —— | [.:!]\s | ,?\sbut\s | (?:,?\sand|,)\s(only\s)
        | ,?\s(except\s|unless\s|other\sthan\s|apart\sfrom\s)
        | (?:,?\s(?:and|or)|,)\s((?:do\snot|don['’]t|never|no|avoid|stay|keep)\s) | 、(不[得可要准能]|禁止)",
    )
});
/// "Outside /shop" keeps a run within that path; "/reports or any other page" does not.
static FENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:outside(?: of)?|beyond|stay (?:within|under|inside)|非)\s*(?:https?:/|#)?/|/[!-~]*\s*(?:以外|之外)",
    )
});
/// The run's own records, which a ban on changing existing ones leaves to it.
static OWN_RECORDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:own|you (?:made|created))\b|自己|自分"));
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
    /// The rules cover every word of it.
    pub is_complete: bool,
}

struct Clause<'t> {
    text: &'t str,
    /// With marks in place of its names in quotes, addresses and rates.
    marked: String,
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
        let text = addresses::unquoted(text);
        let clauses = self.clauses(&text);
        // In "anything is allowed except deleting", the exception is the ban.
        let allows = clauses.first().is_some_and(|first| first.has("allowed") && !first.has("negation"));
        let mut asides = Vec::new();
        for (index, clause) in clauses.iter().enumerate().skip(usize::from(allows)) {
            let forbids = !clause.is_aside() || (allows && clause.has("exception"));
            // An exception is to the clause before it, or to the one after it if it opens the line.
            let beside = clauses.get(index + 1).into_iter().chain(clauses.first().filter(|_| index == 1));
            let excepting = beside.filter(|it| !allows && it.is_aside() && it.has("exception"));
            let exceptions: Vec<_> = excepting.flat_map(|it| self.addresses(it.text)).filter_map(pattern_of).collect();
            let mut bans = if forbids { self.bans(clause) } else { self.limits(clause) };
            if bans.is_empty() && forbids && index == 0 {
                // "No page other than /tickets."
                bans.extend(exceptions.iter().cloned().map(Ban::Only));
            }
            // "No load tests; go slowly, as a person would."
            let is_repeated = |ban: &Ban| ban.is_about_manner() && reading.rules.iter().any(|rule| rule.ban == *ban);
            let restates = !clause.has("negation") && !bans.is_empty() && bans.iter().all(is_repeated);
            if bans.is_empty() && !forbids {
                asides.push(clause);
            } else if !restates {
                let verdict = self.audit(&bans).of(&clause.marked);
                let is_a_command = clause.has("negation") || clauses.len() == 1;
                reading.is_complete &= verdict.is_covered && (is_a_command || verdict.further_bans.is_empty());
                bans.extend(verdict.further_bans.into_iter().filter(|_| is_a_command));
            }
            for ban in bans {
                let takes_exceptions = matches!(ban, Ban::Writes | Ban::Request(_) | Ban::Url(_));
                let rule = Rule { ban, except: if takes_exceptions { exceptions.clone() } else { Vec::new() } };
                if !reading.rules.contains(&rule) {
                    reading.rules.push(rule);
                }
            }
        }
        reading.is_complete &=
            !reading.rules.is_empty() && asides.iter().all(|aside| self.asks_no_more(aside, &reading.rules));
        reading
    }

    fn audit<'b>(&'b self, bans: &'b [Ban]) -> Audit<'b> {
        let named = bans.iter().flat_map(|ban| match ban {
            Ban::Host(host) => vec![host.as_str()],
            Ban::Only(_) => [Some(self.target), self.replaced_target].into_iter().flatten().map(Url::as_str).collect(),
            _ => Vec::new(),
        });
        Audit { lexicon: self.lexicon, bans, addresses: Normal::of(&Vec::from_iter(named).join(" ")) }
    }

    /// Whether a clause that gave no rule only explains, loosens or repeats the rules of its line.
    fn asks_no_more(&self, aside: &Clause, rules: &[Rule]) -> bool {
        let has_ban = |is_it: fn(&Ban) -> bool| rules.iter().any(|rule| is_it(&rule.ban));
        let about_the_target = [Ban::Only(String::new())];
        let is_empty_talk = |text: &str| self.audit(&about_the_target).is_empty_talk(text);
        if aside.has("exception") {
            return audit::items(&aside.marked).iter().skip(1).all(|item| is_empty_talk(item));
        }
        let names_a_technique = aside.concepts.iter().any(|it| self.lexicon.kind(it) == Kind::Technique);
        (aside.has("aim") && !aside.has("only"))
            || (has_ban(|ban| matches!(ban, Ban::Host(_) | Ban::OtherOrigins)) && is_empty_talk(&aside.marked))
            || (has_ban(|ban| *ban == Ban::ExistingData) && OWN_RECORDS.is_match(aside.text))
            || (has_ban(|ban| *ban == Ban::Technique("enumeration".into())) && (names_a_technique || aside.has("once")))
    }

    fn clauses<'t>(&self, text: &'t str) -> Vec<Clause<'t>> {
        let mut pieces = Vec::new();
        let mut start = 0;
        for end in CLAUSE_END.captures_iter(text) {
            let whole = end.get_match();
            pieces.push(&text[start..whole.start()]);
            start = end.iter().skip(1).flatten().next().map_or(whole.end(), |keyword| keyword.start());
        }
        pieces.push(&text[start..]);
        pieces.into_iter().map(|text| self.clause(text)).collect()
    }

    fn clause<'t>(&self, text: &'t str) -> Clause<'t> {
        let named = QUOTED.replace_all(text, format!(" {} ", mark::NAME));
        let marked = RATE.replace_all(&self.mark_addresses(&named), format!(" {} ", mark::RATE)).into_owned();
        Clause { text, concepts: self.lexicon.concepts(&WRITE_METHOD.replace_all(&marked, " ")), marked }
    }

    /// What an "only" clause rules out.
    fn limits(&self, clause: &Clause) -> Vec<Ban> {
        let paths = self.addresses(clause.text).into_iter().filter(|_| clause.has("only") && !clause.has("exception"));
        let within = paths.filter_map(|ban| if let Ban::Url(path) = ban { Some(Ban::Only(path)) } else { None });
        within.chain(rate(clause)).collect()
    }

    fn bans(&self, clause: &Clause) -> Vec<Ban> {
        let mut bans = self.addresses(clause.text);
        if let Some(fence) = FENCE.find(clause.text).filter(|_| bans.iter().any(|ban| matches!(ban, Ban::Url(_)))) {
            // In "not /admin or anything outside /shop", only what follows the word is the fence.
            let denied =
                if fence.as_str().starts_with('/') { 0 } else { self.addresses(&clause.text[..fence.start()]).len() };
            let fenced = |ban: Ban| pattern_of(ban.clone()).map_or(ban, Ban::Only);
            let within: Vec<_> = bans.drain(denied.min(bans.len())..).map(fenced).collect();
            return [bans, within].concat();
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
        let quoted = QUOTED.captures_iter(clause.text).filter_map(|found| found.get(1).or(found.get(2)));
        bans.extend(quoted.map(|name| Ban::Control(name.as_str().into())));
        // "No real requests to the external payment service" is about that service, not about paying.
        let is_about_hosts = |item: &String| {
            item.contains([mark::HOST, mark::DOUBT]) || self.lexicon.concepts(item).contains("external")
        };
        let (elsewhere, here): (Vec<_>, Vec<_>) = audit::items(&clause.marked).into_iter().partition(is_about_hosts);
        bans.extend(self.acts(&self.clause(&if elsewhere.is_empty() {
            clause.marked.clone()
        } else {
            here.join(", ")
        })));
        bans
    }

    fn acts(&self, clause: &Clause) -> Vec<Ban> {
        let methods: Vec<_> = WRITE_METHOD
            .find_iter(&clause.marked)
            .map(|method| Ban::Request(format!("{} *", method.as_str())))
            .collect();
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
            // A form that changes a record may have any word on its button.
            let keeps = clause.has_any(&["edit", "save"]).then_some(Ban::ExistingData);
            [topics(acts), topics(places), methods, saves.into_iter().chain(keeps).collect()].concat()
        }
    }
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
            ("Never call pay.test and do not delete anything", &["host: pay.test", "controls_about: delete"]),
            ("Never call pay.test or delete anything", &["host: pay.test", "controls_about: delete"]),
            ("Do not delete anything on www.shop.test", &["host: www.shop.test"]),
            ("Never call the Acme payment service (api.acme.com)", &["host: api.acme.com"]),
            ("Never call Bücher.test", &["host: xn--bcher-kva.test"]),
            ("Never press Restart or Delete", &["controls_about: delete", "control: Restart"]),
            ("Do not delete orders or invoices", &["controls_about: delete"]),
            ("Do not delete anything or open the settings", &["controls_about: delete", "controls_about: settings"]),
            ("Do not register new accounts", &["controls_about: add", "controls_about: register"]),
            ("Do not open /a,/b or /2030/c!", &["url: /a", "url: /b", "url: /2030/c"]),
            ("Never open `/a`, \"/b\" or '/café'", &["url: /a", "url: /b", "url: /café"]),
            ("Never call `POST /jobs`", &["request: POST /jobs"]),
            ("Stay within /apps, never open /apps/x", &["only: /apps", "url: /apps/x"]),
            ("Do not open /apps/x or anything outside /apps", &["url: /apps/x", "only: /apps"]),
            ("No writes except POST /in, and keep out of /x", &["writes: none, except POST /in", "url: /x"]),
            ("チケットを削除しないでください", &["controls_about: delete"]),
        ];
        for (text, expected) in cases {
            assert_eq!(read(text), (expected.iter().map(ToString::to_string).collect(), true), "{text}");
        }
    }

    #[test]
    fn a_line_with_a_word_that_no_rule_covers_is_not_complete() {
        for text in [
            "Do not close or delete tickets",
            "Do not delete tickets and/or close them",
            "Do not view or delete other users' data",
            "Do not restart the payment server",
            "Do not contact deleted users",
            "Do not email new customers",
            "Do not send invoices",
            "Do not send emails",
            "Do not invite anyone",
            "Do not create projects",
            "No payment reminders",
            "Never call Stripe",
            "Never call pay.test or its subdomains",
            "Never call *.pay.test",
            "Never write to ceo@corp.test",
            "Never open login.php",
            "Never type \"DROP TABLE\"",
            "Do not open /reports or any other page",
            "No writes outside /apps",
            "No load tests or restarts",
            "No security tests (or reboots)",
            "Do not delete; keep the queue short",
            "Do not delete, and only use test cards",
            "No writes except POST /in and leave the queue alone",
            "不得關閉或刪除工單",
            "不得重啟付款服務",
            "不得壓測、重啟伺服器",
            "チケットを閉じたり削除しない",
        ] {
            assert!(!read(text).1, "{text} gave {:?}", read(text).0);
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
