//! URLs as templates, so that two products are one route.

use crate::model::mark::marks_in;

use percent_encoding::percent_decode_str;
use std::borrow::Cow;
use url::Url;

/// Whether a path segment or query value names one record among many.
pub fn is_id(segment: &str) -> bool {
    let digits = segment.bytes().filter(u8::is_ascii_digit).count();
    let is_file = segment.rsplit_once('.').is_some_and(|(_, extension)| extension.starts_with(char::is_alphabetic));
    !is_file
        && (marks_in(segment).next().is_some()
            || digits > 0 && digits == segment.len()
            || digits >= 3
            || (digits > 0 && segment.chars().count() >= 16))
}

/// A word in another script is encoded with digits, and is no id for that.
fn template(path: &str) -> String {
    let segments = path.split('/').map(|segment| if is_id(&decoded(segment)) { "{id}" } else { segment });
    segments.collect::<Vec<_>>().join("/")
}

pub fn decoded(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}

/// A fragment that a client-side router reads, as opposed to a place within the page.
fn routed_fragment(url: &Url) -> Option<&str> {
    url.fragment().filter(|fragment| fragment.starts_with(['/', '!']) && *fragment != "/")
}

/// The path with ids replaced, and the fragment if it is a route.
pub fn route_of(url: &str) -> String {
    let Ok(url) = Url::parse(url) else { return url.into() };
    match routed_fragment(&url).and_then(|fragment| fragment.split('?').next()).filter(|path| *path != "/") {
        Some(path) => format!("{}#{}", template(url.path()), template(path)),
        None => template(url.path()),
    }
}

/// The path, query and routed fragment: what tells one page of an app from another.
pub fn address_of(url: &str) -> String {
    let Ok(url) = Url::parse(url) else { return url.into() };
    let query = url.query().filter(|query| !query.is_empty()).map(|query| format!("?{query}")).unwrap_or_default();
    let fragment = routed_fragment(&url).map(|fragment| format!("#{fragment}")).unwrap_or_default();
    format!("{}{query}{fragment}", url.path())
}

/// What following a link changes. Facets carry each other along in the query, so a link is known by what it adds.
pub struct Departure {
    /// Its address without the parameters that it only passes on.
    pub target: String,
    /// The parameters that it adds, equal for those that differ only in ids, numbers and dates: the pages of a list,
    /// the months of a calendar.
    pub query_family: String,
}

impl Departure {
    pub fn between(page: &str, link: &str) -> Self {
        let (Ok(from), Ok(to)) = (Url::parse(page), Url::parse(link)) else {
            return Self { target: link.into(), query_family: String::new() };
        };
        let is_way_back = |value: &str| value.contains('=') || value.starts_with('/');
        let mut added: Vec<_> = to.query_pairs().filter(|(_, value)| !is_way_back(value)).collect();
        let mut path = to.clone();
        path.set_query(None);
        if from.path() == to.path() && !added.is_empty() {
            added.retain(|pair| !from.query_pairs().any(|kept| kept == *pair));
        }
        let is_word = |value: &str| value.chars().all(|c| c.is_alphabetic() || matches!(c, '-' | '_'));
        let query = |keeps: &dyn Fn(&str) -> bool| {
            let pairs = added.iter().map(|(key, value)| format!("{key}={}", if keeps(value) { value } else { "" }));
            pairs
                .enumerate()
                .map(|(index, pair)| format!("{}{pair}", if index == 0 { '?' } else { '&' }))
                .collect::<String>()
        };
        let host = if from.origin() == to.origin() { "" } else { to.authority() };
        Self {
            target: host.to_string() + &address_of(path.as_str()) + &query(&|_| true),
            query_family: query(&is_word),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_become_placeholders() {
        for (url, route) in [
            ("http://a/products/12?ref=x#reviews", "/products/{id}"),
            ("http://a/api/v1/orders/01HZX3K9ABCDEF12/items", "/api/v1/orders/{id}/items"),
            ("http://a/#/product/3?tab=1", "/#/product/{id}"),
            ("http://a/#/?debug=true", "/"),
            ("http://a/設定/12", "/%E8%A8%AD%E5%AE%9A/{id}"),
            ("http://a/img/photo-2024.png", "/img/photo-2024.png"),
        ] {
            assert_eq!(route_of(url), route);
        }
    }

    fn departure(page: &str, link: &str) -> Departure {
        Departure::between(&format!("http://a{page}"), &format!("http://a{link}"))
    }

    #[test]
    fn numbered_links_are_one_family_and_named_ones_are_not() {
        assert_eq!(
            departure("/", "/cal?month=2026-01").query_family,
            departure("/", "/cal?month=2026-02").query_family
        );
        assert_ne!(departure("/", "/?page=cart").query_family, departure("/", "/?page=help").query_family);
    }

    #[test]
    fn a_facet_is_the_same_whatever_else_is_set() {
        assert_eq!(departure("/list?sort=2&year=2020", "/list?sort=2&tag=red&year=2020").target, "/list?tag=red");
        assert_eq!(departure("/list?sort=2", "/item/3?return=sort%3D2").target, "/item/3");
    }
}
