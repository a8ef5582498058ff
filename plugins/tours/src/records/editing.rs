//! Edits a record in a few saves, and reads it back after each.

use super::life::Made;
use explore_sdk::{Change, Element, Expectation, Field, Page, Record, ScriptResult, States, View, mark, mark_in};

impl Made<'_, '_> {
    /// Opens its form, and returns what that holds. `steady` are the keys of the fields that have read back before.
    pub fn read_back(&mut self, steady: &[String]) -> ScriptResult<Option<Vec<Field>>> {
        let Some(form) = self.form()? else { return Ok(None) };
        self.script.expect(self.claim("record-kept", "every field reads back").with("steady", steady.join("\t")));
        Ok(Some(self.script.page().fields_of(&form)))
    }

    pub fn form(&mut self) -> ScriptResult<Option<Element>> {
        let Some(mut page) = self.look(View::Form)? else { return Ok(None) };
        if let Some(control) = self.control_of_a_folded_field(&page) {
            let unfolded = self.script.click(&control)?;
            page = if unfolded.view_of(&self.marks, View::Form).is_some() {
                unfolded
            } else {
                self.look(View::Form)?.unwrap_or(unfolded)
            };
        }
        Ok(page.view_of(&self.marks, View::Form))
    }

    /// A form may show a text of its record only after a click just before it, as on "Edit" or "More options".
    fn control_of_a_folded_field(&self, page: &Page) -> Option<Element> {
        let form = page.view_of(&self.marks, View::Form)?;
        let shown: Vec<_> = page.fields_of(&form).iter().filter_map(Field::mark).collect();
        let is_folded = |it: &Element| {
            let is_only_here = |mark: String| self.marks.contains(&mark) && !shown.contains(&mark);
            !it.is(States::VISIBLE) && it.takes_text() && mark_in(it.content()).is_some_and(is_only_here)
        };
        let field = page.select_in(&form, "textarea, input:not([type=hidden])").into_iter().find(is_folded)?;
        let section = page.ancestors(&field).find(|it| it.is(States::VISIBLE)).filter(|it| it.id != form.id)?;
        let unfolds = |it: &Element| {
            let stays = it.href.as_deref().is_none_or(|href| href.contains('#'));
            let submits = it.tag == "button" && it.input_type() != "button";
            it.is_usable() && it.id < field.id && stays && !submits && !it.is(States::FIELD) && !it.is_about("delete")
        };
        let controls = page.controls_in(&section);
        controls
            .iter()
            .rfind(|it| unfolds(it))
            .filter(|_| !controls.iter().any(|it| it.is(States::FIELD) && it.is_usable()))
            .cloned()
    }

    /// Says whether the app took it.
    pub fn save(&mut self, change: Change, keys: &[String]) -> ScriptResult<bool> {
        let Some(form) = self.script.page().view_of(&self.marks, View::Form) else { return Ok(false) };
        let write = self.script.write_record(&form, change, keys)?.done();
        self.claimed = self.script.page().index() - u32::from(write.is_some());
        Ok(write.map(|write| self.write = write).is_some())
    }

