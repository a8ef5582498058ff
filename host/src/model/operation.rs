//! An endpoint as a lens sees it. This is also the stored form.

use super::call::Call;
use super::role::Role;
use super::rpc;
use crate::model::page::{Node, Snapshot, States};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Source {
    #[default]
    Contract,
    Charter,
    Observed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Place {
    Path,
    Query,
    #[default]
    Body,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Parameter {
    pub name: String,
    pub place: Place,
    pub required: bool,
    pub schema: Value,
    /// Its value in the normal request.
    pub value: Option<Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Operation {
    pub method: String,
    pub route: String,
    pub source: Source,
    pub secured: bool,
    /// The address and the JSON body of a normal request.
    pub url: String,
    pub body: Option<Value>,
    /// The address holds a made-up id.
    pub guessed: bool,
    pub parameters: Vec<Parameter>,
    /// It has answered with success.
    pub proven: bool,
}

impl Operation {
    pub fn name(&self) -> String {
        rpc::name_in(&self.url).unwrap_or_else(|| format!("{} {}", self.method, self.route))
    }

    pub fn normal_call(&self, sender: Role) -> Call {
        Call { body: self.body.as_ref().map(Value::to_string), ..Call::new(&self.method, &self.url, sender) }
    }

    /// A page whose one element is the operation, so that the loop treats both alike.
    pub fn into_snapshot(self) -> Snapshot {
        let name = self.name();
        let node = Node { tag: "operation".into(), name: name.clone(), states: States::VISIBLE, ..Node::default() };
        Snapshot {
            url: self.url.clone(),
            title: name.clone(),
            document: name,
            nodes: vec![node],
            settled: true,
            operation: Some(self),
            ..Snapshot::default()
        }
    }
}
