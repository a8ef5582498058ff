//! Looks at the target as a visitor and as each role, and at the pages that the charter names.

use super::Explorer;
use crate::engine::navigator::{Navigator, Start};
use crate::model::page::{Observation, address_of};
use crate::model::pattern::UrlPattern;
use crate::model::role::Role;
use crate::transport::login::LoginForm;
use crate::transport::pool::{is_turned_away, refusal_of};
use anyhow::Result;
use indexmap::IndexSet;

impl Explorer<'_> {
    /// Opens the target and signs in.
    pub(super) async fn start(&mut self) -> Result<Start> {
        if self.plan.charter.is_api_only() {
            let start = self.navigator.start_at_the_api().await?;
            if let Start::Ready = start {
                self.start_as_each_role().await?;
            }
            return Ok(start);
        }
        if let Start::Blocked(problem) = self.navigator.open_the_target().await? {
            return Ok(Start::Blocked(problem));
        }
        if !self.navigator.pool.turns_visitors_away {
            self.look().await?;
        }
        let (target, before) = (&self.plan.charter.target, self.navigator.sessions.active.page.clone());
        if let Start::Blocked(problem) = self.navigator.get_in().await? {
            return Ok(Start::Blocked(problem));
        }
        if let Some(url) = self.navigator.pool.main().login_url().map(String::from) {
            self.log().store.pages.note(&url, true, None);
        }
        if self.navigator.pool.main().can_type() {
            self.look().await?;
        }
        let in_scope =
            self.plan.charter.scope.iter().filter(|entry| UrlPattern::is_one(entry) && !entry.contains(['*', '{']));
        // A login that the target has led to may end on a page of its own choice.
        let session = &self.navigator.sessions.active;
        let is_elsewhere = |page: &Observation| address_of(page.url()) != address_of(target.as_str());
        let is_passed_by = session.role == Role::Main
            && target.path() != "/"
            && is_elsewhere(&before)
            && is_elsewhere(&session.page)
            && LoginForm::bars(&before);
        let unlinked = in_scope
            .filter_map(|entry| self.plan.charter.target.join(entry).ok())
            .chain(self.plan.charter.scope_urls.clone())
            .chain(is_passed_by.then(|| target.clone()));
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
        self.start_as_each_role().await.map(|()| Start::Ready)
    }

    /// Signs the other roles in for the lenses that compare them, and looks at where each of them starts.
    async fn start_as_each_role(&mut self) -> Result<()> {
        let charter = &self.plan.charter;
        let roles: Vec<_> = charter.role_names.keys().copied().filter(|it| it.is_named()).collect();
        if !self.plan.needs_every_role() || roles.is_empty() || self.navigator.sessions.active.role != Role::Main {
            return Ok(());
        }
        self.survey();
        for role in roles {
            if self.navigator.act_as(role).await?.is_err() {
                self.navigator.pool.give_up_on(role, "no login form was found");
                continue;
            }
            let landing = self.navigator.sessions.active.page.url().to_string();
            let pages: IndexSet<_> = [landing, charter.target.to_string()].into();
            for url in pages.iter().filter(|it| !charter.is_api_only() && it.starts_with("http")) {
                let Navigator { pool, sessions, .. } = &mut self.navigator;
                let _ = pool.load(&mut sessions.active, url).await?;
                let page = &sessions.active.page;
                // A role that has typed its password is in, and may still have no right to the target.
                if is_turned_away(page) && refusal_of(page) != Some(403) && !pages[0].starts_with("http") {
                    pool.give_up_on(role, &format!("{url} asks for a login"));
                } else if !is_turned_away(page) {
                    self.look().await?;
                    self.survey();
                }
            }
        }
        self.navigator.act_as(Role::Main).await.map(drop)
    }
}
