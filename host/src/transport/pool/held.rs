//! Sends a write that was held back, as the role that a probe names: with that role's own session and CSRF token.

use super::calls::{note_answer, unsent};
use super::{RoleSessions, SessionPool, csrf};
use crate::config::secrets::is_secret_header;
use crate::guard::Purpose;
use crate::model::call::{Alterations, Call};
use crate::model::http::{Headers, Message, Request, cookies_in};
use crate::model::mark::marks_in;
use crate::model::probe::Trail;
use crate::model::role::Role;
use crate::transport::Attempt;
use crate::transport::client::Limits;
use crate::transport::session::Session;
use anyhow::Result;
use indexmap::{IndexMap, IndexSet};
use url::Url;

const MOST_PAGES_FOR_A_TOKEN: usize = 6;
/// The client sets these itself.
const OF_THE_CONNECTION: &[&str] = &["host", "content-length", "accept-encoding", "connection"];

/// Who sends it, with the cookies that the app has given since.
struct Sender<'s> {
    role: Role,
    session: Option<&'s mut Session>,
    credentials: Headers,
    cookies: IndexMap<String, String>,
}

impl Sender<'_> {
    fn headers(&self) -> Headers {
        let cookies = Vec::from_iter(self.cookies.iter().map(|(name, value)| format!("{name}={value}"))).join("; ");
        self.credentials.iter().cloned().chain((!cookies.is_empty()).then(|| ("cookie".into(), cookies))).collect()
    }

    async fn note(&mut self, answer: &Request) -> Result<()> {
        let set = answer.response_headers.iter().filter(|(name, _)| name == "set-cookie");
        self.cookies.extend(set.flat_map(|(_, line)| cookies_in(line).take(1)));
        let Some(session) = &mut self.session else { return Ok(()) };
        session.renew_cookies(answer).await
    }
}

