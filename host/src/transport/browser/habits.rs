//! What a run has learnt of the app's sockets and streams, so that it waits in vain only once.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

/// A message that has come or gone this often with no action behind it is background noise.
const ROUTINE: usize = 2;
const MOST_SHAPES: usize = 5000;
const WAIT_IN_DOUBT: Duration = Duration::from_secs(1);
const HEARTBEATS: &[&str] = &["ping", "pong", "heartbeat", "keepalive"];

/// A message's first words, without its numbers and ids.
pub fn shape_of(text: &str, words: usize) -> String {
    let start = &text[..text.floor_char_boundary(400)];
    let is_a_word = |it: &&str| !it.is_empty() && it.chars().all(char::is_alphabetic);
    Vec::from_iter(start.split(|c: char| !c.is_alphanumeric()).filter(is_a_word).take(words)).join(" ")
}

pub fn is_a_heartbeat(text: &str) -> bool {
    let says_so = || shape_of(text, 4).to_lowercase().split(' ').any(|word| HEARTBEATS.contains(&word));
    text.trim().is_empty() || (text.len() < 80 && says_so())
}

#[derive(Default)]
struct Record {
    was_answered: bool,
    misses_in_a_row: usize,
}

#[derive(Default)]
pub struct Habits {
    /// How often each shape came or went by itself.
    unprompted: HashMap<String, usize>,
    /// By question, and by family of questions.
    records: HashMap<String, Record>,
    /// The questions whose answer came in one piece.
    pub brief: HashSet<String>,
    /// The streams that stay open.
    pub endless: HashSet<String>,
}

impl Habits {
    pub fn is_routine(&self, shape: &str) -> bool {
        self.unprompted.get(shape) >= Some(&ROUTINE)
    }

    pub fn note_unprompted(&mut self, shape: &str) {
        if self.unprompted.len() < MOST_SHAPES {
            *self.unprompted.entry(shape.into()).or_default() += 1;
        }
    }

    pub fn note_routine(&mut self, shape: &str) {
        self.unprompted.insert(shape.into(), ROUTINE);
    }

    pub fn forget(&mut self, shape: &str) {
        self.unprompted.remove(shape);
    }

    pub fn note_outcome(&mut self, question: &str, family: &str, is_answered: bool) {
        let tells_of_its_family = is_answered || !self.records.contains_key(question);
        for key in [question].into_iter().chain(tells_of_its_family.then_some(family)) {
            let record = self.records.entry(key.into()).or_default();
            record.was_answered |= is_answered;
            record.misses_in_a_row = if is_answered { 0 } else { record.misses_in_a_row + 1 };
        }
    }

    /// How long an answer is worth waiting for, up to `longest`. A new question that `is_weighty` always gets a chance.
    pub fn patience_with(&self, question: &str, family: &str, longest: Duration, is_weighty: bool) -> Duration {
        let of = |key| self.records.get(key).map_or((false, 0), |it| (it.was_answered, it.misses_in_a_row));
        match (of(question), of(family)) {
            ((true, 0), _) | ((false, 0), (_, 0..=1)) => longest,
            ((true, 1), _) => longest.min(WAIT_IN_DOUBT),
            ((false, 0), (was_answered, _)) if was_answered || is_weighty => longest.min(WAIT_IN_DOUBT),
            _ => Duration::ZERO,
        }
    }
}
