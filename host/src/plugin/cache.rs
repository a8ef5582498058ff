//! Compiled plugins on disk. They are stored as they are mapped into memory, since unpacking one with an interpreter in
//! it would take most of a second.

use crate::config::project_dir::cache_folder;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::Path;
use std::time::SystemTime;
use wasmtime::Engine;
use wasmtime::component::Component;

const MOST_BYTES: u64 = 1 << 30;

/// Without a usable cache folder, it is compiled each time.
pub fn compiled(engine: &Engine, bytes: &[u8], sha256: &str) -> wasmtime::Result<Component> {
    let Some(folder) = cache_folder().map(|it| it.join("compiled")) else { return Component::new(engine, bytes) };
    let mut hasher = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut hasher);
    let file = folder.join(format!("{sha256}-{:x}.cwasm", hasher.finish()));
    // SAFETY: only `store` writes these files, in the user's own folder, and it replaces one whole.
    if let Ok(component) = unsafe { Component::deserialize_file(engine, &file) } {
        let _ = File::open(&file).and_then(|it| it.set_modified(SystemTime::now()));
        return Ok(component);
    }
    let component = Component::new(engine, bytes)?;
    let _ = store(&folder, &file, &component.serialize()?);
    Ok(component)
}

fn store(folder: &Path, file: &Path, code: &[u8]) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(code)?;
    draft.as_file().sync_data()?;
    draft.persist(file)?;
    remove_the_least_used(folder)
}

fn remove_the_least_used(folder: &Path) -> std::io::Result<()> {
    let files = folder.read_dir()?.flatten().filter_map(|entry| {
        let about = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        Some((about.modified().ok()?, about.len(), entry.path()))
    });
    let (mut files, mut total) = (Vec::from_iter(files), 0);
    files.sort();
    for (_, size, file) in files.into_iter().rev() {
        total += size;
        if total > MOST_BYTES {
            fs::remove_file(file)?;
        }
    }
    Ok(())
}
