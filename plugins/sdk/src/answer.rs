//! What came back for a request.

use crate::api::call_in;
use crate::{Operation, Page, Request, Value, Violation, run};

/// A request for a page or for data that the app answered, with both bodies. In GraphQL and the like there is one for
/// each call, with the status that its errors amount to, its arguments and its result.
#[derive(Clone)]
pub struct Answer {
    pub request: Request,
    /// 0 if no response came.
    pub status: u16,
    /// Who sent it.
    pub identity: String,
    /// The position in the step of the page that has it.
    pub page: u32,
    pub sent: String,
    pub text: String,
    /// Null unless the response is JSON.
    pub json: Value,
    /// What the record that it has made goes by in an address, which may be a name.
    pub created: Option<String>,
    /// Among the requests of its page.
    position: u32,
    /// The request that carried it, if it is one of those calls.
    carrier: Option<Box<Answer>>,
}

impl Answer {
    /// `METHOD ROUTE`, by the contract's template where there is one, or the name of its call.
    pub fn name(&self) -> String {
        let name = call_in(&self.request.url).or_else(|| Some(self.operation()?.name()));
        name.unwrap_or_else(|| format!("{} {}", self.request.method, self.request.route))
    }

    pub fn is_a_named_call(&self) -> bool {
        self.carrier.is_some()
    }

    /// As it went over the wire.
    pub fn as_sent(&self) -> &Self {
        self.carrier.as_deref().unwrap_or(self)
    }

    pub fn operation(&self) -> Option<Operation> {
        run::operation_for(&self.request.method, &self.request.url)
    }

    pub fn is_ok(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// A success, or the redirect that follows one.
    pub fn is_accepted(&self) -> bool {
        (200..400).contains(&self.status) && !self.reports_an_error()
    }

    pub fn is_write(&self) -> bool {
        !matches!(self.request.method.as_str(), "GET" | "HEAD" | "OPTIONS")
    }

    pub fn is_direct(&self) -> bool {
        self.request.kind == "direct"
    }

    pub fn header(&self, name: &str) -> &str {
        self.request.response_headers.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    /// Whether the body says that the request failed, whatever the status.
    pub fn reports_an_error(&self) -> bool {
        let is_filled = |value: &Value| match value {
            Value::Array(items) => !items.is_empty(),
            Value::Object(fields) => !fields.is_empty(),
            _ => value == true || value.as_str().is_some_and(|text| !text.is_empty()),
        };
        ["error", "errors", "errorMessage"].iter().any(|key| is_filled(&self.json[key]))
            || ["success", "ok", "valid"].iter().any(|key| self.json[key] == false)
            || matches!(self.json["status"].as_str(), Some("error" | "fail"))
    }

    /// The record or the list, out of any envelope.
    pub fn content(&self) -> &Value {
        let wrapped = ["data", "items", "results", "content", "records"].iter().map(|key| &self.json[key]);
        let mut wrapped = wrapped.filter(|it| self.json.get("id").is_none() && (it.is_array() || it.is_object()));
        wrapped.next().unwrap_or(&self.json)
    }

    /// The id of its record, from the body or else from where it leads.
    pub fn id(&self) -> Option<String> {
        let in_body = ["id", "_id"].iter().find_map(|key| self.content().get(key)).map(ToString::to_string);
        in_body.or_else(|| {
            Some(self.header("location").into()).filter(|it: &String| it.contains(|c: char| c.is_ascii_digit()))
        })
    }

    /// One line for a verdict's evidence.
    pub fn summary(&self) -> String {
        let sent = if self.sent.is_empty() { String::new() } else { format!(" with {:.200}", self.sent) };
        let Self { request: Request { method, url, .. }, identity, status, text, .. } = self.as_sent();
        let name = if self.is_a_named_call() { format!("{} by ", self.name()) } else { String::new() };
        format!("{name}{method} {url:.200}{sent} as `{identity}` answered {status} {text:.300}").trim_end().into()
    }
}

impl Page<'_> {
    /// The app's own page loads and calls since the page before, less those that the bounds stopped.
    pub fn answers(&self) -> Vec<Answer> {
        let is_wanted = |it: &Request| {
            it.first_party && !it.blocked && ["document", "xhr", "fetch", "direct"].contains(&it.kind.as_str())
        };
        let answer = |position, request: Request, sent: Option<String>, text: Option<String>| Answer {
            status: request.status.unwrap_or(0),
            identity: self.identity(),
            page: self.index(),
            sent: sent.unwrap_or_default(),
            json: text.as_deref().and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default(),
            text: text.unwrap_or_default(),
            created: (request.method == "POST").then(|| self.raw().created_id(position)).flatten(),
            request,
            position,
            carrier: None,
        };
        let mut answers = Vec::new();
        for (at, request) in (0..).zip(self.requests()).filter(|(_, it)| is_wanted(it)) {
            let whole = answer(at, request, self.raw().request_body(at), self.raw().response_body(at));
            let calls = self.raw().calls(at);
            // A batch that a probe has sent is one thing to it.
            if calls.is_empty() || (calls.len() > 1 && whole.is_direct()) {
                answers.push(whole);
                continue;
            }
            let carried = |it: Answer| Answer { carrier: Some(whole.clone().into()), ..it };
            answers.extend(calls.into_iter().map(|it| carried(answer(at, it.request, it.arguments, it.outcome))));
        }
        answers
    }

    /// How one of its answers differs from the contract. `None` if it could not be checked.
    pub fn violations(&self, answer: &Answer) -> Option<Vec<Violation>> {
        self.raw().violations(answer.position)
    }

    /// The answer to the direct request that led to this page.
    pub fn answer(&self) -> Option<Answer> {
        self.answers().into_iter().find(Answer::is_direct)
    }
}
