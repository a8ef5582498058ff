//! The policy's `access` rules. A role that gets in breaks one as much as a role that is locked out.

use super::attempt::{Attempt, Outcome};
use explore_sdk::{Judgement, Rule, Table, Value, role_name, run, setting};

pub const RULE: Rule = Rule::new("policy", "each role gets what the policy's `access` rules say, and no more");

const KEYS: [&str; 4] = ["resource", "operation", "allow", "deny"];
const OPERATIONS: [&str; 11] =
    ["read", "list", "search", "edit", "state", "child", "delete", "create", "field", "open", "view"];
const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
const EXAMPLE: &str = r#"{resource: "/tickets/{id}/**", allow: [owner, admin]}"#;
const OWNER: &str = "owner";
const MATCHED: &str = "matched rules";

pub struct AccessRule {
    method: Option<String>,
    pattern: String,
    operation: Option<String>,
    allow: Option<Vec<String>>,
    deny: Option<Vec<String>>,
    text: String,
}

/// The error has the fix.
pub fn rules() -> Result<Vec<AccessRule>, String> {
    let entries = match setting("access").map(|text| text.parse()) {
        None | Some(Ok(Value::Null)) => Vec::new(),
        Some(Ok(Value::Array(entries))) => entries,
        Some(_) => return Err(format!("`access` is not a list of rules; start each with a dash, as in - {EXAMPLE}")),
    };
    let read = |(at, entry): (usize, &Value)| {
        AccessRule::read(entry).map_err(|problem| format!("`access`, rule {}: {problem}", at + 1))
    };
    entries.iter().enumerate().map(read).collect()
}

impl AccessRule {
    fn read(entry: &Value) -> Result<Self, String> {
        let keys = entry.as_object().ok_or_else(|| format!("it is no rule; write {EXAMPLE}"))?;
        if let Some(key) = keys.keys().find(|key| !KEYS.contains(&key.as_str())) {
            return Err(format!("unknown key `{key}`; the keys are {}", KEYS.join(", ")));
        }
        let resource =
            entry["resource"].as_str().ok_or_else(|| format!("it has no `resource`; write {EXAMPLE}"))?.trim();
        let (method, pattern) =
            resource.split_once(' ').map_or((None, resource), |(method, it)| (Some(method.to_uppercase()), it.trim()));
        if !pattern.starts_with('/') || method.as_deref().is_some_and(|it| !METHODS.contains(&it)) {
            return Err(format!(
                "\"{resource}\" is no resource; write a path, with or without a method, as in \"DELETE /api/users/*\""
            ));
        }
        let operation = keys.get("operation").map(|it| it.as_str().unwrap_or_default().to_string());
        if let Some(name) = operation.as_deref().filter(|it| !OPERATIONS.contains(it)) {
            return Err(format!("there is no operation `{name}`; write one of {}", OPERATIONS.join(", ")));
        }
        let [allow, deny] = ["allow", "deny"].map(|key| keys.get(key).map(roles_in).transpose());
        let (allow, deny) = (allow?, deny?);
        if allow.is_none() && deny.is_none() {
            return Err("it needs `allow` or `deny`, with a list of roles".into());
        }
        if let Some(role) = allow.iter().flatten().find(|role| deny.iter().flatten().any(|it| it == *role)) {
            return Err(format!("`{role}` is both allowed and denied; keep one"));
        }
        let lists = [("allow", &allow), ("deny", &deny)]
            .into_iter()
            .filter_map(|(key, roles)| Some(format!(", {key}: [{}]", roles.as_ref()?.join(", "))));
        let text = format!(
            "{resource}{}{}",
            operation.iter().map(|it| format!(" ({it})")).collect::<String>(),
            String::from_iter(lists)
        );
        Ok(Self { method, pattern: pattern.into(), operation, allow, deny, text })
    }

    fn names(&self, role: &str) -> bool {
        self.allow.iter().chain(&self.deny).flatten().any(|it| it == role)
    }

