//! Refuses a prohibition that would look like a bound and hold nothing back.

use crate::config::charter::{Ban, Charter, Prohibition, Rule};
use crate::config::yaml::suggestion;
use crate::model::address::{Host, origin_of};
use crate::model::http::{METHODS, is_loopback};
use crate::model::pattern::UrlPattern;
use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use std::sync::LazyLock;
use url::Url;

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{\{[^{}]*\}\}|\$\{[^{}]*\}|\{\$[^{}]*\}|(?:^|\s)(?:env:\s*\w+|\$[A-Za-z_]\w*)|/\$[A-Z_]{2,}\b")
        .expect("the pattern is fixed")
});

/// `lenses` are the ids of those that are loaded.
pub fn check_rules(charter: &Charter, lenses: &[&str]) -> Result<()> {
    let lists = [("out_of_bounds", &charter.prohibitions), ("allowed_writes", &charter.allowed_writes)];
    let mut entries = lists.into_iter().flat_map(|(key, list)| list.iter().map(move |entry| (key, entry)));
    entries.try_for_each(|(key, entry)| match entry {
        Prohibition::Prose(text) => check_variables(text).with_context(|| format!("`{key}`:  {text}")),
        Prohibition::Rule(rule) => check(rule, charter, lenses).with_context(|| format!("`{key}`:  {{{rule}}}")),
    })
}

fn check_variables(text: &str) -> Result<()> {
    let Some(found) = VARIABLE.find(text) else { return Ok(()) };
    bail!("{} has no value; write {{{{NAME}}}}, and pass --env or --var NAME=VALUE", found.as_str().trim())
}

fn check(rule: &Rule, charter: &Charter, lenses: &[&str]) -> Result<()> {
    check_variables(&rule.to_string())?;
    match &rule.ban {
        Ban::Host(_) | Ban::Lens(_) if !rule.except.is_empty() => {
            bail!("it takes no `except`; remove that, or use a `url` rule")
        }
        Ban::Host(text) => ensure!(
            Host::parse(text).is_some(),
            "that is not one host; write NAME or NAME:PORT, with no wildcard, and give each host a rule of its own"
        ),
        Ban::Lens(id) => {
            ensure!(lenses.contains(&id.as_str()), "no such lens is loaded; {}", suggestion(id, lenses.iter().copied()))
        }
        Ban::Control(text) => ensure!(!text.is_empty(), "it is empty; give a part of the control's name"),
        Ban::Url(text) | Ban::Request(text) | Ban::Only(text) => {
            for pattern in [text].into_iter().chain(&rule.except) {
                check_pattern(pattern, &rule.ban, charter)?;
            }
            let covers_all = |exception: &String| exception == text || exception.chars().all(|c| "/*".contains(c));
            ensure!(!rule.except.iter().any(covers_all), "its `except` leaves nothing of it; name less there");
        }
        _ => {}
    }
    Ok(())
}

fn check_pattern(text: &str, ban: &Ban, charter: &Charter) -> Result<()> {
    ensure!(!text.is_empty(), "it is empty; write a glob such as /admin/**");
    UrlPattern::new(text)?;
    let (method, glob) = UrlPattern::parts(text);
    let first = glob.split_whitespace().next().unwrap_or_default();
    let is_a_place = first.contains(['/', '*', '#', '?', '.']);
    let is_glued = glob.split_once(['/', ':', '|']).is_some_and(|(start, _)| METHODS.contains(&start));
    if is_glued || (!is_a_place && (first != glob || (matches!(ban, Ban::Request(_)) && method.is_none()))) {
        bail!("`{first}` is neither a method nor a path; write one of {}, a space and a /path", METHODS.join(", "));
    }
    ensure!(
        !matches!(ban, Ban::Url(_)) || method.is_none() || text.contains(' ') || METHODS.contains(&text),
        "`{text}` may be a path or a method; write /{text}, or use a `request` rule"
    );
    ensure!(
        !matches!(ban, Ban::Only(_)) || method.is_none_or(|it| it == "GET"),
        "`only` is about pages; leave out the method"
    );
    ensure!(
        ![",/", " /", "|/", ";/", ", ", " http", ",http"].iter().any(|joint| glob.contains(joint)),
        "it lists several globs; give each a rule of its own"
    );
    ensure!(
        !glob.starts_with('^') && !glob.ends_with('$') && !glob.ends_with("/.*") && !glob.contains(['\\', '|']),
        "it is not a glob; write one such as /admin/**, with no regular expression or backslash"
    );
    check_origin(glob, ban, charter)
}

/// A glob that names a host must not just miss the app.
fn check_origin(glob: &str, ban: &Ban, charter: &Charter) -> Result<()> {
    let (scheme, rest) = glob.split_once("://").filter(|(scheme, _)| !scheme.contains('/')).unwrap_or(("", glob));
    let is_web = ["", "http", "https", "ws", "wss"].contains(&scheme.to_lowercase().as_str()) || scheme.contains('*');
    ensure!(is_web, "`{scheme}` is not a scheme of the web; write http or https");
    let (authority, path) = rest.split_at(rest.find(['/', '#', '?']).unwrap_or(rest.len()));
    let Some(host) = Host::parse(authority) else {
        ensure!(scheme.is_empty() || authority.contains(['*', '{']), "`{authority}` is not a host; correct it");
        return Ok(());
    };
    let url = Url::parse(&format!("{scheme}://{authority}")).ok();
    let mut own = [&charter.target].into_iter().chain(&charter.api_base).chain(&charter.origins);
    let is_on = |app: &Url| match &url {
        Some(url) => origin_of(url) == origin_of(app),
        None => host.serves(app) && (host.port.is_some() || app.port().is_none()),
    };
    // With no scheme, a single word is a part of a path.
    if own.clone().any(is_on) || (url.is_none() && !authority.contains(['.', ':']) && authority != "localhost") {
        return Ok(());
    }
    let fix = format!(
        "write only its path, {}, or deny the host with a `host` rule",
        if path.is_empty() { "/**" } else { path }
    );
    if charter.replaced_target.iter().chain(&charter.replaced_api_base).any(|old| host.serves(old)) {
        bail!("it is about {host}, which --url or --api-base has replaced; {fix}");
    }
    let is_local = Url::parse(&format!("http://{host}")).is_ok_and(|it| is_loopback(&it));
    let is_near = |app: &&Url| host.serves(app) || (is_local && is_loopback(app) && host.port == app.port());
    let names_a_part = path.contains(|c| !"/*".contains(c));
    match own.find(is_near) {
        Some(app) if names_a_part => bail!("the app is at {}, so it would never match; {fix}", origin_of(app)),
        _ if url.is_some() && matches!(ban, Ban::Only(_)) => bail!("{host} is not the app; write only the path"),
        _ => Ok(()),
    }
}
