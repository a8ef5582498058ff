//! The fields and buttons with which a form asks for a slot of time.

use explore_sdk::{Element, Form, Page, amounts, find_all, integers};

const TIME_OF_DAY: &str = r"(?i)^\d{1,2}:\d\d(?:\s?[ap]\.?m\.?)?(?:\s?[-–~]\s?\d{1,2}:\d\d(?:\s?[ap]\.?m\.?)?)?$";
const FEWEST_TIME_BUTTONS: usize = 3;

/// A day or another choice with a time of day, or a range of days that has a price.
pub fn is_asked_for(page: &Page, form: &Form) -> bool {
    let days = form.fields.iter().filter(|it| is_a_day(it)).count();
    let has_a_time = form.fields.iter().any(|it| is_a_time(page, it)) || !time_buttons(page, form).is_empty();
    let has_a_price = || page.lines().iter().any(|line| !amounts(&line.text).is_empty());
    (has_a_time && (days > 0 || form.fields.iter().any(Element::is_choice))) || (days == 2 && has_a_price())
}

/// A range of days for something that is chosen. That may be a booking, or a project that others may overlap.
pub fn may_be_asked_for(form: &Form) -> bool {
    form.fields.iter().filter(|it| it.input_type() == "date" && is_a_day(it)).count() == 2
        && form.fields.iter().any(Element::is_choice)
}

/// Whether the field says when or what is booked, and not who books it.
pub fn is_part(field: &Element) -> bool {
    is_a_day(field) || field.input_type() == "time" || field.is_choice()
}

fn is_a_day(field: &Element) -> bool {
    let is_a_date =
        matches!(field.input_type(), "date" | "datetime-local") || field.attribute("widget") == Some("date");
    (is_a_date || field.is_about("date")) && !field.is_about_any(&["birth-date", "expiry"])
}

fn is_a_time(page: &Page, field: &Element) -> bool {
    matches!(field.input_type(), "time" | "datetime-local")
        || reads_as_a_time(field.content())
        || page.select_in(field, "option").last().is_some_and(|it| reads_as_a_time(&it.name))
}

fn reads_as_a_time(text: &str) -> bool {
    text.contains(':') && find_all(TIME_OF_DAY, text.trim()).is_ok_and(|it| !it.is_empty())
}

/// The buttons of a grid of times, disabled ones too.
pub fn time_buttons(page: &Page, form: &Form) -> Vec<Element> {
    let mut buttons = page.element(form.container).map(|it| page.controls_in(&it)).unwrap_or_default();
    buttons.retain(|it| it.role == "button" && reads_as_a_time(&it.text));
    if buttons.len() < FEWEST_TIME_BUTTONS { Vec::new() } else { buttons }
}

/// The field for the start of a range, and a later start that is still before its end.
pub fn later_start(form: &Form) -> Option<(&Element, String)> {
    later_time(form).or_else(|| later_day(form))
}

fn later_day(form: &Form) -> Option<(&Element, String)> {
    let days: Vec<_> = form.fields.iter().filter(|it| it.input_type() == "date").collect();
    let [start, end] = days[..] else { return None };
    let (month, day) = start.content().rsplit_once('-')?;
    let later = format!("{month}-{:02}", day.parse::<u32>().ok().filter(|it| *it < 28)? + 1);
    (*later < *end.content()).then_some((start, later))
}

fn later_time(form: &Form) -> Option<(&Element, String)> {
    let times: Vec<_> = form.fields.iter().filter(|it| it.input_type() == "time").collect();
    let [start, end] = times[..] else { return None };
    let minutes = |field: &Element| match integers(field.content())[..] {
        [hour, minute, ..] => Some(hour * 60 + minute),
        _ => None,
    };
    let (from, to) = (minutes(start)?, minutes(end)?);
    let later = [60, 30, 15].into_iter().map(|step| from + step).find(|it| *it < to)?;
    Some((start, format!("{:02}:{:02}", later / 60, later % 60)))
}

/// The same day of the next month, or the 28th. Other probes may have booked the day that forms get by default.
pub fn another_day(field: &Element, iso_date: &str) -> Option<String> {
    let [year, month, day] = iso_date.split('-').map(str::parse::<u32>).collect::<Result<Vec<_>, _>>().ok()?[..] else {
        return None;
    };
    let later = format!("{}-{:02}-{:02}", year + month / 12, month % 12 + 1, day.min(28));
    (is_a_day(field) && year > 31 && field.attribute("max").is_none_or(|max| *later <= *max)).then_some(later)
}
