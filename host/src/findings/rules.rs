//! Which of a team's own rules had something to check. One that never did has passed nothing.

use super::Criteria;
use super::store::log::{Covered, Row};
use crate::plugin::{Catalog, Oracle, Origin, PluginKind, PluginSet};

/// For the rules that a policy defines, and those of the plugins that are not built in.
pub fn rule_rows(catalog: &Catalog, criteria: &Criteria, plugin_set: &PluginSet) -> Vec<Row> {
    let mut rows = Vec::new();
    for Oracle { info, component } in catalog.oracles.values() {
        let Some(activity) = plugin_set.activity(PluginKind::Oracle, &info.id) else { continue };
        let can_tell = activity.names_its_rules || plugin_set.health(PluginKind::Oracle, &info.id).checks == 0;
        let declared = info.rules.iter().filter(|rule| {
            can_tell && matches!(component.origin, Origin::File(_)) && !criteria.is_off_everywhere(&info.id, &rule.id)
        });
        let declared = declared.map(|rule| (&rule.id, &rule.id[info.id.len() + 1..]));
        for (item, name) in declared.chain(activity.defined.iter().map(|name| (name, name.as_str()))) {
            rows.push(match activity.applied.get(name) {
                applied if let Some(why) = activity.failed.get(name) => {
                    let status = if applied.is_some() { Covered::Partial } else { Covered::Blocked };
                    Row::new(Row::RULE, item, status, format!("it cannot be evaluated: {why}"))
                }
                Some(steps) => Row::new(Row::RULE, item, Covered::Done, format!("it applied in {steps} step(s)")),
                None => Row::new(Row::RULE, item, Covered::NotReached, "no step had anything for it to check"),
            });
        }
    }
    rows
}
