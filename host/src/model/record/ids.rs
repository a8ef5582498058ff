//! How addresses name records.

use crate::model::mark::marks_in;
use crate::model::page::is_id;
use serde::{Deserialize, Serialize};

/// An id with what stands before it in an address, as in `/tickets/` and `7`, or `?id=` and `7`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RecordId {
    pub prefix: String,
    pub id: String,
}

impl RecordId {
    /// The last that an address has, unless that holds a mark, which tells its record by itself.
    pub fn last_in(address: &str) -> Option<Self> {
        let in_the_query = || {
            let (path, query) = address.rsplit_once('?')?;
            let names_one = |(key, value): &(&str, &str)| key.to_lowercase().ends_with("id") && is_id(value);
            let (key, id) = query.split(['&', '#']).filter_map(|it| it.split_once('=')).rfind(names_one)?;
            let before = if query.starts_with(key) { '?' } else { '&' };
            // `/tickets/9?next_id=8` is the address of ticket 9.
            let ends_in_one = path.trim_end_matches('/').rsplit('/').next().is_some_and(is_id) && key != "id";
            (path.contains('/') && !ends_in_one).then(|| Self { prefix: format!("{before}{key}="), id: id.into() })
        };
        let in_the_path = || {
            let record = records_in(address).pop()?;
            let (collection, id) = record.split_once('/')?;
            Some(Self { prefix: format!("{collection}/"), id: id.into() })
        };
        in_the_query().or_else(in_the_path).filter(|it| marks_in(&it.id).next().is_none())
    }

    fn position_in(&self, text: &str) -> Option<usize> {
        let written = format!("{}{}", self.prefix, self.id);
        let ends_there =
            |at: &usize| !text[at + written.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '-');
        text.match_indices(&written).map(|(at, _)| at).find(ends_there).map(|at| at + self.prefix.len())
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.position_in(text).is_some()
    }

    /// The same address for another record.
    pub fn replaced_in(&self, address: &str, id: &str) -> String {
        match self.position_in(address) {
            Some(at) => [&address[..at], id, &address[at + self.id.len()..]].concat(),
            None => address.into(),
        }
    }
}

/// The records that a path names, each with the word before its id. That is the same on a page and in the API.
pub fn records_in(address: &str) -> Vec<String> {
    let path = address.split_once("://").map_or(address, |(_, rest)| rest.split_once('/').map_or("", |(_, it)| it));
    let parts: Vec<_> = path.split('#').filter_map(|it| it.split('?').next()).flat_map(|it| it.split('/')).collect();
    let record = |at: usize| format!("{}/{}", at.checked_sub(1).map_or("", |before| parts[before]), parts[at]);
    (0..parts.len()).filter(|at| is_id(parts[*at])).map(record).collect()
}

#[cfg(test)]
mod tests {
    use super::RecordId;

    #[test]
    fn an_id_is_replaced_only_where_it_names_its_own_kind_of_record() {
        let ticket = RecordId::last_in("http://app.test/boards/3/tickets/7/edit").unwrap();
        assert_eq!(
            ticket.replaced_in("http://app.test/boards/7/tickets/7", "12"),
            "http://app.test/boards/7/tickets/12"
        );
        assert!(!ticket.is_in("http://app.test/tickets/71"));

        let note = RecordId::last_in("http://app.test/edit.php?mode=full&note_id=7").unwrap();
        assert_eq!(note.replaced_in("/show.php?page=7&note_id=7", "8"), "/show.php?page=7&note_id=8");
        assert_eq!(RecordId::last_in("http://app.test/tickets/7?next_ticket_id=6"), Some(ticket));
        assert_eq!(RecordId::last_in("http://app.test/wiki/sample-zqbbbbccc"), None);
    }
}
