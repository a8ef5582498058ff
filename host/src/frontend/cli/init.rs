//! `explore init`: looks at an app's start page, and writes a charter for it.

use super::Exit;
use super::args::{BrowserArgs, CharterArgs};
use crate::config::charter::{Draft, SessionState, Source, Writes};
use crate::guard::Phase;
use crate::model::page::Observation;
use crate::model::role::Role;
use crate::output::templates;
use crate::transport::Transport;
use crate::transport::login::LoginForm;
use anyhow::{Result, anyhow, ensure};
use clap::Args;
use serde_json::{Value, json};
use std::path::PathBuf;
use url::Url;

const USUAL_CONTRACTS: &[&str] =
    &["/openapi.json", "/api/openapi.json", "/swagger.json", "/swagger.v1.json", "/v3/api-docs"];
const MOST_PLACES: usize = 8;

#[derive(Args)]
pub struct InitArgs {
    /// The app's start page [default: write a charter to fill in]
    url: Option<String>,
    /// The file to write
    #[arg(long, value_name = "FILE", default_value = "explore.yaml")]
    out: PathBuf,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub async fn run(args: &InitArgs) -> Result<Exit> {
    ensure!(!args.out.exists(), "{} exists; remove it, or name another file with --out", args.out.display());
    let seen = match &args.url {
        Some(url) => look_at(url, &args.browser).await?,
        None => json!({ "target": "http://localhost:3000/" }),
    };
    crate::findings::store::write_whole(&args.out, templates::render("charter.txt", &seen)?.as_bytes())?;
    let file = templates::shell_word(&args.out.display().to_string());
    say!("Wrote {file}. Edit it, see how it is understood with `explore check {file}`, and run `explore {file}`.");
    Ok(Exit::Clean)
}

async fn look_at(url: &str, browser: &BrowserArgs) -> Result<Value> {
    let flags = Draft { target: Some(url.into()), writes: Some(Writes::None), ..Draft::default() };
    let plan = CharterArgs::default().plan_from(Source { flags, ..Source::default() })?;
    let (transport, target) = (plan.transport(browser.options())?.started().await?, &plan.charter.target);
    let mut session = transport.open(&SessionState::default(), Role::Anonymous).await?;
    transport.guard.enter(Phase::Starting);
    session.load(target.as_str()).await?.map_err(|failure| anyhow!("{failure}; start the app first"))?;
    let page = session.page;
    let calls = page.snapshot.requests.iter().filter(|it| it.is_api()).filter_map(|it| Url::parse(&it.url).ok());
    let api = calls.filter(|url| url.origin() != target.origin()).find(|url| url.host() == target.host());
    let offers_a_login = page.controls(page.ids()).any(|id| page.is_about_any(id, &["sign-in"]));
    Ok(json!({
        "target": target,
        "title": page.snapshot.title,
        "places": places(&page, target),
        "api_base": api.map(|url| url.origin().ascii_serialization()),
        "contract": contract(&transport, target).await,
        "has_a_login": LoginForm::on(&page).is_some() || offers_a_login,
    }))
}

/// The addresses in the app's menus.
fn places(page: &Observation, target: &Url) -> Vec<String> {
    let is_a_place = |id: &usize| {
        matches!(page.region(*id), "navigation" | "banner")
            && !page.is_about_any(*id, &["sign-in", "sign-out", "register", "skip-link"])
    };
    let links =
        page.controls(page.ids()).filter(is_a_place).filter_map(|id| Url::parse(page.node(id).href.as_ref()?).ok());
    let own = links.filter(|url| url.origin() == target.origin() && url != target);
    let paths: indexmap::IndexSet<_> = own.map(|url| url[url::Position::BeforePath..].to_string()).collect();
    paths.into_iter().take(MOST_PLACES).collect()
}

async fn contract(transport: &Transport, target: &Url) -> Option<&'static str> {
    for path in USUAL_CONTRACTS {
        if transport.fetch_contract(&target.join(path).ok()?, &Vec::new()).await.is_ok() {
            return Some(path);
        }
    }
    None
}
