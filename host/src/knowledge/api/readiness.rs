//! Which records the normal request of an endpoint can name, as records are made and deleted.

use super::ids::without_id;
use super::{Endpoint, Endpoints};
use crate::model::operation::{Place, Source};
use serde_json::Value;
use url::Url;

/// Changes whenever what a lens would make of an endpoint does.
#[derive(Clone, PartialEq)]
pub struct Readiness {
    /// A normal request to it has succeeded.
    pub has_worked: bool,
    pub has_real_ids: bool,
    /// Those in its path and its inputs.
    ids: (Option<String>, Vec<Option<Value>>),
}

impl Endpoints {
    pub fn readiness(&self, index: usize) -> Readiness {
        let (endpoint, has_worked) = (&self.all[index], self.all[index].has_worked);
        if endpoint.example.as_ref().is_some_and(|(_, body)| body.is_some()) {
            return Readiness { has_worked, has_real_ids: true, ids: Default::default() };
        }
        let path = endpoint.example.as_ref().map(|it| it.0.clone()).or_else(|| self.real_path(endpoint, &[], |_| None));
        let references = endpoint.references.get_or_init(|| self.references_of(index));
        let inputs: Vec<_> = references.iter().map(|it| self.ids.id_named(it)).collect();
        let has_real_ids = endpoint.example.is_some() || (path.is_some() && inputs.iter().all(Option::is_some));
        Readiness { has_worked, has_real_ids, ids: (path, inputs) }
    }

    fn references_of(&self, index: usize) -> Vec<String> {
        let Some(entry) = self.entry(index) else { return Vec::new() };
        let in_the_query =
            entry.parameters().into_iter().filter(|it| it.required && it.place == Place::Query.to_string());
        let schema = entry.body().map(|it| it.schema).unwrap_or_default();
        let in_the_body = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let names = in_the_query.map(|it| it.name).chain(in_the_body.map(Into::into));
        names.filter(|it| without_id(it).is_some_and(|kind| !kind.is_empty())).collect()
    }

    /// A read of a deleted record, or an addition to it, is no model for later requests.
    pub(super) fn forget(&mut self, path: &str) {
        self.ids.forget(path);
        let id = path.rsplit('/').next().unwrap_or_default();
        let names_it = |url: Url| {
            url.path().strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
                || url.query_pairs().any(|(name, value)| without_id(&name).is_some() && value == id)
        };
        let is_declared = |it: &&mut Endpoint| it.source != Source::Observed;
        for endpoint in self.all.iter_mut().filter(is_declared).filter(|it| matches!(&*it.method, "GET" | "POST")) {
            endpoint.example.take_if(|(url, _)| Url::parse(url).is_ok_and(names_it));
        }
    }
}
