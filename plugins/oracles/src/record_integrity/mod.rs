//! The laws that hold for the records of any app.
//!
//! A verdict needs a save that the app confirmed, and a record that did come back. The replay that follows makes a
//! second record with other marks, and must go wrong in the same way.

mod ages;
mod api;
mod continued;
mod counted;
mod display;
mod edges;
mod found;
mod gone;
mod kept;
mod made_once;
mod nothing_else_moves;
mod opened;
mod ordered;
mod paged;
mod sensible;
mod switched;
mod unchanged;
mod views_agree;

use explore_sdk::View;
use explore_sdk::{
    Answer, Element, Expectation, Field, Judgement, Level, Oracle, OracleInfo, Page, Rule, Step, Strength, Table, Tone,
    Verdict, Write, path_of, run,
};

const CLAIMS: &[&str] = &[
    "record-kept",
    "record-shown",
    "record-listed",
    "record-unchanged",
    "record-left-behind",
    "record-ticked",
    "record-switched",
    "record-found",
    "record-filtered",
    "record-gone",
    "record-ordered",
    "record-opened",
    "record-stays",
    "record-sensible",
    "record-read",
    "list-ordered",
    "list-paged",
    "list-continued",
    "list-counted",
];
const CHECKED: &str = "checked";
const LOST: &str = "lost at";

pub struct RecordIntegrity;

impl Oracle for RecordIntegrity {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("record-integrity", "a record is not kept, shown, found or deleted as it was meant")
            .level(Level::Fail)
            .category("data")
            .keywords(&["#persistence", "data integrity", "data loss"])
            .judges(CLAIMS)
            .rules(&[
                made_once::RULE,
                kept::RULE,
                edges::RULE,
                views_agree::RULE,
                nothing_else_moves::RULE,
                unchanged::RULE,
                gone::RULE,
                found::RULE,
                ordered::RULE,
                paged::RULE,
                sensible::RULE,
            ])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        let mut cases: Vec<_> =
            step.claims(CLAIMS).into_iter().map(|(claim, earlier, page)| Case { step, claim, earlier, page }).collect();
        // A field that was not kept is one bug, however many views show that.
        cases.sort_by_key(|it| it.claim.kind != "record-kept");
        let lost_here = format!("{LOST} {}", step.before().route());
        let (mut lost, mut lost_earlier) = (Vec::new(), run::notes(&lost_here));
        for case in cases.iter().filter(|it| {
            it.page.is_settled() && !it.page.requests().iter().any(|it| it.blocked && it.kind == "document")
        }) {
            let (law, verdicts) = match case.claim.kind.as_str() {
                "record-kept" => ("kept", case.save().map(|save| kept::check(case, &save, &mut lost))),
                "record-shown" => {
                    lost_earlier.append(&mut lost);
                    ("views agree", case.save().map(|save| views_agree::check(case, &save, &lost_earlier)))
                }
                "record-listed" => {
                    judgement.report_all(paged::check_the_range(case));
                    ("made once", case.save().and_then(|save| made_once::check(case, &save)))
                }
                "record-switched" => ("kept", switched::check(case)),
                "record-left-behind" => ("nothing else moves", opened::check_a_blank_form(case)),
                "record-ticked" => ("kept", kept::check_a_tick(case)),
                "record-unchanged" => {
                    sensible::note_a_refusal(case, judgement);
                    ("refused means unchanged", unchanged::check(case))
                }
                "record-found" => ("found", found::check_a_search(case)),
                "record-filtered" => ("found", found::check_a_filter(case)),
                "record-gone" => {
                    judgement.report_all(counted::check_after_a_delete(case).map(Verdict::despite_the_bounds));
                    ("gone", gone::check(case))
                }
                "record-sensible" => ("sensible", case.save().map(|save| Vec::from_iter(sensible::check(case, &save)))),
                "record-ordered" => ("ordered", ages::check(case)),
                "record-opened" => ("views agree", opened::check(case)),
                "record-stays" => ("made once", made_once::check_a_return(case)),
                "list-ordered" if case.claim.get("option").is_some() => ("ordered", ordered::check_a_choice(case)),
                "list-ordered" => ("ordered", ordered::check(case)),
                "list-continued" => ("paged", continued::check(case)),
                "list-counted" => ("paged", counted::check(case)),
                "list-paged" => ("paged", paged::check(case)),
                _ => (api::law_of(case), api::check(case)),
            };
            let Some(verdicts) = verdicts else { continue };
            judgement.checked();
            for law in [law].into_iter().chain(kept::further_laws(case)) {
                judgement.note(CHECKED, format!("{}\t{law}", case.place()));
            }
            // What can only be an anomaly is not worth a second record.
            let spare = |it: Verdict| {
                if it.strength < f32::from(Strength::STRONG.lowered()) { it.needs_no_actions() } else { it }
            };
            judgement.report_all(verdicts.into_iter().map(spare).map(Verdict::despite_the_bounds));
        }
        for key in lost_earlier.into_iter().chain(lost) {
            judgement.note(&lost_here, key);
        }
    }

    /// What is not in it was not checked: the record had no such view, or no such control was found.
    fn conclude(&self, judgement: &mut Judgement) {
        let mut rows: Vec<Vec<String>> = Vec::new();
        for note in run::notes(CHECKED) {
            let (place, law) = note.split_once('\t').unwrap_or_default();
            match rows.iter_mut().find(|row| row[0] == place) {
                Some(row) => row[1] += &format!(", {law}"),
                None => rows.push(vec![place.into(), law.into()]),
            }
        }
        if !rows.is_empty() {
            judgement.tables.push(Table {
                title: "Laws of records that were checked".into(),
                header: vec!["where".into(), "laws".into()],
                rows,
            });
        }
    }
}

