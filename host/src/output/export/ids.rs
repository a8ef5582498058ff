//! Keeps a script, which no guard watches, off the records that have since got the ids of the run's own.

use crate::model::action::Action;
use crate::model::call::{CREATED, Call};

/// With a placeholder for each id that follows the address of the latest POST.
pub fn with_new_ids(actions: &[Action]) -> Vec<Call> {
    let mut list = None::<String>;
    let renew = |call: &Call| {
        let mut renewed = call.clone();
        if let Some(list) = &list
            && let Some(id) =
                path_of(call).strip_prefix(list).and_then(|it| it.split('/').next()).filter(|it| is_an_id(it))
        {
            renewed.url = format!("{list}{CREATED}{}", &call.url[list.len() + id.len()..]);
        }
        if call.method == "POST" {
            list = call.times.is_none().then(|| format!("{}/", path_of(call).trim_end_matches('/')));
        }
        renewed
    };
    actions.iter().filter_map(|it| it.request.as_ref()).map(renew).collect()
}

pub fn writes_to_a_stored_id(call: &Call) -> bool {
    !matches!(call.method.as_str(), "GET" | "HEAD" | "OPTIONS") && path_of(call).split('/').skip(3).any(is_an_id)
}

fn path_of(call: &Call) -> &str {
    call.url.split('?').next().unwrap_or_default()
}

/// Any segment with a digit, except a version such as `v2`.
fn is_an_id(segment: &str) -> bool {
    let has_a_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    has_a_digit(segment) && !(segment.starts_with('v') && segment.get(1..2).is_some_and(has_a_digit))
}
