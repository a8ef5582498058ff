//! Globs over URLs and requests, as charters and policies write them.

use super::address::{self, Host, Reading};
use super::http::METHODS;
use anyhow::{Context, Result};
use globset::{Glob, GlobSet, GlobSetBuilder};
use regex::Regex;
use std::sync::LazyLock;
use url::Url;

/// As contracts and routers write one: `{id}`, `:id`, `<int:id>` or `[id]`.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{[\w-]+\}|(?<slash>/)(?::[a-z_]\w*|<[\w:]+>|\[[a-z_]{2,}\])").expect("the pattern is fixed")
});
const MOST_PARAMETERS: usize = 64;

/// `[METHOD] GLOB`. The glob is a whole URL, a path, or a `#/route`. `*` crosses `/`, `{id}` is `*`, case is
/// ignored, and a path covers everything under it.
#[derive(Clone, Debug)]
pub struct UrlPattern {
    method: Option<&'static str>,
    /// The glob, and what is under it.
    globs: GlobSet,
    /// The glob, with a query or more of one after it.
    continued: GlobSet,
    names_a_query: bool,
    names_a_route: bool,
}

impl UrlPattern {
    pub fn new(text: &str) -> Result<Self> {
        let (method, written) = Self::parts(text);
        let glob = normal_glob(written);
        let base = glob.strip_suffix("/*").filter(|_| method.is_none()).unwrap_or(&glob).trim_end_matches('/');
        let set = |variants: &[String]| {
            let mut globs = GlobSetBuilder::new();
            for variant in variants {
                globs.add(Glob::new(variant)?);
            }
            globs.build()
        };
        let invalid = || format!("\"{text}\" is not a valid glob; write one such as /admin/**");
        Ok(Self {
            method,
            globs: set(&[base.into(), format!("{base}/*")]).with_context(invalid)?,
            continued: set(&[format!("{base}[?&#]*")]).with_context(invalid)?,
            names_a_query: written.contains(['?', '=']),
            names_a_route: written.contains('#'),
        })
    }

    /// The method, if there is one, and the glob.
    pub fn parts(text: &str) -> (Option<&'static str>, &str) {
        let (first, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), "*"));
        let method = METHODS.iter().copied().find(|method| method.eq_ignore_ascii_case(first));
        (method, if method.is_some() || first == "*" { rest.trim() } else { text.trim() })
    }

    /// Whether a text is meant as a URL or a glob, and not as prose.
    pub fn is_one(text: &str) -> bool {
        !text.contains(' ') && (text.contains("://") || text.starts_with(['/', '*']) || text.starts_with("#/"))
    }

    /// Whether some server may take a request, or a call in it, for one of these. Never use it to allow one.
    pub fn matches(&self, method: &str, url: &Url) -> bool {
        Self::catches(Some(self), &[], method, url)
    }

    /// Whether a request may hold a call that is covered and is no exception. `None` covers all, so then
    /// `false` says that every server takes every call for one of `except`.
    pub fn catches(covers: Option<&Self>, except: &[Self], method: &str, url: &Url) -> bool {
        let is_covered = |reading: &Reading| covers.is_none_or(|it| it.may_name(method, reading));
        Reading::all_of(url).iter().any(|whole| {
            let is_all_covered = is_covered(whole);
            let is_excepted = |call: &Reading| except.iter().any(|it| it.surely_names(method, call));
            whole.calls().iter().any(|call| (is_all_covered || is_covered(call)) && !is_excepted(call))
        })
    }

    /// Whether a page is surely one that the patterns name, by its path or by its route. A path names a route only
    /// in the app's own document, `home`.
    pub fn admit(patterns: &[&Self], page: &Url, home: &Url) -> bool {
        let is_home = page.path() == home.path() || page.path() == "/";
        let is_named = |reading: &Reading| {
            let mut fitting = patterns.iter().filter(|it| !reading.is_a_route() || is_home || it.names_a_route);
            fitting.any(|it| it.surely_names("GET", reading))
        };
        let readings = Reading::all_of(page);
        let (routes, paths): (Vec<_>, Vec<_>) = readings.iter().flat_map(Reading::calls).partition(Reading::is_a_route);
        paths.iter().all(is_named) || (!routes.is_empty() && routes.iter().all(is_named))
    }

    fn may_name(&self, method: &str, reading: &Reading) -> bool {
        let query = address::decoded(&reading.query).replace('+', " ");
        // The parameter that the glob names may come after others.
        let later = query.match_indices('&').take(MOST_PARAMETERS).map(|(at, _)| format!("?{}", &query[at + 1..]));
        let mut queries = [String::new(), reading.query.clone(), query.clone()].into_iter().chain(later);
        let places = places(reading, true);
        let is_match = |text: String| self.globs.is_match(&text) || self.continued.is_match(&text);
        let fits = |place: &String, query: &str| {
            is_match(format!("{place}{query}"))
                || (self.names_a_query && is_match(format!("{}{query}", place.trim_end_matches('/'))))
                || place.split_once('#').is_some_and(|(page, route)| is_match(format!("{page}{query}#{route}")))
        };
        self.takes(method) && queries.any(|query| places.iter().any(|place| fits(place, &query)))
    }

    /// What an app can put in a query or after a `#` counts only if the glob speaks of it.
    fn surely_names(&self, method: &str, reading: &Reading) -> bool {
        let fits = |place: &String| {
            let whole = format!("{place}{}", reading.query.replace('+', " "));
            self.globs.is_match(place)
                || (self.names_a_query && (self.globs.is_match(&whole) || self.continued.is_match(&whole)))
        };
        self.takes(method) && places(reading, self.names_a_route).iter().any(fits)
    }

    fn takes(&self, method: &str) -> bool {
        self.method.is_none_or(|wanted| wanted.eq_ignore_ascii_case(method))
    }
}

