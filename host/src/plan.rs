//! How a charter is understood: which lenses run, which oracles convict, and what could not be understood.

use crate::api::{Contract, Endpoints};
use crate::bounds::{Ban, Bounds};
use crate::charter::{Charter, Project, SignIn};
use crate::focus::Focus;
use crate::lexicon::Lexicon;
use crate::page::Identity;
use crate::plugin::{Catalog, Knowledge, Lens, LensKind, Oracle, Panel, Request, Usernames};
use crate::policy::{Level, Policy};
use crate::shard::Shard;
use crate::yaml;
use anyhow::{Result, anyhow, bail};
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A line of the charter's `oracles`, and the loaded oracles that it selects.
#[derive(Clone, Debug, Serialize)]
pub struct OracleLine {
    pub text: String,
    pub matched: Vec<String>,
}

/// What a hit by one oracle counts as.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    pub level: Level,
    /// The policy, the charter or a chosen lens asked for it.
    pub is_named: bool,
}

pub struct Plan {
    pub charter: Charter,
    pub policy: Policy,
    pub catalog: Catalog,
    pub lexicon: Arc<Lexicon>,
    pub bounds: Bounds,
    pub focus: Focus,
    /// The ids of the lenses that run.
    pub lenses: Vec<String>,
    /// The lenses that would run, each with the rule that forbids it.
    pub banned_lenses: IndexMap<String, String>,
    pub oracle_lines: Vec<OracleLine>,
    pub oracles: IndexMap<String, Standing>,
    pub usernames: Usernames,
    /// Read when a run starts, since that may take a request.
    pub contract: Option<Arc<Contract>>,
    /// How many browser contexts explore at once.
    pub workers: usize,
    pub shard: Option<Shard>,
}

/// Where a policy and plugins come from.
pub struct Sources<'a> {
    pub project: Option<&'a Project>,
    /// Replaces the project's.
    pub policy: Option<&'a Path>,
    pub plugins: &'a [PathBuf],
}

impl Sources<'_> {
    /// Plugins load from the project's folder, then the policy, then the command line.
    pub fn load(&self) -> Result<(Policy, Catalog)> {
        let of_project = |name| self.project.and_then(|project| project.file(name));
        let policy = Policy::load(
            &self.policy.map(Into::into).or_else(|| of_project("policy.yaml")).unwrap_or("default".into()),
        )?;
        let is_shown = |entry: std::fs::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
        let in_project = of_project("plugins")
            .filter(|folder| folder.read_dir().is_ok_and(|entries| entries.flatten().any(is_shown)));
        let given = self.plugins.iter().cloned().map(Request::from);
        let requests: Vec<_> =
            in_project.map(Request::from).into_iter().chain(policy.plugin_requests()).chain(given).collect();
        Ok((policy, Catalog::load(&requests)?))
    }
}

impl Plan {
    /// Loads the policy and the plugins that a charter and the command line call for.
    pub fn load(charter: Charter, policy: Option<&Path>, plugins: &[PathBuf]) -> Result<Self> {
        let (policy, catalog) = Sources { project: charter.project.as_ref(), policy, plugins }.load()?;
        Self::new(charter, policy, catalog)
    }

    pub fn new(charter: Charter, policy: Policy, catalog: Catalog) -> Result<Self> {
        let lexicon = if charter.lexicon.is_empty() {
            Lexicon::builtin()
        } else {
            Arc::new(Lexicon::extended(&charter.lexicon)?)
        };
        let bounds = Bounds::new(&charter, &lexicon)?;
        let (mut lenses, mut banned_lenses) = (Vec::new(), IndexMap::new());
        for Lens { info, .. } in wanted_lenses(&charter, &catalog)? {
            match bounds.lens_ban(&info.id, &info.keywords) {
                Some(rule) => drop(banned_lenses.insert(info.id.clone(), rule.to_string())),
                None => lenses.push(info.id.clone()),
            }
        }
        let oracle_lines: Vec<_> = charter.oracles.iter().map(|text| match_oracles(text, &catalog, &lexicon)).collect();
        let chosen = charter.tours.iter().chain(&charter.heuristics).filter(|id| lenses.contains(id));
        let by_lenses = chosen.flat_map(|id| &catalog.lenses[id].info.oracles);
        let named: IndexSet<_> = oracle_lines.iter().flat_map(|line| &line.matched).chain(by_lenses).collect();
        let standing = |Oracle { info, .. }: &Oracle| match (policy.level(&info.id), info.default_level) {
            (Some(level), _) => Standing { level, is_named: level == Level::Fail },
            (None, _) if named.contains(&info.id) => Standing { level: Level::Fail, is_named: true },
            (None, Level::Fail) if !charter.oracles.is_empty() => Standing { level: Level::Anomaly, is_named: false },
            (None, level) => Standing { level, is_named: false },
        };
        let oracles = catalog.oracles.iter().map(|(id, oracle)| (id.clone(), standing(oracle))).collect();
        let focus = Focus::new(&charter, &lexicon)?;
        let accounts = [(Identity::As, &charter.accounts.main), (Identity::Other, &charter.accounts.other)];
        let usable =
            |(identity, account): (_, &Option<_>)| Some((identity, SignIn::read(account.as_ref()?).ok()?.username));
        let usernames = accounts.into_iter().filter_map(usable).collect();
        let plan = Self {
            charter,
            policy,
            catalog,
            lexicon,
            bounds,
            focus,
            lenses,
            banned_lenses,
            oracle_lines,
            oracles,
            usernames,
            contract: None,
            workers: 1,
            shard: None,
        };
        plan.panel(0).check_settings().map_err(|problem| anyhow!("policy {}: {problem}", plan.policy.name))?;
        Ok(plan)
    }

