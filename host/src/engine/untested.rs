//! A run that tested nothing is no pass.

use crate::findings::store::log::{Covered, Row, Stop, StopKind};

/// Turns the stop of a run that took no step, reached nothing of its scope or could not check a rule, into `blocked`.
pub fn unless_untested(stop: Stop, steps: usize, coverage: &[Row]) -> Stop {
    if let Some(problem) = coverage.iter().find_map(Row::broken_rule).filter(|_| !stop.kind.is_a_breakdown()) {
        return Stop::new(StopKind::Blocked, problem);
    }
    let scope = || coverage.iter().filter(|row| row.kind == "scope" && row.status != Covered::NotCheckable);
    let is_unreached = scope().count() > 0 && scope().all(|row| row.status > Covered::Partial);
    if stop.kind.is_a_breakdown() || (steps > 0 && !is_unreached) {
        return stop;
    }
    let what = if steps == 0 {
        "no step was taken".into()
    } else {
        format!("nothing of the scope was reached ({})", Vec::from_iter(scope().map(|it| it.item.as_str())).join(", "))
    };
    let first = |kind, status| coverage.iter().find(|row| row.kind == kind && row.status == status);
    let why = match stop.kind {
        StopKind::Interrupted => format!("{}; go on with --resume", stop.detail),
        StopKind::TimeLimit => format!("{}; raise --time-limit", stop.detail),
        StopKind::MaxSteps => format!("{}; raise --max-steps, or start nearer with --url", stop.detail),
        _ if steps > 0 => {
            "start nearer with --url, write the scope as paths, or add the app's words to `lexicon`".into()
        }
        _ if let Some(row) = first("probe", Covered::Partial) => {
            format!(
                "no probe could be carried out ({}); see what is in the way, or start elsewhere with --url",
                row.detail
            )
        }
        _ if let Some(row) = first("bound", Covered::Blocked) => {
            format!(
                "the bounds allow no probe ({}); loosen `out_of_bounds` or `writes`, or start elsewhere with --url",
                row.item
            )
        }
        _ => {
            "the lenses found nothing to try; check that the target shows the app, or start elsewhere with --url".into()
        }
    };
    Stop::new(StopKind::Blocked, format!("{what}: {why}"))
}
