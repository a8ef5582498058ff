//! Puts together, for each lens and oracle, what `explore why` shows.

use super::plan::Plan;
use super::scheduler::Scheduler;
use crate::findings::Finding;
use crate::findings::store::activity::{Account, Entry, Fate};
use crate::findings::store::log::Dropped;
use crate::model::verdict::Verdict;
use crate::plugin::{Lens, Oracle, PluginKind, PluginSet};

fn account(plugin_set: &PluginSet, kind: PluginKind, id: &str, why_not: impl FnOnce() -> String) -> Account {
    let (activity, health) = (plugin_set.activity(kind, id), plugin_set.health(kind, id));
    let (not_run, activity) = (activity.is_none().then(why_not), activity.unwrap_or_default());
    Account {
        id: id.into(),
        not_run,
        asked: activity.asked,
        routes: activity.routes.into_iter().collect(),
        checked: health.checks,
        log: activity.log,
        faults: health.faults,
        ..Account::default()
    }
}

pub fn of_lenses(plan: &Plan, plugin_set: &PluginSet, scheduler: &Scheduler) -> Vec<Account> {
    let of_lens = |Lens { info, .. }: &Lens| {
        let why_not = || match plan.banned_lenses.get(&info.id) {
            Some(rule) => format!("it is switched off by {rule}"),
            None if plan.charter.is_api_only() && !info.surface.covers(true) => "the target has no pages".into(),
            None if info.by_default => format!("the charter names other lenses; add --{} {}", info.kind, info.id),
            None => format!("it runs only on request; add --{} {}", info.kind, info.id),
        };
        let mut account =
            Account { kind: info.kind.to_string(), ..account(plugin_set, PluginKind::Lens, &info.id, why_not) }
                .with_entries(scheduler.proposals_of(&info.id).map(|it| it.1).collect());
        for (fate, count) in scheduler.proposals.counts_of(&info.id) {
            *account.fates.entry(fate).or_default() += count;
        }
        account
    };
    plan.catalog.lenses.values().map(of_lens).collect()
}

pub fn of_oracles(plan: &Plan, plugin_set: &PluginSet, findings: &[Finding], dropped: &[Dropped]) -> Vec<Account> {
    let of_oracle = |Oracle { info, .. }: &Oracle| {
        let activity = plugin_set.activity(PluginKind::Oracle, &info.id).unwrap_or_default();
        let own = account(plugin_set, PluginKind::Oracle, &info.id, || "its level is off".into());
        let steps = |name: &str| activity.applied.get(name).copied().unwrap_or(0);
        let can_tell = activity.names_its_rules || own.checked == 0;
        let declared =
            info.rules.iter().map(|it| (it.id.clone(), can_tell.then(|| steps(&it.id[info.id.len() + 1..]))));
        let rules = declared.chain(activity.defined.iter().map(|name| (name.clone(), Some(steps(name))))).collect();
        let entry = |(verdict, route, times): &(Verdict, String, usize)| {
            let (fate, detail) = fate_of(verdict, findings, dropped);
            let rule = if activity.defined.contains(&verdict.rule) { &verdict.rule } else { &verdict.rule_id };
            Entry { what: verdict.title.clone(), route: route.clone(), rule: rule.clone(), times: *times, fate, detail }
        };
        Account { kind: "oracle".into(), rules, ..own }.with_entries(activity.verdicts.values().map(entry).collect())
    };
    plan.catalog.oracles.values().map(of_oracle).collect()
}

fn fate_of(verdict: &Verdict, findings: &[Finding], dropped: &[Dropped]) -> (Fate, String) {
    if let Some(finding) = findings.iter().find(|it| it.fingerprint == verdict.fingerprint) {
        return (Fate::Finding, format!("{} {}, confidence {}", finding.status, finding.id, finding.confidence));
    }
    let reason = dropped.iter().rfind(|it| it.fingerprint == verdict.fingerprint).map(|it| it.why_dropped.clone());
    (Fate::Dropped, reason.unwrap_or("its level is off there".into()))
}
