//! Finds the way to the login form: by words, then by addresses, in menus, and at last along any link.

use super::form::LoginForm;
use crate::guard::Phase;
use crate::model::action::{Action, Verb};
use crate::model::page::{NodeId, Observation, States, address_of};
use crate::model::role::Role;
use crate::transport::driver::Wait;
use crate::transport::session::Session;
use anyhow::Result;
use indexmap::IndexSet;
use regex::Regex;
use std::sync::LazyLock;
use url::Url;

const USUAL_PATHS: &[&str] =
    &["login", "signin", "sign-in", "users/sign_in", "accounts/login/", "user/login", "auth/login", "account/login"];
const MOST_OPENERS: usize = 8;
const MOST_LINKS: usize = 10;
/// Its height in pixels.
const TOP_BAR: i32 = 100;

/// Developers name their routes in few ways, whatever the language of the pages.
static LOGIN_ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let names = "log[-_]?[io]n|sign[-_]?[io]n|sessions?/new|anmeld(en|ung)|connexion|acceso|entrar\
        |ingresar|iniciar[-_]?sesion|accedi|inloggen|logga[-_]?in|kirjaudu|logowanie|prihlaseni|vk?hod|giris|masuk";
    // Deeper in a path, `auth` is as likely a page of the settings.
    Regex::new(&format!(r"(?i)(^|[/=_.:#-])({names})(\.\w+)?/?($|[;#])|^/(#/)?auth(enticate)?/?$"))
        .expect("the pattern is fixed")
});
static OTHER_ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)regist|sign[-_]?(up|out)|log[-_]?o(ut|ff)|inscri|cadastr|join|forgot|reset").expect("it is fixed")
});

pub fn is_a_login_address(url: &str) -> bool {
    let address = address_of(url);
    // A page that is passed on in the query is not this one.
    let own: Vec<_> =
        address.split(['?', '&']).enumerate().filter(|(at, it)| *at == 0 || !it.contains(['/', '%'])).collect();
    own.iter().any(|(_, part)| LOGIN_ADDRESS.is_match(part))
}

/// How far to look.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Only where the page says that the login is.
    Little,
    Full,
}

/// Says whether the session now shows the form.
pub async fn reach_form(session: &mut Session, login_url: Option<&str>, effort: Effort) -> Result<bool> {
    let given = login_url.and_then(|address| Url::parse(session.page.url()).ok()?.join(address).ok());
    if let Some(url) = given.filter(|_| !is_there(session)) {
        let _ = session.load(url.as_str()).await?;
    }
    let (start, role) = (session.page.clone(), session.role);
    if follow_signs(session).await? || effort == Effort::Little || session.role != role {
        return Ok(is_there(session));
    }
    let mut links = links_on(&start);
    if open_menus(session, &start, &mut links).await? {
        return Ok(true);
    }
    for url in guesses(start.url(), links) {
        let action = Action::navigate(url);
        if is_allowed(session, &action, None) {
            let _ = session.repeat(&action, Wait::Usual).await?;
            // The address may have asked for the password by HTTP.
            if follow_signs(session).await? || (role == Role::Anonymous && session.role != role) {
                break;
            }
        }
    }
    Ok(is_there(session))
}

fn is_there(session: &Session) -> bool {
    LoginForm::on(&session.page).is_some()
}

/// Follows what says that it leads to the login, even if it is hidden.
async fn follow_signs(session: &mut Session) -> Result<bool> {
    let mut followed = Vec::new();
    while !is_there(session) && followed.len() < 3 {
        let page = session.page.clone();
        let leads_there = |id: &NodeId| {
            let node = page.node(*id);
            let is_named = page.is_about_any(*id, &["sign-in"]) || node.href.as_deref().is_some_and(is_a_login_address);
            node.is(States::CONTROL) && !node.is(States::FIELD) && is_named
        };
        let key = |id: NodeId| page.node(id).href.clone().unwrap_or_else(|| page.describe(id).to_string());
        let hidden = page.ids().filter(|id| page.node(*id).href.is_some());
        let mut signs = page.controls(page.ids()).chain(hidden).filter(leads_there);
        let Some(id) = signs.find(|id| !followed.contains(&key(*id))) else { break };
        followed.push(key(id));
        let has_landed = page.node(id).is_reachable() && session.click(id).await?.is_ok();
        if let Some(href) = page.node(id).href.as_ref().filter(|_| !has_landed) {
            let _ = session.load(href).await?;
        }
    }
    Ok(is_there(session))
}

