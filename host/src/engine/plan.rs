//! How a charter is understood: which lenses run, which oracles convict, and what could not be understood.

use crate::config::charter::{Charter, Draft, Project, SignIn, Source};
use crate::config::focus::Focus;
use crate::config::policy::{PluginSource, Policy};
use crate::config::{lexicon, yaml};
use crate::findings::store::{RunInfo, StoredRun};
use crate::findings::{Criteria, OracleLine, check_policy};
use crate::guard::{Bounds, Guard, check_rules};
use crate::knowledge::api::{Contract, Endpoints};
use crate::knowledge::forms::Forms;
use crate::knowledge::{Knowledge, Usernames};
use crate::model::lexicon::Lexicon;
use crate::model::role::Role;
use crate::model::shard::Shard;
use crate::plugin::{Catalog, Lens, LensKind, Origin, PluginSet};
use crate::transport::Transport;
use crate::transport::browser::BrowserOptions;
use anyhow::{Context, Result, anyhow, bail};
use indexmap::{IndexMap, IndexSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tokio::time::Instant;

pub struct Plan {
    pub charter: Charter,
    pub criteria: Criteria,
    pub catalog: Catalog,
    pub lexicon: Arc<Lexicon>,
    pub bounds: Bounds,
    pub focus: Focus,
    /// The ids of the lenses that run.
    pub lenses: Vec<String>,
    /// The lenses that would run, each with the rule that forbids it.
    pub banned_lenses: IndexMap<String, String>,

    pub usernames: Usernames,
    /// Read when a run starts, since that may take a request.
    pub contract: Option<Arc<Contract>>,
    /// How many browser contexts explore at once.
    pub workers: usize,
    pub shard: Option<Shard>,
    /// The run leaves what it made and changed.
    pub keeps_records: bool,
    /// When the time limit began to run.
    pub started: Instant,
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
        let in_project = self.project.and_then(Project::plugins);
        let given = self.plugins.iter().cloned().map(PluginSource::from);
        let sources: Vec<_> =
            in_project.map(PluginSource::from).into_iter().chain(policy.plugins.clone()).chain(given).collect();
        let catalog = Catalog::load(&sources)?;
        check_policy(&policy, &catalog)?;
        Ok((policy, catalog))
    }
}

impl Plan {
    /// Loads the policy and the plugins that a charter and the command line call for.
    pub fn load(charter: Charter, policy: Option<&Path>, plugins: &[PathBuf]) -> Result<Self> {
        let (policy, catalog) = Sources { project: charter.project.as_ref(), policy, plugins }.load()?;
        check_rules(&charter, &Vec::from_iter(catalog.lenses.keys().map(String::as_str)))?;
        Self::new(charter, policy, catalog)
    }

    pub fn new(charter: Charter, policy: Policy, catalog: Catalog) -> Result<Self> {
        let flows = catalog.lenses.values().flat_map(|lens| lens.info.flows.iter().cloned()).collect();
        let lexicon = lexicon::extended(&charter.lexicon, flows)?;
        let bounds = Bounds::new(&charter, &lexicon)?;
        let (mut lenses, mut banned_lenses) = (Vec::new(), IndexMap::new());
        for Lens { info, .. } in wanted_lenses(&charter, &catalog)? {
            match bounds.lens_ban(&info.id, &info.keywords) {
                Some(rule) => drop(banned_lenses.insert(info.id.clone(), rule.to_string())),
                None => lenses.push(info.id.clone()),
            }
        }
        let criteria = Criteria::new(&charter, policy, &catalog, &lenses, &lexicon);
        let focus = Focus::new(&charter, &lexicon)?;
        let usable = |(role, account): (&Role, _)| Some((*role, SignIn::read(account).ok()?.username));
        let usernames = charter.accounts.iter().filter_map(usable).collect();
        let plan = Self {
            charter,
            criteria,
            catalog,
            lexicon,
            bounds,
            focus,
            lenses,
            banned_lenses,
            usernames,
            contract: None,
            workers: 1,
            shard: None,
            keeps_records: false,
            started: Instant::now(),
        };
        plan.check_roles_and_settings().with_context(|| format!("policy {}", plan.criteria.policy.name))?;
        Ok(plan)
    }

