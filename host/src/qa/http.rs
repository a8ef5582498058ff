//! A request that an agent or a plan spells out. It shares nothing with the browser.

use super::http_checks::{self, at_path};
use super::{Pilot, body};
use crate::api::{Call, Headers, Response, Sender, basic_credentials};
use crate::page::Request;
use crate::secrets::is_secret_header;
use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;
use std::time::Duration;
use tokio::time::{Instant, sleep};
use url::Url;

const MOST_REDIRECTS: usize = 20;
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

pub struct Exchange {
    pub response: Response,
    /// None for a binary body.
    pub text: Option<String>,
    pub duration: Duration,
    /// The first request with the last response, masked, as the oracles and the reply get it.
    pub record: Request,
    /// Set if it was polled in vain.
    pub gave_up: Option<String>,
}

impl Exchange {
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
            if secret.is_empty() { Sender::Anonymous } else { Sender::As },
        );
        Call { headers: plain.into_iter().collect(), body: self.record.request_body.clone(), ..call }
    }
}

impl Pilot<'_> {
    pub fn read_request(&self, written: &Value) -> Result<HttpRequest> {
        serde_json::from_value(self.variables.expand_all(written)).context("cannot read the request")
    }

    pub async fn send(&self, request: &HttpRequest) -> Result<Exchange> {
        let Some(poll) = &request.poll else { return self.send_once(request).await };
        let limit = poll.timeout_ms.unwrap_or(USUAL_TIMEOUT_MS);
        let (deadline, interval) =
            (Instant::now() + Duration::from_millis(limit), Duration::from_millis(poll.interval_ms.unwrap_or(1000)));
        loop {
            match self.send_once(request).await {
                Ok(exchange) if http_checks::check(&poll.until, &exchange).passed => return Ok(exchange),
                last if Instant::now() + interval >= deadline => {
                    return last.map(|exchange| Exchange {
                        gave_up: Some(format!("polling timed out after {limit}ms")),
                        ..exchange
                    });
                }
                _ => sleep(interval).await,
            }
        }
    }

    /// Sets a variable for each path that the body has, and returns their names.
    pub fn extract(&mut self, exchange: &Exchange, paths: &IndexMap<String, String>) -> Vec<String> {
        let json = exchange.json();
        let found = paths.iter().filter_map(|(name, path)| Some((name.clone(), at_path(json.as_ref()?, path)?)));
        let found: IndexMap<_, _> = found.collect();
        self.variables.extend(found.clone());
        self.variables.teach(&self.means.secrets);
        found.into_keys().collect()
    }

    async fn send_once(&self, request: &HttpRequest) -> Result<Exchange> {
        let (body, kind) = body::encode(&request.body, self.home)?.unzip();
        let mut headers: IndexMap<_, _> = kind.map(|kind| ("content-type".to_string(), kind)).into_iter().collect();
        headers.extend(match &request.auth {
            Some(Auth::Basic { username, password }) => basic_credentials(username, password),
            Some(Auth::Bearer { token }) => vec![("authorization".into(), format!("Bearer {token}"))],
            None => Vec::new(),
        });
        headers.extend(request.headers.iter().map(|(name, value)| (name.to_lowercase(), value.clone())));
        let mut record = Request {
            method: request.method.to_uppercase(),
            url: request.url.clone(),
            kind: Request::DIRECT.into(),
            own: true,
            request_headers: headers.into_iter().collect(),
            request_body: body.clone().and_then(|bytes| String::from_utf8(bytes).ok()),
            ..Request::default()
        };
        let started = Instant::now();
        let response = self.follow(request, &record, body).await?;
        let kind = response.header("content-type").unwrap_or("text/");
        let looks_like_text = ["text/", "json", "xml", "javascript", "urlencoded"].iter().any(|it| kind.contains(it));
        let is_text =
            request.response_body.as_deref().filter(|it| *it != "auto").map_or(looks_like_text, |it| it == "text");
        let text = is_text.then(|| String::from_utf8_lossy(&response.body).into_owned());
        (record.status, record.response_body) = (Some(response.status), text.clone());
        record.response_headers.clone_from(&response.headers);
        self.means.guard.note_response(&record);
        self.means.secrets.mask_request(&mut record);
        Ok(Exchange { response, text, duration: started.elapsed(), record, gave_up: None })
    }

    /// Each hop passes the guard, and credentials stay with the origin that they were meant for.
    async fn follow(&self, request: &HttpRequest, first: &Request, mut body: Option<Vec<u8>>) -> Result<Response> {
        let url = Url::parse(&first.url).ok().filter(|url| url.scheme().starts_with("http"));
        let mut url =
            url.with_context(|| format!("\"{}\" is not a web address; write it as http://host/path", first.url))?;
        let (mut method, mut headers): (_, Headers) = (first.method.as_str(), first.request_headers.clone());
        let (timeout, longest) = (
            Duration::from_millis(request.timeout.unwrap_or(USUAL_TIMEOUT_MS)),
            request.max_response_body_size.unwrap_or(50 << 20),
        );
        for _ in 0..MOST_REDIRECTS {
            let call = Call {
                body: body.as_ref().and(first.request_body.clone()),
                ..Call::new(method, url.as_str(), Sender::Anonymous)
            };
            self.means.guard.check_call(&call).map_err(anyhow::Error::msg)?;
            self.means.guard.pace().await;
            let response =
                self.means.client.fetch(method, url.as_str(), &headers, body.clone(), timeout, longest).await?;
            ensure!(!response.is_too_long, "the body is longer than {longest} bytes; raise `max_response_body_size`");
            let is_a_redirect = matches!(response.status, 301..=303 | 307 | 308);
            let Some(next) = response.header("location").filter(|_| is_a_redirect).and_then(|it| url.join(it).ok())
            else {
                return Ok(response);
            };
            if response.status == 303 || (response.status < 303 && method == "POST") {
                (method, body) = ("GET", None);
                headers.retain(|(name, _)| name != "content-type");
            }
            headers.retain(|(name, _)| next.origin() == url.origin() || !is_secret_header(name));
            url = next;
        }
        bail!("it was redirected {MOST_REDIRECTS} times")
    }
}
