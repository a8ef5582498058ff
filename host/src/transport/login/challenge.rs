//! HTTP authentication, Basic or Digest, with an account's password. One that is refused is not sent there again.

use crate::model::http::{Message, Request};
use http_auth::{PasswordClient, PasswordParams};
use indexmap::IndexMap;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::time::Duration;
use tokio::time::{Instant, sleep};
use url::{Origin, Position, Url};

/// A password that has not been refused after this long has most likely been taken.
const LONGEST_TRIAL: Duration = Duration::from_secs(5);
const BETWEEN_CHECKS: Duration = Duration::from_millis(10);

/// Where one password holds.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Realm {
    origin: Origin,
    name: String,
}

impl Realm {
    pub fn new(url: &Url, name: &str) -> Self {
        Self { origin: url.origin(), name: name.into() }
    }
}

enum Standing {
    OnTrial(Instant),
    Accepted,
    /// At this address.
    Refused(String),
}

/// Shared by all sessions of an account. Never printed, since it holds the password.
pub struct HttpLogin {
    pub username: String,
    pub password: String,
    realms: Mutex<IndexMap<Realm, Standing>>,
    /// The latest challenge of each origin to a direct request, which later ones answer unasked.
    challenges: Mutex<HashMap<Origin, (Realm, PasswordClient)>>,
}

impl HttpLogin {
    pub fn new(username: String, password: String) -> Self {
        Self { username, password, realms: Mutex::default(), challenges: Mutex::default() }
    }

    /// Whether the password may be sent. While one request tries it, the others wait for the outcome.
    pub async fn may_answer(&self, realm: &Realm) -> bool {
        loop {
            {
                let mut realms = self.realms.lock();
                match realms.get(realm) {
                    Some(Standing::OnTrial(since)) if since.elapsed() < LONGEST_TRIAL => {}
                    Some(standing) => return !matches!(standing, Standing::Refused(_)),
                    None => return realms.insert(realm.clone(), Standing::OnTrial(Instant::now())).is_none(),
                }
            }
            sleep(BETWEEN_CHECKS).await;
        }
    }

    /// A 401 in a realm that has taken the password is about that one address.
    pub fn note_outcome(&self, realm: &Realm, url: &str, is_accepted: bool) {
        if let Some(standing @ Standing::OnTrial(_)) = self.realms.lock().get_mut(realm) {
            let address = url.split(['?', '#']).next().unwrap_or_default();
            *standing = if is_accepted { Standing::Accepted } else { Standing::Refused(address.into()) };
        }
    }

    pub fn is_accepted_in(&self, realm: &Realm) -> bool {
        matches!(self.realms.lock().get(realm), Some(Standing::Accepted))
    }

    pub fn is_accepted(&self) -> bool {
        self.realms.lock().values().any(|it| matches!(it, Standing::Accepted))
    }

    /// The address that refused the password, unless another took it.
    pub fn refusal(&self) -> Option<String> {
        let address = |it: &Standing| if let Standing::Refused(url) = it { Some(url.clone()) } else { None };
        let first = self.realms.lock().values().find_map(address);
        first.filter(|_| !self.is_accepted())
    }

    /// Takes in the challenge in an answer, and returns its realm if it is one that a password can meet.
    pub fn note_challenge(&self, answer: &Request) -> Option<Realm> {
        let url = Url::parse(&answer.url).ok().filter(|_| answer.status == Some(401))?;
        let offered = answer.response_headers.iter().filter(|(name, _)| name == "www-authenticate");
        let client = offered.fold(PasswordClient::builder(), |it, (_, value)| it.challenges(value)).build().ok()?;
        let realm = match &client {
            PasswordClient::Basic(basic) => Realm::new(&url, basic.realm()),
            PasswordClient::Digest(digest) => Realm::new(&url, digest.realm()),
            _ => return None,
        };
        self.challenges.lock().insert(url.origin(), (realm.clone(), client));
        Some(realm)
    }

    /// Whether an address's origin has asked for the password, and has taken it.
    pub fn opens(&self, url: &Url) -> bool {
        self.challenges.lock().get(&url.origin()).is_some_and(|(realm, _)| self.is_accepted_in(realm))
    }

    /// A message with the answer to its origin's latest challenge.
    pub fn signed(&self, message: &Message) -> Option<Message> {
        let url = Url::parse(&message.url).ok()?;
        let request = PasswordParams {
            username: &self.username,
            password: &self.password,
            uri: &url[Position::BeforePath..Position::AfterQuery],
            method: &message.method,
            body: Some(message.body.as_deref().unwrap_or_default()),
        };
        let answer = self.challenges.lock().get_mut(&url.origin())?.1.respond(&request).ok()?;
        let mut signed = message.clone();
        signed.headers.push(("authorization".into(), answer));
        Some(signed)
    }
}
