//! Spaces the run's actions by the rate limit, and holds them back after a 429.

use crate::config::charter::Rate;
use crate::model::http::Request;
use parking_lot::Mutex;
use std::time::Duration;
use tokio::time::Instant;

const SHORTEST_BACK_OFF: Duration = Duration::from_secs(1);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(60);

pub struct Pacer {
    interval: Duration,
    schedule: Mutex<Schedule>,
}

#[derive(Default)]
struct Schedule {
    next_turn: Option<Instant>,
    back_off: Duration,
}

impl Pacer {
    pub fn new(rate: Option<Rate>) -> Self {
        Self { interval: rate.map(Rate::interval).unwrap_or_default(), schedule: Mutex::default() }
    }

    /// Waits until the rate limit, and any back-off, allows another action.
    pub(super) async fn wait(&self) {
        let turn = {
            let mut schedule = self.schedule.lock();
            let turn = schedule.next_turn.map_or_else(Instant::now, |turn| turn.max(Instant::now()));
            schedule.next_turn = Some(turn + self.interval);
            turn
        };
        // The timer would round even no wait up to its next tick.
        if turn > Instant::now() {
            tokio::time::sleep_until(turn).await;
        }
    }

    /// Holds the next action back after a 429: as long as the app asks, or else twice as long as the last time.
    pub fn back_off_if_asked(&self, requests: &[Request]) -> Option<Duration> {
        let mut schedule = self.schedule.lock();
        let Some(refused) = requests.iter().find(|request| request.is_throttled()) else {
            schedule.back_off /= if requests.is_empty() { 1 } else { 2 };
            return None;
        };
        let asked = refused.response_header("retry-after").and_then(|value| value.parse().ok());
        let doubled = (schedule.back_off * 2).max(SHORTEST_BACK_OFF);
        schedule.back_off = asked.map_or(doubled, Duration::from_secs).min(LONGEST_BACK_OFF);
        schedule.next_turn = schedule.next_turn.max(Some(Instant::now() + schedule.back_off));
        Some(schedule.back_off)
    }
}
