//! A page that says something other than what its server answered.

use explore_sdk::{
    Answer, Fact, Judgement, Level, Oracle, OracleInfo, Page, Step, Tone, Turn, Verdict, gist, mentions,
};

pub struct ApiUi;

impl Oracle for ApiUi {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("api-ui", "the page shows another outcome, or other values, than the server answered")
            .level(Level::Fail)
            .category("consistency")
            .keywords(&["#interface & #api", "#interface & #status-code"])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for turn in step.turns().filter(|turn| turn.target.is_some() && turn.after.is_drawn_by_the_app()) {
            let writes = turn.writes();
            if !writes.is_empty() && writes.iter().all(|it| it.request.kind != "document") {
                judgement.checked();
                let verdict = failure_as_success(&turn, &writes).or_else(|| success_as_failure(&turn, &writes));
                judgement.report_on(turn.after, verdict);
            }
        }
        for page in step.results().iter().filter(|page| page.is_drawn_by_the_app()) {
            let is_a_record = |it: &Answer| it.is_ok() && !it.is_write() && !it.is_direct() && it.content().is_object();
            for answer in page.answers().into_iter().filter(is_a_record) {
                judgement.checked();
                judgement.report_on(page, swapped(page, &answer));
            }
        }
    }
}

fn verdict(turn: &Turn, write: &Answer, title: String, expected: &str, actual: String) -> Verdict {
    Verdict::new(title, expected, actual)
        .rule("the page reports what the server did")
        .fingerprint(format!("{} {} {expected}", turn.before.route(), write.name()))
        .evidence(
            write
                .request
                .failure
                .as_ref()
                .map_or_else(|| write.summary(), |failure| format!("{} failed: {failure}", write.name())),
        )
}

fn failure_as_success(turn: &Turn, writes: &[Answer]) -> Option<Verdict> {
    let is_offline = |it: &Answer| it.request.failure.as_ref().is_some_and(|failure| failure.contains("DISCONNECTED"));
    let write = writes.last().filter(|_| writes.iter().all(|it| it.status >= 400 || is_offline(it)))?;
    let changes = turn.after.changes();
    let Some(notice) = turn.notice(Tone::Success) else {
        let is_silent = write.status >= 400
            && changes.iter().all(|it| it == "focus")
            && turn.after.events().iter().all(|it| it.kind != "dialog");
        let title = format!("{} fails with {}, and the page says nothing", write.name(), write.status);
        return is_silent
            .then(|| verdict(turn, write, title, "a message", "the page stayed as it was".into()).strength(0.5));
    };
    // The app may have stored it, to send it later.
    let is_in_doubt = changes.iter().any(|it| it == "storage") || turn.notice(Tone::Error).is_some();
    let title = format!("The page says \"{}\" although {} failed", notice.text, write.name());
    let verdict = verdict(turn, write, title, "an error message", notice.text);
    (!is_in_doubt).then(|| notice.element.iter().fold(verdict, Verdict::at).strength(0.85))
}

fn success_as_failure(turn: &Turn, writes: &[Answer]) -> Option<Verdict> {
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
    let verdict = verdict(turn, write, title, "no error message", notice.text);
    is_clear.then(|| notice.element.iter().fold(verdict, Verdict::at))
}

/// Two labelled values, each of which is what the response gives for the other.
fn swapped(page: &Page, answer: &Answer) -> Option<Verdict> {
    let data = answer.facts();
    let misplaced = |shown: Fact| {
        let named: Vec<_> = data.iter().filter(|it| shown.is_named_like(it)).collect();
        let is_wrong =
            shown.value.len() > 1 && !named.is_empty() && named.iter().all(|it| gist(&it.value) != gist(&shown.value));
        is_wrong.then_some((shown, named))
    };
    let wrong: Vec<_> = page.facts().into_iter().filter_map(misplaced).collect();
    let due_elsewhere = |shown: &Fact, due: &[&Fact]| due.iter().any(|it| it.value == shown.value);
    let (one, other) = wrong.iter().find_map(|(one, its_due)| {
        let is_its_twin = |(other, due): &&(Fact, Vec<&Fact>)| due_elsewhere(one, due) && due_elsewhere(other, its_due);
        Some((one, &wrong.iter().find(is_its_twin)?.0))
    })?;
    let both =
        |first: &Fact, second: &Fact| format!("{}: {}, {}: {}", one.label, first.value, other.label, second.value);
    let verdict = Verdict::new(
        format!("\"{}\" and \"{}\" are swapped on {}", one.label, other.label, page.route()),
        both(other, one),
        both(one, other),
    );
    let verdict = verdict.rule("a value is shown under its own label").evidence(answer.summary()).strength(0.85);
    Some(one.element.iter().fold(verdict, Verdict::at))
}
