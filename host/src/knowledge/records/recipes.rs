//! Makes a record again, so that nothing depends on one that an earlier step left behind.

use super::Records;
use crate::model::action::Action;
use crate::model::record::{Event, Recipe, Record, Storage};

impl Records {
    /// Those of the records on the server that a text names, and of the records that they were made under.
    pub fn recipes_for(&self, text: &str) -> Vec<Recipe> {
        let (mut needed, mut text) = (Vec::new(), text.to_string());
        for record in self.all.iter().rev().filter(|it| it.ours && it.storage == Storage::Server) {
            let recipe = recipe_of(record);
            // An id may have been another record's before it was deleted.
            let is_taken = needed.iter().any(|it: &Recipe| !it.ids.is_disjoint(&recipe.ids));
            if recipe.is_named_in(&text) && (!is_taken || record.has_mark_in(&text)) {
                text += &serde_json::to_string(&recipe.actions).unwrap_or_default();
                needed.insert(0, recipe);
            }
        }
        needed
    }

    /// An action with the ids of the records that were made in place of those of some recipes. `None` if it names
    /// one that is gone, and whose new id is not known.
    pub fn redirected(&self, action: &Action, recipes: &[Recipe]) -> Option<Action> {
        let mut action = action.clone();
        let address = match &mut action.request {
            Some(call) if call.held.is_none() => &mut call.url,
            None if action.verb.opens_a_url() => &mut action.value,
            _ => return Some(action),
        };
        let original = address.clone();
        for recipe in recipes {
            for old in recipe.ids.iter().filter(|id| id.is_in(&original)) {
                let new = recipe.marks.iter().find_map(|mark| self.named_in(mark)).and_then(|record| {
                    let is_one_id = recipe.ids.iter().all(|it| it.id == old.id);
                    record.ids.iter().find(|it| it.prefix == old.prefix).or(record.ids.first().filter(|_| is_one_id))
                });
                match new {
                    Some(new) => *address = old.replaced_in(address, &new.id),
                    None if self.all.iter().any(|it| it.ids.contains(old) && !it.did.contains(&Event::Deleted)) => {}
                    None => return None,
                }
            }
        }
        Some(action)
    }
}

fn recipe_of(record: &Record) -> Recipe {
    let Record { marks, ids, preparation, recipe, .. } = record;
    Recipe { marks: marks.clone(), ids: ids.clone(), preparation: preparation.clone(), actions: recipe.clone() }
}
