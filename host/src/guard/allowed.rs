//! The charter's `allowed_writes`: what `writes: own` would stop, and may go through.

use crate::config::charter::{Ban, Prohibition, Rule};
use crate::model::pattern::UrlPattern;
use anyhow::{Result, bail, ensure};
use url::Url;

#[derive(Clone, Debug, Default)]
pub struct AllowedWrites {
    requests: Vec<AllowedRequest>,
    /// Each with its exceptions.
    controls: Vec<(String, Vec<String>)>,
}

#[derive(Clone, Debug)]
struct AllowedRequest {
    pattern: UrlPattern,
    /// What follows `#`: one operation of an endpoint that has several.
    name: Option<String>,
    except: Vec<UrlPattern>,
}

impl AllowedWrites {
    pub fn new(entries: &[Prohibition]) -> Result<Self> {
        let mut allowed = Self::default();
        for entry in entries {
            match entry {
                Prohibition::Rule(Rule { ban: Ban::Request(glob) | Ban::Url(glob), except }) => {
                    let except = except.iter().map(|it| UrlPattern::new(it)).collect::<Result<_>>()?;
                    let (glob, name) =
                        glob.split_once('#').map_or((glob.as_str(), None), |(glob, name)| (glob, Some(name.into())));
                    allowed.requests.push(AllowedRequest { pattern: UrlPattern::new(glob)?, name, except });
                }
                Prohibition::Rule(Rule { ban: Ban::Control(text), except }) => {
                    ensure!(!text.trim().is_empty(), "`control` is empty; give the text of the control");
                    allowed.controls.push((text.to_lowercase(), except.iter().map(|it| it.to_lowercase()).collect()));
                }
                Prohibition::Rule(rule) => bail!("`{rule}` allows no write; use `request`, `url` or `control`"),
                Prohibition::Prose(text) => {
                    bail!(
                        "\"{text}\" is prose; write a rule such as {{request: POST /api/likes}} or {{control: Publish}}"
                    )
                }
            }
        }
        Ok(allowed)
    }

    pub fn has_requests(&self) -> bool {
        !self.requests.is_empty()
    }

    pub fn has_request(&self, method: &str, url: &Url) -> bool {
        let mut endpoint = url.clone();
        endpoint.set_fragment(None);
        // Every server must take it for what is allowed, and none for an exception.
        let is_surely = |pattern| !UrlPattern::catches(None, std::slice::from_ref(pattern), method, &endpoint);
        self.requests.iter().any(|AllowedRequest { pattern, name, except }| {
            is_surely(pattern)
                && name.as_deref().is_none_or(|it| Some(it) == url.fragment())
                && !except.iter().any(|it| it.matches(method, url))
        })
    }

    /// By whole words, since "Publish" must not allow "Unpublish".
    pub fn has_control(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        let is_a_letter = |c: Option<char>| c.is_some_and(|c| c.is_alphanumeric() && c < '\u{2e80}');
        let says = |text: &String| {
            name.match_indices(text.as_str()).any(|(at, _)| {
                !is_a_letter(name[..at].chars().next_back()) && !is_a_letter(name[at + text.len()..].chars().next())
            })
        };
        self.controls.iter().any(|(text, except)| says(text) && !except.iter().any(|it| name.contains(it)))
    }
}
