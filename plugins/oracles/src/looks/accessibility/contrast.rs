//! Text has a contrast below 4.5:1, or below 3:1 if it is large (WCAG 1.4.3). Disabled controls are exempt.

use crate::looks::{MOST_EACH, texts, violation};
use explore_sdk::{Page, Rule, States, Verdict};

pub const RULE: Rule = Rule::new("contrast", "text has enough contrast");

/// One verdict for each pair of colours.
pub fn check(page: &Page) -> Vec<Verdict> {
    let mut found: Vec<(String, Verdict)> = Vec::new();
    for element in texts(page, "*")
        .iter()
        .filter(|it| !it.is(States::DISABLED) && it.attribute("class").is_none_or(|class| !class.contains("disabled")))
    {
        let styles = page.styles(element.id);
        let style = |name: &str| styles.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value.as_str());
        let Some((foreground, background)) = luminance(style("color")).zip(luminance(style("backdrop"))) else {
            continue;
        };
        let ratio = (foreground.max(background) + 0.05) / (foreground.min(background) + 0.05);
        let size: f32 = style("font-size").trim_end_matches("px").parse().unwrap_or(16.0);
        let is_large =
            size >= 24.0 || (size >= 18.5 && style("font-weight").parse().is_ok_and(|weight: u32| weight >= 700));
        let (needed, colours) =
            (if is_large { 3.0 } else { 4.5 }, format!("{} on {}", style("color"), style("backdrop")));
        // Text in the colour of its backdrop is hidden on purpose, or lies over something that we cannot see.
        if (1.05..needed - 0.05).contains(&ratio) && found.iter().all(|(known, _)| *known != colours) {
            let actual = format!("{colours} is {ratio:.1}:1, below {needed}:1");
            let title = format!("\"{:.40}\" has too little contrast", element.text);
            found.push((colours, violation(RULE, page, element, title, actual)));
        }
    }
    found.into_iter().take(MOST_EACH).map(|(_, verdict)| verdict).collect()
}

/// Of an opaque `rgb(…)` colour.
fn luminance(colour: &str) -> Option<f32> {
    let linear =
        |channel: f32| if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) };
    let channels = colour.strip_prefix("rgb(")?.strip_suffix(')')?.split(',');
    channels
        .zip([0.2126, 0.7152, 0.0722])
        .map(|(channel, weight)| Some(weight * linear(channel.trim().parse::<f32>().ok()? / 255.0)))
        .sum()
}
