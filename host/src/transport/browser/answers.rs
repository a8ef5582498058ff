//! The answers that a page is still to get over its WebSockets and streams. Nothing marks a message as an answer, so it
//! is one that follows a question and is not what the channel carries anyway.

use super::habits::{Habits, is_a_heartbeat, shape_of};
use crate::model::page::route_of;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use url::Url;

const SECOND: Duration = Duration::from_secs(1);
/// Messages that are closer together than this are one piece.
const ONE_PIECE: Duration = Duration::from_millis(60);
const PROMPT: Duration = Duration::from_millis(200);
/// How long more may follow an answer that the page has drawn, and one that may be only a receipt.
const AFTER_A_DRAWN_ANSWER: Duration = Duration::from_millis(300);
const AFTER_A_RECEIPT: Duration = Duration::from_millis(1500);
/// A page that is told to reload may first fetch what has changed.
const UNTIL_A_RELOAD: Duration = Duration::from_secs(2);

/// Stands as the channel of an outcome that a response has promised.
const PROMISE: &str = "promise";

/// Why the page is doing what it does now.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Cause {
    #[default]
    None,
    Load,
    Input,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Socket,
    /// A socket of a worker that outlives the page's document.
    SharedSocket,
    Events,
    /// The body of a call.
    Body,
}

struct Channel {
    name: String,
    medium: Medium,
    /// It has been open since an earlier reading, and so is no ordinary response.
    is_standing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Handshake,
    /// What a channel says first.
    Greeting,
    /// All that a new stream has to say.
    Stream,
    Message,
    /// The outcome of a request whose response was only a receipt. It may come over any channel.
    Outcome,
}

struct Question {
    kind: Kind,
    key: String,
    /// The channel's name, or for a stream its id.
    channel: String,
    is_of_an_input: bool,
    since: Instant,
    patience: Duration,
    heard: Vec<(Instant, String)>,
    /// Whether the page has drawn the latest message, once it has been asked.
    is_drawn: Option<bool>,
}

impl Question {
    fn family(&self) -> String {
        format!("{:?} {} {}", self.kind, self.channel, self.is_of_an_input)
    }

    fn has_pieces(&self) -> bool {
        self.heard.first().zip(self.heard.last()).is_some_and(|(first, last)| last.0 - first.0 > ONE_PIECE)
    }

    /// What comes late in a load and draws nothing is as likely the first of the pushes, and not worth waiting for.
    fn is_answered(&self, habits: &Habits) -> bool {
        let is_worth_it =
            |at: &Instant| self.is_of_an_input || self.is_drawn == Some(true) || *at - self.since < PROMPT;
        self.heard.iter().any(|(at, shape)| !habits.is_routine(shape) && is_worth_it(at))
    }

    /// What still flows then will not stop.
    fn limit(&self) -> Instant {
        self.since + if self.is_of_an_input { 7 * SECOND } else { 2 * SECOND }
    }

    fn deadline(&self, habits: &Habits) -> Instant {
        let Some((last, _)) = self.heard.last() else { return self.since + self.patience };
        let gap = match self.is_drawn {
            _ if self.kind == Kind::Stream => self.patience,
            _ if self.has_pieces() => SECOND,
            _ if habits.brief.contains(&self.key) => Duration::ZERO,
            None => Duration::ZERO,
            Some(false) if self.is_of_an_input => AFTER_A_RECEIPT,
            Some(_) => AFTER_A_DRAWN_ANSWER,
        };
        self.limit().min(*last + gap)
    }
}

#[derive(Default)]
pub struct Answers {
    habits: Arc<Mutex<Habits>>,
    pub cause: Cause,
    /// By request id.
    channels: HashMap<String, Channel>,
    questions: Vec<Question>,
    /// The latest message that nothing had asked for.
    news: Option<(Instant, String)>,
    has_lost_a_socket: bool,
    /// An input has sent a message since the last reading.
    pub has_spoken: bool,
}

fn name_of(url: &Url) -> String {
    format!("{}{}", url.authority(), route_of(url.as_str()))
}

impl Answers {
    pub fn new(habits: Arc<Mutex<Habits>>) -> Self {
        Self { habits, ..Self::default() }
    }

    pub fn are_awaited(&self) -> bool {
        let (now, habits) = (Instant::now(), self.habits.lock());
        self.questions.iter().any(|it| now < it.deadline(&habits))
    }

