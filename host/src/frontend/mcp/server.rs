//! The tools that belong to no one session, and the way to those that do.

use super::logs::LogStore;
use super::reply::Reply;
use super::session::{self, END, SessionConfig};
use super::sessions::{self, IDLE_LIMIT, Sessions};
use super::{Clock, Options};
use crate::config::environment::Environment;
use crate::config::yaml::typed;
use crate::frontend::qa::{QaPlan, Scenario};
use crate::transport::browser::BrowserOptions;
use anyhow::{Context, Result};
use clap::ValueEnum;
use indexmap::IndexMap;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use std::sync::Arc;
use tokio::runtime::Handle;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::{JoinSet, spawn_blocking};

/// How far a scenario is: the step, their number, and a message.
pub type Progress = UnboundedSender<(usize, usize, String)>;

pub struct Server {
    options: Options,
    logs: LogStore,
    sessions: Sessions,
    threads: Mutex<JoinSet<()>>,
}

/// Where a session's or a scenario's variables come from.
#[derive(Deserialize)]
struct Setting {
    env_name: Option<String>,
    #[serde(default)]
    environment: IndexMap<String, String>,
    qa_plan_id: Option<String>,
    version: Option<u32>,
}

impl Server {
    pub fn new(options: Options, clock: Clock) -> Self {
        let logs = LogStore::new(&options.user_folder, options.home.project_key(), clock.clone());
        logs.prune();
        Self { options, logs, sessions: Sessions::new(clock), threads: Mutex::default() }
    }

    pub async fn call(self: &Arc<Self>, tool: &str, arguments: Value, progress: Progress) -> Result<Reply> {
        let text =
            |key: &str| arguments[key].as_str().map(String::from).with_context(|| format!("{tool} needs `{key}`"));
        let (server, home) = (self.clone(), &self.options.home);
        match tool {
            "start_exploration" => spawn_blocking(move || server.start(&arguments)).await?,
            "run_scenario" => {
                spawn_blocking(move || Handle::current().block_on(server.run_scenario(&arguments, &progress))).await?
            }
            "list_exploration_logs" => Ok(self.logs.list(arguments["limit"].as_u64().unwrap_or(10) as usize)),
            "get_exploration_log" => self.logs.show(&text("session_id")?),
            "save_qa_plan" => {
                let (id, plan) = (text("qa_plan_id")?, typed::<QaPlan>(arguments)?);
                Ok(Reply::saying(format!("Saved {}. Run it with `explore run {id}`.", plan.save(home, &id)?.display())))
            }
            "list_qa_plans" => {
                let describe = |(id, version): (String, u32)| {
                    let name =
                        QaPlan::load(home, &id, None).map_or_else(|error| format!("{error:#}"), |plan| plan.name);
                    format!("{id} (version {version}): {name}")
                };
                let plans: Vec<_> = QaPlan::list(home).into_iter().map(describe).collect();
                let mut reply = Reply::saying(format!("The project has {} QA plan(s).", plans.len()));
                reply.section("Plans", &plans, 100);
                Ok(reply)
            }
            "get_qa_plan" => {
                let (id, mut reply) = (text("qa_plan_id")?, Reply::default());
                reply.fence(
                    "json",
                    &serde_json::to_string(&QaPlan::load(home, &id, typed::<Setting>(arguments)?.version)?)?,
                );
                Ok(reply)
            }
            END => match self.sessions.remove(&text("session_id")?) {
                Some(channel) => sessions::send(&channel, END, arguments).await,
                None => Ok(Reply::saying("That session is unknown, or has ended already.")),
            },
            _ => {
                let id = text("session_id")?;
                let reply = sessions::send(&self.sessions.channel(&id)?, tool, arguments).await;
                // Idle time counts from the end of an action.
                let _ = self.sessions.channel(&id);
                reply
            }
        }
    }

    pub fn expire(&self) {
        self.sessions.expire();
        while self.threads.lock().try_join_next().is_some() {}
    }

    /// Returns once every session has written its files and ended its browser.
    pub async fn close(&self) {
        self.sessions.close_all();
        let mut threads = std::mem::take(&mut *self.threads.lock());
        while threads.join_next().await.is_some() {}
    }

    fn environment(&self, arguments: &Value, is_wanted: impl Fn(&str) -> bool) -> Result<Environment> {
        let (setting, home): (Setting, _) = (typed(arguments.clone())?, &self.options.home);
        let plan = setting.qa_plan_id.map(|id| QaPlan::load(home, &id, setting.version)).transpose()?;
        let defaults = plan.map(|plan| plan.variables).unwrap_or_default();
        Environment::load(home, setting.env_name.as_deref(), [&defaults, &setting.environment], is_wanted)
    }

