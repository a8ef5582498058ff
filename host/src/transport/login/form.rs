//! Finds the login form and signs in.

use super::steps;
use crate::config::charter::{LoginStep, SignIn};
use crate::guard::Phase;
use crate::model::action::{Action, Verb};
use crate::model::page::route_of;
use crate::model::page::{FOREIGN_FRAME, Form, NodeId, Observation, States};
use crate::model::role::Role;
use crate::transport::driver::Wait;
use crate::transport::session::Session;
use anyhow::Result;
use url::Url;

/// A page with no more controls than this offers nothing but its login form.
const FEW_CONTROLS: usize = 12;

pub enum Login {
    Done,
    NoForm,
    /// With what the app answered.
    Rejected(String),
}

/// Where an account signs in.
#[derive(Clone)]
pub struct Entrance {
    pub url: String,
    form: Option<String>,
}

impl Entrance {
    /// A form that only looks like a login may change the account, so a session that is signed in fills in no other.
    pub fn is_on(&self, page: &Observation) -> bool {
        route_of(&self.url) == page.route || (self.form.is_some() && self.form == LoginForm::signature(page))
    }
}

pub struct LoginForm {
    username: Option<NodeId>,
    password: Option<NodeId>,
    submit: Option<NodeId>,
}

impl LoginForm {
    /// A form that asks for an existing account: for both parts, or on a page about signing in, for one of them.
    pub fn on(page: &Observation) -> Option<Self> {
        // Credentials go to no other origin, so not into another site's frame either.
        let is_the_apps =
            |form: &&Form| page.lineage(form.container).all(|id| page.node(id).attribute(FOREIGN_FRAME).is_none());
        page.forms().iter().filter(is_the_apps).find_map(|form| Self::of(page, form))
    }

    fn of(page: &Observation, form: &Form) -> Option<Self> {
        let typed = form
            .fields
            .iter()
            .copied()
            .filter(|id| page.node(*id).takes_text() && !page.node(*id).is(States::READ_ONLY));
        let (passwords, others): (Vec<_>, Vec<_>) = typed.partition(|id| page.node(*id).input_type() == "password");
        let submits = |concepts: &[&str]| form.submit.is_some_and(|id| page.is_about_any(id, concepts));
        let says_sign_in = submits(&["sign-in"]) || (page.is_about("sign-in") && submits(&["proceed"]));
        let is_login = match (others.as_slice(), passwords.as_slice()) {
            ([_], [password]) => says_sign_in || page.node(*password).attribute("autocomplete") != Some("new-password"),
            ([] | [_, _], [_]) => says_sign_in,
            ([only], []) => says_sign_in && page.is_about_any(*only, &["email", "username"]),
            _ => false,
        };
        let has_other_purpose = submits(&["register", "save", "delete", "add", "edit"]) && !submits(&["sign-in"]);
        let username =
            others.iter().find(|id| page.is_about_any(**id, &["email", "username"])).or(others.first()).copied();
        (is_login && !has_other_purpose).then(|| Self {
            username,
            password: passwords.first().copied(),
            submit: form.submit,
        })
    }

    /// Equal for one form on any page and in any session.
    fn signature(page: &Observation) -> Option<String> {
        let Self { username, password, submit } = Self::on(page)?;
        Some(format!("{:?}", [username, password, submit].map(|id| id.map(|id| page.node(id).name.clone()))))
    }

    /// Whether the page is there to be signed in on, as opposed to having a login box at its side.
    pub fn bars(page: &Observation) -> bool {
        Self::on(page).is_some() && (page.is_about("sign-in") || page.controls(page.ids()).count() <= FEW_CONTROLS)
    }
}

/// Signs in once, and also returns where. The way that the session came by is kept, with none of
/// the typing in it.
pub async fn sign_in(session: &mut Session, account: &SignIn, role: Role) -> Result<(Login, Entrance)> {
    let way = session.way.clone();
    session.guard.enter(Phase::SigningIn);
    let outcome = operate(session, account).await;
    session.guard.enter(Phase::Exploring);
    session.way = way;
    if session.page.url() != session.way.last.url {
        session.way.arrive(session.page.url());
    }
    if let Ok((Login::Done, _)) = outcome {
        session.become_role(role).await?;
        session.support.push(format!("signed in as `{role}`"));
    }
    outcome
}

