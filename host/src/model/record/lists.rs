//! The controls that show other entries of a list: its pager and its search box.

use crate::model::page::{Form, NodeId, Observation, States};
use url::Url;

/// More numbers side by side than this are a calendar or a keypad.
const LONGEST_PAGER: usize = 16;

impl Observation {
    /// The control that shows the next page of a list.
    pub fn next_page(&self) -> Option<NodeId> {
        let is_usable = |id: &NodeId| {
            let is_off = |it: NodeId| {
                let classes = self.node(it).attribute("class").unwrap_or_default();
                self.node(it).is(States::DISABLED) || classes.split_whitespace().any(|it| it == "disabled")
            };
            let is_in_a_row = self.lineage(*id).any(|it| self.node(it).role == "row");
            !self.node(*id).states.intersects(States::FIELD | States::COVERED)
                && !self.lineage(*id).take(2).any(is_off)
                && !is_in_a_row
                && !matches!(self.region(*id), "banner" | "dialog")
        };
        let controls: Vec<_> = self.controls(self.ids()).filter(is_usable).collect();
        let by_number = controls
            .iter()
            .find(|id| self.number_on(**id).is_some_and(|it| it > 1 && self.page_number_near(**id) == Some(it - 1)));
        let says_next = |id: &&NodeId| {
            let node = self.node(**id);
            let is_in_a_pager = || {
                let mut around = self.lineage(**id).take(4).map(|it| self.node(it));
                around.any(|it| {
                    ["class", "aria-label"]
                        .iter()
                        .filter_map(|name| it.attribute(name))
                        .any(|it| it.to_lowercase().contains("pagin"))
                })
            };
            let is_plain = self.form_of(**id).is_none_or(|form| form.submit != Some(**id));
            node.attribute("rel") == Some("next")
                || (is_plain
                    && self.is_about_any(**id, &["more"])
                    && (self.is_about_any(**id, &["proceed"]) || node.href.is_none() || is_in_a_pager()))
                || (matches!(node.name.trim(), "›" | ">" | "→") && is_in_a_pager())
        };
        let next_number = page_number_in(self.url()).unwrap_or(1) + 1;
        let leads_to_the_next = |id: &&NodeId| {
            let href = self.node(**id).href.as_deref().unwrap_or_default();
            href.split('?').next() == self.url().split('?').next() && page_number_in(href) == Some(next_number)
        };
        by_number
            .or_else(|| controls.iter().find(says_next))
            .or_else(|| controls.iter().find(leads_to_the_next))
            .copied()
    }

    /// Whether most entries of one of its lists go by the name of a file.
    pub fn lists_files(&self) -> bool {
        let is_a_file = |id: &&NodeId| {
            let title = self.title_of(**id);
            title
                .rsplit_once('.')
                .is_some_and(|(_, it)| (2..5).contains(&it.len()) && it.chars().all(|c| c.is_ascii_lowercase()))
        };
        self.groups().iter().any(|it| it.members.iter().filter(is_a_file).count() * 2 > it.members.len())
    }

    fn number_on(&self, id: NodeId) -> Option<usize> {
        self.text(id, 5).parse().ok()
    }

    /// The number of the page that is open, by the pager that a control is in.
    fn page_number_near(&self, control: NodeId) -> Option<usize> {
        let numbers_in = |part: NodeId| {
            let is_a_number =
                |id: &NodeId| self.node(*id).is(States::VISIBLE) && self.node(*id).text.trim().parse::<usize>().is_ok();
            Vec::from_iter(self.subtree(part).filter(is_a_number))
        };
        let pager = self.lineage(control).take(4).find(|id| numbers_in(*id).len() > 1)?;
        let is_open = |id: &&NodeId| {
            let around = || self.lineage(**id).take_while(|it| *it > pager).map(|it| self.node(it));
            let is_marked = around().any(|it| {
                let mut classes = it.attribute("class").unwrap_or_default().split([' ', '-', '_']);
                it.states.intersects(States::SELECTED | States::DISABLED)
                    || classes.any(|it| matches!(it, "active" | "current" | "selected"))
            });
            is_marked || !around().any(|it| it.is(States::CONTROL))
        };
        let numbers = Some(numbers_in(pager)).filter(|all| all.len() <= LONGEST_PAGER)?;
        self.node(*numbers.iter().find(is_open)?).text.trim().parse().ok()
    }

    /// The field that searches what the page lists, with its form. One in the banner searches the whole app.
    pub fn search_box(&self) -> Option<(NodeId, &Form)> {
        let searches = |id: &NodeId| {
            let node = self.node(*id);
            node.takes_text()
                && matches!(node.input_type(), "" | "text" | "search")
                && !node.is_a_choice()
                && !node.states.intersects(States::COVERED | States::DISABLED | States::READ_ONLY)
                && matches!(self.region(*id), "main" | "")
                && self.is_content(*id)
        };
        self.forms().iter().filter(|form| self.is_a_search(form)).find_map(|form| {
            let boxes: Vec<_> = form.fields.iter().copied().filter(searches).collect();
            let named = boxes.iter().find(|id| self.is_about_any(**id, &["search", "filter"]));
            Some((*named.or(boxes.first().filter(|_| boxes.len() == 1))?, form))
        })
    }
}

fn page_number_in(address: &str) -> Option<usize> {
    Url::parse(address).ok()?.query_pairs().find(|(key, _)| key == "page")?.1.parse().ok()
}
