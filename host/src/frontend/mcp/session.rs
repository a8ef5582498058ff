//! One session's thread: sets the session up, takes its calls one at a time, and closes it.

use super::logs::{Log, LogStore};
use super::reply::Reply;
use super::sessions::ToolCall;
use crate::config::charter::Source;
use crate::config::environment::Environment;
use crate::config::project_dir::ProjectDir;
use crate::engine::plan::Plan;
use crate::engine::{Guided, Outcome, Reporter, Setup};
use crate::findings::store::log::Step;
use crate::findings::store::{Earlier, Index, Store, StoredRun};
use crate::frontend::qa::{LazySession, StepRunner, open_plan};
use crate::plugin::PluginSet;
use crate::transport::browser::BrowserOptions;
use crate::transport::session::Session;
use anyhow::Result;
use indexmap::IndexSet;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender};
use tokio::sync::mpsc::UnboundedReceiver;

pub const END: &str = "end_exploration";
const SEED: u64 = 1;

/// What a session is started with.
pub struct SessionConfig {
    pub home: ProjectDir,
    pub environment: Environment,
    /// With a charter.
    pub plan: Option<Plan>,
    pub browser: BrowserOptions,
    pub output: PathBuf,
    pub logs: LogStore,
    pub log: Log,
    pub takes_screenshots: bool,
}

pub struct McpSession<'a> {
    pub runner: StepRunner<'a>,
    pub lazy_session: LazySession,
    /// The run, where there is a charter.
    pub guided: Option<Guided<'a>>,
    /// The oracles, where there is none.
    pub plugin_set: PluginSet,
    /// The fingerprints of what the agent has been told of.
    pub told: HashSet<String>,
    /// What the agent typed that the run's log gives by its position here.
    pub hidden_texts: IndexSet<String>,
    pub steps: Receiver<Step>,
    pub logs: LogStore,
    pub log: Log,
    pub takes_screenshots: bool,
    /// The digest of the page in the latest reply.
    pub last_shown: Option<String>,
}

impl Reporter for Sender<Step> {
    fn step(&mut self, step: &Step) {
        let _ = self.send(step.clone());
    }
}

pub async fn session_of<'s>(
    guided: &'s mut Option<Guided<'_>>,
    lazy_session: &'s mut LazySession,
) -> Result<&'s mut Session> {
    match guided {
        Some(guided) => Ok(guided.session()),
        None => lazy_session.session().await,
    }
}

/// A session that cannot be set up gives that reason for every call.
pub async fn run(config: SessionConfig, mut calls: UnboundedReceiver<ToolCall>) {
    match serve(config, &mut calls).await {
        Ok((reply, ending)) => {
            ending.into_iter().zip([reply]).for_each(|(call, reply)| drop(call.answer.send(Ok(reply))))
        }
        Err(error) => {
            while let Some(call) = calls.recv().await {
                let _ = call.answer.send(Err(anyhow::anyhow!("the session cannot go on: {error:#}")));
            }
        }
    }
}

/// Returns the last reply, and the call that asked for them, once the browser is gone.
async fn serve(config: SessionConfig, calls: &mut UnboundedReceiver<ToolCall>) -> Result<(Reply, Option<ToolCall>)> {
    let SessionConfig { home, environment, plan, browser, output, logs, log, takes_screenshots } = config;
    let has_a_charter = plan.is_some();
    let mut plan = plan.map_or_else(|| open_plan(environment.network), Ok)?;
    let transport = plan.transport(browser)?;
    plan.contract = transport.load_contract(&plan.charter).await?;
    let mut store = has_a_charter.then(|| Store::create(&output, &plan.run_info(), SEED)).transpose()?;
    let index = if has_a_charter { Index::read(&output)? } else { Index::default() };
    let (earlier, (mut reporter, steps)) = (Earlier { index, ..Earlier::default() }, std::sync::mpsc::channel());
    let runner = StepRunner::new(&home, transport.clone(), environment.variables);
    let guided = match &mut store {
        Some(store) => {
            let setup = Setup {
                plan: &plan,
                transport: transport.clone(),
                store,
                reporter: &mut reporter,
                seed: SEED,
                earlier: &earlier,
                resumed: None,
                base: None,
            };
            Some(Guided::start(setup).await?)
        }
        None => None,
    };
    let (lazy_session, plugin_set) = (LazySession::new(transport, Default::default()), plan.plugin_set(SEED));
    let mut session = McpSession {
        runner,
        lazy_session,
        guided,
        plugin_set,
        told: HashSet::new(),
        hidden_texts: IndexSet::new(),
        steps,
        logs,
        log,
        takes_screenshots,
        last_shown: None,
    };
    let ending = loop {
        match calls.recv().await {
            Some(ToolCall { tool, arguments, answer }) if tool != END => {
                let reply = session.carry_out(&tool, arguments, &|| answer.is_closed()).await;
                let masked = reply.map(|it| Reply { text: session.runner.mask(&it.text), ..it });
                let _ =
                    answer.send(masked.map_err(|error| anyhow::anyhow!(session.runner.mask(&format!("{error:#}")))));
            }
            ending => break ending,
        }
    };
    let mut reply = Reply::saying("The session has ended. get_exploration_log has its steps.");
    let guided = session.guided.take();
    drop(session);
    if let Some(guided) = guided {
        summarise(&guided.finish(ending.is_some()).await?, &mut reply);
    }
    if let Some(store) = &store {
        reply.label("Report", crate::output::write_session_files(&StoredRun::open(&store.session)?)?.display());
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
        Some(text) => source.inline = Some(crate::config::yaml::parse_settings(text)?),
        None => source.inline = Some(crate::config::yaml::without_empty_keys(charter.clone())),
    }
    Plan::load(source.resolve()?, None, &[])
}
