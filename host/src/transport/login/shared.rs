//! One session of the app, used from several browser contexts. The app may replace its cookie or token at any time,
//! so a context takes over what the one before it was given.

use crate::config::charter::{Cookie, Database, Item, OriginStorage, StorageState, Store};
use crate::config::secrets::is_secret_header;
use crate::transport::driver::Storage;
use anyhow::Result;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use tokio::sync::{Mutex, OwnedMutexGuard};

pub struct SharedSession {
    state: Mutex<State>,
    /// Two contexts that acted at once have spoilt each other's session.
    takes_turns: AtomicBool,
    turn: Arc<Mutex<()>>,
}

struct State {
    latest: StorageState,
    /// The context that used the session last. It stays open until it has been read.
    holder: Option<Arc<Context>>,
}

struct Context {
    storage: Arc<dyn Storage>,
    /// What it held when it was last read or written. Only what differs from that is news.
    known: parking_lot::Mutex<StorageState>,
}

/// One context's part in a shared session.
pub struct Share {
    session: Arc<SharedSession>,
    context: Arc<Context>,
}

impl SharedSession {
    pub fn new(latest: StorageState) -> Arc<Self> {
        Arc::new(Self { state: State { latest, holder: None }.into(), takes_turns: false.into(), turn: Arc::default() })
    }

    /// `None` while there is no session to share.
    pub async fn current(&self) -> Option<StorageState> {
        let mut state = self.state.lock().await;
        state.read_holder().await;
        Some(state.latest.clone()).filter(|it| !it.is_empty())
    }

    /// Goes on with a session that has just been signed in to.
    pub async fn replace(&self, latest: StorageState) {
        *self.state.lock().await = State { latest, holder: None };
    }

    /// For a context that holds `known`.
    pub fn share(self: &Arc<Self>, storage: Arc<dyn Storage>, known: StorageState) -> Share {
        Share { session: self.clone(), context: Arc::new(Context { storage, known: known.into() }) }
    }
}

impl State {
    /// A context that has crashed has nothing to hand over.
    async fn read_holder(&mut self) {
        let Some(holder) = &self.holder else { return };
        let origins: Vec<_> = self.latest.origins.iter().map(|it| it.origin.clone()).collect();
        if let Ok(now) = holder.storage.read(&origins).await {
            let mut known = holder.known.lock();
            let news = of_the_session(news_in(&now, &known), &self.latest);
            apply(&mut known, &news);
            apply(&mut self.latest, &news);
        }
    }
}

impl Share {
    /// Brings this context up to date before it is used, and says whether that changed it.
    pub async fn take_over(&self) -> Result<bool> {
        let mut state = self.session.state.lock().await;
        if state.holder.as_ref().is_some_and(|it| Arc::ptr_eq(it, &self.context)) {
            return Ok(false);
        }
        state.read_holder().await;
        let news = news_in(&state.latest, &self.context.known.lock());
        self.context.storage.write(&news).await?;
        apply(&mut self.context.known.lock(), &news);
        state.holder = Some(self.context.clone());
        Ok(!news.is_empty())
    }

    /// Hands over what this context has, and keeps what it does next from the others.
    pub async fn leave(self) {
        let mut state = self.session.state.lock().await;
        if state.holder.as_ref().is_some_and(|it| Arc::ptr_eq(it, &self.context)) {
            state.read_holder().await;
            state.holder = None;
        }
    }

    /// To be held for one action.
    pub async fn turn(&self) -> Option<OwnedMutexGuard<()>> {
        match self.session.takes_turns.load(Ordering::Relaxed) {
            true => Some(self.session.turn.clone().lock_owned().await),
            false => None,
        }
    }

    /// Lets only one context act at a time from now on, and says whether that is new.
    pub fn take_turns(&self) -> bool {
        !self.session.takes_turns.swap(true, Ordering::Relaxed)
    }
}

/// A cookie, an item or a store, which replaces an earlier one of its name.
trait Entry: Clone {
    fn is_named_as(&self, other: &Self) -> bool;

    /// One that was emptied is no news: a context that signed out does not sign the others out.
    fn is_news_after(&self, earlier: Option<&Self>) -> bool;

    fn among<'a>(&self, others: &'a [Self]) -> Option<&'a Self> {
        others.iter().find(|it| self.is_named_as(it))
    }
}

impl Entry for Cookie {
    fn is_named_as(&self, other: &Self) -> bool {
        (&self.name, &self.domain, &self.path) == (&other.name, &other.domain, &other.path)
    }

    fn is_news_after(&self, earlier: Option<&Self>) -> bool {
        !self.value.is_empty() && earlier.is_none_or(|it| it.value != self.value || it.expires + 1.0 < self.expires)
    }
}

impl Entry for Item {
    fn is_named_as(&self, other: &Self) -> bool {
        self.name == other.name
    }

    fn is_news_after(&self, earlier: Option<&Self>) -> bool {
        !self.value.is_empty() && earlier != Some(self)
    }
}

impl Entry for Store {
    fn is_named_as(&self, other: &Self) -> bool {
        self.name == other.name
    }

    fn is_news_after(&self, earlier: Option<&Self>) -> bool {
        !self.records.is_empty() && earlier.is_none_or(|it| it.records != self.records)
    }
}

