use super::{MOST_KEPT_TO_COMPARE, Routes};
use crate::config::lexicon;
use crate::model::page::{Observation, Snapshot};
use crate::model::role::Role;
use url::Url;

fn url(path: &str) -> String {
    Url::parse("http://localhost/").unwrap().join(path).unwrap().into()
}

fn after(pages: &[(&str, &str)]) -> Routes {
    let mut routes = Routes::default();
    for (path, html) in pages {
        let snapshot = Snapshot::from_html(&Url::parse(&url(path)).unwrap(), html);
        routes.learn(&Observation::new(snapshot, Role::Main, lexicon::builtin()));
    }
    routes
}

fn rows(paths: &[&str]) -> String {
    format!(
        "<ul>{}</ul>",
        String::from_iter(paths.iter().map(|it| format!("<li><a href='{it}'>{it}</a> since May</li>")))
    )
}

#[test]
fn names_in_a_list_are_data_once_two_of_their_pages_look_alike() {
    let (list, person) = (rows(&["/人/安娜", "/人/bob", "/人/cleo"]), "<input name=note><button>Follow</button>");
    let routes = after(&[("/", &list), ("/人/安娜", person), ("/人/bob", person)]);
    assert_eq!(routes.route_of(&url("/人/cleo/posts")), "/人/{id}/posts");
    assert_eq!(routes.route_of(&url("/人/new")), "/人/new");
    assert_eq!(routes.route_of(&url("/人/安娜")), "/人/安娜", "a page keeps the route that it was opened under");
    assert_eq!(routes.family_of(&url("/人/cleo")), "/人/cleo", "each entry of a short list is opened");
}

#[test]
fn what_was_learnt_outlasts_the_pages_that_it_was_learnt_from() {
    let (list, person) = (rows(&["/people/ann", "/people/bob", "/people/cleo"]), "<button>Follow</button>");
    let others = Vec::from_iter((0..MOST_KEPT_TO_COMPARE).map(|number| format!("/{}", "a".repeat(number + 1))));
    let mut pages = vec![("/", &*list), ("/people/ann", person), ("/people/bob", person)];
    pages.extend(others.iter().map(|path| (path.as_str(), "")));
    pages.extend(["/b", "/b/c", "/b/c/d", "/b/c/d/e"].map(|path| (path, person)));
    let routes = after(&pages);
    assert!(routes.visits.len().max(routes.levels.len()) < 20);
    assert_eq!(routes.route_of(&url("/people/cleo")), "/people/{id}");
    assert!(routes.goes_ever_deeper(&url("/b/c/d/e/f")));
}

#[test]
fn rows_that_lead_to_different_pages_name_views() {
    let list = rows(&["/admin/book", "/admin/author", "/admin/loan"]);
    let routes = after(&[("/", &list), ("/admin/book", "<input name=isbn>"), ("/admin/author", "<input name=born>")]);
    assert_eq!(routes.route_of(&url("/admin/loan")), "/admin/loan");
}

#[test]
fn a_parameter_names_a_view_if_a_menu_sets_it_and_the_page_changes() {
    let menu = "<nav><a href='/w?id=a&do=edit'>Edit</a><a href='/w?id=a&do=talk'>Talk</a><a href='/w?id=a&by=age'>Age</a></nav>";
    let with = |heading: &str| format!("<h1>{heading}</h1>{menu}{}", rows(&["/w?id=a", "/w?id=b"]));
    let routes = after(&[
        ("/w?id=a", &with("A")),
        ("/w?id=b", &with("B")),
        ("/w?id=a&by=age", &with("A")),
        ("/w?id=a&do=edit", &with("Edit A")),
    ]);
    assert_eq!(routes.route_of(&url("/w?id=b&by=age&do=talk")), "/w?do=talk");
}

#[test]
fn a_fragment_names_a_view_unless_its_place_is_on_the_page() {
    let routes =
        after(&[("/", "<a href=#stock>Stock</a><a href=#faq>FAQ</a><a href=#tab>Tab</a><p id=faq>?<p id=tab hidden>")]);
    assert_eq!(["/#stock", "/#faq", "/#tab"].map(|it| routes.route_of(&url(it))), ["/#/stock", "/", "/#/tab"]);
}

#[test]
fn pages_that_look_alike_are_followed_only_a_few_levels_down() {
    let routes = after(&["/a", "/a/b", "/a/b/c", "/a/b/c/d"].map(|path| (path, "<button>Share</button>")));
    assert!(!routes.goes_ever_deeper(&url("/a/b/c/e")));
    assert!(routes.goes_ever_deeper(&url("/a/b/c/d/e")));
    assert!(Routes::default().goes_ever_deeper(&url("/x/more/more/more/more")));
}
