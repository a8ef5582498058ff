//! Looks at the target as a visitor and signed in, and at the pages that the charter names.

use super::Explorer;
use crate::engine::navigator::Start;
use crate::model::pattern::UrlPattern;
use anyhow::Result;

impl Explorer<'_> {
    /// Opens the target and signs in.
    pub(super) async fn start(&mut self) -> Result<Start> {
        if self.plan.charter.is_api_only() {
            return self.navigator.start_at_the_api().await;
        }
        if let Start::Blocked(problem) = self.navigator.open_the_target().await? {
            return Ok(Start::Blocked(problem));
        }
        if !self.navigator.pool.turns_visitors_away {
            self.look().await?;
        }
        if let Start::Blocked(problem) = self.navigator.get_in().await? {
            return Ok(Start::Blocked(problem));
        }
        if self.navigator.pool.main().can_type() {
            self.look().await?;
        }
        let in_scope =
            self.plan.charter.scope.iter().filter(|entry| UrlPattern::is_one(entry) && !entry.contains(['*', '{']));
        let unlinked = in_scope
            .filter_map(|entry| self.plan.charter.target.join(entry).ok())
            .chain(self.plan.charter.scope_urls.clone());
        for url in unlinked.collect::<Vec<_>>() {
            self.survey();
            let opened = self.navigator.pool.load(&mut self.navigator.sessions.active, url.as_str()).await?;
            if let Some(outage) = self.navigator.pool.outage() {
                return Ok(Start::Blocked(outage));
            }
            if let Err(failure) = &opened {
                self.scheduler().coverage.note_unopened(&url, failure);
            }
            self.navigator.sessions.active.support.push(
                opened.map_or_else(|failure| failure.to_string(), |_| format!("opened {url}, which the charter names")),
            );
            self.navigator.pool.main().sign_in_if_asked(&mut self.navigator.sessions.active).await?;
            self.look().await?;
        }
        Ok(Start::Ready)
    }
}
