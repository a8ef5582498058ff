//! The host's layers: each uses only those before it.

use crate::support::{Workspace, repo};
use regex::Regex;

const LAYERS: [&str; 10] =
    ["model", "config", "knowledge", "guard", "transport", "plugin", "findings", "engine", "output", "frontend"];

/// The top-level modules that a file names. `depth` is the number of `super`s that lead from it to the crate's root.
fn modules_named_in(source: &str, depth: usize) -> Vec<String> {
    let path = Regex::new(&format!(r"(?:\bcrate::|(?:\bsuper::){{{depth},}})(\w+|[{{*])")).unwrap();
    path.captures_iter(source).map(|found| found[1].into()).collect()
}

#[test]
fn a_layer_uses_only_those_before_it() {
    let mut faults = Vec::new();
    for (rank, layer) in LAYERS.iter().enumerate() {
        let mut files = Workspace::new().files(repo("host/src").join(layer));
        files.retain(|(path, _)| path.extension().is_some_and(|it| it == "rs"));
        assert!(!files.is_empty(), "{layer} has no source");
        for (path, bytes) in files {
            let inner = path.strip_prefix(repo("host/src")).unwrap();
            let depth = inner.iter().count() - usize::from(inner.ends_with("mod.rs"));
            for named in modules_named_in(&String::from_utf8(bytes).unwrap(), depth) {
                // A group or a glob at the root would hide which layer it takes from.
                let is_hidden = ["{", "*"].contains(&named.as_str()) && depth > 1;
                let is_later =
                    LAYERS[rank + 1..].contains(&named.as_str()) || (named == "demo" && *layer != "frontend");
                faults.extend((is_hidden || is_later).then(|| format!("{} uses {named}", inner.display())));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn all_of_the_host_is_in_a_layer() {
    let entries = repo("host/src").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut outside: Vec<_> = entries.filter(|name| !LAYERS.contains(&name.as_str())).collect();
    outside.sort();
    assert_eq!(outside, ["lib.rs", "main.rs"]);
}

#[test]
fn each_way_to_name_another_layer_is_seen() {
    let source = "use crate::engine::Plan; use super::Sibling; super::super::output::write(); use crate::{frontend};";
    assert_eq!(modules_named_in(source, 2), ["engine", "output", "{"]);
}