async fn operate(session: &mut Session, account: &SignIn) -> Result<(Login, Entrance)> {
    let has_a_form = matches!(account.steps.first(), Some(LoginStep::Goto(_))) || reach_form(session, account).await?;
    let entrance = Entrance { url: session.page.url().into(), form: LoginForm::signature(&session.page) };
    let login = match has_a_form {
        _ if !account.steps.is_empty() => steps::follow(session, account).await?,
        false => Login::NoForm,
        true => match submit(session, account).await? {
            Login::Done => give_code(session, account).await?,
            refused => refused,
        },
    };
    Ok((login, entrance))
}

/// The field for a second factor, on a page that asks for little else.
fn code_field(page: &Observation) -> Option<NodeId> {
    let mut fields = page.controls(page.ids()).filter(|id| page.node(*id).takes_text());
    let only = fields.next().filter(|_| fields.next().is_none())?;
    page.is_about_any(only, &["one-time-code"]).then_some(only)
}

async fn give_code(session: &mut Session, account: &SignIn) -> Result<Login> {
    let page = session.page.clone();
    let Some(field) = code_field(&page).map(|id| page.locator(id)) else { return Ok(Login::Done) };
    let Some(code) = account.one_time_code() else {
        return Ok(Login::Rejected("the app asks for a one-time code, and the account has no `totp`".into()));
    };
    let _ = session.repeat(&Action::new(Verb::Fill, Some(field.clone()), code), Wait::Usual).await?;
    // Some forms submit themselves at the last digit.
    let _ = session.repeat(&Action::new(Verb::Press, Some(field), "Enter"), Wait::Usual).await?;
    Ok(if code_field(&session.page).is_none() { Login::Done } else { Login::Rejected(answer(&page, &session.page)) })
}

async fn reach_form(session: &mut Session, account: &SignIn) -> Result<bool> {
    let given = account.login_url.as_ref().and_then(|address| Url::parse(session.page.url()).ok()?.join(address).ok());
    if let Some(url) = given.filter(|_| LoginForm::on(&session.page).is_none()) {
        let _ = session.load(url.as_str()).await?;
    }
    // The link may be in an account menu.
    for concepts in [&["sign-in"][..], &["sign-in", "account"], &["sign-in"]] {
        let page = session.page.clone();
        if LoginForm::on(&page).is_some() {
            break;
        }
        let opener =
            page.controls(page.ids()).find(|id| page.is_about_any(*id, concepts) && !page.node(*id).is(States::FIELD));
        if let Some(id) = opener {
            let _ = session.click(id).await?;
        }
    }
    Ok(LoginForm::on(&session.page).is_some())
}

async fn submit(session: &mut Session, credentials: &SignIn) -> Result<Login> {
    // A login in two stages asks for the name first.
    for _stage in 0..2 {
        let page = session.page.clone();
        let Some(form) = LoginForm::on(&page) else { break };
        let entries = [(form.username, &credentials.username), (form.password, &credentials.password)];
        let fills = entries
            .into_iter()
            .filter_map(|(field, value)| Some(Action::new(Verb::Fill, Some(page.locator(field?)), value)));
        let submission = match form.submit {
            Some(button) => Action::click(page.locator(button)),
            None => Action::new(Verb::Press, form.password.or(form.username).map(|id| page.locator(id)), "Enter"),
        };
        for action in fills.chain([submission]) {
            // The reason would quote the action, and with it the password.
            if session.repeat(&action, Wait::Usual).await?.is_err() {
                return Ok(Login::Rejected("the login form could not be operated".into()));
            }
        }
        if LoginForm::on(&session.page).is_some() {
            session.rest().await?;
        }
        if form.password.is_some() {
            // An error page has no login form either.
            let mut posts = session.page.snapshot.requests.iter().filter(|it| it.kind == "document" && it.is_write());
            let has_failed = posts.any(|it| it.blocked || it.is_unavailable() || it.status >= Some(400));
            return Ok(if !has_failed && LoginForm::on(&session.page).is_none() {
                Login::Done
            } else {
                Login::Rejected(answer(&page, &session.page))
            });
        }
    }
    Ok(Login::Rejected("the form never asked for a password".into()))
}

/// What the page says now that it did not say before.
fn answer(before: &Observation, after: &Observation) -> String {
    let known: Vec<_> = before.lines(None).into_iter().map(|line| line.text).collect();
    let new = after.lines(None).into_iter().map(|line| line.text).find(|text| !known.contains(text));
    new.map_or("the login form stayed".into(), |text| {
        format!("the app answered \"{}\"", text.chars().take(160).collect::<String>())
    })
}
