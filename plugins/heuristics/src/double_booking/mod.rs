//! Books a slot, and then asks for the same slot again under another name.

mod reopen;
mod slot;

use explore_sdk::{
    Action, Element, Expectation, Form, Lens, LensInfo, Page, Priority, Probe, Script, ScriptResult, States, Tone,
    Turn, mark, mark_in,
};

/// A booking may go on through details and a payment.
const MOST_STAGES: usize = 4;
const ADVANCING: &[&str] = &["proceed", "checkout"];

pub struct DoubleBooking;

impl Lens for DoubleBooking {
    fn describe(&self) -> LensInfo {
        LensInfo::heuristic("double-booking", "nobody asks for a slot that is taken")
            .companions(&["feature"])
            .oracles(&["user-expectation"])
            .expects(&["exclusive"])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let probe = |form: &Form| {
            let button = form.submit.as_ref().filter(|it| !it.is_about_any(&["search", "filter", "apply"]))?;
            let field = form.fields.iter().find(|it| it.is_usable() && slot::is_part(it))?;
            let is_new =
                form.fields.iter().find(|it| !it.is_toggle()).is_some_and(|it| mark_in(it.content()).is_none())
                    && form.fields.iter().filter(|it| it.value.as_deref() == Some("")).count() * 3 >= form.fields.len();
            let summary = format!("book one slot twice with \"{}\"", button.label);
            let probe =
                Probe::new(button, summary, format!("\"{}\" is part of a slot of time", field.label)).citing(field);
            (is_new && !form.has_password() && (slot::is_asked_for(page, form) || slot::may_be_asked_for(form)))
                .then(|| probe.scripted("same-slot").provoking().priority(Priority::HIGH))
        };
        page.forms().iter().filter_map(probe).collect()
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        let form = reopen::current(script).ok_or("the form left the page")?;
        let is_a_booking = slot::is_asked_for(&script.page(), &form);
        let mut booking = Booking::default();
        let slot = booking.choose_slot(script)?;
        let sent_from = booking.send(script)?;
        if !is_taken(&sent_from, &script.page()) {
            return Err("the first booking was not taken".into());
        }
        reopen::reopen(script, &form)?;
        booking.is_second = true;
        // An app that no longer offers the slot is right.
        if booking.choose_slot(script)? != slot {
            return Ok(());
        }
        let sent_from = booking.send(script)?;
        let is_refused = !is_taken(&sent_from, &script.page());
        if is_a_booking || is_refused {
            script
                .expect(Expectation::new("exclusive", "a slot that is taken cannot be booked again").with_value(&slot));
        }
        if is_refused {
            ask_for_a_part(script, &slot)?;
        }
        Ok(())
    }
}

/// An app that compares only the start of two bookings takes one that begins within the other.
fn ask_for_a_part(script: &mut Script, slot: &str) -> ScriptResult {
    let Some(form) = reopen::current(script) else { return Ok(()) };
    let Some((field, start)) = slot::later_start(&form) else { return Ok(()) };
    script.fill(field, &start)?;
    let form = reopen::current(script).ok_or("the form left the page")?;
    script.act(form.submission().ok_or("the form cannot be submitted")?)?;
    let claim = Expectation::new("exclusive", "a part of a slot that is taken cannot be booked");
    script.expect(claim.with_value(format!("{slot}, from {start} on")));
    Ok(())
}

#[derive(Default)]
struct Booking {
    is_second: bool,
    /// What the first booking entered for each part of the slot, by the field's position and label.
    entered: Vec<(String, Action)>,
    time_button: Option<String>,
}

impl Booking {
    /// Fills in the first stage, and says which slot it then holds.
    fn choose_slot(&mut self, script: &mut Script) -> ScriptResult<String> {
        let form = self.fill(script, reopen::current)?;
        let parts = form.fields.iter().filter(|it| slot::is_part(it) && !it.content().is_empty());
        let mut parts: Vec<_> = parts.map(|it| it.content().to_string()).collect();
        let is_wanted = |it: &Element| it.is_usable() && self.time_button.as_ref().is_none_or(|time| *time == it.text);
        if let Some(button) = slot::time_buttons(&script.page(), &form).into_iter().find(is_wanted) {
            script.click(&button)?;
            parts.push(button.text.clone());
            self.time_button = Some(button.text);
        }
        Ok(parts.join(", "))
    }

    fn fill(&mut self, script: &mut Script, find: impl Fn(&Script) -> Option<Form>) -> ScriptResult<Form> {
        let mut tried = Vec::new();
        loop {
            let form = find(script).ok_or("the form left the page")?;
            let name = |field: &Element| format!("{:?}", form.fields.iter().position(|it| it.id == field.id));
            let mut blanks = form.blanks(&script.page()).into_iter();
            let Some((field, mut action)) = blanks.find(|(it, _)| !tried.contains(&name(it))) else { return Ok(form) };
            tried.push(name(&field));
            let key = format!("{} {}", name(&field), field.label);
            if let Some((_, first)) = self.entered.iter().find(|(it, _)| *it == key) {
                action.value.clone_from(&first.value);
            } else if let Some(day) = slot::another_day(&field, &action.value) {
                action.value = day;
            } else if let Some(old) = mark_in(&action.value).filter(|_| self.is_second) {
                action.value = action.value.replace(&old, &mark(&format!("second {key}")));
            }
            script.act(action.clone())?;
            if slot::is_part(&field) && !self.is_second {
                self.entered.push((key, Action { value: script.typed(), ..action }));
            }
        }
    }

    /// Sends each stage, and returns the page from which the last was sent.
    fn send<'a>(&mut self, script: &mut Script<'a>) -> ScriptResult<Sending<'a>> {
        let mut form = reopen::current(script).ok_or("the form left the page")?;
        for _ in 0..MOST_STAGES {
            let (page, button) =
                (script.page(), form.submit.clone().filter(Element::is_usable).ok_or("its button stays disabled")?);
            script.click(&button)?;
            let next = |script: &Script| {
                let is_next =
                    |it: &Form| it.submit.as_ref().is_some_and(|it| it.region == button.region) && !it.is_search();
                script.page().forms().into_iter().find(is_next)
            };
            let names = |form: &Form| Vec::from_iter(form.fields.iter().map(|it| it.label.clone()));
            let has_moved_on = next(script).is_some_and(|it| names(&it) != names(&form));
            if !button.is_about_any(ADVANCING) || !has_moved_on {
                return Ok(Sending { page, button });
            }
            form = self.fill(script, next)?;
        }
        Err("the booking has too many stages".into())
    }
}

struct Sending<'a> {
    page: Page<'a>,
    button: Element,
}

/// The form closed, was emptied or was answered with a success, and nothing objected.
fn is_taken<'a>(Sending { page, button }: &Sending<'a>, after: &Page<'a>) -> bool {
    let turn = Turn { action: &Action::click(button), target: None, before: page, after };
    let has_closed = !after.counterpart(page, button).is_some_and(|it| it.is(States::VISIBLE));
    let filled = |page: &Page| page.controls().iter().filter(|it| it.takes_text() && !it.content().is_empty()).count();
    turn.notice(Tone::Error).is_none()
        && turn.writes().iter().all(|it| it.is_accepted())
        && after.requests().iter().all(|it| !it.blocked || !it.first_party)
        && (has_closed || filled(after) < filled(page) || turn.notice(Tone::Success).is_some())
}
