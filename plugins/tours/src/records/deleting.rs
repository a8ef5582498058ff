//! Deletes a record, and looks for it in its list and at its address.

use super::life::Made;
use explore_sdk::{Action, Call, Expectation, ScriptResult, View};

impl Made<'_, '_> {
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
            // An editor whose address has a name in it may open for any name.
            let is_an_editor = has_a_mark(&page.url()) && page.view_of(&self.marks, View::Form).is_some();
            let is_its_page = page.view_of(&self.marks, View::Page).is_some_and(|it| it.id == 0) && !is_an_editor;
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
