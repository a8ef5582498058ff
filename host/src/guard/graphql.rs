//! The top-level fields of a GraphQL document, each of which is an operation of its own.

use super::payload::Fields;
use graphql_parser::query::{Definition, OperationDefinition, Selection, Value};

pub struct RootField {
    pub name: String,
    pub is_a_mutation: bool,
    /// Those that are written out. Variables travel beside the document.
    pub arguments: Fields,
}

/// `None` if the text is no such document.
pub fn root_fields(text: &str) -> Option<Vec<RootField>> {
    let mut roots = Vec::new();
    for definition in graphql_parser::parse_query::<&str>(text).ok()?.definitions {
        let (selections, is_a_mutation) = match definition {
            Definition::Fragment(_) => continue,
            Definition::Operation(OperationDefinition::SelectionSet(set)) => (set, false),
            Definition::Operation(OperationDefinition::Query(it)) => (it.selection_set, false),
            Definition::Operation(OperationDefinition::Subscription(it)) => (it.selection_set, false),
            Definition::Operation(OperationDefinition::Mutation(it)) => (it.selection_set, true),
        };
        for selection in selections.items {
            let mut arguments = Fields::new();
            let name = match selection {
                Selection::Field(field) if field.name == "__typename" && is_a_mutation => continue,
                Selection::Field(field) => {
                    field.arguments.iter().for_each(|(key, value)| add(&mut arguments, key, value));
                    field.name
                }
                // A fragment may hold anything, so it is never taken for a create.
                _ => "update",
            };
            roots.push(RootField { name: name.into(), is_a_mutation, arguments });
        }
    }
    (!roots.is_empty()).then_some(roots)
}

fn add<'t>(fields: &mut Fields, key: &str, value: &Value<'t, &'t str>) {
    match value {
        Value::Object(map) => map.iter().for_each(|(key, inner)| add(fields, key, inner)),
        Value::List(items) => items.iter().for_each(|item| add(fields, key, item)),
        Value::String(text) => fields.push((key.into(), text.clone())),
        Value::Variable(_) => {}
        other => fields.push((key.into(), other.to_string())),
    }
}
