//! The bodies of a page's requests and answers, as text.

use crate::model::http::{Request, body_text, declared_encoding};
use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::cdp::browser_protocol::network::GetResponseBodyReturns;
use encoding_rs::WINDOWS_1252;
use serde_json::Value;

/// `request` is DevTools' account of one. Its `postData` leaves out files and is absent for some binary bodies.
pub fn sent(request: &Value, headers: &[(String, String)]) -> String {
    let Some(entries) = request["postDataEntries"].as_array() else {
        return request["postData"].as_str().unwrap_or_default().into();
    };
    let parts: Vec<_> =
        entries.iter().filter_map(|entry| BASE64_STANDARD.decode(entry["bytes"].as_str()?).ok()).collect();
    body_text(&parts.concat(), headers)
}

pub fn received(GetResponseBodyReturns { body, base64_encoded }: GetResponseBodyReturns, request: &Request) -> String {
    let headers = &request.response_headers;
    if base64_encoded {
        return body_text(&BASE64_STANDARD.decode(body).unwrap_or_default(), headers);
    }
    // DevTools reads plain text that declares no charset as Latin-1, where the page's own `fetch` reads UTF-8.
    let kind = request.response_header("content-type").unwrap_or_default();
    let is_plain = kind.starts_with("text/") && !["html", "xml", "script", "json"].iter().any(|it| kind.contains(it));
    if is_plain && declared_encoding(headers).is_none() {
        let (bytes, _, was_no_latin) = WINDOWS_1252.encode(&body);
        if !was_no_latin {
            return body_text(&bytes, headers);
        }
    }
    body
}
