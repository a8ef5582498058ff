//! A response that gives away what only the server should have.

use super::{calls, verdict_on};
use explore_sdk::{Judgement, Level, Oracle, OracleInfo, Rule, Step, Strength, Value, gist};

const RULE: Rule = Rule::new("no-secrets", "secrets stay on the server");

const SECRET_KEYS: &[&str] = &[
    "password",
    "passwd",
    "passwordhash",
    "hashedpassword",
    "passworddigest",
    "encryptedpassword",
    "salt",
    "cvv",
    "cvc",
];
const HASH_PREFIXES: &[&str] = &["$2a$", "$2b$", "$2y$", "$argon2", "$scrypt$", "pbkdf2_sha"];

pub struct SensitiveData;

impl Oracle for SensitiveData {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("sensitive-data", "a response holds a password, its hash or a card's security code")
            .level(Level::Fail)
            .category("security")
            .keywords(&["#sensitive"])
            .rules(&[RULE])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for answer in calls(step).iter().filter(|it| it.is_ok() && !it.json.is_null()) {
            judgement.checked();
            let Some(key) = secret_in(&answer.json) else { continue };
            let title = format!("{} returns \"{key}\"", answer.name());
            let verdict = verdict_on(answer, RULE, title, &format!("no \"{key}\""), format!("\"{key}\" has a value"));
            // What the client has just sent is no news to it.
            let is_an_echo = answer.sent.contains(&format!("\"{key}\""));
            let strength = if is_an_echo { Strength::MODERATE } else { Strength::CERTAIN.lowered() };
            judgement.report(verdict.fingerprint(format!("returns {}", gist(key))).strength(strength));
        }
    }
}

/// Only a record counts: a table of translations has a "password" too.
fn secret_in(value: &Value) -> Option<&str> {
    let Value::Object(fields) = value else { return value.as_array()?.iter().find_map(secret_in) };
    let is_a_record = fields.iter().any(|(key, it)| match key.as_str() {
        "id" | "_id" => it.is_number() || it.as_str().is_some_and(|id| id.contains(|c: char| c.is_ascii_digit())),
        _ => key == "email" && it.as_str().is_some_and(|email| email.contains('@')),
    });
    let is_secret = |key: &str, text: &str| {
        let is_blanked = text.chars().all(|c| matches!(c, '*' | '•')) && text != "***";
        HASH_PREFIXES.iter().any(|it| text.starts_with(it))
            || (is_a_record && !is_blanked && SECRET_KEYS.contains(&gist(key).as_str()))
    };
    fields.iter().find_map(|(key, inner)| match inner.as_str() {
        Some(text) => is_secret(key, text).then_some(key.as_str()),
        None => secret_in(inner),
    })
}
