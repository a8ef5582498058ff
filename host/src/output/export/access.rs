//! The access that a run has seen, as the `access` rules of a policy.

use crate::model::verdict::Table;
use anyhow::{Context, Result};
use serde_json::Value;

const TITLE: &str = "Access by role";
/// The columns before those of the roles.
const RESOURCE_AND_OPERATION: usize = 2;

pub fn policy(tables: &[Table]) -> Result<String> {
    let table = tables.iter().find(|it| it.title == TITLE);
    let table = table.context("the session has no matrix of access; make one with `explore --tour authz`")?;
    let mut rows: Vec<_> = table.rows.iter().filter(|row| row.len() == table.header.len()).collect();
    // The first rule that matches decides, and `{id}` matches a word too.
    rows.sort_by_key(|row| row[0].matches('{').count());
    let rules: String = rows.into_iter().filter_map(|row| rule(&table.header, row)).collect();
    Ok(format!("# What each role got. Review it, then enforce it with --policy.\naccess:\n{rules}"))
}

/// A leak is written as it should be, so that the policy fails until it is mended. `None` if no role was tried.
fn rule(header: &[String], row: &[String]) -> Option<String> {
    let cells = || header.iter().zip(row).skip(RESOURCE_AND_OPERATION);
    let roles = |starts: &[&str]| {
        let matching = cells().filter(|(_, cell)| starts.iter().any(|it| cell.starts_with(it)));
        Vec::from_iter(matching.map(|(role, _)| role.as_str()))
    };
    let (mut allowed, denied) = (roles(&["allowed", "LOCKED OUT"]), roles(&["refused", "LEAK"]));
    if allowed.is_empty() && denied.is_empty() {
        return None;
    }
    // The app has offered it to its owner, who would otherwise be judged by the name of its role.
    allowed.splice(..0, roles(&["not tried", "varies"]).into_iter().filter(|it| *it == "owner"));
    let (is_whole, list) =
        (roles(&["not tried", "varies"]).is_empty(), |roles: &[&str]| Value::from(roles).to_string());
    let mut rule = format!("resource: {}, operation: {}", Value::from(row[0].as_str()), Value::from(row[1].as_str()));
    if !allowed.is_empty() {
        rule += &format!(", allow: {}", list(&allowed));
    }
    // Alone, `allow` would also refuse the roles of which nothing is known.
    if !is_whole || allowed.is_empty() {
        rule += &format!(", deny: {}", list(&denied));
    }
    let remarks = [("leaks to", roles(&["LEAK"])), ("is this meant for", roles(&["allowed?"]))];
    let remarks = remarks.iter().filter(|(_, roles)| !roles.is_empty());
    let remarks: String = remarks.map(|(remark, roles)| format!("  # {remark}: {}", roles.join(", "))).collect();
    Some(format!("  - {{{rule}}}{remarks}\n"))
}
