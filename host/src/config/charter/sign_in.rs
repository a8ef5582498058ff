//! An account with its values read: all that it takes to be signed in.

use super::{Account, Setting};
use crate::config::yaml;
use crate::model::locator::Locator;
use crate::model::written;
use anyhow::{Context, Result, anyhow};
use indexmap::IndexMap;
use serde::Deserialize;
use std::path::Path;
use totp_rs::{Builder, Secret, Totp};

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
    totp: Option<Totp>,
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
    /// As the DevTools protocol takes them.
    pub cookies: Vec<serde_json::Map<String, serde_json::Value>>,
    /// By origin.
    pub local_storage: IndexMap<String, IndexMap<String, String>>,
}

impl SessionState {
    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        let cookies = self.cookies.iter().filter_map(|cookie| cookie.get("value")?.as_str());
        cookies.chain(self.local_storage.values().flat_map(IndexMap::values).map(String::as_str))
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
        let mut session_state = account
            .storage_state
            .as_deref()
            .map(storage_state)
            .transpose()
            .map_err(AccountError::Invalid)?
            .unwrap_or_default();
        session_state.headers.extend(
            value(&account.token)
                .map(|token| ("Authorization".into(), format!("Bearer {}", token.trim_start_matches("Bearer ")))),
        );
        session_state
            .headers
            .extend(account.headers.iter().filter_map(|(name, setting)| Some((name.clone(), setting.read().ok()?))));
        let sources: Vec<_> =
            account.settings().map(|(name, setting)| format!("the {name} from {setting:?}")).collect();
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

    pub fn one_time_code(&self) -> Option<String> {
        self.totp.as_ref().map(|totp| totp.generate_current().to_string())
    }

    pub fn expand(&self, text: &Setting) -> String {
        let text = text.read().unwrap_or_default();
        let code = self.one_time_code().unwrap_or_default();
        text.replace("{{totp}}", &code).replace("{{username}}", &self.username).replace("{{password}}", &self.password)
    }
}

pub fn totp(secret: &str) -> Result<Totp> {
    let plain = || {
        Secret::try_from_base32(secret.replace([' ', '='], "").to_uppercase())
            .ok()
            .map(|it| Builder::new().with_secret(it).build_noncompliant())
    };
    Totp::from_url_unchecked(secret)
        .ok()
        .or_else(plain)
        .ok_or_else(|| anyhow!("`totp` is neither a Base32 secret nor an otpauth:// address"))
}

/// The file that Playwright's `context.storageState()` writes.
fn storage_state(file: &Path) -> Result<SessionState> {
    #[derive(Deserialize)]
    struct State {
        #[serde(default)]
        cookies: Vec<serde_json::Map<String, serde_json::Value>>,
        #[serde(default)]
        origins: Vec<Origin>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Origin {
        origin: String,
        #[serde(default)]
        local_storage: Vec<Item>,
    }
    #[derive(Deserialize)]
    struct Item {
        name: String,
        value: String,
    }
    let State { mut cookies, origins } = yaml::typed(yaml::read_input(file)?)
        .with_context(|| format!("{} is no Playwright storage state", file.display()))?;
    // Playwright writes -1 for a session cookie, which Chromium takes for one that has expired.
    cookies.iter_mut().for_each(|cookie| cookie.retain(|key, value| key != "expires" || value.as_f64() > Some(0.0)));
    let items = |origin: Origin| {
        (origin.origin, origin.local_storage.into_iter().map(|it| (it.name, it.value)).collect::<IndexMap<_, _>>())
    };
    Ok(SessionState { cookies, local_storage: origins.into_iter().map(items).collect(), ..SessionState::default() })
}
