//! Amounts of money and numbers, as the common locales write them.

use rust_decimal::Decimal;
use std::ops::Range;

const SYMBOLS: &str = "$€£¥￥₹₩₽₺₪₫฿₴₦₱円元";
const CODES: &[&str] = &[
    "USD", "EUR", "GBP", "JPY", "CNY", "RMB", "TWD", "HKD", "CAD", "AUD", "NZD", "CHF", "SEK", "NOK", "DKK", "PLN",
    "CZK", "INR", "KRW", "BRL", "MXN", "SGD", "ZAR", "kr", "zł", "Kč", "Rs.", "Rs",
];
/// These only ever group thousands.
const SPACERS: &[char] = &['\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
const MINUS: &[char] = &['-', '−', '–'];

/// A number with a currency sign or code, within a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Amount {
    /// Its scale is the number of decimals shown.
    pub value: Decimal,
    pub currency: String,
    /// The currency is written after the number.
    pub is_suffixed: bool,
    /// Where it stands in the text, sign and currency included.
    pub span: Range<usize>,
}

/// Reads `1,234.50`, `1.234,50`, `1 234,50`, `1'234.50` or `1,23,456`. A lone separator before exactly three digits
/// groups thousands, unless the number starts with zero.
pub fn parse_number(text: &str) -> Option<Decimal> {
    let digits = text.strip_prefix(MINUS).unwrap_or(text);
    if digits.len() > 26 || !digits.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (whole, fraction) = match digits.rfind(['.', ',']) {
        Some(at) if is_decimal_mark(digits, at) => (&digits[..at], &digits[at + 1..]),
        _ => (digits, ""),
    };
    let groups: Vec<_> = whole.split(|c| matches!(c, '.' | ',' | ' ') || SPACERS.contains(&c)).collect();
    let grouped = match groups.as_slice() {
        [first, between @ .., last] => {
            first.len() <= 3 && last.len() == 3 && between.iter().all(|group| matches!(group.len(), 2 | 3))
        }
        _ => true,
    };
    let plain = groups.concat() + fraction;
    if !grouped || !plain.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let value = Decimal::try_from_i128_with_scale(plain.parse().ok()?, fraction.len() as u32).ok()?;
    Some(if digits.len() < text.len() { -value } else { value })
}

fn is_decimal_mark(digits: &str, at: usize) -> bool {
    let (before, mark, after) = (&digits[..at], &digits[at..=at], &digits[at + 1..]);
    let could_group = after.len() == 3 && before.len() <= 3 && !before.starts_with('0');
    !before.contains(mark) && !could_group
}

/// The amounts of money in a text, in order.
pub fn amounts(text: &str) -> Vec<Amount> {
    let mut found: Vec<Amount> = Vec::new();
    for digits in digit_runs(text) {
        let taken = found.last().map_or(0, |amount| amount.span.end);
        let Some(value) = parse_number(&text[digits.clone()]) else { continue };
        let unsigned = text[taken..digits.start].trim_end_matches(MINUS);
        let (currency, start, end) = match (currency_ending(unsigned.trim_end()), currency_after(&text[digits.end..])) {
            (Some(currency), _) => (currency, taken + unsigned.trim_end().len() - currency.len(), digits.end),
            (None, Some((currency, length))) => (currency, digits.start, digits.end + length),
            (None, None) => continue,
        };
        // In a range such as "$5-$10" the dash touches the amount before it.
        let signed = text[taken..start].strip_suffix(MINUS).filter(|rest| taken == 0 || !rest.is_empty());
        let negative = signed.is_some() || text[start..digits.start].contains(MINUS);
        let span = signed.map_or(start, |rest| taken + rest.len())..end;
        found.push(Amount {
            value: if negative { -value } else { value },
            currency: currency.into(),
            is_suffixed: end > digits.end,
            span,
        });
    }
    found
}

/// The numbers in a text, in order and without their signs.
pub fn numbers(text: &str) -> Vec<Decimal> {
    digit_runs(text).into_iter().filter_map(|run| parse_number(&text[run])).collect()
}

