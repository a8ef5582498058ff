//! Writes a new plugin, and the SDK and WIT that it builds against.

use super::Language;
use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};
use std::path::Path;

/// The folder in a plugin that explore owns, and rewrites at each build.
pub(super) const SUPPORT: &str = ".explore";
pub(super) const SDK: &str = ".explore/sdk";
pub(super) const WIT: &str = ".explore/wit";

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");
static SDK_SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/bundled/sdk");
static TS_SDK: Dir = include_dir!("$CARGO_MANIFEST_DIR/bundled/sdk-ts");
static PYTHON_SDK: Dir = include_dir!("$CARGO_MANIFEST_DIR/bundled/sdk-python");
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

    // The TypeScript templates need no annotations, so they are JavaScript too.
    let (templates, extension, manifests): (_, _, &[_]) = match language {
        Language::Rust => ("rust", "rs", &[("manifest", "Cargo.toml")]),
        Language::Ts | Language::Js => ("ts", "ts", &[("manifest", "package.json"), ("checker", "tsconfig.json")]),
        Language::Python => ("python", "py", &[("manifest", "requirements.txt"), ("checker", "pyproject.toml")]),
    };
    let files = [
        (format!("{templates}/{kind}.{extension}"), language.main_file()),
        (format!("cases/{kind}.yaml"), "tests/cases.yaml"),
        ("gitignore".into(), ".gitignore"),
        ("README.md".into(), "README.md"),
    ];
    let files =
        files.into_iter().chain(manifests.iter().map(|(source, name)| (format!("{templates}/{source}"), *name)));
    let files = files.chain((kind == Kind::Heuristic).then(|| ("cases/page.html".into(), "tests/page.html")));
    for (source, destination) in files {
        let text = template(&source)?
            .replace("my-plugin", name)
            .replace("{{kind}}", &kind.to_string())
            .replace("{{main}}", language.main_file());
        write(&folder.join(destination), text.as_bytes())?;
    }
    write_support(folder, language)
}

fn copy(sources: &Dir, to: &Path) -> Result<()> {
    sources.files().try_for_each(|file| write(&to.join(file.path()), file.contents()))?;
    sources.dirs().filter(|it| !it.path().ends_with("__pycache__")).try_for_each(|inner| copy(inner, to))
}

pub(super) fn write_support(folder: &Path, language: Language) -> Result<()> {
    let sdk = folder.join(SDK);
    if language != Language::Rust {
        copy(if language == Language::Python { &PYTHON_SDK } else { &TS_SDK }, &sdk)?;
        return copy(&WIT_SOURCES, &folder.join(WIT));
    }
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
