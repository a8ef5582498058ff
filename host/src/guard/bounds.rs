//! What the charter forbids, ready to match.

use super::allowed::AllowedWrites;
use super::{Refusal, prose};
use crate::config::charter::{Ban, Charter, Prohibition, Rate, Rule, Writes};
use crate::model::address::Host;
use crate::model::http::is_loopback;
use crate::model::lexicon::{Lexicon, Normal};
use crate::model::pattern::UrlPattern;
use anyhow::{Context, Result};
use serde::Serialize;
use url::{Origin, Url};

/// A prohibition and what was made of it.
#[derive(Clone, Debug, Serialize)]
pub struct Understood {
    pub text: String,
    pub enforced: bool,
    pub rules: Vec<Rule>,
}

/// A rule about URLs, ready to match.
#[derive(Clone, Debug)]
struct UrlRule {
    rule: Rule,
    /// `None` for a rule that covers every URL but its exceptions.
    covers: Option<UrlPattern>,
    except: Vec<UrlPattern>,
}

impl UrlRule {
    fn applies(&self, method: &str, url: &Url) -> bool {
        UrlPattern::catches(self.covers.as_ref(), &self.except, method, url)
    }
}

#[derive(Clone, Debug)]
pub struct Bounds {
    pub prohibitions: Vec<Understood>,
    pub writes: Writes,
    /// `writes` is `none` only because a prohibition was not understood.
    pub fails_closed: bool,
    pub rate: Option<Rate>,
    /// For an agent with no charter: every web address is allowed, and is the app's once it has been opened.
    pub is_open: bool,
    pub(super) target: Url,
    pub(super) allowed_writes: AllowedWrites,
    /// The login names of the accounts.
    pub(super) usernames: Vec<String>,
    origins: Vec<Origin>,
    /// The charter's own `writes`, which no exception in prose can loosen.
    stated_writes: Writes,
    url_rules: Vec<UrlRule>,
    hosts: Vec<(Host, Rule)>,
}

impl Bounds {
    pub fn new(charter: &Charter, lexicon: &Lexicon) -> Result<Self> {
        let reader =
            prose::Reader { lexicon, target: &charter.target, replaced_target: charter.replaced_target.as_ref() };
        let understand = |prohibition: &Prohibition| match prohibition {
            Prohibition::Rule(rule) => Understood { text: rule.to_string(), enforced: true, rules: vec![rule.clone()] },
            Prohibition::Prose(text) => {
                let reading = reader.read(text);
                Understood { text: text.clone(), enforced: reading.is_complete, rules: reading.rules }
            }
        };
        let prohibitions: Vec<_> = charter.prohibitions.iter().map(understand).collect();
        let rules = || prohibitions.iter().flat_map(|it| &it.rules);

        let is_local = is_loopback(&charter.target);
        let bans_writes = rules().any(|rule| rule.ban == Ban::Writes);
        let fails_closed =
            !is_local && !bans_writes && charter.writes.is_none() && prohibitions.iter().any(|it| !it.enforced);
        let loosest = if rules().any(|rule| rule.ban == Ban::ExistingData) { Writes::Own } else { Writes::Any };
        let stated_writes =
            if fails_closed { Writes::None } else { charter.writes.unwrap_or(Writes::Own).min(loosest) };
        let rates = rules().filter_map(|rule| match rule.ban {
            Ban::Haste => (!is_local).then_some(Rate::HUMAN),
            Ban::FasterThan(rate) => Some(rate),
            _ => None,
        });
        let stated_rate = charter.rate_limit.or((!is_local).then_some(Rate::POLITE));
        let host = |rule: &Rule| match &rule.ban {
            Ban::Host(text) => Some((Host::parse(text)?, rule.clone())),
            _ => None,
        };
        Ok(Self {
            hosts: rules().filter_map(host).collect(),
            writes: if bans_writes { Writes::None } else { stated_writes },
            fails_closed,
            is_open: false,
            allowed_writes: AllowedWrites::new(&charter.allowed_writes).context("`allowed_writes`")?,
            usernames: charter.accounts.values().filter_map(|it| it.username.as_ref()?.read().ok()).collect(),
            rate: rates.chain(stated_rate).min_by(|first, second| first.0.total_cmp(&second.0)),
            target: charter.target.clone(),
            origins: [&charter.target]
                .into_iter()
                .chain(&charter.api_base)
                .chain(&charter.origins)
                .map(Url::origin)
                .collect(),
            stated_writes,
            url_rules: rules()
                .filter_map(|rule| compile(rule).transpose())
                .collect::<Result<_>>()
                .context("`out_of_bounds`")?,
            prohibitions,
        })
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.prohibitions.iter().flat_map(|prohibition| &prohibition.rules)
    }

