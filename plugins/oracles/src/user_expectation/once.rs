//! A double click, a reload or Back sends the same POST again, and the server makes a second record.

use super::Offence;
use explore_sdk::{Answer, Rule, Step, Strength};

pub const RULE: Rule = Rule::new("once", "a repeated submission makes one record");

pub fn check(step: &Step) -> Option<Offence> {
    let posts: Vec<_> =
        step.answers().into_iter().filter(|it| it.request.method == "POST" && it.is_accepted()).collect();
    let is_again =
        |first: &Answer, second: &Answer| (&first.request.url, &first.sent) == (&second.request.url, &second.sent);
    let pairs = posts
        .iter()
        .enumerate()
        .filter_map(|(at, first)| Some((first, posts[at + 1..].iter().find(|it| is_again(first, it))?)));
    let judged = pairs.filter_map(|(first, second)| match first.id().zip(second.id()) {
        Some((one, other)) => {
            (one != other).then(|| (format!("{} made two records, {one} and {other}", first.name()), Strength::STRONG))
        }
        None => (first.status == 201)
            .then(|| (format!("{} was sent twice, and answered 201 both times", first.name()), Strength::MODERATE)),
    });
    judged.max_by(|one, other| f32::total_cmp(&one.1.into(), &other.1.into()))
}
