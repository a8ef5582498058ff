//! The amounts of a page, each with the words that label it.

use explore_sdk::{Amount, ElementId, TextLine, amounts, topics};

/// Longer text before or after an amount makes it part of a sentence.
const LONGEST_LABEL: usize = 40;
const LONGEST_SUFFIX: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Subtotal,
    Total,
    Shipping,
    Discount,
    Tax,
    Other,
    /// Part of a sentence, such as "free shipping over $50".
    Prose,
}

pub struct Figure {
    pub amount: Amount,
    /// As the page shows it.
    pub text: String,
    pub label: String,
    pub meaning: Meaning,
    pub element: ElementId,
    /// The position of its line on the page.
    pub line: usize,
}

pub fn read(lines: &[TextLine]) -> Vec<Figure> {
    let mut figures: Vec<Figure> = Vec::new();
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.struck_out) {
        let found = amounts(&line.text);
        let suffix = found.last().map_or(0, |last| line.text[last.span.end..].chars().count());
        let mut label_start = 0;
        for amount in found {
            let mut label = line.text[label_start..amount.span.start].trim();
            let line_before_is_free = figures.last().is_none_or(|figure| figure.line + 1 < index);
            if !label.contains(char::is_alphabetic) && index > 0 && line_before_is_free {
                label = &lines[index - 1].text;
            }
            label_start = amount.span.end;
            figures.push(Figure {
                text: line.text[amount.span.clone()].into(),
                meaning: if suffix > LONGEST_SUFFIX { Meaning::Prose } else { meaning(label) },
                label: label.trim_end_matches([':', '：']).into(),
                element: line.element,
                line: index,
                amount,
            });
        }
    }
    figures
}

fn meaning(label: &str) -> Meaning {
    let concepts = topics(label);
    let has = |concept: &str| concepts.iter().any(|it| it == concept);
    match () {
        _ if label.chars().count() > LONGEST_LABEL || has("threshold") => Meaning::Prose,
        _ if has("subtotal") => Meaning::Subtotal,
        _ if has("total") && has("including") => Meaning::Total,
        _ if has("including") || has("savings") => Meaning::Other,
        _ if has("discount") => Meaning::Discount,
        _ if has("tax") => Meaning::Tax,
        _ if has("shipping") => Meaning::Shipping,
        _ if has("total") => Meaning::Total,
        _ => Meaning::Other,
    }
}
