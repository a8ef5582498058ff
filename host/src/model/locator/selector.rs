//! Playwright's selectors, read into the steps that the in-page script evaluates.

use regex::Regex;
use serde::Serialize;
use std::str::FromStr;
use std::sync::LazyLock;

static TEXT_PSEUDO: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^:(?:(has-text|text-is|text)\(\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^)]*)\s*\)|visible\b)"#)
        .expect("the pattern is fixed")
});

/// Alternatives, each a chain in which a part starts from what the one before it matched.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Selector(Vec<Vec<Part>>);

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", content = "of", rename_all = "camelCase")]
enum Part {
    Css(String),
    /// Keeps those that match a compound selector.
    Is(String),
    Xpath(String),
    /// The innermost elements with a text.
    Text(Wording),
    /// Keeps those that are the innermost with a text.
    OwnText(Wording),
    HasText(Wording),
    Label(Wording),
    Role(String, Option<Wording>),
    Visible(bool),
    Nth(i64),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Wording {
    text: String,
    /// Otherwise a part of the text will do, in any case.
    exact: bool,
}

impl Selector {
    pub(super) fn lone_text(&self) -> Option<&str> {
        match self.0.as_slice() {
            [chain] if let [Part::Text(wording)] = chain.as_slice() => Some(&wording.text),
            _ => None,
        }
    }
}

impl FromStr for Selector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut chains = vec![Vec::new()];
        for segment in split(text, ">>") {
            let alternatives = alternatives(segment.trim())
                .map_err(|problem| format!("cannot read the selector `{text}`: {problem}"))?;
            chains = chains
                .iter()
                .flat_map(|chain| alternatives.iter().map(|parts| [&chain[..], parts].concat()))
                .take(64)
                .collect();
        }
        Ok(Self(chains))
    }
}

fn alternatives(segment: &str) -> Result<Vec<Vec<Part>>, String> {
    let is_an_engine = |name: &str| name.chars().all(|c| c.is_ascii_alphabetic() || ":-".contains(c));
    let (engine, body) = segment.split_once('=').filter(|(name, _)| is_an_engine(name)).unwrap_or(("", segment));
    let part = match engine.trim_start_matches("internal:") {
        _ if body.is_empty() => return Err("a part of it is empty".into()),
        "" if body.starts_with("//") || body.starts_with("..") || body.starts_with("(//") => Part::Xpath(body.into()),
        "" if body.starts_with(['"', '\'']) => Part::Text(wording(body, true)),
        "" | "css" => return split(body, ",").into_iter().map(|it| css(it.trim())).collect(),
        "xpath" => Part::Xpath(body.into()),
        "text" => Part::Text(wording(body, true)),
        "has-text" => Part::HasText(wording(body, true)),
        "label" => Part::Label(wording(body, true)),
        "role" => role(body)?,
        "id" | "data-testid" | "data-test" => {
            Part::Css(format!("[{engine}={}]", serde_json::Value::from(wording(body, true).text)))
        }
        "visible" => Part::Visible(body == "true"),
        "nth" => Part::Nth(body.parse().map_err(|_| "nth takes a number, such as 0 or -1")?),
        other => {
            return Err(format!(
                "`{other}=` is not one of css, text, role, internal:label, id, xpath, visible and nth"
            ));
        }
    };
    Ok(vec![vec![part]])
}

fn role(body: &str) -> Result<Part, String> {
    let Some((role, rest)) = body.split_once('[') else { return Ok(Part::Role(body.into(), None)) };
    let name =
        rest.strip_prefix("name=").and_then(|it| it.strip_suffix(']')).ok_or("write role=button[name=\"Save\"]")?;
    Ok(Part::Role(role.into(), Some(wording(name, false))))
}

/// Cuts CSS at the pseudo-classes that only Playwright has.
fn css(text: &str) -> Result<Vec<Part>, String> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for at in top_level(text) {
        let Some(found) = TEXT_PSEUDO.captures(&text[at..]).filter(|_| at >= start) else { continue };
        parts.extend(plain_css(&text[start..at], start == 0));
        let said = |exact| Wording { exact, ..wording(found.get(2).map_or("", |it| it.as_str()), false) };
        parts.push(match found.get(1).map(|name| name.as_str()) {
            Some("has-text") => Part::HasText(said(false)),
            Some(name) => Part::OwnText(said(name == "text-is")),
            None => Part::Visible(true),
        });
        start = at + found[0].len();
    }
    parts.extend(plain_css(&text[start..], start == 0));
    if text.is_empty() { Err("a part of it is empty".into()) } else { Ok(parts) }
}

fn plain_css(text: &str, is_first: bool) -> Vec<Part> {
    const COMBINATORS: [char; 4] = [' ', '>', '+', '~'];
    let any = if text.ends_with(COMBINATORS) || (is_first && text.is_empty()) { "*" } else { "" };
    let onward = if is_first {
        0
    } else {
        top_level(text).into_iter().find(|at| text[*at..].starts_with(COMBINATORS)).unwrap_or(text.len())
    };
    let (own, rest) = (&text[..onward], format!("{}{any}", text[onward..].trim_start()));
    (!own.is_empty())
        .then(|| Part::Is(own.into()))
        .into_iter()
        .chain((!rest.is_empty()).then_some(Part::Css(rest)))
        .collect()
}

