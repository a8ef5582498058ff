//! Where the API keeps a record. The address that made it, with its id added, is only a guess until one has answered.

use super::Records;
use super::sightings::path_of;
use crate::model::http::Request;
use crate::model::page::route_of;
use crate::model::record::{Record, RecordId, View};
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub(super) struct Addresses {
    /// The routes that have answered for a record of ours.
    answering: HashSet<String>,
    /// By the route that was guessed, the collection that the app itself uses: `/notes` for `/cases/7/notes`.
    moved: HashMap<String, String>,
}

impl Records {
    pub(super) fn address_in(&self, create: &Request, id: &str) -> String {
        if let Some(known) = &create.made {
            return known.clone();
        }
        let guess = format!("{}/{id}", path_of(&create.url).trim_end_matches('/'));
        self.addresses.moved.get(&route_of(&guess)).map_or(guess, |it| format!("{it}/{id}"))
    }

    /// Whether a 404 at an address means that its record is gone, and not that the address is wrong.
    pub fn is_known_to_answer(&self, address: &str) -> bool {
        self.addresses.answering.contains(&route_of(address))
    }

    /// Learns from a call that has worked, of a page or of the run.
    pub(super) fn note_address(&mut self, request: &Request) {
        let address = path_of(&request.url);
        let Some(named) = RecordId::last_in(address).filter(|it| address.ends_with(&it.id)) else { return };
        let is_named =
            |it: &&Record| it.ours && it.view(View::Api).and_then(RecordId::last_in).as_ref() == Some(&named);
        let Some(guess) = self.all.iter().rfind(is_named).and_then(|it| it.view(View::Api)).map(route_of) else {
            return;
        };
        self.addresses.answering.insert(route_of(address));
        let collection = address.trim_end_matches(&named.id).trim_end_matches('/');
        if self.addresses.answering.contains(&guess) || RecordId::last_in(collection).is_some() {
            return;
        }
        for number in 0..self.all.len() {
            let old = self.all[number].view(View::Api).filter(|it| route_of(it) == guess);
            if let Some(RecordId { id, .. }) = old.and_then(RecordId::last_in) {
                self.change(number, |it| it.views.extend([(View::Api, format!("{collection}/{id}"))]));
            }
        }
        self.addresses.moved.insert(guess, collection.into());
    }
}
