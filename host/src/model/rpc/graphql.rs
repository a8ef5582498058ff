//! GraphQL, in which each top-level field is a call.

use super::{NAME, Procedure, entries_of, errors, resource};
use crate::model::http::Request;
use crate::model::page::decoded;
use graphql_parser::query::{self, Definition, Field, OperationDefinition, Selection};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use url::Url;

/// How the request that stands for a call is turned into that call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Template {
    /// The path that takes all calls.
    pub address: String,
    pub document: String,
    /// By the name of each field or query parameter.
    pub inputs: IndexMap<String, Input>,
    /// The input that stands in the path.
    pub id: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    pub variable: String,
    /// The variable is an object, and this is one of its fields.
    pub is_within: bool,
    /// An address spells any other value as JSON.
    pub is_text: bool,
}

impl Template {
    /// For a query that a page has sent, if that has one field and takes all its arguments from variables.
    pub fn of_query(request: &Request) -> Option<Self> {
        let url = Url::parse(&request.url).ok()?;
        let [sent] = &sent_in(request, &url)?[..] else { return None };
        let (false, roots) = roots_of(sent)? else { return None };
        let [root] = &roots[..] else { return None };
        let mut inputs = IndexMap::new();
        for (name, value) in &root.arguments {
            let query::Value::Variable(variable) = value else { return None };
            let input = |value: &Value, is_within| Input {
                variable: variable.to_string(),
                is_within,
                is_text: value.is_string(),
            };
            match &sent["variables"][variable] {
                Value::Object(fields) => inputs.extend(fields.iter().map(|(key, it)| (key.clone(), input(it, true)))),
                value => inputs.extend([(name.to_string(), input(value, false))]),
            }
        }
        let id = super::Resource::of(root.name, false, inputs.keys()).id;
        Some(Self { address: url.path().into(), document: sent["query"].as_str()?.into(), inputs, id })
    }

    /// The address and the body to post.
    pub fn fill(&self, url: &Url, mut fields: Map<String, Value>) -> (String, String) {
        let below = url.path().strip_prefix(self.address.trim_end_matches('/')).unwrap_or_default();
        let id = self.id.clone().zip(below.split('/').nth(2).map(decoded));
        let in_the_query = url.query_pairs().filter(|(key, _)| key != NAME).map(|(key, text)| (key.into(), text));
        for (name, text) in id.into_iter().chain(in_the_query) {
            let json =
                serde_json::from_str(&text).ok().filter(|_| self.inputs.get(&name).is_some_and(|it| !it.is_text));
            fields.insert(name, json.unwrap_or_else(|| text.into()));
        }
        let wrapper = self.inputs.values().find(|it| it.is_within);
        let mut variables = Value::from_iter(
            wrapper.filter(|_| self.document.starts_with("mutation")).map(|it| (&it.variable, json!({}))),
        );
        for (name, value) in fields {
            match self.inputs.get(&name).or(wrapper) {
                Some(input) if input.is_within => variables[&input.variable][name] = value,
                input => variables[input.map_or(&name, |it| &it.variable)] = value,
            }
        }
        let address = format!("{}/{}", url.origin().ascii_serialization(), self.address.trim_start_matches('/'));
        let body = json!({ "variables": variables, "query": self.document }).to_string();
        // An exported script puts the id in, which may have to be a number.
        let takes_a_number = self.id.as_ref().and_then(|it| self.inputs.get(it)).is_some_and(|it| !it.is_text);
        (address, if takes_a_number { body.replace("\"{created}\"", "{created}") } else { body })
    }
}

pub(super) fn procedures(request: &Request, url: &Url) -> Option<Vec<Procedure>> {
    let (sent, mut all) = (sent_in(request, url)?, Vec::new());
    let answers = request.response_json().map(entries_of).unwrap_or_default();
    for (at, sent) in sent.iter().enumerate() {
        let answer = answers.get(at).filter(|it| it.get("data").or(it.get("errors")).is_some());
        let Some((writes, roots)) = roots_of(sent) else {
            all.push(persisted(sent, answer, request)?);
            continue;
        };
        for root in roots.iter().filter(|it| !it.name.starts_with("__")) {
            let arguments = root.arguments.iter();
            let arguments =
                arguments.filter_map(|(name, it)| Some((name.to_string(), json_of(it, &sent["variables"])?)));
            let outcome = answer.map(|it| outcome(it, root.alias.unwrap_or(root.name)));
            all.push(Procedure { name: root.name.into(), writes, arguments: arguments.collect(), outcome });
        }
    }
    Some(all)
}

