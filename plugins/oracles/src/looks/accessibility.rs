//! Names, labels, alt text, contrast and tab order, after WCAG 2.2 AA.

use super::{MOST_EACH, breach, texts};
use explore_sdk::{Element, Judgement, Oracle, OracleInfo, Page, States, Step, Verdict};

pub struct Accessibility;

impl Oracle for Accessibility {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new(
            "accessibility",
            "a control has no name or label, a picture no alt text, or text too little contrast",
        )
        .category("accessibility")
        .keywords(&["#accessibility"])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for page in step.views() {
            judgement.checked();
            let hidden = page.select("[aria-hidden=true]");
            let is_announced =
                |it: &Element| it.is(States::VISIBLE) && hidden.iter().all(|around| !around.contains(it.id));
            let controls: Vec<_> = page.controls().into_iter().filter(is_announced).collect();
            let pictures =
                page.visible("img:not([alt], [role], [aria-label], [title])").into_iter().filter(is_announced);
            judgement.report_on(page, controls.iter().filter_map(|it| unlabelled(page, it)).take(2 * MOST_EACH));
            judgement.report_on(page, controls.iter().filter_map(|it| nameless(page, it)).take(MOST_EACH));
            judgement.report_on(page, pictures.take(1).map(|it| without_alt(page, &it)));
            judgement.report_on(page, controls.iter().find_map(|it| out_of_turn(page, it)));
            judgement.report_on(page, ungrouped(page, &controls));
            judgement.report_on(page, faint(page));
        }
    }
}

/// A placeholder is no label: it goes as soon as something is typed.
fn unlabelled(page: &Page, field: &Element) -> Option<Verdict> {
    let is_labelled_by_other_means = || {
        ["aria-label", "aria-labelledby", "title"].iter().any(|name| field.attribute(name).is_some())
            || page.ancestors(field).take(3).any(|it| it.tag == "label")
            || page.select("label[for]").iter().any(|label| label.attribute("for") == field.attribute("id"))
    };
    let actual = match field.attribute("placeholder") {
        _ if !field.is(States::FIELD) => return None,
        _ if field.name.is_empty() => "it has no label",
        Some(placeholder) if placeholder.trim() == field.name && !is_labelled_by_other_means() => {
            "it has only a placeholder"
        }
        _ => return None,
    };
    Some(breach(
        "a field has a label",
        page,
        field,
        format!("The field \"{}\" has no label", field.label),
        actual.into(),
    ))
}

fn nameless(page: &Page, control: &Element) -> Option<Verdict> {
    let title = format!("The {} \"{}\" has no name", control.role, control.label);
    let is_nameless = matches!(control.role.as_str(), "button" | "link") && control.name.trim().is_empty();
    is_nameless.then(|| {
        breach("a button or link has a name", page, control, title, "a screen reader has nothing to say for it".into())
    })
}

fn without_alt(page: &Page, picture: &Element) -> Verdict {
    let actual = format!("{} has no alt attribute", picture.attribute("src").unwrap_or("it"));
    breach("a picture has alt text", page, picture, format!("A picture on {} has no alt text", page.route()), actual)
}

fn out_of_turn(page: &Page, control: &Element) -> Option<Verdict> {
    let index = |it: &Element| it.attribute("tabindex")?.parse::<u32>().ok().filter(|index| *index > 0);
    let own = index(control)?;
    let earlier = page.controls().into_iter().find(|it| it.id < control.id && index(it) > Some(own))?;
    let title = format!("The tab order on {} differs from the visual order", page.route());
    Some(breach(
        "the tab order follows the page",
        page,
        control,
        title,
        format!("\"{}\" comes before \"{}\"", control.label, earlier.label),
    ))
}

fn ungrouped(page: &Page, controls: &[Element]) -> Option<Verdict> {
    let choices: Vec<_> = controls
        .iter()
        .filter(|it| matches!(it.role.as_str(), "checkbox" | "radio") && it.attribute("name").is_some())
        .collect();
    let is_one_of_several =
        |one: &&&Element| choices.iter().filter(|it| it.attribute("name") == one.attribute("name")).count() > 2;
    let groups =
        |it: Element| it.tag == "fieldset" || it.tag == "table" || matches!(it.role.as_str(), "group" | "radiogroup");
    let choice = choices.iter().find(is_one_of_several).filter(|it| !page.ancestors(it).any(groups))?;
    let title = format!("The choices around \"{}\" are not grouped", choice.label);
    Some(breach(
        "related choices are in a named group",
        page,
        choice,
        title,
        "they have no fieldset or group role".into(),
    ))
}

/// One verdict for each pair of colours.
fn faint(page: &Page) -> Vec<Verdict> {
    let mut found: Vec<(String, Verdict)> = Vec::new();
    for element in texts(page, "*")
        .iter()
        .filter(|it| !it.is(States::DISABLED) && it.attribute("class").is_none_or(|class| !class.contains("disabled")))
    {
        let styles = page.styles(element.id);
        let style = |name: &str| styles.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value.as_str());
        let Some((ink, paper)) = luminance(style("color")).zip(luminance(style("backdrop"))) else { continue };
        let ratio = (ink.max(paper) + 0.05) / (ink.min(paper) + 0.05);
        let size: f32 = style("font-size").trim_end_matches("px").parse().unwrap_or(16.0);
        let is_large =
            size >= 24.0 || (size >= 18.5 && style("font-weight").parse().is_ok_and(|weight: u32| weight >= 700));
        let (needed, colours) =
            (if is_large { 3.0 } else { 4.5 }, format!("{} on {}", style("color"), style("backdrop")));
        // Text in the colour of its backdrop is hidden on purpose, or lies over something that we cannot see.
        if (1.05..needed - 0.05).contains(&ratio) && found.iter().all(|(known, _)| *known != colours) {
            let actual = format!("{colours} is {ratio:.1}:1, below {needed}:1");
            let title = format!("\"{:.40}\" has too little contrast", element.text);
            found.push((colours, breach("text has enough contrast", page, element, title, actual)));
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
