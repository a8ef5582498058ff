//! `explore why`: how often a lens, an oracle or a rule was asked, what it said, and what became of that.

use super::Exit;
use super::terminal::{count, plain};
use crate::config::yaml::nearest;
use crate::findings::store::activity::{self, Account, Entry};
use crate::findings::store::{LOG, sessions_in};
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use console::style;
use indexmap::IndexMap;
use std::path::PathBuf;

/// Of one fate.
const MOST_SHOWN: usize = 20;

#[derive(Args)]
pub struct WhyArgs {
    /// A lens, an oracle, a rule's id or the name of a rule in the policy [default: a line for each that ran]
    id: Option<String>,
    /// A folder under output/sessions/ [default: the latest]
    session: Option<PathBuf>,
    /// The folder that has the sessions
    #[arg(long, value_name = "DIR", default_value = "output")]
    output: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: WhyArgs) -> Result<Exit> {
    let (id, session) = match (args.id, args.session) {
        (Some(folder), None) if PathBuf::from(&folder).join(LOG).is_file() => (None, Some(folder.into())),
        given => given,
    };
    let latest = || sessions_in(&args.output).into_iter().next().map(|it| it.1);
    let none = || format!("{} has no session; run explore first, or give a session's folder", args.output.display());
    let session = session.or_else(latest).with_context(none)?;
    ensure!(session.join(LOG).is_file(), "{} is no session; give a folder under output/sessions/", session.display());
    let all = activity::read(&session)?;
    let chosen = id.as_deref().map_or_else(|| Ok(all.clone()), |id| named(&all, id))?;
    if args.json {
        say!("{}", crate::model::plain::json(&serde_json::to_string_pretty(&chosen)?));
        return Ok(Exit::Clean);
    }
    say!("{}", style(format!("In {}", session.display())).dim());
    match id {
        Some(_) => chosen.iter().for_each(print),
        None => chosen
            .iter()
            .filter(|it| it.not_run.is_none())
            .for_each(|it| say!("  {} {}", style(&it.id).bold(), tally(it))),
    }
    Ok(Exit::Clean)
}

/// A lens and an oracle may share an id. For a rule it is its oracle's account, cut down to that rule.
fn named(all: &[Account], id: &str) -> Result<Vec<Account>> {
    let of_the_rule = |oracle: &Account| {
        let rules = [(id.to_string(), *oracle.rules.get(id)?)].into();
        let entries = oracle.entries.iter().filter(|it| it.rule == id).cloned().collect();
        Some(Account { rules, entries: Vec::new(), fates: IndexMap::new(), ..oracle.clone() }.with_entries(entries))
    };
    let found: Vec<_> =
        all.iter().filter_map(|it| if it.id == id { Some(it.clone()) } else { of_the_rule(it) }).collect();
    if found.is_empty() {
        let known: Vec<_> = all.iter().flat_map(|it| it.rules.keys().chain([&it.id])).map(String::as_str).collect();
        let hint = nearest(id, &known).map(|it| format!("did you mean `{it}`?"));
        bail!(
            "the run had no lens, oracle or rule `{id}`; {}",
            hint.unwrap_or("was its plugin given with --plugin?".into())
        );
    }
    Ok(found)
}

fn tally(account: &Account) -> String {
    let (noun, said) = if account.is_an_oracle() { ("verdict", "gave") } else { ("probe", "proposed") };
    let checked =
        if account.is_an_oracle() { format!(", had something to check in {}", account.checked) } else { String::new() };
    let fates = Vec::from_iter(account.fates.iter().map(|(fate, number)| format!("{number} {fate}")));
    let said = match account.fates.values().sum() {
        0 => format!("{said} no {noun}"),
        total => format!("{said} {}: {}", count(total, noun), fates.join(", ")),
    };
    let faults =
        if account.faults.is_empty() { String::new() } else { format!("; {}", count(account.faults.len(), "fault")) };
    format!("was asked {}{checked}, and {said}{faults}", count(account.asked, "time"))
}

fn print(account: &Account) {
    let name = format!("{} {}", account.kind, style(&account.id).bold());
    if let Some(reason) = &account.not_run {
        return say!("\nThe {name} did not run: {}", plain(reason));
    }
    say!("\nThe {name} {}", tally(account));
    if !account.routes.is_empty() {
        say!("  {}", style(plain(&format!("on {}", account.routes.join(", ")))).dim());
    }
    for (rule, steps) in &account.rules {
        let applied = match steps {
            Some(0) => "never applied".into(),
            Some(steps) => format!("applied in {}", count(*steps, "step")),
            None => format!("gave {}", count(account.entries.iter().filter(|it| it.rule == *rule).count(), "verdict")),
        };
        say!("  rule {} {applied}", plain(rule));
    }
    for (fate, total) in &account.fates {
        say!("\n  {}", style(fate).bold());
        for Entry { what, route, times, detail, .. } in
            account.entries.iter().filter(|it| it.fate == *fate).take(MOST_SHOWN)
        {
            let place = if route.is_empty() { "at the end".into() } else { format!("on {}", plain(route)) };
            say!(
                "    {} {}\n      {}",
                plain(what),
                style(format!("({place}, {})", count(*times, "time"))).dim(),
                plain(detail)
            );
        }
        if *total > MOST_SHOWN {
            say!("    and {} more", total - MOST_SHOWN);
        }
    }
    let logged =
        account.log.iter().map(|(line, times)| if *times > 1 { format!("{line} ({times}×)") } else { line.clone() });
    let faults = indexmap::IndexSet::<_>::from_iter(account.faults.iter().cloned());
    for (title, lines) in [("log", Vec::from_iter(logged)), ("faults", Vec::from_iter(faults))] {
        if !lines.is_empty() {
            say!("\n  {}", style(title).bold());
        }
        lines.iter().for_each(|line| say!("    {}", plain(line)));
    }
}
