//! A browser context of its own, with its pages and the conditions that a probe can put it in.

use super::Browser;
use super::answers::Cause;
use super::cdp::{BrowserGone, Cdp};
use super::challenges::Challenges;
use super::interceptor::Interceptor;
use super::page::Page;
use super::widgets;

use super::storage::ContextStorage;
use crate::config::charter::{SessionState, StorageState};
use crate::config::secrets::Secrets;
use crate::guard::{Guard, Input, Permit};
use crate::model::action::{Action, Verb};
use crate::model::http::Headers;
use crate::model::page::{Node, Snapshot};
use crate::transport::client::Network;
use crate::transport::contract_reader::ContractReader;
use crate::transport::driver::{Landing, LivePage, Miss, Storage, Tab, Timers, Viewport, Wait};
use crate::transport::login::HttpLogin;
use anyhow::{Context, Result, ensure};
use async_trait::async_trait;
use chromiumoxide::cdp::browser_protocol::browser::{self, SetDownloadBehaviorBehavior, SetDownloadBehaviorParams};
use chromiumoxide::cdp::browser_protocol::{emulation, network, page, security, storage, target};
use clap::ValueEnum;
use indexmap::IndexMap;
use serde_json::json;
use std::sync::Arc;
use url::Url;

const MOST_PAGES: usize = 4;

/// What a probe may change about the world of its pages.
#[derive(Clone, Default)]
struct Conditions {
    size: (i64, i64),
    locale: Option<String>,
    is_offline: bool,
}

pub struct BrowserTab {
    browser: Cdp,
    pub(super) context: Arc<ContextStorage>,
    interceptor: Arc<Interceptor>,
    pub(super) guard: Arc<Guard>,
    pub(super) secrets: Secrets,
    contract_reader: ContractReader,
    headers: Vec<(String, String)>,
    /// The current page is the last.
    pages: Vec<Page>,
    conditions: Conditions,
    viewport: Viewport,
    /// The scripts that age the clock of each new document.
    clock_scripts: Vec<(Cdp, page::ScriptIdentifier)>,
}

impl BrowserTab {
    pub async fn open(
        browser: &Cdp,
        interceptor: Arc<Interceptor>,
        Browser { secrets, contract_reader, options, .. }: &Browser,
        state: &SessionState,
        guard: &Arc<Guard>,
    ) -> Result<Self> {
        let super::BrowserOptions { viewport, ref network, .. } = *options;
        let context = Arc::new(new_context(browser, network, &guard.bounds().denied_hosts()).await?);
        interceptor.add_context(context.id.as_ref(), guard);
        interceptor.set_headers(context.id.as_ref(), &state.headers);
        browser.send(SetDownloadBehaviorParams {
            browser_context_id: Some(context.id.clone()),
            ..SetDownloadBehaviorParams::new(SetDownloadBehaviorBehavior::Deny)
        });
        let conditions = Conditions { size: viewport.size(), ..Conditions::default() };
        let headers = state.headers.clone();
        let mut tab = Self {
            browser: browser.clone(),
            context,
            interceptor,
            guard: guard.clone(),
            secrets: secrets.clone(),
            contract_reader: contract_reader.clone(),
            headers,
            pages: Vec::new(),
            conditions,
            viewport,
            clock_scripts: Vec::new(),
        };
        // No page of another origin can be opened, so its storage would only cost time.
        let mut stored = state.storage.clone();
        stored
            .origins
            .retain(|it| guard.bounds().is_open || Url::parse(&it.origin).is_ok_and(|url| guard.is_own(&url)));
        tab.context.write(&stored).await?;
        tab.add_page().await?;
        tab.seed_session_storage(&stored).await?;
        Ok(tab)
    }

    /// It belongs to a page, and so cannot be written beforehand.
    async fn seed_session_storage(&self, stored: &StorageState) -> Result<()> {
        for origin in stored.origins.iter().filter(|it| !it.session_storage.is_empty()) {
            let seed =
                format!("__explore.seedSessionStorage({}, {})", json!(origin.origin), json!(origin.session_storage));
            self.page().cdp.call(page::AddScriptToEvaluateOnNewDocumentParams::new(seed)).await?;
        }
        Ok(())
    }

    pub(super) fn page(&self) -> &Page {
        &self.pages[self.pages.len() - 1]
    }

    async fn add_page(&mut self) -> Result<()> {
        ensure!(self.pages.len() < MOST_PAGES, "{MOST_PAGES} tabs are open already");
        let mut page =
            Page::open(&self.browser, &self.context.id, self.interceptor.clone(), self.guard.clone()).await?;
        page.timers = self.pages.first().map(|it| it.timers).unwrap_or_default();
        self.pages.push(page);
        self.note_current_page();
        let (width, height) = self.conditions.size;
        self.page().cdp.call(emulation::SetDeviceMetricsOverrideParams::new(width, height, 1.0, false)).await.map(drop)
    }

