//! An ordinary action makes the page say that something went wrong, although no request failed.

use explore_sdk::{Rule, Strength, Tone, Turn, Verdict, mentions};

pub const RULE: Rule = Rule::new("valid-action", "a valid action is not answered with an error");

/// An app may refuse our made-up input, but not by saying that something went wrong. Where it made a request,
/// `api-ui` and `http-error` compare the two.
pub fn check(turn: &Turn) -> Option<Verdict> {
    let target = turn.target.as_ref().filter(|it| !it.is_about("error") && !turn.moves())?;
    let is_explained = turn
        .after
        .requests()
        .iter()
        .any(|it| it.blocked || it.method != "GET" || it.status.is_none_or(|status| status >= 400));
    let notice = turn.notice(Tone::Error).filter(|it| !is_explained && mentions(&it.text, "breakdown"))?;
    let has_worked = turn.after.changes().iter().any(|change| change == "storage");
    let verdict = RULE
        .verdict(format!("\"{}\" answers with \"{}\"", target.label, notice.text), "no error", &notice.text)
        .fingerprint(format!("{} {} {}", turn.before.route(), target.label, notice.text))
        .evidence(format!("no request failed{}", if has_worked { ", and the page stored the result" } else { "" }));
    Some(notice.element.iter().fold(verdict, Verdict::at).strength(if has_worked {
        Strength::STRONG
    } else {
        Strength::MODERATE.raised()
    }))
}
