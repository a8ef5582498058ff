//! Signing in by the steps that a charter spells out.

use super::form::LoginForm;
use super::typing::{Login, Typist};
use crate::config::charter::LoginStep;
use crate::model::action::Verb;
use crate::model::locator::Locator;
use crate::model::page::NodeId;
use crate::model::probe::Move;
use crate::transport::driver::Wait;
use crate::transport::session::Session;
use anyhow::Result;
use url::Url;

enum Outcome {
    Done,
    Failed(String),
}

pub async fn follow(session: &mut Session, typist: &mut Typist<'_>) -> Result<Login> {
    for (index, step) in typist.account.steps.iter().enumerate() {
        if let Outcome::Failed(problem) = take(session, step, typist).await? {
            return Ok(Login::Rejected(format!("login step {} failed: {problem}", index + 1)));
        }
    }
    Ok(if LoginForm::bars(&session.page) { Login::Rejected("the login form stayed".into()) } else { Login::Done })
}

async fn take(session: &mut Session, step: &LoginStep, typist: &mut Typist<'_>) -> Result<Outcome> {
    let (verb, locator, value) = match step {
        LoginStep::Goto(address) => {
            let url = Url::parse(session.page.url()).and_then(|base| base.join(address));
            let attempt = session.load(url.as_ref().map_or(address, |it| it.as_str())).await?;
            return Ok(attempt.map_or_else(|failure| Outcome::Failed(failure.to_string()), |_| Outcome::Done));
        }
        LoginStep::WaitForUrl(part) => {
            let is_there = session.page.url().contains(part) || session.rest(Wait::AtRest).await?.url().contains(part);
            return Ok(if is_there {
                Outcome::Done
            } else {
                Outcome::Failed(format!("the address is {}", session.page.url()))
            });
        }
        LoginStep::WaitForSelector(locator) => (Verb::Scroll, locator, String::new()),
        LoginStep::Click(locator) => (Verb::Click, locator, String::new()),
        LoginStep::Check(locator) => (Verb::Check, locator, String::new()),
        LoginStep::Type { selector, text } => {
            let mut text = text.as_ref().and_then(|it| it.read().ok()).unwrap_or_default();
            if text.contains("{{totp}}") {
                text = text.replace("{{totp}}", &typist.code().await.unwrap_or_default());
            }
            (Verb::Fill, selector, typist.account.expand(&text))
        }
        LoginStep::SelectOption { selector, value } => (Verb::Select, selector, value.clone()),
        LoginStep::Press { selector, key } => (Verb::Press, selector, key.clone()),
    };
    if find(session, locator).await.is_none() {
        session.rest(Wait::AtRest).await?;
    }
    let Some(target) = find(session, locator).await else {
        return Ok(Outcome::Failed(format!("nothing visible matches {locator}")));
    };
    Ok(match session.make(&Move::new(verb, Some(target), value), Wait::Usual).await? {
        Ok(_) => Outcome::Done,
        // The failure would quote the action, and with it what was typed.
        Err(_) => Outcome::Failed(format!("could not {verb} {locator}")),
    })
}

/// A text means a control here, and not the heading that a login page repeats it in.
async fn find(session: &Session, locator: &Locator) -> Option<NodeId> {
    let page = &session.page;
    let named = locator
        .lone_text()
        .map(str::to_lowercase)
        .and_then(|text| page.controls(page.ids()).find(|id| page.label(*id).to_lowercase().contains(&text)));
    match named {
        Some(control) => Some(control),
        None => session.find(locator).await.filter(|id| page.node(*id).is_reachable()),
    }
}
