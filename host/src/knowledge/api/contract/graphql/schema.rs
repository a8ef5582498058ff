//! A GraphQL schema, from its own language or from the answer to an introspection.

use anyhow::{Result, anyhow};
use graphql_parser::schema::{self, Definition, TypeDefinition, TypeExtension};
use indexmap::IndexMap;
use serde_json::Value;

pub const INTROSPECTION: &str = "query Schema { __schema { queryType { name } mutationType { name } types { kind name \
    fields { name args { ...Input } type { ...Type } } inputFields { ...Input } enumValues { name } possibleTypes { name } } } } \
    fragment Input on __InputValue { name defaultValue type { ...Type } } \
    fragment Type on __Type { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name \
    ofType { kind name } } } } } }";

#[derive(Default)]
pub struct Schema {
    pub query: String,
    pub mutation: String,
    /// Without the scalars.
    pub types: IndexMap<String, Type>,
}

#[derive(Default)]
pub struct Type {
    pub fields: Vec<Field>,
    /// Of an enum.
    pub values: Vec<String>,
    /// Of a union.
    pub members: Vec<String>,
}

/// Also an argument, or a field of an input.
pub struct Field {
    pub name: String,
    /// As it is written, such as `[Note!]!`.
    pub of_type: String,
    pub has_a_default: bool,
    pub arguments: Vec<Field>,
}

impl Field {
    pub fn is_required(&self) -> bool {
        self.of_type.ends_with('!') && !self.has_a_default
    }

    pub fn type_name(&self) -> &str {
        self.of_type.trim_matches(['[', ']', '!'])
    }
}

impl Schema {
    pub fn parse(text: &str) -> Result<Self> {
        let problem = |error: schema::ParseError| {
            anyhow!("not a valid GraphQL schema: {}", error.to_string().trim().replace('\n', "; "))
        };
        let mut read = Self { query: "Query".into(), mutation: "Mutation".into(), ..Self::default() };
        let input = |it: schema::InputValue<String>| Field {
            name: it.name,
            of_type: it.value_type.to_string(),
            has_a_default: it.default_value.is_some(),
            arguments: Vec::new(),
        };
        let outputs = |fields: Vec<schema::Field<String>>| {
            let field = |it: schema::Field<String>| Field {
                name: it.name,
                of_type: it.field_type.to_string(),
                has_a_default: false,
                arguments: it.arguments.into_iter().map(input).collect(),
            };
            Type { fields: fields.into_iter().map(field).collect(), ..Type::default() }
        };
        for definition in graphql_parser::parse_schema::<String>(text).map_err(problem)?.definitions {
            let (name, part) = match definition {
                Definition::SchemaDefinition(it) => {
                    (read.query, read.mutation) = (it.query.unwrap_or_default(), it.mutation.unwrap_or_default());
                    continue;
                }
                Definition::TypeDefinition(TypeDefinition::Object(it)) => (it.name, outputs(it.fields)),
                Definition::TypeExtension(TypeExtension::Object(it)) => (it.name, outputs(it.fields)),
                Definition::TypeDefinition(TypeDefinition::Interface(it)) => (it.name, outputs(it.fields)),
                Definition::TypeDefinition(TypeDefinition::InputObject(it)) => {
                    (it.name, Type { fields: it.fields.into_iter().map(input).collect(), ..Type::default() })
                }
                Definition::TypeDefinition(TypeDefinition::Enum(it)) => {
                    (it.name, Type { values: it.values.into_iter().map(|it| it.name).collect(), ..Type::default() })
                }
                Definition::TypeDefinition(TypeDefinition::Union(it)) => {
                    (it.name, Type { members: it.types, ..Type::default() })
                }
                _ => continue,
            };
            let known = read.types.entry(name).or_default();
            known.fields.extend(part.fields);
            (known.values, known.members) = (part.values, part.members);
        }
        Ok(read)
    }

    pub fn introspected(answer: &Value) -> Option<Self> {
        let schema = answer.get("data").unwrap_or(answer).get("__schema")?;
        let names = |list: &Value| Vec::from_iter(list.as_array().into_iter().flatten().map(name_of));
        let read = |it: &Value| {
            let fields = fields_in(&it["fields"]).into_iter().chain(fields_in(&it["inputFields"])).collect();
            (name_of(it), Type { fields, values: names(&it["enumValues"]), members: names(&it["possibleTypes"]) })
        };
        let types = schema["types"].as_array()?.iter().filter(|it| it["kind"] != "SCALAR").map(read).collect();
        Some(Self { query: name_of(&schema["queryType"]), mutation: name_of(&schema["mutationType"]), types })
    }
}

fn name_of(value: &Value) -> String {
    value["name"].as_str().unwrap_or_default().into()
}

fn fields_in(list: &Value) -> Vec<Field> {
    let field = |it: &Value| Field {
        name: name_of(it),
        of_type: written(&it["type"]),
        has_a_default: !it["defaultValue"].is_null(),
        arguments: fields_in(&it["args"]),
    };
    list.as_array().into_iter().flatten().map(field).collect()
}

fn written(of_type: &Value) -> String {
    match of_type["kind"].as_str() {
        Some("NON_NULL") => format!("{}!", written(&of_type["ofType"])),
        Some("LIST") => format!("[{}]", written(&of_type["ofType"])),
        _ => name_of(of_type),
    }
}
