//! A charter as it is written: in a file, in a project's configuration, or as flags.

use super::{AuthContext, Rate, Setting, TimeLimit, Writes};
use crate::config::charter::{Ban, Rule};
use crate::config::environment::Variables;
use crate::config::yaml;
use crate::model::lexicon::Entries;
use crate::model::role::{Role, RoleNames};
use crate::model::written;
use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};
use std::path::Path;

const KEYS: &[&str] = &[
    "goal",
    "scope",
    "target",
    "project",
    "scope_urls",
    "tours",
    "heuristics",
    "oracles",
    "out_of_bounds",
    "authorization",
    "writes",
    "allowed_writes",
    "origins",
    "api_base",
    "contract",
    "endpoints",
    "auth_context",
    "test_account",
    "max_steps",
    "max_idle_steps",
    "time_limit",
    "rate_limit",
    "reset",
    "coverage_rules",
    "lexicon",
    "values",
    "proxy",
    "insecure",
    "format",
];

/// In a schema, a list of texts or a lone one.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Texts {
    One(String),
    Several(Vec<String>),
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(title = "explore charter")]
pub struct Draft {
    /// What the run is for, in prose.
    #[schemars(with = "Texts")]
    #[serde(deserialize_with = "written::strings")]
    pub goal: Vec<String>,
    /// What must be reached: prose, addresses or globs.
    #[schemars(with = "Texts")]
    #[serde(deserialize_with = "written::strings")]
    pub scope: Vec<String>,
    /// The start URL.
    #[serde(deserialize_with = "written::parsed")]
    pub target: Option<String>,
    /// Read `config/NAME/`.
    #[serde(deserialize_with = "written::parsed")]
    pub project: Option<String>,
    /// Pages to visit that nothing links to.
    #[schemars(with = "Texts")]
    #[serde(deserialize_with = "written::strings")]
    pub scope_urls: Vec<String>,
    /// Ids of tours.
    #[schemars(with = "Texts")]
    #[serde(deserialize_with = "written::strings")]
    pub tours: Vec<String>,
    /// Ids of heuristics.
    #[schemars(with = "Texts")]
    #[serde(deserialize_with = "written::strings")]
    pub heuristics: Vec<String>,
    /// What counts as wrong: ids or prose.
    #[schemars(with = "Texts")]
    #[serde(deserialize_with = "written::strings")]
    pub oracles: Vec<String>,
    /// Prose, or rules such as `{url: /admin/**}`.
    #[serde(deserialize_with = "written::list")]
    pub out_of_bounds: Vec<Prohibition>,
    pub authorization: Authorization,
    /// What the run may write.
    #[serde(deserialize_with = "written::parsed")]
    pub writes: Option<Writes>,
    /// What `writes: own` would stop and may go through, as rules such as `{request: POST /api/likes}`.
    #[serde(deserialize_with = "written::list")]
    pub allowed_writes: Vec<Prohibition>,
    /// Further origins that belong to the app.
    #[schemars(with = "Texts")]
    #[serde(deserialize_with = "written::strings")]
    pub origins: Vec<String>,
    /// The base URL of the API.
    #[serde(deserialize_with = "written::parsed")]
    pub api_base: Option<String>,
    /// An OpenAPI or Swagger file or URL.
    #[serde(deserialize_with = "written::parsed")]
    pub contract: Option<String>,
    /// Entries such as `GET /users/{id}`.
    #[schemars(with = "Texts")]
    #[serde(deserialize_with = "written::strings")]
    pub endpoints: Vec<String>,
    /// The account of each role. Any value may be `env:NAME`.
    pub auth_context: AuthContext,
    /// Only a flag names it.
    #[serde(skip)]
    pub explorer: Option<Role>,
    /// The roles of the stored run that is judged or replayed.
    #[serde(skip)]
    pub earlier_roles: RoleNames,
    /// The user name of `as`.
    #[serde(deserialize_with = "written::exact")]
    pub test_account: Option<Setting>,
    #[serde(deserialize_with = "written::parsed")]
    pub max_steps: Option<usize>,
    /// Steps in a row with nothing new, after which the run stops.
    #[serde(deserialize_with = "written::parsed")]
    pub max_idle_steps: Option<usize>,
    /// Such as `90s` or `5m`.
    #[schemars(with = "Option<String>")]
    #[serde(deserialize_with = "written::parsed")]
    pub time_limit: Option<TimeLimit>,
    /// Such as `2/s` or `30/min`.
    #[schemars(with = "Option<String>")]
    #[serde(deserialize_with = "written::parsed")]
    pub rate_limit: Option<Rate>,
    /// A request that restores the app's data before a replay.
    pub reset: Option<Reset>,
    /// Carried into the coverage check.
    #[schemars(with = "Texts")]
    #[serde(deserialize_with = "written::strings")]
    pub coverage_rules: Vec<String>,
    /// The app's own words for concepts.
    #[schemars(with = "Map<String, Value>")]
    pub lexicon: Entries,
    /// What to enter into a field, by its label or name.
    #[schemars(with = "Map<String, Value>")]
    #[serde(deserialize_with = "written::texts_by_name")]
    pub values: IndexMap<String, String>,
    pub proxy: Option<Setting>,
    /// Accept invalid certificates.
    #[serde(deserialize_with = "written::parsed")]
    pub insecure: Option<bool>,
    /// Only an environment names these.
    #[serde(skip)]
    pub authorities: Vec<Vec<u8>>,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Authorization {
    #[serde(deserialize_with = "written::strings")]
    pub allowed: Vec<String>,
    #[serde(deserialize_with = "written::list")]
    pub forbidden: Vec<Prohibition>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a request such as `POST /reset`, or {method, url, headers, body}")]
pub enum Reset {
    Line(String),
    Parts {
        method: Option<String>,
        url: String,
        #[serde(default)]
        #[schemars(with = "Map<String, Value>")]
        headers: IndexMap<String, String>,
        body: Option<Value>,
    },
}

/// An entry of `out_of_bounds`.
#[derive(Clone, Debug, serde::Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Prohibition {
    Prose(String),
    Rule(#[schemars(with = "Map<String, Value>")] Rule),
}

impl Prohibition {
    /// Text from a flag: a rule if it reads as one, such as `url: /admin/**`, and prose otherwise.
    pub fn from_flag(text: &str) -> Self {
        let rule = yaml::parse_settings(text).ok().filter(Value::is_object).and_then(|value| yaml::typed(value).ok());
        match rule {
            Some(rule @ Self::Rule(_)) => rule,
            _ => Self::Prose(text.into()),
        }
    }

    /// Fills in the variables of one that came from a flag.
    pub fn expand(&mut self, variables: &Variables) {
        match self {
            Self::Prose(text) if text.contains("{{") => *self = Self::from_flag(&variables.expand(text)),
            Self::Prose(_) => {}
            Self::Rule(rule) => rule.texts_mut().for_each(|text| *text = variables.expand(text)),
        }
    }
}

impl<'de> Deserialize<'de> for Prohibition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let mut keys = value.as_object().into_iter().flatten().filter(|(key, _)| *key != "except");
        let ban = keys.next().and_then(|(key, text)| Ban::named(key, written::text_of(text)?));
        let malformed =
            || D::Error::custom(format!("{value} is no rule; write prose, or one of {}", Ban::KEYS.join(", ")));
        match ban {
            Some(_) if keys.next().is_some() => {
                Err(D::Error::custom(format!("{value} holds two rules; give each its own entry")))
            }
            Some(ban) => {
                let except =
                    value.get("except").cloned().map(written::strings).transpose().map_err(D::Error::custom)?;
                Ok(Self::Rule(Rule { ban, except: except.unwrap_or_default() }))
            }
            None if value.get("except").is_some() => Err(malformed()),
            None => written::text_of(&value).map(Self::Prose).ok_or_else(malformed),
        }
    }
}

