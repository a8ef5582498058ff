//! CSS with Playwright's pseudo-classes. It is cut at each combinator, so that the page can go on in a shadow root.

use super::selector::{Part, Selector, split, top_level};
use super::wording::{Extent, Wording};

const COMBINATORS: [char; 4] = [' ', '>', '+', '~'];
/// The combinator of `:scope`.
const ITSELF: char = '=';

pub(super) fn parts_of(list: &str) -> Result<Vec<Part>, String> {
    let mut choices = split(list, ",").into_iter().map(|it| chain(it.trim())).collect::<Result<Vec<_>, _>>()?;
    Ok(if choices.len() == 1 {
        choices.remove(0)
    } else {
        vec![Part::Any(choices.into_iter().map(Selector).collect())]
    })
}

fn chain(text: &str) -> Result<Vec<Part>, String> {
    let (mut parts, mut start, mut combinator) = (Vec::new(), 0, ' ');
    for at in top_level(text).into_iter().filter(|at| text[*at..].starts_with(COMBINATORS)) {
        if at > start {
            parts.extend(compound(std::mem::replace(&mut combinator, ' '), &text[start..at])?);
        }
        combinator = text[at..].chars().next().filter(|it| *it != ' ').unwrap_or(combinator);
        start = at + 1;
    }
    parts.extend(compound(combinator, &text[start..])?);
    Ok(parts)
}

fn compound(mut combinator: char, text: &str) -> Result<Vec<Part>, String> {
    if text.is_empty() {
        return Err("a part of it is empty".into());
    }
    let is_a_start = |at: &usize| text[*at..].starts_with([':', '.', '#', '[']) && !text[..*at].ends_with(':');
    let starts: Vec<_> =
        [0].into_iter().chain(top_level(text).into_iter().filter(is_a_start)).chain([text.len()]).collect();
    let (mut plain, mut conditions) = (String::new(), Vec::new());
    for piece in starts.windows(2).map(|ends| &text[ends[0]..ends[1]]) {
        let (name, inner) = piece.strip_suffix(')').and_then(|it| it.split_once('(')).unwrap_or((piece, ""));
        let arguments = split(inner, ",");
        let (first, last) = (arguments[0].trim(), arguments[arguments.len() - 1].trim());
        let said =
            |text, extent| Wording { extent, ignores_case: extent == Extent::Part, ..Wording::read(text, extent) };
        match name {
            ":scope" => combinator = ITSELF,
            ":visible" => conditions.push(Part::Visible(true)),
            ":has-text" => conditions.push(Part::HasText(said(inner.trim(), Extent::Part))),
            ":text" => conditions.push(Part::OwnText(said(inner.trim(), Extent::Part))),
            ":text-is" => conditions.push(Part::OwnText(said(inner.trim(), Extent::Own))),
            ":text-matches" => {
                let ignores_case = arguments.len() > 1 && last.contains('i');
                conditions.push(Part::OwnText(Wording { ignores_case, ..said(first, Extent::Pattern) }));
            }
            ":has" => conditions.push(Part::Has(Selector(parts_of(inner)?))),
            ":is" => conditions.push(Part::Is(Selector(parts_of(inner)?))),
            ":not" => conditions.push(Part::Not(Part::Is(Selector(parts_of(inner)?)).into())),
            ":nth-match" => {
                let position: i64 = last.parse().map_err(|_| "write :nth-match(a, 2)")?;
                conditions
                    .push(Part::Is(Selector([parts_of(first)?, vec![Part::Nth(position.saturating_sub(1))]].concat())));
            }
            _ if piece.ends_with(')') && !piece.starts_with(':') => {
                return Err("it is a call, not a selector; write role=button[name=\"Save\"], text=Save or CSS".into());
            }
            _ => plain += piece,
        }
    }
    Ok([vec![Part::Css(combinator, if plain.is_empty() { "*".into() } else { plain })], conditions].concat())
}
