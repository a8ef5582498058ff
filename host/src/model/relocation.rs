//! Moves the addresses in a text from one copy of an app to another.

use regex::{Captures, Regex};
use std::borrow::Cow;
use std::collections::HashMap;
use url::Url;
use url::form_urlencoded::byte_serialize;

pub struct Relocation {
    /// By the old origin, as it is written and as it stands in a query.
    origins: HashMap<String, String>,
    pattern: Option<Regex>,
}

impl Relocation {
    /// Each pair is an old address with its new one. Of two pairs for one origin the later counts.
    pub fn between<'u>(pairs: impl IntoIterator<Item = (&'u Url, &'u Url)>) -> Self {
        let mut origins = HashMap::new();
        for (old, new) in pairs.into_iter().filter(|(old, new)| old.origin() != new.origin()) {
            let [old, new] = [old, new].map(|url| url.origin().ascii_serialization());
            origins.insert(String::from_iter(byte_serialize(old.as_bytes())), byte_serialize(new.as_bytes()).collect());
            origins.insert(old, new);
        }
        let any = Vec::from_iter(origins.keys().map(|it| regex::escape(it))).join("|");
        // One origin may be the start of another.
        let pattern = || Regex::new(&format!(r"({any})($|[^A-Za-z0-9.:-])")).expect("the origins are escaped");
        Self { pattern: (!origins.is_empty()).then(pattern), origins }
    }

    pub fn apply<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let moved = |found: &Captures| format!("{}{}", self.origins[&found[1]], &found[2]);
        self.pattern.as_ref().map_or(text.into(), |it| it.replace_all(text, moved))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_moves_once_in_any_spelling_and_no_longer_one_does() {
        let [app, api, other] = ["http://app:80/x", "http://app:81", "https://new"].map(|it| Url::parse(it).unwrap());
        let relocation = Relocation::between([(&app, &api), (&api, &other)]);
        assert_eq!(
            relocation.apply("http://app/a?to=http%3A%2F%2Fapp%2Fb http://app:81 http://app:810/ http://app.org/"),
            "http://app:81/a?to=http%3A%2F%2Fapp%3A81%2Fb https://new http://app:810/ http://app.org/"
        );
    }
}
