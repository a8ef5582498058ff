//! `explore check`: how each line of a charter was understood.

use super::Exit;
use super::args::CharterArgs;
use super::terminal::{plain, warn};
use crate::config::charter::Account;
use crate::config::focus::ScopeEntry;
use crate::config::policy::LevelEntry;
use crate::engine::plan::Plan;
use crate::model::role::Role;
use crate::plugin::LensKind;
use anyhow::Result;
use clap::Args;
use console::style;
use serde_json::{Map, Value, json};

#[derive(Args)]
pub struct CheckArgs {
    /// A charter file or a URL [default: ./explore.yaml, or the only file in charters/]
    #[arg(value_name = "CHARTER")]
    input: Option<String>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    charter: CharterArgs,
}

pub fn run(args: &CheckArgs) -> Result<Exit> {
    let plan = args.charter.plan(args.input.as_deref())?;
    if args.json {
        say!("{:#}", to_json(&plan));
    } else {
        print(&plan);
    }
    plan.warnings().iter().for_each(|warning| warn(warning));
    Ok(Exit::Clean)
}

fn to_json(plan: &Plan) -> Value {
    let charter = &plan.charter;
    let reading = |entry: &ScopeEntry| json!({ "text": entry.text.trim(), "matched": entry.reading() });
    let tours: Vec<_> = plan.lenses.iter().filter(|id| plan.catalog.lenses[*id].info.kind == LensKind::Tour).collect();
    json!({
        "project": charter.project.as_ref().map(|project| &project.name),
        "target": charter.target,
        "api_base": charter.api_base,
        "contract": charter.contract,
        "api_only": charter.is_api_only(),
        "goal": reading(&plan.focus.goal),
        "scope": plan.focus.scope.iter().map(reading).collect::<Vec<_>>(),
        "max_steps": charter.max_steps,
        "max_idle_steps": charter.max_idle_steps,
        "time_limit": charter.time_limit.map(|limit| humantime::format_duration(limit).to_string()),
        "rate_limit": plan.bounds.rate.map(|rate| rate.to_string()),
        "writes": plan.bounds.writes,
        "tours": tours,
        "lenses": plan.lenses,
        "lenses_off": plan.banned_lenses,
        "oracles": plan.criteria.oracle_lines,
        "oracle_levels": plan.criteria.oracles.keys().map(|id| (id, json!(plan.criteria.severities(id, id)[0].level))).collect::<Value>(),
        "levels": plan.criteria.levels(),
        "out_of_bounds": plan.bounds.prohibitions,
        "allowed": charter.allowed,
        "accounts": accounts(charter).into_iter().map(|(role, account)| (role, json!(account))).collect::<Map<_, _>>(),
        "warnings": plan.warnings(),
    })
}

/// By role, with `as` and `other` first.
fn accounts(charter: &crate::config::charter::Charter) -> Vec<(String, String)> {
    let roles: indexmap::IndexSet<_> =
        [Role::Main, Role::other()].into_iter().chain(charter.accounts.keys().copied()).collect();
    let line = |role: Role| {
        let name = charter.role_names.get(&role).filter(|name| **name != role.to_string());
        let name = name.map(|name| format!("the role {name}: ")).unwrap_or_default();
        (role.to_string(), name + &account(charter.accounts.get(&role)))
    };
    roles.into_iter().map(line).collect()
}

/// Where an account's secrets come from, never what they are.
fn account(account: Option<&Account>) -> String {
    let Some(account) = account else { return "no such account".into() };
    let mut parts: Vec<_> = account.settings().map(|(name, setting)| format!("{name} from {setting:?}")).collect();
    parts.extend(account.storage_state.iter().map(|file| format!("storage state from {}", file.display())));
    let unset: Vec<_> = account.settings().filter_map(|(_, setting)| setting.read().err()).collect();
    if unset.is_empty() { parts.join(", ") } else { format!("{} (not set: {})", parts.join(", "), unset.join(", ")) }
}

fn print(plan: &Plan) {
    let charter = &plan.charter;
    let field = |name: &str, value: String| say!("{} {}", style(format!("{name:<10}")).bold(), plain(&value));
    field(
        "project",
        charter.project.as_ref().map_or("none".into(), |it| format!("{} ({})", it.name, it.folder.display())),
    );
    field("target", format!("{}{}", charter.target, if charter.is_api_only() { " (API only)" } else { "" }));
    let time = charter.time_limit.map(|limit| format!(", {}", humantime::format_duration(limit))).unwrap_or_default();
    field("limits", format!("{} steps, {} idle{time}", charter.max_steps, charter.max_idle_steps));
    field("rate", plan.bounds.rate.map_or("unlimited".into(), |rate| rate.to_string()));
    field("writes", plan.bounds.writes.to_string());
    accounts(charter).into_iter().for_each(|(role, account)| field(&role, account));
    field("lenses", if plan.lenses.is_empty() { "none".into() } else { plan.lenses.join(", ") });
    plan.banned_lenses.iter().for_each(|(id, rule)| field("", format!("{id} is switched off by {rule}")));
    field("policy", plan.criteria.policy.name.clone());
    print_levels(&plan.criteria.levels());

    let entry = |it: &ScopeEntry| (it.text.trim().to_string(), it.reading(), it.is_checkable());
    section("goal", Some(&plan.focus.goal).filter(|_| !charter.goal.is_empty()).map(entry), "steers nothing");
    section("scope", plan.focus.scope.iter().map(entry), "not understood");
    section(
        "oracles",
        plan.criteria.oracle_lines.iter().map(|it| (it.text.clone(), it.matched.clone(), !it.matched.is_empty())),
        "no oracle can check this",
    );
    let bounds = plan
        .bounds
        .prohibitions
        .iter()
        .map(|it| (it.text.clone(), it.rules.iter().map(|rule| format!("[{rule}]")).collect(), it.enforced));
    section("out of bounds", bounds, "not enforced");
    section(
        "allowed",
        charter.allowed.iter().map(|text| (text.clone(), vec!["noted; prose never loosens a bound".into()], true)),
        "",
    );
    section(
        "coverage rules",
        charter.coverage_rules.iter().map(|text| (text.clone(), Vec::new(), false)),
        "listed in the coverage check, for you to judge",
    );
}

fn print_levels(levels: &[LevelEntry]) {
    say!("\n{}", style("levels").bold());
    let width = levels.iter().map(|it| it.id.len()).max().unwrap_or(0);
    for LevelEntry { id, level, from, places, roles, .. } in levels {
        let roles = Vec::from_iter(roles.iter().map(ToString::to_string));
        let scopes = [("on", places), ("for", &roles)].into_iter().filter(|it| !it.1.is_empty());
        let scope = String::from_iter(scopes.map(|(word, names)| format!("{word} {} ", names.join(", "))));
        say!(
            "  {id:<width$}  {:<7}  {}{}",
            level.to_string(),
            plain(&scope),
            style(format!("({})", plain(from))).dim()
        );
    }
}

/// Each line is its text, what was made of it, and whether that is all of it.
fn section(title: &str, lines: impl IntoIterator<Item = (String, Vec<String>, bool)>, otherwise: &str) {
    for (index, (text, mut reading, is_understood)) in lines.into_iter().enumerate() {
        if index == 0 {
            say!("\n{}", style(title).bold());
        }
        if !is_understood {
            reading.push(if reading.is_empty() { otherwise.into() } else { format!("the rest is {otherwise}") });
        }
        let mark = if is_understood { style("✓").green() } else { style("✗").yellow() };
        say!("  {mark} {}\n      {}", plain(&text), style(format!("→ {}", plain(&reading.join(", ")))).dim());
    }
}