fn storage_of<'a>(state: &'a StorageState, origin: &str) -> &'a OriginStorage {
    static NOTHING: OriginStorage = OriginStorage {
        origin: String::new(),
        local_storage: Vec::new(),
        session_storage: Vec::new(),
        databases: Vec::new(),
    };
    state.origins.iter().find(|it| it.origin == origin).unwrap_or(&NOTHING)
}

fn stores_of<'a>(storage: &'a OriginStorage, database: &str) -> &'a [Store] {
    storage.databases.iter().find(|it| it.name == database).map_or(&[], |it| &it.stores)
}

fn news_in(now: &StorageState, earlier: &StorageState) -> StorageState {
    fn news<T: Entry>(now: &[T], earlier: &[T]) -> Vec<T> {
        now.iter().filter(|it| it.is_news_after(it.among(earlier))).cloned().collect()
    }
    let of_origin = |now: &OriginStorage| {
        let earlier = storage_of(earlier, &now.origin);
        let of_database = |it: &Database| {
            let stores = news(&it.stores, stores_of(earlier, &it.name));
            (!stores.is_empty()).then(|| Database { name: it.name.clone(), version: it.version, stores })
        };
        OriginStorage {
            origin: now.origin.clone(),
            local_storage: news(&now.local_storage, &earlier.local_storage),
            session_storage: news(&now.session_storage, &earlier.session_storage),
            databases: now.databases.iter().filter_map(of_database).collect(),
        }
    };
    StorageState { cookies: news(&now.cookies, &earlier.cookies), origins: now.origins.iter().map(of_origin).collect() }
}

/// What the session began with, and what looks like a credential. The rest is what the app stored for one context,
/// which a fresh one must not have.
fn of_the_session(mut news: StorageState, session: &StorageState) -> StorageState {
    news.cookies.retain(|it| it.among(&session.cookies).is_some() || it.http_only || is_secret_header(&it.name));
    for stored in &mut news.origins {
        let known = storage_of(session, &stored.origin);
        stored.local_storage.retain(|it| it.among(&known.local_storage).is_some() || is_secret_header(&it.name));
        stored.session_storage.retain(|it| it.among(&known.session_storage).is_some() || is_secret_header(&it.name));
        for Database { name, stores, .. } in &mut stored.databases {
            stores.retain(|it| it.among(stores_of(known, name)).is_some_and(|known| !known.records.is_empty()));
        }
    }
    news
}

fn apply(state: &mut StorageState, news: &StorageState) {
    fn put<T: Entry>(entries: &mut Vec<T>, news: &[T]) {
        entries.retain(|it| it.among(news).is_none());
        entries.extend_from_slice(news);
    }
    put(&mut state.cookies, &news.cookies);
    for news in &news.origins {
        let Some(stored) = state.origins.iter_mut().find(|it| it.origin == news.origin) else {
            state.origins.push(news.clone());
            continue;
        };
        put(&mut stored.local_storage, &news.local_storage);
        put(&mut stored.session_storage, &news.session_storage);
        for database in &news.databases {
            match stored.databases.iter_mut().find(|it| it.name == database.name) {
                Some(known) => put(&mut known.stores, &database.stores),
                None => stored.databases.push(database.clone()),
            }
        }
    }
}

#[async_trait::async_trait]
impl Storage for parking_lot::Mutex<StorageState> {
    async fn read(&self, _: &[String]) -> Result<StorageState> {
        Ok(self.lock().clone())
    }

    async fn write(&self, state: &StorageState) -> Result<()> {
        apply(&mut self.lock(), state);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Memory = Arc<parking_lot::Mutex<StorageState>>;

    fn cookies(header: &str) -> StorageState {
        let url = "http://app.test/".parse().unwrap();
        StorageState { cookies: Cookie::all_in(header, &url).collect(), ..StorageState::default() }
    }

    async fn context(session: &Arc<SharedSession>) -> (Memory, Share) {
        let state = session.current().await.unwrap();
        let memory = Memory::new(state.clone().into());
        (memory.clone(), session.share(memory, state))
    }

    fn header(memory: &Memory) -> String {
        memory.lock().cookie_header(&"http://app.test/".parse().unwrap()).unwrap()
    }

    #[tokio::test]
    async fn a_context_takes_over_the_session_and_nothing_else() {
        let session = SharedSession::new(cookies("sid=1"));
        let (first, first_share) = context(&session).await;
        first_share.take_over().await.unwrap();
        first.write(&cookies("sid=2; theme=dark")).await.unwrap();
        let (second, second_share) = context(&session).await;
        assert_eq!(header(&second), "sid=2");

        second_share.take_over().await.unwrap();
        second.write(&cookies("sid=3")).await.unwrap();
        assert!(first_share.take_over().await.unwrap());
        assert_eq!(header(&first), "theme=dark; sid=3");
    }

    #[tokio::test]
    async fn an_older_or_a_spoilt_session_is_not_handed_over() {
        let session = SharedSession::new(cookies("sid=1"));
        let ((first, first_share), (second, second_share)) = (context(&session).await, context(&session).await);
        second_share.take_over().await.unwrap();
        first.write(&cookies("sid=2")).await.unwrap();
        assert!(!first_share.take_over().await.unwrap());

        second_share.take_over().await.unwrap();
        second_share.leave().await;
        second.write(&cookies("sid=expired")).await.unwrap();
        first_share.take_over().await.unwrap();
        assert_eq!(header(&first), "sid=2");
    }
}
