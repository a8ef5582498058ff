//! Whether a clause's bans cover all that it says.
//!
//! A clause is a list of items. Each item needs a *head*, a word that gave a ban, and every other word of it must be
//! grammar or only narrow the head: "tickets" does in "delete tickets", but "restart" does not in "restart the shop".

use super::{CHANGES, WRITE_METHOD, mark, pattern};
use crate::config::charter::Ban;
use crate::model::lexicon::{Concepts, Kind, Lexicon, Normal};
use regex::Regex;
use std::sync::LazyLock;

static ITEM_END: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)[,、/／&+]|或者?|以?及|[和與与跟並并也やと]|たり|または|\b(?:or|and|nor|then|plus|also|as well as)\b")
});
/// A bracket that gives examples, and does not go on with the list.
static EXAMPLES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)[(（]\s*(?<more>(?:or|and|nor)\b|或)?[^()（）]*[)）]"));
/// A verb whose object is a control.
static OPERATES: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:click|press|tap|push|open)|button|[點点按押]"));

const ARTICLES: &str = "a an the their our your my 的";
/// These add nothing to a ban, beside the lexicon's `filler`.
static GRAMMAR: LazyLock<Vec<String>> = LazyLock::new(|| {
    stems(
        "press tap push hit enter access browse navigate follow run running perform trigger attempt submit submitting \
         using going stay keep out off under inside within ever you we may shall will s t mustn shouldn nothing than \
         against 不 做 對 对 到 進入 进入 進行 进行 執行 执行 使用 嘗試 尝试 開啟 打開 打开 點擊 点击 點 点 按 碰 用 能 請 请 \
         這個 这个 這 这 こ し する ません ください で へ アクセス 開か 押さ 入ら",
    )
});
/// Nouns that say only what kind of thing the head is.
static KINDS: LazyLock<Vec<String>> = LazyLock::new(|| {
    stems("link url route menu tab panel dashboard console portal target build 操作 真實 真实 區 区 連結 链接 例")
});
/// Words about traffic. They go with an address or a write; with a place they name an act, as in "send invoices".
static TRAFFIC: LazyLock<Vec<String>> = LazyLock::new(|| {
    stems(
        "call send connect reach talk fetch load traffic host domain server service provider gateway system \
         environment staging 打 呼叫 调用 連線 连接 連 连 存取 訪問 访问 送出 發送 发送 服務 服务 網站 网站 接続",
    )
});
/// Concepts that shape a sentence, or name a kind of thing.
const NEUTRAL: &[&str] = &["all", "only", "exception", "allowed", "threshold", "control", "form", "interface", "api"];

fn stems(words: &str) -> Vec<String> {
    words.split_whitespace().map(|word| Normal::of(word).to_string()).collect()
}

/// What a word that gave a ban names.
#[derive(Clone, Copy, PartialEq)]
enum Head {
    Host,
    OtherOrigins,
    Path,
    Control,
    Place,
    Act,
    Write,
    /// A pace, or a kind of testing.
    Manner,
}

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Head(Head),
    Article,
    Grammar,
    /// The Japanese particle that follows an object.
    ObjectEnd,
    Neutral,
    Traffic,
    /// "Data", "existing", "other users".
    Records,
    /// A place that is not banned.
    Place {
        is_unspaced: bool,
    },
    /// An act or a write that is not banned here, though it is on a denied host.
    Deed {
        is_a_write: bool,
    },
    /// No ban covers it, wherever it stands.
    Beyond,
    Other {
        is_unspaced: bool,
    },
}

pub fn items(text: &str) -> Vec<String> {
    let text = text.replace("こと", " ").replace(['(', ')', '（', '）'], " ");
    ITEM_END.split(&text).map(String::from).collect()
}

pub struct Audit<'a> {
    pub lexicon: &'a Lexicon,
    pub bans: &'a [Ban],
    /// The addresses that the clause is about. A word of one only repeats it.
    pub addresses: Normal,
}

/// Bans for the items that had none, and whether the clause is then covered.
pub struct Verdict {
    pub further_bans: Vec<Ban>,
    pub is_covered: bool,
}

