//! Rules for typed-in values. `web/rules.js` mirrors them, so the pages never send what would be rejected.

use std::ops::RangeInclusive;

use super::error::{ApiError, ApiResult};

const MAX_LINE_LENGTH: usize = 80;

/// Required text of at most `max_length` characters, trimmed.
pub fn text(field: &'static str, value: &str, max_length: usize) -> ApiResult<String> {
    require(!value.trim().is_empty(), field, "This field is required.")?;
    require(value.chars().count() <= max_length, field, &format!("Use at most {max_length} characters."))?;
    Ok(value.trim().into())
}

/// Required short text, such as a name.
pub fn line(field: &'static str, value: &str) -> ApiResult<String> {
    text(field, value, MAX_LINE_LENGTH)
}

pub fn email(value: &str) -> ApiResult<String> {
    let is_plain = |part: &str| !part.is_empty() && !part.contains(|c: char| c == '@' || c.is_whitespace());
    let is_valid = value
        .split_once('@')
        .is_some_and(|(mailbox, domain)| is_plain(mailbox) && domain.contains('.') && domain.split('.').all(is_plain));
    require(is_valid, "email", "Enter an email address such as name@example.test.")?;
    line("email", value)
}

/// A phone number, or the empty string for none.
pub fn phone(value: &str) -> ApiResult<String> {
    let is_valid = value.len() <= 24
        && value.chars().all(|c| c.is_ascii_digit() || "+-(). ".contains(c))
        && (7..=15).contains(&value.chars().filter(char::is_ascii_digit).count());
    require(value.is_empty() || is_valid, "phone", "Enter a phone number with 7 to 15 digits.")?;
    Ok(value.into())
}

pub fn postal_code(value: &str) -> ApiResult<String> {
    let is_valid = (3..=10).contains(&value.len())
        && value.starts_with(|c: char| c.is_ascii_alphanumeric())
        && value.ends_with(|c: char| c.is_ascii_alphanumeric())
        && value.chars().all(|c| c.is_ascii_alphanumeric() || "- ".contains(c));
    require(is_valid, "postalCode", "Enter a postal code of 3 to 10 letters or digits.")?;
    Ok(value.into())
}

pub fn card_number(value: &str) -> ApiResult<()> {
    require(is_digits(value, 12..=19) && passes_luhn(value), "number", "Enter a valid card number.")
}

/// Checks the form only: comparing with today's date would make runs depend on the clock.
pub fn card_expiry(value: &str) -> ApiResult<()> {
    let is_valid = value.split_once('/').is_some_and(|(month, year)| {
        is_digits(month, 2..=2) && ("01"..="12").contains(&month) && is_digits(year, 2..=2)
    });
    require(is_valid, "expiry", "Enter the expiry date as MM/YY.")
}

pub fn card_code(value: &str) -> ApiResult<()> {
    require(is_digits(value, 3..=4), "cvc", "Enter the 3 or 4 digits of the security code.")
}

pub fn within(field: &'static str, value: u32, range: RangeInclusive<u32>) -> ApiResult<()> {
    require(range.contains(&value), field, &format!("Enter a whole number from {} to {}.", range.start(), range.end()))
}

fn require(holds: bool, field: &'static str, message: &str) -> ApiResult<()> {
    if holds { Ok(()) } else { Err(ApiError::invalid(field, message)) }
}

fn is_digits(value: &str, length: RangeInclusive<usize>) -> bool {
    length.contains(&value.len()) && value.bytes().all(|byte| byte.is_ascii_digit())
}

fn passes_luhn(number: &str) -> bool {
    let digits = number.chars().rev().filter_map(|c| c.to_digit(10));
    let weighted = digits.zip([1, 2].into_iter().cycle()).map(|(digit, weight)| digit * weight);
    weighted.map(|product| product / 10 + product % 10).sum::<u32>().is_multiple_of(10)
}
