//! Playwright's selectors, read into the steps that the in-page script evaluates.

use super::css;
use super::wording::{Extent, Wording};
use serde::Serialize;
use std::str::FromStr;

/// Each may nest the next.
const MOST_CONDITIONS: usize = 64;
const STATES: &[&str] = &["checked", "disabled", "expanded", "include-hidden", "level", "pressed", "selected"];

/// A chain in which each part starts from what the one before it matched.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Selector(pub(super) Vec<Part>);

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", content = "of", rename_all = "camelCase")]
pub(super) enum Part {
    /// A combinator and a compound selector.
    Css(char, String),
    /// All that any of them matches, in the order of the page.
    Any(Vec<Selector>),
    Xpath(String),
    /// The innermost elements with a text.
    Text(Wording),
    Label(Wording),
    Attribute(String, Wording),
    Role {
        role: String,
        name: Option<Wording>,
        states: Vec<(String, String)>,
    },
    // The rest keep some of what was matched.
    OwnText(Wording),
    HasText(Wording),
    Has(Selector),
    Is(Selector),
    Not(Box<Part>),
    Visible(bool),
    Nth(i64),
}

impl Selector {
    pub(super) fn lone_text(&self) -> Option<&str> {
        match self.0.as_slice() {
            [Part::Text(wording)] if wording.extent != Extent::Pattern => Some(&wording.text),
            _ => None,
        }
    }

    fn read(text: &str) -> Result<Self, String> {
        let parts = split(text, ">>").into_iter().map(|it| parts_of(it.trim())).collect::<Result<Vec<_>, _>>()?;
        Ok(Self(parts.concat()))
    }
}

impl FromStr for Selector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_deep =
            text.matches(":has").chain(text.matches(":is(")).chain(text.matches(":not(")).count() > MOST_CONDITIONS;
        let read = if is_deep { Err("it has too many conditions".into()) } else { Self::read(text) };
        read.map_err(|problem| format!("cannot read the selector `{text}`: {problem}"))
    }
}

fn parts_of(segment: &str) -> Result<Vec<Part>, String> {
    let is_an_engine = |name: &str| name.chars().all(|c| c.is_ascii_alphabetic() || ":-".contains(c));
    let (engine, body) = segment.split_once('=').filter(|(name, _)| is_an_engine(name)).unwrap_or(("", segment));
    let inner =
        || Selector::read(&serde_json::from_str::<String>(body).map_err(|_| "put the inner selector in quotes")?);
    let part = match engine {
        _ if body.is_empty() => return Err("a part of it is empty".into()),
        "" if body.starts_with("//") || body.starts_with("..") || body.starts_with("(//") => Part::Xpath(body.into()),
        "" if body.starts_with(['"', '\'']) => Part::Text(Wording::read(body, Extent::Own)),
        "" | "css" => return css::parts_of(body),
        "xpath" => Part::Xpath(body.into()),
        "text" => Part::Text(Wording::read(body, Extent::Own)),
        "internal:text" => Part::Text(Wording::read(body, Extent::Whole)),
        "internal:label" | "label" => Part::Label(Wording::read(body, Extent::Whole)),
        "internal:has-text" | "has-text" => Part::HasText(Wording::read(body, Extent::Whole)),
        "internal:has-not-text" => Part::Not(Part::HasText(Wording::read(body, Extent::Whole)).into()),
        "internal:has" => Part::Has(inner()?),
        "internal:has-not" => Part::Not(Part::Has(inner()?).into()),
        "internal:and" => Part::Is(inner()?),
        "internal:describe" => return Ok(Vec::new()),
        "role" | "internal:role" => role(body, engine != "role")?,
        "internal:attr" | "internal:testid" => {
            let attribute = attributes(body).and_then(|it| it.into_iter().next()).ok_or("write [name=\"value\"]")?;
            Part::Attribute(attribute.0.into(), Wording::read(attribute.2, Extent::Whole))
        }
        "id" | "data-testid" | "data-test-id" | "data-test" => {
            let wording = Wording { extent: Extent::Whole, ignores_case: false, ..Wording::read(body, Extent::Whole) };
            Part::Attribute(engine.into(), wording)
        }
        "visible" => Part::Visible(body == "true"),
        "nth" => Part::Nth(body.parse().map_err(|_| "nth takes a number, such as 0 or -1")?),
        other => {
            return Err(format!(
                "`{other}=` is not one of css, text, role, internal:label, id, xpath, visible and nth"
            ));
        }
    };
    Ok(vec![part])
}

