//! Signing in by the steps that a charter spells out.

use super::login::{Login, LoginForm};
use super::session::Session;
use crate::action::Verb;
use crate::charter::{LoginStep, SignIn};
use crate::driver::Patience;
use crate::page::{NodeId, Observation};
use crate::probe::Move;
use anyhow::Result;
use url::Url;

pub async fn follow(session: &mut Session, account: &SignIn) -> Result<Login> {
    for (index, step) in account.steps.iter().enumerate() {
        if let Err(problem) = take(session, step, account).await? {
            return Ok(Login::Rejected(format!("login step {} failed: {problem}", index + 1)));
        }
    }
    Ok(if LoginForm::bars(&session.page) { Login::Rejected("the login form stayed".into()) } else { Login::Done })
}

async fn take(session: &mut Session, step: &LoginStep, account: &SignIn) -> Result<Result<(), String>> {
    let (verb, selector, value) = match step {
        LoginStep::Goto(address) => {
            let url = Url::parse(session.page.url()).and_then(|base| base.join(address));
            return Ok(session.load(url.as_ref().map_or(address, |it| it.as_str())).await?.map(drop));
        }
        LoginStep::WaitForUrl(part) => {
            let is_there = session.page.url().contains(part) || session.rest().await?.url().contains(part);
            return Ok(is_there.then_some(()).ok_or_else(|| format!("the address is {}", session.page.url())));
        }
        LoginStep::WaitForSelector(selector) => (Verb::Scroll, selector, String::new()),
        LoginStep::Click(selector) => (Verb::Click, selector, String::new()),
        LoginStep::Check(selector) => (Verb::Check, selector, String::new()),
        LoginStep::Type { selector, text } => {
            (Verb::Fill, selector, text.as_ref().map(|it| account.expand(it)).unwrap_or_default())
        }
        LoginStep::SelectOption { selector, value } => (Verb::Select, selector, value.clone()),
        LoginStep::Press { selector, key } => (Verb::Press, selector, key.clone()),
    };
    if matches!(find(&session.page, selector), Ok(None)) {
        session.rest().await?;
    }
    Ok(match find(&session.page, selector) {
        // The reason would quote the action, and with it what was typed.
        Ok(target @ Some(_)) => session
            .make(&Move::new(verb, target, value), Patience::Usual)
            .await?
            .map(drop)
            .map_err(|_| format!("could not {verb} `{selector}`")),
        Ok(None) => Err(format!("nothing visible matches `{selector}`")),
        Err(problem) => Err(problem),
    })
}

/// By CSS, or by `text=` and part of a control's name.
fn find(page: &Observation, selector: &str) -> Result<Option<NodeId>, String> {
    let Some(text) = selector.strip_prefix("text=").map(|text| text.trim_matches('"').to_lowercase()) else {
        return Ok(page.select(selector, None)?.into_iter().find(|id| page.node(*id).is_reachable()));
    };
    Ok(page.controls(page.ids()).find(|id| page.label(*id).to_lowercase().contains(&text)))
}
