//! What a page tells its user after an action: toasts, alerts and messages beside fields.

use crate::{Action, Element, Script, ScriptResult, Turn, topics};

const HOLDERS: &str = "[role=alert], [role=status], [aria-live], output, [class*=alert], [class*=toast], [class*=snack], \
    [class*=flash], [class*=notice], [class*=message], [class*=msg], [class*=error], [class*=success], [class*=invalid], \
    [class*=feedback], [id*=message], [id*=msg], [id*=error], [id*=status]";
const LONGEST: usize = 200;
/// With more new lines than this, one outside a holder is content.
const FEW: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Error,
    Success,
    Neutral,
}

pub struct Notice {
    pub text: String,
    pub tone: Tone,
    /// None for a native dialog.
    pub element: Option<Element>,
}

impl Turn<'_, '_> {
    /// The messages that the action brought up.
    pub fn notices(&self) -> Vec<Notice> {
        let known = self.before.lines();
        let mut new = self.after.lines();
        new.retain(|line| line.text.len() < LONGEST && known.iter().all(|it| it.text != line.text));
        let mut holders = if new.is_empty() { Vec::new() } else { self.after.visible(HOLDERS) };
        holders.retain(|holder| holder.text.len() < LONGEST && holder.tag != "body");
        let mut notices = Vec::new();
        for line in &new {
            let around: Vec<_> = holders.iter().filter(|holder| holder.contains(line.element)).collect();
            let element = self.after.element(line.element);
            let is_content = || new.len() > FEW || element.as_ref().is_some_and(|it| self.after.item_of(it).is_some());
            if !around.is_empty() || !is_content() {
                notices.push(Notice { tone: tone_of(&line.text, &around), text: line.text.clone(), element });
            }
        }
        let alerts = self.after.events().into_iter().filter(|event| event.kind == "dialog" && event.source == "alert");
        notices.extend(alerts.map(|event| Notice { tone: tone_of(&event.text, &[]), text: event.text, element: None }));
        notices
    }

    pub fn notice(&self, tone: Tone) -> Option<Notice> {
        self.notices().into_iter().find(|notice| notice.tone == tone)
    }
}

impl Script<'_> {
    /// Reloads a page that still shows the success of an earlier action, which would hide the same words for the next.
    pub fn clear_success_notice(&mut self) -> ScriptResult {
        let holders = self.page().visible("[role=status], [role=alert], [aria-live]");
        if holders.iter().any(|it| tone_of(&it.text, &[it]) == Tone::Success) {
            self.act(Action::reload())?;
        }
        Ok(())
    }
}

fn tone_of(text: &str, holders: &[&Element]) -> Tone {
    let concepts = topics(text);
    let says = |wanted: &[&str]| concepts.iter().any(|concept| wanted.contains(&concept.as_str()));
    let classes: String = holders.iter().filter_map(|holder| holder.attribute("class")).collect();
    let looks = |words: &[&str]| words.iter().any(|word| classes.contains(word));
    let is_under_way = text.ends_with(['…']) || text.ends_with("...");
    if says(&["failure", "error", "missing"]) || looks(&["error", "danger", "invalid", "negative"]) {
        Tone::Error
    } else if says(&["negation", "already"]) || looks(&["warn"]) || is_under_way {
        Tone::Neutral
    } else if says(&["success"])
        || looks(&["success", "positive"])
        || (!holders.is_empty() && says(&["save", "stored"]))
    {
        Tone::Success
    } else {
        Tone::Neutral
    }
}
