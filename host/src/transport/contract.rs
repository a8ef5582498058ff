//! Gets the charter's contract from its file or its server.

use super::Transport;
use super::client::Limits;
use crate::config::charter::{Charter, SignIn};
use crate::config::yaml::read_text;
use crate::guard::Purpose;
use crate::knowledge::api::{Bundle, Contract, Endpoints, INTROSPECTION};
use crate::model::call::Call;
use crate::model::http::{Headers, Request};
use crate::model::role::Role;
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::json;
use std::path::Path;
use std::sync::Arc;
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
    /// A file, beside the charter or in the working folder, or else an address. Answers are held against it from now on.
    pub async fn load_contract(&self, charter: &Charter) -> Result<Option<Arc<Contract>>> {
        let Some(name) = &charter.contract else { return Ok(None) };
        let beside = charter.file.as_ref().map(|file| file.with_file_name(name));
        let file = beside.into_iter().chain([Path::new(name).into()]).find(|path| path.is_file());
        let base = charter.api_base.as_ref().unwrap_or(&charter.target);
        let load = async {
            let bundle = match file {
                Some(path) => {
                    let location = Url::from_file_path(std::path::absolute(&path)?).ok().context("its path is odd")?;
                    Bundle::new(location, &read_text(&path, LARGEST_MIB)?)?
                }
                None if name.contains("://") || name.starts_with('/') => {
                    let url = base.join(name)?;
                    let is_the_apps = self.guard.is_own(&url);
                    let account = charter.accounts.get(&Role::Main).filter(|_| is_the_apps);
                    let credentials = account.and_then(|it| SignIn::read(it).ok()).map(|it| it.session_state.headers);
                    self.fetch_contract(&url, &credentials.unwrap_or_default()).await?
                }
                None => bail!("there is no such file; give a file, or a URL that starts with http or /"),
            };
            self.with_its_files(bundle).await
        };
        let contract = Some(Arc::new(load.await.with_context(|| format!("`contract` {name}"))?));
        self.contract_reader.hold_to(Endpoints::new(charter, contract.clone()));
        Ok(contract)
    }

    /// An address that has no document may be a GraphQL server, which is asked for its schema.
    pub async fn fetch_contract(&self, url: &Url, credentials: &Headers) -> Result<Bundle> {
        let answer = self.ask(Call::new("GET", url.as_str(), Role::Anonymous), credentials).await?;
        let as_a_document = text_of(&answer).and_then(|text| Bundle::new(url.clone(), text));
        let has_an_extension =
            url.path().rsplit('/').next().is_some_and(|it| it.contains('.') && !it.ends_with(".php"));
        if as_a_document.is_ok() || has_an_extension {
            return as_a_document;
        }
        let body = Some(json!({ "query": INTROSPECTION }).to_string());
        let Ok(answer) = self.ask(Call { body, ..Call::new("POST", url.as_str(), Role::Anonymous) }, credentials).await
        else {
            return as_a_document;
        };
        match answer.response_json().unwrap_or_default() {
            schema if schema["data"]["__schema"].is_object() => {
                Ok(Bundle::new(url.clone(), text_of(&answer)?)?.served_at(url))
            }
            refusal if refusal["errors"][0]["message"].is_string() => {
                let message = refusal["errors"][0]["message"].as_str().unwrap_or_default();
                bail!("it refuses introspection ({message:.200}); give a `token` that may ask, or the schema's file")
            }
            _ => as_a_document,
        }
    }

    /// A contract reaches only what is beside it: other files, or other addresses of its own origin.
    async fn with_its_files(&self, mut bundle: Bundle) -> Result<Contract> {
        let (home, mut size) = (bundle.location().clone(), 0);
        while let Some(url) = bundle.wanted() {
            let text = match url.to_file_path() {
                Ok(path) if home.scheme() == "file" && url.scheme() == "file" => read_text(&path, LARGEST_MIB),
                _ if url.origin() == home.origin() => {
                    let answer = self.ask(Call::new("GET", url, Role::Anonymous), &Headers::new()).await;
                    answer.and_then(|it| text_of(&it).map(Into::into))
                }
                _ => Err(anyhow!("it is not where the contract is; put a copy beside that")),
            };
            size += text.as_ref().map_or(0, String::len);
            ensure!(size <= LARGEST_MIB << 20, "the files that it refers to are larger than the limit of 32 MiB");
            bundle.add(text)?;
        }
        Ok(bundle.finish())
    }

    async fn ask(&self, call: Call, credentials: &Headers) -> Result<Request> {
        let limits = Limits { longest_body: LARGEST_MIB << 20, ..Limits::default() };
        let exchange = self.send_as(Role::Main, &call.message(credentials), Purpose::Discovery, limits).await;
        let answer = exchange.map_err(|it| anyhow!("it is {it}"))?.record;
        match answer.status {
            None => bail!(Unreachable::NoAnswer(answer.outcome())),
            Some(401) if self.http_login(Role::Main).is_some_and(|it| it.refusal().is_some()) => {
                bail!(Unreachable::Refused)
            }
            Some(_) => Ok(answer),
        }
    }
}

fn text_of(answer: &Request) -> Result<&str> {
    ensure!(
        answer.status == Some(200),
        "it answers {}; give its final address, or a copy of the file",
        answer.outcome()
    );
    answer.response_body.as_deref().context("it is not text of at most 32 MiB")
}
