//! Environment files, `.aqua/environments/NAME.json`: variables, secrets and a proxy.

mod variables;
mod vaults;

pub use variables::Variables;

use crate::config::charter::{Draft, Setting};
use crate::config::project_dir::ProjectDir;
use crate::config::yaml;
use crate::model::written;
use anyhow::{Context, Result, anyhow, ensure};
use indexmap::IndexMap;
use regex::Regex;
use rustls::pki_types::{CertificateDer, pem::PemObject};
use serde::Deserialize;
use std::path::Path;
use url::Url;
use vaults::{Providers, Secret};

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    variables: IndexMap<String, serde_json::Value>,
    secrets: IndexMap<String, Secret>,
    secret_providers: Providers,
    proxy: Option<Proxy>,
}

#[derive(Deserialize)]
struct Proxy {
    server: String,
    bypass: Option<String>,
    username: Option<Secret>,
    password: Option<Secret>,
    ca_cert_path: Option<String>,
    proxy_ca_cert_path: Option<String>,
    #[serde(default, deserialize_with = "written::parsed")]
    reject_unauthorized: Option<bool>,
}

#[derive(Clone, Default)]
pub struct Environment {
    pub variables: Variables,
    /// The charter keys that its proxy stands for.
    pub network: Draft,
}

impl Environment {
    /// `defaults`, then the file's variables and secrets, then `overrides`. Only the secrets that are wanted are
    /// fetched, since each may take a sign-in.
    pub fn load(
        home: &ProjectDir,
        name: Option<&str>,
        [defaults, overrides]: [&IndexMap<String, String>; 2],
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        let mut environment = Self::default();
        environment.variables.extend(defaults.clone());
        if let Some(name) = name {
            let folder = home.folder("environments");
            let path = folder.join(format!("{}.json", ProjectDir::checked_name(name)?));
            ensure!(path.is_file(), "there is no environment `{name}`; write {}", path.display());
            let read =
                |value: serde_json::Value| if value.is_null() { Ok(File::default()) } else { yaml::typed(value) };
            let file = read(yaml::read_settings(&path)?);
            let is_needed = |name: &str| is_wanted(name) && !overrides.contains_key(name);
            file.and_then(|file| environment.learn_from(file, &folder, is_needed))
                .with_context(|| path.display().to_string())?;
        }
        environment.variables.extend(overrides.clone());
        Ok(environment)
    }

    fn learn_from(&mut self, file: File, folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
        for (name, value) in &file.variables {
            let text = written::exact_text_of(value).with_context(|| format!("the variable `{name}` is not a text"))?;
            self.variables.set(name, with_system_variables(&text)?);
        }
        for (name, secret) in file.secrets.iter().filter(|(name, _)| is_wanted(name)) {
            self.variables.set_secret(
                name,
                secret.fetch(&file.secret_providers).with_context(|| format!("the secret `{name}`"))?,
            );
        }
        let Some(proxy) = file.proxy else { return Ok(()) };
        let mut url = Url::parse(&with_system_variables(&proxy.server)?).context("`proxy.server` is not an address")?;
        let fetch = |secret: &Option<Secret>| secret.as_ref().map(|it| it.fetch(&file.secret_providers)).transpose();
        let (username, password) = (fetch(&proxy.username)?, fetch(&proxy.password)?);
        let signed = username
            .map_or(Ok(()), |name| url.set_username(&name).and_then(|()| url.set_password(password.as_deref())));
        signed.map_err(|()| anyhow!("`proxy.server` is not an address such as http://host:3128"))?;
        if let Some(hosts) = &proxy.bypass {
            url.query_pairs_mut().append_pair("bypass", &with_system_variables(hosts)?);
        }
        self.network.proxy = Some(Setting::Literal(url.into()));
        self.network.insecure = (proxy.reject_unauthorized == Some(false)).then_some(true);
        for path in [proxy.ca_cert_path, proxy.proxy_ca_cert_path].iter().flatten() {
            self.network.authorities.extend(certificates_in(&with_system_variables(path)?, folder)?);
        }
        Ok(())
    }
}

/// A relative path starts at the project, which holds the folder of the environments.
fn certificates_in(path: &str, environments: &Path) -> Result<Vec<Vec<u8>>> {
    let file = environments.ancestors().nth(2).unwrap_or(environments).join(path);
    let pem = std::fs::read(&file).with_context(|| format!("cannot read the certificate {}", file.display()))?;
    let is_valid = |it: &CertificateDer| rustls::RootCertStore::empty().add(it.clone()).is_ok();
    let found: Option<Vec<_>> =
        CertificateDer::pem_slice_iter(&pem).map(|it| Some(it.ok().filter(is_valid)?.to_vec())).collect();
    found
        .filter(|all| !all.is_empty())
        .with_context(|| format!("{} is no certificate; give one in PEM", file.display()))
}

/// Fills in `{$NAME}` and `{$NAME:-default}`.
fn with_system_variables(text: &str) -> Result<String> {
    let pattern = Regex::new(r"\{\$(\w+)(?::-([^}]*))?\}").expect("the pattern is fixed");
    let value = |found: &regex::Captures| std::env::var(&found[1]).ok().or_else(|| Some(found.get(2)?.as_str().into()));
    match pattern.captures_iter(text).find(|found| value(found).is_none()) {
        Some(unset) => Err(anyhow!("{0} is not set; set it, or write {{${0}:-default}}", &unset[1])),
        None => Ok(pattern.replace_all(text, |found: &regex::Captures| value(found).unwrap_or_default()).into()),
    }
}
