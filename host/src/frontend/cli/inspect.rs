//! `explore inspect`: a page as plugins get it, and what they make of it.

use super::Exit;
use super::args::{BrowserArgs, CharterArgs};
use super::terminal::{count, plain, warn};
use crate::config::charter::Source;
use crate::config::lexicon;
use crate::engine::inspection::{self, Inspection, Opened, Standing};
use crate::engine::plan::Plan;
use crate::findings::store::log::RecordRow;
use crate::findings::store::{Recording, StoredRun, sessions_in};
use crate::frontend::authoring;
use crate::model::probe::Probe;
use crate::model::verdict::Verdict;
use crate::plugin::Origin;
use crate::plugin::view::{ElementView, PageView};
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use console::style;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use url::Url;

const MOST_SHOWN: usize = 60;
/// For each built-in lens.
const MOST_PROBES_SHOWN: usize = 5;

#[derive(Args)]
pub struct InspectArgs {
    /// A page, or a file from a session's recordings/ [default: the target of the charter here]
    #[arg(value_name = "URL | RECORDING")]
    input: Option<String>,
    /// Take the page that this step ended on, in the session that is given or else the latest in output/
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// Do not sign in, although there is an account
    #[arg(long)]
    anonymous: bool,
    /// Print all of it as JSON
    #[arg(long)]
    json: bool,
    /// Write NAME.yaml to the tests/ of the plugin that --plugin names, expecting what it says now
    #[arg(long, value_name = "NAME")]
    save_case: Option<String>,
    #[command(flatten)]
    charter: CharterArgs,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub async fn run(args: &InspectArgs) -> Result<Exit> {
    let given = args.input.as_deref().map(PathBuf::from);
    let file = match args.step {
        Some(step) => Some(recording_of(step, given)?),
        None => given.filter(|it| it.extension().is_some_and(|it| it == "zst")),
    };
    let mut plan = file.as_ref().map_or_else(|| plan_for_a_page(args), |it| plan_for(it, &args.charter))?;
    plan.run_the_lenses_of_plugins();
    plan.warnings().iter().for_each(|warning| warn(warning));
    let case = args.save_case.as_deref().map(|name| authoring::NewCase::named(name, &plan.catalog)).transpose()?;
    let recording = match file {
        Some(file) => Recording::read(&file, &plan.lexicon)?,
        None => {
            ensure!(!plan.charter.is_api_only(), "the target is an API; run explore on it, and inspect a recording");
            let transport = plan.transport(args.browser.options())?.started().await?;
            plan.contract = transport.load_contract(&plan.charter).await?;
            match inspection::open(&plan, transport, !args.anonymous).await? {
                Opened::Page(recording) => *recording,
                Opened::Blocked(problem) => {
                    super::report_error(&problem);
                    return Ok(Exit::Blocked);
                }
            }
        }
    };
    let (seen, page) = (inspection::inspect(&plan, &recording), PageView::of(recording.trail.last()));
    if args.json {
        say!("{}", crate::model::plain::json(&format!("{:#}", to_json(&plan, &recording, &page, &seen))));
    } else {
        print_page(&recording, &page, &seen);
        print_plugins(&plan, &recording, &seen);
    }
    if let Some(case) = case {
        note!("Wrote {}. Make `expect` say what is right.", case.write(&recording, &seen)?.display());
    }
    Ok(Exit::Clean)
}

fn recording_of(step: usize, session: Option<PathBuf>) -> Result<PathBuf> {
    let latest = || sessions_in(Path::new("output")).into_iter().next().map(|it| it.1);
    let run = StoredRun::open(&session.or_else(latest).context("output/ has no session; give a session's folder")?)?;
    // A look at a page has a recording too, so a step's is at its own number or later.
    for file in run.recordings.iter().skip(step.saturating_sub(1)) {
        let recording = Recording::read(file, &lexicon::builtin())?;
        if recording.step == step && recording.decision.is_some() {
            return Ok(file.clone());
        }
    }
    bail!("{} has no step {step}; it has {}", run.folder.display(), count(run.steps.len(), "step"))
}

/// A page of the app that the charter here is for gets that charter's accounts and bounds.
fn plan_for_a_page(args: &InspectArgs) -> Result<Plan> {
    let origin = args.input.as_deref().and_then(|it| Url::parse(it).ok()).map(|it| it.origin());
    let own =
        Source::discover(Path::new("")).and_then(|file| Source { file: Some(file), ..Source::default() }.resolve());
    if !own.is_ok_and(|it| Some(it.target.origin()) == origin) {
        return args.charter.plan(args.input.as_deref());
    }
    let mut charter = args.charter.clone();
    charter.url.clone_from(&args.input);
    charter.plan(None)
}

/// That of its session, unless it was copied out of there.
fn plan_for(recording: &Path, args: &CharterArgs) -> Result<Plan> {
    let mut flags = args.draft();
    let Some(run) = recording.ancestors().nth(2).and_then(|session| StoredRun::open(session).ok()) else {
        let start = Recording::read(recording, &lexicon::builtin())?.trail.first().url().into();
        flags.target.get_or_insert(start);
        return args.plan_from(Source { flags, ..Source::default() });
    };
    let (source, mut warnings) = (Source { flags, ..Source::default() }, Vec::new());
    let plan = Plan::of_stored_run(&run, source, args.policy.as_deref(), &args.plugin, &mut warnings)?;
    warnings.iter().for_each(|warning| warn(warning));
    Ok(Plan { usernames: run.basis.usernames, ..plan })
}

fn level_of(plan: &Plan, recording: &Recording, verdict: &Verdict) -> String {
    let (place, identity) = (verdict.place_in(&recording.trail), verdict.page_in(&recording.trail).identity);
    plan.criteria
        .severity(&verdict.oracle, &verdict.rule_id, &place, identity)
        .map_or(String::new(), |it| it.level.to_string())
}

fn to_json(plan: &Plan, recording: &Recording, page: &PageView, seen: &Inspection) -> Value {
    let probe = |(at, (it, standing)): (usize, &(Probe, Standing))| {
        let (rank, score, refused) = match standing {
            Standing::Score(score) => (Some(at + 1), Some((score * 100.0).round() / 100.0), None),
            Standing::Refused(reason) => (None, None, Some(reason)),
        };
        json!({
            "lens": it.lens, "summary": it.summary, "reason": it.reason, "target": it.target(),
            "priority": it.priority, "rank": rank, "score": score, "refused": refused,
        })
    };
    let verdict = |it: &Verdict| {
        json!({
            "oracle": it.oracle, "rule": it.rule_id, "title": it.title, "expected": it.expected, "actual": it.actual,
            "strength": it.strength, "level": level_of(plan, recording, it), "element": it.element,
        })
    };
    let plugins = seen.accounts.iter().map(|it| {
        json!({ "id": it.id, "kind": it.kind, "not_run": it.not_run, "checked": it.checked > 0, "log": Vec::from_iter(it.log.keys()), "faults": it.faults })
    });
    json!({
        "page": page,
        "actions": Vec::from_iter(recording.trail.actions().map(ToString::to_string)),
        "records": Vec::from_iter(seen.records.iter().map(RecordRow::from)),
        "probes": Value::from_iter(seen.probes.iter().enumerate().map(probe)),
        "verdicts": Value::from_iter(seen.verdicts.iter().map(verdict)),
        "plugins": Value::from_iter(plugins),
    })
}

fn section(title: &str, lines: impl IntoIterator<Item = String>) {
    let lines = Vec::from_iter(lines);
    say!("\n{}{}", style(title).bold(), if lines.is_empty() { " none" } else { "" });
    print_some(&lines, MOST_SHOWN, "  ");
}

fn print_some(lines: &[String], most: usize, indent: &str) {
    lines.iter().take(most).for_each(|line| say!("{indent}{}", plain(line)));
    if lines.len() > most {
        say!("{indent}and {} more with --json", lines.len() - most);
    }
}

fn element(it: &ElementView) -> String {
    let name =
        if it.name.is_empty() { format!("(label \"{:.60}\")", it.label) } else { format!("\"{:.60}\"", it.name) };
    let value = it.value.as_ref().filter(|it| !it.is_empty()).map(|it| format!(" = \"{it:.40}\"")).unwrap_or_default();
    let states = it.states.iter().filter(|it| !["visible", "control", "field"].contains(&it.as_str()));
    let traits =
        String::from_iter(states.map(|it| format!(" {it}")).chain(it.topics.iter().map(|it| format!(" #{it}"))));
    format!("{} {name}{value}{traits} → {}", if it.role.is_empty() { &it.tag } else { &it.role }, it.selector)
}

fn print_page(recording: &Recording, page: &PageView, seen: &Inspection) {
    say!("{} {}", style("Page").bold(), plain(&page.url));
    let about = format!(
        "route {} · title \"{}\" · identity `{}` · topics: {}",
        page.route,
        page.title,
        page.identity,
        page.topics.join(", ")
    );
    say!("  {}", plain(about.trim_end_matches(" · topics: ")));
    if !recording.trail.turns.is_empty() {
        section("Actions that led to it", recording.trail.actions().map(ToString::to_string));
    }
    // What a plugin is for is seldom in the menus.
    let mut controls = Vec::from_iter(&page.controls);
    controls.sort_by_key(|it| !matches!(it.region.as_str(), "main" | "dialog" | ""));
    section("Controls", controls.into_iter().map(element));
    let forms = page.forms.iter().map(|form| {
        let fields = Vec::from_iter(form.fields.iter().map(|it| it.label.as_str())).join(", ");
        let submit = form.submit.as_ref().map_or("no button".into(), |it| format!("sent by \"{}\"", it.label));
        format!("{fields}; {submit} → {}", form.selector)
    });
    section("Forms", forms);
    section("Entries of the main list", page.entries.iter().map(element));
    section("Facts", page.facts.iter().map(|it| format!("{}: {:.80}", it.label, it.value)));
    let (data, files): (Vec<_>, Vec<_>) =
        page.requests.iter().partition(|it| ["document", "xhr", "fetch", "direct"].contains(&it.kind.as_str()));
    let files = (!files.is_empty()).then(|| format!("and {} for scripts, styles and pictures", files.len()));
    section("Requests", data.iter().map(|it| format!("{} {:.160} → {}", it.method, it.url, it.outcome)).chain(files));
    section("Events", page.events.iter().map(|(kind, text)| format!("{kind}: {text:.160}")));
    section("Records of the run", seen.records.iter().map(|it| format!("{} \"{}\" by {}", it.kind, it.label, it.by)));
}

fn print_plugins(plan: &Plan, recording: &Recording, seen: &Inspection) {
    let (mut silent, mut has_heading) = (Vec::new(), [false; 2]);
    for account in seen.accounts.iter().filter(|it| it.not_run.is_none()) {
        let (id, is_an_oracle) = (&account.id, account.is_an_oracle());
        if !std::mem::replace(&mut has_heading[usize::from(is_an_oracle)], true) {
            print_silent(&mut silent);
            say!("\n{}", style(if is_an_oracle { "Verdicts" } else { "Probes, with their rank and score" }).bold());
        }
        let probes = seen.probes.iter().enumerate().filter(|(_, it)| !is_an_oracle && it.0.lens == *id);
        let probes = probes.map(|(at, (it, standing))| match standing {
            Standing::Score(score) => format!("{}. {score:.2} {}, since {}", at + 1, it.summary, it.reason),
            Standing::Refused(reason) => format!("-  {} ({reason})", it.summary),
        });
        let verdicts = seen.verdicts.iter().filter(|it| is_an_oracle && it.oracle == *id).map(|it| {
            let level = level_of(plan, recording, it);
            format!(
                "{} [{}, level {level}, strength {:.2}]: expected {}, got {}",
                it.title, it.rule_id, it.strength, it.expected, it.actual
            )
        });
        let said = Vec::from_iter(probes.chain(verdicts));
        let component =
            if is_an_oracle { &plan.catalog.oracles[id].component } else { &plan.catalog.lenses[id].component };
        let is_built_in = matches!(component.origin, Origin::Builtin(_));
        if is_built_in && said.is_empty() && account.faults.is_empty() {
            silent.push(id.as_str());
            continue;
        }
        let why_silent = match account {
            _ if !said.is_empty() || !account.faults.is_empty() => "",
            it if !is_an_oracle && it.asked == 0 => " is not asked about this kind of page",
            _ if !is_an_oracle => " proposes nothing here",
            it if it.checked == 0 => " has nothing to check here",
            _ => " finds nothing wrong",
        };
        say!("  {}{why_silent}", style(id).bold());
        print_some(&said, if is_built_in && !is_an_oracle { MOST_PROBES_SHOWN } else { MOST_SHOWN }, "    ");
        print_some(&Vec::from_iter(account.log.keys().map(|it| format!("log: {it}"))), MOST_SHOWN, "    ");
        account.faults.first().iter().for_each(|it| say!("    {} {}", style("failed:").red(), plain(it)));
    }
    print_silent(&mut silent);
}

fn print_silent(ids: &mut Vec<&str>) {
    if !ids.is_empty() {
        say!("  {}", style(format!("nothing from {}", std::mem::take(ids).join(", "))).dim());
    }
}
