//! Oracles.

use crate::bindings::explore::plugin::types::Note;
use crate::{Element, Judgement, OracleInfo, Page, Rule, Step, Strength, Verdict, strings};

/// The host takes no more for one step.
const MOST_VERDICTS: usize = 200;

/// Says what is wrong in a recorded step. The host rechecks every verdict before it becomes a finding.
pub trait Oracle {
    fn describe(&self) -> OracleInfo;

    fn judge(&self, step: &Step, judgement: &mut Judgement);

    /// Checks over the whole run, from what [`Judgement::note`] kept.
    fn conclude(&self, _judgement: &mut Judgement) {}

    /// Refuses the policy's settings before the run starts. The error should say how to fix them.
    fn check_settings(&self) -> Result<(), String> {
        Ok(())
    }
}

/// What a hit counts as when neither the policy nor the charter speaks.
#[derive(Clone, Copy)]
pub enum Level {
    Fail,
    Anomaly,
    Off,
}

impl OracleInfo {
    /// An oracle whose hits are anomalies by default.
    pub fn new(id: &str, description: &str) -> Self {
        Self {
            id: id.into(),
            version: String::new(),
            description: description.into(),
            default_level: "anomaly".into(),
            category: "functional".into(),
            keywords: Vec::new(),
            judges: Vec::new(),
            extra: Vec::new(),
        }
    }

    pub fn level(self, level: Level) -> Self {
        let name = match level {
            Level::Fail => "fail",
            Level::Anomaly => "anomaly",
            Level::Off => "off",
        };
        Self { default_level: name.into(), ..self }
    }

    pub fn category(self, category: &str) -> Self {
        Self { category: category.into(), ..self }
    }

    /// Phrases that select it from a charter's prose. `a & !b` needs a and no b; `#name` is a lexicon concept.
    pub fn keywords(self, keywords: &[&str]) -> Self {
        Self { keywords: strings(keywords), ..self }
    }

    /// The keys that a policy may give it. Once they are declared, a policy with any other is refused.
    pub fn settings(mut self, keys: &[&str]) -> Self {
        self.extra.push(("settings".into(), keys.join(",")));
        self
    }

    /// The kinds of expectation that it judges.
    pub fn judges(self, kinds: &[&str]) -> Self {
        Self { judges: strings(kinds), ..self }
    }

    /// The rules that it checks. A verdict by a rule that is not listed here is a fault.
    pub fn rules(mut self, rules: &[Rule]) -> Self {
        self.extra.extend(rules.iter().map(|rule| (format!("rule:{}", rule.id), rule.description.into())));
        self
    }
}

impl Judgement {
    pub(crate) fn empty() -> Self {
        Self { checked: false, verdicts: Vec::new(), notes: Vec::new(), tables: Vec::new() }
    }

    /// Records that there was something to check, so that the coverage check counts the oracle as exercised.
    pub fn checked(&mut self) {
        self.checked = true;
    }

    /// The same for one rule, so that the summary lists a rule that never applied.
    pub fn applied(&mut self, rule: Rule) {
        self.checked();
        self.note("rule-applied", rule.id);
    }

    pub fn report(&mut self, verdict: Verdict) {
        self.checked = true;
        if self.verdicts.len() < MOST_VERDICTS {
            self.verdicts.push(verdict);
        }
    }

    /// Reports each of a check's verdicts, which may be none.
    pub fn report_all(&mut self, verdicts: impl IntoIterator<Item = Verdict>) {
        verdicts.into_iter().for_each(|verdict| self.report(verdict));
    }

    /// Reports each of a check's verdicts as shown on a page.
    pub fn report_on(&mut self, page: &Page, verdicts: impl IntoIterator<Item = Verdict>) {
        verdicts.into_iter().for_each(|verdict| self.report(verdict.on(page)));
    }

    /// Keeps a fact for later steps. Read it back with `run::notes`.
    pub fn note(&mut self, key: impl Into<String>, value: impl Into<String>) {
        self.notes.push(Note { key: key.into(), value: value.into() });
    }
}

impl Verdict {
    /// A verdict of the oracle as a whole; [`Rule::verdict`] makes one for a single rule. Until they are set, its
    /// strength is a step above [`Strength::STRONG`], and its title is also its fingerprint.
    pub fn new(title: impl Into<String>, expected: impl Into<String>, actual: impl Into<String>) -> Self {
        let title = title.into();
        Self {
            rule: title.clone(),
            fingerprint: title.clone(),
            title,
            expected: expected.into(),
            actual: actual.into(),
            evidence: Vec::new(),
            strength: Strength::STRONG.raised().into(),
            page: None,
            element: None,
            extra: Vec::new(),
        }
    }

    /// What should have held, in words. The default is the description of its [`Rule`], or else its title.
    pub fn rule(self, rule: impl Into<String>) -> Self {
        Self { rule: rule.into(), ..self }
    }

    /// Equal for every sighting of one bug: no ids, amounts or times.
    pub fn fingerprint(self, fingerprint: impl Into<String>) -> Self {
        Self { fingerprint: fingerprint.into(), ..self }
    }

    pub fn evidence(mut self, fact: impl Into<String>) -> Self {
        self.evidence.push(fact.into());
        self
    }

    /// A level of [`Strength`], or a number from 0 to 1.
    pub fn strength(self, strength: impl Into<Strength>) -> Self {
        Self { strength: strength.into().into(), ..self }
    }

    /// The page that shows it, if not the step's last.
    pub fn on(self, page: &Page) -> Self {
        Self { page: Some(page.index()), ..self }
    }

    /// The page that it is compared with, which is the first of its two pictures in a long probe.
    pub fn compared_with(mut self, page: &Page) -> Self {
        self.extra.push(("earlier-page".into(), page.index().to_string()));
        self
    }

    /// Says that it rests on no request that the bounds stopped, so that one elsewhere in the step does not excuse it.
    pub fn despite_the_bounds(mut self) -> Self {
        self.extra.push(("despite-the-bounds".into(), String::new()));
        self
    }

    /// Blames the app's surroundings. The step's other verdicts then count as part of this event.
    pub fn of_the_environment(mut self) -> Self {
        self.extra.push(("cause".into(), "environment".into()));
        self
    }

    /// Blames the app's data, and not its code.
    pub fn of_the_data(mut self) -> Self {
        self.extra.push(("cause".into(), "test-data".into()));
        self
    }

    /// It is believed only once it has lasted this long, such as `8s`.
    pub fn if_it_lasts(mut self, duration: &str) -> Self {
        self.extra.push(("patience".into(), duration.into()));
        self
    }

    /// The page alone shows it, whatever led there. The host then skips the replay, unless the verdict could convict.
    pub fn needs_no_actions(mut self) -> Self {
        self.extra.push(("plain-sight".into(), String::new()));
        self
    }

    /// What an exported test can look for, and is gone once the bug is fixed: `text` on the page, a `console` message,
    /// a `request` as `METHOD PATH STATUS`, or `no-effect` of a click on the verdict's element.
    pub fn symptom(mut self, kind: &str, value: &str) -> Self {
        self.extra.push(("symptom".into(), format!("{kind} {value}")));
        self
    }

    /// The element to outline in the screenshot.
    pub fn at(self, element: &Element) -> Self {
        Self { element: Some(element.id), ..self }
    }
}
