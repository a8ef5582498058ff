//! From a file, a project and flags to one charter.

use super::draft::Reset;
use super::{AccountError, Ban, Charter, Draft, Prohibition, Project, SignIn};
use crate::config::environment::Variables;
use crate::config::secrets::{AddressTokens, Secrets};
use crate::model::call::Call;
use crate::model::form::gist;
use crate::model::http::{MASK, is_loopback};
use crate::model::role::Role;
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};
use url::Url;

const DEFAULT_MAX_STEPS: usize = 300;
const DEFAULT_MAX_IDLE_STEPS: usize = 40;

/// Where a charter comes from.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The folder that holds `config/`.
    pub root: PathBuf,
    pub file: Option<PathBuf>,
    /// What the command line says. Its target is `--url`.
    pub flags: Draft,
    /// A charter that has no file.
    pub inline: Option<serde_json::Value>,
    /// For the charter's `{{name}}` and `env:NAME`.
    pub variables: Variables,
}

impl Source {
    /// `./explore.yaml`, or else the only file in `charters/`.
    pub fn discover(root: &Path) -> Result<PathBuf> {
        if root.join("explore.yaml").is_file() {
            return Ok(root.join("explore.yaml"));
        }
        match crate::config::yaml::files_in(&root.join("charters")).as_slice() {
            [] => {
                bail!("no charter here; run `explore http://localhost:3000`, `explore CHARTER.yaml` or `explore demo`")
            }
            [only] => Ok(only.clone()),
            several => {
                let commands: Vec<_> = several.iter().map(|path| format!("\n  explore {}", path.display())).collect();
                bail!("there are several charters; choose one:{}", commands.concat())
            }
        }
    }

    pub fn resolve(self) -> Result<Charter> {
        let Self { root, file, mut flags, inline, variables } = self;
        let read = |value| Draft::from_value(variables.expand_all(&value));
        let written = match &file {
            Some(file) => Draft::read(file, &variables)?,
            None => inline.map(read).transpose()?.unwrap_or_default(),
        };
        let project =
            flags.project.as_ref().or(written.project.as_ref()).map(|name| Project::find(&root, name)).transpose()?;
        let defaults = project.as_ref().map(|project| project.config(&variables)).transpose()?;
        let mut written = written.over(defaults.unwrap_or_default());
        flags.out_of_bounds.iter_mut().for_each(|prohibition| prohibition.expand(&variables));

        let old_target = written.target.as_deref().map(|text| parse_url(text, "target")).transpose()?;
        let new_target = flags.target.take().map(|text| parse_url(&text, "--url")).transpose()?;
        if let (Some(old), Some(new)) = (&old_target, &new_target) {
            move_urls(&mut written, old, new);
        }
        let replaced_target = old_target.clone().filter(|_| new_target.is_some());
        let target = new_target.or(old_target).context(
            "the charter has no target; add `target: URL` to it or to its project, name a charter file, or pass --url",
        )?;
        let old_api_base = written.api_base.as_deref().and_then(|text| parse_url(text, "api_base").ok());
        let replaced_api_base = old_api_base.filter(|_| flags.api_base.is_some());

        // A stored run has its target masked, and gets the tokens from its charter's file.
        let with_tokens = replaced_target.as_ref().filter(|_| target.as_str().contains(MASK)).unwrap_or(&target);
        let tokens = AddressTokens::of(with_tokens).moved_to(&target);
        let mut charter = assemble(flags.over(written), target, file, project, replaced_target)?;
        charter.replaced_api_base = replaced_api_base;
        hide_tokens(&mut charter, tokens);
        refuse_stray_hosts(&charter)?;
        check_values(&charter, &variables)?;
        for account in charter.accounts.values() {
            if let Err(AccountError::Invalid(error)) = SignIn::read(account) {
                return Err(error.context("`auth_context`"));
            }
        }
        Ok(charter)
    }
}

