//! Amounts of money and numbers, as the common locales write them.

use crate::bindings::explore::plugin::reading;
use rust_decimal::Decimal;
use std::ops::Range;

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

impl Amount {
    /// Writes another value in this amount's currency and precision.
    pub fn with_value(&self, mut value: Decimal) -> String {
        value.rescale(self.value.scale());
        let gap = if self.currency.chars().count() > 1 { " " } else { "" };
        if self.is_suffixed { format!("{value} {}", self.currency) } else { format!("{}{gap}{value}", self.currency) }
    }
}

/// Reads `1,234.50`, `1.234,50`, `1 234,50`, `1'234.50` or `1,23,456`. A lone separator before exactly three digits
/// groups thousands, unless the number starts with zero.
pub fn parse_number(text: &str) -> Option<Decimal> {
    reading::parse_number(with_a_digit(text)?)?.parse().ok()
}

/// The amounts of money in a text, in order.
pub fn amounts(text: &str) -> Vec<Amount> {
    let amount = |reading::Amount { value, currency, is_suffixed, start, end }| {
        Some(Amount { value: value.parse().ok()?, currency, is_suffixed, span: start as usize..end as usize })
    };
    with_a_digit(text).into_iter().flat_map(reading::amounts).filter_map(amount).collect()
}

/// The numbers in a text, in order and without their signs.
pub fn numbers(text: &str) -> Vec<Decimal> {
    with_a_digit(text).into_iter().flat_map(reading::numbers).filter_map(|it| it.parse().ok()).collect()
}

/// The whole numbers in a text, in order.
pub fn integers(text: &str) -> Vec<u64> {
    let whole = numbers(text).into_iter().filter(|number| number.scale() == 0);
    whole.filter_map(|number| u64::try_from(number.mantissa()).ok()).collect()
}

/// The runs of digits in a date or a time, in order.
pub fn date_parts(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect()
}

/// Most texts have none, and need no call to the host.
fn with_a_digit(text: &str) -> Option<&str> {
    text.contains(|c: char| c.is_ascii_digit()).then_some(text)
}
