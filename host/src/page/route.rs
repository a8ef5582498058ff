//! URLs as templates, so that two products are one route.

use url::Url;

/// Whether a path segment or query value names one record among many.
pub fn is_id(segment: &str) -> bool {
    let digits = segment.bytes().filter(u8::is_ascii_digit).count();
    let is_file = segment.rsplit_once('.').is_some_and(|(_, extension)| extension.starts_with(char::is_alphabetic));
    !is_file && (digits > 0 && digits == segment.len() || digits >= 3 || (digits > 0 && segment.len() >= 16))
}

fn template(path: &str) -> String {
    path.split('/').map(|segment| if is_id(segment) { "{id}" } else { segment }).collect::<Vec<_>>().join("/")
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

/// Equal for links that differ only in ids, numbers and dates: the pages of a list, the months of a calendar.
pub fn link_family(url: &str) -> String {
    let Ok(parsed) = Url::parse(url) else { return url.into() };
    let is_word = |value: &str| value.chars().all(|c| c.is_alphabetic() || matches!(c, '-' | '_'));
    let pairs =
        parsed.query_pairs().map(|(key, value)| if is_word(&value) { format!("{key}={value}") } else { key.into() });
    format!("{} {}", route_of(url), pairs.collect::<Vec<_>>().join("&"))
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
            ("http://a/img/photo-2024.png", "/img/photo-2024.png"),
        ] {
            assert_eq!(route_of(url), route);
        }
    }

    #[test]
    fn numbered_links_are_one_family_and_named_ones_are_not() {
        assert_eq!(link_family("http://a/cal?month=2026-01"), link_family("http://a/cal?month=2026-02"));
        assert_ne!(link_family("http://a/?page=cart"), link_family("http://a/?page=help"));
    }
}
