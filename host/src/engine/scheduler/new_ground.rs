//! In a comparison, the lenses only probe what the base does not have. The rest is done by the base's own steps.

use crate::engine::plan::Plan;
use crate::findings::comparison::differences::{controls, steady};
use crate::findings::store::StoredRun;
use crate::knowledge::api::Endpoints;
use crate::model::locator::Description;
use crate::model::mark::marks_in;
use crate::model::page::{NodeId, Observation, route_of};
use crate::model::probe::{Probe, Trail};
use anyhow::Result;
use std::collections::HashSet;
use std::sync::Arc;

/// What the base has been seen to have.
pub struct NewGround {
    /// Those that it has opened or links to.
    routes: HashSet<String>,
    /// Those of the pages whose controls are known.
    read: HashSet<String>,
    controls: HashSet<String>,
    endpoints: Endpoints,
}

impl NewGround {
    pub fn beyond(base: &StoredRun, plan: &Plan) -> Result<Self> {
        Ok(Self {
            routes: base.steps.iter().flat_map(|it| [&it.place, &it.ends_at]).map(|it| route_of(it)).collect(),
            read: HashSet::new(),
            controls: HashSet::new(),
            endpoints: Endpoints::new(&plan.charter, base.contract()?.map(Arc::new)),
        })
    }

    /// Lenses are only asked about the page that a step starts or ends on.
    pub fn note_base(&mut self, trail: &Trail) {
        for page in [trail.first(), trail.last()] {
            self.read.insert(page.route.clone());
            self.controls.extend(page.controls(page.ids()).flat_map(|id| name_of(page, id)));
            self.routes.extend(page.snapshot.nodes.iter().filter_map(|it| it.href.as_deref()).map(route_of));
        }
        for page in &trail.pages {
            self.routes.insert(page.route.clone());
            for request in page.snapshot.requests.iter().filter(|it| it.own && it.is_api()) {
                self.endpoints.learn(request, |_| None);
            }
        }
    }

    /// A control that has only been renamed is not new.
    pub fn note_renames(&mut self, base: &Observation, head: &Observation) {
        if self.is_on(head) {
            let lost = base.controls(base.ids()).filter(|id| head.find(&base.describe(*id)).is_none());
            self.controls.extend(lost.filter_map(|id| name_of(head, controls::stand_in(base, id, head)?)));
        }
    }

    pub fn is_on(&self, page: &Observation) -> bool {
        match &page.snapshot.operation {
            Some(operation) => self.endpoints.find(&operation.method, &operation.url).is_none(),
            None if self.read.contains(&page.route) => page.controls(page.ids()).any(|id| self.is_new(page, id)),
            None => !self.routes.contains(&page.route),
        }
    }

    /// For a probe of a page that it is on.
    pub fn holds(&self, page: &Observation, probe: &Probe) -> bool {
        let (target, is_a_new_page) = (probe.target(), !self.routes.contains(&page.route));
        if let Some(route) = probe.destination(page).map(route_of) {
            // A new page may also link to old ones that the base has not got to.
            let folder = page.route.rsplit_once('/').map(|it| it.0).filter(|it| it.len() > 1).unwrap_or(&page.route);
            return !self.routes.contains(&route) && (!is_a_new_page || route.starts_with(folder));
        }
        let its_fields = page.form_of(target).into_iter().flat_map(|form| &form.fields);
        page.snapshot.operation.is_some()
            || (is_a_new_page && (target == 0 || page.is_content(target)))
            || probe.cites.iter().chain(its_fields).any(|id| self.is_new(page, *id))
    }

    fn is_new(&self, page: &Observation, id: NodeId) -> bool {
        page.controls(id..id + 1).any(|id| match &page.node(id).href {
            Some(address) => !self.routes.contains(&route_of(address)),
            None => name_of(page, id).is_some_and(|it| !self.controls.contains(&it)),
        })
    }
}

/// `None` for a link, and for a control that stands for a record and so comes and goes with the data.
fn name_of(page: &Observation, id: NodeId) -> Option<String> {
    let node = page.node(id);
    let is_data = marks_in(&node.name).next().is_some() || node.role == "option" || steady(&node.name).is_empty();
    (node.href.is_none() && (node.takes_text() || !is_data)).then(|| {
        let described = page.describe(id);
        Description { name: steady(&described.name), within: steady(&described.within), ..described }.kind()
    })
}
