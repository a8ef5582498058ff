//! Keeps an app's text from being more than text to a terminal, a parser, a CI runner or the eye.

use regex::Regex;
use std::sync::LazyLock;

/// CI runners obey `##[…]`, `##vso[…]` and the like anywhere in a line.
static CI_COMMAND: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"##(\w*\[)").expect("the pattern is fixed"));

/// It has no shape of its own, and changes the order in which other characters are shown.
fn reorders(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn breaks_a_line(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Whether something may obey a character, or refuse the file that holds it.
pub fn is_active(c: char) -> bool {
    let is_no_character = matches!(c, '\u{fdd0}'..='\u{fdef}') || u32::from(c) & 0xfffe == 0xfffe;
    c.is_control() || is_no_character || reorders(c) || breaks_a_line(c)
}

/// Text that keeps its line feeds and tabs.
pub fn block(text: &str) -> String {
    let shown = |c: char| match c {
        '\n' | '\t' => Some(c),
        _ if reorders(c) => None,
        _ if breaks_a_line(c) => Some(' '),
        _ if is_active(c) => Some(char::REPLACEMENT_CHARACTER),
        _ => Some(c),
    };
    text.chars().filter_map(shown).collect()
}

/// Text on one line.
pub fn line(text: &str) -> String {
    let line = CI_COMMAND.replace_all(&block(text).replace(['\n', '\t'], " "), "# #$1").into_owned();
    // GitHub obeys a line that starts so, however far it is indented.
    if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line }
}

/// Lines of which only the first can start at the margin.
pub fn indented(text: &str, indent: &str) -> String {
    Vec::from_iter(text.lines().map(line)).join(&format!("\n{indent}"))
}

/// The same JSON, with escapes for what is active in its strings.
pub fn json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if is_active(c) && c != '\n' {
            escaped.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            escaped.push(c);
        }
    }
    CI_COMMAND.replace_all(&escaped, r"#\u0023$1").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "a\u{1b}[31m\u{9b}\u{202e}\u{ffff}\u{1fffe}\r\n::error::x\u{2028}#\u{2066}#[group] ###vso[y]";

    #[test]
    fn nothing_that_is_obeyed_is_left_in_a_line() {
        for line in indented(HOSTILE, "  ").split('\n').chain([line(HOSTILE).as_str()]) {
            assert!(!line.contains(is_active) && !CI_COMMAND.is_match(line), "{line:?}");
            assert!(!line.trim_start().starts_with("::"), "{line:?}");
        }
        assert_eq!(line("購物車 a::b #1 👩‍💻"), "購物車 a::b #1 👩‍💻");
    }

    #[test]
    fn json_keeps_its_value() {
        let written = json(&serde_json::to_string(HOSTILE).unwrap());
        assert!(!written.contains(is_active) && !CI_COMMAND.is_match(&written), "{written}");
        assert_eq!(serde_json::from_str::<String>(&written).unwrap(), HOSTILE);
    }
}
