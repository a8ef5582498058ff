//! Answers the browser's requests for a password: the proxy's, and those of the app's own origins.

use super::cdp::{Cdp, Event};
use crate::transport::login::{HttpLogin, Realm};
use chromiumoxide::cdp::browser_protocol::fetch::{
    AuthChallengeResponse, AuthChallengeResponseResponse, ContinueWithAuthParams,
};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use url::Url;

/// Chromium gives a password that it has just been told to every request that is challenged next. Those that started
/// together get this long to be challenged first, so that only one tries it.
const TIME_TO_GATHER: Duration = Duration::from_millis(200);

/// The challenges that one context has answered with its account's password.
pub struct Challenges {
    login: Arc<HttpLogin>,
    /// By the id of the request, with its address.
    answered: Mutex<HashMap<String, (Realm, String)>>,
}

impl Challenges {
    pub fn new(login: Arc<HttpLogin>) -> Self {
        Self { login, answered: Mutex::default() }
    }

    /// `url` is one of the app's. A request that is challenged again has had its password refused.
    pub fn answer(self: Arc<Self>, cdp: &Cdp, event: &Event, url: &Url) {
        let (cdp, id) = (cdp.clone(), event.text("/requestId").to_string());
        let (realm, url) = (Realm::new(url, event.text("/authChallenge/realm")), url.to_string());
        let is_repeated = self.answered.lock().get(&id).is_some_and(|(earlier, _)| *earlier == realm);
        if is_repeated {
            self.login.note_outcome(&realm, &url, false);
        }
        if is_repeated || !matches!(event.text("/authChallenge/scheme"), "basic" | "digest") {
            return reply(&cdp, id, None);
        }
        let may_have_company = event.text("/resourceType") != "Document" && !self.login.is_accepted_in(&realm);
        tokio::spawn(async move {
            if may_have_company {
                tokio::time::sleep(TIME_TO_GATHER).await;
            }
            let may_answer = self.login.may_answer(&realm).await;
            self.answered.lock().extend(may_answer.then(|| (id.clone(), (realm, url))));
            reply(&cdp, id, may_answer.then(|| (self.login.username.clone(), Some(self.login.password.clone()))));
        });
    }

    /// A page has got a response from this address, or has come to rest if there is none.
    pub fn note_passed(&self, address: Option<&str>) {
        for (realm, url) in self.answered.lock().values().filter(|(_, url)| address.is_none_or(|it| it == url)) {
            self.login.note_outcome(realm, url, true);
        }
    }

    pub fn have_let_it_in(&self) -> bool {
        self.answered.lock().values().any(|(realm, _)| self.login.is_accepted_in(realm))
    }
}

/// With no user name and password it declines, so that the 401 shows.
pub fn reply(cdp: &Cdp, id: String, credentials: Option<(String, Option<String>)>) {
    let response = match credentials {
        Some((username, password)) => AuthChallengeResponse {
            response: AuthChallengeResponseResponse::ProvideCredentials,
            username: Some(username),
            password,
        },
        None => AuthChallengeResponse::new(AuthChallengeResponseResponse::CancelAuth),
    };
    cdp.send(ContinueWithAuthParams::new(id, response));
}
