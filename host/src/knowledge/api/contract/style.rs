//! A parameter outside the body, and how its `style` spells a value.

use crate::model::envelope::text_of;
use crate::model::written::in_a_path;
use serde_json::Value;

pub struct Declared {
    pub name: String,
    /// `path`, `query`, `header` or `cookie`.
    pub place: String,
    pub required: bool,
    pub schema: Value,
    style: String,
    explodes: bool,
}

impl Declared {
    pub(super) fn read(written: &Value, schema: Value) -> Option<Self> {
        let (name, place) = (written["name"].as_str()?, written["in"].as_str()?);
        let usual = if matches!(place, "query" | "cookie") { "form" } else { "simple" };
        let stated = written["style"].as_str().or(written["collectionFormat"].as_str());
        // In Swagger 2, where a parameter has no schema of its own, a list is one value unless it is `multi`.
        let style = if written.get("content").is_some() { "json" } else { stated.unwrap_or(usual) };
        let explodes = style == "multi" || (style == "form" && written.get("schema").is_some());
        Some(Self {
            name: name.into(),
            place: place.into(),
            required: written["required"] == true || place == "path",
            schema,
            style: style.into(),
            explodes: written["explode"].as_bool().unwrap_or(explodes),
        })
    }

    /// For a query or a cookie.
    pub fn pairs(&self, value: &Value) -> Vec<(String, String)> {
        let name = &self.name;
        match value {
            Value::Object(fields) if self.style == "deepObject" => {
                fields.iter().map(|(key, it)| (format!("{name}[{key}]"), text_of(it))).collect()
            }
            Value::Object(fields) if self.explodes => {
                fields.iter().map(|(key, it)| (key.clone(), text_of(it))).collect()
            }
            Value::Array(items) if self.explodes => items.iter().map(|it| (name.clone(), text_of(it))).collect(),
            _ => vec![(name.clone(), self.joined(value, str::to_string))],
        }
    }

    pub fn in_a_header(&self, value: &Value) -> String {
        self.joined(value, str::to_string)
    }

    pub fn in_a_path(&self, value: &Value) -> String {
        let joined = self.joined(value, in_a_path);
        match self.style.as_str() {
            "label" if self.explodes => format!(".{}", joined.replace(',', ".")),
            "label" => format!(".{joined}"),
            "matrix" => self.pairs(value).iter().map(|(name, text)| format!(";{name}={}", in_a_path(text))).collect(),
            _ => joined,
        }
    }

    fn joined(&self, value: &Value, encode: fn(&str) -> String) -> String {
        let text = |value: &Value| encode(&text_of(value));
        let separator = match self.style.as_str() {
            "json" => return text(value),
            "spaceDelimited" | "ssv" => " ",
            "pipeDelimited" | "pipes" => "|",
            "tsv" => "\t",
            _ => ",",
        };
        let field = |(key, it)| format!("{key}{}{}", if self.explodes { "=" } else { separator }, text(it));
        match value {
            Value::Array(items) => Vec::from_iter(items.iter().map(text)).join(separator),
            Value::Object(fields) => Vec::from_iter(fields.iter().map(field)).join(separator),
            _ => text(value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn lists_and_objects_are_spelled_as_the_specification_has_them() {
        let (list, object) = (json!(["a", "b"]), json!({ "x": 1, "y": 2 }));
        for (mut written, of_the_list, of_the_object) in [
            (json!({ "in": "query", "schema": {} }), "p=a&p=b", "x=1&y=2"),
            (json!({ "in": "query", "schema": {}, "explode": false }), "p=a,b", "p=x,1,y,2"),
            (json!({ "in": "query", "schema": {}, "style": "pipeDelimited" }), "p=a|b", "p=x|1|y|2"),
            (
                json!({ "in": "query", "schema": {}, "style": "deepObject", "explode": true }),
                "p=a&p=b",
                "p[x]=1&p[y]=2",
            ),
            (json!({ "in": "query", "content": {} }), r#"p=["a","b"]"#, r#"p={"x":1,"y":2}"#),
            (json!({ "in": "query" }), "p=a,b", "p=x,1,y,2"),
            (json!({ "in": "query", "collectionFormat": "multi" }), "p=a&p=b", "x=1&y=2"),
            (json!({ "in": "path", "explode": true }), "a,b", "x=1,y=2"),
            (json!({ "in": "path", "style": "label", "explode": true }), ".a.b", ".x=1.y=2"),
            (json!({ "in": "path", "style": "matrix" }), ";p=a,b", ";p=x,1,y,2"),
        ] {
            written["name"] = "p".into();
            let declared = Declared::read(&written, Value::Null).unwrap();
            let spelled = |value| match declared.place.as_str() {
                "path" => declared.in_a_path(value),
                _ => {
                    Vec::from_iter(declared.pairs(value).iter().map(|(name, text)| format!("{name}={text}"))).join("&")
                }
            };
            assert_eq!([spelled(&list), spelled(&object)], [of_the_list, of_the_object], "{written}");
        }
    }
}
