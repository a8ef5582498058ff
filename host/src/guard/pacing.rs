//! Spaces the run's actions by the rate limit, and holds them back after a 429.

use crate::config::charter::Rate;
use crate::model::http::Request;
use parking_lot::Mutex;
use std::time::{Duration, SystemTime};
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
        let asked = refused.response_header("retry-after").and_then(|value| {
            let until_the_date =
                || Some(httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
            value.parse().ok().map(Duration::from_secs).or_else(until_the_date)
        });
        let doubled = (schedule.back_off * 2).max(SHORTEST_BACK_OFF);
        schedule.back_off = asked.unwrap_or(doubled).min(LONGEST_BACK_OFF);
        schedule.next_turn = schedule.next_turn.max(Some(Instant::now() + schedule.back_off));
        Some(schedule.back_off)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_may_be_asked_for_by_its_end() {
        let end = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(50));
        let response_headers = vec![("retry-after".into(), end)];
        let refused = Request { own: true, status: Some(429), response_headers, ..Request::default() };
        let pause = Pacer::new(None).back_off_if_asked(&[refused]).unwrap();
        assert!((30..=50).contains(&pause.as_secs()), "{pause:?}");
    }
}
