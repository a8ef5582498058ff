//! Direct requests to the API.

use crate::{Action, Answer, Operation, Parameter, Priority, Probe, Script, ScriptResult, Value, run};

/// An operation that was only guessed may not exist, so its probes come after all others.
const GUESS_DIVISOR: f32 = 10.0;

/// A request to send. It goes as the probe's own identity unless [`Call::by`] names another.
#[derive(Clone, PartialEq)]
pub struct Call {
    method: String,
    url: String,
    extra: Vec<(String, String)>,
}

impl Call {
    pub fn new(method: &str, url: impl Into<String>) -> Self {
        Self { method: method.into(), url: url.into(), extra: Vec::new() }
    }

    pub fn get(url: impl Into<String>) -> Self {
        Self::new("GET", url)
    }

    /// `as`, `anonymous`, a further role, or `spare` for a second session of `as` that the probe may end.
    pub fn by(self, identity: &str) -> Self {
        self.set("as", identity)
    }

    pub fn body(self, body: impl ToString) -> Self {
        self.set("body", &body.to_string())
    }

    /// An empty value leaves the header out.
    pub fn header(self, name: &str, value: &str) -> Self {
        self.set(&format!("header:{name}"), value)
    }

    /// Sends several copies at once. `{copy}` in the body is the number of each.
    pub fn times(self, copies: usize) -> Self {
        self.set("times", &copies.to_string())
    }

    pub fn method(&self) -> &str {
        &self.method
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn to(self, url: impl Into<String>) -> Self {
        Self { url: url.into(), ..self }
    }

    pub(crate) fn set(mut self, key: &str, value: &str) -> Self {
        self.extra.retain(|(known, _)| known != key);
        self.extra.push((key.into(), value.into()));
        self
    }
}

impl From<Call> for Action {
    fn from(Call { method, url, extra }: Call) -> Self {
        Self { extra, ..Self::new("request", None, &format!("{method} {url}")) }
    }
}

impl Operation {
    /// `METHOD ROUTE`, or the name of a call that shares its address with others.
    pub fn name(&self) -> String {
        call_in(&self.url).unwrap_or_else(|| format!("{} {}", self.method, self.route))
    }

    /// Whether it shares its address with others, as in GraphQL. Its method and its route then only say what it does,
    /// and the host makes the real request.
    pub fn is_a_named_call(&self) -> bool {
        call_in(&self.url).is_some()
    }

    /// Whether its body goes as the JSON that a lens writes, and not as a form or the like, in which all is text.
    pub fn sends_json(&self) -> bool {
        self.body.is_some() && run::body_type(&self.method, &self.url).is_none_or(|it| it.contains("json"))
    }

    pub fn is_about_any(&self, concepts: &[&str]) -> bool {
        self.topics.iter().any(|topic| concepts.contains(&topic.as_str()))
    }

    pub fn is_read(&self) -> bool {
        self.method == "GET"
    }

    /// Whether it starts, renews or ends a session, or handles credentials. Odd input there could lock the account.
    pub fn manages_sessions(&self) -> bool {
        self.is_about_any(&["sign-in", "sign-out", "refresh", "password", "credential", "one-time-code"])
    }

    /// A scripted probe of this operation. One whose address is only guessed waits, in case a real id turns up.
    pub fn probe(&self, plan: &str, summary: &str, reason: impl Into<String>, priority: impl Into<Priority>) -> Probe {
        let priority = f32::from(priority.into());
        let probe = Probe::of_page(format!("{summary}: {}", self.name()), reason).scripted(plan);
        probe.priority(if self.guessed { priority / GUESS_DIVISOR } else { priority })
    }

    pub fn normal(&self) -> Call {
        self.body.iter().fold(Call::new(&self.method, &self.url), Call::body)
    }

    pub fn json_body(&self) -> Option<Value> {
        serde_json::from_str(self.body.as_ref()?).ok().filter(Value::is_object)
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|it| it.name == name)
    }

    /// The normal request with one input changed, or left out.
    pub fn varied(&self, parameter: &Parameter, value: Option<&Value>) -> Call {
        let text = value.map(|it| encoded(&it.as_str().map_or_else(|| it.to_string(), Into::into)));
        let call = self.normal();
        match (parameter.place.as_str(), self.json_body()) {
            ("body", Some(Value::Object(mut fields))) => {
                fields.remove(&parameter.name);
                fields.extend(value.map(|value| (parameter.name.clone(), value.clone())));
                call.body(Value::Object(fields))
            }
            ("path", _) => call.to(self.with_segment(&parameter.name, &text.unwrap_or_default())),
            _ => call.to(with_query(&self.url, &parameter.name, text.as_deref())),
        }
    }

