//! The charter: a goal, a scope, oracles and bounds, but no route.

mod account;
mod draft;
mod limits;
mod project;
mod resolve;
mod roles;
mod rule;
mod sign_in;
mod storage_state;

pub use account::{Account, Setting};
pub use draft::{Draft, Prohibition};
pub use limits::{Rate, TimeLimit, Writes};
pub use project::Project;
pub use resolve::Source;
pub use roles::{Accounts, AuthContext, prefix_of_its_variables};
pub use rule::{Ban, Rule};
pub use sign_in::{AccountError, LoginStep, SessionState, SignIn, totp};
pub use storage_state::{Cookie, Database, Item, OriginStorage, StorageState, Store};

use crate::config::secrets::AddressTokens;
use crate::model::call::Call;
use crate::model::lexicon::Entries;
use crate::model::role::Role;
use indexmap::IndexMap;
use std::path::PathBuf;
use std::time::Duration;
use url::Url;

/// A charter with its project and the command line applied.
#[derive(Clone, Debug)]
pub struct Charter {
    /// Names the session's folders.
    pub name: String,
    pub file: Option<PathBuf>,
    pub project: Option<Project>,
    /// The command that starts the app, where explore starts it.
    pub started_by: Option<String>,
    pub goal: String,
    pub scope: Vec<String>,
    /// With its tokens masked.
    pub target: Url,
    pub target_tokens: AddressTokens,
    /// The target as written, where `--url` replaced it.
    pub replaced_target: Option<Url>,
    /// The same for `api_base` and `--api-base`.
    pub replaced_api_base: Option<Url>,
    pub scope_urls: Vec<Url>,
    pub tours: Vec<String>,
    pub heuristics: Vec<String>,
    pub oracles: Vec<String>,
    pub prohibitions: Vec<Prohibition>,
    pub allowed: Vec<String>,
    pub writes: Option<Writes>,
    pub allowed_writes: Vec<Prohibition>,
    pub origins: Vec<Url>,
    pub api_base: Option<Url>,
    pub contract: Option<String>,
    pub endpoints: Vec<String>,
    pub accounts: Accounts,
    pub role_names: crate::model::role::RoleNames,
    pub max_steps: usize,
    pub max_idle_steps: usize,
    pub time_limit: Option<Duration>,
    pub rate_limit: Option<Rate>,
    /// A request that restores the app's data.
    pub reset: Option<Call>,
    pub proxy: Option<Setting>,
    pub insecure: bool,
    /// The certificates, in DER, of the authorities to trust beside the system's.
    pub authorities: Vec<Vec<u8>>,
    pub coverage_rules: Vec<String>,
    pub lexicon: Entries,
    /// What to enter into a field, by its label or name.
    pub values: IndexMap<String, String>,
    pub warnings: Vec<String>,
}

impl Charter {
    /// A replay reads the charter's file again. With none, it has only the usual variables.
    pub fn variables_for_a_replay(&self) -> IndexMap<Role, Vec<String>> {
        let names = |(role, account): (&Role, &Account)| {
            let usual = Account::default().with_defaults(None, &prefix_of_its_variables(*role));
            let settings = if self.file.is_some() { account.settings() } else { usual.settings() };
            let names =
                settings.filter_map(|(_, it)| if let Setting::Variable(name) = it { Some(name.clone()) } else { None });
            (*role, names.collect())
        };
        self.accounts.iter().map(names).collect()
    }

    /// An address of each origin that it names as the app's.
    pub fn own_addresses(&self) -> impl Iterator<Item = &Url> {
        [&self.target].into_iter().chain(&self.api_base).chain(&self.origins)
    }

    /// Whether the target is the API itself, so that there are no pages to explore.
    pub fn is_api_only(&self) -> bool {
        let bare = |url: &Url| url.as_str().trim_end_matches('/').to_string();
        self.api_base.as_ref().is_some_and(|base| bare(base) == bare(&self.target))
    }
}
