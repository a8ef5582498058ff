//! The templates, each with the escaping of its format, so that text from the tested app stays text.

use crate::model::plain;
use anyhow::Result;
use include_dir::{Dir, include_dir};
use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, Value};
use serde::Serialize;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/output/templates");

/// HTML and XML are escaped by the file's extension. The other formats use a filter on each value.
pub fn render(name: &str, context: &impl Serialize) -> Result<String> {
    let mut templates = Environment::new();
    templates.set_loader(|name| Ok(FILES.get_file(name).and_then(|file| file.contents_utf8())));
    templates.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    templates.set_auto_escape_callback(|name| if name.ends_with("ml") { AutoEscape::Html } else { AutoEscape::None });
    templates.add_filter("md", markdown);
    templates.add_filter("code", |text: &str, depth: usize| {
        let margin = " ".repeat(depth);
        format!("{margin}{}", plain::indented(text, &margin))
    });
    templates.add_filter("sh", |text: &str| shell_word(&plain::line(text)));
    templates.add_filter("quoted", |text: &str| {
        Value::from_safe_string(plain::json(&serde_json::Value::from(text).to_string()))
    });
    let text = templates.get_template(name)?.render(minijinja::value::Serde(context))?;
    Ok(plain::block(&text).trim_end().to_string() + "\n")
}

/// One line with no markup, link or mention in it.
fn markdown(text: &str) -> String {
    let escape = |c: char| match c {
        '@' => "@\u{200b}".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '#' | '&' | '~' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    };
    let line = plain::line(text);
    // At the start of a line these make a list, a rule or a tracker's command.
    let guard = if line.trim().starts_with(['-', '+', '=', '/']) { "\\" } else { "" };
    [guard.into()].into_iter().chain(line.trim().chars().map(escape)).collect()
}

pub fn shell_word(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
