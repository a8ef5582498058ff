//! Turns a plugin's source into a component.

use super::Language;
use super::scaffold::{SUPPORT, WIT, write_support};
use crate::plugin::Catalog;
use anyhow::{Context, Result, anyhow, bail, ensure};
use regex::Regex;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

const WORLD: &str = "built";
const TARGET: &str = "wasm32-unknown-unknown";
/// Cargo settings that make a guest small, whatever its manifest says.
const SMALL: &[&str] = &["opt-level='s'", "lto=true", "codegen-units=1", "panic='abort'", "strip=true"];

static NAMED_VERSION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"explore:plugin/[a-z]+@(1\.\d+\.\d+)").expect("the pattern is fixed"));
static PACKAGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("package explore:plugin@.*;").expect("the pattern is fixed"));

/// Builds the plugin in a folder and returns the file that it wrote, `NAME.wasm` in `out` or else in that folder.
pub fn build(folder: &Path, out: Option<&Path>) -> Result<PathBuf> {
    let language = Language::of(folder)?;
    let file = out.unwrap_or(folder).join(component_name(folder)?);
    let component = match language {
        Language::Rust => build_rust(folder)?,
        Language::Js => build_js(folder)?,
        Language::Python => build_python(folder)?,
    };
    if language != Language::Rust {
        eprintln!("Compiling the component and its interpreter to machine code; later loads use the cache.");
    }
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
    write_world(folder, Language::Js, ["export const lens", "export const oracle", "export const settings"])?;
    // Standard error stays, since that is where an exception's text goes.
    let without = ["--disable", "http", "fetch-event", "random", "clocks"];
    run_componentizer(
        folder,
        Command::new(jco).args(["componentize", "plugin.js", "--wit", WIT, "--world-name", WORLD]).args(without),
    )
}

fn build_python(folder: &Path) -> Result<Vec<u8>> {
    let fix = "run `python3 -m venv .venv && .venv/bin/pip install -r requirements.txt` in the plugin's folder";
    let tool = find_tool(folder, ".venv/bin", "componentize-py", fix)?;
    write_world(folder, Language::Python, ["class Lens", "class Oracle", "class Settings"])?;
    run_componentizer(folder, Command::new(tool).args(["--wit-path", WIT, "--world", WORLD, "componentize", "plugin"]))
}

/// A tool in the plugin's own folder, or else on `PATH`.
fn find_tool(folder: &Path, local: &str, name: &str, fix: &str) -> Result<PathBuf> {
    let folder = folder.canonicalize()?;
    which::which_in(name, Some(folder.join(local)), &folder)
        .or_else(|_| which::which(name))
        .map_err(|_| anyhow!("{name} is not installed; {fix}"))
}

/// Writes the WIT, with a world that exports just what the source defines: a lens, an oracle, a check of settings.
fn write_world(folder: &Path, language: Language, marks: [&str; 3]) -> Result<()> {
    let source = folder.join(language.main_file());
    let text = std::fs::read_to_string(&source).with_context(|| format!("cannot read {}", source.display()))?;
    let defined = marks.map(|mark| {
        text.lines().any(|line| line.strip_prefix(mark).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric)))
    });
    ensure!(defined[0] || defined[1], "{} has neither `{}` nor `{}`", source.display(), marks[0], marks[1]);
    let exports = ["lens", "oracle", "settings"].into_iter().zip(defined).filter(|(_, is_defined)| *is_defined);
    let exports: String = exports.map(|(name, _)| format!("    export {name};\n")).collect();
    write_support(folder, false)?;
    // JavaScript names a version in each import. Every host that runs this build serves an earlier one too.
    if let Some(named) = NAMED_VERSION.captures(&text) {
        for entry in folder.join(WIT).read_dir()? {
            let file = entry?.path();
            let package = format!("package explore:plugin@{};", &named[1]);
            std::fs::write(&file, PACKAGE.replace(&std::fs::read_to_string(&file)?, package).as_bytes())?;
        }
    }
    Ok(std::fs::write(
        folder.join(WIT).join("built.wit"),
        format!(
            "world {WORLD} {{\n    import host;\n    import run;\n    import forms;\n    import records;\n{exports}}}\n"
        ),
    )?)
}

fn run_componentizer(folder: &Path, command: &mut Command) -> Result<Vec<u8>> {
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
    cargo.arg(format!("--config=target.{TARGET}.rustflags={}", json!(path_remaps())));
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

/// Panic messages hold source paths, which should not depend on the builder's machine.
fn path_remaps() -> Vec<String> {
    let cargo_home =
        std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".cargo")));
    let registries =
        cargo_home.and_then(|home| home.join("registry/src").read_dir().ok()).into_iter().flatten().flatten();
    registries.map(|registry| format!("--remap-path-prefix={}=crates", registry.path().display())).collect()
}
