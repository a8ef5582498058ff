//! Turns a plugin's source into a component.

use super::Language;
use super::scaffold::{SDK, SUPPORT, WIT, write_support};
use crate::plugin::Catalog;
use anyhow::{Context, Result, anyhow, bail, ensure};
use regex::Regex;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

const WORLD: &str = "built";
const BINDINGS: &str = ".explore/bindings";
const LARGEST_SOURCE_MIB: usize = 16;
const TARGET: &str = "wasm32-unknown-unknown";
/// Cargo settings that make a guest fast and lean, whatever its manifest says.
const PROFILE: &[&str] = &["opt-level=3", "lto=true", "codegen-units=1", "panic='abort'", "strip=true"];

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
        Language::Ts | Language::Js => build_js(folder, language)?,
        Language::Python => build_python(folder)?,
    };
    if language != Language::Rust {
        eprintln!("Compiling the component and its interpreter to machine code; later loads use the cache.");
    }
    Catalog::default().add_bytes(&component, &file).context("the plugin was built, and does not load")?;
    std::fs::write(&file, component).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(file)
}

/// `NAME.wasm`, after the folder.
pub fn component_name(folder: &Path) -> Result<String> {
    Ok(format!("{}.wasm", folder.canonicalize()?.file_name().unwrap_or_default().display()))
}

fn build_js(folder: &Path, language: Language) -> Result<Vec<u8>> {
    let fix = "run `npm install` in the plugin's folder, with Node.js 20 or later";
    let tool = |name| find_tool(folder, "node_modules/.bin", name, fix);
    let (jco, main) = (tool("jco")?, language.main_file());
    let marks = ["export const lens", "export const oracle", "export const settings"];
    let uses_the_sdk = write_world(folder, language, marks)? == Source::UsesTheSdk;
    if uses_the_sdk {
        let types = ["guest-types", WIT, "--world-name", WORLD, "--out-dir", ".explore/types", "--quiet"];
        run(folder, Command::new(&jco).args(types))?;
        if language == Language::Ts && folder.join("tsconfig.json").is_file() {
            run(folder, &mut Command::new(tool("tsc")?))?;
        }
        run(folder, Command::new("node").arg(format!("{SDK}/bundle.js")).arg(tool("esbuild")?).arg(main))?;
    }
    // Standard output and error stay, for the plugin's log and an exception's text.
    let without = ["--disable", "http", "fetch-event", "random", "clocks"];
    let source = if uses_the_sdk { ".explore/bundle.js" } else { main };
    run_componentizer(
        folder,
        Command::new(jco).args(["componentize", source, "--wit", WIT, "--world-name", WORLD]).args(without),
    )
}

fn build_python(folder: &Path) -> Result<Vec<u8>> {
    let fix = "run `python3 -m venv .venv && .venv/bin/pip install -r requirements.txt` in the plugin's folder";
    let tool = find_tool(folder, ".venv/bin", "componentize-py", fix)?;
    let command = || {
        let mut command = Command::new(&tool);
        command.args(["--quiet", "--wit-path", WIT, "--world", WORLD]);
        command
    };
    if write_world(folder, Language::Python, ["class Lens", "class Oracle", "class Settings"])? == Source::UsesTheWit {
        return run_componentizer(folder, command().args(["componentize", "plugin"]));
    }
    // For editors and type checkers.
    let _ = std::fs::remove_dir_all(folder.join(BINDINGS));
    run(folder, command().args(["bindings", BINDINGS]))?;
    run_componentizer(
        folder,
        command().args(["componentize", "explore_exports", "--python-path", ".", "--python-path", SDK]),
    )
}

/// A tool in the plugin's own folder, or else on `PATH`.
fn find_tool(folder: &Path, local: &str, name: &str, fix: &str) -> Result<PathBuf> {
    let folder = folder.canonicalize()?;
    which::which_in(name, Some(folder.join(local)), &folder)
        .or_else(|_| which::which(name))
        .map_err(|_| anyhow!("{name} is not installed; {fix}"))
}

#[derive(PartialEq)]
enum Source {
    UsesTheSdk,
    UsesTheWit,
}

/// Writes the WIT. With no SDK, its world exports just what the source defines: a lens, an oracle, a check of settings.
fn write_world(folder: &Path, language: Language, marks: [&str; 3]) -> Result<Source> {
    let source = folder.join(language.main_file());
    let text = crate::config::yaml::read_text(&source, LARGEST_SOURCE_MIB)?;
    let defined = marks.map(|mark| {
        text.lines().any(|line| line.strip_prefix(mark).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric)))
    });
    let names_the_sdk = text.contains("explore-sdk") || text.contains("explore_sdk");
    let kind = if (defined[0] || defined[1]) && !names_the_sdk { Source::UsesTheWit } else { Source::UsesTheSdk };
    let defined = defined.map(|is_defined| is_defined || kind == Source::UsesTheSdk);
    let exports = ["lens", "oracle", "settings"].into_iter().zip(defined).filter(|(_, is_defined)| *is_defined);
    let exports: String = exports.map(|(name, _)| format!("    export {name};\n")).collect();
    write_support(folder, language)?;
    // JavaScript names a version in each import. Every host that runs this build serves an earlier one too.
    if let Some(named) = NAMED_VERSION.captures(&text).filter(|_| kind == Source::UsesTheWit) {
        for entry in folder.join(WIT).read_dir()? {
            let file = entry?.path();
            let package = format!("package explore:plugin@{};", &named[1]);
            std::fs::write(&file, PACKAGE.replace(&std::fs::read_to_string(&file)?, package).as_bytes())?;
        }
    }
    let imports =
        String::from_iter(["host", "run", "forms", "records", "reading"].map(|it| format!("    import {it};\n")));
    std::fs::write(folder.join(WIT).join("built.wit"), format!("world {WORLD} {{\n{imports}{exports}}}\n"))?;
    Ok(kind)
}

fn run(folder: &Path, command: &mut Command) -> Result<()> {
    let status = command.current_dir(folder).stdout(std::io::stderr()).status();
    let status = status.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    ensure!(status.success(), "the plugin does not build; see the errors above");
    Ok(())
}

fn run_componentizer(folder: &Path, command: &mut Command) -> Result<Vec<u8>> {
    let scratch = tempfile::tempdir()?;
    let file = scratch.path().join("plugin.wasm");
    run(folder, command.arg("-o").arg(&file))?;
    Ok(std::fs::read(file)?)
}

fn build_rust(folder: &Path) -> Result<Vec<u8>> {
    let libraries =
        Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]).current_dir(folder).output();
    let libraries = libraries.context("Rust is not installed; get it from https://rustup.rs")?;
    let has_target = Path::new(String::from_utf8_lossy(&libraries.stdout).trim()).is_dir();
    ensure!(has_target, "Rust's {TARGET} target is not installed; run `rustup target add {TARGET}`");

    if std::fs::read_to_string(folder.join("Cargo.toml"))?.contains(SUPPORT) {
        write_support(folder, Language::Rust)?;
    }

    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--release", "--lib", "--target", TARGET, "--message-format=json-render-diagnostics"]);
    cargo.args(PROFILE.iter().map(|setting| format!("--config=profile.release.{setting}")));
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
