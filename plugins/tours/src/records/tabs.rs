//! Edits the fields that a record's form has in its other tabs, and reads them back.

use super::life::Made;
use explore_sdk::{Change, Element, Field, Page, ScriptResult, States, View};

const MOST_TABS: usize = 2;

impl<'a> Made<'_, 'a> {
    pub fn edit_in_other_tabs(&mut self) -> ScriptResult {
        let first = self.script.page();
        let Some(form) = first.view_of(&self.marks, View::Form) else { return Ok(()) };
        let has_a_text =
            |panel: Element| first.select_in(&panel, "textarea, input").iter().any(|it| it.input_type() != "hidden");
        let is_one = |tab: &Element| panel_of(&first, tab).filter(|it| form.contains(it.id)).is_some_and(has_a_text);
        let closed = first.usable_controls().into_iter().filter(|it| it.role == "tab" && !it.is(States::SELECTED));
        for tab in Vec::from_iter(closed.filter(is_one).take(MOST_TABS)) {
            let Some((page, panel)) = self.open_tab(&first, &tab)? else { break };
            let Some(member) = page.controls_in(&panel).into_iter().find(|it| it.is(States::FIELD)) else { continue };
            // A text that has a value may be made from the record's name, and be a part of its address.
            let is_free = |it: &Field| {
                it.element.is_some_and(|id| panel.contains(id))
                    && (it.kind == "toggle" || (it.is_text() && it.value.is_empty()))
            };
            let keys = Vec::from_iter(page.fields_of(&member).into_iter().filter(is_free).map(|it| it.key));
            if keys.is_empty() {
                continue;
            }
            let Some(write) = self.script.write_record(&member, Change::Plain, &keys)?.done() else { break };
            self.script.open_record_afresh(&self.mark, View::Form)?;
            if self.open_tab(&first, &tab)?.is_some() {
                let claim = self.claim_on(&write, "record-kept", "every field reads back");
                self.script.expect(claim.with("tab", &tab.label));
            }
            self.claimed = self.script.page().index();
        }
        Ok(())
    }

    /// Returns the page with the tab's panel.
    fn open_tab(&mut self, first: &Page, tab: &Element) -> ScriptResult<Option<(Page<'a>, Element)>> {
        let Some(now) = self.script.page().counterpart(first, tab).filter(Element::is_usable) else { return Ok(None) };
        let page = self.script.click(&now)?;
        let panel = page.counterpart(first, tab).and_then(|tab| panel_of(&page, &tab));
        Ok(panel.map(|panel| (page, panel)))
    }
}

fn panel_of(page: &Page, tab: &Element) -> Option<Element> {
    let by_its_link = || Some(tab.href.as_deref()?.rsplit_once('#')?.1);
    let id = tab.attribute("aria-controls").or_else(by_its_link)?;
    page.select("[role=tabpanel]").into_iter().find(|it| it.attribute("id") == Some(id))
}
