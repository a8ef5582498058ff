//! A finding's actions as steps that a person can follow, on an app that has none of the run's data.

use super::Repro;
use crate::model::action::{Action, Verb};
use crate::model::call::{CREATED, Call};
use crate::model::locator::{Description, Locator};
use crate::model::role::Role;
use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value;

/// Of a value within a sentence.
const LONGEST_VALUE: usize = 60;

#[derive(Serialize)]
pub struct Instruction {
    /// A role stands in it as its id in backticks.
    pub text: String,
    /// That of a request, whole.
    pub body: Option<String>,
}

#[derive(Serialize)]
pub struct Steps {
    /// Signing in, and making the data that the run had made before.
    pub preparation: Vec<Instruction>,
    /// The bug shows after the last.
    pub actions: Vec<Instruction>,
}

impl Steps {
    pub fn of(repro: &Repro, target: &str) -> Self {
        let (whole, probe) = (repro.with_setup(), &repro.probe);
        let recipes = whole.recipes_needed().into_iter().flat_map(|it| &it.actions);
        let changes_something = |it: &Action| !matches!(it.verb, Verb::Navigate | Verb::Blur);
        let setup = repro.setup.iter().filter(|_| repro.setup.iter().any(changes_something));
        let shown = repro.lead_in().len() + probe.shows_after.unwrap_or(probe.actions);
        let own = Vec::from_iter(repro.repro.iter().take(shown));
        let mut preparation = instructions(&Vec::from_iter(recipes.chain(setup)), repro);
        if probe.identity != Role::Anonymous && probe.operation.is_none() && !own.is_empty() {
            preparation
                .insert(0, Instruction { text: format!("Sign in at {target} as `{}`", probe.identity), body: None });
        }
        Self { preparation, actions: instructions(&own, repro) }
    }
}

/// The accounts that a replay signs in with.
pub fn roles_in(repro: &Repro) -> IndexSet<Role> {
    let whole = repro.with_setup();
    let actions = whole.records.iter().flat_map(|it| &it.actions).chain(&whole.repro);
    let named = actions.filter_map(|it| match &it.request {
        Some(call) => Some(call.sender.account()),
        None => it.value.parse().ok().filter(|_| it.verb == Verb::Become),
    });
    [repro.probe.identity].into_iter().chain(named).filter(|it| *it != Role::Anonymous).collect()
}

pub fn instructions(actions: &[&Action], repro: &Repro) -> Vec<Instruction> {
    let is_needed = |at: &usize| {
        let next = actions.get(at + 1).map(|it| it.verb);
        match actions[*at].verb {
            // Any click does that too.
            Verb::Blur => *at > 0 && actions[at - 1].verb == Verb::Fill && next.is_none_or(Verb::opens_a_url),
            Verb::Navigate => next != Some(Verb::Navigate),
            Verb::PassWrites => false,
            // A long probe reads as every role, and only its last read shows the bug.
            _ if repro.probe.long && actions[*at].is_a_direct_read() => next.is_none(),
            _ => true,
        }
    };
    let instruction = |at: usize| {
        let (action, earlier) = (actions[at], actions[..at].iter().filter_map(|it| it.request.as_ref()));
        let mut instruction = match &action.request {
            Some(call) => request(call, earlier),
            None => Instruction { text: sentence(action), body: None },
        };
        let address = action.request.as_ref().map_or(&action.value, |it| &it.url);
        let mut ids = repro
            .records
            .iter()
            .flat_map(|it| &it.ids)
            .filter(|_| action.verb.opens_a_url() || action.request.is_some());
        if let Some(old) =
            ids.find(|id| id.is_in(address)).map(|it| it.id.as_str()).or(address.contains(CREATED).then_some(CREATED))
        {
            instruction.text += &format!(", with the id of the record that you made in place of {old}");
        }
        instruction
    };
    (0..actions.len()).filter(is_needed).map(instruction).collect()
}

fn sentence(Action { verb, target, value, to, .. }: &Action) -> String {
    let [it, to] = [target, to].map(|it| it.as_ref().map_or("the page".into(), control));
    match verb {
        Verb::Click | Verb::SignOut => format!("Click {it}"),
        Verb::DoubleClick => format!("Double-click {it}"),
        Verb::Hover => format!("Point at {it}"),
        Verb::Fill if value.is_empty() => format!("Clear {it}"),
        Verb::Fill => format!("Enter \"{value}\" in {it}"),
        Verb::Select if value.is_empty() => format!("Choose any option in {it}"),
        Verb::Select => format!("Choose \"{value}\" in {it}"),
        Verb::Check => format!("Tick {it}"),
        Verb::Uncheck => format!("Untick {it}"),
        Verb::Press => format!("Press {value} in {it}"),
        Verb::Scroll => format!("Scroll to {it}"),
        Verb::Focus => format!("Put the cursor in {it}"),
        Verb::Blur => "Click outside the field".into(),
        Verb::Navigate => format!("Open {value}"),
        Verb::Back => "Go back".into(),
        Verb::Forward => "Go forward".into(),
        Verb::Reload => "Reload the page".into(),
        Verb::Upload => format!("Attach a small file named \"{value}\" to {it}"),
        Verb::Drag => format!("Drag {it} onto {to}"),
        Verb::OpenTab => format!("In a second tab, open {}", if value.is_empty() { "the same address" } else { value }),
        Verb::SwitchTab => "Switch to the other tab".into(),
        Verb::CloseTab => "Close this tab".into(),
        Verb::GoOffline => "Go offline, in the browser's developer tools".into(),
        Verb::GoOnline => "Go online again".into(),
        Verb::AgeClock => format!("Leave the page open for {value}"),
        Verb::SetViewport if value == "mobile" => "Make the window as narrow as a phone's".into(),
        Verb::SetViewport => format!("Set the size of the window to {value}"),
        Verb::SetLocale => format!("Set the browser's language to {value}, and reload the page"),
        Verb::Become if value == "anonymous" => "Open the same address in a private window, signed out".into(),
        Verb::Become => format!("Open the same address in a window where you are signed in as `{value}`"),
        Verb::ExpireSession => "Delete the site's cookies and stored tokens, and do not reload the page".into(),
        Verb::HoldWrites => {
            "In the browser's developer tools, go offline, and copy the request that the next save sends".into()
        }
        Verb::PassWrites | Verb::Request => String::new(),
    }
}

