//! Turns a plugin's source into a component.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const TARGET: &str = "wasm32-unknown-unknown";
/// Cargo settings that make a guest small, whatever its manifest says.
const SMALL: &[&str] = &["opt-level='s'", "lto=true", "codegen-units=1", "panic='abort'", "strip=true"];

/// Builds the plugin in a folder and returns the file that it wrote, `NAME.wasm` in `out` or else in that folder.
pub fn build(folder: &Path, out: Option<&Path>) -> Result<PathBuf> {
    ensure!(folder.join("Cargo.toml").is_file(), "{} holds no plugin: it has no Cargo.toml", folder.display());
    let folder = folder.canonicalize()?;
    let component = build_rust(&folder)?;
    let file = out.unwrap_or(&folder).join(format!("{}.wasm", folder.file_name().unwrap_or_default().display()));
    std::fs::write(&file, component).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(file)
}

fn build_rust(folder: &Path) -> Result<Vec<u8>> {
    let libraries =
        Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]).current_dir(folder).output();
    let libraries = libraries.context("Rust is not installed; get it from https://rustup.rs")?;
    let has_target = Path::new(String::from_utf8_lossy(&libraries.stdout).trim()).is_dir();
    ensure!(has_target, "Rust's {TARGET} target is not installed; run `rustup target add {TARGET}`");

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
    wit_component::ComponentEncoder::default().module(&std::fs::read(module)?)?.validate(true).encode()
}
