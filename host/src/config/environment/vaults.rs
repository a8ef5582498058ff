//! Fetches a secret from where an environment file says that it is.

use crate::model::written;
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;
use std::collections::HashMap;
use std::process::{Command, Stdio};

/// Settings, by the type of a secret.
pub type Providers = HashMap<String, HashMap<String, Value>>;

#[derive(Deserialize)]
pub struct Secret {
    #[serde(rename = "type")]
    kind: String,
    value: Value,
    #[serde(flatten)]
    settings: HashMap<String, Value>,
}

impl Secret {
    pub fn fetch(&self, providers: &Providers) -> Result<String> {
        let value = written::exact_text_of(&self.value).context("its `value` is not a text")?;
        let setting = |name: &str| {
            self.settings.get(name).or_else(|| providers.get(&self.kind)?.get(name)).and_then(written::text_of)
        };
        let flag = |name: &str| setting(name).map(|value| format!("--{name}={value}"));
        ensure!(self.kind == "literal" || !value.starts_with('-'), "its `value` must not begin with a dash");
        let text = match self.kind.as_str() {
            "literal" => value,
            "env" => std::env::var(&value).ok().with_context(|| format!("{value} is not set; set it"))?,
            "op" => output_of(Command::new("op").args(["read", &value]))?,
            "aws_sm" => output_of(
                Command::new("aws")
                    .args([
                        "secretsmanager",
                        "get-secret-value",
                        "--secret-id",
                        &value,
                        "--query",
                        "SecretString",
                        "--output",
                        "text",
                    ])
                    .args(flag("region").into_iter().chain(flag("profile"))),
            )?,
            "gcp_sm" => output_of(
                Command::new("gcloud")
                    .args([
                        "secrets",
                        "versions",
                        "access",
                        &setting("version").unwrap_or("latest".into()),
                        &format!("--secret={value}"),
                    ])
                    .args(flag("project")),
            )?,
            "hcv" => {
                let mount = format!("-mount={}", setting("mount").unwrap_or("secret".into()));
                let field = format!("-field={}", setting("field").unwrap_or("data".into()));
                let format = setting("field").is_none().then_some("-format=json");
                output_of(
                    Command::new("vault")
                        .args(["kv", "get", &mount, &field])
                        .args(format)
                        .args(flag("address").into_iter().chain(flag("namespace")))
                        .arg(&value),
                )?
            }
            other => bail!("its type is `{other}`; write literal, env, op, aws_sm, gcp_sm or hcv"),
        };
        let Some(key) = setting("json_key") else { return Ok(text) };
        let field = serde_json::from_str::<Value>(&text).ok().and_then(|json| written::exact_text_of(json.get(&key)?));
        field.with_context(|| format!("it is not JSON with the key `{key}`"))
    }
}

fn output_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("cannot run `{program}`; install it and sign in"))?;
    ensure!(output.status.success(), "`{program}` failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches(['\r', '\n']).into())
}
