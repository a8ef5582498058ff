//! Puts back what the run changed in its account's profile.

use super::{RoleSessions, SessionPool};
use crate::guard::Profile;
use crate::transport::driver::Wait;
use crate::transport::session::Session;
use anyhow::Result;

pub enum Restoration {
    NotNeeded,
    /// The session has left its page.
    Done,
    /// The profile at this address still differs from what it was.
    Failed(String),
}

impl SessionPool<'_> {
    pub async fn restore_profiles(&mut self, sessions: &mut RoleSessions) -> Result<Restoration> {
        let mut outcome = Restoration::NotNeeded;
        for profile in self.transport.guard.changed_profiles() {
            let has_worked = if sessions.active.role == profile.role {
                restore(&mut sessions.active, &profile).await?
            } else {
                restore(&mut self.open_signed_in(profile.role).await?, &profile).await?
            };
            if !has_worked {
                return Ok(Restoration::Failed(profile.url));
            }
            outcome = Restoration::Done;
        }
        self.transport.guard.note_profiles_restored();
        Ok(outcome)
    }
}

/// Says whether the profile is as it was, when it is read again.
async fn restore(session: &mut Session, profile: &Profile) -> Result<bool> {
    let _ = session.load(&profile.url).await?;
    let Some(differences) = profile.differences(&session.page) else { return Ok(false) };
    if differences.is_empty() {
        return Ok(true);
    }
    for action in differences.iter().chain([&profile.submit]) {
        let _ = session.repeat(action, Wait::Usual).await?;
    }
    session.support.push("put the profile back".into());
    let _ = session.load(&profile.url).await?;
    Ok(profile.differences(&session.page).is_some_and(|left| left.is_empty()))
}
