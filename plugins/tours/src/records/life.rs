//! One record from its making to its deletion. Each save changes many fields, so that few steps test them all.

use super::narrowing;
use explore_sdk::{
    Action, Call, Change, Element, Expectation, Field, Page, Record, Script, ScriptResult, States, View, Write, mark,
    mark_in,
};

/// The record that a script has made.
pub struct Made<'s, 'a> {
    pub script: &'s mut Script<'a>,
    /// Its first mark, and all that it gets in the probe.
    pub mark: String,
    pub marks: String,
    /// The latest save.
    pub write: Write<'a>,
    /// The last page that has been claimed to show it.
    claimed: u32,
    /// Whether a load keeps it.
    pub is_stored: bool,
}

pub fn run(script: &mut Script) -> ScriptResult {
    let write = script.write_record(&script.target()?, Change::Distinct, &[])?.or_give_up()?;
    let Some(mut made) = Made::by(script, write) else { return Ok(()) };
    let first_write = made.write.clone();
    let is_listed = made.look_at_its_list()?;
    made.look(View::Page)?;
    let mut values = first_write.fields.clone();
    if let Some(fields) = made.read_back(&[])? {
        values = made.edit_in_every_way(fields)?.unwrap_or_default();
    }
    if is_listed {
        made.tick()?;
        narrowing::search(&mut made)?;
        narrowing::filter(&mut made, &first_write, &values)?;
    }
    made.delete()
}

impl<'s, 'a> Made<'s, 'a> {
    /// `None` if the form took no text that could be followed.
    pub fn by(script: &'s mut Script<'a>, write: Write<'a>) -> Option<Self> {
        let mark = write.changed().find_map(Field::mark)?;
        let marks = Record::named_in(&mark)?.marks.join(" ");
        let after = script.page();
        let is_stored =
            after.answers().iter().any(|it| it.is_write()) || after.changes().iter().any(|it| it == "storage");
        Some(Self { claimed: write.sent.index(), script, mark, marks, write, is_stored })
    }

    pub fn claim(&self, kind: &str, description: &str) -> Expectation {
        Expectation::new(kind, description)
            .since(&self.write.sent)
            .with_value(&self.marks)
            .with("opened", self.write.opened.index())
    }

    /// Each page since the latest save should show what was saved.
    fn claim_its_views(&mut self) {
        let pages =
            self.script.step().pages()[self.claimed as usize + 1..=self.script.page().index() as usize].to_vec();
        self.claimed = self.script.page().index();
        for (at, page) in pages.iter().enumerate() {
            let is_left = pages
                .get(at + 1)
                .is_none_or(|next| next.changes().iter().any(|it| it == "document" || it == "url") || at == 0);
            if is_left
                && (page.view_of(&self.marks, View::List).is_some() || page.view_of(&self.marks, View::Page).is_some())
            {
                self.script.expect(self.claim("record-shown", "a record shows what was saved").at(page));
            }
        }
    }

