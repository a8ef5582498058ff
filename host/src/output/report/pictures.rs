//! The pictures of a report. It holds those of its first findings, and links to the rest, so that it stays quick to open.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use std::path::Path;

const MOST_BYTES_HELD: u64 = 12 << 20;

#[derive(Default)]
pub struct Pictures {
    bytes_held: u64,
    pub has_links: bool,
}

impl Pictures {
    /// For the `src` of a file in the session's folder of evidence. `None` if it is not there.
    pub fn source(&mut self, file: &Path) -> Option<String> {
        self.bytes_held += file.metadata().ok()?.len();
        if self.bytes_held <= MOST_BYTES_HELD {
            return Some(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(std::fs::read(file).ok()?)));
        }
        self.has_links = true;
        let [folder, name] = [file.parent()?.file_name()?, file.file_name()?]
            .map(|it| utf8_percent_encode(&it.to_string_lossy(), NON_ALPHANUMERIC).to_string());
        Some(format!("../../evidence/{folder}/{name}"))
    }
}