    /// Returns what its form holds in the end. Only a field that has read back is edited, since a form may also ask
    /// for a comment, or for what to do on saving.
    pub fn edit_in_every_way(&mut self, fields: Vec<Field>) -> ScriptResult<Option<Vec<Field>>> {
        let has_read_back = |it: &&Field| {
            it.counterpart(&self.write.fields).is_some_and(|written| written.agrees_with(&it.value) == Some(true))
        };
        let steady: Vec<_> = fields.iter().filter(has_read_back).map(|it| it.key.clone()).collect();
        let page = self.script.page();
        let can_be_typed = |it: &&Field| it.element.and_then(|id| page.element(id)).is_some_and(|it| it.is_usable());
        let has_its_mark = |it: &&Field| {
            it.mark().is_some_and(|mark| it.counterpart(&self.write.fields).and_then(Field::mark) == Some(mark))
        };
        let Some(title) = fields.iter().filter(can_be_typed).find(has_its_mark) else {
            // One editor may hold all the fields.
            return match fields
                .iter()
                .filter(can_be_typed)
                .find(|it| it.mark().is_some_and(|it| self.marks.contains(&it)))
            {
                Some(whole) => self.edit(Change::Plain, std::slice::from_ref(&whole.key), &[], View::List),
                None => Ok(Some(fields)),
            };
        };
        let is_filled = |key: &&String| fields.iter().any(|it| it.key == **key && !it.value.is_empty());
        let mut filled: Vec<_> = steady.iter().filter(is_filled).cloned().collect();
        filled.extend(
            fields
                .iter()
                .filter(|it| !steady.contains(&it.key) && (self.is_a_shown_choice(it) || self.is_a_detail(it)))
                .map(|it| it.key.clone()),
        );

        self.cancel_an_edit(title)?;
        self.open_a_blank_form()?;
        let mut now = self.edit(Change::Plain, std::slice::from_ref(&title.key), &steady, View::List)?;
        for change in [Change::Edges, Change::Plain] {
            let before = self.write.sent.index();
            now = if now.is_some() { self.edit(change, &filled, &[], View::List)? } else { None };
            let came_back = |it: &Field| {
                it.counterpart(now.as_deref().unwrap_or_default())
                    .is_some_and(|read| it.agrees_with(&read.value) == Some(true))
            };
            if self.write.sent.index() != before && self.write.changed().any(came_back) {
                break;
            }
        }
        let can_be_emptied = |it: &&Field| {
            let is_needed =
                it.element.and_then(|id| self.script.page().element(id)).is_none_or(|it| it.is(States::REQUIRED));
            let has_something_to_lose = !matches!(it.value.as_str(), "" | "off")
                && !matches!(it.kind.as_str(), "choice" | "choices" | "radio" | "preset");
            it.key != title.key
                && steady.contains(&it.key)
                && has_something_to_lose
                && (!is_needed || it.kind == "number")
        };
        let emptied: Vec<_> = now.iter().flatten().filter(can_be_emptied).map(|it| it.key.clone()).collect();
        if emptied.is_empty() { Ok(now) } else { self.edit(Change::Empty, &emptied, &[], View::Form) }
    }

    /// A status that only the edit form has is the record's own if its row or its page shows it.
    fn is_a_shown_choice(&self, field: &Field) -> bool {
        let pages =
            &self.script.step().pages()[self.write.sent.index() as usize + 1..=self.script.page().index() as usize];
        let shows_it = |page: &Page| {
            let parts = [View::List, View::Page].into_iter().filter_map(|view| page.view_of(&self.marks, view));
            parts.filter_map(|part| page.shown_as(&part, &field.label)).any(|(_, text)| text == field.value)
        };
        field.kind == "choice"
            && !field.value.is_empty()
            && field.counterpart(&self.write.fields).is_none()
            && pages.iter().any(shows_it)
    }

    /// No form asks in passing for a name, an address or a site, so it is the record's own though it was never written.
    fn is_a_detail(&self, field: &Field) -> bool {
        const DETAILS: &[&str] = &["address", "city", "first-name", "last-name", "phone", "website"];
        let element = field.element.and_then(|id| self.script.page().element(id));
        field.value.is_empty()
            && field.kind != "email"
            && field.counterpart(&self.write.fields).is_none()
            && element.is_some_and(|it| it.takes_text() && it.is_about_any(DETAILS))
    }

    /// Saves a change, looks at one view, and opens the form again.
    fn edit(
        &mut self,
        change: Change,
        keys: &[String],
        steady: &[String],
        view: View,
    ) -> ScriptResult<Option<Vec<Field>>> {
        if !self.save(change, keys)? {
            let form = self
                .script
                .open_record_afresh(&self.mark, View::Form)?
                .done()
                .and_then(|page| page.view_of(&self.marks, View::Form));
            self.claimed = self.script.page().index();
            return Ok(form.map(|form| self.script.page().fields_of(&form)));
        }
        if view != View::Form {
            self.look(view)?;
        }
        if change == Change::Edges && Record::named_in(&self.mark).is_some() && self.has_a_page() {
            self.look(View::Page)?;
        }
        self.read_back(steady)
    }