    /// The first look after a save loads the page again.
    pub fn look(&mut self, view: View) -> ScriptResult<Option<Page<'a>>> {
        let follows_the_save = self.script.page().index() == self.write.sent.index() + 1;
        let attempt = match follows_the_save {
            true => self.script.open_record_afresh(&self.mark, view)?,
            false => self.script.open_record(&self.mark, view)?,
        };
        self.claim_its_views();
        Ok(attempt.done())
    }

    fn look_at_its_list(&mut self) -> ScriptResult<bool> {
        let is_listed = self.look(View::List)?.is_some();
        self.script.expect(self.claim("record-listed", "one save makes one record, which is listed"));
        Ok(is_listed)
    }

    /// Opens its form, and returns what that holds. `steady` are the keys of the fields that have read back before.
    fn read_back(&mut self, steady: &[String]) -> ScriptResult<Option<Vec<Field>>> {
        let Some(form) = self.form()? else { return Ok(None) };
        self.script.expect(self.claim("record-kept", "every field reads back").with("steady", steady.join("\t")));
        Ok(Some(self.script.page().fields_of(&form)))
    }

    pub fn form(&mut self) -> ScriptResult<Option<Element>> {
        Ok(self.look(View::Form)?.and_then(|page| page.view_of(&self.marks, View::Form)))
    }

    /// Says whether the app took it.
    fn save(&mut self, change: Change, keys: &[String]) -> ScriptResult<bool> {
        let Some(form) = self.script.page().view_of(&self.marks, View::Form) else { return Ok(false) };
        let write = self.script.write_record(&form, change, keys)?.done();
        self.claimed = self.script.page().index() - u32::from(write.is_some());
        Ok(write.map(|write| self.write = write).is_some())
    }

    /// Returns what its form holds in the end. Only a field that has read back is edited, since a form may also ask
    /// for a comment, or for what to do on saving.
    fn edit_in_every_way(&mut self, fields: Vec<Field>) -> ScriptResult<Option<Vec<Field>>> {
        let has_read_back = |it: &&Field| {
            it.counterpart(&self.write.fields).is_some_and(|written| written.agrees_with(&it.value) == Some(true))
        };
        let steady: Vec<_> = fields.iter().filter(has_read_back).map(|it| it.key.clone()).collect();
        let page = self.script.page();
        let can_be_typed = |it: &&Field| it.element.and_then(|id| page.element(id)).is_some_and(|it| it.is_usable());
        let Some(title) = fields.iter().filter(has_read_back).filter(can_be_typed).find(|it| it.mark().is_some())
        else {
            return Ok(Some(fields));
        };
        let is_filled = |key: &&String| fields.iter().any(|it| it.key == **key && !it.value.is_empty());
        let mut filled: Vec<_> = steady.iter().filter(is_filled).cloned().collect();
        filled.extend(
            fields.iter().filter(|it| !steady.contains(&it.key) && self.is_a_shown_choice(it)).map(|it| it.key.clone()),
        );

        self.cancel_an_edit(title)?;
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
        let Some(button) = near.flat_map(|it| opened.controls_in(&it)).rfind(|it| it.is_usable() && cancels(it)) else {
            return Ok(());
        };
        let filled = self
            .script
            .fill(&field, &title.value.replacen(&mark_in(&title.value).unwrap_or_default(), &mark("cancelled"), 1))?;
        let typed = self.script.typed();
        self.script.click(&filled.counterpart(&opened, &button).ok_or("the button that cancels left the page")?)?;
        self.claim_no_change(&opened, &filled, &typed, "cancelled")
    }

    /// After a cancel or a refusal. It ends on the record's form.
    pub fn claim_no_change(&mut self, opened: &Page, filled: &Page, typed: &str, how: &str) -> ScriptResult {
        self.script.open_record_afresh(&self.mark, View::Form)?;
        self.claimed = self.script.page().index();
        let claim =
            Expectation::new("record-unchanged", format!("an edit that is {how} changes nothing")).since(filled);
        let typed = mark_in(typed).unwrap_or_default();
        self.script.expect(
            claim.with_value(format!("{} {typed}", self.marks)).with("opened", opened.index()).with("how", how),
        );
        Ok(())
    }

    /// A box in its row that writes by itself, as "done" does. It is switched back, since it may hide the record.
    fn tick(&mut self) -> ScriptResult {
        let Some(list) = self.look(View::List)? else { return Ok(()) };
        let find = |page: &Page| {
            page.controls_in(&page.view_of(&self.marks, View::List)?)
                .into_iter()
                .find(|it| it.is_toggle() && it.is_usable())
        };
        let Some(tick) = find(&list).filter(|_| self.is_stored) else { return Ok(()) };
        let ticked = self.script.click(&tick)?;
        if ticked.answers().iter().any(|it| it.is_write()) || ticked.changes().iter().any(|it| it == "storage") {
            self.script.open_record_afresh(&self.mark, View::List)?;
            self.script.expect(
                Expectation::new("record-ticked", "a tick in a row is kept").since(&ticked).with_value(&self.marks),
            );
        }
        if let Some(now) = find(&self.script.page()).filter(|it| it.is(States::CHECKED) != tick.is(States::CHECKED)) {
            self.script.click(&now)?;
        }
        Ok(())
    }

    pub fn delete(&mut self) -> ScriptResult {
        let start = self.script.page().index();
        let pages = &self.script.step().pages()[..=start as usize];
        if !pages.iter().rev().any(|it| it.shows_record(&self.marks) && it.index() > self.write.sent.index()) {
            return Ok(());
        }
        let list = self.script.open_record_afresh(&self.mark, View::List)?.done();
        let is_on_the_first_page = list.as_ref().is_some_and(|it| it.index() <= start + 1);
        let before = self.script.page();
        if self.script.remove_record(&self.mark)?.done().is_none() {
            return Ok(());
        }
        let gone = Expectation::new("record-gone", "a deleted record is gone").since(&before).with_value(&self.marks);
        let gone = gone.with("deleted", self.script.page().index());
        self.script.expect(gone.clone());
        let address = self.address();
        match list {
            Some(list) if is_on_the_first_page && self.is_stored => {
                let is_in_place = list.url().contains('#') && list.url() == self.script.page().url();
                self.script.act(if is_in_place { Action::reload() } else { Action::navigate(&list.url()) })?;
            }
            Some(list) if !is_on_the_first_page || list.url() != self.script.page().url() => {
                self.script.open_record_afresh(&self.mark, View::List)?;
            }
            _ => {}
        }
        self.script.expect(gone.clone());
        // A page that is rightly missing would be an error in the browser's console.
        let Some(address) = address.filter(|_| self.is_stored && !self.script.page().shows_record(&self.marks)) else {
            return Ok(());
        };
        let answer = self.script.send(Call::get(&address).header("accept", "text/html, application/json"))?;
        if answer.is_ok() && self.marks.split(' ').any(|mark| answer.text.contains(mark)) {
            if answer.json.is_null() {
                self.script.act(Action::navigate(&address))?;
            }
            self.script.expect(gone.with("address", ""));
        }
        Ok(())
    }

    /// One that has answered with the record since its latest save, on its page or in the API.
    fn address(&self) -> Option<String> {
        let pages =
            &self.script.step().pages()[self.write.sent.index() as usize + 1..=self.script.page().index() as usize];
        let has_a_mark = |text: &str| self.marks.split(' ').any(|mark| text.contains(mark));
        pages.iter().find_map(|page| {
            let is_its_page = page.view_of(&self.marks, View::Page).is_some_and(|it| it.id == 0);
            let reads = page
                .answers()
                .into_iter()
                .filter(|it| !it.is_write() && it.is_ok() && it.request.route.contains("{id}"));
            let mut own = reads.filter(|it| match it.content().as_object() {
                Some(fields) => fields.values().filter_map(|it| it.as_str()).any(has_a_mark),
                None => is_its_page && it.request.kind == "document" && it.request.url == page.url(),
            });
            own.next().map(|it| it.request.url)
        })
    }
}
