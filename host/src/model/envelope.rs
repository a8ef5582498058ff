//! How a request whose body is written as JSON goes over the wire, where the API takes something else.

use super::rpc::Template;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const BOUNDARY: &str = "explore-7d1c4b9a";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Envelope {
    Form,
    /// With the fields that are files.
    Multipart {
        files: Vec<String>,
    },
    /// With the name of its outermost element.
    Xml {
        root: String,
    },
    Text,
    Graphql(Template),
}

pub struct Part {
    pub name: String,
    /// Its name and its media type.
    pub file: Option<(String, String)>,
    pub content: Vec<u8>,
}

impl Envelope {
    pub fn encode(&self, body: &Value) -> String {
        let repeated = |(name, value): (&'_ String, &'_ Value)| {
            Vec::from_iter(items_of(value).iter().map(|it| (name.clone(), text_of(it))))
        };
        let fields = body.as_object().into_iter().flatten().flat_map(repeated);
        match self {
            Self::Form => url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish(),
            Self::Multipart { files } => {
                let part = |(name, text): (String, String)| {
                    let file = files.contains(&name).then(|| (format!("{text:.40}.txt"), "text/plain".into()));
                    Part { name, file, content: text.into() }
                };
                String::from_utf8_lossy(&multipart(BOUNDARY, fields.map(part))).into()
            }
            Self::Xml { root } => xml(root, body),
            Self::Text | Self::Graphql(_) => text_of(body),
        }
    }
}

/// By hand, since a QA plan may choose the boundary, and a replay must send the same bytes.
pub fn multipart(boundary: &str, parts: impl Iterator<Item = Part>) -> Vec<u8> {
    let quoted = |name: &str| format!("\"{}\"", name.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A"));
    let mut bytes = Vec::new();
    for Part { name, file, content } in parts {
        let file = file.map(|(name, kind)| format!("; filename={}\r\nContent-Type: {kind}", quoted(&name)));
        let heading = format!("Content-Disposition: form-data; name={}{}", quoted(&name), file.unwrap_or_default());
        bytes.extend(format!("--{boundary}\r\n{heading}\r\n\r\n").bytes().chain(content).chain(*b"\r\n"));
    }
    bytes.extend(format!("--{boundary}--\r\n").bytes());
    bytes
}

fn xml(name: &str, value: &Value) -> String {
    let element = |item: &Value| {
        let content = match item {
            Value::Object(fields) => fields.iter().map(|(name, inner)| xml(name, inner)).collect(),
            other => text_of(other).replace('&', "&amp;").replace('<', "&lt;"),
        };
        format!("<{name}>{content}</{name}>")
    };
    items_of(value).iter().map(element).collect()
}

/// Those of a list, or a lone value.
pub fn items_of(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// A text as it is, and anything else as JSON.
pub fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}
