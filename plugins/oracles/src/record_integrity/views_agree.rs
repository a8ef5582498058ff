//! A row, a page or a dialog shows another value than was saved: under the field's column, beside its label, or the
//! text from before an edit.

use super::{Case, Save, display, edges, nothing_else_moves};
use explore_sdk::{Element, Field, Rule, Strength, Verdict, View, mentions};
use explore_sdk::{Page, gist};

pub const RULE: Rule = Rule::new("views-agree", "the list, the page and the form of a record show the same values");

/// The fields with the keys in `lost` have been reported as not kept.
pub fn check(case: &Case, save: &Save, lost: &[String]) -> Vec<Verdict> {
    let mut verdicts = Vec::from_iter(nothing_else_moves::check_the_rows(case, save));
    let button = case.step.target_at(save.write.sent.index());
    for (view, name) in [(View::List, "list"), (View::Page, "page")] {
        let Some(part) = case.page.view_of(case.marks(), view) else { continue };
        let text = case.page.text_of(&part).to_lowercase();
        // What is published may rightly lag behind a draft.
        let is_a_draft = !save.is_a_create
            && (button.iter().any(|it| it.is_about("draft")) || (view == View::List && mentions(&text, "draft")));
        for field in save.write.changed().filter(|it| !lost.contains(&it.key) && !is_a_draft) {
            verdicts.extend(
                garbled(case, save, field, &part, name)
                    .or_else(|| cut_off(case, save, field, &part).filter(|_| view == View::Page))
                    .or_else(|| {
                        let (element, shown) = other_value(case, save, field, &part, &text, view)?;
                        let has_come_back = save
                            .write
                            .old_value(field)
                            .is_some_and(|old| !save.is_a_create && old.agrees_with(&shown) == Some(true));
                        let is_stale = has_come_back && case.page.index() == save.write.sent.index() + 1;
                        let title = match () {
                            () if is_stale => {
                                format!("The {name} still shows the old \"{}\" after an edit", field.label)
                            }
                            () => format!("The {name} shows another \"{}\" than was saved", field.label),
                        };
                        let verdict =
                            case.verdict_on(RULE, save, field, title, &shown).at(&element).strength(Strength::STRONG);
                        // A view that is not drawn again lags in all its fields.
                        Some(verdict.fingerprint(format!(
                            "{} {name} {}",
                            case.place(),
                            if has_come_back { "" } else { &field.label }
                        )))
                    }),
            );
        }
    }
    verdicts
}

fn garbled(case: &Case, save: &Save, field: &Field, part: &Element, view: &str) -> Option<Verdict> {
    let mark = field.mark().filter(|_| field.has_odd_characters())?;
    let line = case
        .page
        .lines_in(part)
        .into_iter()
        .find(|it| it.text.to_lowercase().contains(&mark) && edges::is_escaped(&it.text))?;
    let verdict = case.verdict_on(
        edges::RULE,
        save,
        field,
        format!("The {view} shows \"{}\" with escapes such as &amp;", field.label),
        &line.text,
    );
    let is_code = case.page.element(line.element).is_some_and(|it| matches!(it.tag.as_str(), "pre" | "code"));
    (!is_code)
        .then(|| verdict.fingerprint(format!("{} {} escapes", case.place(), field.label)).strength(Strength::STRONG))
}

/// A long text that no form shows again ends early on the record's own page, with no sign that there is more.
fn cut_off(case: &Case, save: &Save, field: &Field, part: &Element) -> Option<Verdict> {
    const LEAST_LOSS: usize = 20;
    let (mark, written) =
        (field.mark().filter(|_| field.kind == "long-text" && !field.value.contains('\n'))?, gist(&field.value));
    let is_read_back = |page: &Page| {
        page.view_of(case.marks(), View::Form).is_some_and(|form| field.counterpart(&page.fields_of(&form)).is_some())
    };
    let lines = case.page.lines_in(part).into_iter().filter(|it| it.text.to_lowercase().contains(&mark));
    let line = lines.max_by_key(|it| it.text.len())?;
    let (shown, element) = (gist(&line.text), case.page.element(line.element)?);
    let offers_more = case
        .page
        .ancestors(&element)
        .take(2)
        .any(|it| case.page.controls_in(&it).iter().any(|it| it.is_about_any(&["more", "view"])));
    let is_cut = written.starts_with(&shown)
        && shown.len() + LEAST_LOSS < written.len()
        && !gist(&case.page.text_of(part)).contains(&written);
    let says_so = offers_more || line.text.ends_with(['…', '.']);
    let title = format!("\"{}\" is cut off with no warning", field.label);
    (is_cut && !says_so && !case.step.pages()[case.earlier.index() as usize + 1..].iter().any(is_read_back))
        .then(|| case.verdict_on(edges::RULE, save, field, title, &line.text).at(&element).strength(Strength::STRONG))
}

/// What a view shows in place of a field's value, with its element.
fn other_value(
    case: &Case,
    save: &Save,
    field: &Field,
    part: &Element,
    text: &str,
    view: View,
) -> Option<(Element, String)> {
    let (page, old) = (case.page, save.write.old_value(field).filter(|_| !save.is_a_create));
    if field.mark().is_some_and(|mark| text.contains(&mark)) {
        return None;
    }
    let slot = page.shown_as(part, &field.label);
    if let Some(mark) = old.and_then(Field::mark).filter(|mark| text.contains(mark)) {
        // A history of changes rightly has the text that was cleared.
        let is_in_its_place = !field.value.is_empty()
            || view == View::List
            || slot.as_ref().is_some_and(|it| it.1.to_lowercase().contains(&mark));
        let line = page.lines_in(part).into_iter().find(|it| it.text.to_lowercase().contains(&mark))?;
        return is_in_its_place.then(|| Some((page.element(line.element)?, old?.value.clone())))?;
    }
    let select = field.element.and_then(|id| save.write.sent.element(id));
    let options = select
        .iter()
        .flat_map(|it| save.write.sent.select_in(it, "option"))
        // "Me" and one's name are one option.
        .filter(|it| !it.content().is_empty() && select.as_ref().is_none_or(|select| select.value != it.value))
        .map(|it| it.name);
    let options: Vec<_> = options
        .chain(save.write.old_value(field).map(|it| it.value.clone()))
        .filter(|it| !it.is_empty() && *it != field.value)
        .collect();
    match slot {
        Some((slot, shown)) => (!display::shows(field, page, &slot, &shown, &options)?).then_some((slot, shown)),
        None => {
            let has = |it: &Field| display::has_value(it, page, part);
            let is_anothers =
                |old: &Field| save.write.fields.iter().any(|it| it.key != field.key && it.value == old.value);
            old.filter(|old| {
                view == View::List
                    && has(old)
                    && !has(field)
                    && !is_anothers(old)
                    && field.value != "0"
                    && !field.value.is_empty()
            })
            .map(|old| (part.clone(), old.value.clone()))
        }
    }
}
