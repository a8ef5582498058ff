//! The DevTools connection: typed commands out, events routed to the session that they belong to.
//!
//! chromiumoxide's own page handler attaches to every target and waits 30 s on a dead browser, so this uses its
//! connection and protocol types directly.

use anyhow::{Context, Result, anyhow};
use chromiumoxide::cdp::browser_protocol::target::{AttachToTargetParams, TargetId};
use chromiumoxide::error::CdpError;
use chromiumoxide::types::{EventMessage, Message, MethodId};
use chromiumoxide::{Command, Connection, Method};
use futures::StreamExt;
use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::Value;
use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;
use tokio::sync::{mpsc, oneshot};

const REPLY_LIMIT: Duration = Duration::from_secs(20);

/// Parameters stay untyped, since a newer Chromium sends values that the generated enums reject.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    pub method: String,
    session_id: Option<String>,
    #[serde(default)]
    pub params: Value,
}

impl Event {
    pub fn session(&self) -> &str {
        self.session_id.as_deref().unwrap_or_default()
    }

    /// The string at a JSON pointer, or an empty one.
    pub fn text(&self, pointer: &str) -> &str {
        self.params.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
    }
}

impl Method for Event {
    fn identifier(&self) -> MethodId {
        self.method.clone().into()
    }
}

impl EventMessage for Event {
    fn session_id(&self) -> Option<&str> {
        self.session_id.as_deref()
    }
}

/// The connection ended: Chromium crashed or was killed.
#[derive(Debug, thiserror::Error)]
#[error("Chromium exited unexpectedly")]
pub struct BrowserGone;

/// Runs on the connection's task, so it sees events in order with replies. It must not block.
type Listener = Box<dyn FnMut(Event) + Send>;

enum Task {
    Call { session: Option<String>, method: MethodId, params: Value, reply: oneshot::Sender<Result<Value>> },
    Listen { session: Option<String>, listener: Listener },
}

/// A handle on the browser, or on one of its sessions.
#[derive(Clone)]
pub struct Cdp {
    tasks: mpsc::UnboundedSender<Task>,
    session: Option<String>,
}

impl Cdp {
    pub async fn connect(address: &str) -> Result<Self> {
        let connection = Connection::connect(address).await.context("could not connect to Chromium")?;
        let (tasks, inbox) = mpsc::unbounded_channel();
        tokio::spawn(serve(connection, inbox));
        Ok(Self { tasks, session: None })
    }

    pub fn session(&self, id: &str) -> Self {
        Self { tasks: self.tasks.clone(), session: Some(id.into()) }
    }

    /// A session of a target.
    pub async fn attach(&self, target: &TargetId) -> Result<Self> {
        let attach = AttachToTargetParams { target_id: target.clone(), flatten: Some(true) };
        Ok(self.session(self.call(attach).await?.session_id.as_ref()))
    }

    pub fn is_closed(&self) -> bool {
        self.tasks.is_closed()
    }

    pub fn listen(&self, listener: impl FnMut(Event) + Send + 'static) {
        let _ = self.tasks.send(Task::Listen { session: self.session.clone(), listener: Box::new(listener) });
    }

    /// Sends the command at once; the future only waits for its reply.
    pub fn call<C: Command>(&self, command: C) -> impl Future<Output = Result<C::Response>> + Send + use<C> {
        let (reply, answer) = oneshot::channel();
        let method = command.identifier();
        let params = serde_json::to_value(command).unwrap_or_default();
        let _ = self.tasks.send(Task::Call { session: self.session.clone(), method: method.clone(), params, reply });
        async move {
            let answer = tokio::time::timeout(REPLY_LIMIT, answer).await;
            let value =
                answer.with_context(|| format!("Chromium did not answer {method}"))?.map_err(|_| BrowserGone)??;
            Ok(C::response_from_value(value)?)
        }
    }

    /// Sends a command whose reply does not matter.
    pub fn send<C: Command>(&self, command: C) {
        drop(self.call(command));
    }
}

/// Chromium writes half of a surrogate pair as it is, for example from a text that a script cut. Rust's cannot hold one.
fn read_again(error: CdpError) -> Result<Message<Event>, CdpError> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)").expect("the pattern is fixed")
    });
    let CdpError::InvalidMessage(text, _) = &error else { return Err(error) };
    let whole = |found: &Captures| found.get(1).map_or(&found[0], |_| "\u{fffd}").to_string();
    serde_json::from_str(&ESCAPE.replace_all(text, whole)).map_err(|_| error)
}

async fn serve(mut connection: Connection<Event>, mut inbox: mpsc::UnboundedReceiver<Task>) {
    let mut waiting = HashMap::new();
    let mut listeners: HashMap<Option<String>, Listener> = HashMap::new();
    loop {
        tokio::select! {
            task = inbox.recv() => match task {
                Some(Task::Call { session, method, params, reply }) => {
                    if let Ok(id) = connection.submit_command(method, session.map(Into::into), params) {
                        waiting.insert(id, reply);
                    }
                }
                Some(Task::Listen { session, listener }) => drop(listeners.insert(session, listener)),
                None => return,
            },
            message = connection.next() => match message.map(|it| it.or_else(read_again)) {
                Some(Ok(Message::Response(response))) => {
                    let result = response.error.map_or(Ok(response.result.unwrap_or_default()), |it| Err(anyhow!(it.message)));
                    waiting.remove(&response.id).map(|reply| reply.send(result));
                }
                Some(Ok(Message::Event(event))) if event.method == "Target.detachedFromTarget" => {
                    listeners.remove(&Some(event.text("/sessionId").into()));
                }
                Some(Ok(Message::Event(event))) => {
                    if let Some(listener) = listeners.get_mut(&event.session_id) {
                        listener(event);
                    }
                }
                Some(Err(CdpError::InvalidMessage(..))) => {}
                Some(Err(_)) | None => return,
            },
        }
    }
}