impl Audit<'_> {
    /// `text` has marks in place of addresses, names and rates.
    pub fn of(&self, text: &str) -> Verdict {
        let is_about_manner = !self.bans.is_empty() && self.bans.iter().all(Ban::is_about_manner);
        let text = EXAMPLES.replace_all(text, |found: &regex::Captures| {
            if is_about_manner && found.name("more").is_none() { " ".into() } else { found[0].to_string() }
        });
        let items = items(&text);
        let mut verdict = Verdict { further_bans: Vec::new(), is_covered: true };
        let mut takes_objects = false;
        for (index, item) in items.iter().enumerate() {
            let words = self.words(item);
            if words.iter().any(|word| matches!(word, Word::Head(_))) {
                verdict.is_covered &= (0..words.len()).all(|at| is_accounted_for(&words, at));
                takes_objects = words.iter().rev().skip(1).any(|it| matches!(it, Word::Head(Head::Act | Head::Write)));
                continue;
            }
            // "Do not delete orders or invoices."
            let is_an_object = |word: &Word| matches!(word, Word::Article | Word::Records | Word::Place { .. });
            // "Do not open or call /x" is covered, and "do not open or delete orders" is not.
            let shares_an_object = self.bans.iter().any(Ban::keeps_out);
            let is_a_bare_verb = |word: &Word| match word {
                Word::Article => true,
                // "Do not open any page", and the next clause has "other than /x".
                Word::Neutral => shares_an_object && items.len() == 1,
                Word::Grammar => shares_an_object || index + 1 == items.len(),
                Word::Traffic => shares_an_object && index + 1 < items.len(),
                _ => false,
            };
            if !(words.iter().all(is_a_bare_verb) || (takes_objects && words.iter().all(is_an_object))) {
                verdict.is_covered &= self.ban_by_name(item, OPERATES.is_match(&text), &mut verdict.further_bans);
            }
        }
        verdict
    }

    /// Whether a text says nothing beyond its addresses.
    pub fn is_empty_talk(&self, text: &str) -> bool {
        let is_empty = |it: &Word| {
            matches!(
                it,
                Word::Head(Head::Path | Head::Host) | Word::Article | Word::Grammar | Word::Neutral | Word::Traffic
            )
        };
        self.words(text).iter().all(is_empty)
    }

    /// Bans an item of one word by that word. Returns whether that is surely what was meant.
    fn ban_by_name(&self, item: &str, names_controls: bool, bans: &mut Vec<Ban>) -> bool {
        let says_something = |word: &&str| {
            !self.words(word).iter().all(|it| matches!(it, Word::Article | Word::Grammar | Word::Neutral))
        };
        let content: Vec<_> = item.split_whitespace().filter(says_something).collect();
        let [word] = content[..] else { return false };
        let name = word.trim_matches(|c: char| !c.is_alphanumeric());
        let is_a_name = names_controls && name.starts_with(char::is_uppercase);
        match self.words(word)[..] {
            [Word::Place { .. }] => {
                bans.extend(self.lexicon.concepts(name).into_iter().map(Ban::Topic));
                true
            }
            [Word::Other { is_unspaced: false }] if is_a_name || self.lexicon.concepts(name).is_empty() => {
                bans.extend(name.contains(char::is_alphabetic).then(|| Ban::Control(name.into())));
                is_a_name
            }
            _ => false,
        }
    }

    fn words(&self, item: &str) -> Vec<Word> {
        let mut words = Vec::new();
        let item = WRITE_METHOD.replace_all(item, mark::METHOD.to_string());
        for part in item.split_inclusive(|c| self.marked(c).is_some()) {
            let phrases = self.lexicon.phrases(part);
            words.extend(phrases.iter().map(|(phrase, concepts)| self.word(phrase, concepts.as_ref())));
            words.extend(part.chars().last().and_then(|c| self.marked(c)));
        }
        words
    }

    fn marked(&self, c: char) -> Option<Word> {
        let bans_methods = || self.bans.iter().any(|ban| matches!(ban, Ban::Writes | Ban::Request(_)));
        Some(match c {
            mark::HOST => Word::Head(Head::Host),
            mark::PATH => Word::Head(Head::Path),
            mark::NAME if self.bans.iter().any(|ban| matches!(ban, Ban::Control(_))) => Word::Head(Head::Control),
            mark::RATE if self.bans.iter().any(Ban::is_about_manner) => Word::Head(Head::Manner),
            mark::METHOD if bans_methods() => Word::Head(Head::Write),
            mark::METHOD => Word::Deed { is_a_write: true },
            mark::TARGET => Word::Neutral,
            // A wildcard or an e-mail address is more than the host in it.
            mark::NAME | mark::RATE | mark::DOUBT | '*' | '@' => Word::Beyond,
            _ => return None,
        })
    }

    fn word(&self, phrase: &Normal, concepts: Option<&Concepts>) -> Word {
        let (text, is_unspaced) = (phrase.to_string(), phrase.is_unspaced());
        let meanings: Vec<_> = concepts.into_iter().flatten().map(|it| self.meaning(it, is_unspaced)).collect();
        let known = meanings.iter().find(|it| matches!(it, Word::Head(_))).or(meanings.first());
        match known {
            Some(word) if !matches!(word, Word::Other { .. }) => *word,
            _ if text == "を" => Word::ObjectEnd,
            _ if ARTICLES.split(' ').any(|article| article == text) => Word::Article,
            _ if concepts.is_some_and(Concepts::is_empty) || is_made_of(phrase, &[&GRAMMAR]) => Word::Grammar,
            _ if is_made_of(phrase, &[&GRAMMAR, &KINDS]) => Word::Neutral,
            _ if is_made_of(phrase, &[&GRAMMAR, &KINDS, &TRAFFIC]) => Word::Traffic,
            _ if self.addresses.contains(phrase) => Word::Traffic,
            _ => Word::Other { is_unspaced },
        }
    }

    fn meaning(&self, concept: &str, is_unspaced: bool) -> Word {
        let has = |ban: Ban| self.bans.contains(&ban);
        let (kind, is_a_topic) = (self.lexicon.kind(concept), has(Ban::Topic(concept.into())));
        let keeps_records = has(Ban::ExistingData) || has(Ban::Topic("password".into()));
        match concept {
            "write" | "read-only" if has(Ban::Writes) => Word::Head(Head::Write),
            "write" | "read-only" => Word::Deed { is_a_write: true },
            _ if kind == Kind::Act && has(Ban::Writes) && !["download", "sign-out"].contains(&concept) => {
                Word::Head(Head::Act)
            }
            // Any form may make the app send mail or make a record, whatever its button says.
            "send" => Word::Beyond,
            "add" => Word::Other { is_unspaced: false },
            _ if kind == Kind::Act && (is_a_topic || (keeps_records && CHANGES.contains(&concept))) => {
                Word::Head(Head::Act)
            }
            _ if kind == Kind::Act => Word::Deed { is_a_write: false },
            _ if is_a_topic => Word::Head(Head::Place),
            _ if kind == Kind::Place => Word::Place { is_unspaced },
            _ if has(Ban::Technique(concept.into())) => Word::Head(Head::Manner),
            "fast" if self.bans.iter().any(Ban::is_about_manner) => Word::Head(Head::Manner),
            "external" | "production" if has(Ban::OtherOrigins) => Word::Head(Head::OtherOrigins),
            "path" if self.bans.iter().any(|ban| matches!(ban, Ban::Only(_))) => Word::Head(Head::Path),
            "external" | "production" | "elsewhere" | "path" => Word::Neutral,
            "data" | "existing" | "others" => Word::Records,
            "negation" => Word::Grammar,
            _ if NEUTRAL.contains(&concept) => Word::Neutral,
            _ => Word::Other { is_unspaced },
        }
    }
}

