//! For each element, short CSS that `select` matches to it alone.

use super::{NodeId, Observation};
use std::collections::HashMap;

const NAMING: &[&str] = &["id", "data-testid", "data-test", "name", "aria-label", "href"];

pub struct Selectors<'p> {
    page: &'p Observation,
    /// How many elements each candidate matches.
    counts: HashMap<String, usize>,
}

impl Observation {
    pub fn selectors(&self) -> Selectors<'_> {
        let mut counts = HashMap::new();
        for candidate in self.ids().flat_map(|id| self.candidates_for(id)) {
            *counts.entry(candidate).or_default() += 1;
        }
        Selectors { page: self, counts }
    }

    fn candidates_for(&self, id: NodeId) -> Vec<String> {
        let node = self.node(id);
        let is_a_word = |text: &&str| {
            text.starts_with(|c: char| c.is_ascii_alphabetic())
                && text.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
        };
        let by_attribute = NAMING.iter().filter_map(|name| match node.attribute(name)? {
            value if *name == "id" && is_a_word(&value) => Some(format!("#{value}")),
            value if value.len() > 80 || value.contains(['"', '\\', '\n']) => None,
            value => Some(format!("{}[{name}=\"{value}\"]", node.tag)),
        });
        let classes = node.attribute("class").unwrap_or_default().split_whitespace().filter(is_a_word);
        by_attribute.chain(classes.map(|it| format!("{}.{it}", node.tag))).chain([node.tag.clone()]).collect()
    }
}

impl Selectors<'_> {
    pub fn of(&self, id: NodeId) -> String {
        let (page, mut path) = (self.page, Vec::new());
        for id in page.lineage(id) {
            let node = page.node(id);
            let unique = page.candidates_for(id).into_iter().find(|it| self.counts[it] == 1);
            let (None, Some(parent)) = (&unique, node.parent) else {
                path.push(unique.unwrap_or(node.tag.clone()));
                break;
            };
            let alike: Vec<_> = page.children(parent).filter(|it| page.node(*it).tag == node.tag).collect();
            path.push(match alike.iter().position(|it| *it == id).filter(|_| alike.len() > 1) {
                Some(at) => format!("{}:nth-of-type({})", node.tag, at + 1),
                None => node.tag.clone(),
            });
        }
        path.reverse();
        path.join(" > ")
    }
}

#[cfg(test)]
mod tests {
    use crate::model::page::{Observation, Snapshot};
    use crate::model::role::Role;

    #[test]
    fn each_selector_finds_its_element_alone() {
        let html = r#"<p id=1a class="x y"><a href=/a>A</a><a href=/a class=x>B</a></p><p class=x><input name='q"'></p>
            <ul id=list><li><button>Go</button><li><button>Go</button></ul><i id=twice></i><b id=twice></b>"#;
        let snapshot = Snapshot::from_html(&"http://app.test/".parse().unwrap(), html);
        let page = Observation::new(
            snapshot,
            Role::Main,
            crate::model::lexicon::Lexicon::new(Default::default(), &Default::default()).unwrap().into(),
        );
        for id in page.ids().filter(|id| !page.node(*id).tag.starts_with('#')) {
            let css = page.selectors().of(id);
            assert_eq!(page.select(&css, None), Ok(vec![id]), "{css}");
        }
    }
}
