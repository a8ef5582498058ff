//! The open sessions. Each has a thread and a browser of its own, and ends when its channel is dropped.

use super::Clock;
use super::reply::Reply;
use anyhow::{Context, Result};
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use serde_json::Value;
use std::collections::HashMap;
use tokio::sync::{mpsc, oneshot};

pub const IDLE_LIMIT: SignedDuration = SignedDuration::from_mins(15);

/// One call of a tool, for a session to carry out.
pub struct ToolCall {
    pub tool: String,
    pub arguments: Value,
    pub answer: oneshot::Sender<Result<Reply>>,
}

pub type Channel = mpsc::UnboundedSender<ToolCall>;

pub struct Sessions {
    open: Mutex<HashMap<String, (Channel, Timestamp)>>,
    clock: Clock,
}

impl Sessions {
    pub fn new(clock: Clock) -> Self {
        Self { open: Mutex::default(), clock }
    }

    pub fn add(&self, id: &str, channel: Channel) {
        self.open.lock().insert(id.into(), (channel, (self.clock)()));
    }

    pub fn remove(&self, id: &str) -> Option<Channel> {
        self.open.lock().remove(id).map(|(channel, _)| channel)
    }

    pub fn expire(&self) {
        let now = (self.clock)();
        self.open.lock().retain(|_, (_, used)| now.duration_since(*used) < IDLE_LIMIT);
    }

    pub fn close_all(&self) {
        self.open.lock().clear();
    }

    /// Counts as a use.
    pub fn channel(&self, id: &str) -> Result<Channel> {
        self.expire();
        let mut open = self.open.lock();
        let (channel, used) = open
            .get_mut(id)
            .with_context(|| format!("the session `{id}` is unknown or has expired; call start_exploration"))?;
        *used = (self.clock)();
        Ok(channel.clone())
    }
}

pub async fn send(channel: &Channel, tool: &str, arguments: Value) -> Result<Reply> {
    let (answer, answered) = oneshot::channel();
    let _ = channel.send(ToolCall { tool: tool.into(), arguments, answer });
    answered.await.ok().context("the session has ended; call start_exploration")?
}