    /// The plan that a run had. `source` may name its charter file, for the credentials, and flags that replace its own.
    pub fn of_stored_run(
        run: &StoredRun,
        source: Source,
        policy: Option<&Path>,
        plugins: &[PathBuf],
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let is_its_own = policy.is_none();
        let policy = match policy {
            Some(name) => Policy::load(name)?,
            None => Policy::from_value(&run.basis.policy_name, run.basis.policy.clone())?,
        };
        let (present, missing): (Vec<_>, Vec<_>) = run.basis.plugins.iter().cloned().partition(|file| file.exists());
        warnings.extend(
            missing.iter().map(|file| format!("the run's plugin {} is gone; pass it with --plugin", file.display())),
        );
        let mut sources: Vec<_> = present.into_iter().map(PluginSource::from).collect();
        sources.extend(policy.plugins.iter().cloned().chain(plugins.iter().cloned().map(PluginSource::from)));
        let catalog = Catalog::load(&sources)?;
        // A stored run must open, whatever has become of its plugins.
        if !is_its_own {
            check_policy(&policy, &catalog)?;
        }
        let mut flags = Draft::from_value(yaml::without_empty_keys(run.basis.charter.clone()))?;
        flags.earlier_roles.clone_from(&run.basis.role_names);
        [&mut flags.tours, &mut flags.heuristics]
            .into_iter()
            .for_each(|ids| ids.retain(|id| catalog.lenses.contains_key(id)));
        let plan = Self::new(Source { flags: source.flags.over(flags), ..source }.resolve()?, policy, catalog)?;
        Ok(Self { contract: run.contract()?.map(Arc::new), ..plan })
    }

    fn check_roles_and_settings(&self) -> Result<()> {
        let roles =
            [Role::Anonymous, Role::Main, Role::other()].into_iter().chain(self.charter.role_names.keys().copied());
        let is_known = |named: &Role| roles.clone().any(|role| self.criteria.is_role(*named, role));
        let policy = &self.criteria.policy;
        let excused = policy.known_false_positives.iter().filter_map(|it| it.when);
        if let Some(role) = excused.chain(policy.levels.iter().flat_map(|it| it.roles.clone())).find(|it| !is_known(it))
        {
            let names = self.charter.role_names.values().map(String::as_str).chain(["anonymous"]);
            bail!("there is no role `{role}` in `auth_context`; {}", yaml::suggestion(&role.to_string(), names));
        }
        self.plugin_set(0).check_settings().map_err(|problem| anyhow!(problem))
    }

    pub fn run_info(&self) -> RunInfo<'_> {
        RunInfo {
            charter: &self.charter,
            policy: &self.criteria.policy,
            catalog: &self.catalog,
            usernames: &self.usernames,
            contract: self.contract.as_deref(),
            writes: self.bounds.writes,
            shard: self.shard,
        }
    }

    /// What reaches the app, behind a guard with this plan's bounds.
    pub fn transport(&self, options: BrowserOptions) -> Result<Transport> {
        let transport = Transport::new(&self.charter, Guard::new(self.bounds.clone(), self.lexicon.clone()), options)?;
        if self.contract.is_some() {
            transport.contract_reader.hold_to(Endpoints::new(&self.charter, self.contract.clone()));
        }
        Ok(transport)
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.charter.time_limit.map(|limit| self.started + limit)
    }

    /// Also those that run only on request, unless the bounds forbid them.
    pub fn run_the_lenses_of_plugins(&mut self) {
        for Lens { info, component } in self.catalog.lenses.values() {
            let is_allowed = self.bounds.lens_ban(&info.id, &info.keywords).is_none();
            if matches!(component.origin, Origin::File(_)) && is_allowed && !self.lenses.contains(&info.id) {
                self.lenses.push(info.id.clone());
            }
        }
    }

    /// Whether the charter or a flag named a lens.
    pub fn is_chosen(&self, lens: &str) -> bool {
        self.charter.tours.iter().chain(&self.charter.heuristics).any(|id| id == lens)
    }

    /// Whether a lens runs that is asked about the pages of every role.
    pub fn needs_every_role(&self) -> bool {
        self.lenses.iter().any(|id| self.catalog.lenses[id].info.for_every_role)
    }

    pub fn plugin_set(&self, seed: u64) -> PluginSet {
        let lenses = self.lenses.iter().map(|id| self.catalog.lenses[id].clone()).collect();
        let oracles = self.catalog.oracles.values().filter(|it| self.criteria.runs(it)).cloned().collect();
        let endpoints = Endpoints::new(&self.charter, self.contract.clone());
        let mut knowledge = Knowledge::new(seed, endpoints, self.usernames.clone());
        (knowledge.forms, knowledge.focus) = (Forms::new(self.charter.values.clone()), Some(self.focus.clone()));
        knowledge.role_names.clone_from(&self.charter.role_names);
        PluginSet::new(lenses, oracles, &self.criteria.policy, &self.lexicon, knowledge)
    }

    /// Everything that was ignored, or that cannot be checked or enforced.
    pub fn warnings(&self) -> Vec<String> {
        let ended = self.criteria.policy.known_false_positives.iter().filter(|it| it.has_ended()).filter_map(|it| {
            Some(format!("{}: the false positive \"{}\" ended on {}, and counts again", it.from, it.text, it.until?))
        });
        let scope = self
            .focus
            .scope
            .iter()
            .filter(|it| !it.is_checkable())
            .map(|it| format!("scope entry not understood: {}", it.text));
        let oracles =
            self.criteria.oracle_lines.iter().filter(|it| it.matched.is_empty()).map(|OracleLine { text, .. }| {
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
        let stated = [&self.charter.warnings, &self.catalog.replacements].into_iter().flatten().cloned();
        stated.chain(ended).chain(scope).chain(oracles).chain(bounds).chain(closed).collect()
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