fn control(locator: &Locator) -> String {
    let Some(Description { role, name, tag, hint, within, nth, counted }) = locator.description() else {
        return format!("the element that matches {locator}");
    };
    let noun = match (role.as_str(), tag.as_str()) {
        ("textbox" | "spinbutton", _) | ("", "input" | "textarea") => "field",
        ("searchbox", _) => "search field",
        ("combobox" | "listbox", _) => "choice",
        ("menuitem" | "menuitemcheckbox" | "menuitemradio", _) => "menu item",
        ("radio", _) => "radio button",
        ("columnheader", _) => "column heading",
        ("", _) => "element",
        (role, _) => role,
    };
    let is_of_the_count = |c: char| c.is_ascii_digit() || "()+ ".contains(c);
    let mut text = match (if *counted { name.trim_matches(is_of_the_count) } else { name }, hint.as_str()) {
        ("", "") => format!("the {noun} <{tag}>"),
        ("", hint) => format!("the {noun} <{tag} {hint}>"),
        (name, _) => format!("the {noun} \"{name}\""),
    };
    if !within.is_empty() && !name.contains(within) {
        text += &format!(" beside \"{within}\"");
    }
    if *nth > 0 {
        text += &format!(" (no. {} of its kind)", nth + 1);
    }
    text
}

/// It says what differs from the first request of its kind, since several bodies may be alike up to their ends.
fn request<'c>(call: &Call, mut earlier: impl Iterator<Item = &'c Call>) -> Instruction {
    let sender = match call.sender {
        Role::Anonymous => "signed out".into(),
        Role::Spare => "in a second session of `as`".into(),
        role => format!("as `{role}`"),
    };
    let message = call.message(&[]);
    let mut text = match &call.held {
        Some(_) => format!(
            "Send the request that you copied, {} {}, with your own session and CSRF token {sender}",
            message.method, message.url
        ),
        None => format!("Send {} {} {sender}", message.method, message.url),
    };
    for (name, value) in &call.headers {
        text += &if value.is_empty() {
            format!(", with no {name} header")
        } else {
            format!(", with the header {name}: {value}")
        };
    }
    for (name, value) in call.held.iter().flat_map(|it| &it.fields) {
        text += &format!(", with the further field {name}={value}");
    }
    let first = earlier.find(|it| (&it.method, &it.url) == (&call.method, &call.url));
    text.extend(
        first.and_then(|it| difference(it.body.as_ref()?, call.body.as_ref()?)).map(|it| format!(", now {it}")),
    );
    text.extend(call.times.map(|times| format!(", {times} times at once")));
    Instruction { text, body: message.body.as_ref().map(|_| message.text().into()) }
}

fn difference(old: &str, new: &str) -> Option<String> {
    let [Ok(Value::Object(old)), Ok(Value::Object(new))] = [old, new].map(serde_json::from_str) else {
        return (old != new).then(|| format!("with the body {}", shortened(new)));
    };
    let without_marks = |it: &Value| crate::model::mark::without_marks(&it.to_string()).into_owned();
    let changed = new.iter().filter(|(key, value)| old.get(*key).map(without_marks) != Some(without_marks(value)));
    let changed = changed.map(|(key, value)| format!("with \"{key}\": {}", shortened(&value.to_string())));
    let lacking = old.keys().filter(|key| !new.contains_key(*key)).map(|key| format!("without \"{key}\""));
    Some(Vec::from_iter(changed.chain(lacking)).join(" and ")).filter(|it| !it.is_empty())
}

fn shortened(text: &str) -> String {
    match text.chars().count() {
        length if length > LONGEST_VALUE => format!("{text:.LONGEST_VALUE$}… ({length} characters)"),
        _ => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_request_says_how_its_body_differs() {
        let post = |body: &str| {
            Action::request(Call { body: Some(body.into()), ..Call::new("POST", "http://app.test/notes", Role::Main) })
        };
        let actions =
            [r#"{"text":"a zqbbbbbbb","due":1}"#, r#"{"text":"a zqbbbbbbc","due":[]}"#, r#"{"due":1}"#, "{"].map(post);
        let texts = instructions(&Vec::from_iter(&actions), &Repro::default());
        let ends = Vec::from_iter(
            texts.iter().map(|it| it.text.trim_start_matches("Send POST http://app.test/notes as `as`")),
        );
        assert_eq!(ends, ["", r#", now with "due": []"#, r#", now without "text""#, ", now with the body {"]);
    }
}
