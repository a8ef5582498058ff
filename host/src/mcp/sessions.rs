//! The open sessions. Each has a thread and a browser of its own, and ends when its line is dropped.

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
pub struct Order {
    pub tool: String,
    pub arguments: Value,
    pub answer: oneshot::Sender<Result<Reply>>,
}

pub type Line = mpsc::UnboundedSender<Order>;

pub struct Sessions {
    open: Mutex<HashMap<String, (Line, Timestamp)>>,
    clock: Clock,
}

impl Sessions {
    pub fn new(clock: Clock) -> Self {
        Self { open: Mutex::default(), clock }
    }

    pub fn add(&self, id: &str, line: Line) {
        self.open.lock().insert(id.into(), (line, (self.clock)()));
    }

    pub fn remove(&self, id: &str) -> Option<Line> {
        self.open.lock().remove(id).map(|(line, _)| line)
    }

    pub fn expire(&self) {
        let now = (self.clock)();
        self.open.lock().retain(|_, (_, used)| now.duration_since(*used) < IDLE_LIMIT);
    }

    pub fn close_all(&self) {
        self.open.lock().clear();
    }

    /// Counts as a use.
    pub fn line(&self, id: &str) -> Result<Line> {
        self.expire();
        let mut open = self.open.lock();
        let (line, used) = open
            .get_mut(id)
            .with_context(|| format!("the session `{id}` is unknown or has expired; call start_exploration"))?;
        *used = (self.clock)();
        Ok(line.clone())
    }
}

pub async fn order(line: &Line, tool: &str, arguments: Value) -> Result<Reply> {
    let (answer, answered) = oneshot::channel();
    let _ = line.send(Order { tool: tool.into(), arguments, answer });
    answered.await.ok().context("the session has ended; call start_exploration")?
}