    fn has_a_page(&self) -> bool {
        let pages = &self.script.step().pages()[..=self.write.opened.index() as usize];
        pages
            .iter()
            .rev()
            .take(12)
            .any(|it| it.view_of(&self.marks, View::Page).is_some() && it.view_of(&self.marks, View::Form).is_none())
    }

    /// One dialog often serves for new records and for edits. It ends on the record's form.
    fn open_a_blank_form(&mut self) -> ScriptResult {
        let is_a_dialog = |page: &Page| page.view_of(&self.marks, View::Form).is_some_and(|it| it.region == "dialog");
        if !is_a_dialog(&self.script.page()) || !is_a_dialog(&self.write.sent) {
            return Ok(());
        }
        let mut claim = Expectation::new("record-left-behind", "the form for a new record holds nothing of another");
        // An app may remember a value on purpose, and then still does after a load.
        for (name, afresh) in [("opened", false), ("afresh", true)] {
            let list = match afresh {
                true => self.script.open_record_afresh(&self.mark, View::List)?,
                false => self.script.open_record(&self.mark, View::List)?,
            };
            let Some(list) = list.done() else { break };
            let mut buttons = list.usable_controls();
            buttons.retain(|it| {
                it.href.is_none() && list.item_of(it).is_none() && super::ways::may_open_a_form(&list, it)
            });
            let [button] = &buttons[..] else { break };
            let opened = self.script.click(button)?;
            claim = claim.with(name, opened.index());
            if opened.view_of(&self.marks, View::Form).is_none() || afresh {
                self.script.expect(claim.with_value(&self.marks));
                break;
            }
        }
        self.script.open_record(&self.mark, View::List)?;
        self.script.open_record(&self.mark, View::Form)?;
        self.claimed = self.script.page().index();
        Ok(())
    }

    fn cancel_an_edit(&mut self, title: &Field) -> ScriptResult {
        let opened = self.script.page();
        let (Some(form), Some(field)) =
            (opened.view_of(&self.marks, View::Form), title.element.and_then(|id| opened.element(id)))
        else {
            return Ok(());
        };
        let cancels = |it: &Element| {
            it.is_about("cancel")
                && !it.is_about_any(&["delete", "save", "change-status"])
                && it.name.split(' ').count() == 1
                && it.id > field.id
        };
        let near =
            [form.clone()].into_iter().chain(opened.ancestors(&form).take(1).filter(|_| form.region == "dialog"));
        let Some(button) =
            near.flat_map(|it| opened.controls_in(&it)).filter(|it| it.is_usable() && cancels(it)).last()
        else {
            return Ok(());
        };
        let filled = self
            .script
            .fill(&field, &title.value.replacen(&mark_in(&title.value).unwrap_or_default(), &mark("cancelled"), 1))?;
        let typed = self.script.typed();
        self.script.click(&filled.counterpart(&opened, &button).ok_or("the button that cancels left the page")?)?;
        self.claim_no_change(&opened, &filled, &typed, None)
    }

    /// After a cancel, or after the class of value in `refused`. It ends on the record's form.
    pub fn claim_no_change(
        &mut self,
        opened: &Page,
        filled: &Page,
        typed: &str,
        refused: Option<&str>,
    ) -> ScriptResult {
        let how = if refused.is_some() { "refused" } else { "cancelled" };
        self.script.open_record_afresh(&self.mark, View::Form)?;
        self.claimed = self.script.page().index();
        let claim =
            Expectation::new("record-unchanged", format!("an edit that is {how} changes nothing")).since(filled);
        let typed = mark_in(typed).unwrap_or_default();
        self.script.expect(
            claim
                .with_value(format!("{} {typed}", self.marks))
                .with("opened", opened.index())
                .with("how", how)
                .with("class", refused.unwrap_or_default()),
        );
        Ok(())
    }
}
