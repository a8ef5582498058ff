//! Repeats the actions of a finding, on records that it makes for that.

use super::pictures::Pictures;
use crate::engine::walking::walk;
use crate::findings::Repro;
use crate::model::action::{Action, Verb};
use crate::model::page::Observation;
use crate::model::probe::Trail;
use crate::model::record::{Recipe, View};
use crate::model::role::Role;
use crate::transport::driver::{Miss, Wait};
use crate::transport::pool::{RoleSessions, SessionPool};
use crate::transport::session::Session;
use crate::transport::{Attempt, Failure};
use anyhow::Result;
use std::sync::Arc;

/// Returns the page on which the probe starts.
pub async fn lead_in(
    pool: &mut SessionPool<'_>,
    sessions: &mut RoleSessions,
    repro: &Repro,
) -> Result<Attempt<Arc<Observation>>> {
    let role = repro.probe.identity;
    let mut passed = Trail::starting_on(sessions.active.page.clone(), "", "use");
    let recipes = repro.recipes_needed();
    let making = recipes.iter().flat_map(|it| {
        it.actions.iter().enumerate().map(|(at, action)| (action, (at + 1 == it.actions.len()).then_some(*it)))
    });
    for (index, (action, made)) in making.chain(repro.lead_in().iter().map(|it| (it, None))).enumerate() {
        let action = &match redirected(pool, action, repro) {
            Ok(action) => action,
            Err(failure) => return Ok(Err(failure)),
        };
        // The server remembers the first time, so a set-up action may rightly have nothing left to do.
        let _ = pool.play(sessions, action, Wait::Usual, &mut passed).await?;
        // A move within the page that signing in left would not load what a first visit loads.
        if index == 0 && action.verb == Verb::Navigate && !sessions.active.page.changed("document") {
            let _ = sessions.active.load(&action.value).await?;
        }
        // Where the login form comes up only on the way, it is dealt with there.
        let is_diverted = action.verb == Verb::Navigate && sessions.active.page.url() != action.value;
        let may_have_ended = role == Role::Main && is_diverted && pool.main().has_used_a_code();
        if (sessions.active.role != role || may_have_ended)
            && pool.main().sign_in_if_asked(&mut sessions.active).await?
        {
            let _ = sessions.active.load(&action.value).await?;
        }
        if let Some(recipe) = made {
            learn_ids(&mut sessions.active, recipe).await?;
        }
    }
    let page = &sessions.active.page;
    Ok(Ok(match repro.probe.operation.clone() {
        Some(operation) => Observation::new(operation.into_snapshot(), role, page.lexicon.clone()).into(),
        None => page.clone(),
    }))
}

/// With the ids of the records that this replay has made.
pub fn redirected(pool: &SessionPool<'_>, action: &Action, repro: &Repro) -> Attempt<Action> {
    let missed = || Failure::missed(action, Miss::Other("its record could not be made again".into()));
    pool.transport.guard.records().read().redirected(action, &repro.records).ok_or_else(missed)
}

/// Goes where the id of a record shows, if the page after its form did not have it.
async fn learn_ids(session: &mut Session, recipe: &Recipe) -> Result<()> {
    let records = session.guard.records();
    let lacking = || {
        recipe
            .marks
            .iter()
            .find_map(|mark| records.read().named_in(mark).filter(|it| it.ids.is_empty()).map(|it| it.number))
    };
    for view in [View::List, View::Page, View::Form].into_iter().filter(|_| !recipe.ids.is_empty()) {
        if let Some(number) = lacking() {
            walk(session, number, |it| it.open(view, false)).await?;
        }
    }
    Ok(())
}

/// Repeats the probe's own actions. `wait` is for those whose effects are judged.
pub async fn repeat_probe(
    pool: &mut SessionPool<'_>,
    sessions: &mut RoleSessions,
    repro: &Repro,
    start: Attempt<Arc<Observation>>,
    pictures: &mut Pictures,
    wait: Wait,
) -> Result<Attempt<Trail>> {
    let mut trail = match start {
        Ok(start) => {
            Trail { is_long: repro.probe.long, ..Trail::starting_on(start, &repro.probe.lens, &repro.probe.intent) }
        }
        Err(failure) => return Ok(Err(failure)),
    };
    trail.expectations.clone_from(&repro.probe.expectations);
    for (position, action) in (1..).zip(repro.actions()) {
        let attempt = match redirected(pool, action, repro) {
            Ok(action) => {
                let wait = if is_judged(&action, position, repro, pictures) { wait } else { Wait::Usual };
                pool.play(sessions, &action, wait, &mut trail).await?
            }
            Err(failure) => Err(failure),
        };
        if let Err(failure) = attempt {
            return Ok(Err(failure));
        }
        pictures.take(&mut sessions.active, position).await?;
    }
    Ok(Ok(trail))
}

/// Most actions of a long probe are only the way to the pages that it judges.
fn is_judged(action: &Action, position: usize, repro: &Repro, pictures: &Pictures) -> bool {
    let is_claimed = || repro.probe.expectations.iter().any(|it| it.at == Some(position) || it.since + 1 == position);
    !action.verb.is_entry() && (!repro.probe.long || pictures.is_judged(position).unwrap_or_else(is_claimed))
}