/// Only the engine behind `getByRole` takes a part of a name for the whole.
fn role(body: &str, is_internal: bool) -> Result<Part, String> {
    let (role, rest) = body.split_at(body.find('[').unwrap_or(body.len()));
    let (mut name, mut states) = (None, Vec::new());
    for (key, operator, value) in attributes(rest).ok_or("write role=button[name=\"Save\"]")? {
        if STATES.contains(&key) {
            states.push((key.into(), if value.is_empty() { "true" } else { value.trim_matches('"') }.into()));
            continue;
        } else if key != "name" || value.is_empty() {
            return Err(format!("a role takes name=\"…\", {}", STATES.join(", ")));
        }
        let wording = Wording::read(value, Extent::Whole);
        let extent = match operator {
            "*=" => Extent::Part,
            "^=" => Extent::Start,
            "$=" => Extent::End,
            _ if is_internal || wording.extent == Extent::Pattern => wording.extent,
            _ => Extent::Whole,
        };
        name = Some(Wording { extent, ..wording });
    }
    Ok(Part::Role { role: role.trim().to_lowercase(), name, states })
}

/// Each `[key=value]` as its key, its operator and its value.
fn attributes(text: &str) -> Option<Vec<(&str, &str, &str)>> {
    let starts: Vec<_> =
        top_level(text).into_iter().filter(|at| text[*at..].starts_with('[')).chain([text.len()]).collect();
    let attribute = |ends: &[usize]| {
        let inner = text[ends[0] + 1..ends[1]].trim_end().strip_suffix(']')?;
        let (key, rest) = inner.split_at(inner.find(['=', '*', '^', '$']).unwrap_or(inner.len()));
        let (operator, value) = rest.split_at(rest.find('=').map_or(0, |at| at + 1));
        Some((key.trim(), operator, value.trim()))
    };
    starts.windows(2).map(attribute).collect()
}

/// The positions outside quotes, brackets and escapes. An apostrophe within a word is no quote.
pub(super) fn top_level(text: &str) -> Vec<usize> {
    let (mut positions, mut depth, mut quote, mut previous) = (Vec::new(), 0_usize, None, ' ');
    for (at, c) in text.char_indices() {
        let is_escaped = previous == '\\';
        positions.extend((depth == 0 && quote.is_none() && !is_escaped).then_some(at));
        match c {
            _ if is_escaped => {}
            _ if quote.is_some() => quote = quote.filter(|quote| *quote != c),
            '"' | '\'' if !previous.is_alphanumeric() => quote = Some(c),
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous = if is_escaped { ' ' } else { c };
    }
    positions
}

pub(super) fn split<'t>(text: &'t str, separator: &str) -> Vec<&'t str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for at in top_level(text) {
        if at >= start && text[at..].starts_with(separator) {
            pieces.push(&text[start..at]);
            start = at + separator.len();
        }
    }
    pieces.push(&text[start..]);
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    fn soup(random: &mut fastrand::Rng) -> String {
        let pieces = [
            "a",
            " ",
            ">>",
            ">",
            ",",
            "\"",
            "'",
            "\\",
            "[",
            "]",
            "(",
            ")",
            "=",
            "text",
            "role",
            "nth",
            ":has-text(",
            ":visible",
            "設",
            "s",
        ];
        (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect()
    }

    #[test]
    fn any_text_survives_being_quoted_as_a_name() {
        let mut random = fastrand::Rng::with_seed(7);
        for text in (0..3000).map(|_| soup(&mut random)) {
            let selector = format!("role=button[name={}s] >> nth=1", serde_json::Value::from(text.as_str()));
            let name = Some(Wording { text, extent: Extent::Whole, ignores_case: false });
            let expected = vec![Part::Role { role: "button".into(), name, states: Vec::new() }, Part::Nth(1)];
            assert_eq!(selector.parse(), Ok(Selector(expected)), "{selector}");
        }
    }

    #[test]
    fn a_bad_selector_is_refused_with_its_fix() {
        for (text, problem) in [
            ("", "a part of it is empty"),
            ("a >> ", "a part of it is empty"),
            ("a, , b", "a part of it is empty"),
            ("text=", "a part of it is empty"),
            ("a >> nth=last", "nth takes a number, such as 0 or -1"),
            (
                "role=button[presed]",
                "a role takes name=\"…\", checked, disabled, expanded, include-hidden, level, pressed, selected",
            ),
            ("role=button[name=Save", r#"write role=button[name="Save"]"#),
            ("txt=Save", "`txt=` is not one of css, text, role, internal:label, id, xpath, visible and nth"),
        ] {
            assert_eq!(text.parse::<Selector>(), Err(format!("cannot read the selector `{text}`: {problem}")));
        }
    }

    #[test]
    fn no_input_panics_or_gives_a_chain_with_no_part() {
        let mut random = fastrand::Rng::with_seed(8);
        let texts = (0..20_000).map(|_| soup(&mut random));
        let read: Vec<_> = texts.filter_map(|text| Some((text.parse::<Selector>().ok()?, text))).collect();
        assert!(read.len() > 10_000, "only {} were read", read.len());
        for (Selector(parts), text) in read {
            assert!(!parts.is_empty(), "{text}");
        }
    }
}
