//! Everything one running shop holds in memory.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::{extract::State, http::StatusCode};

use super::{
    accounts::{self, User},
    bugs::Bug,
    catalogue::Catalogue,
    messages::Message,
    orders::{self, Order},
    session::Sessions,
};

/// The handle that every handler receives.
#[derive(Clone)]
pub struct App {
    pub bugs: Arc<[Bug]>,
    store: Arc<Mutex<Store>>,
}

impl App {
    pub fn new(bugs: &[Bug]) -> Self {
        App { bugs: bugs.into(), store: Arc::new(Mutex::new(Store::seed(Sessions::default()))) }
    }

    pub fn has(&self, bug: Bug) -> bool {
        self.bugs.contains(&bug)
    }

    pub fn store(&self) -> MutexGuard<'_, Store> {
        // One panicking handler must not take every later request down with it.
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Store {
    pub catalogue: Catalogue,
    pub users: Vec<User>,
    pub orders: Vec<Order>,
    pub messages: Vec<Message>,
    pub sessions: Sessions,
}

impl Store {
    fn seed(sessions: Sessions) -> Self {
        let catalogue = Catalogue::seed();
        Store { orders: orders::seed(&catalogue), catalogue, users: accounts::seed(), messages: Vec::new(), sessions }
    }

    pub fn user(&self, id: u32) -> Option<&User> {
        self.users.iter().find(|user| user.id == id)
    }
}

/// Restores the seed data. Sign-ins survive, so a tester can reset between runs without logging in again.
pub async fn reset(State(app): State<App>) -> StatusCode {
    let mut store = app.store();
    let mut sessions = std::mem::take(&mut store.sessions);
    sessions.empty_carts();
    *store = Store::seed(sessions);
    StatusCode::NO_CONTENT
}