/// The operations of a request, each as its JSON object.
fn sent_in(request: &Request, url: &Url) -> Option<Vec<Value>> {
    let is_one = |text: &&str| text.contains("query") || text.contains("persistedQuery");
    if let Some(body) = request.request_body.as_deref().filter(is_one) {
        return serde_json::from_str(body).ok().map(entries_of);
    }
    let parameter = |(key, text): (_, std::borrow::Cow<str>)| (key, serde_json::from_str(&text).unwrap_or(json!(text)));
    url.query().filter(is_one).map(|_| vec![url.query_pairs().map(parameter).collect()])
}

/// Whether the operation that is to be run writes, and its top-level fields.
fn roots_of(sent: &Value) -> Option<(bool, Vec<Field<'_, &str>>)> {
    let definitions = graphql_parser::parse_query::<&str>(sent["query"].as_str()?).ok()?.definitions;
    let mut operations = definitions.iter().filter_map(|definition| match definition {
        Definition::Operation(OperationDefinition::SelectionSet(set)) => Some((None, false, set)),
        Definition::Operation(OperationDefinition::Query(it)) => Some((it.name, false, &it.selection_set)),
        Definition::Operation(OperationDefinition::Mutation(it)) => Some((it.name, true, &it.selection_set)),
        _ => None,
    });
    let wanted = sent["operationName"].as_str();
    let (_, writes, set) = operations.find(|(name, ..)| wanted.is_none() || name.is_none() || *name == wanted)?;
    let spread = |name| {
        definitions.iter().find_map(|it| match it {
            Definition::Fragment(fragment) if fragment.name == name => Some(&fragment.selection_set.items[..]),
            _ => None,
        })
    };
    let selections = set.items.iter().flat_map(|it| match it {
        Selection::FragmentSpread(it) => spread(it.fragment_name).unwrap_or_default(),
        Selection::InlineFragment(it) => &it.selection_set.items,
        Selection::Field(_) => std::slice::from_ref(it),
    });
    Some((
        writes,
        selections.filter_map(|it| if let Selection::Field(it) = it { Some(it.clone()) } else { None }).collect(),
    ))
}

/// The server has its document, so only its name says what it does.
fn persisted(sent: &Value, answer: Option<&Value>, request: &Request) -> Option<Procedure> {
    let name = sent["operationName"].as_str().filter(|_| sent["extensions"].get("persistedQuery").is_some())?;
    let root = answer.and_then(|it| it["data"].as_object()?.keys().next()).map_or("", String::as_str);
    Some(Procedure {
        name: name.into(),
        writes: request.is_write() && !resource::only_reads(name),
        arguments: sent["variables"].as_object().cloned().unwrap_or_default(),
        // The client answers this one by sending the document.
        outcome: answer.filter(|it| it["errors"][0]["message"] != "PersistedQueryNotFound").map(|it| outcome(it, root)),
    })
}

/// An error deep in a result that is there fails the call only if it is a crash.
fn outcome(answer: &Value, root: &str) -> Result<Value, (u16, Value)> {
    let is_its_own = |error: &&Value| root.is_empty() || error["path"].get(0).is_none_or(|first| first == root);
    let own: Vec<_> = answer["errors"].as_array().into_iter().flatten().filter(is_its_own).collect();
    let result = &answer["data"][root];
    match own.iter().map(|it| status_of(it)).max() {
        Some(status) if status >= 500 || result.is_null() => Err((status, json!(own))),
        _ => Ok(result.clone()),
    }
}

fn status_of(error: &Value) -> u16 {
    let extensions = &error["extensions"];
    let stated = ["/http/status", "/status", "/statusCode", "/originalError/statusCode"].iter();
    let stated = stated.filter_map(|it| u16::try_from(extensions.pointer(it)?.as_u64()?).ok()).find(|it| *it >= 400);
    let code = ["code", "classification", "errorType"].iter().find_map(|key| extensions[key].as_str());
    let message = error["message"].as_str().unwrap_or_default();
    // These quote what was sent, in which any word may stand.
    let is_about_the_request = message.starts_with("Variable ") || message.starts_with("Cannot query field");
    stated
        .or(is_about_the_request.then_some(400))
        .unwrap_or_else(|| errors::status_of(code.unwrap_or_default(), message))
}

/// `None` for a variable that is not given.
fn json_of<'t>(value: &query::Value<'t, &'t str>, variables: &Value) -> Option<Value> {
    Some(match value {
        query::Value::Variable(name) => variables.get(name)?.clone(),
        query::Value::Object(fields) => {
            fields.iter().filter_map(|(key, it)| Some((*key, json_of(it, variables)?))).collect()
        }
        query::Value::List(items) => items.iter().filter_map(|it| json_of(it, variables)).collect(),
        query::Value::String(text) => text.as_str().into(),
        query::Value::Enum(name) => (*name).into(),
        other => serde_json::from_str(&other.to_string()).ok()?,
    })
}