/// Whether a word is in the lists. Unspaced text may be several of their words in a row.
fn is_made_of(phrase: &Normal, lists: &[&Vec<String>]) -> bool {
    let text = phrase.to_string();
    let mut rest = text.as_str();
    while !rest.is_empty() {
        let fits = |word: &&String| if phrase.is_unspaced() { rest.starts_with(*word) } else { rest == *word };
        let Some(length) = lists.iter().copied().flatten().filter(fits).map(String::len).max() else { return false };
        rest = &rest[length..];
    }
    true
}

fn is_accounted_for(words: &[Word], at: usize) -> bool {
    let among = |words: &[Word], heads: &[Head]| heads.iter().any(|head| words.contains(&Word::Head(*head)));
    let has = |heads: &[Head]| among(words, heads);
    let object_end = words[at..].iter().position(|word| *word == Word::ObjectEnd);
    let is_an_object = among(&words[..at], &[Head::Act, Head::Write, Head::Manner])
        || object_end.is_some_and(|end| among(&words[at + end..], &[Head::Act, Head::Write]));
    match words[at] {
        Word::Head(_) | Word::Article | Word::Grammar | Word::ObjectEnd | Word::Neutral | Word::Records => true,
        Word::Traffic => is_an_object || has(&[Head::Host, Head::OtherOrigins, Head::Path, Head::Write, Head::Manner]),
        Word::Place { is_unspaced } => {
            is_an_object || has(&[Head::Host, Head::OtherOrigins]) || (is_unspaced && has(&[Head::Act, Head::Write]))
        }
        Word::Deed { is_a_write } => has(&[Head::Host]) || (is_a_write && has(&[Head::OtherOrigins])),
        // Chinese and Japanese put what describes a manner before it.
        Word::Other { is_unspaced } => is_an_object || (is_unspaced && has(&[Head::Manner])),
        Word::Beyond => false,
    }
}
