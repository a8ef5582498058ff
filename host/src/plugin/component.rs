//! One compiled plugin, and the calls that can be made on it.

use super::bindings::{lens, oracle, settings};
use super::cache;
use super::imports::Scope;
use super::sandbox::{Guest, Sandbox};
use crate::config::yaml;
use anyhow::{Result, anyhow, bail, ensure};
use regex::Regex;
use sha2::{Digest, Sha256};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use wasmtime::Store;
use wasmtime::component::{Instance, InstancePre};

const PACKAGE: &str = "explore:plugin/";
/// The major and minor version of the WIT that this host implements.
const INTERFACE: (u64, u64) = (1, 1);

/// A guest writes it, so it must not lead out of the plugin's folder.
static SOURCE_PLACE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r" at ((?:[\w-]+/)*[\w-]+\.(?:rs|ts|js|py)):(\d+)").expect("the pattern is fixed"));

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Builtin(&'static str),
    File(PathBuf),
}

impl Origin {
    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Builtin(_) => formatter.write_str("built-in"),
            Self::File(path) => path.display().fmt(formatter),
        }
    }
}

pub struct Component {
    pub origin: Origin,
    pub sha256: String,
    sandbox: &'static Sandbox,
    linked: InstancePre<Guest>,
    lens: Option<lens::GuestIndices>,
    oracle: Option<oracle::GuestIndices>,
    settings: Option<settings::GuestIndices>,
}

impl Component {
    pub fn compile(bytes: &[u8], origin: Origin) -> Result<Self> {
        match bytes.get(..8) {
            Some(b"\0asm\x01\0\0\0") => {
                bail!("it is a core WebAssembly module, not a component; build it with `explore plugin build`")
            }
            Some([0, b'a', b's', b'm', ..]) => {}
            _ => bail!("it is not WebAssembly; give the .wasm file that `explore plugin build` wrote"),
        }
        let (sandbox, sha256) = (Sandbox::shared()?, hex::encode(Sha256::digest(bytes)));
        let component = cache::compiled(&sandbox.engine, bytes, &sha256)
            .map_err(|error| anyhow!("it is not a valid component ({}); build it again", error.root_cause()))?;
        let shape = component.component_type();
        let exported: Vec<_> = shape.exports(&sandbox.engine).map(|(name, _)| name).collect();
        let imported = shape.imports(&sandbox.engine).map(|(name, _)| name);
        imported.chain(exported.iter().copied()).try_for_each(check_version)?;

        let mismatch = |error: wasmtime::Error| {
            anyhow!("it does not fit the plugin interface ({error:#}); build it again with this explore")
        };
        let linked = sandbox.linker.instantiate_pre(&component).map_err(mismatch)?;
        let exports = |interface: &str| exported.iter().any(|name| name.starts_with(&format!("{PACKAGE}{interface}@")));
        let lens = exports("lens").then(|| lens::GuestIndices::new(&linked)).transpose().map_err(mismatch)?;
        let oracle = exports("oracle").then(|| oracle::GuestIndices::new(&linked)).transpose().map_err(mismatch)?;
        let settings =
            exports("settings").then(|| settings::GuestIndices::new(&linked)).transpose().map_err(mismatch)?;
        ensure!(
            lens.is_some() || oracle.is_some(),
            "it exports neither {PACKAGE}lens nor {PACKAGE}oracle, so it is no plugin of explore"
        );
        Ok(Self { origin, sha256, sandbox, linked, lens, oracle, settings })
    }

    pub(super) fn has_lenses(&self) -> bool {
        self.lens.is_some()
    }

    pub(super) fn has_oracles(&self) -> bool {
        self.oracle.is_some()
    }

    pub(super) fn call_lens<T: Send>(
        &self,
        scope: Scope,
        call: impl FnOnce(&lens::Guest, &mut Store<Guest>) -> wasmtime::Result<T> + Send,
    ) -> Result<T, String> {
        let indices = self.lens.as_ref().ok_or("it exports no lens")?;
        self.call(scope, |instance, store| call(&indices.load(&mut *store, instance)?, store))
    }

    pub(super) fn call_oracle<T: Send>(
        &self,
        scope: Scope,
        call: impl FnOnce(&oracle::Guest, &mut Store<Guest>) -> wasmtime::Result<T> + Send,
    ) -> Result<T, String> {
        let indices = self.oracle.as_ref().ok_or("it exports no oracle")?;
        self.call(scope, |instance, store| call(&indices.load(&mut *store, instance)?, store))
    }

    pub(super) fn check_settings(&self, scope: Scope) -> Result<(), String> {
        let Some(indices) = &self.settings else { return Ok(()) };
        let id = scope.id.clone();
        self.call(scope, |instance, store| indices.load(&mut *store, instance)?.call_check(store, &id))?
    }

    fn call<T: Send>(
        &self,
        scope: Scope,
        call: impl FnOnce(&Instance, &mut Store<Guest>) -> wasmtime::Result<T> + Send,
    ) -> Result<T, String> {
        let result = self.sandbox.enter(scope, |store| call(&self.linked.instantiate(&mut *store)?, store));
        result.map_err(|fault| self.source_named_in(&fault).map_or(fault.clone(), |line| format!("{fault} [{line}]")))
    }

    /// The line that a fault names, if the plugin lies in the folder that it was built from.
    fn source_named_in(&self, fault: &str) -> Option<String> {
        let (component, place) = (self.origin.file()?, SOURCE_PLACE.captures(fault)?);
        let text = yaml::read_text(&component.with_file_name(&place[1]), 1).ok()?;
        let line = text.lines().nth(place[2].parse::<usize>().ok()?.checked_sub(1)?)?;
        Some(format!("{:.160}", line.trim()))
    }
}

fn check_version(interface: &str) -> Result<()> {
    let Some((_, version)) = interface.strip_prefix(PACKAGE).and_then(|rest| rest.split_once('@')) else {
        return Ok(());
    };
    let mut numbers = version.split('.').map(|number| number.parse().unwrap_or(0));
    let built_for = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
    let (major, minor) = INTERFACE;
    let fix = if built_for > INTERFACE { "upgrade explore" } else { "build the plugin again with this explore" };
    ensure!(
        built_for.0 == major && built_for.1 <= minor,
        "it was built for plugin interface {version}, and this explore accepts {major}.0 to {major}.{minor}; {fix}"
    );
    Ok(())
}