fn assemble(
    draft: Draft,
    target: Url,
    file: Option<PathBuf>,
    project: Option<Project>,
    replaced_target: Option<Url>,
) -> Result<Charter> {
    let relative = |text: &String, key: &str| match text.contains("://") || text.starts_with("localhost") {
        true => parse_url(text, key),
        false => target.join(text).with_context(|| format!("`{key}`: \"{text}\" is neither a URL nor a path")),
    };
    let stem = file.as_deref().and_then(Path::file_stem).map(|stem| stem.display().to_string());
    let max_steps = draft.max_steps.unwrap_or(DEFAULT_MAX_STEPS);
    ensure!(max_steps > 0 && draft.max_idle_steps != Some(0), "`max_steps` and `max_idle_steps` must be 1 or more");
    let reset = |written| {
        let mut call = reset_call(written);
        call.url = relative(&call.url, "reset")?.into();
        anyhow::Ok(call)
    };
    let reset = draft.reset.map(reset).transpose()?;
    let explored = draft.earlier_roles.get(&Role::Main).and_then(|name| name.parse().ok());
    let explorer = draft.explorer.or(explored.filter(|role| draft.auth_context.0.contains_key(role)));
    let (accounts, names) = draft.auth_context.resolve(explorer, draft.test_account)?;
    Ok(Charter {
        name: stem.unwrap_or_else(|| target.authority().into()),
        goal: draft.goal.join(" "),
        scope: draft.scope,
        scope_urls: draft.scope_urls.iter().map(|text| relative(text, "scope_urls")).collect::<Result<_>>()?,
        tours: draft.tours,
        heuristics: draft.heuristics,
        oracles: draft.oracles,
        prohibitions: [draft.authorization.forbidden, draft.out_of_bounds].concat(),
        allowed: draft.authorization.allowed,
        writes: draft.writes,
        allowed_writes: draft.allowed_writes,
        origins: draft.origins.iter().map(|text| parse_url(text, "origins")).collect::<Result<_>>()?,
        api_base: draft.api_base.map(|text| relative(&text, "api_base")).transpose()?,
        contract: draft.contract,
        endpoints: draft.endpoints,
        accounts,
        role_names: if draft.earlier_roles.is_empty() { names } else { draft.earlier_roles },
        max_steps,
        max_idle_steps: draft.max_idle_steps.unwrap_or(DEFAULT_MAX_IDLE_STEPS),
        time_limit: draft.time_limit.map(|limit| limit.0),
        rate_limit: draft.rate_limit,
        reset,
        coverage_rules: draft.coverage_rules,
        lexicon: draft.lexicon,
        values: draft.values,
        proxy: draft.proxy,
        insecure: draft.insecure.unwrap_or(false),
        authorities: draft.authorities,
        target_tokens: AddressTokens::default(),
        warnings: draft.warnings,
        target,
        replaced_target,
        replaced_api_base: None,
        started_by: None,
        file,
        project,
    })
}

fn hide_tokens(charter: &mut Charter, tokens: AddressTokens) {
    let others = charter.api_base.iter_mut().chain(&mut charter.scope_urls).chain(&mut charter.origins);
    others.chain([&mut charter.target]).for_each(|url| *url = tokens.hide(url));
    charter.target_tokens = tokens;
}

fn reset_call(written: Reset) -> Call {
    match written {
        Reset::Line(line) => {
            let (method, url) = line.trim().split_once(' ').unwrap_or(("POST", &line));
            Call::new(&method.to_uppercase(), url.trim(), Role::Main)
        }
        Reset::Parts { method, url, headers, body } => Call {
            headers,
            body: body.map(|body| body.as_str().map_or_else(|| body.to_string(), Into::into)),
            ..Call::new(&method.map_or("POST".into(), |it| it.to_uppercase()), url, Role::Main)
        },
    }
}

