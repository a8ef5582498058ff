//! A request that an agent or a plan spells out. It shares nothing with the browser.

use super::http_checks::{self, at_path};
use super::{StepRunner, body};
use crate::config::secrets::is_secret_header;
use crate::guard::Purpose;
use crate::model::call::Call;
use crate::model::http::{Headers, Message, Request};
use crate::model::role::Role;
use crate::transport::client::{Exchange, Limits};
use crate::transport::login::api::basic_credentials;
use anyhow::{Context, Result, bail};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;
use std::time::Duration;
use tokio::time::{Instant, sleep};
use url::Url;

const MOST_REDIRECTS: usize = 20;
const USUAL_LONGEST_BODY: usize = 50 << 20;
const USUAL_TIMEOUT_MS: u64 = 30_000;

#[derive(Deserialize)]
pub struct HttpRequest {
    method: String,
    url: String,
    #[serde(default)]
    headers: IndexMap<String, String>,
    #[serde(default)]
    body: Value,
    auth: Option<Auth>,
    pub timeout: Option<u64>,
    poll: Option<Poll>,
    response_body: Option<String>,
    max_response_body_size: Option<usize>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Auth {
    Basic { username: String, password: String },
    Bearer { token: String },
}

#[derive(Deserialize)]
struct Poll {
    until: Value,
    interval_ms: Option<u64>,
    timeout_ms: Option<u64>,
}

/// Not masked, since assertions are about the real values.
pub struct Response {
    pub status: u16,
    headers: Headers,
    pub body: Vec<u8>,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

pub struct HttpResult {
    pub response: Response,
    /// None for a binary body.
    pub text: Option<String>,
    pub duration: Duration,
    /// The first request with the last response, masked, as the oracles and the reply get it.
    pub record: Request,
    /// Set if it was polled in vain.
    pub gave_up: Option<String>,
}

impl HttpResult {
    pub fn json(&self) -> Option<Value> {
        serde_json::from_str(self.text.as_ref()?).ok()
    }

    /// The request as a finding's replay would send it, with the session's own credentials in place of any given.
    pub fn call(&self) -> Call {
        let (secret, plain): (Vec<_>, Vec<_>) =
            self.record.request_headers.iter().cloned().partition(|(name, _)| is_secret_header(name));
        let call = Call::new(
            &self.record.method,
            &self.record.url,
            if secret.is_empty() { Role::Anonymous } else { Role::Main },
        );
        Call { headers: plain.into_iter().collect(), body: self.record.request_body.clone(), ..call }
    }
}

impl StepRunner<'_> {
    pub fn read_request(&self, written: &Value) -> Result<HttpRequest> {
        serde_json::from_value(self.variables.expand_all(written)).context("cannot read the request")
    }

    pub async fn send(&self, request: &HttpRequest) -> Result<HttpResult> {
        let Some(poll) = &request.poll else { return self.send_once(request).await };
        let limit = poll.timeout_ms.unwrap_or(USUAL_TIMEOUT_MS);
        let (deadline, interval) =
            (Instant::now() + Duration::from_millis(limit), Duration::from_millis(poll.interval_ms.unwrap_or(1000)));
        loop {
            match self.send_once(request).await {
                Ok(exchange) if http_checks::check(&poll.until, &exchange).passed => return Ok(exchange),
                last if Instant::now() + interval >= deadline => {
                    return last.map(|exchange| HttpResult {
                        gave_up: Some(format!("polling timed out after {limit}ms")),
                        ..exchange
                    });
                }
                _ => sleep(interval).await,
            }
        }
    }

    /// Sets a variable for each path that the body has, and returns their names.
    pub fn extract(&mut self, exchange: &HttpResult, paths: &IndexMap<String, String>) -> Vec<String> {
        let json = exchange.json();
        let found = paths.iter().filter_map(|(name, path)| Some((name.clone(), at_path(json.as_ref()?, path)?)));
        let found: IndexMap<_, _> = found.collect();
        self.variables.extend(found.clone());
        self.variables.teach(&self.transport.secrets);
        found.into_keys().collect()
    }

    async fn send_once(&self, request: &HttpRequest) -> Result<HttpResult> {
        let (body, kind) = body::encode(&request.body, self.home)?.unzip();
        let mut headers: IndexMap<_, _> = kind.map(|kind| ("content-type".to_string(), kind)).into_iter().collect();
        headers.extend(match &request.auth {
            Some(Auth::Basic { username, password }) => basic_credentials(username, password),
            Some(Auth::Bearer { token }) => vec![("authorization".into(), format!("Bearer {token}"))],
            None => Vec::new(),
        });
        headers.extend(request.headers.iter().map(|(name, value)| (name.to_lowercase(), value.clone())));
        let method = request.method.to_uppercase();
        let first = Message { method, url: request.url.clone(), headers: headers.into_iter().collect(), body };
        let started = Instant::now();
        let last = self.follow(request, first.clone()).await?;
        let sent = first.body.as_ref().map(|_| first.text().into());
        let mut record = Request {
            method: first.method,
            url: first.url,
            request_headers: first.headers,
            request_body: sent,
            ..last.unmasked().clone()
        };
        let response = Response {
            status: record.status.with_context(|| record.outcome())?,
            headers: record.response_headers.clone(),
            body: last.body.context("the body is too long; raise `max_response_body_size`")?,
        };
        let kind = response.header("content-type").unwrap_or("text/");
        let looks_like_text = ["text/", "json", "xml", "javascript", "urlencoded"].iter().any(|it| kind.contains(it));
        let is_text =
            request.response_body.as_deref().filter(|it| *it != "auto").map_or(looks_like_text, |it| it == "text");
        let text = is_text.then(|| crate::model::http::body_text(&response.body, &response.headers));
        record.response_body.clone_from(&text);
        self.transport.secrets.mask_request(&mut record);
        Ok(HttpResult { response, text, duration: started.elapsed(), record, gave_up: None })
    }

    /// Each hop passes the guard, and credentials stay with the origin that they were meant for.
    async fn follow(&self, request: &HttpRequest, mut message: Message) -> Result<Exchange> {
        let url = Url::parse(&message.url).ok().filter(|url| url.scheme().starts_with("http"));
        let mut url =
            url.with_context(|| format!("\"{}\" is not a web address; write it as http://host/path", message.url))?;
        let limits = Limits {
            timeout: Duration::from_millis(request.timeout.unwrap_or(USUAL_TIMEOUT_MS)),
            longest_body: request.max_response_body_size.unwrap_or(USUAL_LONGEST_BODY),
        };
        for _ in 0..MOST_REDIRECTS {
            let exchange = self.transport.send(&message, Purpose::Test(Role::Anonymous), limits).await?;
            let (answer, status) = (exchange.unmasked(), exchange.unmasked().status.unwrap_or_default());
            let location = answer.response_header("location").filter(|_| matches!(status, 301..=303 | 307 | 308));
            let Some(next) = location.and_then(|it| url.join(it).ok()) else { return Ok(exchange) };
            if status == 303 || (status < 303 && message.method == "POST") {
                (message.method, message.body) = ("GET".into(), None);
                message.headers.retain(|(name, _)| name != "content-type");
            }
            message.headers.retain(|(name, _)| next.origin() == url.origin() || !is_secret_header(name));
            (message.url, url) = (next.to_string(), next);
        }
        bail!("it was redirected {MOST_REDIRECTS} times")
    }
}
