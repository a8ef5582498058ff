//! Carries out one step of the base, and holds each page against the base's.

use crate::engine::verifier::{lead_in, redirected};
use crate::findings::comparison::differences::{Difference, Pair, controls};
use crate::findings::comparison::{BaseStep, Kind};
use crate::model::action::{Action, Verb};
use crate::model::locator::{Description, Locator};
use crate::model::mark::marks_in;
use crate::model::page::{Observation, address_of};
use crate::model::probe::{Trail, Turn};
use crate::transport::driver::{Miss, Wait};
use crate::transport::pool::{RoleSessions, SessionPool};
use crate::transport::{Attempt, Failure};
use anyhow::Result;
use std::collections::HashMap;
use std::sync::Arc;

/// What the new build has in place of a control, by the kind of that control.
pub type Renames = HashMap<String, Description>;

/// How the base got to a step's first page.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    Load,
    /// Within the document that it had open, which keeps what a single-page app holds in memory.
    Link,
    /// It was there already, and had done this many actions of the way.
    InPlace(usize),
}

pub struct Start {
    pub page: Arc<Observation>,
    /// The first action of the way there that did not land.
    miss: Option<Failure>,
}

pub struct Play {
    pub trail: Trail,
    pub differences: Vec<Difference>,
    /// Why it ended before the base's step did.
    pub cut_short: Option<String>,
    /// By the position of the page.
    pub pictures: HashMap<usize, Vec<u8>>,
}

pub struct Player<'p, 'a> {
    pub pool: &'p mut SessionPool<'a>,
    pub sessions: &'p mut RoleSessions,
    pub renames: &'p mut Renames,
    /// The pages to wait for until they are at rest, and to take pictures of.
    pub pictured: &'p [usize],
}

impl Player<'_, '_> {
    /// Or says why the step's first page was not reached.
    pub async fn play_from(&mut self, start: Start, step: &BaseStep) -> Result<Result<Play, String>> {
        let play = self.follow(step, start.page).await;
        self.pool.transport.guard.pass_writes();
        let play = play?;
        // Its control may only have been behind one that the way there has missed.
        Ok(start
            .miss
            .filter(|_| play.trail.turns.is_empty() || play.differences.iter().any(|it| it.kind == Kind::Step))
            .map_or(Ok(play), |it| Err(it.to_string())))
    }

    pub async fn arrive(&mut self, step: &BaseStep, arrival: Arrival) -> Result<Result<Start, String>> {
        let (way, mut opening) = (step.repro.lead_in(), step.repro.clone());
        let there = way.iter().rposition(|it| it.verb == Verb::Navigate).map_or(way.len(), |at| at + 1);
        let arrival =
            if step.repro.recipes_needed().iter().all(|it| it.actions.is_empty()) { arrival } else { Arrival::Load };
        opening.probe.actions = opening.repro.len() - if arrival == Arrival::Load { there } else { 0 };
        let mut start = match lead_in(self.pool, self.sessions, &opening).await? {
            Ok(start) => start,
            Err(failure) => return Ok(Err(failure.to_string())),
        };
        let mut miss = None;
        if start.snapshot.operation.is_none() {
            if let Some(load) = way[..there].last().filter(|_| arrival == Arrival::Link)
                && let Ok(load) = redirected(self.pool, load, &step.repro)
            {
                let _ = self.sessions.active.go(&load.value).await?;
            }
            let done = if let Arrival::InPlace(count) = arrival { count } else { 0 };
            for action in &way[there + done..] {
                let attempt = self.sessions.active.repeat(&self.renamed(action), Wait::Usual).await?;
                miss = miss.or(attempt.err());
            }
            start = self.sessions.active.page.clone();
        }
        Ok(other_than(step.recording.trail.first(), &start).map_or(Ok(Start { page: start, miss }), Err))
    }

    async fn follow(&mut self, step: &BaseStep, start: Arc<Observation>) -> Result<Play> {
        let base = &step.recording.trail;
        let trail = Trail { is_long: base.is_long, ..Trail::starting_on(start, &base.lens, &base.intent) };
        let mut play = Play { trail, differences: Vec::new(), cut_short: None, pictures: HashMap::new() };
        let (mut alike, mut sequels) = (0, Vec::new());
        for (turn, action) in step.repro.actions().iter().enumerate() {
            let is_last = turn + 1 == base.turns.len();
            let attempt = self.act(step, turn, &mut play).await?;
            if attempt.is_ok() && is_last {
                self.pool.wait_for_a_debounce(&mut self.sessions.active, &mut play.trail).await?;
            }
            let pair = Pair { base, head: &play.trail, turn };
            let is_explained = sequels.contains(&turn)
                || play.differences.iter().any(|it| it.page == turn && it.kind != Kind::Control);
            let found = match &attempt {
                Ok(()) => {
                    let mut found = pair.differences();
                    let is_a_sequel = |it: &mut Difference| {
                        pair.follows_from(it, &play.differences) || (it.kind == Kind::List && sequels.contains(&turn))
                    };
                    if found.extract_if(.., is_a_sequel).count() > 0 {
                        sequels.push(turn + 1);
                    }
                    found
                }
                Err(Failure::Missed { miss, .. })
                    if action.target.is_some() && !is_explained && is_the_apps(miss, base, turn) =>
                {
                    vec![controls::missed(&pair, (!matches!(miss, Miss::Absent)).then(|| miss.to_string()))]
                }
                Err(_) => Vec::new(),
            };
            let ending = found.iter().find(|it| it.ends_the_step).map(|it| it.title.clone());
            let goes_on_without = attempt.is_err() && !found.is_empty() && ending.is_none();
            // A page that is the expected one, with other entries, is still for the oracles to judge.
            alike += usize::from(found.iter().any(|it| it.ends_the_step && it.kind == Kind::List));
            play.differences.extend(found);
            if self.pictured.contains(&(turn + 1)) && action.request.is_none() {
                play.pictures.insert(turn + 1, self.sessions.active.screenshot(None).await?);
            }
            if goes_on_without {
                // The step's expectations count its pages.
                let page = play.trail.last().answered(Vec::new(), play.trail.last().identity);
                play.trail.push(Turn { action: Action::new(Verb::Blur, None, ""), target: None }, page.into());
            } else if let Some(reason) = attempt.err().map(|it| it.to_string()).or(ending) {
                play.cut_short = Some(reason);
                break;
            }
            alike = turn + 1;
        }
        // The lens would not have expected the same of a page that went another way.
        play.trail.expectations = base.up_to(alike).expectations;
        play.trail.expectations.retain(|it| !sequels.contains(&it.at.unwrap_or(base.turns.len())));
        Ok(play)
    }

