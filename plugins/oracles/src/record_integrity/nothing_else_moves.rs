//! An edit of one field changes another, or another record.

use super::{Case, Save, edges, kept};
use explore_sdk::{Element, Field, Page, Rule, Strength, Verdict, View};

pub const RULE: Rule =
    Rule::new("nothing-else-moves", "an edit leaves the other fields and the other records as they were");

/// Only the fields that have read back before count. One choice may rightly reset another, so the lens changes a text.
pub fn check_the_fields(case: &Case, save: &Save, now: &[Field]) -> Vec<Verdict> {
    let steady = case.claim.get("steady").unwrap_or_default();
    let Some(edited) = save.write.changed().next() else { return Vec::new() };
    let is_left_alone = |field: &&Field| {
        steady.split('\t').any(|it| it == field.key) && save.write.changed().all(|it| it.key != field.key)
    };
    let moved = |field: &Field| {
        let read = field.counterpart(now)?;
        let follows_the_name = field.key.contains("slug") && read.mark() == edited.mark();
        let has_moved =
            !kept::agrees(field, &save.write.sent, read, case.page)? && !follows_the_name && !field.value.is_empty();
        let title = format!("An edit of \"{}\" also changes \"{}\"", edited.label, field.label);
        // A field that every save rounds is one bug, whether or not it was edited.
        let rounded = edges::check(case, save, field, &read.value, false).filter(|_| field.kind == "number");
        let verdict = rounded.unwrap_or_else(|| case.verdict_on(RULE, save, field, title, &read.value));
        has_moved
            .then(|| case.page.element(read.element?).map(|it| verdict.at(&it).strength(Strength::STRONG.raised())))?
    };
    save.write.fields.iter().filter(is_left_alone).filter_map(moved).collect()
}

/// An edit has given its new name to more rows than its record had.
pub fn check_the_rows(case: &Case, save: &Save) -> Option<Verdict> {
    let mark = save.write.changed().find_map(Field::mark).filter(|_| !save.is_a_create)?;
    let earlier = case.step.pages()[..=case.earlier.index() as usize].iter().rfind(|it| {
        it.url() == case.page.url()
            && it.view_of(case.marks(), View::List).is_some()
            && it.view_of(case.marks(), View::Form).is_none()
    })?;
    let (had, rows) = (earlier.views_of(case.marks(), View::List), case.page.views_of(case.marks(), View::List));
    let gained = rows
        .len()
        .checked_sub(had.len())
        .filter(|it| *it > 0 && case.page.text_of(&rows[0]).to_lowercase().contains(&mark))?;
    let size = |page: &Page, row: &Element| page.siblings_of(row).len();
    let has_grown = size(case.page, &rows[0]) > size(earlier, &had[0]);
    // A log of changes rightly gains a row.
    let is_a_log = has_grown
        && rows.iter().any(|it| {
            it.role != "row" && case.page.controls_in(it).iter().all(|it| !it.is_about_any(&["edit", "delete"]))
        });
    let title = if has_grown { "An edit adds a second record" } else { "An edit also changes another record" };
    let verdict =
        case.verdict(RULE, title.into(), format!("{} row(s) with its name", had.len()), format!("{gained} more"));
    (!is_a_log).then(|| save.evidence().fold(verdict, Verdict::evidence).at(&rows[rows.len() - 1]))
}