/// `"Save"s` is exact and `"Save"i` is not. Bare words never are.
fn wording(text: &str, quotes_mean_exact: bool) -> Wording {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''));
    let Some((inner, flag)) = quote.and_then(|quote| text[1..].rsplit_once(quote)) else {
        return Wording { text: text.trim().into(), exact: false };
    };
    let text = serde_json::from_str(&format!("\"{inner}\"")).unwrap_or_else(|_| inner.replace("\\'", "'"));
    Wording { text, exact: flag.trim() == "s" || (flag.is_empty() && quotes_mean_exact) }
}

/// The positions outside quotes, brackets and escapes. An apostrophe within a word is no quote.
fn top_level(text: &str) -> Vec<usize> {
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

fn split<'t>(text: &'t str, separator: &str) -> Vec<&'t str> {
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
            let expected = vec![Part::Role("button".into(), Some(Wording { text, exact: true })), Part::Nth(1)];
            assert_eq!(selector.parse(), Ok(Selector(vec![expected])), "{selector}");
        }
    }

    #[test]
    fn each_form_of_selector_gives_its_parts() {
        use Part::{HasText, Label, Nth, OwnText, Role, Text, Visible};
        let css = |text: &str| Part::Css(text.into());
        let xpath = |text: &str| Part::Xpath(text.into());
        let exact = |text: &str| Wording { text: text.into(), exact: true };
        let loose = |text: &str| Wording { text: text.into(), exact: false };
        for (text, parts) in [
            ("ul > li.done", vec![css("ul > li.done")]),
            ("css=a[href='/x,y >> z']", vec![css("a[href='/x,y >> z']")]),
            ("[name=email]", vec![css("[name=email]")]),
            ("id=size", vec![css(r#"[id="size"]"#)]),
            (r#"data-testid="a b""#, vec![css(r#"[data-testid="a b"]"#)]),
            ("//button[.='Ask']", vec![xpath("//button[.='Ask']")]),
            ("(//a)[2]", vec![xpath("(//a)[2]")]),
            ("xpath=./td >> ..", vec![xpath("./td"), xpath("..")]),
            ("text=Save all", vec![Text(loose("Save all"))]),
            (r#"text="Save""#, vec![Text(exact("Save"))]),
            (r#"text="Save"i"#, vec![Text(loose("Save"))]),
            (r"'It\'s'", vec![Text(exact("It's"))]),
            ("text=Don't go >> nth=-1", vec![Text(loose("Don't go")), Nth(-1)]),
            (r#"internal:label="Email"i"#, vec![Label(loose("Email"))]),
            (r#"li >> internal:has-text="Pan""#, vec![css("li"), HasText(exact("Pan"))]),
            ("role=button", vec![Role("button".into(), None)]),
            (r#"role=link[name="設定"]"#, vec![Role("link".into(), Some(loose("設定")))]),
            (r#"role=link[name="Help"s]"#, vec![Role("link".into(), Some(exact("Help")))]),
            ("a >> visible=false", vec![css("a"), Visible(false)]),
            (":visible", vec![css("*"), Visible(true)]),
            ("h1:text('all')", vec![css("h1"), OwnText(loose("all"))]),
            ("li > :text-is('Save')", vec![css("li > *"), OwnText(exact("Save"))]),
            (
                r#"li:has-text("a)b").done > button"#,
                vec![css("li"), HasText(loose("a)b")), Part::Is(".done".into()), css("> button")],
            ),
        ] {
            assert_eq!(text.parse(), Ok(Selector(vec![parts])), "{text}");
        }
    }

    #[test]
    fn alternatives_multiply_along_a_chain_up_to_a_limit() {
        let chains = [["a", "c"], ["a", "d"], ["b", "c"], ["b", "d"]];
        let expected = chains.map(|chain| chain.map(|it| Part::Css(it.into())).to_vec()).to_vec();
        assert_eq!("a, b >> c, d".parse(), Ok(Selector(expected)));
        assert_eq!(["a, b"; 40].join(" >> ").parse().map(|Selector(chains)| chains.len()), Ok(64));
    }

    #[test]
    fn a_bad_selector_is_refused_with_its_fix() {
        for (text, problem) in [
            ("", "a part of it is empty"),
            ("a >> ", "a part of it is empty"),
            ("a, , b", "a part of it is empty"),
            ("text=", "a part of it is empty"),
            ("a >> nth=last", "nth takes a number, such as 0 or -1"),
            ("role=button[pressed]", r#"write role=button[name="Save"]"#),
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
        for (Selector(chains), text) in read {
            assert!(!chains.is_empty() && chains.iter().all(|chain| !chain.is_empty()), "{text}");
        }
    }
}
