//! Writes a new plugin, and the SDK and WIT that it builds against.

use super::Language;
use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};
use std::path::Path;

/// The folder in a plugin that explore owns, and rewrites at each build.
pub(super) const SUPPORT: &str = ".explore";
pub(super) const WIT: &str = ".explore/wit";

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");
static SDK_SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/bundled/sdk");
static WIT_SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/bundled/wit");

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Heuristic,
    Tour,
    Oracle,
}

/// Makes `folder`, with a plugin whose id is the folder's name.
pub fn scaffold(folder: &Path, kind: Kind, language: Language) -> Result<()> {
    let name = folder.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    ensure!(
        is_plain && name.len() <= 64,
        "`{name}` cannot be a plugin's id; use letters, digits and hyphens, as in coupon-stacking"
    );
    let is_free = !folder.exists() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    ensure!(is_free, "{} exists already; choose another name", folder.display());

    let extension = language.main_file().rsplit('.').next().unwrap_or_default();
    let manifest = match language {
        Language::Rust => "Cargo.toml",
        Language::Js => "package.json",
        Language::Python => "requirements.txt",
    };
    let files = [
        (format!("{language}/{kind}.{extension}"), language.main_file()),
        (format!("{language}/manifest"), manifest),
        (format!("cases/{kind}.yaml"), "tests/cases.yaml"),
        ("gitignore".into(), ".gitignore"),
        ("README.md".into(), "README.md"),
    ];
    for (source, destination) in files {
        let text = template(&source)?
            .replace("my-plugin", name)
            .replace("{{kind}}", &kind.to_string())
            .replace("{{main}}", language.main_file());
        write(&folder.join(destination), text.as_bytes())?;
    }
    write_support(folder, language == Language::Rust)
}

pub(super) fn write_support(folder: &Path, with_sdk: bool) -> Result<()> {
    let copy =
        |sources: &Dir, to: &Path| sources.files().try_for_each(|file| write(&to.join(file.path()), file.contents()));
    if !with_sdk {
        return copy(&WIT_SOURCES, &folder.join(WIT));
    }
    let sdk = folder.join(SUPPORT).join("sdk");
    copy(&WIT_SOURCES, &sdk.join("wit"))?;
    copy(&SDK_SOURCES, &sdk.join("src"))?;
    write(
        &sdk.join("Cargo.toml"),
        template("rust/sdk-manifest")?.replace("{{version}}", env!("CARGO_PKG_VERSION")).as_bytes(),
    )
}

fn template(path: &str) -> Result<&'static str> {
    TEMPLATES
        .get_file(path)
        .and_then(|file| file.contents_utf8())
        .with_context(|| format!("this build has no template {path}"))
}

/// Leaves a file alone if it is right already, so that cargo does not compile it again.
fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if std::fs::read(path).is_ok_and(|current| current == bytes) {
        return Ok(());
    }
    let written = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(path, bytes));
    written.with_context(|| format!("cannot write {}", path.display()))
}
