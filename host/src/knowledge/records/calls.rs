//! The records that the API makes, changes and deletes.

use super::Records;
use super::sightings::path_of;
use crate::model::action::Action;
use crate::model::call::{Call, created_id};
use crate::model::form::Kind;
use crate::model::http::Request;
use crate::model::mark::marks_in;
use crate::model::page::route_of;
use crate::model::record::{Event, FieldValue, Left, Record, RecordId, View};
use crate::model::role::Role;
use crate::model::written::text_of;
use serde_json::Value;

impl Records {
    /// Takes in the answer to a direct request.
    pub fn note_call(&mut self, call: &Call, marks: &[String], answer: &Request) {
        if answer.succeeded() {
            self.note_address(answer);
        }
        let address = path_of(&answer.url);
        let known = self.all.iter().rfind(|it| it.view(View::Api) == Some(address)).map(|it| it.number);
        let is_absent = matches!(answer.status, Some(404 | 410));
        match (answer.method.as_str(), known) {
            ("GET", Some(number))
                if self.all[number].by == call.sender.account() && (is_absent || answer.succeeded()) =>
            {
                self.change(number, |it| {
                    it.did.extend((!is_absent).then_some(Event::Viewed));
                    it.left = if is_absent && it.did.contains(&Event::Deleted) { Left::Removed } else { Left::Kept };
                });
            }
            _ if !answer.is_write() || !matches!(answer.status, Some(200..300)) => {}
            ("DELETE", Some(number)) => self.change(number, |it| it.did.extend([Event::Deleted])),
            (_, Some(number)) => self.change(number, |it| {
                it.marks.extend(marks.iter().filter(|_| it.ours).cloned());
                it.did.insert(Event::Edited);
            }),
            ("POST", None) if created_id(answer).is_some() || (answer.status == Some(201) && !marks.is_empty()) => {
                self.note_create(call, marks, answer);
            }
            ("PUT" | "PATCH" | "DELETE", None) if !self.ownership.has_address(address) => {
                let event = if answer.method == "DELETE" { Event::Deleted } else { Event::Edited };
                let views = [(View::Api, address.into())].into();
                self.add(Record { label: address.into(), views, did: [event].into(), ..of_the_call(call, answer) });
            }
            _ => {}
        }
    }

    /// Whether what is posted to an address gets listed on the pages, and has no address by which to remove it.
    pub fn keeps_what_is_posted_to(&self, address: &str) -> bool {
        let made = self.made_by_call.get(&route_of(address)).map(|number| &self.all[*number]);
        made.is_some_and(|it| it.did.contains(&Event::Viewed) && it.view(View::Api).is_none())
    }

    fn note_create(&mut self, call: &Call, marks: &[String], answer: &Request) {
        let id = created_id(answer).unwrap_or_default();
        let address = self.address_in(answer, &id);
        let is_known = self.all.iter().any(|it| it.view(View::Api) == Some(&address));
        if is_known || (!id.is_empty() && !self.ownership.has_address(&address)) || call.sender == Role::Spare {
            return;
        }
        let body = answer.request_body.as_deref().unwrap_or_default();
        let field = |(key, value): (String, Value)| {
            let kind = if value.is_number() { Kind::Number } else { Kind::Text };
            Some(FieldValue { label: key.clone(), key, kind, value: text_of(&value)?, node: 0 })
        };
        let object: serde_json::Map<_, _> = serde_json::from_str(body).unwrap_or_default();
        let fields: Vec<_> = object.into_iter().filter_map(field).collect();
        let named = fields.iter().find(|it| it.marks().next().is_some());
        let number = self.add(Record {
            label: named.map_or(id, |it| it.value.chars().take(60).collect()),
            ours: true,
            marks: marks_in(body).filter(|it| marks.contains(it)).collect(),
            did: [Event::Created].into(),
            recipe: vec![Action { marks: marks.into(), ..Action::request(Call { times: None, ..call.clone() }) }],
            fields,
            ..of_the_call(call, answer)
        });
        self.note_answer(number, answer);
    }

    /// A page may send a record's form a second time, or again once it is back online, and so make another.
    pub(super) fn note_copy(&mut self, number: usize, answer: &Request) {
        let original = &self.all[number];
        let Some(id) = created_id(answer).filter(|_| answer.method == "POST") else { return };
        let address = self.address_in(answer, &id);
        let is_a_sibling = original
            .view(View::Api)
            .and_then(|it| it.rsplit_once('/'))
            .is_some_and(|it| address == format!("{}/{id}", it.0));
        if original.ours
            && is_a_sibling
            && self.ownership.has_address(&address)
            && self.all.iter().all(|it| it.view(View::Api) != Some(&address))
        {
            let Record { kind, label, by, made_at, fields, .. } = original.clone();
            let (views, did) = ([(View::Api, address)].into(), [Event::Created].into());
            self.add(Record { kind, label, by, made_at, fields, views, did, ours: true, ..Record::default() });
            self.change(number, |it| it.may_have_copies = true);
        }
    }

    /// Learns a record's id and its address in the API from the answer to the write that made it.
    pub(super) fn note_answer(&mut self, number: usize, answer: &Request) {
        let Some(id) = created_id(answer).filter(|_| answer.is_api()) else { return };
        let address = self.address_in(answer, &id);
        if self.ownership.has_address(&address) && !answer.url.contains(&format!("/{id}/")) {
            self.change(number, |record| {
                record.ids.extend(RecordId::last_in(&address));
                record.views.entry(View::Api).or_insert(address);
            });
        }
    }
}

fn of_the_call(call: &Call, answer: &Request) -> Record {
    let kind = format!("{} {}", answer.method, route_of(&answer.url));
    Record { kind, by: call.sender.account(), made_at: answer.url.clone(), ..Record::default() }
}
