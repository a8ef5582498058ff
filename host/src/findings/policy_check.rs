//! Whether all that a policy names is there. A mistyped id would otherwise change nothing, in silence.

use crate::config::policy::{EVERY_ORACLE, Policy};
use crate::config::yaml::{nearest, suggestion};
use crate::plugin::{Catalog, Component, Origin};
use anyhow::{Result, bail, ensure};

const KEYS: &[&str] = &[
    "extends",
    "oracles",
    "overrides",
    "lenses",
    "known_false_positives",
    "min_confidence",
    "plugins",
    "format",
    "$schema",
];
const KEYS_OF_A_FALSE_POSITIVE: &[&str] = &["oracle", "match", "when", "until", "reason"];

/// A lens or an oracle, with the keys of its settings. `None` for a plugin that does not declare them.
type Declared<'c> = (&'c str, Option<&'c [String]>);

pub fn check_policy(policy: &Policy, catalog: &Catalog) -> Result<()> {
    let rules = catalog.oracles.values().flat_map(|it| &it.info.rules).map(|rule| &rule.id);
    let judges: Vec<_> = catalog.oracles.keys().chain(rules).map(String::as_str).chain([EVERY_ORACLE]).collect();
    let excused = policy.known_false_positives.iter().filter_map(|it| Some((it.oracle.as_ref()?, &it.from)));
    for (id, from) in policy.levels.iter().map(|it| (&it.id, &it.from)).chain(excused) {
        let is_only_a_lens = catalog.lenses.contains_key(id) && !catalog.oracles.contains_key(id);
        ensure!(!is_only_a_lens, "{from}: `{id}` is a lens, and only oracles have levels; a charter chooses lenses");
        ensure!(judges.contains(&id.as_str()), "{from}: no oracle or rule `{id}` is loaded; {}", hint(id, &judges));
    }
    for known in &policy.known_false_positives {
        ensure!(
            !known.text.trim().is_empty(),
            "{}: an empty `match` would drop every finding; give it a text",
            known.from
        );
        if let Some((key, meant)) = known.notes.keys().find_map(|it| Some((it, nearest(it, KEYS_OF_A_FALSE_POSITIVE)?)))
        {
            bail!("{}: a known false positive has no key `{key}`; did you mean `{meant}`?", known.from);
        }
    }

    let (all, name) = (declared(catalog), &policy.name);
    let ids: Vec<_> = all.iter().map(|it| it.0).collect();
    for (id, settings) in &policy.own_settings {
        let is_known = ids.contains(&id.as_str()) || judges.contains(&id.as_str());
        ensure!(is_known, "{name}: no lens or oracle `{id}` is loaded; {}", hint(id, &ids));
        let Some(keys) = keys_of(all.iter().filter(|it| it.0 == id)) else {
            let is_mistyped = |key: &String| key.len() == 5 && strsim::damerau_levenshtein(key, "level") == 1;
            ensure!(!settings.keys().any(is_mistyped), "{name}: `{id}` has a mistyped key; did you mean `level`?");
            continue;
        };
        let known = [&keys[..], if catalog.oracles.contains_key(id) { &["level"] } else { &[] }].concat();
        if let Some(key) = settings.keys().find(|it| !keys.contains(&it.as_str())) {
            let hint = if known.is_empty() { "it takes none".into() } else { suggestion(key, known) };
            bail!("{name}: `{id}` has no setting `{key}`; {hint}");
        }
    }
    // A plugin that declares nothing may read any key, so then only a near miss is an error.
    let is_open = all.iter().any(|it| it.1.is_none());
    let keys = [KEYS, &keys_of(all.iter().filter(|it| it.1.is_some())).unwrap_or_default()].concat();
    for key in policy.sections.keys().filter(|it| !keys.contains(&it.as_str()) && !it.starts_with("x-")) {
        let known: indexmap::IndexSet<_> = keys.iter().copied().collect();
        ensure!(is_open && nearest(key, &keys).is_none(), "{name}: unknown key `{key}`; {}", suggestion(key, known));
    }
    Ok(())
}

fn declared(catalog: &Catalog) -> Vec<Declared<'_>> {
    fn of<'c>(id: &'c str, settings: Option<&'c [String]>, component: &Component) -> Declared<'c> {
        (id, settings.or(matches!(component.origin, Origin::Builtin(_)).then_some(&[])))
    }
    let lenses = catalog.lenses.values().map(|it| of(&it.info.id, it.info.settings.as_deref(), &it.component));
    lenses
        .chain(catalog.oracles.values().map(|it| of(&it.info.id, it.info.settings.as_deref(), &it.component)))
        .collect()
}

fn keys_of<'c>(plugins: impl Iterator<Item = &'c Declared<'c>>) -> Option<Vec<&'c str>> {
    let lists: Vec<_> = plugins.map(|it| it.1).collect::<Option<_>>()?;
    Some(lists.into_iter().flatten().map(String::as_str).collect())
}

/// There are too many ids to list.
fn hint(id: &str, known: &[&str]) -> String {
    let unloaded = "load its plugin, or see `explore plugin list` for the ids";
    let of_its_oracle = id.split_once('/').map(|it| format!("{}/", it.0));
    let siblings = of_its_oracle.map(|start| Vec::from_iter(known.iter().copied().filter(|it| it.starts_with(&start))));
    match (nearest(id, known), siblings) {
        (Some(meant), _) => format!("did you mean `{meant}`?"),
        (None, Some(siblings)) if !siblings.is_empty() => suggestion(id, siblings),
        _ => unloaded.into(),
    }
}
