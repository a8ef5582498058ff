//! Whether what a page shows for a field is its value. A page may shorten, round and format it.

use explore_sdk::{Element, Field, Page, date_parts, gist, mark_in, numbers};

/// `options` are the other values that a choice may have. `None` where the text settles nothing.
pub fn shows(field: &Field, page: &Page, slot: &Element, text: &str, options: &[String]) -> Option<bool> {
    let is_blank = gist(text).is_empty() && page.select_in(slot, "img, svg, i, a, input, button, [class]").is_empty();
    match field.kind.as_str() {
        "toggle" => yes_or_no(page, slot, text).map(|it| it == (field.value == "on")),
        _ if field.value.is_empty() => None,
        _ if is_blank => (field.value != "0").then_some(false),
        "number" | "preset" => {
            let (written, shown) = (*numbers(&field.value).first()?, numbers(text));
            let is_it = |it: &explore_sdk::Decimal| {
                (*it - written).abs() < explore_sdk::Decimal::new(1, it.scale())
                    || *it == written * explore_sdk::Decimal::from(1000)
            };
            Some(shown.iter().any(is_it)).filter(|has_it| *has_it || shown.len() == 1)
        }
        "date" if date_parts(text).len() > 1 => field.agrees_with(text),
        "choice" | "radio"
            if gist(text).contains(&gist(&field.value)) && options.iter().all(|it| gist(it) != gist(text)) =>
        {
            Some(true)
        }
        "choice" | "radio" => {
            options.iter().any(|it| gist(it) == gist(text) && gist(it) != gist(&field.value)).then_some(false)
        }
        _ => {
            let (own, shown) = (field.mark()?, mark_in(text)?);
            Some(own == shown.to_lowercase() || text.to_lowercase().contains(&own))
        }
    }
}

fn yes_or_no(page: &Page, slot: &Element, text: &str) -> Option<bool> {
    let pictured = page.select_in(slot, "img").pop().map(|it| it.name);
    match pictured.as_deref().unwrap_or(text).trim().to_lowercase().as_str() {
        "yes" | "true" | "✓" | "✔" => Some(true),
        "no" | "false" | "✗" | "✘" => Some(false),
        _ => None,
    }
}

/// Whether a row shows a value that no other field has, wherever in it.
pub fn has_value(field: &Field, page: &Page, row: &Element) -> bool {
    let parts = || page.select_in(row, ":visible").into_iter().filter(|it| it.role != "button");
    match field.kind.as_str() {
        "choice" | "radio" => !field.value.is_empty() && parts().any(|it| gist(&it.text) == gist(&field.value)),
        "number" => numbers(&field.value).first().is_some_and(|own| {
            let is_it = |it: &explore_sdk::Decimal| (*it - *own).abs() < 1.into();
            *own > 5.into() && parts().any(|it| matches!(numbers(&it.text)[..], [only] if is_it(&only)))
        }),
        _ => false,
    }
}