    fn matches(&self, attempt: &Attempt) -> bool {
        let (method, template) = attempt.resource.split_once(' ').unwrap_or_default();
        // Whoever may open a list does not thereby see the records of others in it.
        let is_meant = match &self.operation {
            Some(operation) => operation == attempt.operation,
            None => {
                attempt.operation != "field" && (self.names(OWNER) || !matches!(attempt.operation, "list" | "search"))
            }
        };
        let (pattern, query) = self.pattern.split_once('?').unwrap_or((&self.pattern, ""));
        let (template, words) = template.split_once('?').unwrap_or((template, ""));
        let fits = |path: &str| fits(&segments(pattern), &segments(path));
        is_meant
            && self.method.as_ref().is_none_or(|it| it == method)
            && (query == words || (query.is_empty() && self.operation.is_none()))
            && (fits(template) || (attempt.answer.is_some() && fits(attempt.path())))
    }

    /// Whether the role is meant to get in, if the rule says.
    fn lets_in(&self, attempt: &Attempt) -> Option<bool> {
        let role =
            if attempt.is_the_owners() && self.names(OWNER) { OWNER.into() } else { role_name(&attempt.identity) };
        let is_among = |roles: &Option<Vec<String>>| roles.iter().flatten().any(|it| *it == role);
        match () {
            // Nothing tells who owns a record that the run has not made.
            () if attempt.owner.is_none() && self.names(OWNER) && attempt.identity != "anonymous" => None,
            () if is_among(&self.allow) => Some(true),
            () => (is_among(&self.deny) || self.deny.is_none()).then_some(false),
        }
    }
}

fn roles_in(value: &Value) -> Result<Vec<String>, String> {
    let known: Vec<_> =
        run::roles().into_iter().map(|(_, name)| name).chain([OWNER.into(), "anonymous".into()]).collect();
    let role = |value: &Value| {
        let name = value.as_str().map_or_else(|| value.to_string(), String::from);
        let unknown =
            || format!("there is no role `{name}`; add it to `auth_context`, or write one of {}", known.join(", "));
        known.iter().find(|it| **it == name).cloned().ok_or_else(unknown)
    };
    value.as_array().map_or_else(|| role(value).map(|it| vec![it]), |all| all.iter().map(role).collect())
}

fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|it| !it.is_empty()).collect()
}

/// `**` stands for any number of segments, and `*` or a name in braces for any text within one.
fn fits(pattern: &[&str], path: &[&str]) -> bool {
    match (pattern, path) {
        (["**", rest @ ..], _) => (0..=path.len()).any(|at| fits(rest, &path[at..])),
        ([first, rest @ ..], [segment, others @ ..]) => {
            let ends = first
                .find(['*', '{'])
                .zip(first.rfind(['*', '}']))
                .map(|(start, end)| (&first[..start], &first[end + 1..]));
            let is_it = ends.map_or(first == segment, |(start, end)| {
                segment.strip_prefix(start).is_some_and(|it| it.ends_with(end))
            });
            is_it && fits(rest, others)
        }
        _ => pattern.is_empty() && path.is_empty(),
    }
}

/// Whether a role is meant to get in, with the rule that says so. The first rule that matches decides.
pub fn ruling(rules: &[AccessRule], attempt: &Attempt, judgement: &mut Judgement) -> Option<(bool, String)> {
    let rule = rules.iter().find(|it| it.matches(attempt))?;
    let is_meant = rule.lets_in(attempt)?;
    if attempt.outcome != Outcome::NotTried {
        judgement.note(MATCHED, &rule.text);
    }
    Some((is_meant, rule.text.clone()))
}

pub fn allows(attempt: &Attempt) -> bool {
    rules().unwrap_or_default().iter().find(|it| it.matches(attempt)).and_then(|it| it.lets_in(attempt)) == Some(true)
}

pub fn unmatched() -> Option<Table> {
    let matched = run::notes(MATCHED);
    let rows: Vec<_> =
        rules().ok()?.into_iter().filter(|it| !matched.contains(&it.text)).map(|it| vec![it.text]).collect();
    (!rows.is_empty()).then(|| Table {
        title: "Access rules that matched nothing".into(),
        header: vec!["rule".into()],
        rows,
    })
}
