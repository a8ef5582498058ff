//! The visible text of a page, as the lines that a reader sees.

use super::{NodeId, Observation, States};

const LONGEST_WORDING: usize = 200;

#[derive(Clone, Debug)]
pub struct Line {
    /// The block that holds it.
    pub node: NodeId,
    pub text: String,
    pub struck_out: bool,
}

struct Reader<'a> {
    page: &'a Observation,
    lines: Vec<Line>,
    /// The last line can still grow.
    is_open: bool,
    /// How many more bytes are wanted.
    budget: usize,
}

impl Reader<'_> {
    fn read(&mut self, id: NodeId, block: NodeId) {
        let node = self.page.node(id);
        if !node.is(States::VISIBLE) || node.tag == "select" {
            return;
        }
        let is_block = !node.is(States::INLINE);
        let block = if is_block { id } else { block };
        self.is_open &= !is_block;
        self.append(&node.text, block, node.is(States::STRUCK_OUT));
        for child in self.page.children(id) {
            if self.budget == 0 {
                return;
            }
            self.read(child, block);
            self.append(&self.page.node(child).tail, block, node.is(States::STRUCK_OUT));
        }
        self.is_open &= !is_block;
    }

    fn append(&mut self, text: &str, node: NodeId, struck_out: bool) {
        match self.lines.last_mut().filter(|line| self.is_open && line.struck_out == struck_out) {
            Some(line) if line.text.ends_with(' ') => line.text.push_str(text.trim_start_matches(' ')),
            Some(line) => line.text.push_str(text),
            None if text.trim().is_empty() => return,
            None => self.lines.push(Line { node, text: text.trim_start().into(), struck_out }),
        }
        self.is_open = true;
        self.budget = self.budget.saturating_sub(text.len());
    }
}

impl Observation {
    /// The lines within a node, or of the whole page.
    pub fn lines(&self, within: Option<NodeId>) -> Vec<Line> {
        self.read_lines(within.unwrap_or(0), usize::MAX)
    }

    /// The visible text within a node, cut at `limit` characters.
    pub fn text(&self, id: NodeId, limit: usize) -> String {
        let lines = self.read_lines(id, limit * 3).into_iter().map(|line| line.text);
        let mut text = lines.reduce(|text, line| text + " " + &line).unwrap_or_default();
        text.truncate(text.char_indices().nth(limit).map_or(text.len(), |(at, _)| at));
        text
    }

    /// Its label and the start of its text, which every plugin gets with an element.
    pub fn wording(&self, id: NodeId) -> &(String, String) {
        self.derived.wordings[id].get_or_init(|| (self.label(id), self.text(id, LONGEST_WORDING)))
    }

    /// The first text with a letter in it, up to the next tag.
    pub fn first_words_in(&self, id: NodeId) -> Option<&str> {
        let words = |text| Some(str::trim(text)).filter(|it| it.contains(char::is_alphabetic));
        let at_or_after = |child| self.first_words_in(child).or_else(|| words(&self.node(child).tail));
        words(&self.node(id).text).or_else(|| self.children(id).find_map(at_or_after))
    }

    /// The first line within a node that has a letter in it: the title of a card or a row.
    pub fn title_of(&self, id: NodeId) -> String {
        let lines = self.read_lines(id, 300);
        let is_heading = |line: &&Line| self.node(line.node).role == "heading";
        let title =
            lines.iter().find(is_heading).or_else(|| lines.iter().find(|line| line.text.contains(char::is_alphabetic)));
        title.map(|line| line.text.chars().take(60).collect()).unwrap_or_default()
    }

    /// The highest-ranking heading outside the banner, or else the title.
    pub fn heading(&self) -> &str {
        let is_heading = |id: &NodeId| self.node(*id).role == "heading" && !self.node(*id).name.is_empty();
        let headings = self.ids().filter(is_heading).filter(|id| matches!(self.region(*id), "main" | "" | "dialog"));
        let level = |id: &NodeId| {
            self.node(*id).attribute("aria-level").or(self.node(*id).tag.strip_prefix('h')).unwrap_or("2")
        };
        headings.min_by_key(level).map_or(&self.snapshot.title, |id| &self.node(id).name)
    }

    fn read_lines(&self, id: NodeId, budget: usize) -> Vec<Line> {
        let mut reader = Reader { page: self, lines: Vec::new(), is_open: false, budget };
        if self.has(id) {
            reader.read(id, id);
        }
        reader.lines.iter_mut().for_each(|line| line.text.truncate(line.text.trim_end().len()));
        reader.lines
    }
}