/// One claim of a step, with the page to compare with and the page on which it should hold.
struct Case<'s, 'a> {
    step: &'s Step<'a>,
    claim: Expectation,
    earlier: &'s Page<'a>,
    page: &'s Page<'a>,
}

/// A save that the app took.
struct Save<'a> {
    write: Write<'a>,
    is_a_create: bool,
    /// The writes that it caused.
    answers: Vec<Answer>,
    /// What the page said, if it said that it worked.
    confirmation: Option<String>,
}

impl<'a> Case<'_, 'a> {
    fn marks(&self) -> &str {
        &self.claim.value
    }

    fn page_named(&self, key: &str) -> Option<&Page<'a>> {
        self.step.pages().get(self.claim.get(key)?.parse::<usize>().ok()?)
    }

    /// From one page of the step up to the claim's own.
    fn pages_from(&self, first: &Page) -> &[Page<'a>] {
        self.step.pages().get(first.index() as usize..=self.page.index() as usize).unwrap_or_default()
    }

    /// Stands for the kind of record: where its form or its list is.
    fn place(&self) -> String {
        let start = self.step.before();
        start.operation().map_or_else(|| start.route(), |it| it.name())
    }

    fn save(&self) -> Option<Save<'a>> {
        let write = self.step.write(self.page_named("opened")?.index(), self.earlier.index())?;
        let sending = self.step.turn_to(self.step.pages().get(self.earlier.index() as usize + 1)?)?;
        let has_the_text = |index: usize| {
            sending.after.request_body(index).is_none_or(|body| self.marks().split(' ').any(|mark| body.contains(mark)))
        };
        let was_stopped = sending
            .after
            .requests()
            .iter()
            .enumerate()
            .any(|(index, it)| it.blocked && it.first_party && it.method != "GET" && has_the_text(index));
        let answers = sending.writes();
        let was_taken = self.step.outcome_of(&write) == "accepted"
            && (!was_stopped || answers.iter().any(|it| it.request.kind == "document"))
            && answers.iter().all(|it| !it.reports_an_error());
        let confirmation = sending.notice(Tone::Success).map(|it| it.text);
        was_taken.then(|| Save {
            is_a_create: !self.step.pages()[..=write.opened.index() as usize]
                .iter()
                .any(|it| [View::List, View::Page].into_iter().any(|view| it.view_of(self.marks(), view).is_some()))
                && write.old.iter().all(|it| it.mark().is_none()),
            write,
            answers,
            confirmation,
        })
    }

    fn verdict(&self, rule: Rule, title: String, expected: impl Into<String>, actual: impl Into<String>) -> Verdict {
        let verdict = rule.verdict(format!("{title} ({})", self.place()), expected, actual);
        verdict.on(self.page).compared_with(self.earlier)
    }

    /// A verdict on one field, which is the same bug by whichever rule and view it shows.
    fn verdict_on(&self, rule: Rule, save: &Save, field: &Field, title: String, read: &str) -> Verdict {
        let name =
            save.write.fields.iter().find(|it| it.mark().is_some()).map(|it| quoted(&it.value)).unwrap_or_default();
        let verdict = self
            .verdict(
                rule,
                title,
                format!("\"{}\" is {}", field.label, quoted(&field.value)),
                format!("it is {}", quoted(read)),
            )
            .fingerprint(format!("{} {} {} {}", self.place(), field.label, rule.id, save.is_a_create))
            .evidence(format!(
                "the record {name} was saved at {} with {} in \"{}\"",
                path_of(&save.write.sent.url()),
                quoted(&field.value),
                field.label
            ))
            .evidence(format!("{} came back at {}", quoted(read), path_of(&self.page.url())));
        save.evidence().fold(verdict, Verdict::evidence)
    }
}

impl Save<'_> {
    fn evidence(&self) -> impl Iterator<Item = String> {
        let answers = self
            .answers
            .iter()
            .map(|it| format!("{} {} answered {}", it.request.method, path_of(&it.request.url), it.status));
        answers.chain(self.confirmation.iter().map(|it| format!("the page said \"{it}\"")))
    }
}

/// The siblings of a row, less one that may only be a heading or a hint: it has not the row's controls.
fn other_records(page: &Page, row: &Element) -> Vec<Element> {
    let (siblings, size) = (page.siblings_of(row), page.controls_in(row).len());
    let is_alike = |it: &Element| row.role == "row" || (size > 0 && page.controls_in(it).len() >= size);
    if siblings.len() > 1 || siblings.iter().all(is_alike) { siblings } else { Vec::new() }
}

fn quoted(value: &str) -> String {
    match value.chars().count() {
        0 => "empty".into(),
        1..=90 => format!("\"{}\"", value.replace('\n', ", ")),
        length => format!("\"{value:.70}…\" ({length} characters)"),
    }
}