    /// Whether the charter or a flag named a lens.
    pub fn is_chosen(&self, lens: &str) -> bool {
        self.charter.tours.iter().chain(&self.charter.heuristics).any(|id| id == lens)
    }

    pub fn panel(&self, seed: u64) -> Panel {
        let lenses = self.lenses.iter().map(|id| self.catalog.lenses[id].clone()).collect();
        let oracles =
            self.catalog.oracles.values().filter(|it| self.oracles[&it.info.id].level != Level::Off).cloned().collect();
        let endpoints = Endpoints::new(&self.charter, self.contract.clone(), seed);
        Panel::new(
            lenses,
            oracles,
            &self.policy,
            &self.lexicon,
            Knowledge::new(seed, endpoints, self.usernames.clone()),
        )
    }

    /// Everything that was ignored, or that cannot be checked or enforced.
    pub fn warnings(&self) -> Vec<String> {
        let known = || self.catalog.oracles.keys().chain(self.catalog.lenses.keys()).map(String::as_str);
        let banned = self.bounds.rules().filter_map(|rule| if let Ban::Lens(id) = &rule.ban { Some(id) } else { None });
        let unknown_ids = self.policy.ids().chain(banned).filter(|id| !known().any(|it| it == *id));
        let unknown_ids =
            unknown_ids.map(|id| format!("no lens or oracle `{id}` is loaded; {}", yaml::suggestion(id, known())));
        let scope = self
            .focus
            .scope
            .iter()
            .filter(|it| !it.is_checkable())
            .map(|it| format!("scope entry not understood: {}", it.text));
        let oracles = self.oracle_lines.iter().filter(|it| it.matched.is_empty()).map(|OracleLine { text, .. }| {
            let is_an_id = text.chars().all(|c| c.is_ascii_lowercase() || c == '-');
            let hint = is_an_id
                .then(|| format!("; {}", yaml::suggestion(text, self.catalog.oracles.keys().map(String::as_str))));
            format!("no oracle can check: {text}{}", hint.unwrap_or_default())
        });
        let bounds =
            self.bounds.prohibitions.iter().filter(|it| !it.enforced).map(|it| format!("cannot enforce: {}", it.text));
        let closed = self
            .bounds
            .fails_closed
            .then(|| "a prohibition is not understood, so `writes: none` holds until the charter sets `writes`".into());
        let stated =
            [&self.charter.warnings, &self.policy.warnings, &self.catalog.replacements].into_iter().flatten().cloned();
        stated.chain(unknown_ids).chain(scope).chain(oracles).chain(bounds).chain(closed).collect()
    }
}

fn wanted_lenses<'c>(charter: &Charter, catalog: &'c Catalog) -> Result<Vec<&'c Lens>> {
    let mut wanted = IndexSet::new();
    for (kind, ids) in [(LensKind::Tour, &charter.tours), (LensKind::Heuristic, &charter.heuristics)] {
        for id in ids {
            let of_kind =
                catalog.lenses.values().filter(|lens| lens.info.kind == kind).map(|lens| lens.info.id.as_str());
            match catalog.lenses.get(id) {
                None => bail!("unknown {kind} `{id}`; {}", yaml::suggestion(id, of_kind)),
                Some(Lens { info, .. }) if info.kind != kind => {
                    bail!("`{id}` is a {0}, not a {kind}; name it with --{0} or `{0}s`", info.kind)
                }
                Some(lens) => wanted.extend([id].into_iter().chain(&lens.info.companions)),
            }
        }
    }
    let is_api_only = charter.is_api_only();
    let runs = |Lens { info, .. }: &&Lens| {
        let is_usual = info.by_default || (is_api_only && info.default_without_pages);
        let is_wanted = if wanted.is_empty() { is_usual } else { wanted.contains(&info.id) };
        is_wanted && (!is_api_only || info.surface.covers(true))
    };
    Ok(catalog.lenses.values().filter(runs).collect())
}

fn match_oracles(text: &str, catalog: &Catalog, lexicon: &Lexicon) -> OracleLine {
    let is_named = |oracle: &&Oracle| {
        let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_');
        // An id that is an ordinary word, such as "rules", counts only alone.
        let has_id =
            text == oracle.info.id || (oracle.info.id.contains('-') && words.any(|word| word == oracle.info.id));
        has_id
            || (!catalog.oracles.contains_key(text)
                && oracle.info.keywords.iter().any(|keyword| lexicon.matches(text, keyword)))
    };
    OracleLine {
        text: text.into(),
        matched: catalog.oracles.values().filter(is_named).map(|it| it.info.id.clone()).collect(),
    }
}