/// Stretches of digits, with the separators between them.
fn digit_runs(text: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, _) in text.match_indices(|c: char| c.is_ascii_digit()) {
        match runs.last_mut() {
            Some(run) if continues(text, run, at) => run.end = at + 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}

fn continues(text: &str, run: &Range<usize>, at: usize) -> bool {
    let mut gap = text[run.end..at].chars();
    match (gap.next(), gap.next()) {
        (None, _) => true,
        // A plain space also parts two numbers, so it must be followed by a full group.
        (Some(' '), None) => {
            text[at..].bytes().take_while(u8::is_ascii_digit).count() == 3 && !text[run.clone()].contains(['.', ','])
        }
        (Some(mark), None) => matches!(mark, '.' | ',') || SPACERS.contains(&mark),
        _ => false,
    }
}

fn currency_ending(text: &str) -> Option<&str> {
    let last = text.chars().next_back()?;
    if SYMBOLS.contains(last) {
        return Some(&text[text.len() - last.len_utf8()..]);
    }
    let stands_alone = |rest: &str| !rest.ends_with(char::is_alphabetic);
    CODES.iter().copied().find(|code| text.strip_suffix(code).is_some_and(stands_alone))
}

/// The currency that follows a number, and how far it reaches. In "2 $5" it belongs to the next number.
fn currency_after(text: &str) -> Option<(&str, usize)> {
    let rest = text.trim_start();
    let first = rest.chars().next()?;
    let stands_alone = |after: &str| !after.starts_with(char::is_alphabetic);
    let currency = match SYMBOLS.contains(first) {
        true => &rest[..first.len_utf8()],
        false => CODES.iter().copied().find(|code| rest.strip_prefix(code).is_some_and(stands_alone))?,
    };
    let leads_a_number = rest[currency.len()..].starts_with(|c: char| c.is_ascii_digit());
    (!leads_a_number).then_some((currency, text.len() - rest.len() + currency.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Vec<String> {
        amounts(text).iter().map(|amount| amount.value.to_string()).collect()
    }

    #[test]
    fn amounts_are_read_in_every_common_format() {
        for (text, expected) in [
            ("$1,234.50", "1234.50"),
            ("1.234,50 €", "1234.50"),
            ("1 234,50\u{a0}€", "1234.50"),
            ("CHF 1'234.50", "1234.50"),
            ("₹1,23,456", "123456"),
            ("1,200円", "1200"),
            ("NT$ 990", "990"),
            ("$00.00", "0.00"),
            ("−$5.00", "-5.00"),
            ("$-5.00", "-5.00"),
            ("Discount -5,00 €", "-5.00"),
            ("$0.125", "0.125"),
            ("Total: 12.5 USD.", "12.5"),
            ("2 $5", "5"),
        ] {
            assert_eq!(values(text), [expected], "{text}");
        }
    }

    #[test]
    fn each_amount_keeps_its_own_currency() {
        assert_eq!(values("3 × 4,00 € 12,00 €"), ["4.00", "12.00"]);
        assert_eq!(values("$5-$10"), ["5", "10"]);
    }

    #[test]
    fn numbers_without_a_currency_are_no_amounts() {
        for text in ["Order 12", "10% off", "2026-04-01", "v1.2.3 $", "12 krill"] {
            assert!(values(text).is_empty(), "{text}");
        }
        assert_eq!(numbers("Rooms (3), 1,200 free at 2.5"), [3.into(), 1200.into(), Decimal::new(25, 1)]);
    }

    #[test]
    fn any_text_is_read_without_a_panic_and_spans_do_not_overlap() {
        let pieces = ["1", "0", "234", ".", ",", " ", "\u{a0}", "$", "€", "円", "-", "−", "kr", "USD", "é", "'"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let text: String = (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let found = amounts(&text);
            assert!(found.iter().all(|amount| text[amount.span.clone()].contains(&amount.currency)), "{text}");
            assert!(found.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start), "{text}");
        }
    }
}
