//! Assertions about the page. Each takes one look, and changes nothing.

use super::StepRunner;
use crate::model::locator::Locator;
use crate::transport::session::Session;
use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Assertion {
    ElementText {
        selector: Locator,
        contains: Option<String>,
    },
    ElementVisible {
        selector: Locator,
    },
    ElementNotVisible {
        selector: Locator,
    },
    ElementCount {
        selector: Locator,
        expected: usize,
    },
    ElementAttribute {
        selector: Locator,
        attribute: String,
        expected: String,
    },
    UrlContains {
        expected: String,
    },
    Title {
        expected: String,
    },
    Screenshot {},
    CookieExists {
        name: String,
    },
    CookieValue {
        name: String,
        expected: String,
        #[serde(default)]
        r#match: Match,
    },
    LocalstorageExists {
        key: String,
    },
    LocalstorageValue {
        key: String,
        expected: String,
        #[serde(default)]
        r#match: Match,
    },
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Match {
    #[default]
    Exact,
    Contains,
}

#[derive(Default)]
pub struct Checked {
    pub kind: String,
    pub passed: bool,
    pub expected: String,
    pub actual: String,
    pub message: String,
}

impl Checked {
    pub(super) fn new(passed: bool, expected: impl ToString, actual: impl ToString) -> Self {
        Self {
            passed,
            expected: expected.to_string(),
            actual: actual.to_string().chars().take(200).collect(),
            ..Self::default()
        }
    }

    /// One that could not be checked has failed.
    pub(super) fn of(written: &Value, outcome: Result<Self>) -> Self {
        let checked = outcome.unwrap_or_else(|error| Self { message: format!("{error:#}"), ..Self::default() });
        Self { kind: written["type"].as_str().unwrap_or_default().into(), ..checked }
    }

    fn presence(is_there: bool) -> Self {
        Self::new(is_there, "present", if is_there { "present" } else { "absent" })
    }

    fn comparison(actual: Option<&str>, expected: &str, how: &Match) -> Self {
        let agrees =
            |actual: &str| if matches!(how, Match::Contains) { actual.contains(expected) } else { actual == expected };
        Self::new(actual.is_some_and(agrees), expected, actual.unwrap_or("absent"))
    }
}

impl StepRunner<'_> {
    pub async fn assert(&self, session: Option<&Session>, written: &Value) -> Checked {
        Checked::of(written, self.check(session, written).await)
    }

    async fn check(&self, session: Option<&Session>, written: &Value) -> Result<Checked> {
        let assertion = serde_json::from_value(self.variables.expand_all(written))?;
        let session = session.context("no page is open; take a browser step first")?;
        let cookie = async |name: &str| session.live_page()?.cookie(name).await;
        let visibility = |is_visible| if is_visible { "visible" } else { "not visible" };
        Ok(match &assertion {
            Assertion::ElementText { selector, contains } => {
                let (seen, wanted) = (self.locate(session, selector).await?, contains.as_deref().unwrap_or_default());
                let actual = if seen.count == 0 { "absent" } else { seen.text.trim() };
                Checked::new(!seen.text.trim().is_empty() && seen.text.contains(wanted), wanted, self.mask(actual))
            }
            Assertion::ElementVisible { selector } | Assertion::ElementNotVisible { selector } => {
                let (wanted, seen) =
                    (matches!(assertion, Assertion::ElementVisible { .. }), self.locate(session, selector).await?);
                Checked::new(seen.visible == wanted, visibility(wanted), visibility(seen.visible))
            }
            Assertion::ElementCount { selector, expected } => {
                let count = self.locate(session, selector).await?.count;
                Checked::new(count == *expected, expected, count)
            }
            Assertion::ElementAttribute { selector, attribute, expected } => Checked::comparison(
                self.locate(session, selector).await?.attributes.get(attribute).map(String::as_str),
                expected,
                &Match::Exact,
            ),
            Assertion::UrlContains { expected } => {
                Checked::comparison(Some(&self.location(session, "").await?.url), expected, &Match::Contains)
            }
            Assertion::Title { expected } => {
                Checked::comparison(Some(&self.location(session, "").await?.title), expected, &Match::Exact)
            }
            Assertion::Screenshot {} => Checked::new(true, "", ""),
            Assertion::CookieExists { name } => Checked::presence(cookie(name).await?.is_some()),
            Assertion::CookieValue { name, expected, r#match } => {
                Checked::comparison(cookie(name).await?.as_deref(), expected, r#match)
            }
            Assertion::LocalstorageExists { key } => {
                Checked::presence(self.location(session, key).await?.stored.is_some())
            }
            Assertion::LocalstorageValue { key, expected, r#match } => {
                Checked::comparison(self.location(session, key).await?.stored.as_deref(), expected, r#match)
            }
        })
    }
}
