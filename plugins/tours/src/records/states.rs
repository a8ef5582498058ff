//! Changes the state of a record with a box or a button in its row, and checks that it lasts.

use super::life::Made;
use explore_sdk::{Change, Element, Expectation, Field, Page, ScriptResult, States, View};

impl Made<'_, '_> {
    /// A box that writes by itself, as "done" does. It is switched back, since it may hide the record.
    pub fn tick(&mut self) -> ScriptResult {
        let marks = self.marks.clone();
        let find = |page: &Page| {
            // A box with another above its column only selects its row.
            let selects = !page.select("thead input[type=checkbox], th [role=checkbox]").is_empty();
            page.controls_in(&page.view_of(&marks, View::List)?)
                .into_iter()
                .find(|it| it.is_toggle() && it.is_usable() && !selects)
        };
        let Some(list) = self.look(View::List)? else { return Ok(()) };
        let Some(tick) = find(&list).filter(|_| self.is_stored) else { return Ok(()) };
        let ticked = self.script.click(&tick)?;
        if has_written(&ticked) {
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

    /// A button such as "Done". An edit of the record's name afterwards must leave that as it is.
    pub fn press_for_a_state(&mut self) -> ScriptResult {
        let (marks, list) = (self.marks.clone(), self.script.page());
        let Some(button) = self.button_for_a_state(&list)? else { return Ok(()) };
        if !has_written(&self.script.click(&button)?) {
            return Ok(());
        }
        let claim = Expectation::new("record-switched", "a button in a row changes its record").with_value(&marks);
        let Some(switched) = self.script.open_record_afresh(&self.mark, View::List)?.done() else { return Ok(()) };
        self.script.expect(claim.clone().since(&list).with("button", &button.name));
        let Some(form) = self.script.open_record(&self.mark, View::Form)?.done() else { return Ok(()) };
        let fields = form.view_of(&marks, View::Form).map(|it| form.fields_of(&it)).unwrap_or_default();
        let Some(Field { key, .. }) = fields.into_iter().find(|it| it.mark().is_some()) else { return Ok(()) };
        if self.save(Change::Plain, &[key])? && self.script.open_record_afresh(&self.mark, View::List)?.done().is_some()
        {
            self.script.expect(claim.since(&switched).with("button", &button.name).with("unswitched", list.index()));
        }
        self.claimed = self.script.page().index();
        Ok(())
    }

    /// In the record's row, or in the row's menu, which is then left open.
    fn button_for_a_state(&mut self, list: &Page) -> ScriptResult<Option<Element>> {
        let changes_it = |it: &Element| {
            matches!(it.role.as_str(), "button" | "menuitem")
                && it.is_usable()
                && it.is_about_any(&["complete", "toggle"])
                && !it.is_about_any(&["delete", "all"])
                && it.attribute("aria-expanded").is_none()
        };
        let Some(row) = list.view_of(&self.marks, View::List).filter(|_| self.is_stored) else { return Ok(None) };
        let controls = list.controls_in(&row);
        let is_a_menu =
            |it: &&Element| it.is_usable() && matches!(it.attribute("aria-haspopup"), Some("menu" | "true"));
        let (None, Some(menu)) = (controls.iter().find(|it| changes_it(it)), controls.iter().find(is_a_menu)) else {
            return Ok(controls.into_iter().find(changes_it));
        };
        let item = self.script.click(menu)?.visible("[role=menuitem]").into_iter().find(changes_it);
        if item.is_none() {
            self.script.open_record_afresh(&self.mark, View::List)?;
        }
        self.claimed = self.script.page().index();
        Ok(item)
    }
}

fn has_written(page: &Page) -> bool {
    page.answers().iter().any(|it| it.is_write()) || page.changes().iter().any(|it| it == "storage")
}
