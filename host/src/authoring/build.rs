//! Turns a plugin's source into a component.

use super::Language;
use super::scaffold::{SUPPORT, WIT, write_support};
use crate::plugin::Catalog;
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const TARGET: &str = "wasm32-unknown-unknown";
/// Cargo settings that make a guest small, whatever its manifest says.
const SMALL: &[&str] = &["opt-level='s'", "lto=true", "codegen-units=1", "panic='abort'", "strip=true"];

/// Builds the plugin in a folder and returns the file that it wrote, `NAME.wasm` in `out` or else in that folder.
pub fn build(folder: &Path, out: Option<&Path>) -> Result<PathBuf> {
    let language = Language::of(folder)?;
    let file = out.unwrap_or(folder).join(component_name(folder)?);
    let component = match language {
        Language::Rust => build_rust(folder)?,
        Language::Js => build_js(folder)?,
        Language::Python => build_python(folder)?,
    };
    Catalog::default().add_bytes(&component, &file)?;
    std::fs::write(&file, component).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(file)
}

/// `NAME.wasm`, after the folder.
pub fn component_name(folder: &Path) -> Result<String> {
    Ok(format!("{}.wasm", folder.canonicalize()?.file_name().unwrap_or_default().display()))
}

fn build_js(folder: &Path) -> Result<Vec<u8>> {
    let jco = find_tool(
        folder,
        "node_modules/.bin",
        "jco",
        "run `npm install` in the plugin's folder, with Node.js 20 or later",
    )?;
    let world = world_of(&folder.join("plugin.js"), "export const lens", "export const oracle")?;
    run_componentizer(
        folder,
        Command::new(jco).args(["componentize", "plugin.js", "--wit", WIT, "--world-name", world, "--disable", "all"]),
    )
}

fn build_python(folder: &Path) -> Result<Vec<u8>> {
    let tool = find_tool(
        folder,
        ".venv/bin",
        "componentize-py",
        "run `python3 -m venv .venv && .venv/bin/pip install -r requirements.txt` in the plugin's folder",
    )?;
    let world = world_of(&folder.join("plugin.py"), "class Lens", "class Oracle")?;
    run_componentizer(
        folder,
        Command::new(tool).args(["--wit-path", WIT, "--world", world, "componentize", "--stub-wasi", "plugin"]),
    )
}

/// A tool in the plugin's own folder, or else on `PATH`.
fn find_tool(folder: &Path, local: &str, name: &str, fix: &str) -> Result<PathBuf> {
    let folder = folder.canonicalize()?;
    which::which_in(name, Some(folder.join(local)), &folder)
        .or_else(|_| which::which(name))
        .map_err(|_| anyhow!("{name} is not installed; {fix}"))
}

fn world_of(source: &Path, lens: &str, oracle: &str) -> Result<&'static str> {
    let text = std::fs::read_to_string(source).with_context(|| format!("cannot read {}", source.display()))?;
    let has = |start| text.lines().any(|line| line.starts_with(start));
    match (has(lens), has(oracle)) {
        (true, true) => Ok("lens-and-oracle-plugin"),
        (true, false) => Ok("lens-plugin"),
        (false, true) => Ok("oracle-plugin"),
        (false, false) => bail!("{} has neither `{lens}` nor `{oracle}`", source.display()),
    }
}

fn run_componentizer(folder: &Path, command: &mut Command) -> Result<Vec<u8>> {
    write_support(folder, false)?;
    let scratch = tempfile::tempdir()?;
    let file = scratch.path().join("plugin.wasm");
    let status = command.arg("-o").arg(&file).current_dir(folder).stdout(std::io::stderr()).status()?;
    ensure!(status.success(), "the plugin does not build; see the errors above");
    Ok(std::fs::read(file)?)
}

fn build_rust(folder: &Path) -> Result<Vec<u8>> {
    let libraries =
        Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]).current_dir(folder).output();
    let libraries = libraries.context("Rust is not installed; get it from https://rustup.rs")?;
    let has_target = Path::new(String::from_utf8_lossy(&libraries.stdout).trim()).is_dir();
    ensure!(has_target, "Rust's {TARGET} target is not installed; run `rustup target add {TARGET}`");

    if std::fs::read_to_string(folder.join("Cargo.toml"))?.contains(SUPPORT) {
        write_support(folder, true)?;
    }

    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--release", "--lib", "--target", TARGET, "--message-format=json-render-diagnostics"]);
    cargo.args(SMALL.iter().map(|setting| format!("--config=profile.release.{setting}")));
    // Panic messages hold source paths, which should not give away the builder's home folder.
    if let Some(home) = dirs::home_dir() {
        cargo.arg(format!("--config=target.{TARGET}.rustflags=['--remap-path-prefix={}=~']", home.display()));
    }
    let output = cargo.current_dir(folder).stderr(Stdio::inherit()).output().context("cannot run cargo")?;
    ensure!(output.status.success(), "the plugin does not compile; see the errors above");

    let messages =
        output.stdout.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice::<Value>(line).ok());
    let files = messages.flat_map(|message| message["filenames"].as_array().cloned().unwrap_or_default());
    let Some(module) = files
        .filter_map(|file| file.as_str().map(PathBuf::from))
        .rfind(|file| file.extension().is_some_and(|it| it == "wasm"))
    else {
        bail!("the build made no .wasm file; add `[lib] crate-type = [\"cdylib\"]` to Cargo.toml");
    };
    let mut encoder = wit_component::ComponentEncoder::default().module(&std::fs::read(module)?)?.validate(true);
    encoder.encode()
}