    /// `longest` is the wait after an input, and after a load.
    fn ask(&mut self, kind: Kind, channel: &str, key: String, longest: [Duration; 2]) {
        let (is_of_an_input, since) = (self.cause == Cause::Input, Instant::now());
        let (channel, patience) = (channel.into(), longest[usize::from(!is_of_an_input)]);
        let mut question =
            Question { kind, key, channel, is_of_an_input, since, patience, heard: Vec::new(), is_drawn: None };
        let is_weighty = is_of_an_input && (kind == Kind::Message || question.channel == PROMISE);
        question.patience = self.habits.lock().patience_with(&question.key, &question.family(), patience, is_weighty);
        // What is sent again and again must not hold the page for ever.
        let is_repeated = self.questions.iter().filter(|it| it.key == question.key).count() >= 3;
        if self.cause != Cause::None && !is_repeated {
            self.questions.push(question);
        }
    }

    pub fn open(&mut self, id: &str, url: &Url, medium: Medium) {
        let name = name_of(url);
        if self.channels.insert(id.into(), Channel { name: name.clone(), medium, is_standing: false }).is_some() {
            return;
        }
        let is_endless = self.habits.lock().endless.contains(&name);
        match medium {
            Medium::Socket | Medium::SharedSocket => {
                self.ask(Kind::Handshake, id, format!("reach {name}"), [2 * SECOND; 2])
            }
            _ if is_endless => self.note_connected(id),
            _ => self.ask(Kind::Stream, id, name, [3 * SECOND, SECOND]),
        }
    }

    pub fn is_open(&self, id: &str) -> bool {
        self.channels.contains_key(id)
    }

    pub fn is_a_body(&self, id: &str) -> bool {
        self.channels.get(id).is_some_and(|it| it.medium == Medium::Body)
    }

    pub fn note_connected(&mut self, id: &str) {
        self.questions.retain(|it| it.channel != id);
        if let Some(name) = self.channels.get(id).map(|it| it.name.clone()) {
            self.ask(Kind::Greeting, &name, format!("open {name}"), [3 * SECOND, SECOND]);
        }
    }

    pub fn close(&mut self, id: &str) {
        let Some(closed) = self.channels.remove(id) else { return };
        let is_the_last = self.channels.values().all(|it| it.name != closed.name);
        self.questions.retain(|it| it.channel != id && !(is_the_last && it.channel == closed.name));
        self.has_lost_a_socket |= closed.medium == Medium::Socket && closed.is_standing;
    }

    /// For a message that leaves over a WebSocket. It `is_timed` if a background timer sent it.
    pub fn note_sent(&mut self, url: &Url, text: &str, is_timed: bool) {
        let name = name_of(url);
        let key = format!("send {name} {}", shape_of(text, 8));
        if is_timed || self.cause == Cause::None {
            self.habits.lock().note_unprompted(&key);
            return self.questions.retain(|it| it.key != key);
        }
        let is_routine = is_a_heartbeat(text) || self.habits.lock().is_routine(&key);
        if !is_routine && self.channels.values().any(|it| it.name == name) {
            self.has_spoken |= self.cause == Cause::Input;
            self.ask(Kind::Message, &name, key, [5 * SECOND, 2 * SECOND]);
        }
    }

    /// For a write whose response holds nothing to show. It `is_promised` if that says that more is to come.
    pub fn note_receipt(&mut self, endpoint: String, is_promised: bool) {
        if self.channels.values().any(|it| it.is_standing) && self.questions.iter().all(|it| it.key != endpoint) {
            let (family, longest) = if is_promised { (PROMISE, 5 * SECOND) } else { ("receipt", AFTER_A_RECEIPT) };
            self.ask(Kind::Outcome, family, endpoint, [longest, Duration::ZERO]);
        }
    }

