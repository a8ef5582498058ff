//! A browser's cookies and storage, in the format of Playwright's `context.storageState()`.

use crate::config::document::{self, Kind, Syntax};
use crate::config::yaml;
use crate::model::http::cookies_in;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::path::Path;
use url::Url;

const LARGEST_MIB: usize = 32;

/// Never printed, since it holds secrets.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StorageState {
    pub cookies: Vec<Cookie>,
    pub origins: Vec<OriginStorage>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Cookie {
    pub name: String,
    pub value: String,
    /// In place of `domain` and `path`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<Url>,
    pub domain: String,
    pub path: String,
    /// In seconds since 1970, or -1 for a cookie that ends with the browser.
    pub expires: f64,
    pub http_only: bool,
    pub secure: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_site: Option<String>,
    /// The top-level site of a partitioned cookie.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition_key: Option<String>,
    #[serde(rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    pub has_cross_site_ancestor: Option<bool>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct OriginStorage {
    pub origin: String,
    pub local_storage: Vec<Item>,
    /// Playwright neither writes nor reads this one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub session_storage: Vec<Item>,
    #[serde(rename = "indexedDB", skip_serializing_if = "Vec::is_empty")]
    pub databases: Vec<Database>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub name: String,
    pub value: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Database {
    pub name: String,
    pub version: u64,
    pub stores: Vec<Store>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Store {
    pub name: String,
    #[serde(default)]
    pub records: Vec<Value>,
    /// Its key path and its indexes, which only the page reads.
    #[serde(flatten)]
    pub schema: Map<String, Value>,
}

impl StorageState {
    pub fn read(file: &Path) -> Result<Self> {
        let text = yaml::read_text(file, LARGEST_MIB)?;
        // A null in a record is data, so none is left out as it is from a charter.
        let value =
            document::parse(&text, Syntax::of(&text), Kind::Data).with_context(|| file.display().to_string())?;
        let mut state: Self =
            yaml::typed(value).with_context(|| format!("{} is no Playwright storage state", file.display()))?;
        state.cookies.iter_mut().for_each(Cookie::spell_out_its_url);
        Ok(state)
    }

    pub fn is_empty(&self) -> bool {
        self.cookies.is_empty() && self.origins.iter().all(OriginStorage::is_empty)
    }

    /// Each text that may be a token, also within JSON.
    pub fn secrets(&self) -> Vec<String> {
        let mut texts: Vec<_> = self.cookies.iter().map(|cookie| cookie.value.clone()).collect();
        for origin in &self.origins {
            for Item { name, value } in origin.local_storage.iter().chain(&origin.session_storage) {
                texts.push(value.clone());
                add_tokens(name, &serde_json::from_str(value).unwrap_or_default(), &mut texts);
            }
            for record in origin.databases.iter().flat_map(|it| &it.stores).flat_map(|it| &it.records) {
                add_tokens(record["key"].as_str().unwrap_or_default(), &record["value"], &mut texts);
            }
        }
        texts
    }

    /// The value of the `Cookie` header for an address, if it gets any.
    pub fn cookie_header(&self, url: &Url) -> Option<String> {
        let sent = self.cookies.iter().filter(|cookie| cookie.goes_to(url));
        let pairs: Vec<_> = sent.map(|cookie| format!("{}={}", cookie.name, cookie.value)).collect();
        (!pairs.is_empty()).then(|| pairs.join("; "))
    }
}

/// An id in a stored record is no secret, so within one a text counts only under a secret's name.
fn add_tokens(name: &str, value: &Value, texts: &mut Vec<String>) {
    match value {
        Value::String(text) if crate::config::secrets::is_secret_header(name) => texts.push(text.clone()),
        Value::Array(items) => items.iter().for_each(|item| add_tokens(name, item, texts)),
        Value::Object(map) => map.iter().for_each(|(name, inner)| add_tokens(name, inner, texts)),
        _ => {}
    }
}

impl OriginStorage {
    pub fn is_empty(&self) -> bool {
        self.local_storage.is_empty() && self.session_storage.is_empty() && self.databases.is_empty()
    }
}

impl Cookie {
    /// The cookies of a `Cookie` header, for every path of an address's host.
    pub fn all_in(header: &str, url: &Url) -> impl Iterator<Item = Self> {
        cookies_in(header).map(|(name, value)| Self {
            domain: url.host_str().unwrap_or_default().into(),
            path: "/".into(),
            expires: -1.0,
            secure: url.scheme() == "https" || ["__Host-", "__Secure-"].iter().any(|it| name.starts_with(it)),
            name,
            value,
            // The header would also have gone with a page's calls to an API on another site.
            same_site: (url.scheme() == "https").then(|| "None".into()),
            ..Self::default()
        })
    }

    pub fn goes_to(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default();
        let is_its_host = host == self.domain.trim_start_matches('.')
            || (self.domain.starts_with('.') && host.ends_with(&self.domain));
        is_its_host
            && format!("{}/", url.path()).starts_with(&format!("{}/", self.path.trim_end_matches('/')))
            && (!self.secure || url.scheme() == "https" || crate::model::http::is_loopback(url))
    }

    fn spell_out_its_url(&mut self) {
        if let Some(url) = self.url.take() {
            self.domain = url.host_str().unwrap_or_default().into();
            self.path = url.path()[..url.path().rfind('/').map_or(0, |last| last + 1)].into();
            self.secure |= url.scheme() == "https";
        }
        if self.path.is_empty() {
            self.path = "/".into();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cookie_goes_to_its_host_and_path_only() {
        let cookie =
            |domain: &str, path: &str| Cookie { domain: domain.into(), path: path.into(), ..Cookie::default() };
        let url = Url::parse("http://api.shop.test/v1/orders").unwrap();
        assert!(cookie(".shop.test", "/").goes_to(&url) && cookie("api.shop.test", "/v1").goes_to(&url));
        for other in [cookie("shop.test", "/"), cookie(".hop.test", "/"), cookie("api.shop.test", "/v")] {
            assert!(!other.goes_to(&url), "{} {}", other.domain, other.path);
        }
        assert!(!Cookie { secure: true, ..cookie(".shop.test", "/") }.goes_to(&url));
    }

    #[test]
    fn a_token_within_a_record_is_a_secret_and_an_id_is_none() {
        let record = serde_json::json!({"value": {"uid": "u-1", "auth": {"refreshToken": "r-1"}}});
        let database = serde_json::json!({"name": "d", "version": 1, "stores": [{"name": "s", "records": [record]}]});
        let state = serde_json::json!({"origins": [{"origin": "http://a", "indexedDB": [database]}]});
        assert_eq!(serde_json::from_value::<StorageState>(state).unwrap().secrets(), ["r-1"]);
    }
}
