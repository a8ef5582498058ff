use explore_sdk::{Judgement, Oracle, OracleInfo, Rule, Step, Strength, setting};

// Findings and policies name this rule `my-plugin/placeholder`.
const RULE: Rule = Rule::new("placeholder", "a page has no placeholder text");

struct Placeholder;

impl Oracle for Placeholder {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("my-plugin", "placeholder text was left in a page")
            .keywords(&["placeholder text"])
            .rules(&[RULE])
            .settings(&["phrase"])
    }

    // Called after every step. The host rechecks a verdict before it becomes a finding.
    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        // A policy sets this with `oracles: {my-plugin: {phrase: TEXT}}`.
        let phrase = setting("phrase").unwrap_or_else(|| "lorem ipsum".into()).to_lowercase();
        let page = step.after();
        judgement.applied(RULE);
        if let Some(line) = page.lines().into_iter().find(|line| line.text.to_lowercase().contains(&phrase)) {
            let title = format!("Placeholder text on {}", page.route());
            let verdict = RULE.verdict(title, "real content", &line.text).strength(Strength::STRONG);
            judgement.report(verdict.evidence(line.text));
        }
    }
}

explore_sdk::plugin!(oracles: [Placeholder]);