/// The forms in which a glob may name a reading, without its query.
fn places(Reading { origin, path, route, .. }: &Reading, with_its_page: bool) -> Vec<String> {
    match route {
        None => vec![path.clone(), format!("{origin}{path}")],
        Some(route) if with_its_page => {
            vec![route.clone(), format!("#{route}"), format!("{path}#{route}"), format!("{origin}{path}#{route}")]
        }
        Some(route) => vec![route.clone()],
    }
}

/// A glob in the spelling that readings have.
fn normal_glob(written: &str) -> String {
    let lower = written.to_lowercase().replace("#!", "#");
    let glob = PLACEHOLDER.replace_all(&lower, "$slash*").replace("**", "*");
    let (scheme, rest) = glob.split_once("://").filter(|(scheme, _)| !scheme.contains('/')).unwrap_or(("", &glob));
    let (first, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let start = match (scheme, Host::parse(first)) {
        ("", _) if first.starts_with('*') || (first.is_empty() && !rest.starts_with('?')) => address::unescaped(first),
        ("", _) if first.is_empty() => "*".into(),
        // It may be a host, or a part of a path.
        ("", Some(host)) if first.contains(['.', ':']) => {
            let host = host.to_string();
            let bare = host.strip_suffix(":443").or(host.strip_suffix(":80")).unwrap_or(&host);
            format!("*/{{{},{}}}", globset::escape(first), globset::escape(bare))
        }
        ("", _) => format!("*/{}", address::unescaped(first)),
        _ => match Url::parse(&format!("{scheme}://{first}")).ok().filter(|_| !first.contains('{')) {
            Some(url) => address::origin_of(&url).replace('[', r"\[").replace(']', r"\]"),
            None => format!("{scheme}://{first}"),
        },
    };
    let rest = address::unescaped(rest);
    let (path, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
    let path = address::without_dots(&address::single_slashes(path));
    let start = start.strip_suffix("/.").unwrap_or(&start);
    format!("{start}{path}{}", query.replace('+', " ").replace('?', "[?]"))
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

    fn url(address: &str) -> Url {
        Url::parse(address).or_else(|_| Url::parse(&format!("http://app.test{address}"))).unwrap()
    }

    #[test]
    fn no_spelling_gets_past_a_rule() {
        for path in [
            "/api/%2561dmin",
            "/api%2Fadmin",
            "/api%252Fadmin",
            "/api//admin",
            "/api%5Cadmin",
            "/api;v=1/admin;jsessionid=7",
            "/api/x/..%2Fadmin",
            "/api/x/..;/admin",
            "/api/x/%252e%252e/admin",
            "/api/admin,b",
            "/api/a,admin,b?batch=1",
            "/api/a%2Cadmin",
        ] {
            assert!(matches("/api/admin", &format!("GET {path}")), "{path}");
        }
        for (pattern, address) in [
            ("https://Bücher.test:443/a", "https://xn--bcher-kva.test./a"),
            ("bücher.test:443/a", "https://me@bücher.test/a"),
            ("http://[::1]:81/a", "ws://[::1]:81/a"),
            ("/caf%C3%A9", "/CAFÉ"),
            ("./a//b", "/a/b"),
            ("/users/:id/edit", "/users/7/edit"),
            ("/users/<int:pk>/edit", "/users/7/edit"),
            ("/list?do=drop", "/list/?page=2&do=%2564rop"),
            ("/app/#!/a", "/app/?x=1#/a/b"),
            ("/", "/a"),
        ] {
            assert!(UrlPattern::new(pattern).unwrap().matches("GET", &url(address)), "{pattern} {address}");
        }
        assert!(!matches("/api/admin", "GET /api/a,administer"));
    }

    #[test]
    fn no_spelling_widens_what_is_allowed() {
        let allowed = ["/docs/help", "/rpc/read.*", "/rpc/ping", "faq"].map(|it| UrlPattern::new(it).unwrap());
        let (home, fences) = (url("/"), Vec::from_iter(&allowed));
        let verdicts = |path| {
            [!UrlPattern::catches(None, &allowed, "GET", &url(path)), UrlPattern::admit(&fences, &url(path), &home)]
        };
        for path in ["/docs/help", "/docs/%68elp/a?b=/c", "/rpc/read.a,ping,read.b", "/a/faq"] {
            assert_eq!(verdicts(path), [true; 2], "{path}");
        }
        for path in [
            "/docs/help/..%2Fkeys",
            "/docs/help/..;/keys",
            "/docs/help/%252e%252e%255ckeys",
            "/docs/help%2Fkeys",
            "/docs/help&keys",
            "/docs/x/..%2Fhelp",
            "/docs/keys?next=/faq",
            "/docs/keys#/docs/help",
            "/rpc/read.a,drop",
            "/rpc/read.a%2Cdrop",
        ] {
            assert_eq!(verdicts(path), [false; 2], "{path}");
        }
        assert!(UrlPattern::admit(&fences, &url("/#/docs/help?a=1"), &home));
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
