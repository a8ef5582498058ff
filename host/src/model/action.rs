//! The one action type that lenses, the way back, replays and findings share.

use crate::model::call::Call;
use crate::model::locator::Locator;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Verb {
    Click,
    DoubleClick,
    Hover,
    Fill,
    Select,
    Check,
    Uncheck,
    Press,
    Scroll,
    Focus,
    Blur,
    Navigate,
    Back,
    Forward,
    Reload,
    /// Attaches a small made-up file of this name.
    Upload,
    /// Drops its target on the element that `to` names.
    Drag,
    OpenTab,
    SwitchTab,
    CloseTab,
    GoOffline,
    GoOnline,
    AgeClock,
    SetViewport,
    SetLocale,
    /// Opens the current address as another role, in that role's own context.
    Become,
    /// A click that ends the session.
    SignOut,
    /// Forgets the cookies and tokens, with the page left as it is.
    ExpireSession,
    /// From here on, what a click writes to a record of the run's is held back, for a request to send as any role.
    HoldWrites,
    PassWrites,
    /// A direct request to the API.
    Request,
}

impl Verb {
    pub fn needs_target(self) -> bool {
        self.is_entry()
            || matches!(
                self,
                Self::Click | Self::DoubleClick | Self::Hover | Self::Scroll | Self::Focus | Self::SignOut | Self::Drag
            )
    }

    /// Whether it gives a field a value.
    pub fn is_entry(self) -> bool {
        matches!(self, Self::Fill | Self::Select | Self::Check | Self::Uncheck | Self::Upload)
    }

    /// Whether its value is an address to open.
    pub fn opens_a_url(self) -> bool {
        matches!(self, Self::Navigate | Self::OpenTab)
    }

    /// Whether it changes the conditions of a session, which are put back when its probe is over.
    pub fn sets_conditions(self) -> bool {
        let of_the_tab = [Self::OpenTab, Self::GoOffline, Self::AgeClock, Self::SetViewport, Self::SetLocale];
        of_the_tab.contains(&self) || self == Self::Become || self.ends_the_session()
    }

    pub fn ends_the_session(self) -> bool {
        matches!(self, Self::SignOut | Self::ExpireSession)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    #[serde(rename = "do")]
    pub verb: Verb,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Locator>,
    /// The text to fill, the option to select, the key to press or the URL to open.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub value: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<Call>,
    /// The marks that were made for its text, which a replay replaces.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<String>,
    /// Where a drag ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<Locator>,
    /// A fill only types, and leaves the suggestions open for the next action to pick from.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stays_open: bool,
    /// It took more than typing or a native field's own ways, which an exported test must know.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_widget: bool,
}

impl Action {
    pub fn new(verb: Verb, target: Option<Locator>, value: impl Into<String>) -> Self {
        Self {
            verb,
            target,
            value: value.into(),
            request: None,
            marks: Vec::new(),
            to: None,
            stays_open: false,
            by_widget: false,
        }
    }

    pub fn request(call: Call) -> Self {
        Self { request: Some(call), ..Self::new(Verb::Request, None, "") }
    }

    pub fn click(target: Locator) -> Self {
        Self::new(Verb::Click, Some(target), "")
    }

    /// Whether it only goes from one page to another.
    pub fn only_moves(&self) -> bool {
        let is_a_link = self.target.as_ref().and_then(Locator::description).is_some_and(|it| it.role == "link");
        matches!(self.verb, Verb::Navigate | Verb::Back | Verb::Forward | Verb::Reload | Verb::Blur)
            || (self.verb == Verb::Click && is_a_link)
    }

    pub fn is_a_direct_read(&self) -> bool {
        self.request.as_ref().is_some_and(|it| it.method == "GET")
    }

    /// For a control in a row whose title has changed.
    pub fn with_name_replaced(&self, old: &str, new: &str) -> Self {
        let mut action = self.clone();
        if let Some(Locator::Recorded(description)) = action.target.as_mut().filter(|_| !old.is_empty()) {
            description.name = description.name.replace(old, new);
            description.within = description.within.replace(old, new).chars().take(60).collect();
        }
        action
    }

    pub fn navigate(url: impl Into<String>) -> Self {
        Self::new(Verb::Navigate, None, url)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { verb, value, .. } = self;
        match (verb, &self.target) {
            _ if let Some(call) = &self.request => call.fmt(formatter),
            (Verb::Drag, Some(target)) if let Some(to) = &self.to => write!(formatter, "drag {target} to {to}"),
            (Verb::Select, Some(target)) if value.is_empty() => write!(formatter, "select an option in {target}"),
            (Verb::Fill, Some(target)) => write!(formatter, "fill {target} with \"{value}\""),
            (Verb::Select | Verb::Press | Verb::Upload, Some(target)) => {
                write!(formatter, "{verb} \"{value}\" in {target}")
            }
            (_, Some(target)) => write!(formatter, "{verb} {target}"),
            (_, None) => formatter.write_str(format!("{verb} {value}").trim_end()),
        }
    }
}
