//! Globs over URLs and requests, as charters and policies write them.

use super::http::METHODS;
use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use percent_encoding::percent_decode_str;
use regex::Regex;
use std::sync::LazyLock;
use url::{Position, Url};

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{\w+\}").expect("the pattern is fixed"));

/// `[METHOD] GLOB`. The glob is a whole URL, a path, or a `#/route`. `*` crosses `/`, `{id}` is `*`, case is
/// ignored, and a path covers everything under it.
#[derive(Clone, Debug)]
pub struct UrlPattern {
    method: Option<String>,
    globs: GlobSet,
}

impl UrlPattern {
    pub fn new(text: &str) -> Result<Self> {
        let (first, rest) = text.trim().split_once(' ').unwrap_or((text.trim(), "*"));
        let is_method = METHODS.contains(&first.to_uppercase().as_str());
        let glob = if is_method || first == "*" { rest.trim() } else { text.trim() };
        let glob = PLACEHOLDER.replace_all(glob, "*").replace("**", "*").replace('?', "[?]");
        let anchored =
            if glob.starts_with(['/', '*', '#']) || glob.contains("://") { glob } else { format!("*/{glob}") };
        let base = anchored.strip_suffix("/*").filter(|_| !is_method).unwrap_or(&anchored).trim_end_matches('/');
        let mut globs = GlobSetBuilder::new();
        for variant in [base.to_string(), format!("{base}/*"), format!("{base}[?&#]*")] {
            let glob = GlobBuilder::new(&variant).case_insensitive(true).build();
            globs.add(glob.with_context(|| format!("\"{text}\" is not a valid glob; write one such as /admin/**"))?);
        }
        Ok(Self { method: is_method.then(|| first.to_uppercase()), globs: globs.build()? })
    }

    /// Whether a text is meant as a URL or a glob, and not as prose.
    pub fn is_one(text: &str) -> bool {
        !text.contains(' ') && (text.contains("://") || text.starts_with(['/', '*']) || text.starts_with("#/"))
    }

    pub fn matches(&self, method: &str, url: &Url) -> bool {
        let fragment = url.fragment().map(|fragment| fragment.trim_start_matches('!'));
        let path = url[Position::BeforePath..].to_string();
        // Servers take "//admin" for "/admin".
        let spellings = [url.to_string(), format!("/{}", path.trim_start_matches('/'))].into_iter();
        let mut spellings = spellings.chain(fragment.into_iter().flat_map(|route| [route.into(), format!("#{route}")]));
        self.method.as_deref().is_none_or(|wanted| wanted == method)
            && spellings.any(|text| self.globs.is_match(&*percent_decode_str(&text).decode_utf8_lossy()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, request: &str) -> bool {
        let (method, path) = request.split_once(' ').unwrap();
        UrlPattern::new(pattern).unwrap().matches(method, &Url::parse(&format!("http://app.test{path}")).unwrap())
    }

    #[test]
    fn a_path_covers_what_is_under_it_however_it_is_spelled() {
        for pattern in
            ["/admin", "/admin/", "/admin/*", "/admin/**", "admin", "**/admin/**", "http://app.test/admin/**"]
        {
            for path in ["/admin", "/admin/", "/admin/users/3", "/admin?tab=1", "/Admin", "/%61dmin"] {
                assert!(matches(pattern, &format!("GET {path}")), "{pattern} {path}");
            }
            assert!(!matches(pattern, "GET /administrivia"), "{pattern}");
        }
        assert!(matches("/admin", "GET //admin"));
        assert!(matches("/admin", "GET /#/admin/users"));
    }

    #[test]
    fn a_request_pattern_needs_its_method() {
        assert!(matches("DELETE /users/*", "DELETE /users/7"));
        assert!(matches("delete /users/{id}", "DELETE /users/7"));
        assert!(matches("DELETE", "DELETE /anything"));
        assert!(!matches("DELETE /users/*", "GET /users/7"));
        assert!(!matches("GET /users/*", "GET /users"));
    }

    #[test]
    fn any_text_gives_a_pattern_or_an_error_and_a_literal_path_matches_itself() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut text =
            |pieces: &[&str]| (0..random.usize(1..8)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        for _ in 0..300 {
            let odd = text(&["/", "*", "{", "}", "[", "]", "?", "a", "\\", " ", "頁", "GET", ","]);
            assert!(
                UrlPattern::new(&odd).err().is_none_or(|error| error.to_string().contains("not a valid glob")),
                "{odd}"
            );
            let path = format!("/x{}", text(&["/a", "b", "-", "7", "頁", "_"]));
            assert!(matches(&path, &format!("GET {path}")), "{path}");
        }
    }
}
