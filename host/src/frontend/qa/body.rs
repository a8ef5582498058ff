//! The forms in which a request's body is written.

use crate::config::project_dir::ProjectDir;
use crate::model::envelope::{Part, multipart};
use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value};
use strum::VariantNames;

#[derive(Deserialize, VariantNames)]
#[serde(tag = "type", rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum Body {
    Json {
        value: Value,
    },
    Form {
        fields: IndexMap<String, String>,
    },
    Multipart {
        boundary: Option<String>,
        #[serde(default)]
        fields: IndexMap<String, String>,
        #[serde(default)]
        files: Vec<File>,
    },
    Text {
        value: String,
    },
    Binary(Content),
    Graphql(Map<String, Value>),
}

#[derive(Deserialize)]
struct File {
    name: String,
    filename: Option<String>,
    content_type: Option<String>,
    #[serde(flatten)]
    content: Content,
}

#[derive(Deserialize)]
struct Content {
    path: Option<String>,
    content: Option<String>,
    content_base64: Option<String>,
}

impl Content {
    fn bytes(self, home: &ProjectDir) -> Result<Vec<u8>> {
        match (self.path, self.content) {
            (Some(path), _) => home.read_upload(&path),
            (None, Some(text)) => Ok(text.into()),
            (None, None) => BASE64_STANDARD
                .decode(self.content_base64.unwrap_or_default())
                .context("`content_base64` is not base64"),
        }
    }
}

/// The bytes and their Content-Type, or none for no body.
pub fn encode(written: &Value, home: &ProjectDir) -> Result<Option<(Vec<u8>, String)>> {
    let body = match written {
        Value::Null => return Ok(None),
        Value::String(text) => Body::Text { value: text.clone() },
        _ if written["type"].as_str().is_some_and(|kind| Body::VARIANTS.contains(&kind)) => {
            serde_json::from_value(written.clone()).context("`body`")?
        }
        other => Body::Json { value: other.clone() },
    };
    let (bytes, kind) = match body {
        Body::Json { value } => (value.to_string().into(), "application/json"),
        Body::Graphql(envelope) => (Value::Object(envelope).to_string().into(), "application/json"),
        Body::Text { value } => (value.into(), "text/plain; charset=utf-8"),
        Body::Binary(content) => (content.bytes(home)?, "application/octet-stream"),
        Body::Form { fields } => (
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish().into(),
            "application/x-www-form-urlencoded",
        ),
        Body::Multipart { boundary, fields, files } => {
            let boundary = boundary.unwrap_or_else(|| uuid::Uuid::new_v4().simple().to_string());
            return Ok(Some((
                multipart(&boundary, parts(fields, files, home)?.into_iter()),
                format!("multipart/form-data; boundary={boundary}"),
            )));
        }
    };
    Ok(Some((bytes, kind.into())))
}

fn parts(fields: IndexMap<String, String>, files: Vec<File>, home: &ProjectDir) -> Result<Vec<Part>> {
    let field = |(name, value): (String, String)| Ok(Part { name, file: None, content: value.into() });
    let file = |File { name, filename, content_type, content }| {
        let file =
            (filename.unwrap_or_else(|| name.clone()), content_type.unwrap_or("application/octet-stream".into()));
        Ok(Part { name, file: Some(file), content: content.bytes(home)? })
    };
    fields.into_iter().map(field).chain(files.into_iter().map(file)).collect()
}
