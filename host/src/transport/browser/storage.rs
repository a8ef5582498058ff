//! Reads and writes the cookies and the storage of a browser context, with no request to the app.

use super::cdp::Cdp;
use crate::config::charter::{Cookie, OriginStorage, StorageState};
use crate::config::yaml::without_empty_keys;
use crate::transport::driver::Storage;
use anyhow::{Context, Result, anyhow, bail};
use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::cdp::browser_protocol::browser::BrowserContextId;
use chromiumoxide::cdp::browser_protocol::target::TargetId;
use chromiumoxide::cdp::browser_protocol::{fetch, network, page, storage, target};
use chromiumoxide::cdp::js_protocol::runtime;
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::time::Duration;

const SCRIPT: &str = include_str!("script/storage.js");
/// With an icon, so that the browser asks for none.
const BLANK_PAGE: &str = "<!doctype html><link rel=icon href=data:,>";
/// A page that is frozen, or between two documents, may never answer.
const PATIENCE_WITH_A_PAGE: Duration = Duration::from_secs(2);

/// A browser context, which is discarded when this is dropped.
pub struct ContextStorage {
    browser: Cdp,
    pub id: BrowserContextId,
    /// The current page, if the context still has one. It saves opening another, and only it has a session storage.
    page: Mutex<Option<Cdp>>,
}

impl ContextStorage {
    pub fn new(browser: &Cdp, id: BrowserContextId) -> Self {
        Self { browser: browser.clone(), id, page: Mutex::default() }
    }

    pub fn set_page(&self, page: Option<Cdp>) {
        *self.page.lock() = page;
    }

    pub async fn cookies(&self) -> Result<Vec<network::Cookie>> {
        Ok(self.browser.call(storage::GetCookiesParams { browser_context_id: Some(self.id.clone()) }).await?.cookies)
    }

    /// Calls a function of the script in a page of an origin.
    async fn call_at(&self, origin: &str, function: &str, argument: Value) -> Result<String> {
        let page = self.page.lock().clone();
        if let Some(page) = page
            && let Ok(Ok(Some(result))) =
                tokio::time::timeout(PATIENCE_WITH_A_PAGE, call(&page, function, &argument)).await
        {
            return Ok(result);
        }
        let blank = BlankPage::open(&self.browser, &self.id, origin).await?;
        call(&blank.cdp, function, &argument).await?.with_context(|| format!("{origin} is no origin of a web page"))
    }
}

#[async_trait]
impl Storage for ContextStorage {
    async fn read(&self, origins: &[String]) -> Result<StorageState> {
        let mut state = StorageState::default();
        for origin in origins {
            state.origins.push(serde_json::from_str(&self.call_at(origin, "read", json!(origin)).await?)?);
        }
        state.cookies = self.cookies().await?.into_iter().map(stored_form).collect();
        Ok(state)
    }

    async fn write(&self, state: &StorageState) -> Result<()> {
        if !state.cookies.is_empty() {
            let set = async {
                let cookies = serde_json::from_value(state.cookies.iter().map(devtools_form).collect())?;
                self.browser
                    .call(storage::SetCookiesParams { cookies, browser_context_id: Some(self.id.clone()) })
                    .await
            };
            set.await.context("the account has a cookie that is not valid")?;
        }
        for stored in state.origins.iter().filter(|it| !it.is_empty()) {
            let written = self.call_at(&stored.origin, "write", json!(stored)).await;
            written.with_context(|| format!("cannot restore the storage of {}", stored.origin))?;
        }
        Ok(())
    }
}

impl Drop for ContextStorage {
    fn drop(&mut self) {
        self.browser.send(target::DisposeBrowserContextParams::new(self.id.clone()));
    }
}

/// What the origin that a page shows has stored.
pub async fn of_page(page: &Cdp) -> Option<OriginStorage> {
    let text = tokio::time::timeout(PATIENCE_WITH_A_PAGE, call(page, "read", &Value::Null)).await.ok()?.ok()??;
    serde_json::from_str(&text).ok()
}