    /// For a message, or a piece of a body. Says whether something waited for it.
    pub fn hear(&mut self, id: &str, text: &str) -> bool {
        let Some(Channel { name, medium, is_standing }) = self.channels.get(id) else { return false };
        let (now, shape) = (Instant::now(), format!("get {name} {}", shape_of(text, 4)));
        let mut habits = self.habits.lock();
        let is_noise = is_a_heartbeat(text) || habits.is_routine(&shape);
        let is_a_response = *medium == Medium::Body && !is_standing;
        let mut is_awaited = false;
        for question in self.questions.iter_mut().filter(|it| now < it.limit()) {
            let answers_it = match question.kind {
                Kind::Handshake => false,
                Kind::Stream => question.channel == id && !is_a_heartbeat(text),
                Kind::Greeting if question.channel == *name && is_noise => {
                    question.patience = Duration::ZERO;
                    false
                }
                Kind::Greeting | Kind::Message => question.channel == *name && !is_noise,
                Kind::Outcome => !is_noise && !is_a_response,
            };
            if answers_it {
                question.heard.push((now, shape.clone()));
                (question.is_drawn, is_awaited) = (None, true);
            }
        }
        if !is_awaited && !is_noise && !is_a_response {
            habits.note_unprompted(&shape);
            self.news = Some((now, shape));
        }
        is_awaited
    }

    pub fn note_drawn(&mut self, is_drawn: bool) {
        self.questions.iter_mut().for_each(|it| it.is_drawn = Some(is_drawn));
    }

    /// For a page that is about to reload itself: whether its server told it to, or went away.
    pub fn explain_a_reload(&mut self) -> bool {
        let order = self.news.take().filter(|(at, _)| at.elapsed() < UNTIL_A_RELOAD);
        order.iter().for_each(|(_, shape)| self.habits.lock().forget(shape));
        (order.is_some() || self.has_lost_a_socket) && !self.has_spoken
    }

    /// The page has loaded another document.
    pub fn arrive(&mut self) {
        self.channels.retain(|_, it| it.medium == Medium::SharedSocket);
        self.questions.clear();
        (self.news, self.has_lost_a_socket) = (None, false);
        if self.cause == Cause::Input {
            self.cause = Cause::Load;
        }
    }

    /// Learns from how the wait went.
    pub fn conclude(&mut self) {
        let mut habits = self.habits.lock();
        for question in self.questions.drain(..) {
            let has_never_stopped = question.has_pieces() && question.deadline(&habits) == question.limit();
            if has_never_stopped {
                let repeats = |shape: &&String| question.heard.iter().filter(|(_, it)| it == *shape).count() > 1;
                question.heard.iter().map(|(_, shape)| shape).filter(repeats).for_each(|it| habits.note_routine(it));
            }
            match question.kind {
                // One that had ended would not be here.
                Kind::Stream => drop(habits.endless.insert(question.key)),
                _ => {
                    let is_answered = question.is_answered(&habits);
                    habits.note_outcome(&question.key, &question.family(), is_answered);
                    if question.has_pieces() {
                        habits.brief.remove(&question.key);
                    } else if !question.heard.is_empty() {
                        habits.brief.insert(question.key);
                    }
                }
            }
        }
        self.channels.values_mut().for_each(|it| it.is_standing = true);
        (self.cause, self.has_spoken) = (Cause::None, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn connected() -> (Answers, Url) {
        let (mut answers, url) = (Answers::default(), Url::parse("ws://app.test/live?id=1").unwrap());
        answers.open("1", &url, Medium::Socket);
        answers.conclude();
        answers.cause = Cause::Input;
        (answers, url)
    }

    #[test]
    fn a_heartbeat_is_no_question_and_a_push_is_no_answer() {
        let (mut answers, url) = connected();
        answers.note_sent(&url, r#"{"type":"ping"}"#, false);
        answers.note_sent(&url, "still here", true);
        ["price 1", "price 2"].iter().for_each(|it| assert!(!answers.hear("1", it)));
        assert!(!answers.are_awaited());

        answers.note_sent(&url, "open reports", false);
        assert!(!answers.hear("1", "price 3") && !answers.hear("1", "pong") && answers.are_awaited());
        assert!(answers.hear("1", "<a>Yearly</a>") && !answers.are_awaited());
    }

    #[test]
    fn what_got_no_answer_is_not_waited_for_again() {
        let (mut answers, url) = connected();
        let mut is_awaited = |text| {
            answers.cause = Cause::Input;
            answers.note_sent(&url, text, false);
            let is_awaited = answers.are_awaited();
            answers.conclude();
            is_awaited
        };
        assert_eq!(["seen 1", "seen 2", "scrolled", "open"].map(&mut is_awaited), [true, false, true, true]);
    }

    #[test]
    fn an_order_to_reload_never_becomes_noise() {
        let (mut answers, _) = connected();
        assert!(!answers.explain_a_reload());
        for _ in 0..4 {
            answers.hear("1", r#"{"type":"full-reload"}"#);
            assert!(answers.explain_a_reload());
        }
    }
}