    fn with_segment(&self, name: &str, text: &str) -> String {
        let (path, query) = self.url.split_at(self.url.find('?').unwrap_or(self.url.len()));
        let from_the_end = self.route.rsplit('/').position(|segment| segment.starts_with(&format!("{{{name}}}")));
        let mut segments: Vec<_> = path.rsplit('/').collect();
        from_the_end.and_then(|at| segments.get_mut(at)).into_iter().for_each(|segment| *segment = text);
        segments.reverse();
        segments.join("/") + query
    }

    /// The address of the list that its record is in.
    pub fn collection(&self) -> Option<&str> {
        self.url.split('?').next()?.rsplit_once('/').filter(|_| self.route.ends_with('}')).map(|(list, _)| list)
    }

    /// The operation that makes its record.
    pub fn creator(&self) -> Option<Self> {
        run::operation_for("POST", self.collection()?)
    }

    /// The normal address with a query parameter set.
    pub fn url_with(&self, pairs: &[(&str, u64)]) -> String {
        pairs.iter().fold(self.url.clone(), |url, (name, value)| with_query(&url, name, Some(&value.to_string())))
    }
}

impl Parameter {
    pub fn json_schema(&self) -> Value {
        serde_json::from_str(&self.schema).unwrap_or_default()
    }

    pub fn json_value(&self) -> Option<Value> {
        serde_json::from_str(self.value.as_ref()?).ok()
    }
}

pub(crate) fn call_in(url: &str) -> Option<String> {
    Some(url.split(['?', '&']).skip(1).find_map(|it| it.strip_prefix("_call="))?.replace("%2F", "/"))
}

fn with_query(url: &str, name: &str, value: Option<&str>) -> String {
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let others = query.split('&').filter(|pair| !pair.is_empty() && pair.split('=').next() != Some(name));
    let pairs: Vec<_> = others.map(String::from).chain(value.map(|value| format!("{name}={value}"))).collect();
    if pairs.is_empty() { path.into() } else { format!("{path}?{}", pairs.join("&")) }
}

fn encoded(text: &str) -> String {
    let encode = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"-._".contains(&byte) {
            char::from(byte).into()
        } else {
            format!("%{byte:02X}")
        }
    };
    text.bytes().map(encode).collect()
}

impl Script<'_> {
    /// The operation that the probe is about.
    pub fn operation(&self) -> ScriptResult<Operation> {
        Ok(self.start().operation().ok_or("the probe is not about an operation")?)
    }

    pub fn send(&mut self, call: Call) -> ScriptResult<Answer> {
        Ok(self.act(call.into())?.answer().filter(|it| it.status > 0).ok_or("the request got no answer")?)
    }

    /// Sends the normal request, and returns the operation with the address that it went to. A record that is to be
    /// changed is made first where that is possible, so that nobody else's is.
    pub fn baseline(&mut self) -> ScriptResult<(Operation, Answer)> {
        let mut operation = self.operation()?;
        if !operation.is_read() && (!operation.proven || operation.method == "DELETE") {
            operation.url = self.own_record()?.unwrap_or(operation.url);
        }
        let mut answer = self.send(operation.normal())?;
        // The record that it worked on has gone since.
        if answer.status == 404 && operation.proven && matches!(operation.method.as_str(), "PUT" | "PATCH") {
            operation.url = self.own_record()?.unwrap_or(operation.url);
            answer = self.send(operation.normal())?;
        }
        Ok((operation, answer))
    }

    /// As [`Script::baseline`], but gives up unless it succeeds.
    pub fn working_baseline(&mut self) -> ScriptResult<(Operation, Answer)> {
        let (operation, answer) = self.baseline()?;
        if answer.is_ok() {
            Ok((operation, answer))
        } else {
            Err(format!("the normal request got {}", answer.status).as_str().into())
        }
    }

    /// Makes a record of the kind that the operation is about, and returns its address.
    pub fn own_record(&mut self) -> ScriptResult<Option<String>> {
        let operation = self.operation()?;
        let Some((creator, list)) = operation.creator().zip(operation.collection()) else { return Ok(None) };
        let made = self.send(creator.normal().to(list))?;
        Ok(made.created.map(|_| format!("{list}/{{created}}")))
    }
}
