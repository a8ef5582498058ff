//! Whether a value that comes back is the one that was written, however the app spells it.

use crate::model::amount::numbers;
use crate::model::mark::marks_in;
use rust_decimal::Decimal;

/// An app may trim, change case, make a slug, add to a text and format for its locale. `None` where the two cannot be
/// compared.
pub fn agrees(kind: &str, written: &str, read: &str) -> Option<bool> {
    if plain(written) == plain(read) || written.is_empty() || read.trim().is_empty() {
        return Some(plain(written) == plain(read));
    }
    let is_a_number = kind == "text" && written.replace(',', ".").parse::<f64>().is_ok();
    match if is_a_number { "number" } else { kind } {
        "number" | "preset" => {
            let (written, read) = (
                one_number(written)?,
                [hours(read).or_else(|| one_number(read))?, read.trim().parse().unwrap_or(Decimal::MAX)],
            );
            Some(read.contains(&written))
        }
        "date" | "time" => same_date(written, read),
        "phone" => {
            let digits = |text: &str| String::from_iter(text.chars().filter(char::is_ascii_digit).rev().take(7));
            Some(digits(written) == digits(read))
        }
        "choices" | "tags" => Some(written.lines().all(|it| gist(read).contains(&gist(it)))),
        "choice" | "radio" => {
            let starts = |one: &str, other: &str| plain(one).starts_with(&(plain(other) + " "));
            Some(gist(written) == gist(read) || starts(written, read) || starts(read, written))
        }
        "toggle" => Some(false),
        _ => {
            let has_its_mark = marks_in(written).next().is_some_and(|mark| plain(read).contains(&mark));
            let is_a_slug = has_its_mark && written.contains(' ') && !read.trim().contains(' ') && !read.contains('&');
            let is_respelt = !written.contains(['&', '<', '"']) && gist(read).contains(&gist(written));
            Some(plain(read).contains(&plain(written)) || is_a_slug || is_respelt)
        }
    }
}

fn gist(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn plain(text: &str) -> String {
    let straight = text.replace(['‘', '’'], "'").replace(['“', '”', '„'], "\"").to_lowercase();
    Vec::from_iter(straight.split_whitespace()).join(" ")
}

fn one_number(text: &str) -> Option<Decimal> {
    let [number] = numbers(text)[..] else { return None };
    Some(if text.trim_start().starts_with('-') { -number } else { number })
}

/// An app may show 1.5 hours as `1:30`.
fn hours(text: &str) -> Option<Decimal> {
    let (hours, minutes) = text.trim().split_once(':')?;
    Some(hours.parse::<Decimal>().ok()? + (minutes.parse::<Decimal>().ok()? / Decimal::from(60)).round_dp(2))
}

fn date_parts(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect()
}

/// In one format all parts must be equal. Between two, the month may have become a word.
fn same_date(written: &str, read: &str) -> Option<bool> {
    let shape = |text: &str| String::from_iter(text.chars().filter(|c| !c.is_ascii_digit()).take(2));
    let (own, other) = (date_parts(written), date_parts(read));
    if shape(written) == shape(read) && own.len() > 1 && other.len() > 1 {
        return Some(own.iter().zip(&other).all(|(one, other)| one % 100 == other % 100));
    }
    let has = |part: &u32| other.iter().any(|it| it % 100 == part % 100);
    let has_a_word = read.contains(char::is_alphabetic);
    match own[..] {
        [year, month, day, ..] if year > 1000 => {
            let is_a_day = other.iter().any(|it| *it > 1000) || (!has_a_word && other.len() > 2);
            // Some formats leave out the year, and "in 3 days" is no date.
            let is_another_year = other.iter().any(|it| (1900..2200).contains(it)) && !other.contains(&year);
            (has(&day) || is_a_day).then(|| has(&day) && (has_a_word || has(&month)) && !is_another_year)
        }
        _ => own.iter().all(has).then_some(true),
    }
}
