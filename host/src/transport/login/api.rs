//! Turns a user name and a password into what an API takes, with no browser.

use crate::knowledge::api::{Endpoint, Endpoints};
use crate::model::call::Call;
use crate::model::http::{Headers, Request};
use crate::model::lexicon::Lexicon;
use crate::model::role::Role;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value};

const TOKEN_FIELDS: &[&str] = &["access_token", "accessToken", "token", "jwt", "auth_token", "authToken", "access"];
/// The ends of routes that sign in without saying so.
const OTHER_NAMES: &[&str] = &["token", "session", "sessions", "auth", "authenticate"];

pub fn basic_credentials(username: &str, password: &str) -> Headers {
    vec![("authorization".into(), format!("Basic {}", BASE64_STANDARD.encode(format!("{username}:{password}"))))]
}

/// A request to the login endpoint, if one is known. It holds the password, so it is never recorded.
pub fn login_call(endpoints: &Endpoints, lexicon: &Lexicon, username: &str, password: &str) -> Option<Call> {
    if let Some(call) = token_call(endpoints, username, password) {
        return Some(call);
    }
    let last =
        |endpoint: &Endpoint| endpoint.route.trim_end_matches('/').rsplit('/').next().unwrap_or_default().to_string();
    let posts = || {
        endpoints
            .all
            .iter()
            .enumerate()
            .filter(|(_, it)| it.method == "POST" && !it.route.contains('{') && it.can_be_probed())
    };
    let (index, _) = posts()
        .find(|(_, it)| lexicon.concepts(&last(it)).contains("sign-in"))
        .or_else(|| posts().find(|(_, it)| OTHER_NAMES.contains(&last(it).as_str())))?;

    let schema = endpoints.entry(index).and_then(|entry| entry.body()).map(|it| it.schema).unwrap_or_default();
    let field = |concepts: &[&str], usual: &str| {
        let mut names = schema["properties"].as_object().into_iter().flat_map(Map::keys);
        names
            .find(|name| concepts.iter().any(|it| lexicon.concepts(name).contains(*it)))
            .map_or(usual.into(), Clone::clone)
    };
    let usual = if username.contains('@') { "email" } else { "username" };
    let secret = field(&["password"], "password");
    // What else a login requires is the account's name, whatever the API calls that.
    let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let other = required.find(|it| *it != secret && *it != "grant_type").unwrap_or(usual);
    let name = field(&[usual], &field(&["email", "username", "sign-in"], other));
    let fields = [(name, username), (secret, password)];

    let grant = schema["properties"].get("grant_type").map(|_| ("grant_type".into(), "password"));
    let body = Some(Value::from_iter(fields.into_iter().chain(grant)).to_string());
    endpoints.completed(&Call { body, ..Call::new("POST", endpoints.operation(index).url, Role::Anonymous) })
}

/// By the OAuth 2 flow that the contract declares. As with its operations, its host is not used.
fn token_call(endpoints: &Endpoints, username: &str, password: &str) -> Option<Call> {
    let contract = endpoints.contract.as_ref()?;
    let (flow, base) = (contract.token_flow()?, endpoints.base.as_ref()?);
    let stated = base.join(flow.address).ok()?;
    let below_the_base = format!("{}{}", base.as_str().trim_end_matches('/'), stated.path());
    let at_the_origin = base.join(stated.path()).ok()?.to_string();
    let declared = [below_the_base, at_the_origin.clone()].into_iter().find(|it| endpoints.find("POST", it).is_some());
    let url = declared.or((stated.origin() == base.origin()).then_some(at_the_origin))?;
    let mut call = Call::new("POST", url, Role::Anonymous);
    let mut form = url::form_urlencoded::Serializer::new(String::new());
    if flow.is_for_a_client {
        form.append_pair("grant_type", "client_credentials");
        call.headers.extend(basic_credentials(username, password));
    } else {
        form.extend_pairs([("grant_type", "password"), ("username", username), ("password", password)]);
    }
    form.extend_pairs((!flow.scopes.is_empty()).then(|| ("scope", flow.scopes.join(" "))));
    call.headers.insert("content-type".into(), "application/x-www-form-urlencoded".into());
    Some(Call { body: Some(form.finish()), ..call })
}

/// The token and the cookies that a login response gave.
pub fn credentials_in(answer: &Request) -> Headers {
    let body: Value = answer.response_body.as_deref().and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default();
    let mut levels = [&body].into_iter().chain(body.as_object().into_iter().flat_map(Map::values));
    let token = levels
        .find_map(|level| TOKEN_FIELDS.iter().find_map(|field| level[field].as_str()))
        .or(body.as_str().filter(|it| !it.contains(' ')));
    let set = answer.response_headers.iter().filter(|(name, _)| name == "set-cookie");
    let cookies: Vec<_> = set.filter_map(|(_, cookie)| cookie.split(';').next()).collect();
    let bearer = token.map(|token| ("authorization".into(), format!("Bearer {}", token.trim_start_matches("Bearer "))));
    bearer.into_iter().chain((!cookies.is_empty()).then(|| ("cookie".into(), cookies.join("; ")))).collect()
}
