//! Signs a role in again whose session has ended while it was parked, since all that it is then refused would pass for
//! the app's checks.

use super::{RoleSessions, SessionPool};
use crate::guard::Purpose;
use crate::model::call::Call;
use crate::model::http::Request;
use crate::model::role::Role;
use anyhow::Result;
use std::collections::HashMap;

/// Where nothing tells whether a session lives, this many new ones are tried.
const MOST_GUESSES: usize = 1;

/// For each role, a read that tells whether its session lives.
#[derive(Default)]
pub(super) struct Witnesses {
    answered: HashMap<Role, Vec<Call>>,
    closed_to_a_visitor: Vec<String>,
    guesses: HashMap<Role, usize>,
}

impl Witnesses {
    fn of(&self, role: Role) -> Option<Call> {
        self.answered.get(&role)?.iter().find(|it| self.closed_to_a_visitor.contains(&it.url)).cloned()
    }
}

impl SessionPool<'_> {
    fn asks_for_a_login(&self, answer: &Request) -> bool {
        let path = answer.response_header("location").and_then(|it| it.split('?').next()).unwrap_or_default();
        answer.status == Some(401)
            || path.split('/').any(|it| self.transport.guard.lexicon().concepts(it).contains("sign-in"))
    }

    /// Says whether the sender's session had ended. Its next request then gets a new one.
    pub(super) async fn has_lapsed(
        &mut self,
        sessions: &mut RoleSessions,
        call: &Call,
        answer: &Request,
    ) -> Result<bool> {
        let (role, is_turned_away) = (call.sender, self.asks_for_a_login(answer));
        // The address of a record may be gone by the time that it is needed.
        let lasts = call.method == "GET"
            && call.url.split('/').skip(3).all(|it| !it.contains(char::is_numeric) && !it.contains("zq"));
        match (role, answer.status) {
            (Role::Anonymous, _) if lasts && is_turned_away => {
                self.witnesses.closed_to_a_visitor.push(call.url.clone())
            }
            (_, Some(200)) if lasts && self.witnesses.of(role).is_none() => {
                self.witnesses.answered.entry(role).or_default().push(call.clone())
            }
            _ => {}
        }
        let is_parked = sessions.parked.iter().any(|it| it.role == role && !it.is_spare);
        let is_plain = !call.headers.keys().any(|name| crate::config::secrets::is_secret_header(name));
        if !is_turned_away || !is_parked || !is_plain || !self.authenticator(role).can_spare_a_session() {
            return Ok(false);
        }
        let has_lapsed = match self.witnesses.of(role) {
            Some(witness) => {
                let answers = self.send_all(sessions, &[witness], Purpose::Test(role)).await?;
                answers.is_ok_and(|it| self.asks_for_a_login(&it[0]))
            }
            None => *self.witnesses.guesses.entry(role).and_modify(|it| *it += 1).or_insert(1) <= MOST_GUESSES,
        };
        if has_lapsed {
            sessions.parked.retain(|it| it.role != role);
            sessions.active.support.push(format!("the session of `{role}` seemed lost"));
        }
        Ok(has_lapsed)
    }
}
