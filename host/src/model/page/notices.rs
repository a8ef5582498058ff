//! What a page tells its user after an action: toasts, alerts and messages beside fields.

use super::{NodeId, Observation};

const HOLDERS: &str = "[role=alert], [role=status], [aria-live], output, [class*=alert], [class*=toast], [class*=snack], \
    [class*=flash], [class*=notice], [class*=message], [class*=msg], [class*=error], [class*=success], [class*=invalid], \
    [class*=feedback], [id*=message], [id*=msg], [id*=error], [id*=status]";
const LONGEST: usize = 200;
/// With more new lines than this, one outside a holder is content.
const FEW: usize = 2;

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Tone {
    Error,
    Success,
    Neutral,
}

pub struct Notice {
    pub text: String,
    pub tone: Tone,
    /// None for a native dialog.
    pub node: Option<NodeId>,
}

impl Observation {
    pub fn notices_since(&self, before: &Self) -> Vec<Notice> {
        let (known, mut new) = (before.lines(None), self.lines(None));
        new.retain(|line| line.text.len() < LONGEST && known.iter().all(|it| it.text != line.text));
        let mut holders = if new.is_empty() { Vec::new() } else { self.visible(HOLDERS) };
        holders.retain(|id| self.text(*id, LONGEST).len() < LONGEST && self.node(*id).tag != "body");
        let mut notices = Vec::new();
        for line in &new {
            let around: Vec<_> = holders.iter().copied().filter(|id| self.subtree(*id).contains(&line.node)).collect();
            let is_content = || new.len() > FEW || self.item_of(line.node).is_some();
            if !around.is_empty() || !is_content() {
                notices.push(Notice {
                    tone: self.tone_of(&line.text, &around),
                    text: line.text.clone(),
                    node: Some(line.node),
                });
            }
        }
        let alerts = self.snapshot.events.iter().filter(|event| event.kind == "dialog" && event.source == "alert");
        notices.extend(alerts.map(|it| Notice {
            tone: self.tone_of(&it.text, &[]),
            text: it.text.clone(),
            node: None,
        }));
        notices
    }

    pub fn tone_in(&self, holder: NodeId) -> Tone {
        self.tone_of(&self.text(holder, LONGEST), &[holder])
    }

    fn tone_of(&self, text: &str, holders: &[NodeId]) -> Tone {
        let concepts = self.lexicon.concepts(text);
        let says = |wanted: &[&str]| wanted.iter().any(|it| concepts.contains(*it));
        let classes: String = holders.iter().filter_map(|holder| self.node(*holder).attribute("class")).collect();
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
}