    fn close_page(&mut self) {
        self.pages.pop().into_iter().for_each(|page| self.browser.send(target::CloseTargetParams::new(page.target)));
        self.note_current_page();
    }

    fn note_current_page(&self) {
        self.interceptor.set_current(self.context.id.as_ref(), &self.page().traffic);
        self.context.set_page(Some(self.page().cdp.clone()));
    }

    async fn navigate(&self, address: &str) -> Result<()> {
        self.page().dispatch(&Action::navigate(self.secrets.target_tokens.reveal(address)), None).await
    }

    async fn apply(&mut self, conditions: Conditions) -> Result<()> {
        let user_agent = self.browser.call(browser::GetVersionParams::default()).await?.user_agent;
        let Conditions { size: (width, height), locale, is_offline } = conditions.clone();
        // Before the page is told, since it may answer with a request.
        self.pages.iter().for_each(|page| self.interceptor.set_offline(page.target.as_ref(), is_offline));
        for Page { cdp, .. } in &self.pages {
            cdp.call(emulation::SetDeviceMetricsOverrideParams::new(width, height, 1.0, false)).await?;
            cdp.call(network::OverrideNetworkStateParams::new(is_offline, 0.0, -1.0, -1.0)).await?;
            cdp.call(emulation::SetUserAgentOverrideParams {
                accept_language: locale.clone(),
                ..emulation::SetUserAgentOverrideParams::new(&user_agent)
            })
            .await?;
            // One process has one locale, so this is refused for a second page that shares the first one's.
            cdp.send(emulation::SetLocaleOverrideParams { locale: locale.clone() });
        }

        self.conditions = conditions;
        Ok(())
    }

    async fn age_clock(&mut self, by: &str) -> Result<()> {
        let milliseconds =
            humantime::parse_duration(by).with_context(|| format!("\"{by}\" is no duration such as 2h"))?.as_millis();
        for page in &self.pages {
            let script =
                page::AddScriptToEvaluateOnNewDocumentParams::new(format!("__explore.ageClock({milliseconds})"));
            self.clock_scripts.push((page.cdp.clone(), page.cdp.call(script).await?.identifier));
            page.script_everywhere("ageClock", json!([milliseconds as u64])).await?;
        }
        Ok(())
    }

    async fn dispatch(&mut self, action: &Action, target: Option<&Node>) -> Result<()> {
        let (value, now) = (action.value.as_str(), self.conditions.clone());
        match action.verb {
            Verb::OpenTab => {
                self.add_page().await?;
                self.apply(now).await?;
                self.navigate(value).await
            }
            Verb::Navigate => self.navigate(value).await,
            Verb::SwitchTab | Verb::CloseTab => {
                ensure!(self.pages.len() > 1, "there is only one tab");
                if action.verb == Verb::CloseTab {
                    self.close_page()
                } else {
                    self.pages.rotate_left(1);
                    self.note_current_page()
                }
                self.page().cdp.call(page::BringToFrontParams::default()).await.map(drop)
            }
            Verb::GoOffline | Verb::GoOnline => {
                self.apply(Conditions { is_offline: action.verb == Verb::GoOffline, ..now }).await?;
                self.page().script_everywhere("connection", json!([action.verb == Verb::GoOnline])).await
            }
            Verb::SetViewport => self.apply(Conditions { size: size_of(value)?, ..now }).await,
            Verb::SetLocale => self.apply(Conditions { locale: Some(value.into()), ..now }).await,
            Verb::AgeClock => self.age_clock(value).await,
            Verb::ExpireSession => {
                ensure!(!self.has_passed_a_challenge(), "the browser keeps a password that was given by HTTP");
                let browser_context_id = Some(self.context.id.clone());
                self.interceptor.set_headers(self.context.id.as_ref(), &[]);
                self.browser.call(storage::ClearCookiesParams { browser_context_id }).await?;
                self.page().script_everywhere("spoilTokens", json!([])).await
            }
            _ => self.page().dispatch(action, target).await,
        }
    }
}

/// A context with cookies and storage of its own, whose requests go by way of the network's proxy.
pub async fn new_context(browser: &Cdp, network: &Network, denied_hosts: &[String]) -> Result<ContextStorage> {
    let (proxy_server, proxy_bypass_list) =
        network.proxy.as_ref().map(|it| (it.server(), it.bypass_list(denied_hosts))).unzip();
    let create = target::CreateBrowserContextParams {
        // A browser that outlives us is not left with our pages open and unguarded.
        dispose_on_detach: Some(true),
        proxy_server,
        proxy_bypass_list,
        ..Default::default()
    };
    let context = ContextStorage::new(browser, browser.call(create).await?.browser_context_id);
    if network.accepts_invalid_certificates {
        browser.call(security::SetIgnoreCertificateErrorsParams::new(true)).await?;
    }
    Ok(context)
}

