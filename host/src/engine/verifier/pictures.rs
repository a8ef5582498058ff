//! The pictures that go with a finding.

use super::replay::Suspicion;
use crate::model::http::Request;
use crate::model::locator::Description;
use crate::model::page::{NodeId, Observation};
use crate::model::probe::Trail;
use crate::model::verdict::Verdict;
use crate::transport::pool::RoleSessions;
use crate::transport::session::Session;
use anyhow::Result;
use std::sync::Arc;

/// How much of an element's text must be the same for it to show what a verdict is about.
const COMPARED: usize = 200;

/// The pages of a probe to take pictures of as it passes them.
#[derive(Default)]
pub struct Pictures {
    /// Each page with the element to outline, and the picture once it is taken.
    wanted: Vec<(usize, Option<Description>, Vec<u8>)>,
    /// The pages that verdicts are about, and those that follow their writes.
    judged: Vec<usize>,
}

impl Pictures {
    pub fn of(wanted: &[Suspicion]) -> Self {
        let views = wanted.iter().filter_map(|it| it.view.as_ref());
        let judged = views
            .clone()
            .flat_map(|(verdict, _)| [verdict.earlier_page.map(|it| it + 1), verdict.page])
            .flatten()
            .collect();
        let pages =
            views.flat_map(|(verdict, outline)| [(verdict.earlier_page, None), (verdict.page, outline.clone())]);
        Self { judged, wanted: pages.filter_map(|(page, outline)| Some((page?, outline, Vec::new()))).collect() }
    }

    pub async fn take(&mut self, session: &mut Session, position: usize) -> Result<()> {
        let mut latest: Option<(Option<NodeId>, Vec<u8>)> = None;
        for (_, outline, picture) in self.wanted.iter_mut().filter(|it| it.0 == position) {
            let element = outline
                .as_ref()
                .and_then(|it| session.page.find(it).or_else(|| session.page.find_with_other_marks(it)));
            *picture = match latest.take().filter(|it| it.0 == element) {
                Some((_, same)) => same,
                None => session.screenshot(element).await?,
            };
            latest = Some((element, picture.clone()));
        }
        Ok(())
    }

    /// Whether a verdict is about the page at a position, or about the write that led there. `None` if none says.
    pub fn is_judged(&self, position: usize) -> Option<bool> {
        (!self.wanted.is_empty()).then(|| self.judged.contains(&position))
    }

    pub fn get(&self, page: Option<usize>, outline: Option<&Description>) -> Option<Vec<u8>> {
        self.wanted
            .iter()
            .find(|it| Some(it.0) == page && it.1.as_ref() == outline && !it.2.is_empty())
            .map(|it| it.2.clone())
    }
}

/// The verdict's page with its element outlined. Empty for a direct request, and if the session has left that page.
pub async fn screenshot(sessions: &mut RoleSessions, verdict: &Verdict, trail: &Trail) -> Result<Vec<u8>> {
    let page = verdict.page_in(trail);
    let session = match sessions.parked.iter_mut().find(|parked| parked.role == page.identity) {
        Some(parked) if sessions.active.role != page.identity => parked,
        _ => &mut sessions.active,
    };
    let outlined = verdict.element.filter(|id| page.has(*id));
    let element = outlined.and_then(|id| session.page.counterpart(page, id));
    let reads_the_same = |id| element.is_some_and(|it| session.page.text(it, COMPARED) == page.text(id, COMPARED));
    let is_unchanged = || outlined.map_or(session.page.state() == page.state(), reads_the_same);
    let is_shown = session.page.url() == page.url() && (Arc::ptr_eq(page, trail.last()) || is_unchanged());
    if is_shown && is_a_page(page) { session.screenshot(element).await } else { Ok(Vec::new()) }
}

/// As opposed to the answer to a direct request.
pub fn is_a_page(page: &Observation) -> bool {
    page.snapshot.operation.is_none() && page.snapshot.requests.first().is_none_or(|it| it.kind != Request::DIRECT)
}