    fn start(&self, arguments: &Value) -> Result<Reply> {
        let environment = self.environment(arguments, |_| true)?;
        let plan = arguments.get("charter").map(|charter| session::plan_for(charter, &environment)).transpose()?;
        let viewport = arguments["viewport"]
            .as_str()
            .map(|name| ValueEnum::from_str(name, true).ok().context("`viewport` is pc or mobile"));
        let browser = BrowserOptions {
            viewport: viewport.transpose()?.unwrap_or(self.options.browser.viewport),
            ..self.options.browser.clone()
        };
        plan.iter().try_for_each(|plan| browser.check(&plan.charter, &plan.bounds))?;
        let id = uuid::Uuid::new_v4().to_string();
        let mut reply = Reply::default();
        reply.label("Session ID", &id);
        reply.label("Variables loaded", environment.variables.all().len());
        reply.label("Session timeout", format!("{}s", IDLE_LIMIT.as_secs()));
        reply.section("Variables, for {{name}}", &Vec::from_iter(environment.variables.all().keys().cloned()), 50);
        if let Some(plan) = &plan {
            let charter = &plan.charter;
            reply.label(
                "Charter",
                format!(
                    "{} at {}; {} steps; writes: {}",
                    charter.goal, charter.target, charter.max_steps, plan.bounds.writes
                ),
            );
            reply.section("Warnings", &plan.warnings(), 20);
        }
        let config = SessionConfig {
            home: self.options.home.clone(),
            environment,
            plan,
            browser,
            output: self.options.output.clone(),
            log: self.logs.begin(&id)?,
            logs: self.logs.clone(),
            takes_screenshots: arguments["screenshot"].as_bool().unwrap_or(self.options.takes_screenshots),
        };
        let (channel, calls) = unbounded_channel();
        self.threads.lock().spawn_blocking(move || Handle::current().block_on(session::run(config, calls)));
        self.sessions.add(&id, channel);
        Ok(reply)
    }

    async fn run_scenario(&self, arguments: &Value, progress: &Progress) -> Result<Reply> {
        let scenario: Scenario = typed(arguments["scenario"].clone()).context("`scenario`")?;
        let environment = self.environment(arguments, |name| scenario.mentions(name))?;
        let on_step = async |done, result: &crate::frontend::qa::StepResult| {
            progress.send((done, scenario.steps.len(), format!("{}: {}", result.key, result.status))).is_ok()
        };
        let Options { home, browser, .. } = &self.options;
        let ending = scenario.run(home, environment, browser.clone(), &mut Default::default(), on_step).await?;
        Ok(Reply::of_scenario(&scenario.name, ending))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use jiff::{SignedDuration, Timestamp};
    use serde_json::json;

    struct Rig {
        server: Arc<Server>,
        now: Arc<Mutex<Timestamp>>,
        _folder: tempfile::TempDir,
    }

    impl Rig {
        fn new() -> Self {
            let (folder, now) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(Timestamp::UNIX_EPOCH)));
            let options = Options {
                home: crate::config::project_dir::ProjectDir::find(&[]).unwrap(),
                user_folder: folder.path().into(),
                output: folder.path().into(),
                browser: BrowserOptions::default(),
                takes_screenshots: false,
            };
            let time = now.clone();
            Self { server: Arc::new(Server::new(options, Arc::new(move || *time.lock()))), now, _folder: folder }
        }

        async fn after(&self, minutes: i64, tool: &str, arguments: Value) -> Result<String> {
            *self.now.lock() += SignedDuration::from_mins(minutes);
            Ok(self.server.call(tool, arguments, unbounded_channel().0).await?.text)
        }

        async fn start(&self, minutes: i64) -> String {
            self.after(minutes, "start_exploration", json!({})).await.unwrap().split_whitespace().nth(2).unwrap().into()
        }
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn a_session_expires_after_fifteen_idle_minutes_and_each_action_resets_them() {
        let rig = Rig::new();
        let action = json!({ "session_id": rig.start(0).await, "browser_assertion": { "type": "screenshot" } });
        for _ in 0..2 {
            assert!(rig.after(14, "explore_action", action.clone()).await.is_ok());
        }
        assert!(rig.after(15, "explore_action", action).await.unwrap_err().to_string().contains("expired"));
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn logs_are_kept_for_a_day_and_thirty_at_most() {
        let rig = Rig::new();
        let kept = async || rig.after(0, "list_exploration_logs", json!({ "limit": 99 })).await.unwrap();
        let ids: Vec<_> = (0..31).map(|number| format!("log-{number:02}")).collect();
        for id in &ids {
            *rig.now.lock() += SignedDuration::from_mins(1);
            rig.server.logs.begin(id).unwrap();
        }
        assert!(!kept().await.contains(&ids[0]) && kept().await.matches("Last URL").count() == 30);
        rig.start(24 * 60).await;
        assert!(kept().await.contains(&ids[30]) && kept().await.matches("Last URL").count() == 2);
        rig.server.close().await;
    }
}