/// `None` if the page is of another origin.
async fn call(page: &Cdp, function: &str, argument: &Value) -> Result<Option<String>> {
    let expression = format!("{}.{function}({argument})", SCRIPT.trim_end().trim_end_matches(';'));
    let evaluate = runtime::EvaluateParams {
        await_promise: Some(true),
        return_by_value: Some(true),
        ..runtime::EvaluateParams::new(expression)
    };
    let reply = page.call(evaluate).await?;
    if let Some(details) = reply.exception_details {
        let text = details.exception.and_then(|it| it.description).unwrap_or(details.text);
        bail!("{}", text.lines().next().unwrap_or_default());
    }
    Ok(reply.result.value.as_ref().and_then(Value::as_str).map(Into::into))
}

/// An empty page of an origin, which is answered in the browser.
struct BlankPage {
    browser: Cdp,
    cdp: Cdp,
    target: TargetId,
}

impl BlankPage {
    async fn open(browser: &Cdp, context: &BrowserContextId, origin: &str) -> Result<Self> {
        let create = target::CreateTargetParams {
            browser_context_id: Some(context.clone()),
            background: Some(true),
            ..target::CreateTargetParams::new("about:blank")
        };
        let target = browser.call(create).await?.target_id;
        let page = Self { browser: browser.clone(), cdp: browser.attach(&target).await?, target };
        let answering = page.cdp.clone();
        page.cdp.listen(move |event| {
            if event.method == "Fetch.requestPaused" {
                answering.send(fetch::FulfillRequestParams {
                    response_headers: Some(vec![fetch::HeaderEntry::new("content-type", "text/html")]),
                    body: Some(BASE64_STANDARD.encode(BLANK_PAGE).into()),
                    ..fetch::FulfillRequestParams::new(event.text("/requestId").to_string(), 200)
                });
            }
        });
        tokio::try_join!(
            page.cdp.call(fetch::EnableParams::default()),
            page.cdp.call(network::EnableParams::default()),
            page.cdp.call(network::SetBypassServiceWorkerParams::new(true)),
        )?;
        let failure = page.cdp.call(page::NavigateParams::new(format!("{origin}/"))).await?.error_text;
        failure.map_or(Ok(page), |code| Err(anyhow!(code)))
    }
}

impl Drop for BlankPage {
    fn drop(&mut self) {
        self.browser.send(target::CloseTargetParams::new(self.target.clone()));
    }
}

fn stored_form(cookie: network::Cookie) -> Cookie {
    let (partition_key, has_cross_site_ancestor) =
        cookie.partition_key.map(|key| (key.top_level_site, key.has_cross_site_ancestor)).unzip();
    Cookie {
        name: cookie.name,
        value: cookie.value,
        url: None,
        domain: cookie.domain,
        path: cookie.path,
        expires: cookie.expires,
        http_only: cookie.http_only,
        secure: cookie.secure,
        same_site: Some(cookie.same_site.as_ref().map_or("Lax", AsRef::as_ref).into()),
        partition_key,
        has_cross_site_ancestor,
    }
}

fn devtools_form(cookie: &Cookie) -> Value {
    let has_one = cookie.has_cross_site_ancestor.unwrap_or(true);
    without_empty_keys(json!({
        "name": cookie.name,
        "value": cookie.value,
        "domain": cookie.domain,
        "path": cookie.path,
        // Chromium takes -1 for a cookie that has expired.
        "expires": (cookie.expires > 0.0).then_some(cookie.expires),
        "httpOnly": cookie.http_only,
        "secure": cookie.secure,
        "sameSite": cookie.same_site,
        "partitionKey": cookie.partition_key.as_ref().map(|it| json!({"topLevelSite": it, "hasCrossSiteAncestor": has_one})),
    }))
}
