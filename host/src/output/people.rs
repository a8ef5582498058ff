//! What a reader is told in place of the ids of roles, such as `as`.

use crate::findings::store::Basis;
use crate::model::role::Role;
use serde_json::Value;

pub struct People(Vec<Person>);

struct Person {
    /// Its id, and what the charter calls it.
    ids: Vec<String>,
    name: String,
}

impl People {
    pub fn of(basis: &Basis) -> Self {
        let roles = [Role::Anonymous, Role::Main, Role::other()].into_iter().chain(basis.role_names.keys().copied());
        let person = |role: Role| {
            let called = basis.role_names.get(&role).cloned().unwrap_or(role.to_string());
            let name = match (called.as_str(), basis.usernames.get(&role).filter(|it| !it.is_empty())) {
                ("anonymous", _) => "a signed-out visitor".into(),
                ("as" | "other", Some(username)) => username.clone(),
                ("as", None) => "the first user".into(),
                ("other", None) => "the other user".into(),
                (_, Some(username)) if *username != called => format!("{called} ({username})"),
                _ => called.clone(),
            };
            Person { ids: vec![role.to_string(), called], name }
        };
        Self(indexmap::IndexSet::<_>::from_iter(roles).into_iter().map(person).collect())
    }

    /// The id of a role wins over the charter's name for another.
    fn name_of(&self, id: &str) -> Option<&str> {
        (0..2).find_map(|at| self.0.iter().find(|it| it.ids[at] == id)).map(|it| it.name.as_str())
    }

    pub fn by_id(&self) -> Value {
        self.0.iter().map(|it| (&it.ids[0], it.name.as_str())).collect()
    }

    /// For the heading of a column, which has the charter's name.
    pub fn called(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|it| it.ids[1] == name).map(|it| it.name.as_str())
    }

    /// In each text within a value, for each id in backticks.
    pub fn put_in(&self, value: &mut Value) {
        match value {
            Value::String(text) if text.contains('`') => {
                for id in self.0.iter().flat_map(|it| &it.ids) {
                    *text = text.replace(&format!("`{id}`"), self.name_of(id).unwrap_or(id));
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|it| self.put_in(it)),
            // What is to be sent or typed stays as it is.
            Value::Object(fields) => {
                fields.iter_mut().filter(|(key, _)| *key != "body").for_each(|(_, it)| self.put_in(it))
            }
            _ => {}
        }
    }
}