/// Opens what may hold the login or a link to it, and adds the links that this shows.
async fn open_menus(session: &mut Session, start: &Observation, links: &mut IndexSet<String>) -> Result<bool> {
    for (verb, id) in openers_on(start) {
        if session.page.url() != start.url() || session.page.counterpart(start, id).is_none() {
            let _ = session.load(start.url()).await?;
        }
        let action = Action::new(verb, Some(start.locator(id)), "");
        let Some(target) = session.page.counterpart(start, id) else { continue };
        if !is_allowed(session, &action, Some(target)) {
            continue;
        }
        let before = session.page.clone();
        let _ = session.repeat(&action, Wait::Usual).await?;
        let opened = session.page.clone();
        links.extend(links_on(&opened));
        if leads_on(session, &before).await? {
            return Ok(true);
        }
        // In another language, no item of a menu says that it opens the login.
        let items =
            opened.controls(opened.ids()).filter(|it| is_a_button(&opened, *it) && is_new(&opened, *it, &before));
        for item in items.take(MOST_OPENERS / 2) {
            if session.page.counterpart(&opened, item).is_none_or(|it| !session.page.node(it).is_reachable()) {
                let _ = session.repeat(&action, Wait::Usual).await?;
            }
            let click = Action::click(opened.locator(item));
            let target = session.page.counterpart(&opened, item);
            if target.is_some() && is_allowed(session, &click, target) {
                let _ = session.repeat(&click, Wait::Usual).await?;
                if is_there(session) {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}

/// Follows the signs, unless the page shows nothing that it did not show before.
async fn leads_on(session: &mut Session, before: &Observation) -> Result<bool> {
    let page = session.page.clone();
    Ok(page.controls(page.ids()).any(|id| is_new(&page, id, before)) && follow_signs(session).await?)
}

fn is_new(page: &Observation, id: NodeId, before: &Observation) -> bool {
    before.counterpart(page, id).is_none_or(|it| !before.node(it).is_reachable())
}

fn is_a_button(page: &Observation, id: NodeId) -> bool {
    let node = page.node(id);
    !node.states.intersects(States::FIELD | States::DISABLED)
        && node.href.as_ref().is_none_or(|href| href.split('#').next() == page.url().split('#').next())
        && page.form_of(id).is_none_or(|form| form.submit != Some(id))
        && !page.is_about_any(id, &["sign-out", "register", "delete", "add", "add-to-cart", "search", "cancel"])
}

/// The likeliest first.
fn openers_on(page: &Observation) -> Vec<(Verb, NodeId)> {
    let is_hidden_login = |id: &NodeId| {
        let node = page.node(*id);
        let says_so = node.is(States::CONTROL) && page.lexicon.concepts(&node.text).contains("sign-in");
        !node.is_reachable() && (node.input_type() == "password" || says_so)
    };
    let shown_around = |id| page.lineage(id).find(|it| page.node(*it).is(States::VISIBLE));
    let holders: Vec<_> = page.ids().filter(is_hidden_login).filter_map(shown_around).filter(|id| *id > 0).collect();
    let is_small = page.controls(page.ids()).count() <= MOST_OPENERS;
    let rank = |id: NodeId| {
        let node = page.node(id);
        let opens = ["aria-haspopup", "aria-expanded", "aria-controls", "popovertarget", "commandfor"];
        let reasons = [
            page.is_about_any(id, &["account"]),
            holders.iter().any(|holder| page.subtree(*holder).contains(&id)),
            node.tag == "summary" || opens.iter().any(|name| node.attribute(name).is_some()),
            matches!(page.region(id), "banner" | "navigation") || node.rect[1] < TOP_BAR,
            is_small,
        ];
        Some(reasons).filter(|it| it.contains(&true))
    };
    let buttons = page.controls(page.ids()).filter(|id| is_a_button(page, *id) && !page.node(*id).is(States::EXPANDED));
    let mut ranked: Vec<_> = buttons.filter_map(|id| Some((rank(id)?, id))).collect();
    // The account's menu is mostly the last of its bar.
    ranked.sort_by(|first, second| second.cmp(first));
    let clicks = ranked.into_iter().take(MOST_OPENERS).map(|(_, id)| (Verb::Click, id));
    // A script may show a menu when the pointer rests on what holds it.
    let hidden = page.ids().filter(|id| page.node(*id).is(States::CONTROL) && !page.node(*id).is_reachable());
    let menus = hidden.filter(|id| is_a_button(page, *id)).filter_map(shown_around);
    let hovered = IndexSet::<_>::from_iter(holders.iter().copied().chain(menus));
    let hovers = hovered.into_iter().filter(|id| page.node(*id).rect[3] < TOP_BAR).take(MOST_OPENERS / 2);
    hovers.map(|id| (Verb::Hover, id)).chain(clicks).collect()
}

/// Hidden ones too. Those that pass on where to return to come first, and then those in the page's top bar.
fn links_on(page: &Observation) -> IndexSet<String> {
    let mut links: Vec<_> = page.ids().rev().filter_map(|id| Some((id, page.node(id).href.clone()?))).collect();
    links.retain(|(id, href)| {
        let is_another = page.is_about_any(*id, &["register", "sign-out", "delete"]);
        !is_another && !OTHER_ADDRESS.is_match(&address_of(href))
    });
    links.sort_by_key(|(id, href)| {
        let returns = href.contains("=/") || href.contains("=%2F");
        (!returns, !page.is_about_any(*id, &["account"]), !matches!(page.region(*id), "banner" | "navigation"))
    });
    links.into_iter().map(|(_, href)| href).collect()
}

/// A page with few links is likely to lead to its login, and of one with many the usual paths are the better bet.
fn guesses(start: &str, mut links: IndexSet<String>) -> IndexSet<String> {
    let Ok(start) = Url::parse(start) else { return IndexSet::new() };
    links.retain(|it| {
        address_of(it) != address_of(start.as_str()) && it.starts_with(&start.origin().ascii_serialization())
    });
    let beside = USUAL_PATHS.iter().take(2).map(ToString::to_string);
    let paths = beside.chain(USUAL_PATHS.iter().map(|path| format!("/{path}")));
    let routed = start.fragment().filter(|it| it.starts_with('/')).map(|_| "#/login".into());
    let usual = routed.into_iter().chain(paths).filter_map(|path| start.join(&path).ok()).map(String::from);
    let first = if links.len() <= 3 { links.len() } else { 0 };
    links.iter().take(first).cloned().chain(usual).chain(links.iter().take(MOST_LINKS).cloned()).collect()
}

/// A guess gets none of the leave that signing in has.
fn is_allowed(session: &Session, action: &Action, target: Option<NodeId>) -> bool {
    session.guard.enter(Phase::Exploring);
    let is_allowed = session.guard.check_action(&session.page, action, target).is_ok();
    session.guard.enter(Phase::SigningIn);
    is_allowed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_is_known_by_the_end_of_its_address() {
        for path in ["/de/anmelden", "/users/sign_in?next=/a", "/index.php?page=login", "/#/auth", "/site-login.php"] {
            assert!(is_a_login_address(&format!("http://a{path}")), "{path}");
        }
        for path in ["/auth/forgot", "/settings/auth", "/authors", "/blog/logins", "/help?next=/login", "/catalogin"] {
            assert!(!is_a_login_address(&format!("http://a{path}")), "{path}");
        }
    }
}
