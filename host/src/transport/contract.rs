//! Gets the charter's contract from its file or its server.

use super::Transport;
use super::client::Limits;
use crate::config::charter::Charter;
use crate::config::yaml::read_text;
use crate::guard::Purpose;
use crate::knowledge::api::Contract;
use crate::model::call::Call;
use crate::model::role::Role;
use anyhow::{Context, Result, anyhow, bail};
use std::path::Path;
use url::Url;

const LARGEST_MIB: usize = 32;

/// The server that should give the contract does not answer, or does not let the run in.
#[derive(Debug, thiserror::Error)]
pub enum Unreachable {
    #[error("it does not answer ({0}); start the app, or pass another --contract")]
    NoAnswer(String),
    #[error("it refused the user name and the password; check those of `as`")]
    Refused,
}

impl Transport {
    /// A file, beside the charter or in the working folder, or else an address.
    pub async fn load_contract(&self, charter: &Charter) -> Result<Option<Contract>> {
        let Some(name) = &charter.contract else { return Ok(None) };
        let beside = charter.file.as_ref().map(|file| file.with_file_name(name));
        let file = beside.into_iter().chain([Path::new(name).into()]).find(|path| path.is_file());
        let base = charter.api_base.as_ref().unwrap_or(&charter.target);
        let contract = match file {
            Some(path) => read_text(&path, LARGEST_MIB).and_then(|text| Contract::parse(&text)),
            None if name.contains("://") || name.starts_with('/') => self.fetch_contract(base, name).await,
            None => Err(anyhow!("there is no such file; give a file, or a URL that starts with http or /")),
        };
        contract.map(Some).with_context(|| format!("`contract` {name}"))
    }

    pub async fn fetch_contract(&self, base: &Url, address: &str) -> Result<Contract> {
        let message = Call::new("GET", base.join(address)?, Role::Anonymous).message(&[]);
        let limits = Limits { longest_body: LARGEST_MIB << 20, ..Limits::default() };
        let exchange = self.send_as(Role::Main, &message, Purpose::Discovery, limits).await;
        let exchange = exchange.map_err(|it| anyhow!("it is {it}"))?;
        let answer = exchange.unmasked();
        match answer.status {
            None => bail!(Unreachable::NoAnswer(answer.outcome())),
            Some(401) if self.http_login(Role::Main).is_some_and(|it| it.refusal().is_some()) => {
                bail!(Unreachable::Refused)
            }
            Some(200) => Contract::parse(answer.response_body.as_ref().context("it is not text of at most 32 MiB")?),
            Some(status) => bail!("it answers {status}; give its final address, or a copy of the file"),
        }
    }
}
