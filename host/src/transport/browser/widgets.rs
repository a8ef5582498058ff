//! Operates a widget: the in-page script says which gesture comes next, and the host makes it as real input.

use super::cdp::BrowserGone;
use super::frames;
use super::input::Point;
use super::page::Page;
use crate::config::secrets::Secrets;
use crate::guard::{Guard, Input, Permit};
use crate::model::action::Verb;
use crate::model::page::States;
use crate::transport::driver::{Entered, Miss, Wait};
use anyhow::{Context, Result, bail, ensure};
use chromiumoxide::cdp::browser_protocol::input::DispatchMouseEventType::{MouseMoved, MousePressed, MouseReleased};
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::Duration;
use tokio::time::Instant;

/// The page can tamper with the script, so an operation ends here whatever it asks for.
const OPERATION_LIMIT: Duration = Duration::from_secs(30);
const MOST_KEYS: usize = 200;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Gesture {
    Move {
        at: Point,
    },
    Click {
        at: Point,
    },
    Down {
        at: Point,
    },
    Up {
        at: Point,
    },
    Keys {
        keys: Vec<String>,
    },
    Insert {
        text: String,
    },
    /// Whether the bounds allow this option, which it then picks.
    Ask {
        option: String,
    },
    Rest,
    Fail {
        reason: String,
    },
    Finish {
        #[serde(default)]
        by_widget: bool,
        value: Option<String>,
    },
}

/// Whether an action takes more than one click or one text.
pub fn is_an_operation(input: &Input) -> bool {
    let Some(target) = input.target else { return false };
    match input.action.verb {
        Verb::Fill => target.input_type() != "password",
        Verb::Check | Verb::Uncheck => {
            let is_done = target.is(States::CHECKED) == (input.action.verb == Verb::Check);
            !is_done && target.is(States::FIELD) && target.tag != "input"
        }
        verb => matches!(verb, Verb::Select | Verb::Upload | Verb::Drag),
    }
}

impl Page {
    /// `file` is what to upload in place of a made-up one.
    pub async fn operate(
        &self,
        guard: &Guard,
        secrets: &Secrets,
        input: &Permit<Input<'_>>,
        file: Option<Value>,
    ) -> Result<Entered> {
        let (action, target) = (input.action, input.target.context("the action needs a target")?);
        let (frame, deadline) = (frames::split(target.handle).0, Instant::now() + OPERATION_LIMIT);
        let to = input.destination().map(|node| frames::split(node.handle));
        ensure!(to.is_none_or(|(other, _)| other == frame), "the place to drop it is in another frame");
        if action.verb != Verb::Upload || target.input_type() != "file" {
            self.aim(target).await?;
        }
        let order = json!({
            "verb": action.verb,
            "value": action.value,
            "to": to.map(|(_, local)| local),
            "staysOpen": action.stays_open,
            "file": file,
            "requests": self.traffic.lock().started,
        });
        let mut gesture = self.script_on(target.handle, "operate", order).await?;
        let (mut entered, mut is_held) = (Entered::default(), false);
        // These texts come from the page, and go into the log as a snapshot's do.
        let masked = |mut text: String| {
            secrets.mask_known(&mut text);
            text
        };
        while Instant::now() < deadline {
            let mut refusal = None;
            match gesture {
                Gesture::Move { at } if is_held => self.drag_to(self.in_page(frame, at).await?).await?,
                Gesture::Move { at } => self.mouse(MouseMoved, self.in_page(frame, at).await?, 0).await?,
                Gesture::Click { at } => self.click_at(self.in_page(frame, at).await?, 1).await?,
                Gesture::Down { at } | Gesture::Up { at } => {
                    is_held = matches!(gesture, Gesture::Down { .. });
                    let kind = if is_held { MousePressed } else { MouseReleased };
                    self.mouse(kind, self.in_page(frame, at).await?, 1).await?;
                }
                Gesture::Keys { keys } => {
                    for key in keys.iter().take(MOST_KEYS) {
                        self.press(key).await?;
                    }
                }
                Gesture::Insert { text } => self.type_text(&text).await?,
                Gesture::Ask { option } => {
                    let option = masked(option);
                    refusal = guard.permit_option(input, &option).err().map(|it| format!("\"{option}\": {it}"));
                    entered.option = refusal.is_none().then_some(option);
                }
                Gesture::Rest => drop(self.settle(Wait::Usual).await?),
                Gesture::Fail { reason } => bail!(Miss::NotTaken(masked(reason))),
                Gesture::Finish { by_widget, value } => {
                    let value = value.map(|value| if value == action.value { value } else { masked(value) });
                    return Ok(Entered { by_widget, value, ..entered });
                }
            }
            let answer = json!([{ "refusal": refusal, "requests": self.traffic.lock().started }]);
            gesture = match self.script(frame, "proceed", answer).await {
                Ok(next) => next,
                Err(error) if error.is::<BrowserGone>() => return Err(error),
                // The gesture led to another document.
                Err(_) => return Ok(entered),
            };
        }
        bail!(Miss::NotTaken(format!("it had not taken the value after {} s", OPERATION_LIMIT.as_secs())))
    }
}