fn size_of(text: &str) -> Result<(i64, i64)> {
    let side = |text: &str| text.parse().ok().filter(|pixels| (100..=4000).contains(pixels));
    let measured = || text.split_once('x').and_then(|(width, height)| side(width).zip(side(height)));
    Viewport::from_str(text, true)
        .ok()
        .map(Viewport::size)
        .or_else(measured)
        .with_context(|| format!("\"{text}\" is not pc, mobile or WIDTHxHEIGHT"))
}

#[async_trait]
impl Tab for BrowserTab {
    async fn perform(&mut self, input: Permit<Input<'_>>) -> Result<Landing> {
        let loads = matches!(input.action.verb, Verb::Navigate | Verb::Reload | Verb::Back | Verb::Forward);
        self.page().traffic.lock().answers.cause = if loads { Cause::Load } else { Cause::Input };
        let landing = match widgets::is_an_operation(&input) {
            true => self.page().operate(&self.guard, &self.secrets, &input, None).await.map(Landing::Entered),
            false => self.dispatch(input.action, input.target).await.map(|()| Landing::Landed),
        };
        match landing {
            Ok(landing) => Ok(landing),
            Err(error) if error.is::<BrowserGone>() => Err(error),
            Err(error) => Ok(Landing::Missed(error.downcast().unwrap_or_else(|other| Miss::Other(other.to_string())))),
        }
    }

    async fn observe(&mut self, wait: Wait) -> Result<Snapshot> {
        let current = self.pages.len() - 1;
        let mut snapshot = self.pages[current].observe(wait).await?;
        self.interceptor.challenges_of(self.context.id.as_ref()).iter().for_each(|it| it.note_passed(None));
        if snapshot.requests.iter().any(|request| request.own) {
            // A session cookie may be echoed anywhere, and no request header that we are shown holds it.
            self.context
                .cookies()
                .await
                .into_iter()
                .flatten()
                .for_each(|cookie| self.secrets.add_issued(&cookie.value));
        }
        snapshot.requests.iter_mut().for_each(|it| self.contract_reader.read(it));
        self.secrets.mask_snapshot(&mut snapshot);
        Ok(snapshot)
    }

    fn set_timers(&mut self, timers: Timers) {
        self.pages.iter_mut().for_each(|page| page.timers = timers);
    }

    async fn restore(&mut self) -> Result<()> {
        for (cdp, script) in self.clock_scripts.drain(..) {
            cdp.send(page::RemoveScriptToEvaluateOnNewDocumentParams::new(script));
        }
        while self.pages.len() > 1 {
            self.close_page();
        }
        self.apply(Conditions { size: self.viewport.size(), ..Conditions::default() }).await
    }

    async fn credentials(&self, url: &Url) -> Result<Headers> {
        let jar = self.page().cdp.call(network::GetCookiesParams { urls: Some(vec![url.to_string()]) }).await?;
        let cookies: Vec<_> = jar.cookies.iter().map(|cookie| format!("{}={}", cookie.name, cookie.value)).collect();
        let carried = self.page().traffic.lock().carried.clone();
        let learnt = carried.into_iter().filter(|((origin, _), _)| *origin == url.origin());
        let mut headers: IndexMap<_, _> = learnt.map(|((_, name), value)| (name, value)).collect();
        headers.extend(self.headers.iter().map(|(name, value)| (name.to_lowercase(), value.clone())));
        headers.extend((!cookies.is_empty()).then(|| ("cookie".into(), cookies.join("; "))));
        Ok(headers.into_iter().collect())
    }

    fn add_headers(&mut self, headers: Headers) {
        self.headers.retain(|(known, _)| headers.iter().all(|(name, _)| !name.eq_ignore_ascii_case(known)));
        self.headers.extend(headers);
        self.interceptor.set_headers(self.context.id.as_ref(), &self.headers);
    }

    fn storage(&self) -> Arc<dyn Storage> {
        self.context.clone()
    }

    fn answer_challenges(&mut self, login: Arc<HttpLogin>) {
        self.interceptor.set_challenges(self.context.id.as_ref(), Challenges::new(login));
    }

    fn has_passed_a_challenge(&self) -> bool {
        self.interceptor.challenges_of(self.context.id.as_ref()).is_some_and(|it| it.have_let_it_in())
    }

    async fn is_debouncing(&self) -> bool {
        self.page().ask_everywhere("isDebouncing", json!([])).await.is_ok_and(|it| it.contains(&true.into()))
    }

    fn live_page(&self) -> Result<&dyn LivePage> {
        Ok(self)
    }

    async fn screenshot(&mut self, outlined: Option<&Node>) -> Result<Vec<u8>> {
        self.page().screenshot(outlined, &self.secrets).await
    }
}

impl Drop for BrowserTab {
    fn drop(&mut self) {
        // The context may stay until its session has been handed over.
        if Arc::strong_count(&self.context) > 1 {
            self.context.set_page(None);
            self.pages.drain(..).for_each(|page| self.browser.send(target::CloseTargetParams::new(page.target)));
        }
    }
}
