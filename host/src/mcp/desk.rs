//! One session's thread: sets the session up, takes its orders one at a time, and closes it.

use super::journal::{Journal, Log};
use super::reply::Reply;
use super::sessions::Order;
use crate::api::Contract;
use crate::browser::BrowserOptions;
use crate::charter::Source;
use crate::environment::Environment;
use crate::explorer::{Guided, Outcome, Reporter, Session, Setup};
use crate::plan::Plan;
use crate::plugin::Panel;
use crate::qa::{Bench, Home, Pilot, open_plan};
use crate::reach::Reach;
use crate::store::log::Step;
use crate::store::{Earlier, Index, Store, StoredRun};
use anyhow::Result;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use tokio::sync::mpsc::UnboundedReceiver;

pub const END: &str = "end_exploration";
const SEED: u64 = 1;

/// What a session is started with.
pub struct Brief {
    pub home: Home,
    pub environment: Environment,
    /// With a charter.
    pub plan: Option<Plan>,
    pub browser: BrowserOptions,
    pub output: PathBuf,
    pub journal: Journal,
    pub log: Log,
    pub takes_screenshots: bool,
}

pub struct Desk<'a> {
    pub pilot: Pilot<'a>,
    pub bench: Bench<'a>,
    /// The run, where there is a charter.
    pub guided: Option<Guided<'a>>,
    /// The oracles, where there is none.
    pub panel: Panel,
    /// The fingerprints of what the agent has been told of.
    pub told: HashSet<String>,
    pub steps: Receiver<Step>,
    pub journal: Journal,
    pub log: Log,
    pub takes_screenshots: bool,
}

impl Reporter for Sender<Step> {
    fn step(&mut self, step: &Step) {
        let _ = self.send(step.clone());
    }
}

pub async fn session_of<'s>(guided: &'s mut Option<Guided<'_>>, bench: &'s mut Bench<'_>) -> Result<&'s mut Session> {
    match guided {
        Some(guided) => Ok(guided.session()),
        None => bench.session().await,
    }
}

/// A session that cannot be set up gives that reason for every order.
pub async fn attend(brief: Brief, mut orders: UnboundedReceiver<Order>) {
    match serve(brief, &mut orders).await {
        Ok((reply, ending)) => {
            ending.into_iter().zip([reply]).for_each(|(order, reply)| drop(order.answer.send(Ok(reply))))
        }
        Err(error) => {
            while let Some(order) = orders.recv().await {
                let _ = order.answer.send(Err(anyhow::anyhow!("the session cannot go on: {error:#}")));
            }
        }
    }
}

/// Returns the last words, and the order that asked for them, once the browser is gone.
async fn serve(brief: Brief, orders: &mut UnboundedReceiver<Order>) -> Result<(Reply, Option<Order>)> {
    let Brief { home, environment, plan, browser, output, journal, log, takes_screenshots } = brief;
    let has_a_charter = plan.is_some();
    let mut plan = plan.map_or_else(|| open_plan(environment.network), Ok)?;
    let reach = Reach::new(&plan, browser)?;
    let means = reach.means();
    plan.contract = Contract::load(&plan.charter, &means.guard, &means.client).await?.map(Arc::new);
    let mut store = has_a_charter.then(|| Store::create(&output, &plan, SEED)).transpose()?;
    let indexed = if has_a_charter { Index::read(&output)?.fingerprints(&[]) } else { HashSet::new() };
    let (earlier, (mut reporter, steps)) = (Earlier { indexed, ..Earlier::default() }, std::sync::mpsc::channel());
    let pilot = Pilot::new(&home, means.clone(), environment.variables);
    let guided = match &mut store {
        Some(store) => {
            let setup = Setup {
                plan: &plan,
                means: means.clone(),
                store,
                reporter: &mut reporter,
                seed: SEED,
                earlier: &earlier,
                resumed: None,
            };
            Some(Guided::start(setup).await?)
        }
        None => None,
    };
    let (bench, panel) = (Bench::new(means), plan.panel(SEED));
    let mut desk = Desk { pilot, bench, guided, panel, told: HashSet::new(), steps, journal, log, takes_screenshots };
    let ending = loop {
        match orders.recv().await {
            Some(Order { tool, arguments, answer }) if tool != END => {
                let reply = desk.carry_out(&tool, arguments).await;
                let masked = reply.map(|it| Reply { text: desk.pilot.mask(&it.text), ..it });
                let _ = answer.send(masked.map_err(|error| anyhow::anyhow!(desk.pilot.mask(&format!("{error:#}")))));
            }
            ending => break ending,
        }
    };
    let mut reply = Reply::saying("The session has ended. get_exploration_log has its steps.");
    let guided = desk.guided.take();
    drop(desk);
    if let Some(guided) = guided {
        summarise(&guided.finish(ending.is_some()).await?, &mut reply);
    }
    if let Some(store) = &store {
        reply.label("Report", crate::report::write(&StoredRun::open(&store.session)?)?.display());
    }
    Ok((reply, ending))
}

fn summarise(outcome: &Outcome, reply: &mut Reply) {
    let stop = &outcome.ending.stop_reason;
    reply.label("Stopped", format!("{} after {} step(s): {}", stop.kind, outcome.steps, stop.detail));
    let findings: Vec<_> = outcome.findings.iter().map(|it| format!("{} {} {}", it.id, it.status, it.title)).collect();
    reply.section("Findings", &findings, 60);
}

/// A charter given as a file, as YAML text or as an object.
pub fn plan_for(charter: &serde_json::Value, environment: &Environment) -> Result<Plan> {
    let mut source =
        Source { flags: environment.network.clone(), variables: environment.variables.clone(), ..Source::default() };
    match charter.as_str() {
        Some(file) if !file.contains(['\n', '{']) && !file.contains(": ") => source.file = Some(file.into()),
        Some(text) => source.inline = Some(crate::yaml::parse_input(text)?),
        None => source.inline = Some(crate::yaml::without_empty_keys(charter.clone())),
    }
    Plan::load(source.resolve()?, None, &[])
}