/// Only a loopback address may leave out its scheme, since nobody expects `https` there.
fn parse_url(text: &str, key: &str) -> Result<Url> {
    let local = Url::parse(&format!("http://{text}")).ok().filter(|url| !text.contains("://") && is_loopback(url));
    let url = local.or_else(|| Url::parse(text).ok()).filter(|url| matches!(url.scheme(), "http" | "https"));
    let url =
        url.with_context(|| format!("`{key}`: \"{text}\" is not a web address; write it as http://host:port/path"))?;
    ensure!(url.password().is_none(), "`{key}` holds a password, which would be logged; give it in `auth_context`");
    Ok(url)
}

/// Moves every URL on the old target's origin to the new one's.
fn move_urls(draft: &mut Draft, old: &Url, new: &Url) {
    let (from, to) = (old.origin().ascii_serialization(), new.origin().ascii_serialization());
    let shift = |text: &mut String| {
        if let Some(rest) = text.strip_prefix(&from).filter(|rest| rest.is_empty() || rest.starts_with(['/', '?', '#']))
        {
            *text = format!("{to}{rest}");
        }
    };
    // An API that was the target stays the target.
    if draft.api_base.as_deref().is_some_and(|base| base.trim_end_matches('/') == old.as_str().trim_end_matches('/')) {
        draft.api_base = Some(new.to_string());
    }
    let accounts = draft.auth_context.0.values_mut().flatten();
    let lists = draft.scope.iter_mut().chain(&mut draft.scope_urls).chain(&mut draft.origins);
    let singles = draft.api_base.iter_mut().chain(&mut draft.contract).chain(accounts.flat_map(|it| &mut it.login_url));
    lists.chain(singles).for_each(shift);
    if let Some(Reset::Line(text) | Reset::Parts { url: text, .. }) = &mut draft.reset {
        *text = text.replace(&format!("{from}/"), &format!("{to}/"));
    }
    for prohibition in
        draft.out_of_bounds.iter_mut().chain(&mut draft.authorization.forbidden).chain(&mut draft.allowed_writes)
    {
        match prohibition {
            Prohibition::Rule(rule) if !matches!(rule.ban, Ban::Host(_)) => {
                rule.texts_mut().for_each(|text| *text = text.replace(&format!("{from}/"), &format!("{to}/")))
            }
            _ => {}
        }
    }
}

/// A value is typed as it stands, is shown to plugins, and is written to the log.
fn check_values(charter: &Charter, variables: &Variables) -> Result<()> {
    let secrets = Secrets::of(charter);
    for (name, value) in &charter.values {
        ensure!(
            !gist(name).is_empty(),
            "`values`: \"{name}\" names no field; write a label or a name, as in {{Room: B12}}"
        );
        let twin = charter.values.keys().find(|other| *other != name && gist(other) == gist(name));
        ensure!(twin.is_none(), "`values`: `{name}` is given twice, also as `{}`; keep one", twin.unwrap_or(name));
        ensure!(
            !value.starts_with("env:") && !value.contains("{{"),
            "`values`: `{name}` names a variable that has no value; set it with --var, or write the value itself"
        );
        ensure!(
            variables.mask(value) == *value && !secrets.is_given_in(value),
            "`values`: `{name}` holds a secret, which the log would show; give a value that is made for tests"
        );
    }
    Ok(())
}

/// A run that was pointed at a local copy must not go on calling the real API.
fn refuse_stray_hosts(charter: &Charter) -> Result<()> {
    if charter.replaced_target.is_none() || !is_loopback(&charter.target) {
        return Ok(());
    }
    let contract = charter.contract.as_deref().and_then(|text| Url::parse(text).ok()).filter(Url::has_host);
    for (url, key, flag) in [(&charter.api_base, "api_base", "--api-base"), (&contract, "contract", "--contract")] {
        if let Some(url) = url.as_ref().filter(|url| !is_loopback(url)) {
            bail!("the target is on loopback but `{key}` is still {url}; pass {flag} with a local address");
        }
    }
    Ok(())
}
