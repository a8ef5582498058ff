//! A text that a selector asks for.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Wording {
    pub text: String,
    pub extent: Extent,
    pub ignores_case: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Extent {
    Part,
    Start,
    End,
    Whole,
    /// The whole of one of the element's own text nodes.
    Own,
    /// It is a regular expression.
    Pattern,
}

impl Wording {
    /// `"Save"` and `"Save"s` have the extent `if_quoted`. Bare words and `"Save"i` are any part, in any case.
    pub fn read(text: &str, if_quoted: Extent) -> Self {
        let are_flags = |(_, flags): &(&str, &str)| flags.chars().all(|c| "dgimsuy".contains(c));
        if let Some((source, flags)) = text.strip_prefix('/').and_then(|it| it.rsplit_once('/')).filter(are_flags) {
            return Self { text: source.into(), extent: Extent::Pattern, ignores_case: flags.contains('i') };
        }
        let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''));
        let Some((inner, flag)) = quote.and_then(|quote| text[1..].rsplit_once(quote)) else {
            return Self { text: text.trim().into(), extent: Extent::Part, ignores_case: true };
        };
        let text = serde_json::from_str(&format!("\"{inner}\""));
        let text = text.unwrap_or_else(|_| inner.replace("\\'", "'").replace("\\\\", "\\"));
        let ignores_case = flag.trim().eq_ignore_ascii_case("i");
        Self { text, extent: if ignores_case { Extent::Part } else { if_quoted }, ignores_case }
    }
}
