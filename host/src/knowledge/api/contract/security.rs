//! The ways to sign in that a contract declares.

use super::{Contract, Entry};
use serde_json::Value;

/// An OAuth 2 flow that needs no person.
pub struct TokenFlow<'c> {
    pub address: &'c str,
    /// The user name and the password are a client's id and secret.
    pub is_for_a_client: bool,
    pub scopes: Vec<&'c str>,
}

impl Contract {
    fn schemes(&self) -> impl Iterator<Item = (&String, &Value)> {
        let schemes =
            self.document.get("securityDefinitions").unwrap_or(&self.document["components"]["securitySchemes"]);
        schemes.as_object().into_iter().flatten().map(|(name, it)| (name, self.follow(it)))
    }

    pub fn takes_basic_authentication(&self) -> bool {
        self.schemes().any(|(_, it)| is_basic(it))
    }

    pub fn token_flow(&self) -> Option<TokenFlow<'_>> {
        [("password", "password"), ("clientCredentials", "application")].iter().find_map(|(name, in_swagger)| {
            let mut schemes = self.schemes().map(|(_, it)| it);
            let flow = schemes.find_map(|it| it["flows"].get(name).or((it["flow"] == *in_swagger).then_some(it)))?;
            let scopes = flow["scopes"].as_object().into_iter().flatten().map(|it| it.0.as_str()).collect();
            Some(TokenFlow { address: flow["tokenUrl"].as_str()?, is_for_a_client: *name != "password", scopes })
        })
    }
}

impl<'c> Entry<'c> {
    pub fn is_secured(&self) -> bool {
        let contract = self.contract;
        // A blanket requirement with no exception, not even for signing in, only lists the schemes that are accepted.
        let tells_apart = || {
            contract.operations().any(|(method, path)| contract.entry(method, path).operation.get("security").is_some())
        };
        let blanket =
            || contract.document.get("security").filter(|_| *contract.tells_security_apart.get_or_init(tells_apart));
        let requirements = self.operation.get("security").or_else(blanket).unwrap_or(&Value::Null);
        let names_a_scheme = |it: &Value| it.as_object().is_some_and(|schemes| !schemes.is_empty());
        requirements.as_array().is_some_and(|all| !all.is_empty() && all.iter().all(names_a_scheme))
    }

    /// Where it takes a token and under which name, if that is not as a bearer's.
    pub fn place_for_a_key(&self) -> Option<(&'c str, &'c str)> {
        let requirements = self.operation.get("security").unwrap_or(&self.contract.document["security"]).as_array()?;
        let is_required = |name: &String| requirements.iter().any(|it| it.get(name).is_some());
        let schemes = self.contract.schemes().filter(|(name, it)| is_required(name) && !is_basic(it));
        let keys: Option<Vec<_>> = schemes.map(|(_, it)| it["in"].as_str().zip(it["name"].as_str())).collect();
        let rank = |(place, name): &(&str, &str)| (!name.eq_ignore_ascii_case("authorization"), *place != "header");
        keys?.into_iter().min_by_key(rank).filter(|it| rank(it).0)
    }
}

fn is_basic(scheme: &Value) -> bool {
    ["type", "scheme"].iter().any(|key| scheme[key].as_str().is_some_and(|it| it.eq_ignore_ascii_case("basic")))
}
