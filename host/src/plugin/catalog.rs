//! The lenses and oracles that are loaded, by id.

use super::bindings::{lens, oracle};
use super::imports::Scope;
use super::{Component, Origin, convert};
use crate::config::policy::{Level, PluginSource};
use crate::model::flow::Flow;
use anyhow::{Context, Result, anyhow, bail, ensure};
use indexmap::IndexMap;
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const BUILTINS: &[(&str, &[u8])] = &[
    ("tours", include_bytes!("../../builtins/tours.wasm")),
    ("heuristics", include_bytes!("../../builtins/heuristics.wasm")),
    ("oracles", include_bytes!("../../builtins/oracles.wasm")),
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum LensKind {
    Heuristic,
    Tour,
}

/// What a lens is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Surface {
    Pages,
    Api,
    Both,
}

impl Surface {
    pub fn covers(self, is_api: bool) -> bool {
        self != if is_api { Self::Pages } else { Self::Api }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct LensInfo {
    pub id: String,
    pub kind: LensKind,
    pub version: String,
    pub assumption: String,
    pub by_default: bool,
    pub keywords: Vec<String>,
    pub companions: Vec<String>,
    pub oracles: Vec<String>,
    pub expects: Vec<String>,
    pub surface: Surface,
    /// It runs by default where the target is the API.
    pub default_without_pages: bool,
    /// It is also asked about the pages of the roles that do not explore.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub for_every_role: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flows: Vec<Flow>,
    /// The keys that a policy may give it. `None` if it does not say.
    pub settings: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct OracleInfo {
    pub id: String,
    pub version: String,
    pub description: String,
    pub default_level: Level,
    pub category: String,
    pub keywords: Vec<String>,
    pub judges: Vec<String>,
    pub rules: Vec<RuleInfo>,
    pub settings: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct RuleInfo {
    /// As `oracle/rule`.
    pub id: String,
    pub description: String,
}

#[derive(Clone)]
pub struct Lens {
    pub info: LensInfo,
    pub component: Arc<Component>,
}

#[derive(Clone)]
pub struct Oracle {
    pub info: OracleInfo,
    pub component: Arc<Component>,
}

#[derive(Clone, Default)]
pub struct Catalog {
    pub lenses: IndexMap<String, Lens>,
    pub oracles: IndexMap<String, Oracle>,
    /// One line for each id that a later plugin took over.
    pub replacements: Vec<String>,
    /// The plugin file that was named last.
    pub last_file: Option<PathBuf>,
}

impl Catalog {
    /// The built-ins, then each source in order. A later plugin replaces an earlier one's id.
    pub fn load(sources: &[PluginSource]) -> Result<Self> {
        let mut catalog = Self::default();
        for (name, bytes) in BUILTINS {
            Component::compile(bytes, Origin::Builtin(name))
                .and_then(|it| catalog.add(it))
                .with_context(|| format!("built-in {name}"))?;
        }
        for source in sources {
            for file in plugin_files(&source.path)? {
                catalog.add_file(&file, source.sha256.as_deref())?;
            }
        }
        catalog.check_expectations()?;
        Ok(catalog)
    }

    pub fn add_file(&mut self, path: &Path, pin: Option<&str>) -> Result<()> {
        let mut add = || {
            let bytes = std::fs::read(path)?;
            let found = hex::encode(Sha256::digest(&bytes));
            if let Some(pin) = pin.filter(|pin| !pin.trim_start_matches("sha256:").eq_ignore_ascii_case(&found)) {
                bail!(
                    "its sha256 is {found}, but the policy pins {pin}; restore the file, or update the pin if you trust it"
                );
            }
            // One file may be named both by a flag and by its project.
            let known =
                self.components().filter(|it| it.sha256 == found).find_map(|it| it.origin.file().map(Into::into));
            if known.is_none() {
                self.add_bytes(&bytes, path)?;
            }
            self.last_file = known.or(Some(path.into()));
            Ok(())
        };
        add().with_context(|| format!("cannot load plugin {}", path.display()))
    }

    pub fn add_bytes(&mut self, bytes: &[u8], path: &Path) -> Result<()> {
        self.add(Component::compile(bytes, Origin::File(path.into()))?)
    }

    pub fn components(&self) -> impl Iterator<Item = &Arc<Component>> {
        self.lenses.values().map(|lens| &lens.component).chain(self.oracles.values().map(|oracle| &oracle.component))
    }

    fn add(&mut self, component: Component) -> Result<()> {
        let failed = |fault| anyhow!("`describe` failed: {fault}");
        let lenses = component
            .has_lenses()
            .then(|| component.call_lens(Scope::empty(), |guest, store| guest.call_describe(store)));
        let oracles = component
            .has_oracles()
            .then(|| component.call_oracle(Scope::empty(), |guest, store| guest.call_describe(store)));
        let lenses = lenses.transpose().map_err(failed)?.unwrap_or_default();
        let oracles = oracles.transpose().map_err(failed)?.unwrap_or_default();
        ensure!(!lenses.is_empty() || !oracles.is_empty(), "it describes no lens and no oracle");
        let component = Arc::new(component);
        for info in lenses {
            let info = lens_info(info)?;
            if let Some(old) = self.lenses.insert(info.id.clone(), Lens { info, component: component.clone() }) {
                self.note_replacement(&old.info.id, &old.component, &component)?;
            }
        }
        for info in oracles {
            let info = oracle_info(info)?;
            if let Some(old) = self.oracles.insert(info.id.clone(), Oracle { info, component: component.clone() }) {
                self.note_replacement(&old.info.id, &old.component, &component)?;
            }
        }
        Ok(())
    }

    fn note_replacement(&mut self, id: &str, old: &Arc<Component>, new: &Arc<Component>) -> Result<()> {
        ensure!(!Arc::ptr_eq(old, new), "it describes `{id}` twice");
        let replaced = if let Origin::File(path) = &old.origin {
            format!("`{id}` of {}", path.display())
        } else {
            format!("built-in `{id}`")
        };
        self.replacements.push(format!("{} replaces the {replaced}", new.origin));
        Ok(())
    }

    fn check_expectations(&self) -> Result<()> {
        let is_judged = |kind: &&String| self.oracles.values().any(|oracle| oracle.info.judges.contains(kind));
        for Lens { info, component } in self.lenses.values() {
            if let Some(kind) = info.expects.iter().find(|kind| !is_judged(kind)) {
                bail!(
                    "lens `{}` ({}) expects `{kind}`, which no loaded oracle judges; load one that does",
                    info.id,
                    component.origin
                );
            }
        }
        Ok(())
    }
}

/// A file, or the `.wasm` files in a folder and in the folders directly under it.
fn plugin_files(path: &Path) -> Result<Vec<PathBuf>> {
    ensure!(path.exists(), "no plugin at {}; give a .wasm file or a folder of them", path.display());
    if path.is_file() {
        return Ok(vec![path.into()]);
    }
    let entries = |folder: &Path| std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let all = entries(path).flat_map(|entry| entries(&entry).chain([entry.clone()]).collect::<Vec<_>>());
    let mut files: Vec<_> = all.filter(|file| file.extension().is_some_and(|it| it == "wasm")).collect();
    ensure!(!files.is_empty(), "{0} holds no .wasm file; run `explore plugin build {0}` first", path.display());
    files.sort();
    Ok(files)
}

fn checked_id(id: String) -> Result<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    ensure!(
        (1..=64).contains(&id.len()) && id.chars().all(is_plain),
        "the id {id:?} is not 1 to 64 letters, digits, - or _"
    );
    Ok(id)
}

fn lens_info(info: lens::LensInfo) -> Result<LensInfo> {
    let lens::LensInfo { id, kind, version, assumption, by_default, keywords, companions, oracles, expects, extra } =
        info;
    let surface = convert::extra(&extra, "surface").map_or(Ok(Surface::Pages), str::parse);
    let surface = surface.map_err(|_| anyhow!("the surface of `{id}` is not pages, api or both"))?;
    let default_without_pages = convert::extra(&extra, "default-without-pages").is_some();
    let flows = extra.iter().filter_map(|(key, text)| Some(Flow::read(key.strip_prefix("flow:")?, text)));
    let flows = flows.collect::<Result<_, _>>().map_err(|problem| anyhow!("`{id}`: {problem}"))?;
    let kind = kind.parse().map_err(|_| anyhow!("the kind of `{id}` is {kind:?}; write heuristic or tour"))?;
    ensure!(!assumption.trim().is_empty(), "`{id}` names no assumption");
    Ok(LensInfo {
        id: checked_id(id)?,
        flows,
        kind,
        version,
        assumption,
        by_default,
        keywords,
        companions,
        oracles,
        expects,
        surface,
        default_without_pages,
        for_every_role: convert::extra(&extra, "every-role").is_some(),
        settings: settings_in(&extra),
    })
}

fn settings_in(extra: &[(String, String)]) -> Option<Vec<String>> {
    Some(convert::extra(extra, "settings")?.split_terminator(',').map(|key| key.trim().into()).collect())
}

fn oracle_info(info: oracle::OracleInfo) -> Result<OracleInfo> {
    let oracle::OracleInfo { id, version, description, default_level, category, keywords, judges, extra } = info;
    let settings = settings_in(&extra);
    let declared = extra.into_iter().filter_map(|(key, text)| Some((key.strip_prefix("rule:")?.to_string(), text)));
    let rule = |(name, description)| Ok(RuleInfo { id: format!("{id}/{}", checked_id(name)?), description });
    let rules = declared.map(rule).collect::<Result<_>>()?;
    let default_level =
        default_level.parse().map_err(|fix| anyhow!("the default level of `{id}` is {default_level:?}; {fix}"))?;
    Ok(OracleInfo {
        id: checked_id(id)?,
        version,
        description,
        default_level,
        category,
        keywords,
        judges,
        rules,
        settings,
    })
}
