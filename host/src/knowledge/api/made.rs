//! Where the API keeps the record that a create has made. That is not always below the create, nor under its `id`.

use super::Endpoints;
use super::endpoints::Endpoint;
use crate::model::http::Request;
use crate::model::mark::marks_in;
use crate::model::written::{in_a_path, text_of, words_of};
use serde_json::Value;
use url::Url;

const OWN_ADDRESS: &[&str] = &["/url", "/self", "/href", "/@id", "/links/self", "/_links/self/href"];
const NAMES: &[&str] = &["slug", "login", "username", "key", "name"];

impl Endpoints {
    /// `None` unless the answer is a record with a mark that the request has sent. It may also be a parent.
    pub fn address_of_what_is_made(&self, request: &Request) -> Option<String> {
        let answer = request.response_json().filter(|_| request.method == "POST" && request.succeeded())?;
        let record = answer.get("data").filter(|it| it.is_object()).unwrap_or(&answer);
        let sent: Vec<_> = marks_in(request.request_body.as_ref()?).collect();
        let is_marked = |value: &Value| value.as_str().is_some_and(|it| marks_in(it).any(|it| sent.contains(&it)));
        record.as_object()?.values().find(|it| is_marked(it))?;

        let url = Url::parse(&request.url).ok()?;
        let at = |path: &str| format!("{}{}", url.origin().ascii_serialization(), path.trim_end_matches('/'));
        let stated = OWN_ADDRESS.iter().filter_map(|it| record.pointer(it).filter(|it| !request.sends(it))?.as_str());
        // Behind a proxy an app may not know its own host.
        let mut stated =
            request.response_header("location").into_iter().chain(stated).filter_map(|it| url.join(it).ok());
        let is_its_own = |stated: &Url| {
            let last = stated.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
            let is_the_last = |key: &&str| text_of(&record[key]).is_some_and(|it| in_a_path(&it) == last);
            NAMES.iter().chain(&["id", "number"]).any(is_the_last) && self.of_one_record(&at(stated.path())).is_some()
        };
        if let Some(stated) = stated.find(is_its_own) {
            return Some(at(stated.path()));
        }

        let (index, endpoint) = self.of_one_record(&format!("{}/{{}}", at(url.path())))?;
        let parameter = endpoint.route.trim_end_matches('/').rsplit('{').next()?.trim_end_matches('}');
        let declared = self.entry(index)?.parameters().into_iter().find(|it| it.name == parameter)?;
        let last_word = words_of(parameter).pop()?;
        let by_another = match declared.schema["type"].as_str() {
            _ if matches!(last_word.as_str(), "id" | "pk") => None,
            Some("string") if !record["id"].is_string() => {
                NAMES.iter().map(|key| &record[key]).find(|it| is_marked(it))
            }
            _ => record.get("number"),
        };
        let key = record.get(parameter).or(record.get(&last_word)).or(by_another).or(record.get("id"))?;
        Some(format!("{}/{}", at(url.path()), in_a_path(&text_of(key)?)))
    }

    fn of_one_record(&self, address: &str) -> Option<(usize, &Endpoint)> {
        let found = ["GET", "DELETE"].iter().filter_map(|method| self.find(method, address));
        found.map(|it| (it, &self.all[it])).find(|(_, it)| it.route.trim_end_matches('/').ends_with('}'))
    }
}

impl Request {
    /// A record may have an address as one of its fields.
    fn sends(&self, value: &Value) -> bool {
        self.request_body.as_ref().is_some_and(|body| body.contains(&value.to_string()))
    }
}
