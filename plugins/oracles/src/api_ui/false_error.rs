//! Every request of an action succeeded, and the page says that something went wrong.

use super::verdict;
use explore_sdk::{Answer, Rule, Tone, Turn, Verdict, gist, mentions};

pub const RULE: Rule = Rule::new("false-error", "the page reports no error for a write that succeeded");

pub fn check(turn: &Turn, writes: &[Answer]) -> Option<Verdict> {
    // The second click may rightly be refused, by a form that the first has emptied.
    if turn.action.kind == "double-click" {
        return None;
    }
    let all_went_well = turn
        .after
        .requests()
        .iter()
        .all(|it| it.kind != "document" && !it.blocked && it.status.is_some_and(|status| status < 400));
    let write = writes
        .last()
        .filter(|it| all_went_well && !turn.moves() && !it.json.is_null() && writes.iter().all(Answer::is_accepted))?;
    // A refusal that the server sent with a 200 is passed on rightly.
    let notice = turn
        .notice(Tone::Error)
        .filter(|it| !gist(&write.text).contains(&gist(&it.text)) && turn.notice(Tone::Success).is_none())?;
    // Any other error may be about something else than this request.
    let is_clear = mentions(&notice.text, "breakdown") || (write.status == 201 && mentions(&notice.text, "failure"));
    let title = format!("The page says \"{}\" although {} succeeded", notice.text, write.name());
    let verdict = verdict(RULE, turn, write, title, "no error message", notice.text);
    is_clear.then(|| notice.element.iter().fold(verdict, Verdict::at))
}