impl Draft {
    pub fn read(path: &Path, variables: &Variables) -> Result<Self> {
        Self::from_value(variables.expand_all(&yaml::read_settings(path)?)).with_context(|| path.display().to_string())
    }

    pub fn from_value(value: Value) -> Result<Self> {
        let mut keys = match value {
            Value::Object(keys) => keys,
            Value::Null => bail!("it is empty; a charter needs at least `target: URL`"),
            _ => bail!("it is not a charter; write keys such as `target: URL` and `goal: TEXT`"),
        };
        ["charter", "limits"].into_iter().try_for_each(|section| hoist(&mut keys, section))?;
        let unknown = keys.keys().filter(|key| !KEYS.contains(&key.as_str()));
        for key in unknown.clone() {
            if let Some(meant) = yaml::nearest(key, KEYS).filter(|it| BOUNDS.contains(it)) {
                bail!("unknown key `{key}`; did you mean `{meant}`? A run does not start without its bounds");
            }
        }
        let warn =
            |key: &String| format!("unknown key `{key}` is ignored; {}", yaml::suggestion(key, KEYS.iter().copied()));
        let warnings = unknown.map(warn).collect();
        Ok(Self { warnings, ..yaml::typed(Value::Object(keys))? })
    }

    /// This draft with `base` filling what it leaves out. Bounds add up, so that no layer can loosen another's.
    pub fn over(self, base: Self) -> Self {
        let either = |own: Vec<String>, base| if own.is_empty() { base } else { own };
        let names_lenses = !self.tours.is_empty() || !self.heuristics.is_empty();
        let (tours, heuristics) =
            if names_lenses { (self.tours, self.heuristics) } else { (base.tours, base.heuristics) };
        Self {
            goal: either(self.goal, base.goal),
            scope: either(self.scope, base.scope),
            target: self.target.or(base.target),
            project: self.project.or(base.project),
            scope_urls: either(self.scope_urls, base.scope_urls),
            tours,
            heuristics,
            oracles: either(self.oracles, base.oracles),
            out_of_bounds: [base.out_of_bounds, self.out_of_bounds].concat(),
            authorization: Authorization {
                allowed: [base.authorization.allowed, self.authorization.allowed].concat(),
                forbidden: [base.authorization.forbidden, self.authorization.forbidden].concat(),
            },
            writes: self.writes.or(base.writes),
            allowed_writes: if self.allowed_writes.is_empty() { base.allowed_writes } else { self.allowed_writes },
            origins: [base.origins, self.origins].concat(),
            api_base: self.api_base.or(base.api_base),
            contract: self.contract.or(base.contract),
            endpoints: either(self.endpoints, base.endpoints),
            auth_context: self.auth_context.over(base.auth_context),
            explorer: self.explorer.or(base.explorer),
            earlier_roles: base.earlier_roles.into_iter().chain(self.earlier_roles).collect(),
            test_account: self.test_account.or(base.test_account),
            max_steps: self.max_steps.or(base.max_steps),
            max_idle_steps: self.max_idle_steps.or(base.max_idle_steps),
            time_limit: self.time_limit.or(base.time_limit),
            rate_limit: self.rate_limit.or(base.rate_limit),
            proxy: self.proxy.or(base.proxy),
            insecure: self.insecure.or(base.insecure),
            authorities: [base.authorities, self.authorities].concat(),
            reset: self.reset.or(base.reset),
            coverage_rules: [base.coverage_rules, self.coverage_rules].concat(),
            lexicon: base.lexicon.into_iter().chain(self.lexicon).collect(),
            values: base.values.into_iter().chain(self.values).collect(),
            warnings: [base.warnings, self.warnings].concat(),
        }
    }
}

/// Keys without which a run would do more than its charter allows.
const BOUNDS: &[&str] = &["out_of_bounds", "rate_limit", "writes"];

/// Moves the keys of a section that only groups them up to the top level.
fn hoist(keys: &mut Map<String, Value>, section: &str) -> Result<()> {
    let Some(inner) = keys.shift_remove(section) else { return Ok(()) };
    let Value::Object(inner) = inner else {
        // It is then listed as an unknown key.
        keys.insert(section.into(), inner);
        return Ok(());
    };
    for (key, value) in inner {
        ensure!(!keys.contains_key(&key), "`{key}` is given twice, once under `{section}`; keep one of the two");
        keys.insert(key, value);
    }
    Ok(())
}
