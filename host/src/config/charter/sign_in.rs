//! An account with its values read: all that it takes to be signed in.

use super::{Account, Cookie, Setting, StorageState};
use crate::model::locator::Locator;
use crate::model::written;
use anyhow::{Result, anyhow};
use serde::Deserialize;
use totp_rs::{Algorithm, Builder, Secret, Totp};
use url::Url;

/// One of `login_steps`. A text may be `env:NAME`, or hold `{{username}}`, `{{password}}` or `{{totp}}`.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum LoginStep {
    Goto(String),
    Click(Locator),
    Check(Locator),
    #[serde(alias = "fill")]
    Type {
        selector: Locator,
        #[serde(alias = "value", deserialize_with = "written::exact")]
        text: Option<Setting>,
    },
    SelectOption {
        selector: Locator,
        value: String,
    },
    Press {
        selector: Locator,
        key: String,
    },
    WaitForSelector(Locator),
    WaitForUrl(String),
}

/// Never printed, since it holds secrets.
#[derive(Default)]
pub struct SignIn {
    pub username: String,
    pub password: String,
    pub totp: Option<Totp>,
    pub login_url: Option<String>,
    pub steps: Vec<LoginStep>,
    pub session_state: SessionState,
    /// Where its values come from, for a message that they were refused.
    pub sources: String,
}

/// What a tab carries from its start, to be signed in with no typing. Never printed, since it holds secrets.
#[derive(Clone, Default)]
pub struct SessionState {
    /// Sent to the app's origins only.
    pub headers: Vec<(String, String)>,
    pub storage: StorageState,
}

impl SessionState {
    /// Makes a `Cookie` header real cookies of the app's hosts, which its scripts can read and its server replace.
    pub fn set_cookies_from_the_header<'a>(&mut self, addresses: impl Iterator<Item = &'a Url>) {
        let mut addresses: Vec<_> = addresses.collect();
        addresses.sort_by_key(|url| (url.host_str(), url.scheme()));
        addresses.dedup_by_key(|url| url.host_str());
        for (_, header) in
            self.headers.extract_if(.., |(name, value)| name.eq_ignore_ascii_case("cookie") && value.contains('='))
        {
            self.storage.cookies.extend(addresses.iter().flat_map(|url| Cookie::all_in(&header, url)));
        }
    }
}

/// Why an account cannot be used.
pub enum AccountError {
    Variables(Vec<String>),
    Invalid(anyhow::Error),
}

impl SignIn {
    pub fn read(account: &Account) -> Result<Self, AccountError> {
        let unset: Vec<_> = account.settings().filter_map(|(_, setting)| setting.read().err()).collect();
        if !unset.is_empty() {
            return Err(AccountError::Variables(unset));
        }
        let value = |setting: &Option<Setting>| setting.as_ref().and_then(|it| it.read().ok());
        let storage = account.storage_state.as_deref().map(StorageState::read).transpose();
        let storage = storage.map_err(AccountError::Invalid)?.unwrap_or_default();
        let mut session_state = SessionState { storage, headers: Vec::new() };
        session_state.headers.extend(
            value(&account.token)
                .map(|token| ("Authorization".into(), format!("Bearer {}", token.trim_start_matches("Bearer ")))),
        );
        session_state
            .headers
            .extend(account.headers.iter().filter_map(|(name, setting)| Some((name.clone(), setting.read().ok()?))));
        let mut sources: Vec<_> =
            account.settings().map(|(name, setting)| format!("the {name} from {setting:?}")).collect();
        sources.extend(account.storage_state.iter().map(|file| format!("the storage state in {}", file.display())));
        Ok(Self {
            username: value(&account.username).unwrap_or_default(),
            password: value(&account.password).unwrap_or_default(),
            totp: value(&account.totp).map(|secret| totp(&secret)).transpose().map_err(AccountError::Invalid)?,
            login_url: account.login_url.clone(),
            steps: account.login_steps.clone(),
            session_state,
            sources: if sources.is_empty() { "`auth_context`".into() } else { sources.join(" and ") },
        })
    }

    /// Whether there is something to do at a login form.
    pub fn can_type(&self) -> bool {
        !self.password.is_empty() || !self.steps.is_empty()
    }

    pub fn expand(&self, text: &str) -> String {
        text.replace("{{username}}", &self.username).replace("{{password}}", &self.password)
    }
}

/// The library's own reading of an address refuses many that authenticators take.
pub fn totp(written: &str) -> Result<Totp> {
    let url = Url::parse(written.trim()).ok().filter(|it| it.scheme() == "otpauth");
    let parameter =
        |name: &str| Some(url.as_ref()?.query_pairs().find(|it| it.0.eq_ignore_ascii_case(name))?.1.to_uppercase());
    let read = || {
        let secret = if url.is_some() { parameter("secret")? } else { written.to_uppercase() };
        let algorithm = match parameter("algorithm").unwrap_or_default().replace('-', "").as_str() {
            "" | "SHA1" => Algorithm::SHA1,
            "SHA256" => Algorithm::SHA256,
            "SHA512" => Algorithm::SHA512,
            _ => return None,
        };
        let builder = Builder::new().with_secret(Secret::try_from_base32(secret.replace([' ', '='], "")).ok()?);
        let digits = parameter("digits").map_or(Some(6), |it| it.parse().ok()).filter(|it| (1..10).contains(it))?;
        let period = parameter("period").map_or(Some(30), |it| it.parse().ok()).filter(|it| *it > 0)?;
        Some(builder.with_algorithm(algorithm).with_digits(digits).with_step_duration(period).build_noncompliant())
    };
    read().ok_or_else(|| anyhow!("`totp` is neither a Base32 secret nor an otpauth:// address"))
}