    pub fn origins(&self) -> Vec<String> {
        Vec::from_iter(indexmap::IndexSet::<_>::from_iter(self.origins.iter().map(Origin::ascii_serialization)))
    }

    pub(super) fn has_origin(&self, url: &Url) -> bool {
        self.origins.contains(&url.origin())
    }

    pub(super) fn url_of_the_app(&self, address: &str) -> Result<Url, Refusal> {
        Url::parse(address).ok().filter(|url| self.has_origin(url)).ok_or(Refusal::LeavesTheApp)
    }

    /// Each as `NAME` or `NAME:PORT`.
    pub fn denied_hosts(&self) -> Vec<String> {
        self.hosts.iter().flat_map(|(host, _)| host.spellings()).collect()
    }

    /// The rule that switches a lens off, by its id or by one of its keywords.
    pub fn lens_ban(&self, id: &str, keywords: &[String]) -> Option<&Rule> {
        self.rules().find(|rule| match &rule.ban {
            Ban::Lens(banned) => banned == id,
            Ban::Technique(concept) => keywords.contains(concept),
            _ => false,
        })
    }

    /// The rule that denies a request whatever its purpose.
    pub(super) fn denial(&self, method: &str, url: &Url) -> Option<&Rule> {
        let by_host = self.hosts.iter().find(|(host, _)| host.serves(url)).map(|(_, rule)| rule);
        let denies = |it: &&UrlRule| matches!(it.rule.ban, Ban::Url(_) | Ban::Request(_)) && it.applies(method, url);
        by_host.or_else(|| self.url_rules.iter().find(denies).map(|it| &it.rule))
    }

    /// One of the `only` rules, if a page lies outside all of them.
    pub(super) fn fence(&self, url: &Url) -> Option<&Rule> {
        let fences = self.url_rules.iter().filter(|it| matches!(it.rule.ban, Ban::Only(_)));
        let first = fences.clone().next()?;
        let patterns: Vec<_> = fences.flat_map(|it| it.covers.iter().chain(&it.except)).collect();
        (*url != self.target && !UrlPattern::admit(&patterns, url, &self.target)).then_some(&first.rule)
    }

    pub(super) fn keeps_existing_data(&self) -> bool {
        self.rules().any(|rule| rule.ban == Ban::ExistingData)
    }

    pub(super) fn forbids_write(&self, method: &str, url: &Url) -> bool {
        self.stated_writes == Writes::None
            || self.url_rules.iter().any(|it| it.rule.ban == Ban::Writes && it.applies(method, url))
    }

    /// The rule that bans a control with this name and these concepts.
    pub(super) fn control_ban(&self, lexicon: &Lexicon, name: &str, is_about: impl Fn(&str) -> bool) -> Option<&Rule> {
        let says = |text: &String| {
            name.to_lowercase().contains(&text.to_lowercase()) || Normal::of(name).contains(&Normal::of(text))
        };
        // "刪除" also bans "Delete".
        let transport = |text: &String| {
            let concepts = lexicon.concepts(text);
            !concepts.is_empty() && lexicon.unknown_words(text).is_empty() && concepts.iter().all(|it| is_about(it))
        };
        self.rules().filter(|rule| !rule.except.iter().any(says)).find(|rule| match &rule.ban {
            Ban::Control(text) => says(text) || transport(text),
            Ban::Topic(concept) => is_about(concept),
            _ => false,
        })
    }
}

fn compile(rule: &Rule) -> Result<Option<UrlRule>> {
    let covers = match &rule.ban {
        Ban::Url(text) | Ban::Request(text) | Ban::Only(text) => Some(UrlPattern::new(text)?),
        Ban::Writes => None,
        _ => return Ok(None),
    };
    let except = rule.except.iter().map(|text| UrlPattern::new(text)).collect::<Result<_>>()?;
    Ok(Some(UrlRule { rule: rule.clone(), covers, except }))
}
