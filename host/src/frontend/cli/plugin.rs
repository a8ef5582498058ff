//! `explore plugin …`

use super::Exit;
use super::args::BrowserArgs;
use super::terminal::{plain, warn};
use crate::config::charter::Project;
use crate::config::policy::PluginSource;
use crate::engine::plan::Sources;
use crate::frontend::authoring::{self, CaseResult, Kind, Language, Saves};
use crate::model::plain::indented;
use crate::plugin::{Catalog, Component};
use anyhow::Result;
use clap::{Args, Subcommand};
use console::style;
use serde::Serialize;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

#[derive(Subcommand)]
pub enum PluginCommand {
    /// Show each lens and oracle with its assumption, origin and version
    List {
        /// A further plugin file, or a folder of them (repeats)
        #[arg(long, value_name = "PATH")]
        plugin: Vec<PathBuf>,
        /// Also the plugins of config/NAME/
        #[arg(long, value_name = "NAME")]
        project: Option<String>,
        /// Also the plugins that this policy lists
        #[arg(long)]
        policy: Option<PathBuf>,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
    /// Write the folder NAME/ with a working plugin and a test
    New {
        name: PathBuf,
        #[arg(long, value_enum)]
        kind: Kind,
        #[arg(long, value_enum, default_value_t)]
        lang: Language,
    },
    /// Compile a plugin to DIR/NAME.wasm
    Build {
        dir: PathBuf,
        /// Write the component to this folder instead
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Build a plugin and run the cases in DIR/tests/
    Test(TestArgs),
    /// Check that a file is a plugin that this explore can load
    Check { file: PathBuf },
}

#[derive(Args)]
pub struct TestArgs {
    dir: PathBuf,
    /// Test this component instead of building one
    #[arg(long, value_name = "FILE")]
    component: Option<PathBuf>,
    /// Build and test again on each save, until Ctrl-C
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub async fn run(command: PluginCommand) -> Result<Exit> {
    match command {
        PluginCommand::List { plugin, project, policy, json } => {
            let project = project.map(|name| Project::find(Path::new(""), &name)).transpose()?;
            let (_, catalog) =
                Sources { project: project.as_ref(), policy: policy.as_deref(), plugins: &plugin }.load()?;
            catalog.replacements.iter().for_each(|line| warn(line));
            if json { say!("{:#}", json!(entries(&catalog))) } else { print(&entries(&catalog)) }
        }
        PluginCommand::New { name, kind, lang } => new(&name, kind, lang)?,
        PluginCommand::Build { dir, out } => say!("{}", authoring::build(&dir, out.as_deref())?.display()),
        PluginCommand::Test(args) => {
            // Dropping a case stops its browser and its app.
            return tokio::select! {
                exit = async { if args.watch { watch(&args).await } else { test(&args).await } } => exit,
                () = super::run::interrupt()? => Ok(if args.watch { Exit::Clean } else { Exit::Blocked }),
            };
        }
        PluginCommand::Check { file } => {
            let catalog = Catalog::load(&[PluginSource::from(file.clone())])?;
            catalog.replacements.iter().for_each(|line| warn(line));
            let own: Vec<_> = entries(&catalog).into_iter().filter(|entry| entry["origin"] != "built-in").collect();
            print(&own);
            say!(
                "\n{} is a valid plugin, sha256 {}",
                file.display(),
                own.first().map_or("", |entry| text(entry, "sha256"))
            );
        }
    }
    Ok(Exit::Clean)
}

fn new(folder: &Path, kind: Kind, language: Language) -> Result<()> {
    authoring::scaffold(folder, kind, language)?;
    let (shown, component) = (folder.display(), folder.join(authoring::component_name(folder)?));
    say!("Wrote the {kind} in {}. Next:", folder.join(language.main_file()).display());
    match language {
        Language::Rust => {}
        Language::Ts | Language::Js => say!("  (cd {shown} && npm install)"),
        Language::Python => {
            say!("  (cd {shown} && python3 -m venv .venv && .venv/bin/pip install -r requirements.txt)")
        }
    }
    say!("  explore plugin test {shown}\n  explore demo --plugin {}", component.display());
    Ok(())
}

async fn test(args: &TestArgs) -> Result<Exit> {
    let component = args.component.clone().map_or_else(|| authoring::build(&args.dir, None), Ok)?;
    let (mut passed, mut failed) = (0, 0);
    let tell = |CaseResult { name, failure }| match failure {
        None => {
            passed += 1;
            say!("{} {}", style("ok  ").green(), plain(&name));
        }
        Some(failure) => {
            failed += 1;
            say!("{} {}\n     {}", style("FAIL").red().bold(), plain(&name), indented(&failure, "     "));
        }
    };
    authoring::run_cases(&component, &args.dir.join("tests"), &args.browser.options(), tell).await?;
    say!("{passed} passed, {failed} failed");
    Ok(if failed == 0 { Exit::Clean } else { Exit::Failures })
}

async fn watch(args: &TestArgs) -> Result<Exit> {
    Language::of(&args.dir)?;
    let mut saves = Saves::new()?;
    loop {
        saves.watch(&args.dir)?;
        if let Err(error) = test(args).await {
            super::report_error(&format!("{error:#}"));
        }
        say!("{}", style("Waiting for a save; Ctrl-C stops.").dim());
        saves.next().await;
    }
}

fn entries(catalog: &Catalog) -> Vec<Value> {
    fn entry(info: &impl Serialize, component: &Component) -> Value {
        let mut entry = json!(info);
        entry["origin"] = json!(component.origin.to_string());
        entry["sha256"] = json!(component.sha256);
        entry
    }
    let oracles = catalog.oracles.values().map(|oracle| {
        let mut entry = entry(&oracle.info, &oracle.component);
        entry["kind"] = json!("oracle");
        entry
    });
    catalog.lenses.values().map(|lens| entry(&lens.info, &lens.component)).chain(oracles).collect()
}

fn text<'a>(entry: &'a Value, key: &str) -> &'a str {
    entry[key].as_str().unwrap_or_default()
}

fn print(entries: &[Value]) {
    let width = entries.iter().map(|entry| text(entry, "id").len()).max().unwrap_or(0);
    for entry in entries {
        let field = |key| plain(text(entry, key));
        let about = match entry.get("assumption") {
            Some(_) => format!("assumption: {}", field("assumption")),
            None => format!("{} when {}", field("default_level"), field("description")),
        };
        let source = style(format!("({} {})", field("origin"), field("version"))).dim();
        say!("{:<9}  {}  {about} {source}", field("kind"), style(format!("{:<width$}", field("id"))).bold());
    }
}