    async fn act(&mut self, step: &BaseStep, turn: usize, play: &mut Play) -> Result<Attempt<()>> {
        let action = self.as_it_is_done_here(&step.recording.trail, &step.repro.actions()[turn], turn, play).await?;
        let action = match action.and_then(|it| redirected(self.pool, &it, &step.repro)) {
            Ok(action) => action,
            Err(failure) => return Ok(Err(failure)),
        };
        let is_judged = self.pictured.contains(&(turn + 1)) && !action.verb.is_entry();
        self.pool
            .play(self.sessions, &action, if is_judged { Wait::AtRest } else { Wait::Usual }, &mut play.trail)
            .await
    }

    /// Finds the control of an action again, if the page does not have it as it was recorded.
    async fn as_it_is_done_here(
        &mut self,
        base: &Trail,
        action: &Action,
        turn: usize,
        play: &mut Play,
    ) -> Result<Attempt<Action>> {
        let (session, base_page) = (&mut self.sessions.active, &base.pages[turn]);
        let Some((id, old)) = base.turns[turn].target.zip(action.target.as_ref()) else {
            return Ok(Ok(action.clone()));
        };
        // The base had more time for its page, while its lens was asked for the next action.
        if session.find(old).await.is_none() && turn > 0 {
            session.look_again().await?;
            play.trail = play.trail.reread_as(&session.page);
        }
        if session.find(old).await.is_none()
            && let Some(menu) = controls::menu_with(&base_page.node(id).name, &session.page)
        {
            let (opener, pair) = (session.page.describe(menu), Pair { base, head: &play.trail, turn });
            play.differences.extend(controls::moved_into_a_menu(&pair, &opener));
            let _ = session.click(menu).await?;
            play.trail = play.trail.reread_as(&session.page);
        }
        if session.find(old).await.is_some() {
            return Ok(Ok(action.clone()));
        }
        if let Some(stand_in) = controls::stand_in(base_page, id, &session.page) {
            self.renames.insert(base_page.describe(id).kind(), session.page.describe(stand_in));
            return Ok(Ok(Action { target: Some(session.page.locator(stand_in)), ..action.clone() }));
        }
        // One more record of ours may have pushed a row to the next page.
        let may_be_further_on = base_page.item_of(id).is_some_and(|row| {
            base_page.is_content(id) && session.page.next_page().is_some() && base_page.lines(Some(row)).len() > 1
        });
        let row = base_page.describe(id).within;
        let has_its_row = !row.is_empty() && session.page.lines(None).iter().any(|it| it.text.starts_with(&row));
        Ok(match &base_page.node(id).href {
            _ if !may_be_further_on || has_its_row => Ok(action.clone()),
            Some(address) => Ok(Action::navigate(address)),
            None => Err(Failure::missed(action, Miss::Other("its row is not on this page of the list".into()))),
        })
    }

    fn renamed(&self, action: &Action) -> Action {
        let old = action.target.as_ref().and_then(Locator::description);
        let lost = old.filter(|it| self.sessions.active.page.find(it).is_none());
        let new = lost
            .and_then(|old| Some(Description { within: old.within.clone(), ..self.renames.get(&old.kind())?.clone() }));
        Action { target: new.map(Locator::Recorded).or(action.target.clone()), ..action.clone() }
    }
}

/// A widget may make its options up from what is typed, so only those that its page had can be missed.
fn is_the_apps(miss: &Miss, base: &Trail, turn: usize) -> bool {
    let (page, Turn { action, target }) = (&base.pages[turn], &base.turns[turn]);
    let was_offered = || {
        target.is_some_and(|id| {
            page.subtree(id).any(|it| page.node(it).tag == "option" && page.node(it).name == action.value)
        })
    };
    match miss {
        // Where a record of ours shows is compared as a list.
        _ if target.is_some_and(|id| marks_in(&page.node(id).name).next().is_some()) => false,
        Miss::NotTaken(_) => action.verb != Verb::Select || was_offered(),
        _ => matches!(miss, Miss::Absent | Miss::OutOfReach | Miss::Covered(_)),
    }
}

/// How a page is not the one that a step of the base starts on, if it is not.
fn other_than(base: &Observation, head: &Observation) -> Option<String> {
    let place = address_of(base.url());
    match head.error_status().filter(|_| base.error_status().is_none()) {
        _ if head.identity != base.identity => Some(format!("it was `{}` and not `{}`", head.identity, base.identity)),
        Some(status) => Some(format!("{place} answers {status}")),
        None => (head.route != base.route).then(|| format!("{place} leads to {}", head.route)),
    }
}
