//! Data that one page builds up and another uses up. A lens declares it, so the host knows no kind of app.

use crate::model::page::{NodeId, Observation};

/// Each list holds lexicon concepts.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Flow {
    pub name: String,
    /// The controls that put something in.
    pub filled_by: Vec<String>,
    /// The pages that have little to show until then.
    pub shown_on: Vec<String>,
    /// The controls that use it up.
    pub ended_by: Vec<String>,
}

impl Flow {
    /// From text such as `filled-by=attach shown-on=draft,preview ended-by=send`.
    pub fn read(name: &str, text: &str) -> Result<Self, String> {
        let mut flow = Self { name: name.into(), ..Self::default() };
        for part in text.split_whitespace() {
            let (list, concepts) = match part.split_once('=') {
                Some(("filled-by", concepts)) => (&mut flow.filled_by, concepts),
                Some(("shown-on", concepts)) => (&mut flow.shown_on, concepts),
                Some(("ended-by", concepts)) => (&mut flow.ended_by, concepts),
                _ => return Err(format!("the flow `{name}` has \"{part}\"; write filled-by=, shown-on= or ended-by=")),
            };
            list.extend(concepts.split(',').filter(|it| !it.is_empty()).map(Into::into));
        }
        Ok(flow)
    }
}

impl Observation {
    fn flow_where(&self, is_it: impl Fn(&Flow) -> bool) -> Option<&str> {
        self.lexicon.flows.iter().find(|flow| is_it(flow)).map(|flow| flow.name.as_str())
    }

    fn is_one_of(&self, id: NodeId, concepts: &[String]) -> bool {
        concepts.iter().any(|concept| self.topics_of(id).contains(concept))
    }

    /// The flow whose data this page needs.
    pub fn flow_shown(&self) -> Option<&str> {
        self.flow_where(|flow| flow.shown_on.iter().any(|concept| self.is_about(concept)))
    }

    pub fn flow_filled_by(&self, control: NodeId) -> Option<&str> {
        self.flow_where(|flow| self.is_one_of(control, &flow.filled_by))
    }

    pub fn flow_ended_by(&self, control: NodeId) -> Option<&str> {
        self.flow_where(|flow| self.is_one_of(control, &flow.ended_by))
    }

    /// The flow that a control fills, leads into or ends.
    pub fn flow_of(&self, control: NodeId) -> Option<&str> {
        self.flow_where(|flow| {
            [&flow.filled_by, &flow.shown_on, &flow.ended_by].iter().any(|it| self.is_one_of(control, it))
        })
    }
}
