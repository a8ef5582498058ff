//! The rules of an oracle.

use crate::Verdict;

/// One thing that an oracle checks. List it in [`OracleInfo::rules`](crate::OracleInfo::rules).
///
/// Findings and policies name it by its full id, `ORACLE/RULE`, so the id should never change.
#[derive(Clone, Copy, PartialEq)]
pub struct Rule {
    /// Short and in kebab-case, such as `order`.
    pub id: &'static str,
    /// What must hold, in one line.
    pub description: &'static str,
}

impl Rule {
    pub const fn new(id: &'static str, description: &'static str) -> Self {
        Self { id, description }
    }

    /// A verdict that this rule was broken. The defaults are those of [`Verdict::new`].
    pub fn verdict(self, title: impl Into<String>, expected: impl Into<String>, actual: impl Into<String>) -> Verdict {
        let mut verdict = Verdict::new(title, expected, actual).rule(self.description);
        verdict.extra.push(("rule".into(), self.id.into()));
        verdict
    }
}