impl SessionPool<'_> {
    /// What cannot be sent gets an answer that has only the reason.
    pub(super) async fn send_held(
        &mut self,
        sessions: &mut RoleSessions,
        call: &Call,
        alterations: &Alterations,
        trail: &mut Trail,
    ) -> Result<Attempt<()>> {
        let mut attempt = self.answer_to_held(sessions, call, alterations, trail).await?;
        if let Ok(answer) = &attempt
            && self.has_lapsed(sessions, call, answer).await?
        {
            attempt = self.answer_to_held(sessions, call, alterations, trail).await?;
        }
        let answer = match attempt {
            Ok(answer) => answer,
            Err(failure) => return Ok(Err(failure)),
        };
        let content_type = answer.request_headers.iter().filter(|(name, _)| name == "content-type").cloned().collect();
        let sent =
            Call { url: answer.url.clone(), headers: content_type, body: answer.request_body.clone(), ..call.clone() };
        note_answer(trail, sent, answer);
        self.watch(&trail.last().snapshot);
        Ok(Ok(()))
    }

    async fn answer_to_held(
        &mut self,
        sessions: &mut RoleSessions,
        call: &Call,
        alterations: &Alterations,
        trail: &Trail,
    ) -> Result<Attempt<Request>> {
        let mut session = match self.session_of(sessions, call.sender).await? {
            Ok(session) => session,
            Err(failure) => return Ok(Err(failure)),
        };
        let mut credentials = match &mut session {
            Some(session) => self.credentials(session, call).await?,
            None => Headers::new(),
        };
        let cookies = credentials.extract_if(.., |(name, _)| name == "cookie");
        let cookies = cookies.flat_map(|(_, header)| Vec::from_iter(cookies_in(&header))).collect();
        let sender = Sender { role: call.sender, session, credentials, cookies };
        Ok(Ok(self.send_altered(sender, alterations, trail).await?.unwrap_or_else(|reason| unsent(call, reason))))
    }

    async fn send_altered(
        &self,
        mut sender: Sender<'_>,
        alterations: &Alterations,
        trail: &Trail,
    ) -> Result<Result<Request, String>> {
        let mut write = match self.transport.guard.held_write(alterations) {
            Ok(write) => altered(write, alterations),
            Err(refusal) => return Ok(Err(refusal.to_string())),
        };
        for token in csrf::tokens_in(&write) {
            let own = match self.token_like(&token, &write, &mut sender, trail).await? {
                Some(own) => own,
                // The app gives a visitor none, and so none is what a visitor sends.
                None if sender.role == Role::Anonymous => String::new(),
                None => return Ok(Err(format!("no CSRF token of `{}` was found", sender.role))),
            };
            self.transport.secrets.add_issued(&own);
            csrf::replace(&mut write, &token, &own);
        }
        let is_kept =
            |name: &str| csrf::names_a_token(name) || !(is_secret_header(name) || OF_THE_CONNECTION.contains(&name));
        write.headers.retain(|(name, value)| is_kept(name) && !value.is_empty());
        write.headers.extend(sender.headers().into_iter().filter(|(name, _)| !csrf::names_a_token(name)));
        let exchange =
            match self.transport.send_as(sender.role, &write, Purpose::Held(sender.role), Limits::default()).await {
                Ok(exchange) => exchange,
                Err(refusal) => return Ok(Err(refusal.to_string())),
            };
        sender.note(exchange.unmasked()).await?;
        Ok(Ok(exchange.masked(&self.transport.secrets)))
    }

    /// The sender's own token, from where the write's maker may have had it.
    async fn token_like(
        &self,
        token: &csrf::Token,
        write: &Message,
        sender: &mut Sender<'_>,
        trail: &Trail,
    ) -> Result<Option<String>> {
        let in_its_cookie = |sender: &Sender| csrf::in_a_cookie(token.cookie.as_ref()?, &sender.cookies);
        let calls = trail.pages.iter().flat_map(|page| &page.snapshot.requests);
        let calls = calls
            .filter(|it| it.is_call() && !it.is_write() && it.response_body.as_deref().is_some_and(csrf::is_named_in));
        let target = &self.charter.target;
        let own_page = sender.session.as_ref().map(|it| it.page.url().to_string());
        let mut pages: Vec<_> =
            [target.to_string()].into_iter().chain(write.header("referer").map(String::from)).chain(own_page).collect();
        // A nonce is made for one form, and any other token for the session.
        pages.rotate_left(usize::from(token.name.to_lowercase().contains("nonce")));
        let mut addresses: IndexSet<_> = calls.map(|it| it.url.clone()).take(2).chain(pages).collect();
        for at in 0..MOST_PAGES_FOR_A_TOKEN {
            let Some(address) = addresses.get_index(at).filter(|_| in_its_cookie(sender).is_none()) else { break };
            let headers = [("accept".into(), "text/html, application/json".into())].into();
            let message = Call { headers, ..Call::new("GET", address, sender.role) }.message(&sender.headers());
            let sent = self.transport.send_as(sender.role, &message, Purpose::Test(sender.role), Limits::default());
            let Ok(exchange) = sent.await else { continue };
            let answer = exchange.unmasked();
            sender.note(answer).await?;
            if let Some(own) = in_its_cookie(sender).or_else(|| csrf::in_an_answer(&token.name, answer)) {
                return Ok(Some(own));
            }
            let next = answer.response_header("location").and_then(|it| Url::parse(&answer.url).ok()?.join(it).ok());
            addresses.extend(next.map(String::from));
        }
        let carried = sender.credentials.iter().find(|(name, _)| *name == token.name).map(|(_, value)| value.clone());
        let stored = match &sender.session {
            Some(session) => session.storage().read(&self.transport.guard.bounds().origins()).await?.origins,
            None => Vec::new(),
        };
        let mut items = stored.into_iter().flat_map(|it| [it.local_storage, it.session_storage].concat());
        let in_any_cookie = sender.cookies.keys().find(|name| csrf::names_a_token(name));
        Ok(in_its_cookie(sender)
            .or(carried)
            .or_else(|| items.find(|it| csrf::names_a_token(&it.name)).map(|it| it.value))
            .or_else(|| csrf::in_a_cookie(in_any_cookie?, &sender.cookies)))
    }
}

fn altered(write: Message, Alterations { sign, fields }: &Alterations) -> Message {
    let mut body = write.text().into_owned();
    if let Some(mark) = marks_in(sign).next() {
        body = body.replace(&mark, sign);
    }
    let boundary = write.header("content-type").and_then(|it| it.split_once("boundary=")).map(|it| it.1);
    for (name, value) in fields {
        body = match (boundary, serde_json::from_str(&body)) {
            (Some(boundary), _) => {
                format!("--{boundary}\r\nContent-Disposition: form-data; name={name:?}\r\n\r\n{value}\r\n{body}")
            }
            (None, Ok(serde_json::Value::Object(mut object))) => {
                object.insert(name.clone(), value.as_str().into());
                serde_json::Value::Object(object).to_string()
            }
            (None, _) => url::form_urlencoded::Serializer::new(body).append_pair(name, value).finish(),
        };
    }
    Message { body: write.body.is_some().then(|| body.into_bytes()), ..write }
}
